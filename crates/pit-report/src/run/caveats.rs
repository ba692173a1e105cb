//! What a run does and does not show, in plain words.

use std::collections::BTreeMap;

use pit_episode::findings::CutoffVerdict;
use pit_episode::probe::Verdict;
use pit_episode::scoring::Fate;
use pit_guard::Isolation;
use pit_run::Evidence;
use pit_run::stored::v2::{Body, ReleaseRecord};
use serde::Serialize;

use crate::page::Note;
use crate::page::Standing::{Caution, Fault, Sound};
use crate::words::{clip, count, counted, in_words, part_of};

pub(super) fn of(body: &Body, evidence: &Evidence) -> Vec<Note> {
    let notes = [
        Some(validity(body)),
        body.release.as_ref().is_some_and(|release| release.synthetic).then(|| {
            Caution.note(
                "The data is synthetic.",
                "The companies are invented, so no figure here says anything about a real market.",
            )
        }),
        Some(cutoff(body)),
        protocol_gaps(body),
        memory(body),
        body.bars_sha256.is_none().then(|| {
            Caution.note("There are no returns.", "The run had no bars, so no pick was scored.")
        }),
        body.cells.iter().any(|cell| !cell.reachable).then(|| {
            Caution.note(
                "The leaky clock could not be traded.",
                "It shows filings before they existed, to measure what that mistake is worth.",
            )
        }),
        Some(isolation(body)),
        body.model_channel.note().map(|it| Caution.note("The model is hosted:", format!("{it}."))),
        body.agent.pickled.then(|| {
            Caution.note(
                "The agent came as a pickle.",
                "A pickle can carry in data that no one can review, future prices included.",
            )
        }),
        body.release.as_ref().map(stamps),
        body.release.as_ref().map(text),
        failed_decisions(body),
        untraded_picks(body),
        irregular_exits(body),
        future_reads(body),
    ];
    const MOST_WARNINGS: usize = 12;
    let warnings = (body.warnings.iter().take(MOST_WARNINGS))
        .map(|warning| Caution.note("The run warned:", format!("{warning}.")));
    notes.into_iter().flatten().chain(warnings).chain([checking(evidence)]).collect()
}

