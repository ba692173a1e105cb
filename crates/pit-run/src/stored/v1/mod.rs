//! Version 1, which pit-harness 0.1.0 wrote. What it gives never changes.
//!
//! Its files are read by version 2's types. This derives its receipt again, key for key and word
//! for word, since it has no codes and so its words are all that can be compared.

mod market;
mod words;

use std::collections::BTreeSet;

use pit_base::{Digest, canonical};
use pit_episode::findings::Gap;
use pit_episode::probe::{Finding, HitRate};
use pit_episode::scoring::Estimate;
use pit_episode::{CellResult, Corpus, Findings, Study};
use pit_gateway::ModelCall;
use pit_release::Release;
use pit_stats::Interval;
use serde_json::{Value, json};

pub(crate) use self::market::{corrections, digests};
use super::v2::Followed;

pub(crate) const VERSION: u64 = 1;

/// The body that 0.1.0 derives. `header` is the payload of the trajectory's first line.
pub(crate) fn body(study: &Study, corpus: &Corpus, header: &Value, run: &Followed) -> Value {
    let Followed { record, findings, attempts, model_calls, .. } = run;
    let (spec, agent) = (&study.spec, &header["agent"]);
    let mut config = header["config"].clone();
    let run_id = canonical::digest(&(&config, agent, &header["data"])).prefix();
    config["bundle_format"] = json!(corpus.loaded.format());
    let model_channel = match config["model"]["host"].as_str() {
        None => "none",
        Some("localhost") => "local",
        Some(_) => "hosted",
    };
    let first_attempt = attempts.first().map(|attempt| &attempt.egress);
    let name = agent["name"].as_str().unwrap_or_default();
    let reasons =
        findings.flaws.iter().flat_map(|it| words::flaw(it, &spec.config, name, first_attempt));
    let attempts = attempts.iter().map(|attempt| {
        let it = &attempt.egress;
        let mut keys =
            json!({"operation": it.operation, "target": it.target, "call_site": it.call_site});
        if let Some(it) = &attempt.place {
            (keys["arm"], keys["clock"]) = (json!(it.arm), json!(it.clock));
            (keys["repeat"], keys["session_date"]) = (json!(it.repeat), json!(it.session_date));
        }
        keys
    });
    let attempts: Vec<Value> = attempts.collect();
    let protocol = protocol(study, &corpus.release, findings, &header["isolation"], attempts.len());
    let model = &protocol["P1_model_version"];
    let slots = [
        ("P1_model_version", model["name"].is_null() || model["version"].is_null()),
        ("P2_training_cutoffs", findings.cutoff.is_none()),
    ];
    let gaps: Vec<&str> = slots.iter().filter(|(_, is_gap)| *is_gap).map(|slot| slot.0).collect();
    json!({
        "schema_version": VERSION,
        "run_id": format!("{run_id:016x}"),
        "harness_version": header["harness_version"],
        "tools_version": 1,
        "config": config,
        "agent": agent,
        "release": {
            "content_digest": spec.data.release,
            "synthetic": corpus.release.is_synthetic(),
            "read_format": corpus.loaded.format(),
            "rows": study.in_play().len(),
            "rows_with_stamp": study.rows_with_stamp(),
            "rows_with_text": study.rows_with_text(),
        },
        "bars_sha256": spec.data.bars,
        "tickers_sha256": spec.data.tickers,
        "trajectory": {"sha256": record.sha256, "events": record.events},
        "run_valid": findings.flaws.is_empty(),
        "invalidated_by": reasons.collect::<Value>(),
        "warnings": header["warnings"],
        "cells": findings.cells.iter().map(cell).collect::<Value>(),
        "protocol": protocol,
        "protocol_gaps": gaps,
        "protocol_complete": gaps.is_empty(),
        "network": {"isolation": header["isolation"], "egress_attempts": attempts.len(), "attempts": attempts},
        "model_channel": model_channel,
        "model_use": (model_channel != "none").then(|| model_use(model_calls, model_channel)),
        "metrics": metrics(findings),
    })
}

fn protocol(
    study: &Study,
    release: &Release,
    findings: &Findings,
    isolation: &Value,
    egress_attempts: usize,
) -> Value {
    let (config, model) = (&study.spec.config, &study.spec.config.model);
    let declared = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
    let clocks =
        config.clocks.iter().map(|it| json!({"clock": it, "reachable": it.is_reachable()}));
    let rates = pit_ledger::CostRates::default();
    json!({
        "P1_model_version": {
            "name": declared(&model.name),
            "version": declared(&model.version),
            "provider": declared(&model.provider),
            "declared_by": declared(&model.declared_by),
        },
        "P2_training_cutoffs": {
            "training_cutoff": model.training_cutoff,
            "evaluation_window": release.window(),
            "run_window": study.spec.window,
            "verdict": findings.cutoff,
            "note": words::cutoff(findings.cutoff),
        },
        "P3_corpus_version": {
            "builder": release.builder(),
            "corpus_version": release.corpus_version(),
            "scope": release.scope(),
        },
        "P4_clock_policy": {
            "bell": "09:30 America/New_York",
            "clocks": clocks.collect::<Value>(),
            "knowable": "strictly before the bell",
            "session_source": config.session_source,
            "sessions": study.spec.sessions.days.len(),
        },
        "P5_network_isolation": {
            "egress_attempts": egress_attempts,
            "isolation": isolation,
            "on_egress": config.on_egress,
        },
        "P6_execution_assumptions": {
            "execution_timing": "open_of_the_deciding_session",
            "hold_sessions": config.hold_sessions,
            "initial_capital": config.initial_capital,
            "benchmark_symbol": config.benchmark_symbol,
            "delisting_return": config.delisting_return,
            "dividend_treatment": config.assumptions.dividend_treatment,
            "cost_model": config.assumptions.cost_model,
            "cost_rates": {
                "proportional": rates.proportional,
                "per_share": rates.per_share,
                "per_share_minimum": rates.per_share_minimum,
                "per_order": rates.per_order,
            },
            "share_mode": config.assumptions.share_mode,
        },
    })
}

