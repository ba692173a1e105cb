//! One arm under one clock, and the part of it that is knowable at one instant.

use std::sync::Arc;

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use pit_calendar::{in_new_york, nyse};
use pit_release::{Arm, ArmRows, Release, TickerMap};

use crate::documents::Documents;
use crate::pages::OpenTexts;
use crate::timeline::{Rank, Timeline};
use crate::{
    Bars, Clock, FactIndex, Guise, KnownPrices, Leak, Mask, Refusal, Statement, ToolsVersion,
};

/// Every source of one arm, each on its timeline under one clock.
pub struct World {
    pub(crate) clock: Clock,
    pub(crate) documents: Documents,
    bars: Option<Timeline>,
    pub(crate) setting: Setting,
}

/// What an arm has besides its rows.
#[derive(Clone, Default)]
pub struct Setting {
    pub bars: Option<Arc<Bars>>,
    pub facts: Option<Arc<FactIndex>>,
    /// They say whom a symbol means, where the prices do not. The first that knows it counts.
    pub tickers: Vec<Arc<TickerMap>>,
    /// In an arm that hides identity.
    pub mask: Option<Arc<Mask>>,
    /// The names of the tools on offer, each of which has what it [`Needs`](crate::Needs); `None`
    /// for those of a release alone.
    pub tools: Option<Vec<&'static str>>,
    /// How long a document or a fact must have been public.
    pub lag: SignedDuration,
}

impl Setting {
    /// That of one arm of a release, outside any run.
    pub fn of_release(release: &Release, facts: Option<Arc<FactIndex>>, arm: &Arm) -> Self {
        let (salt, tickers) = (release.salt().clone(), vec![release.tickers().clone()]);
        let mask = arm.hides_identity.then(|| {
            Mask::new(salt, &tickers, None, facts.as_deref().map(FactIndex::facts)).into()
        });
        Self { facts, tickers, mask, ..Self::default() }
    }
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
    pub(crate) open_texts: Arc<OpenTexts>,
}

impl World {
    /// Orders an arm by a clock. Clocks work in true time, whatever dates the arm shows.
    pub fn new(rows: Arc<ArmRows>, clock: Clock) -> Arc<Self> {
        Self::with(rows, clock, Setting::default())
    }

    pub fn with(rows: Arc<ArmRows>, clock: Clock, setting: Setting) -> Arc<Self> {
        Self::of(Documents::new(rows, clock.policy(Leak::Documents), None), clock, setting)
    }

    /// Another arm under the same clock. Arms of the same rows share their timelines.
    pub fn in_arm(&self, rows: Arc<ArmRows>, setting: Setting) -> Arc<Self> {
        let policy = self.clock.policy(Leak::Documents);
        Self::of(Documents::new(rows, policy, Some(&self.documents)), self.clock, setting)
    }

    /// The same arm under another clock. The two share one search index.
    pub fn under(self: &Arc<Self>, clock: Clock) -> Arc<Self> {
        if clock == self.clock {
            return Arc::clone(self);
        }
        Self::of(self.documents.under(clock.policy(Leak::Documents)), clock, self.setting.clone())
    }

    fn of(documents: Documents, clock: Clock, setting: Setting) -> Arc<Self> {
        let bars =
            setting.bars.as_deref().map(|bars| Timeline::new(bars, clock.policy(Leak::Bars)));
        Arc::new(Self { clock, documents, bars, setting })
    }

    pub fn rows(&self) -> &Arc<ArmRows> {
        self.documents.rows()
    }

    /// How it shows its prices, if it has any.
    pub fn guise(&self) -> Option<Guise<'_>> {
        let (mask, shift) = (self.setting.mask.as_deref(), self.rows().shift());
        Some(Guise { bars: self.setting.bars.as_ref()?, mask, shift })
    }

    /// The instant before which a document or a fact must have come out, to count at `instant`.
    pub(crate) fn cutoff(&self, instant: Timestamp) -> Timestamp {
        instant.checked_sub(self.setting.lag).unwrap_or(Timestamp::MIN)
    }

    /// The tools at `instant`. What is new is what the exchange's last bell did not see.
    pub fn toolbox(self: &Arc<Self>, instant: Timestamp) -> Toolbox {
        self.toolbox_since(nyse::last_opening_before(instant), instant)
    }

    /// The tools at `instant`. What is new is what was not knowable at `last_bell`, or everything.
    pub fn toolbox_since(
        self: &Arc<Self>,
        last_bell: Option<Timestamp>,
        instant: Timestamp,
    ) -> Toolbox {
        let knowable_at = |instant| self.documents.timeline().knowable_at(self.cutoff(instant));
        let knowable = knowable_at(instant);
        let first_new = last_bell.map_or(0, knowable_at).min(knowable);
        let (version, statement, open_texts) = Default::default();
        Toolbox {
            world: self.clone(),
            version,
            instant,
            first_new,
            knowable,
            statement,
            open_texts,
        }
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
        let bars = self.world.bars.as_ref().zip(self.world.guise());
        let (timeline, guise) = bars.expect("prices are asked only of a run with bars");
        let days = timeline.knowable_at(self.instant) as usize;
        KnownPrices { guise, clock: self.world.clock, today: self.today(), days }
    }

    /// The true day in New York.
    pub(crate) fn today(&self) -> Date {
        in_new_york(self.instant).date()
    }

    pub fn shown_instant(&self) -> Timestamp {
        self.world.documents.rows().shift().instant(self.instant)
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
        let timeline = self.world.documents.timeline();
        timeline.ranks()[position] >= timeline.knowable_at(self.instant - span)
    }

    /// The position in its arm of the row with this key, if it is knowable.
    pub fn locate(&self, row_key: &str) -> Result<usize, Refusal> {
        let documents = &self.world.documents;
        match row_key.parse().ok().and_then(|key| documents.rows().position(key)) {
            None => Err(Refusal::NotFound),
            Some(position) if documents.timeline().ranks()[position] < self.knowable => {
                Ok(position)
            }
            Some(_) => Err(Refusal::NotYetKnowable),
        }
    }
}
