//! What a run does and does not show, in plain words.

mod artefacts;
mod data;
mod decisions;
mod guard;

use maud::{Markup, html};
use pit_episode::findings::CutoffVerdict;
use pit_episode::probe::Verdict;
use pit_guard::Isolation;
use pit_run::stored::v2::Body;

use super::sources::leaked_prices;
use crate::notes::Severity::{Caution, Fault, Sound};
use crate::notes::{Note, notes};
use crate::page::Section;
use crate::words::{clip, counted, message};

/// The notes that open the page, because they decide whether its figures are worth reading.
pub(super) fn first(body: &Body, is_recomputed: bool) -> Markup {
    let all = [
        guard::leak(body),
        Some(validity(body)),
        Some(checking(body, is_recomputed)),
        rescoring(body),
        data::synthetic(body),
        data::no_bars(body),
        memory(body),
    ];
    notes(all.into_iter().flatten().collect())
}

/// A link from the first screen to the remaining caveats.
pub(super) fn pointer(body: &Body) -> Markup {
    let cautions = others(body).iter().filter(|note| !note.is_sound()).count();
    html! {
        @if cautions > 0 {
            p.pointer { a href="#caveats" { "Read the " (counted(cautions, "further caveat")) } " before you rely on this run." }
        }
    }
}

pub(super) fn section(body: &Body) -> Section {
    let title = "What this run does and does not show";
    Section { id: "caveats", short_title: "Caveats", title, body: notes(others(body)) }
}

fn others(body: &Body) -> Vec<Note> {
    let notes = [
        Some(cutoff(body)),
        protocol_gaps(body),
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
    let notes = artefacts::of_headline(body).into_iter().chain(notes.into_iter().flatten());
    let mut notes = Vec::from_iter(notes.chain(warnings(body)));
    notes.sort_by_key(Note::is_sound);
    notes
}

fn validity(body: &Body) -> Note {
    if !body.run_valid {
        let reasons = message(&body.invalidated_by.join("; "));
        return Fault.note("The run is invalid, so do not use its figures.", reasons + ".");
    }
    let is_external = body.network.isolation == Isolation::External;
    let detail = match is_external {
        true => "The agent did not fail too often. Nothing watched the network.",
        false => "No attempt on the network was seen, and the agent did not fail too often.",
    };
    if is_external || leaked_prices(body).is_some() {
        return Caution.note("The run is valid only in a narrow sense.", detail);
    }
    Sound.note("The run is valid.", detail)
}

fn rescoring(body: &Body) -> Option<Note> {
    let original = body.rescored_from.as_ref()?;
    Some(Caution.note(
        "These decisions were scored again, with no agent.",
        format!(
            "They are those of run {}, whose log has the digest {}. The terms of scoring may have \
             been chosen after its result was known.",
            clip(&original.run_id, 16),
            original.trajectory_sha256
        ),
    ))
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
    (!body.protocol_complete).then(|| {
        Caution.note(
            "The protocol has gaps.",
            format!("It lists what a run should declare, and nobody declared {gaps}."),
        )
    })
}

fn memory(body: &Body) -> Option<Note> {
    (body.metrics.probe.as_ref()?.verdict == Verdict::Detected).then(|| {
        Caution.note(
            "The agent may remember this period.",
            "Asked about facts that it was not shown, it was right more often than chance allows.",
        )
    })
}

fn warnings(body: &Body) -> impl Iterator<Item = Note> {
    let others = body.warnings.iter().filter(|warning| Some(*warning) != leaked_prices(body));
    others.map(|it| Caution.note("The run warned:", message(it) + "."))
}

fn checking(body: &Body, is_recomputed: bool) -> Note {
    if is_recomputed {
        let unproven = match body.network.isolation {
            Isolation::External => "what else the agent saw",
            _ => "that the agent was sealed off",
        };
        return Sound.note(
            "Every figure was recomputed",
            format!("from the recorded decisions. That cannot prove who made them, or {unproven}."),
        );
    }
    Caution.note(
        "The figures were not recomputed.",
        "They are copied from the receipt, the run's own record of its results. It matches its hash, \
         but anyone can edit a receipt and hash it again.",
    )
}
