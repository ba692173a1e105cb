//! The gaps between clocks and between arms, with their intervals.

use maud::{Markup, html};
use pit_episode::findings::Between;
use pit_run::stored::v2::{Body, DailyEstimate, Estimate, Gap};
use pit_world::Clock;

use super::estimate::{row, scale};
use super::sources::document;
use crate::chart::{IntervalRow, intervals};
use crate::elements::absent;
use crate::page::Section;
use crate::words::{clip, counted};

/// What is added to a gap's name for the whole window, and for each part of its split.
const PARTS: [&str; 4] = ["", ", before the cutoff", ", after the cutoff", ", before less after"];

pub(super) fn section(body: &Body) -> Section {
    let (gaps, one) = (&body.metrics.gaps, document(body));
    let daily = plots(gaps, daily_rows, "basis points a day");
    let per_row = plots(gaps, |gap| document_rows(gap, one), &format!("basis points per {one}"));
    // A receipt of version 1 has no daily gap.
    let has_daily = gaps.iter().any(|gap| gap.daily.is_some());
    let [clocks, arms] = if has_daily { &daily } else { &per_row };
    let per_row_meaning = format!(
        "mean return per {one} less another's, over the {one}s that both could act on. It can miss \
         memory, as it leaves out picks of {one}s from before the window and adds up picks that a \
         portfolio would average."
    );
    let body = html! {
        @if gaps.is_empty() {
            (absent(html! {
                "There is no gap to show. A gap needs bars, two clocks or two arms, and a run that \
                was not aborted."
            }))
        } @else {
            p {
                "A " dfn { "gap" } " is one cell's "
                @if has_daily { "daily return less another's, averaged over the sessions." }
                @else { (per_row_meaning) }
                " Each line is a 95% interval, and a filled point marks one that leaves out zero. \
                Among many intervals, about one in twenty does so by chance. No interval sees a \
                crash that the sample lacks."
            }
        }
        @if let Some(plot) = clocks {
            h3 { "Between clocks" }
            p {
                @if body.cells.iter().any(|cell| !cell.reachable) { "What a leaky clock gains over an honest one is look-ahead. " }
                @if body.config.clocks.contains(&Clock::Dump) { "What dump loses to pit is the cost of waiting." }
            }
            (plot)
        }
        @if let Some(plot) = arms {
            h3 { "Between arms" }
            p {
                "Main less redacted mixes memory with lost information: masking a name stops a model \
                from recalling the company, and also hides facts that it could fairly have used. \
                The same goes for any arm that hides something. "
                @if gaps.iter().any(|gap| gap.daily_cutoff.is_some() || gap.cutoff.is_some()) {
                    "Memory can help only before the training cutoff, so the gap before less the gap \
                    after comes nearer to memory alone."
                } @else {
                    "Only a window that straddles the training cutoff can tell the two apart."
                }
            }
            (plot)
        }
        @if has_daily && per_row.iter().any(Option::is_some) {
            h3 { "Per " (one) }
            p { "This gap is one cell's " (per_row_meaning) }
            @for plot in per_row.iter().flatten() { (plot) }
        }
    };
    Section { id: "gaps", short_title: "Gaps", title: "Gaps, with their intervals", body }
}

/// The plot between clocks and that between arms, on one scale.
fn plots(
    gaps: &[Gap],
    rows: impl Fn(&Gap) -> Vec<IntervalRow>,
    measure: &str,
) -> [Option<Markup>; 2] {
    let groups = [Between::Clocks, Between::Arms]
        .map(|what| Vec::from_iter(gaps.iter().filter(|gap| gap.between == what).flat_map(&rows)));
    let scale = scale(groups.iter().flatten());
    groups.map(|rows| (!rows.is_empty()).then(|| intervals(&rows, &scale, measure)))
}

fn daily_rows(gap: &Gap) -> Vec<IntervalRow> {
    let split =
        gap.daily_cutoff.iter().flat_map(|it| [&it.before, &it.after, &it.before_less_after]);
    let named = |(it, part): (&DailyEstimate, &str)| {
        let name = name(gap, part, &counted(it.sessions, "session"));
        row(name, it.mean, it.interval, it.note.as_deref())
    };
    gap.daily.iter().chain(split).zip(PARTS).map(named).collect()
}

fn document_rows(gap: &Gap, one: &str) -> Vec<IntervalRow> {
    let split = gap.cutoff.iter().flat_map(|it| [&it.before, &it.after, &it.before_less_after]);
    let named = |(it, part): (&Estimate, &str)| {
        row(name(gap, part, &counted(it.rows, one)), it.mean, it.interval, it.note.as_deref())
    };
    gap.overall.iter().chain(split).zip(PARTS).map(named).collect()
}

fn name(gap: &Gap, part: &str, sample: &str) -> Markup {
    let [first, second, within] = [&gap.first, &gap.second, &gap.within].map(|it| clip(it, 40));
    let place = if gap.between == Between::Clocks { "in" } else { "under" };
    html! { (first) " − " (second) (part) small { (place) " " (within) " · " (sample) } }
}
