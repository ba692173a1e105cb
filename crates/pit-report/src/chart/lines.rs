//! Values by session, as lines.

use jiff::civil::Date;
use maud::{Markup, html};

use super::scale::date_ticks;
use super::{Scale, horizontal_axis, percent, vertical_axis};

/// The side of the square in which paths are drawn, before it is stretched over the plot.
const SIDE: f64 = 1000.0;
/// A longer series is drawn by the lowest and the highest value in each of this many stretches.
const STRETCHES: usize = 500;

/// A line's look. Each differs from the others in its dashes as well as its colour.
#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Stroke {
    Solid,
    Dashed,
    Dotted,
    LongDashed,
    ShortDashed,
    DashDotted,
    DashDotDotted,
}

impl Stroke {
    /// A short piece of the line, for a legend.
    pub(crate) fn swatch(self) -> Markup {
        html! {
            svg.swatch aria-hidden="true" { line.line.(self) x2="100%" y1="50%" y2="50%" {} }
        }
    }
}

pub(crate) struct Line {
    /// A line with no name is drawn faintly, and is not in the legend.
    pub(crate) name: Option<&'static str>,
    pub(crate) stroke: Stroke,
    /// One for each of the chart's dates, or for the first of them.
    pub(crate) values: Vec<f64>,
}

impl Line {
    pub(crate) fn named(name: &'static str, stroke: Stroke, values: Vec<f64>) -> Self {
        Self { name: Some(name), stroke, values }
    }
}

pub(crate) struct LineChart<'a> {
    pub(crate) title: &'a str,
    /// What the vertical axis measures.
    pub(crate) measure: &'a str,
    pub(crate) dates: &'a [Date],
    pub(crate) scale: Scale,
    pub(crate) lines: &'a [Line],
}

impl LineChart<'_> {
    /// The legend gives each line's last value, and the script moves it to any other session.
    pub(crate) fn draw(&self) -> Markup {
        let Self { title, measure, dates, scale, lines } = self;
        let named = || lines.iter().filter_map(|line| Some((line.name?, line)));
        let ticks = date_ticks(dates).into_iter().map(|(at, label)| (self.across(at), label));
        let label = format!("{title}: {measure}, by session. The arrow keys move through them.");
        html! {
            figure.lines.dense[dates.len() > STRETCHES] {
                figcaption { b { (title) } " " (measure) }
                .plot tabindex="0" role="img" aria-label=(label) {
                    svg {
                        (vertical_axis(scale))
                        (horizontal_axis(ticks))
                        svg viewBox={ "0 0 " (SIDE) " " (SIDE) } preserveAspectRatio="none" {
                            @for line in *lines {
                                path.line.(line.stroke).faint[line.name.is_none()]
                                    d=(self.path(&line.values)) {}
                            }
                        }
                        @for (_, line) in named() {
                            @if let Some(last) = line.values.last() {
                                circle.end.(line.stroke) r="3"
                                    cx=(percent(self.across(line.values.len() - 1)))
                                    cy=(percent(1.0 - scale.place(*last))) {}
                            }
                        }
                        line.cursor y2="100%" {}
                    }
                }
                ul.legend {
                    @for (name, line) in named() {
                        li {
                            span { (line.stroke.swatch()) (name) } " "
                            (readings(line.values.iter().map(|value| scale.unit.text(*value))))
                        }
                    }
                    li.date { span { "on" } " " (readings(dates.iter().map(Date::to_string))) }
                }
            }
        }
    }

    fn across(&self, session: usize) -> f64 {
        if self.dates.len() > 1 { session as f64 / (self.dates.len() - 1) as f64 } else { 0.5 }
    }

    fn path(&self, values: &[f64]) -> String {
        let point = |at: usize| {
            let (x, y) = (self.across(at), 1.0 - self.scale.place(values[at]));
            format!("{:.1} {:.0}", SIDE * x, SIDE * y)
        };
        let points: Vec<String> = outline(values).into_iter().map(point).collect();
        if points.is_empty() { String::new() } else { format!("M{}", points.join(" ")) }
    }
}

fn readings(values: impl Iterator<Item = String>) -> Markup {
    let values: Vec<String> = values.collect();
    html! { output data-readings=(values.join(" ")) { @if let Some(last) = values.last() { (last) } } }
}

/// The positions that keep a series' shape: its ends, and every peak and trough that can be seen.
fn outline(values: &[f64]) -> Vec<usize> {
    let Some(last) = values.len().checked_sub(1) else { return Vec::new() };
    let length = values.len().div_ceil(STRETCHES);
    let mut kept = vec![0, last];
    for start in (0..=last).step_by(length) {
        let stretch = start..values.len().min(start + length);
        let by_value = |a: &usize, b: &usize| values[*a].total_cmp(&values[*b]);
        kept.extend(stretch.clone().min_by(by_value).into_iter().chain(stretch.max_by(by_value)));
    }
    kept.sort_unstable();
    kept.dedup();
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_series_keeps_a_one_day_crash_and_a_short_one_keeps_all() {
        let mut values = vec![1.0; 10_000];
        values[4321] = 0.2;
        let kept = outline(&values);
        assert!([0, 4321, 9999].iter().all(|at| kept.contains(at)) && kept.len() <= 1002);
        assert_eq!(outline(&[3.0, 1.0, 2.0, 2.0]), [0, 1, 2, 3]);
    }
}
