//! The page of a comparison: who won, each run's curve and figures, and every pair.

mod curves;
mod pairs;
mod runs;

use std::path::Path;

use maud::html;
use pit_run::{Caution, Comparison, RunFigures};

use crate::Page;
use crate::elements::subtitle;
use crate::notes::{Note, Severity, notes};
use crate::words::counted;

impl Page {
    /// `folder` is where the page will be saved. Its links to the runs' own pages are relative to
    /// that.
    pub fn of_comparison(comparison: &Comparison, folder: &Path) -> Self {
        let Comparison { runs, window, sessions, sentence, synthetic, .. } = comparison;
        let facts =
            [format!("{} to {}", window.start, window.end), counted(sessions, "trading day")];
        let (faults, mut doubts) = cautions(runs);
        doubts.extend(synthetic.then(|| {
            Severity::Caution.note("The data is synthetic.", "Its companies are invented.")
        }));
        let sound = Severity::Sound.note(
            "Every run is valid, and was recomputed.",
            "They share their data, their days and their assumptions. Each is judged on the real \
             names and on what could be known at each decision: the arm main under the clock pit.",
        );
        let opening = html! {
            (subtitle(&facts))
            @if !faults.is_empty() { (notes(faults)) }
            p.verdict #summary { (sentence) }
            (runs::standings(comparison))
            (notes([sound].into_iter().chain(doubts).collect()))
        };
        let title = format!("{} compared", counted(runs.len(), "run"));
        let sections = [
            curves::section(comparison, folder),
            runs::section(comparison),
            pairs::section(comparison),
        ];
        Self::new("comparison", &title, opening, &sections)
    }
}

/// The faults and then the doubts, each once with the runs that it bears on.
fn cautions(runs: &[RunFigures]) -> (Vec<Note>, Vec<Note>) {
    let mut all: Vec<(&Caution, &String)> = Vec::new();
    for caution in runs.iter().flat_map(|run| run.caution_codes.iter().zip(&run.cautions)) {
        if !all.contains(&caution) {
            all.push(caution);
        }
    }
    let (mut faults, mut doubts) = (Vec::new(), Vec::new());
    for (code, words) in all {
        let affected = runs.iter().filter(|run| run.caution_codes.contains(code));
        let names: Vec<&str> = affected.map(|run| run.name.as_str()).collect();
        let who = if names.len() == runs.len() { "Each run".to_owned() } else { names.join(", ") };
        let (standing, notes) = match code {
            Caution::PricesInAgentFiles => (Severity::Fault, &mut faults),
            _ => (Severity::Caution, &mut doubts),
        };
        notes.push(standing.note(format!("{who}:"), format!("{words}.")));
    }
    (faults, doubts)
}
