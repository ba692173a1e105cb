//! Where values and sessions fall on an axis, and which of them get a label.

use jiff::civil::Date;

use crate::words::Unit;

/// As many labels as fit side by side on a phone.
const MOST_STEPS: usize = 5;
/// An axis spans at least this share of the largest value on it.
const LEAST_SPAN: f64 = 0.01;

/// A linear axis that begins and ends on round numbers.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    pub(super) unit: Unit,
    step: f64,
    /// The two ends, in steps from zero.
    ends: (f64, f64),
}

impl Scale {
    pub(crate) fn spanning(unit: Unit, values: impl IntoIterator<Item = f64>) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let widen = |(low, high): (f64, f64), (it, _): (f64, f64)| (it.min(low), it.max(high));
        let (low, high) = finite.map(|it| (it, it)).reduce(widen).unwrap_or_default();
        let (low, high) = with_room(unit, low, high);
        let finest = match unit {
            Unit::Count => 1.0,
            Unit::Money | Unit::MoneyChange | Unit::Ratio => 0.01,
            Unit::Correlation
            | Unit::Probability
            | Unit::Share
            | Unit::Return
            | Unit::BasisPoints => 0.0001,
        };
        let step = round_step(((high - low) / MOST_STEPS as f64).max(finest));
        let first = (low / step).floor();
        Self { unit, step, ends: (first, (high / step).ceil().max(first + 1.0)) }
    }

    /// From 0 at the low end to 1 at the high end.
    pub(super) fn place(&self, value: f64) -> f64 {
        let (first, last) = self.ends;
        (value / self.step - first) / (last - first)
    }

    pub(super) fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let (first, last) = self.ends;
        let steps = ((last - first) as usize).min(MOST_STEPS + 2);
        let values = (0..=steps).map(move |index| (first + index as f64) * self.step);
        values.map(|value| (value, self.unit.tick(value, self.step)))
    }
}

/// The ends of an axis on which a flat line looks flat, and rounding does not pass for a move.
fn with_room(unit: Unit, low: f64, high: f64) -> (f64, f64) {
    let (middle, size) = (low / 2.0 + high / 2.0, low.abs().max(high.abs()));
    let is_zero = size < 1e-9;
    match unit {
        Unit::Count => (low, high),
        Unit::Money if is_zero => (0.0, 1.0),
        Unit::Share | Unit::Probability if is_zero => (0.0, 0.01),
        Unit::MoneyChange | Unit::Ratio if is_zero => (-1.0, 1.0),
        Unit::BasisPoints if is_zero => (-0.0001, 0.0001),
        _ if is_zero => (-0.01, 0.01),
        _ => {
            let room = LEAST_SPAN * size / 2.0;
            (low.min(middle - room), high.max(middle + room))
        }
    }
}

/// The least of 1, 2 or 5 times a power of ten that reaches `least`.
pub(super) fn round_step(least: f64) -> f64 {
    let power = libm::exp10(libm::log10(least).floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
    steps.find(|step| *step >= least * (1.0 - 1e-9)).unwrap_or(10.0 * power)
}

/// The sessions to label: the first of each year, or of each month, or else days.
pub(super) fn date_ticks(dates: &[Date]) -> Vec<(usize, String)> {
    let firsts = |period: fn(Date) -> Date| -> Vec<usize> {
        let opens_period = |&at: &usize| match at.checked_sub(1) {
            Some(before) => period(dates[before]) != period(dates[at]),
            None => dates[0].duration_since(period(dates[0])).as_hours() < 4 * 24,
        };
        (0..dates.len()).filter(opens_period).collect()
    };
    let (sessions, layout, most) =
        [(firsts(Date::first_of_year), "%Y", 5), (firsts(Date::first_of_month), "%b %Y", 4)]
            .into_iter()
            .find(|(sessions, ..)| sessions.len() >= 3)
            .unwrap_or_else(|| ((0..dates.len()).collect(), "%-d %b", 4));
    let stride = sessions.len().div_ceil(most).max(1);
    let label = |at: usize| (at, dates[at].strftime(layout).to_string());
    sessions.into_iter().step_by(stride).map(label).collect()
}

#[cfg(test)]
mod tests {
    use jiff::ToSpan;
    use jiff::civil::date;
    use pit_base::Random;

    use super::*;

    fn labels(unit: Unit, values: &[f64]) -> Vec<String> {
        Scale::spanning(unit, values.iter().copied()).ticks().map(|(_, label)| label).collect()
    }

    #[test]
    fn axes_end_on_round_numbers() {
        assert_eq!(
            labels(Unit::Return, &[-0.03, 0.31]),
            ["−10%", "0%", "+10%", "+20%", "+30%", "+40%"]
        );
        assert_eq!(labels(Unit::Count, &[0.0, 2.0]), ["0", "1", "2"]);
        assert_eq!(labels(Unit::Count, &[]), ["0", "1"]);
        assert!(labels(Unit::Money, &[f64::MIN, f64::NAN, f64::MAX]).len() < 10);
    }

    #[test]
    fn a_flat_line_lies_in_the_middle_of_an_axis_of_some_size() {
        let around_a_million = ["994k", "996k", "998k", "1,000k", "1,002k", "1,004k", "1,006k"];
        assert_eq!(labels(Unit::Money, &[1e6, 1e6]), around_a_million);
        assert_eq!(labels(Unit::Money, &[1e6, 1e6 + 1e-9]), around_a_million);
        assert_eq!(labels(Unit::Return, &[0.0, 1e-16]), ["−1.0%", "−0.5%", "0%", "+0.5%", "+1.0%"]);
    }

    #[test]
    fn every_value_lies_on_its_axis_and_no_label_repeats() {
        let mut random = Random::new(1, "scales");
        for _ in 0..2000 {
            let size = libm::exp10(random.below(14) as f64 - 7.0);
            let values = [(); 2].map(|()| (random.below(2001) as f64 - 1000.0) * size);
            for unit in [Unit::Count, Unit::Money, Unit::Return, Unit::BasisPoints] {
                let scale = Scale::spanning(unit, values);
                assert!(values.iter().all(|it| (0.0..=1.0).contains(&scale.place(*it))));
                assert!(labels(unit, &values).windows(2).all(|pair| pair[0] != pair[1]));
            }
        }
    }

    #[test]
    fn dates_are_labelled_by_year_month_or_day() {
        let labels = |days: usize| -> Vec<String> {
            let dates: Vec<Date> = date(2023, 1, 3).series(1.day()).take(days).collect();
            date_ticks(&dates).into_iter().map(|(_, label)| label).collect()
        };
        assert_eq!(labels(1000), ["2023", "2024", "2025"]);
        assert_eq!(labels(360), ["Jan 2023", "Apr 2023", "Jul 2023", "Oct 2023"]);
        assert_eq!(labels(1), ["3 Jan"]);
        assert!(labels(0).is_empty());
    }
}