fn validity(body: &Body) -> Note {
    const MOST_REASONS: usize = 4;
    if body.run_valid {
        let detail = "No attempt on the network was seen, and no cell failed too often.";
        return Sound.note("The run is valid.", detail);
    }
    let reasons = body.invalidated_by.iter().take(MOST_REASONS).map(|reason| clip(reason, 400));
    let more = body.invalidated_by.len().saturating_sub(MOST_REASONS);
    let more = (more > 0).then(|| counted(more, "more reason"));
    let reasons: Vec<String> = reasons.chain(more).collect();
    Fault.note("The run is invalid, so do not use its figures.", reasons.join("; ") + ".")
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

fn isolation(body: &Body) -> Note {
    match body.network.isolation {
        Isolation::Builtin => Sound.note(
            "Isolation: builtin.",
            "The agent is part of the harness, so there was no outside code to guard.",
        ),
        Isolation::Kernel => Sound.note(
            "Isolation: kernel.",
            "The operating system kept the agent from the network, the release and the prices.",
        ),
        Isolation::External => Caution.note(
            "Isolation: external.",
            "The agent ran outside the guard, so nothing kept it from the network or the data's files.",
        ),
        Isolation::Interpreter => Caution.note(
            "Isolation: interpreter only.",
            "Python's audit hooks catch accidents. Native code can get past them unseen.",
        ),
    }
}

fn stamps(release: &ReleaseRecord) -> Note {
    let (stamped, rows) = (release.rows_with_stamp, release.rows);
    let headline = format!("Time stamps: {}.", part_of(stamped as u64, rows as u64, "filing"));
    match stamped {
        0 => Caution.note(headline, "With none, the pit clock is just dump."),
        _ if stamped < rows => Caution.note(headline, "For the rest, the pit clock is just dump."),
        _ => Sound.note(headline, "The pit clock has a time of day for each."),
    }
}

fn text(release: &ReleaseRecord) -> Note {
    let (with_text, rows) = (release.rows_with_text, release.rows);
    let headline = format!("Text: {}.", part_of(with_text as u64, rows as u64, "filing"));
    match with_text {
        0 => Caution.note(headline, "With none, a model can only answer from memory."),
        _ if with_text < rows => {
            Caution.note(headline, "About the rest, a model can only answer from memory.")
        }
        _ => Sound.note(headline, "Each could be read once it was knowable."),
    }
}

fn failed_decisions(body: &Body) -> Option<Note> {
    let (failed, causes) = sum_by_kind(body.cells.iter().flat_map(|cell| &cell.failed_decisions))?;
    let asked = total(body.cells.iter().map(|cell| cell.decisions as u64));
    Some(Caution.note(
        format!("{} failed:", part_of(failed, asked, "decision")),
        format!("{causes}. A failed decision trades nothing."),
    ))
}

fn fates(body: &Body) -> impl Iterator<Item = (&Fate, &u64)> {
    body.cells.iter().flat_map(|cell| &cell.picks)
}

fn untraded_picks(body: &Body) -> Option<Note> {
    let picks = total(fates(body).map(|(_, picks)| *picks));
    if let Some((untraded, reasons)) =
        sum_by_kind(fates(body).filter(|(fate, _)| !fate.was_traded()))
    {
        let headline = format!("{} could not be traded:", part_of(untraded, picks, "pick"));
        return Some(Caution.note(headline, format!("{reasons}. The returns leave them out.")));
    }
    let rejected = total(body.cells.iter().map(|cell| cell.rejected_picks as u64));
    (rejected > 0).then(|| {
        let headline = format!("{} named no knowable filing.", counted(rejected, "pick"));
        Caution.note(headline, "Such picks are rejected.")
    })
}

fn irregular_exits(body: &Body) -> Option<Note> {
    let irregular = fates(body).filter(|(fate, _)| fate.was_traded() && **fate != Fate::Traded);
    let (picks, how) = sum_by_kind(irregular)?;
    Some(Caution.note(format!("{} did not close on time:", counted(picks, "pick")), how + "."))
}

fn future_reads(body: &Body) -> Option<Note> {
    let reads = total(body.cells.iter().map(|cell| cell.future_reads));
    (reads > 0).then(|| {
        Caution.note(
            format!(
                "{} asked for a filing that was not yet knowable.",
                counted(reads, "tool call")
            ),
            "Each was refused, but the agent had the key from somewhere.",
        )
    })
}

fn checking(evidence: &Evidence) -> Note {
    if evidence.recompute {
        return Sound.note(
            "Every figure was recomputed",
            "from the recorded decisions. That cannot prove who made them, or that the guard was on.",
        );
    }
    Caution.note(
        "The figures were not recomputed.",
        "The receipt matches its hash, but anyone can edit a receipt and hash it again.",
    )
}

fn total(counts: impl Iterator<Item = u64>) -> u64 {
    counts.fold(0, u64::saturating_add)
}

/// The sum over all cells, and its parts in words, unless it is zero.
fn sum_by_kind<'a, Kind: Ord + Serialize + 'a>(
    counts: impl Iterator<Item = (&'a Kind, &'a u64)>,
) -> Option<(u64, String)> {
    let mut sums = BTreeMap::<_, u64>::new();
    for (kind, number) in counts.filter(|(_, number)| **number > 0) {
        let sum = sums.entry(kind).or_default();
        *sum = sum.saturating_add(*number);
    }
    let parts: Vec<String> =
        sums.iter().map(|(kind, sum)| format!("{} {}", count(sum), in_words(kind))).collect();
    (!sums.is_empty()).then(|| (total(sums.into_values()), parts.join(", ")))
}
