//! Every two runs of a comparison, with the interval of their difference.

use maud::html;
use pit_run::{Comparison, Pair};

use crate::chart::{IntervalRow, Scale, intervals};
use crate::page::Section;
use crate::words::{Unit, count};

const MOST_PAIRS_DRAWN: usize = 500;

pub(super) fn section(Comparison { pairs, .. }: &Comparison) -> Section {
    let rows: Vec<IntervalRow> = pairs.iter().take(MOST_PAIRS_DRAWN).map(pair).collect();
    let scale = Scale::spanning(Unit::BasisPoints, rows.iter().flat_map(IntervalRow::extent));
    let body = html! {
        p {
            "Each point is one run’s mean daily return less another’s, in basis points (bp), or \
            hundredths of a percent. Its line is the 95% interval for that pair alone. p is how \
            often luck alone would give such a gap in any of the pairs, and a filled point marks a \
            p of 0.05 or less."
        }
        (intervals(&rows, &scale, "basis points a day"))
        @if pairs.len() > MOST_PAIRS_DRAWN {
            p.remark { "Pairs after the first " (count(MOST_PAIRS_DRAWN)) " are in comparison.json." }
        }
    };
    Section { id: "pairs", short_title: "Pairs", title: "Pairs, with their intervals", body }
}

fn pair(pair: &Pair) -> IntervalRow {
    const UNIT: Unit = Unit::BasisPoints;
    IntervalRow {
        name: html! { bdi { (pair.first) } " − " bdi { (pair.second) } },
        point: pair.mean,
        span: pair.interval.map(|interval| (interval.low, interval.high)),
        reference: Some(0.0),
        stands_out: pair.differs(),
        reading: html! {
            (UNIT.figure(pair.mean)) @if pair.mean.is_some() { " bp" }
            @if pair.is_tie() { ", a tie" }
            @if let Some(interval) = pair.interval {
                small {
                    (UNIT.figure(interval.low)) " to " (UNIT.figure(interval.high))
                    ", p = " (Unit::Probability.figure(pair.p_adjusted))
                }
            }
            @if let Some(note) = &pair.note { small { (note) } }
        },
    }
}
