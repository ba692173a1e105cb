//! A spec joined to its data: all that a run and its verification have in common.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_calendar::{edgar, nyse};
use pit_input::factors::Factors;
use pit_input::prices::DateRange;
use pit_release::{Arm, ArmRows, Kinds, Release, Window};
use pit_world::{Guise, Toolbox, ToolsVersion};

use crate::config::SessionSource;
use crate::corpus::PROBED_ARMS;
use crate::data_scope::{DataScope, OutsideScope};
use crate::market_files::Reading;
use crate::markets::{Markets, salt_of};
use crate::portfolio::MarketData;
use crate::probe::{self, Material, Question};
use crate::scoring::{Scope, Scorer};
use crate::worlds::{Worlds, no_rows};
use crate::{Cell, Config, Corpus, DataDigests, Days, Sessions, Spec, Warning, agent_files};

/// An experiment with its data loaded. All its episodes share it, and none changes it.
pub struct Study {
    pub spec: Spec,
    /// `None` in a run from bars alone.
    pub corpus: Option<Corpus>,
    /// The probe's questions, in order; none if there is no probe.
    pub questions: Vec<Question>,
    /// For picks.
    pub scorer: Option<Arc<Scorer>>,
    /// For a portfolio, and for the tools that show prices.
    pub market: Option<Arc<MarketData>>,
    pub(crate) factors: Option<Factors>,
    reading: Option<Reading>,
    rows: Arc<ArmRows>,
    pub(crate) worlds: Worlds,
}

impl Study {
    /// Loads all that a config names. Its release, if it has one, is open already.
    pub fn load(
        config: Config,
        release: Option<Release>,
        tools_version: ToolsVersion,
    ) -> Result<Self> {
        Self::load_beside(config, release, tools_version, None)
    }

    /// The same, but with the config's markets if they are loaded already.
    pub fn load_beside(
        config: Config,
        release: Option<Release>,
        tools_version: ToolsVersion,
        markets: Option<Markets>,
    ) -> Result<Self> {
        if tools_version == ToolsVersion::V1
            && (config.tools.is_some() || config.decision.is_portfolio())
        {
            return Err(Error::new(
                "0.1.0 made this recording, and had neither `tools` nor `decision`",
            )
            .hint("name a new file with --recording"));
        }
        let kinds = release.as_ref().map_or(Kinds::NONE, Release::kinds);
        if tools_version == ToolsVersion::V1 && !kinds.is_only_filings() {
            return Err(Error::new("0.1.0 made this recording, and had neither news nor facts")
                .hint("name a new file with --recording"));
        }
        config.check_frames_are_given()?;
        config
            .check_against(kinds)
            .map_err(|error| config.file.iter().fold(error, Error::in_file))?;
        let markets = markets.map_or_else(|| Markets::load(&config, release.as_ref()), Ok)?;
        let corpus = release.map(|release| Corpus::load(&config, release, None)).transpose()?;
        Self::new(config, corpus, tools_version, markets)
    }

    /// The same study over another window or under another seed. Prices and facts are not read again.
    pub fn vary(&self, start: Option<Date>, end: Option<Date>, seed: u64) -> Result<Self> {
        let config = Config { start, end, seed, ..self.spec.config.clone() };
        let reload = |it: &Corpus| Corpus::load(&config, it.release.clone(), it.facts.clone());
        let corpus = self.corpus.as_ref().map(reload).transpose()?;
        Self::new(config, corpus, self.spec.tools_version, self.markets())
    }

    pub fn markets(&self) -> Markets {
        Markets { scorer: self.scorer.clone(), data: self.market.clone() }
    }

