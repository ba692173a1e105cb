//! What the run's documents, facts and prices can and cannot support.

use pit_input::securities::Levels;
use pit_run::stored::v2::{Body, FactCount};
use pit_world::Clock;

use crate::notes::Note;
use crate::notes::Severity::{Caution, Sound};
use crate::run::sources::{LEAKY_PRICES, document, price_levels, shown_facts, shown_release};
use crate::words::{clip, part_of};

pub(super) fn synthetic(body: &Body) -> Option<Note> {
    body.release.as_ref()?.synthetic.then(|| {
        Caution.note(
            "The data is synthetic.",
            "The companies are invented, so no figure here says anything about a real market.",
        )
    })
}

pub(super) fn no_bars(body: &Body) -> Option<Note> {
    body.bars_sha256.is_none().then(|| {
        Caution.note("There are no returns.", "The run had no bars, so no pick was scored.")
    })
}

fn has_leaky_cell(body: &Body) -> bool {
    body.cells.iter().any(|cell| !cell.reachable)
}

pub(super) fn leaky_clock(body: &Body) -> Option<Note> {
    if !body.config.clocks.contains(&Clock::Leaky) {
        let detail = "Each lets one source run ahead, to measure what that mistake is worth.";
        return has_leaky_cell(body)
            .then(|| Caution.note("The leaky clocks could not be traded.", detail));
    }
    let mistakes = [
        shown_release(body).map(|_| format!("{}s before they existed", document(body))),
        shown_facts(body).map(|_| "figures before they were stated".to_owned()),
        price_levels(body).map(|_| LEAKY_PRICES.to_owned()),
    ];
    let mistakes: Vec<String> = mistakes.into_iter().flatten().collect();
    let are_many = mistakes.len() > 1 || price_levels(body).is_some();
    let worth = if are_many { "those mistakes are" } else { "that mistake is" };
    let detail = format!("It shows {}, to measure what {worth} worth.", mistakes.join(", "));
    Some(Caution.note("The leaky clock could not be traded.", detail))
}

pub(super) fn universe(body: &Body) -> Option<Note> {
    price_levels(body)?;
    Some(match &body.config.universe_path {
        None => Caution.note(
            "There is no dated universe.",
            "The symbols are those in the price files. If they were chosen later, they are \
             survivors, and the returns are biased.",
        ),
        // A file with no dates is a universe too, and a receipt does not tell which this was.
        Some(file) => Caution.note(
            format!("The universe is that of {}.", clip(file, 80)),
            "The harness cannot check that it has the true dates, or the members that later failed.",
        ),
    })
}

/// `None` if every cell is leaky, since those show the price levels of the files.
pub(super) fn basis(body: &Body) -> Option<Note> {
    let levels = price_levels(body).filter(|_| body.cells.iter().any(|cell| cell.reachable))?;
    let (name, detail) = match levels {
        Levels::AsTraded => (
            "as they traded",
            "They are adjusted for the splits so far, and for no later one. A vendor's rounding to \
             cents can still hint at a later split.",
        ),
        Levels::Rebased => (
            "rebased",
            "The files cannot give the prices of the day, so each series is 100 at its first close \
             and has no volume.",
        ),
    };
    let except = if has_leaky_cell(body) { ", except under leaky" } else { "" };
    Some(Sound.note(format!("Prices are shown {name}{except}."), detail))
}

pub(super) fn stamps(body: &Body) -> Option<Note> {
    let release = shown_release(body)?;
    let (stamped, rows) = (release.rows_with_stamp, release.rows);
    let headline =
        format!("Time stamps: {}.", part_of(stamped as u64, rows as u64, document(body)));
    Some(match stamped {
        0 => Caution.note(headline, "With none, the pit clock is just dump."),
        _ if stamped < rows => Caution.note(headline, "For the rest, the pit clock is just dump."),
        _ => Sound.note(headline, "The pit clock has a time of day for each."),
    })
}

pub(super) fn facts(body: &Body) -> Option<Note> {
    let FactCount { facts, with_stamp } = shown_facts(body)?;
    let headline = format!("Time stamps: {}.", part_of(with_stamp as u64, facts as u64, "fact"));
    Some(match with_stamp < facts {
        true => Caution
            .note(headline, "One with none counts from the end of the day on which it was stated."),
        false => Sound.note(headline, "Each counts from when it was stated."),
    })
}

pub(super) fn text(body: &Body) -> Option<Note> {
    // A story may be all in its title.
    let release = shown_release(body).filter(|it| !it.kinds.has_stories())?;
    let (with_text, rows) = (release.rows_with_text, release.rows);
    let headline = format!("Text: {}.", part_of(with_text as u64, rows as u64, document(body)));
    Some(match with_text {
        0 => Caution.note(headline, "With none, a model can only answer from memory."),
        _ if with_text < rows => {
            Caution.note(headline, "About the rest, a model can only answer from memory.")
        }
        _ => Sound.note(headline, "Each could be read once it was knowable."),
    })
}
