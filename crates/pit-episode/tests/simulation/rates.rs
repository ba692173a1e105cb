//! How often each thing happened over the worlds of one kind.

use std::collections::BTreeMap;
use std::fmt;

use pit_ledger::SESSIONS_A_YEAR;
use pit_stats::Interval;
use pit_stats::moments::Moments;
use pit_test_support::simulation::exceeds;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Promise {
    FalseAlarm,
    Power,
    Coverage,
}

#[derive(Default)]
pub(crate) struct Rates {
    counts: BTreeMap<(Promise, String), Count>,
    /// Pooled, they show whether the planted information ratio is the one that was meant.
    skilled_returns: Vec<f64>,
}

#[derive(Default)]
struct Count {
    worlds: usize,
    given: usize,
    happened: usize,
}

impl Rates {
    /// `happened` is `None` where the figure was not given.
    pub(crate) fn add(&mut self, promise: Promise, figure: String, happened: Option<bool>) {
        let count = self.counts.entry((promise, figure)).or_default();
        count.worlds += 1;
        count.given += usize::from(happened.is_some());
        count.happened += usize::from(happened == Some(true));
    }

    pub(crate) fn add_interval(&mut self, figure: String, interval: Option<Interval>, truth: f64) {
        self.add(Promise::Coverage, figure, interval.map(|it| it.contains(truth)));
    }

    pub(crate) fn add_skilled_returns(&mut self, returns: &[f64]) {
        self.skilled_returns.extend(returns);
    }

    /// The figures that miss their promise by more than sampling error.
    pub(crate) fn broken_promises(&self) -> impl Iterator<Item = &str> {
        self.counts.iter().filter_map(|((promise, figure), &Count { given, happened, .. })| {
            let is_broken = match promise {
                Promise::FalseAlarm => exceeds(happened, given, 0.06),
                Promise::Power => exceeds(given - happened, given, 0.25),
                Promise::Coverage => exceeds(given - happened, given, 0.08),
            };
            is_broken.then_some(figure.as_str())
        })
    }
}

impl fmt::Display for Rates {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let percent = |part: usize, whole: usize| match whole {
            0 => "-".to_owned(),
            _ => format!("{:.1}", 100.0 * part as f64 / whole as f64),
        };
        for ((promise, figure), &Count { worlds, given, happened }) in &self.counts {
            let (rate, given) = (percent(happened, given), percent(given, worlds));
            writeln!(f, "{rate:>5} | given {given:>5} | {promise:?}: {figure}")?;
        }
        Moments::of(&self.skilled_returns).map_or(Ok(()), |returns| {
            let ratio = returns.sharpe() * SESSIONS_A_YEAR.sqrt();
            writeln!(f, "{ratio:5.2} | the skilled agent's yearly ratio over all worlds")
        })
    }
}