    fn new(
        config: Config,
        corpus: Option<Corpus>,
        tools_version: ToolsVersion,
        markets: Markets,
    ) -> Result<Self> {
        let mut reading = markets.reading_of_prices().cloned();
        let Markets { scorer, data: market } = markets;
        let prices = market.as_ref().map(|it| &it.prices).or(scorer.as_ref().map(|it| &it.prices));
        let bars = prices.map_or(&[][..], |prices| prices.market.dates());
        let window = corpus.as_ref().map_or(Ok(None), |corpus| corpus.window(&config))?;
        let window = window.map_or_else(|| window_of_bars(&config, bars), Ok)?;
        let release = corpus.as_ref().map(|corpus| &corpus.release);
        let (kinds, salt) =
            (release.map_or(Kinds::NONE, Release::kinds), salt_of(&config, release));
        let rows = corpus
            .as_ref()
            .map_or_else(|| no_rows(Arm::MAIN, &salt), |it| Ok(it.loaded.main().clone()))?;
        let days: Vec<Date> = match config.session_source {
            SessionSource::Bars if !bars.is_empty() => bars.to_vec(),
            SessionSource::Partitions => index_dates(&rows),
            _ => nyse::sessions(window.start, window.end).collect(),
        };
        let sessions = Sessions::new(days.into_iter(), window, &config)?;
        let factors = reading.as_mut().map_or(Ok(None), |it| it.read_factors(&config))?;
        let data = DataDigests {
            release: release.map(Release::content_digest),
            ..reading.as_ref().map(|it| it.digests).unwrap_or_default()
        };
        let spec = Spec {
            tools: config.tools_with(kinds),
            config,
            data,
            tools_version,
            kinds,
            window,
            sessions,
        };
        let worlds =
            Worlds::new(&spec, &salt, corpus.as_ref(), scorer.as_deref(), market.as_deref())?;
        let mut study = Self {
            spec,
            corpus,
            questions: Vec::new(),
            scorer,
            market,
            factors,
            reading,
            rows,
            worlds,
        };
        study.scorer_of_picks().iter().try_for_each(|scorer| scorer.check_rows(study.scope()))?;
        study.market_of_portfolio().iter().try_for_each(|market| market.check(&study.spec))?;
        if study.spec.config.probe {
            study.questions = study.draw_questions()?;
        }
        Ok(study)
    }

    pub(crate) fn scorer_of_picks(&self) -> Option<&Scorer> {
        self.scorer.as_deref()
    }

    pub fn market_of_portfolio(&self) -> Option<&MarketData> {
        self.market.as_deref().filter(|_| self.spec.config.decision.is_portfolio())
    }

