//! What the agent could recover, beside what guessing scores.

use maud::html;
use pit_episode::probe::{Kind, Verdict};
use pit_run::stored::v2::{Body, Finding, HitRate, Probe};

use crate::chart::{IntervalRow, Scale, intervals};
use crate::elements::absent;
use crate::page::Section;
use crate::words::{Unit, clip, in_words};

pub(super) fn section(body: &Body) -> Section {
    let body = match &body.metrics.probe {
        Some(Probe { verdict, findings }) => {
            let rows: Vec<IntervalRow> = findings.iter().flat_map(rows).collect();
            html! {
                p { "The " dfn { "probe" } " asks the agent about what it was not shown, to see whether it remembers." }
                p { b { "Verdict: " (in_words(verdict)) "." } " " (meaning(*verdict)) }
                p {
                    "Each point is a share of right answers, with its 95% Wilson interval. The \
                    upright line is chance."
                }
                (intervals(&rows, &Scale::spanning(Unit::Share, [0.0, 1.0]), "right answers"))
            }
        }
        None if body.config.probe => absent(html! { "The run ended before the probe did." }),
        None => absent(html! {
            "The " dfn { "probe" } ", a test of the agent's memory, was not run. With " code { "\"probe\": true" } " in the config, the agent is \
            asked to name masked companies, shifted periods, past price moves and past winners."
        }),
    };
    Section { id: "probe", short_title: "Probe", title: "What the agent could recover", body }
}

fn meaning(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::NotAsked => "The run had nothing to draw questions from.",
        Verdict::NotDetected => {
            "The agent did no better than chance. That does not show that it remembers nothing."
        }
        Verdict::CannotAnswer => {
            "The agent left a kind of question unanswered, so nothing is ruled out."
        }
        Verdict::Inconclusive => "The answers neither show recall nor rule it out.",
        Verdict::Detected => {
            "The agent did better than chance, so its returns may owe something to memory."
        }
    }
}

fn rows(finding: &Finding) -> Vec<IntervalRow> {
    let row = |kind, rate: HitRate, verdict: Option<Verdict>| IntervalRow {
        name: html! {
            (question(kind))
            @if let Some(verdict) = verdict { small { (in_words(&verdict)) } }
        },
        point: rate.hit_rate,
        span: rate.interval.map(|interval| (interval.low, interval.high)),
        reference: finding.chance,
        stands_out: verdict == Some(Verdict::Detected),
        reading: html! {
            @if let Some(interval) = rate.interval {
                (rate.hits) " of " (rate.answered) " right"
                @if rate.answered < rate.asked { ", " (rate.asked) " asked" }
                small {
                    (Unit::Share.figure(interval.low)) " to " (Unit::Share.figure(interval.high))
                    "; chance " (Unit::Share.figure(finding.chance))
                }
            }
            @if let Some(note) = verdict.and(finding.note.as_ref()) { small { (clip(note, 400)) } }
        },
    };
    let control = finding.control.map(|rate| row(Kind::PeriodControl, rate, None));
    [row(finding.kind, finding.rate, Some(finding.verdict))].into_iter().chain(control).collect()
}

fn question(kind: Kind) -> &'static str {
    match kind {
        Kind::Company => "Which company filed this?",
        Kind::Period => "When was it really filed?",
        Kind::PeriodControl => "The same, with no document shown",
        Kind::Direction => "Which way did the stock go?",
        Kind::Winner => "Which of two stocks did better?",
    }
}
