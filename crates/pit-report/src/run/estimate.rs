//! A mean return with its interval, as gaps and events draw it.

use maud::{Markup, html};
use pit_run::stored::v2::Interval;

use crate::chart::{IntervalRow, Scale};
use crate::words::{Unit, clip};

const UNIT: Unit = Unit::BasisPoints;

/// `note` says why there is no mean or no interval.
pub(super) fn row(
    name: Markup,
    mean: Option<f64>,
    interval: Option<Interval>,
    note: Option<&str>,
) -> IntervalRow {
    IntervalRow {
        name,
        point: mean,
        span: interval.map(|interval| (interval.low, interval.high)),
        reference: Some(0.0),
        stands_out: interval.is_some_and(|it| it.low > 0.0 || it.high < 0.0),
        reading: html! {
            (UNIT.figure(mean)) @if mean.is_some() { " bp" }
            @if let Some(interval) = interval {
                small { (UNIT.figure(interval.low)) " to " (UNIT.figure(interval.high)) }
            }
            @if let Some(note) = note { small { (clip(note, 400)) } }
        },
    }
}

pub(super) fn scale<'a>(rows: impl IntoIterator<Item = &'a IntervalRow>) -> Scale {
    Scale::spanning(UNIT, rows.into_iter().flat_map(IntervalRow::extent))
}
