//! What was checked to make the page, and what the receipt binds.

use maud::{Markup, html};
use pit_run::stored::v2::{Attempt, Body};
use pit_run::{Check, Evidence};
use serde::Serialize;
use serde_json::{Value, json};

use crate::page::Section;
use crate::words::{clip, counted, spelled};

const MOST_ATTEMPTS: usize = 50;

pub(super) fn section(body: &Body, checks: &[Check], evidence: &Evidence) -> Section {
    let attempts = &body.network.attempts;
    let body = html! {
        p { "The " dfn { "receipt" } " is the run's record of its results, and holds a digest of each of its files." }
        dl.facts {
            @for Check { name, detail, .. } in checks.iter().filter(|it| !it.is_of_scope()) {
                dt { (name) } dd { b { "ok" } " " code { (detail) } }
            }
            @for (name, flag, adds) in unchecked(body, evidence) {
                dt { (name) } dd { b { "not checked." } " " code { (flag) } " would add " (adds) "." }
            }
        }
        (folded("Protocol", &body.protocol))
        (folded("Agent", &body.agent))
        @if let Some(model_use) = &body.model_use { (folded("Model use", model_use)) }
        (folded("Config", &body.config))
        p.remark {
            "The run was made by pit-harness " (clip(&body.harness_version, 40)) ". A page is no \
            proof, since anyone can edit it: to check a run, get its folder and use "
            code { "pit-harness verify DIR" } "."
        }
        @if !attempts.is_empty() {
            h3 { (counted(attempts.len(), "blocked attempt")) " on the network" }
            ul.attempts { @for it in attempts.iter().take(MOST_ATTEMPTS) { li { (attempt(it)) } } }
            @if attempts.len() > MOST_ATTEMPTS {
                p.remark { "Those after the first " (MOST_ATTEMPTS) " are in the receipt." }
            }
        }
    };
    Section { id: "checks", short_title: "Checks", title: "What was checked for this page", body }
}

/// Each file that the run has and the page did not, with its flag and what it would add.
fn unchecked(body: &Body, evidence: &Evidence) -> Vec<(&'static str, String, &'static str)> {
    let (was_scored, had_model) = (body.bars_sha256.is_some(), body.model_use.is_some());
    let (had_release, market) = (body.release.is_some(), Evidence::market_flags(body).join(" "));
    let behind_keys = "the companies and text behind row keys";
    let files = [
        (true, &evidence.trajectory, ("trajectory", "--trajectory".into(), "each session's steps")),
        (had_release, &evidence.bundle, ("bundle", "--bundle".into(), behind_keys)),
        (was_scored, &evidence.bars, ("market data", market, "equity curves")),
        (
            had_model,
            &evidence.recording,
            ("recording", "--recording".into(), "what the model said"),
        ),
    ];
    let missing = files.into_iter().filter(|(exists, given, _)| *exists && given.is_none());
    missing.map(|(.., words)| words).collect()
}

fn attempt(Attempt { place, egress }: &Attempt) -> Markup {
    html! {
        code { (clip(&egress.operation, 40)) " " (clip(&egress.target, 400)) }
        @if let Some(site) = &egress.call_site { " at " code { (clip(site, 400)) } }
        small {
            @if let Some(place) = place {
                (clip(&place.arm, 40)) " · " (place.clock)
                @if let Some(date) = place.session_date { " · " (date) }
            } @else { "in the probe" }
        }
    }
}

fn folded(title: &str, part: &impl Serialize) -> Markup {
    html! { details { summary { (title) } (facts(&json!(part))) } }
}

fn facts(value: &Value) -> Markup {
    match value {
        Value::Object(members) => html! {
            dl.facts { @for (key, value) in members { dt { (clip(key, 80)) } dd { (facts(value)) } } }
        },
        Value::Null => html! { span.unset { "not set" } },
        other => html! { code { (clip(&spelled(other), 2000)) } },
    }
}
