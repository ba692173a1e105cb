//! One arm under one clock, and the part of it that is knowable at one instant.

use std::sync::Arc;

use jiff::Timestamp;
use pit_calendar::nyse;
use pit_release::ArmRows;

use crate::filings::Filings;
use crate::filings::words::WordIndex;
use crate::timeline::Rank;
use crate::{Clock, Refusal, ToolsVersion};

/// Every source of one arm, each on its timeline under one clock.
pub struct World {
    pub(crate) clock: Clock,
    pub(crate) filings: Filings,
}

/// A [`World`] as of one instant: all that a tool may read.
#[derive(Clone)]
pub struct Toolbox {
    pub(crate) world: Arc<World>,
    pub(crate) version: ToolsVersion,
    pub(crate) instant: Timestamp,
    /// The first rank that the last bell did not see.
    pub(crate) first_new: Rank,
    /// The count of knowable rows, and so the first rank in the future.
    pub(crate) knowable: Rank,
}

impl World {
    /// Orders an arm by a clock. Clocks work in true time, whatever dates the arm shows.
    pub fn new(rows: Arc<ArmRows>, clock: Clock) -> Arc<Self> {
        let words = Arc::new(WordIndex::new(rows.len()));
        Arc::new(Self { clock, filings: Filings::new(rows, clock, words) })
    }

    /// The same arm under another clock. The two share one search index.
    pub fn under(self: &Arc<Self>, clock: Clock) -> Arc<Self> {
        if clock == self.clock {
            return Arc::clone(self);
        }
        let (rows, words) = (self.filings.rows().clone(), self.filings.words.clone());
        Arc::new(Self { clock, filings: Filings::new(rows, clock, words) })
    }

    /// The tools at `instant`. What is new is what the exchange's last bell did not see.
    pub fn toolbox(self: &Arc<Self>, instant: Timestamp) -> Toolbox {
        self.toolbox_since(nyse::last_bell_before(instant), instant)
    }

    /// The tools at `instant`. What is new is what was not knowable at `last_bell`, or everything.
    pub fn toolbox_since(
        self: &Arc<Self>,
        last_bell: Option<Timestamp>,
        instant: Timestamp,
    ) -> Toolbox {
        let timeline = &self.filings.timeline;
        let knowable = timeline.knowable_at(instant);
        let first_new = last_bell.map_or(0, |bell| timeline.knowable_at(bell)).min(knowable);
        let version = ToolsVersion::default();
        Toolbox { world: self.clone(), version, instant, first_new, knowable }
    }
}

impl Toolbox {
    #[must_use]
    pub fn of_version(self, version: ToolsVersion) -> Self {
        Self { version, ..self }
    }

    pub fn shown_instant(&self) -> Timestamp {
        self.world.filings.rows().shift().instant(self.instant)
    }

    pub fn knowable_rows(&self) -> usize {
        self.knowable as usize
    }

    /// How many of them became knowable since the last bell.
    pub fn new_rows(&self) -> usize {
        (self.knowable - self.first_new) as usize
    }

    /// The position in its arm of the row with this key, if it is knowable.
    pub fn locate(&self, row_key: &str) -> Result<usize, Refusal> {
        let filings = &self.world.filings;
        match row_key.parse().ok().and_then(|key| filings.rows().position(key)) {
            None => Err(Refusal::NotFound),
            Some(position) if filings.timeline.ranks()[position] < self.knowable => Ok(position),
            Some(_) => Err(Refusal::NotYetKnowable),
        }
    }
}