    /// The names, levels and dates under which a cell is shown prices, if it is shown any.
    pub fn guise(&self, cell: &Cell) -> Option<Guise<'_>> {
        self.worlds.of(cell).guise()
    }

    /// How many daily returns a cell will have, if the run has bars.
    pub fn return_count(&self) -> Option<usize> {
        let days = match (self.scorer_of_picks(), self.market_of_portfolio()) {
            (Some(scorer), _) => scorer.days(self.scope()).ok()?,
            (_, market) => market?.days(self.spec.window),
        };
        Some(days.len().saturating_sub(self.spec.config.decide_at.closes_before_any_return()))
    }

    /// The days that the release's documents cover, or else the bars.
    pub fn data_window(&self) -> Window {
        let of_release = self
            .corpus
            .as_ref()
            .filter(|_| self.spec.kinds.has_documents())
            .map(|it| it.release.window());
        of_release.or(self.market.as_ref().map(|it| it.window())).unwrap_or(self.spec.window)
    }

    /// The part of the market's files that it has, if it has any.
    pub fn data_scope(&self) -> Option<DataScope> {
        let Window { start, end } = self.spec.window;
        let last_exit = self.scorer_of_picks().and_then(|scorer| {
            Some(scorer.prices.market.dates()[scorer.days(self.scope()).ok()?.end - 1])
        });
        let days = DateRange { first: start, last: end.max(last_exit.unwrap_or(end)) };
        Some(self.reading.as_ref()?.scope.clone().covering(days))
    }

    /// What those files hold beyond the scope that its config keeps to, if anything.
    pub fn outside_scope(&self) -> Option<&OutsideScope> {
        self.reading.as_ref().map(|it| &it.outside).filter(|it| !it.is_empty())
    }

    /// The rows as they really are, those of the look-back included.
    pub fn rows(&self) -> &Arc<ArmRows> {
        &self.rows
    }

    /// The positions of the rows in play.
    pub fn in_play(&self) -> Range<usize> {
        let start = self.spec.window.start;
        self.rows().iter().take_while(|row| row.index_date() < start).count()..self.rows().len()
    }

    /// How many of the rows in play have a stamp for `pit` to use.
    pub fn rows_with_stamp(&self) -> usize {
        let times = self.in_play().map(|row| self.rows().row(row).times());
        times.filter(|times| times.acceptance_at.or(times.available_at).is_some()).count()
    }

    pub fn rows_with_text(&self) -> usize {
        self.in_play().filter(|row| self.rows().has_text(*row)).count()
    }

    /// Gives the doubts about the data, and refuses bars that cannot score it. It needs no decision,
    /// so it can come before an agent has cost anything.
    pub fn warnings(&self) -> Result<Vec<Warning>> {
        self.warnings_if_hidden(&Vec::from_iter(self.spec.config.data_paths()))
    }

    /// Those of an agent from which only these of the data's files were hidden.
    pub fn warnings_if_hidden(&self, hidden: &[&PathBuf]) -> Result<Vec<Warning>> {
        let mut warnings = Vec::from_iter(self.spec.sessions.warnings(self.spec.window));
        let unread = (self.rows().index_days().iter())
            .filter(|(day, was_read)| !was_read && edgar::is_business_day(*day));
        warnings.extend(Days::of(unread.map(|(day, _)| *day)).map(Warning::UnreadIndexes));
        if let Some(scorer) = self.scorer_of_picks() {
            warnings.extend(scorer.warnings(self.scope())?);
        }
        warnings.extend(self.market_of_portfolio().iter().flat_map(|it| it.warnings(&self.spec)));
        warnings.extend(self.doubts_about_facts().into_iter().chain(self.unmasked_facts()));
        // It goes first, since a page shows only so many.
        let of_picks = self.scorer_of_picks().map(|scorer| &scorer.prices.market);
        let bars = of_picks.or_else(|| self.market.as_ref()?.as_filed.as_ref());
        let leak = bars.and_then(|bars| {
            agent_files::own_prices(&self.spec.config, hidden, bars, self.spec.window)
        });
        warnings.splice(..0, leak);
        Ok(warnings)
    }

    fn unmasked_facts(&self) -> Option<Warning> {
        self.spec.cells().find(|cell| self.worlds.of(cell).rows().arm().hides_identity)?;
        let concepts = self.corpus.as_ref()?.facts.as_ref()?.unmeasured_concepts();
        Some(Warning::FactsNotMasked {
            count: concepts.len(),
            concept: (*concepts.first()?).to_owned(),
        })
    }

    fn doubts_about_facts(&self) -> Vec<Warning> {
        let Some(cell) = self.spec.cells().find(|cell| cell.arm != Arm::DECOY) else {
            return Vec::new();
        };
        let tools = self.toolbox(&cell, self.spec.sessions.days.len() - 1);
        let Some((lacking, members)) = tools.members_without_facts() else { return Vec::new() };
        let count = lacking.len();
        let lacking = lacking.first().map(|it| Warning::MembersWithoutFacts {
            count,
            members,
            symbol: (*it).to_owned(),
        });
        let is_rebased = self.market.as_ref().is_some_and(|market| market.rebased_for.is_some());
        lacking.into_iter().chain(is_rebased.then_some(Warning::FactsBesideRebasedPrices)).collect()
    }

    pub(crate) fn toolbox(&self, cell: &Cell, session: usize) -> Toolbox {
        let instants = &self.spec.sessions.instants;
        let last_bell = match session.checked_sub(1) {
            Some(previous) => Some(instants[previous]),
            None if self.spec.config.lookback_days > 0 => {
                nyse::last_opening_before(nyse::opening_bell(self.spec.sessions.days[0]))
            }
            None => None,
        };
        self.worlds
            .of(cell)
            .toolbox_since(last_bell, instants[session])
            .of_version(self.spec.tools_version)
    }

    pub fn scope(&self) -> Scope<'_> {
        let Spec { window, sessions, .. } = &self.spec;
        Scope { rows: self.rows(), start: window.start, sessions: &sessions.days }
    }

    fn draw_questions(&self) -> Result<Vec<Question>> {
        let [redacted, shifted] =
            PROBED_ARMS.map(|arm| self.corpus.as_ref()?.loaded.arm(arm).ok().map(Arc::as_ref));
        let (scorer, config) = (self.scorer.as_deref(), &self.spec.config);
        let portfolio = self.market_of_portfolio().map(|market| (market, self.spec.window));
        let material = Material { scope: self.scope(), redacted, shifted, scorer, portfolio };
        probe::questions(&material, config.probe_questions, config.seed, self.spec.tools_version)
    }
}

/// The days on which these rows went out.
fn index_dates(rows: &ArmRows) -> Vec<Date> {
    let mut dates = BTreeSet::new();
    dates.extend(rows.iter().map(|row| row.index_date()));
    dates.into_iter().collect()
}

/// By default it starts on the second day of the bars, the first with anything to see.
fn window_of_bars(config: &Config, bars: &[Date]) -> Result<Window> {
    let (first, last) = (bars[0], bars[bars.len() - 1]);
    let start = config.start.unwrap_or(*bars.get(1).unwrap_or(&first));
    let window = Window { start, end: config.end.unwrap_or(last) };
    if config.start.is_some() && config.end.is_some() {
        window.check_order()?;
    }
    if !bars.iter().any(|day| window.contains(*day)) {
        return Err(Error::new(format!(
            "there are no bars in the window; they run from {first} to {last}"
        ))
        .in_file(config.bars_path.clone().unwrap_or_default())
        .hint("add bars, or move `start` and `end`"));
    }
    Ok(window)
}
