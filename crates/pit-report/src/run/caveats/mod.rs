//! What a run does and does not show, in plain words.

mod artefacts;
mod data;
mod decisions;
mod guard;

use pit_episode::findings::CutoffVerdict;
use pit_episode::probe::Verdict;
use pit_guard::Isolation;
use pit_run::Evidence;
use pit_run::stored::v2::Body;

pub(super) use self::guard::leak;
use super::sources::leaked_prices;
use crate::page::Note;
use crate::page::Standing::{Caution, Fault, Sound};
use crate::words::{clip, listed_in_part};

pub(super) fn of(body: &Body, evidence: &Evidence) -> Vec<Note> {
    let notes = [
        data::synthetic(body),
        Some(cutoff(body)),
        protocol_gaps(body),
        memory(body),
        data::no_bars(body),
        data::leaky_clock(body),
        data::universe(body),
        data::basis(body),
        Some(guard::isolation(body)),
        guard::agent_files(body),
        guard::hosted_model(body),
        guard::pickle(body),
        data::stamps(body),
        data::text(body),
        data::facts(body),
        decisions::failed(body),
        decisions::unfilled_orders(body),
        decisions::untraded_picks(body),
        decisions::irregular_exits(body),
        decisions::future_reads(body),
    ];
    let first = [validity(body)].into_iter().chain(artefacts::of_headline(body));
    first
        .chain(notes.into_iter().flatten())
        .chain(warnings(body))
        .chain([checking(body, evidence)])
        .collect()
}

fn validity(body: &Body) -> Note {
    const MOST_REASONS: usize = 4;
    if !body.run_valid {
        let reasons = body.invalidated_by.iter().map(|reason| clip(reason, 400));
        let reasons = listed_in_part(reasons, MOST_REASONS, "; ", "more reason");
        return Fault.note("The run is invalid, so do not use its figures.", reasons + ".");
    }
    let is_external = body.network.isolation == Isolation::External;
    let detail = match is_external {
        true => "The agent did not fail too often. Nothing watched the network.",
        false => "No attempt on the network was seen, and no cell failed too often.",
    };
    if is_external || leaked_prices(body).is_some() {
        return Caution.note("The run is valid only in a narrow sense.", detail);
    }
    Sound.note("The run is valid.", detail)
}

fn cutoff(body: &Body) -> Note {
    let cutoffs = &body.protocol.training_cutoffs;
    let day = clip(cutoffs.training_cutoff.as_deref().unwrap_or_default(), 40);
    let (standing, lies) = match cutoffs.verdict {
        None => return Caution.note("Memory is not ruled out.", clip(&cutoffs.note, 400)),
        Some(CutoffVerdict::EndsBefore) => (Caution, "ends before"),
        Some(CutoffVerdict::Straddles) => (Caution, "straddles"),
        Some(CutoffVerdict::StartsAfter) => (Sound, "starts after"),
    };
    standing
        .note(format!("The window {lies} the training cutoff, {day}."), clip(&cutoffs.note, 400))
}

fn protocol_gaps(body: &Body) -> Option<Note> {
    let gaps = clip(&body.protocol_gaps.join(" or "), 200);
    (!body.protocol_complete)
        .then(|| Caution.note("The protocol has gaps.", format!("Nobody declared {gaps}.")))
}

fn memory(body: &Body) -> Option<Note> {
    (body.metrics.probe.as_ref()?.verdict == Verdict::Detected).then(|| {
        Caution.note(
            "The probe detected recall.",
            "The agent recovered facts that it was not shown, more often than chance allows.",
        )
    })
}

fn warnings(body: &Body) -> impl Iterator<Item = Note> {
    const MOST_WARNINGS: usize = 12;
    let others = body.warnings.iter().filter(|warning| Some(*warning) != leaked_prices(body));
    others.take(MOST_WARNINGS).map(|it| Caution.note("The run warned:", format!("{it}.")))
}

fn checking(body: &Body, evidence: &Evidence) -> Note {
    if evidence.recompute {
        let unproven = match body.network.isolation {
            Isolation::External => "what else the agent saw",
            _ => "that the guard was on",
        };
        return Sound.note(
            "Every figure was recomputed",
            format!("from the recorded decisions. That cannot prove who made them, or {unproven}."),
        );
    }
    Caution.note(
        "The figures were not recomputed.",
        "The receipt matches its hash, but anyone can edit a receipt and hash it again.",
    )
}