fn cell(result: &CellResult) -> Value {
    let CellResult { cell, score, .. } = result;
    let statistics = score.statistics.map(|it| {
        json!({
            "final_equity": it.final_equity, "total_return": it.total_return, "cagr": it.cagr,
            "volatility": it.volatility, "sharpe": it.sharpe, "max_drawdown": it.max_drawdown,
            "trades": it.trades, "total_costs": it.total_costs, "total_dividends": it.total_dividends,
        })
    });
    json!({
        "arm": cell.arm,
        "clock": cell.clock,
        "repeat": cell.repeat,
        "reachable": cell.clock.is_reachable(),
        "decisions": result.decisions,
        "failed_decisions": result.failed_decisions,
        "tool_calls": result.tool_calls,
        "future_reads": result.future_reads,
        "rejected_picks": result.rejected_picks,
        "total_return": score.total_return(),
        "no_return_reason": score.no_return.as_ref().map(words::no_return),
        "trades": score.trades,
        "statistics": statistics,
        "benchmark_return": score.benchmark_return,
        "excess_return": score.excess_return(),
        "picks": score.fates(),
    })
}

fn model_use(calls: &[ModelCall], channel: &str) -> Value {
    let tokens = |count: fn(&ModelCall) -> Option<u64>| {
        calls.iter().filter_map(count).fold(0, u64::saturating_add)
    };
    json!({
        "calls": calls.len(),
        "exchanges_sha256": exchanges_digest(calls),
        "input_tokens": tokens(|call| call.input_tokens),
        "output_tokens": tokens(|call| call.output_tokens),
        "models_returned": calls.iter().filter_map(|call| call.model.as_ref()).collect::<BTreeSet<_>>(),
        "note": (channel == "hosted").then_some(words::HOSTED),
    })
}

fn exchanges_digest(calls: &[ModelCall]) -> Digest {
    let keys = |it: &ModelCall| {
        json!({
            "request_sha256": it.request_sha256, "occurrence": it.occurrence, "status": it.status,
            "response_sha256": it.response_sha256, "input_tokens": it.input_tokens,
            "output_tokens": it.output_tokens, "model": it.model,
        })
    };
    canonical::digest(&calls.iter().map(keys).collect::<Value>())
}

fn metrics(Findings { timing, knowable_rows, gaps, probe, .. }: &Findings) -> Value {
    let frequencies = |counts: &[(i64, u64)]| -> Value {
        counts.iter().map(|(value, count)| json!({"value": value, "count": count})).collect()
    };
    let knowable_rows = knowable_rows.iter().map(|(day, [leaky, dump, pit])| {
        json!({"session_date": day, "leaky": leaky, "dump": dump, "pit": pit})
    });
    json!({
        "timing_distribution": {
            "events": timing.events,
            "acceptance_stamped": timing.acceptance_stamped,
            "leaky_entries_before_acceptance": timing.leaky_entries_before_acceptance,
            "mean_leaky_lookahead_hours": timing.mean_leaky_lookahead_hours,
            "max_leaky_lookahead_hours": timing.max_leaky_lookahead_hours,
            "leaky_lookahead_hours": frequencies(&timing.leaky_lookahead_hours),
            "sessions_pit_ahead_of_dump": frequencies(&timing.sessions_pit_ahead_of_dump),
        },
        "knowable_rows": knowable_rows.collect::<Value>(),
        "gaps": gaps.iter().filter_map(gap).collect::<Value>(),
        "probe": probe.as_ref().map(|report| {
            json!({"verdict": report.verdict, "findings": report.findings.iter().map(finding).collect::<Value>()})
        }),
    })
}

fn gap(gap: &Gap) -> Option<Value> {
    let per_row = gap.per_row.as_ref()?;
    let estimate = |it: &Estimate, lead: &str| {
        let note = it.no_interval.map(|code| format!("{lead}{}", words::no_interval(code)));
        let interval = interval(it.interval);
        json!({"rows": it.rows, "sessions": it.sessions, "mean": it.mean, "interval": interval, "note": note})
    };
    let cutoff = per_row.cutoff.as_ref().map(|split| {
        let side = if split.before.no_interval.is_some() { "before" } else { "after" };
        json!({
            "before": estimate(&split.before, ""),
            "after": estimate(&split.after, ""),
            "before_less_after": estimate(&split.before_less_after, &format!("{side} the cutoff, ")),
        })
    });
    Some(json!({
        "between": gap.between, "within": gap.within, "first": gap.first, "second": gap.second,
        "overall": estimate(&per_row.overall, ""), "cutoff": cutoff,
    }))
}

fn finding(finding: &Finding) -> Value {
    let rate = |it: HitRate| {
        json!({
            "asked": it.asked, "answered": it.answered, "hits": it.hits, "hit_rate": it.hit_rate,
            "interval": interval(it.interval),
        })
    };
    let mut keys = rate(finding.rate);
    keys["kind"] = json!(finding.kind);
    keys["verdict"] = json!(finding.verdict);
    keys["note"] = json!(finding.no_verdict.map(words::no_verdict));
    keys["chance"] = json!(finding.chance);
    keys["control"] = json!(finding.control.map(rate));
    keys
}

fn interval(interval: Option<Interval>) -> Option<Value> {
    interval.map(|Interval { low, high }| json!({"low": low, "high": high}))
}
