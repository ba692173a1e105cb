//! Each run's curve, from which a day leads to that day on the run's own page.

use std::path::Path;

use maud::html;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use pit_base::atomic::resolved;
use pit_run::{Comparison, RunFigures};

use crate::Page;
use crate::chart::{Line, LineChart, Scale, Stroke};
use crate::page::Section;
use crate::words::Unit;

/// Beyond this, the other runs' lines would hide a run's own.
const MOST_RUNS_OVERLAID: usize = 8;
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

pub(super) fn section(Comparison { runs, dates, .. }: &Comparison, folder: &Path) -> Section {
    let scale =
        Scale::spanning(Unit::Return, runs.iter().flat_map(|run| &run.curve).copied().chain([0.0]));
    let is_overlaid = runs.len() <= MOST_RUNS_OVERLAID;
    let panel = |run: &RunFigures| {
        let others = runs.iter().filter(|other| is_overlaid && other.name != run.name);
        let faint = others.map(|other| Line {
            name: None,
            stroke: Stroke::Dotted,
            values: other.curve.clone(),
        });
        let lines: Vec<Line> =
            faint.chain([Line::named("return", Stroke::Solid, run.curve.clone())]).collect();
        html! {
            .compared data-cells=(run.cell) {
                (LineChart { title: &run.name, measure: "return so far", dates, scale, lines: &lines }.draw())
                a.on-screen href=(address(folder, &run.folder)) { "The run’s own page" }
            }
        }
    };
    let body = html! {
        .panels.pair[matches!(runs.len(), 2 | 4)] { @for run in runs { (panel(run)) } }
        p.remark {
            "All are on one scale." @if is_overlaid { " Faint lines are the other runs." }
            span.on-screen {
                " Click a curve, or press Enter on it, for that day’s positions and decisions. That \
                needs the run’s folder to be where it was."
                @if runs.iter().any(|run| run.repeats > 1) { " Of several repeats it opens the first." }
            }
        }
    };
    Section { id: "curves", short_title: "Curves", title: "What each run earned", body }
}

/// The relative address of the page in the folder `run`, from a page in `folder`.
fn address(folder: &Path, run: &Path) -> String {
    let (from, to) = (resolved(folder), resolved(run).join(Page::FILE_NAME));
    let shared = from.iter().zip(&to).take_while(|(ours, theirs)| ours == theirs).count();
    let up = from.iter().skip(shared).map(|_| "..".to_owned());
    let down =
        to.iter().skip(shared).map(|it| percent_encode(it.as_encoded_bytes(), ENCODED).to_string());
    Vec::from_iter(up.chain(down)).join("/")
}
