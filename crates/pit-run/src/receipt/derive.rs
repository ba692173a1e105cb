//! A receipt's body, from a trajectory's tally and the study's data.

use std::collections::{BTreeMap, BTreeSet};

use pit_base::{Result, canonical};
use pit_episode::{Gap, Score, Summary, probe};
use pit_gateway::{ChannelKind, ModelCall};
use pit_guard::FailureCause;
use serde_json::json;

use super::timing::Entries;
use super::{
    Body, CellResult, Metrics, ModelUse, Network, Protocol, ReleaseRecord, SCHEMA_VERSION,
};
use crate::config::last_day_of_training;
use crate::study::Study;
use crate::trajectory::Header;
use crate::trajectory::tally::{CellTally, Tally};

/// A body, and the detail behind its returns.
pub(crate) struct Findings {
    pub(crate) body: Body,
    /// For each of the body's cells, if it could be scored.
    pub(crate) scores: Vec<Option<Score>>,
}

pub(crate) fn derive(study: &Study, header: Header, tally: Tally) -> Result<Findings> {
    let is_whole = |cell: &CellTally| cell.choices.len() == study.sessions.days.len();
    let score = |cell: &CellTally| {
        let scorer = study.scorer.as_ref().filter(|_| is_whole(cell));
        scorer.map(|scorer| scorer.score(&study.scoring_window(), &cell.choices)).transpose()
    };
    let scores = tally.cells.iter().map(score).collect::<Result<Vec<_>>>()?;
    let cells: Vec<CellResult> = tally
        .cells
        .iter()
        .zip(&scores)
        .map(|(cell, score)| cell_result(study, cell, score.as_ref()))
        .collect();

    let entries = Entries::new(study);
    let was_aborted = study.aborts_on_egress() && !tally.attempts.is_empty();
    let metrics = Metrics {
        timing_distribution: entries.timing(study),
        knowable_rows: entries.knowable_rows(study),
        gaps: if was_aborted { Vec::new() } else { gaps(study, &tally.cells, &entries)? },
        probe: tally.probe.map(|answers| probe::grade(&study.questions, &answers)),
    };

    let Header { mut config, agent, isolation, model_channel, data, .. } = header;
    let network =
        Network { isolation, egress_attempts: tally.attempts.len(), attempts: tally.attempts };
    let invalidated_by = reasons_to_distrust(study, &agent.name, &network, &cells);
    let protocol = Protocol::new(study, &network)?;
    let protocol_gaps = protocol.gaps();
    let (rows_with_stamp, rows_with_text) = study.rows_with_stamp_and_text();
    config["bundle_format"] = json!(study.bundle.format());

    let body = Body {
        schema_version: SCHEMA_VERSION,
        run_id: header.run_id,
        harness_version: header.harness_version,
        tools_version: header.tools_version,
        config,
        agent,
        release: ReleaseRecord {
            content_digest: data.content_digest,
            synthetic: study.release.is_synthetic(),
            read_format: study.bundle.format(),
            rows: study.in_play().len(),
            rows_with_stamp,
            rows_with_text,
        },
        bars_sha256: data.bars_sha256,
        tickers_sha256: data.tickers_sha256,
        trajectory: tally.record,
        run_valid: invalidated_by.is_empty(),
        invalidated_by,
        warnings: header.warnings,
        cells,
        protocol,
        protocol_complete: protocol_gaps.is_empty(),
        protocol_gaps,
        network,
        model_channel,
        model_use: model_use(model_channel, &tally.model_calls),
        metrics,
    };
    Ok(Findings { body, scores })
}

fn cell_result(study: &Study, tally: &CellTally, score: Option<&Score>) -> CellResult {
    let unscored = || {
        let reason =
            if study.scorer.is_some() { "the run was aborted" } else { "the run has no bars" };
        Summary {
            total_return: None,
            no_return_reason: Some(reason.to_owned()),
            trades: 0,
            statistics: None,
            benchmark_return: None,
            excess_return: None,
            picks: BTreeMap::new(),
        }
    };
    CellResult {
        arm: tally.cell.arm.clone(),
        clock: tally.cell.clock,
        repeat: tally.cell.repeat,
        reachable: tally.cell.clock.is_reachable(),
        decisions: tally.choices.len(),
        failed_decisions: tally.failures.clone(),
        tool_calls: tally.tool_calls,
        future_reads: tally.future_reads,
        rejected_picks: tally
            .choices
            .iter()
            .flatten()
            .filter(|choice| choice.row.is_none())
            .count(),
        returns: score.map_or_else(unscored, |score| score.summary.clone()),
    }
}

fn gaps(study: &Study, cells: &[CellTally], entries: &Entries) -> Result<Vec<Gap>> {
    let Some(scorer) = &study.scorer else { return Ok(Vec::new()) };
    let design = &study.config.design;
    let compared: Vec<pit_episode::Cell> = (cells.chunks(design.repeats as usize))
        .map(|repeats| pit_episode::Cell {
            arm: &repeats[0].cell.arm,
            clock: repeats[0].cell.clock.name(),
            first_knowable: entries.under(repeats[0].cell.clock),
            repeats: repeats.iter().map(|repeat| &repeat.choices[..]).collect(),
        })
        .collect();
    let cutoff = last_day_of_training(&study.config.model)?;
    Ok(scorer.gaps(&study.scoring_window(), &compared, cutoff, design.seed))
}

fn reasons_to_distrust(
    study: &Study,
    agent: &str,
    network: &Network,
    cells: &[CellResult],
) -> Vec<String> {
    let mut reasons = Vec::new();
    if let [first, ..] = &network.attempts[..] {
        let attempts = network.egress_attempts;
        let site =
            first.egress.call_site.as_ref().map(|site| format!(" at {site}")).unwrap_or_default();
        reasons.push(format!("network guard: blocked {attempts} egress attempt(s)"));
        reasons.push(format!("agent {agent}: tried to reach {}{site}", first.egress.target));
    }
    let most = study.config.design.max_failed_share;
    for cell in cells {
        let own_failures =
            cell.failed_decisions.iter().filter(|(cause, _)| **cause != FailureCause::Egress);
        let (failed, asked) = (own_failures.map(|(_, count)| count).sum::<u64>(), cell.decisions);
        if failed as f64 / asked as f64 > most {
            let CellResult { arm, clock, repeat, .. } = cell;
            let repeat = if study.config.design.repeats > 1 {
                format!(" repeat {repeat}")
            } else {
                String::new()
            };
            reasons.push(format!(
                "{arm}/{clock}{repeat}: {failed} of {asked} decisions failed, above max_failed_share {most}"
            ));
        }
    }
    reasons
}

fn model_use(channel: ChannelKind, calls: &[ModelCall]) -> Option<ModelUse> {
    let tokens = |count: fn(&ModelCall) -> Option<u64>| {
        calls.iter().filter_map(count).fold(0, u64::saturating_add)
    };
    let models: BTreeSet<String> = calls.iter().filter_map(|call| call.model.clone()).collect();
    (channel != ChannelKind::None).then(|| ModelUse {
        calls: calls.len(),
        exchanges_sha256: canonical::digest(&calls),
        input_tokens: tokens(|call| call.input_tokens),
        output_tokens: tokens(|call| call.output_tokens),
        models_returned: models.into_iter().collect(),
        note: channel.note().map(str::to_owned),
    })
}
