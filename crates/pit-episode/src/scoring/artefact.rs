//! What a result may rest on other than its agent. Each has given an agent with no skill a large return.

use serde::{Deserialize, Serialize};

/// Real opens equal the last close on a few days in a hundred, and more often in thin stocks.
const NOTABLE_SHARE_OF_STALE_OPENS: f64 = 0.1;

/// The words for each are in pit-run.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum Artefact {
    /// One negative return for every delisting pays a short seller for each takeover.
    Delistings { positions: usize, return_at_zero: f64, return_at_total_loss: f64 },
    /// An open that copies the last close lets an order trade before the night's news.
    StaleOpens { entries: usize, share: f64 },
    /// Where only survivors have bars, they get the weight of the picks that failed.
    UntradedPicks { picks: usize, return_with_cash: f64 },
}

impl Artefact {
    /// `total_return` gives the cell's, had every delisting had this return.
    pub(crate) fn of_delistings(
        positions: usize,
        total_return: impl Fn(f64) -> f64,
    ) -> Option<Self> {
        (positions > 0).then(|| Self::Delistings {
            positions,
            return_at_zero: total_return(0.0),
            return_at_total_loss: total_return(-1.0),
        })
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct EntryCount {
    all: usize,
    stale: usize,
}

impl EntryCount {
    pub(crate) fn add(&mut self, is_stale: bool) {
        self.all += 1;
        self.stale += usize::from(is_stale);
    }

    pub(crate) fn artefact(self) -> Option<Artefact> {
        let share = self.stale as f64 / self.all.max(1) as f64;
        (share >= NOTABLE_SHARE_OF_STALE_OPENS)
            .then_some(Artefact::StaleOpens { entries: self.all, share })
    }
}
