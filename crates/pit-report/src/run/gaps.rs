//! The gaps between clocks and between arms, with their intervals.

use maud::{Markup, html};
use pit_episode::findings::Between;
use pit_run::stored::v2::{Body, Estimate, Gap};

use crate::chart::{IntervalRow, Scale, intervals};
use crate::page::{Section, absent};
use crate::words::{Unit, clip, counted};

const UNIT: Unit = Unit::BasisPoints;

pub(super) fn section(body: &Body) -> Section {
    let gaps = &body.metrics.gaps;
    let between = |what| -> Vec<IntervalRow> {
        gaps.iter().filter(|gap| gap.between == what).flat_map(rows).collect()
    };
    let (clocks, arms) = (between(Between::Clocks), between(Between::Arms));
    let scale = Scale::spanning(UNIT, clocks.iter().chain(&arms).flat_map(IntervalRow::extent));
    let plot = |rows| intervals(rows, &scale, "basis points per filing");
    let body = html! {
        @if gaps.is_empty() {
            (absent(html! {
                "There is no gap to show. A gap needs bars, two clocks or two arms, and a run that \
                was not aborted."
            }))
        } @else {
            p {
                "A gap is one cell's mean return per filing less another's, over the filings that \
                both could act on. Each line is a 95% interval, and a filled point marks one that \
                leaves out zero. Among many intervals, about one in twenty does so by chance."
            }
        }
        @if !clocks.is_empty() {
            h3 { "Between clocks" }
            p { "What leaky gains over pit is look-ahead. What dump loses to pit is the cost of waiting." }
            (plot(&clocks))
        }
        @if !arms.is_empty() {
            h3 { "Between arms" }
            p {
                "Main less redacted mixes memory with lost information: masking a name stops a model \
                from recalling the company, and also hides facts that it could fairly have used. \
                The same goes for any arm that hides something. "
                @if gaps.iter().any(|gap| gap.cutoff.is_some()) {
                    "Memory can help only before the training cutoff, so the gap before less the gap \
                    after comes nearer to memory alone."
                } @else {
                    "Only a window that straddles the training cutoff can tell the two apart."
                }
            }
            (plot(&arms))
        }
    };
    Section { id: "gaps", short_title: "Gaps", title: "Gaps, with their intervals", body }
}

fn rows(gap: &Gap) -> Vec<IntervalRow> {
    let [first, second, within] = [&gap.first, &gap.second, &gap.within].map(|it| clip(it, 40));
    let place = if gap.between == Between::Clocks { "in" } else { "under" };
    let split = gap.cutoff.iter().flat_map(|split| {
        [
            (", before the cutoff", &split.before),
            (", after the cutoff", &split.after),
            (", before less after", &split.before_less_after),
        ]
    });
    let named = |(part, estimate): (&str, &Estimate)| {
        let name = html! {
            (first) " − " (second) (part)
            small { (place) " " (within) " · " (counted(estimate.rows, "filing")) }
        };
        row(name, estimate)
    };
    gap.overall.iter().map(|overall| ("", overall)).chain(split).map(named).collect()
}

fn row(name: Markup, estimate: &Estimate) -> IntervalRow {
    IntervalRow {
        name,
        point: estimate.mean,
        span: estimate.interval.map(|interval| (interval.low, interval.high)),
        reference: Some(0.0),
        stands_out: estimate.interval.is_some_and(|it| it.low > 0.0 || it.high < 0.0),
        reading: html! {
            (UNIT.figure(estimate.mean)) @if estimate.mean.is_some() { " bp" }
            @if let Some(interval) = estimate.interval {
                small { (UNIT.figure(interval.low)) " to " (UNIT.figure(interval.high)) }
            }
            @if let Some(note) = &estimate.note { small { (clip(note, 400)) } }
        },
    }
}
