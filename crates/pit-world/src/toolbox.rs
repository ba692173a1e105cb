//! One arm under one clock, and the part of it that is knowable at one instant.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use pit_calendar::{in_new_york, nyse};
use pit_release::ArmRows;

use crate::filings::Filings;
use crate::filings::words::WordIndex;
use crate::timeline::{Rank, Timeline};
use crate::{Bars, Clock, KnownPrices, Refusal, Statement, ToolsVersion};

/// Every source of one arm, each on its timeline under one clock.
pub struct World {
    pub(crate) clock: Clock,
    pub(crate) filings: Filings,
    bars: Option<Timeline<Bars>>,
    /// The names of the tools on offer; `None` for those of a release alone.
    pub(crate) tools: Option<Vec<&'static str>>,
    lag: SignedDuration,
}

/// What a run adds to the rows of a release.
#[derive(Clone, Default)]
pub struct Setting {
    pub bars: Option<Arc<Bars>>,
    /// The names of the tools on offer, each of which has what it [`Needs`](crate::Needs).
    pub tools: Option<Vec<&'static str>>,
    /// How long a document must have been public.
    pub lag: SignedDuration,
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
    pub(crate) statement: Option<Statement>,
}

impl World {
    /// Orders an arm by a clock. Clocks work in true time, whatever dates the arm shows.
    pub fn new(rows: Arc<ArmRows>, clock: Clock) -> Arc<Self> {
        Self::with(rows, clock, Setting::default())
    }

    pub fn with(rows: Arc<ArmRows>, clock: Clock, setting: Setting) -> Arc<Self> {
        let words = Arc::new(WordIndex::new(rows.len()));
        Self::of(Filings::new(rows, clock, words), clock, setting)
    }

    /// The same arm under another clock. The two share one search index.
    pub fn under(self: &Arc<Self>, clock: Clock) -> Arc<Self> {
        if clock == self.clock {
            return Arc::clone(self);
        }
        let (rows, words) = (self.filings.rows().clone(), self.filings.words.clone());
        let bars = self.bars.as_ref().map(|timeline| timeline.source().clone());
        let setting = Setting { bars, tools: self.tools.clone(), lag: self.lag };
        Self::of(Filings::new(rows, clock, words), clock, setting)
    }

    fn of(filings: Filings, clock: Clock, Setting { bars, tools, lag }: Setting) -> Arc<Self> {
        let bars = bars.map(|bars| Timeline::new(bars, clock));
        Arc::new(Self { clock, filings, bars, tools, lag })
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
        let knowable_at = |instant: Timestamp| {
            self.filings
                .timeline
                .knowable_at(instant.checked_sub(self.lag).unwrap_or(Timestamp::MIN))
        };
        let knowable = knowable_at(instant);
        let first_new = last_bell.map_or(0, knowable_at).min(knowable);
        let version = ToolsVersion::default();
        Toolbox { world: self.clone(), version, instant, first_new, knowable, statement: None }
    }
}

impl Toolbox {
    #[must_use]
    pub fn of_version(self, version: ToolsVersion) -> Self {
        Self { version, ..self }
    }

    #[must_use]
    pub fn with_statement(self, statement: Statement) -> Self {
        Self { statement: Some(statement), ..self }
    }

    /// The knowable prices of a world that has bars.
    pub fn prices(&self) -> KnownPrices<'_> {
        let timeline = self.world.bars.as_ref().expect("prices are asked only of a run with bars");
        let (today, days) =
            (in_new_york(self.instant).date(), timeline.knowable_at(self.instant) as usize);
        KnownPrices { bars: timeline.source(), clock: self.world.clock, today, days }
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

    /// Whether the row at a position became known within `span` before this instant.
    pub fn is_as_recent_as(&self, position: usize, span: SignedDuration) -> bool {
        let timeline = &self.world.filings.timeline;
        timeline.ranks()[position] >= timeline.knowable_at(self.instant - span)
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
