//! Counts of rows by a whole number, as bars.

use maud::{Markup, html};
use pit_run::stored::v2::Frequency;

use super::scale::round_step;
use super::{Scale, horizontal_axis, percent, vertical_axis};
use crate::elements::table;
use crate::words::{Unit, count};

const MOST_BARS: usize = 24;
const MOST_LABELS: usize = 6;

/// Bars of equal width from zero, or from below it. One last bar takes a thin far tail.
struct Bins {
    first: f64,
    width: f64,
    counts: Vec<f64>,
    has_tail: bool,
}

impl Bins {
    fn of(frequencies: &[Frequency]) -> Self {
        let all = || frequencies.iter().map(|it| (it.value as f64, it.count as f64));
        let total: f64 = all().map(|(_, count)| count).sum();
        let mut so_far = 0.0;
        let bulk_end = all().find_map(|(value, count)| {
            so_far += count;
            (so_far >= 0.98 * total).then_some(value)
        });
        let low = all().map(|(value, _)| value).fold(0.0, f64::min);
        let width = round_step(((bulk_end.unwrap_or(0.0) - low + 2.0) / MOST_BARS as f64).max(1.0));
        let first = (low / width).floor() * width;
        let (mut counts, mut has_tail) = (vec![0.0; 2], false);
        for (value, count) in all() {
            let bar = ((value - first) / width) as usize;
            has_tail |= bar > MOST_BARS;
            counts.resize(counts.len().max(bar.min(MOST_BARS) + 1), 0.0);
            counts[bar.min(MOST_BARS)] += count;
        }
        Self { first, width, counts, has_tail }
    }

    fn label(&self, bar: usize) -> String {
        let from = self.first + bar as f64 * self.width;
        match Unit::Count.text(from) {
            from if self.has_tail && bar == MOST_BARS => format!("{from}+"),
            only if self.width == 1.0 => only,
            start => format!("{start}–{}", Unit::Count.text(from + self.width - 1.0)),
        }
    }
}

/// `frequencies` ascend by value, `measure` says what the values are, and `noun` what is counted.
pub(crate) fn histogram(
    title: &str,
    measure: &str,
    noun: &str,
    frequencies: &[Frequency],
) -> Markup {
    let bins = Bins::of(frequencies);
    let bars = || bins.counts.iter().copied().enumerate().filter(|(_, rows)| *rows > 0.0);
    let scale = Scale::spanning(Unit::Count, bins.counts.iter().copied().chain([0.0]));
    let slot = 1.0 / bins.counts.len() as f64;
    let stride = (bins.counts.len() - 1).div_ceil(MOST_LABELS);
    let middle = |bar: usize| (bar as f64 + 0.5) * slot;
    let ticks = (0..bins.counts.len()).step_by(stride).map(|bar| (middle(bar), bins.label(bar)));
    let width = (0.8 * slot).min(0.16);
    html! {
        figure {
            figcaption { b { (title) } " number of " (noun) "s" }
            .plot role="img" aria-label={ (title) ": " (noun) "s by " (measure) ". A table follows." } {
                svg {
                    (vertical_axis(&scale))
                    (horizontal_axis(ticks))
                    @for (bar, rows) in bars() {
                        @let height = scale.place(rows).max(0.005);
                        rect.bar x=(percent(middle(bar) - width / 2.0)) width=(percent(width))
                            y=(percent(1.0 - height)) height=(percent(height)) {}
                    }
                }
            }
            p.axis-name { (measure) }
            details {
                summary { "As a table" }
                (table(title, &[measure, &format!("{noun}s")], html! {
                    @for (bar, rows) in bars() {
                        tr { th scope="row" { (bins.label(bar)) } td { (count(rows)) } }
                    }
                }))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bins(pairs: &[(i64, u64)]) -> Bins {
        Bins::of(
            &pairs.iter().map(|&(value, count)| Frequency { value, count }).collect::<Vec<_>>(),
        )
    }

    #[test]
    fn a_far_outlier_neither_flattens_the_rest_nor_is_lost() {
        let bins = bins(&[(0, 40), (7, 59), (9000, 1)]);
        assert_eq!((bins.counts[7], bins.label(7)), (59.0, "7".into()));
        assert_eq!((bins.counts[MOST_BARS], bins.label(MOST_BARS)), (1.0, "24+".into()));
    }

    #[test]
    fn wide_and_negative_values_share_bars() {
        let bins = bins(&[(-1, 1), (0, 2), (4, 3), (80, 4)]);
        assert_eq!((bins.counts[1], bins.label(1)), (5.0, "0–4".into()));
        assert_eq!(bins.counts.iter().sum::<f64>(), 10.0);
    }
}
