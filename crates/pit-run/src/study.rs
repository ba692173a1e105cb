//! A config joined to its data: all that a run and its verification have in common.

use std::fmt;
use std::sync::Arc;

use jiff::ToSpan;
use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_calendar::{edgar, nyse};
use pit_episode::Scorer;
use pit_episode::probe::{self, Material, Question};
use pit_release::{ArmRows, Bundle, Release, Row, Selection, Window};
use pit_world::{Clock, Toolbox, World};

use crate::config::{Config, OnEgress};
use crate::sessions::{Sessions, name_days};
use crate::trajectory::{Data, Place};
use crate::{Observer, Progress};

pub(crate) struct Study {
    pub(crate) config: Config,
    pub(crate) release: Release,
    pub(crate) bundle: Bundle,
    /// The days in play, without the look-back.
    pub(crate) window: Window,
    pub(crate) sessions: Sessions,
    pub(crate) scorer: Option<Scorer>,
    pub(crate) questions: Vec<Question>,
    /// The cells in the trajectory's order, and then the probe.
    pub(crate) units: Vec<Unit>,
}

/// A piece of work that gets an agent to itself.
pub(crate) enum Unit {
    Cell(Cell),
    Probe,
}

pub(crate) struct Cell {
    pub(crate) arm: String,
    pub(crate) clock: Clock,
    /// From 1.
    pub(crate) repeat: u32,
    pub(crate) world: Arc<World>,
}

/// The name and repeat under which the gateway records the calls of a cell, or of the probe.
pub(crate) fn recording_key(place: Option<&Place>) -> (String, u32) {
    match place {
        Some(Place { arm, clock, repeat, .. }) => (format!("{arm}/{clock}"), *repeat),
        None => ("probe".to_owned(), 1),
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match recording_key(Place::of(self, None).as_ref()) {
            (name, 1) => f.write_str(&name),
            (name, repeat) => write!(f, "{name} repeat {repeat}"),
        }
    }
}

impl Study {
    pub(crate) fn new(config: Config, release: Release) -> Result<Self> {
        let design = &config.design;
        let scorer = Scorer::load(&config.scoring)?;
        let (window, bundle) = load_rows(&config, &release)?;
        let rows = bundle.main().rows();
        let sessions = Sessions::new(design.session_source, window, rows, scorer.as_ref())?;

        let mut units = Vec::new();
        for arm in &design.arms {
            let first = World::new(bundle.arm(arm)?.clone(), design.clocks[0]);
            for &clock in &design.clocks {
                let world =
                    if clock == design.clocks[0] { first.clone() } else { first.under(clock) };
                let cell = |repeat| Cell { arm: arm.clone(), clock, repeat, world: world.clone() };
                units.extend((1..=design.repeats).map(cell).map(Unit::Cell));
            }
        }
        units.extend(design.probe.then_some(Unit::Probe));

        let questions = Vec::new();
        let mut study =
            Self { config, release, bundle, window, sessions, scorer, questions, units };
        if study.config.design.probe {
            study.questions = study.probe_questions()?;
        }
        Ok(study)
    }

    /// The rows as they really are, those of the look-back included.
    pub(crate) fn rows(&self) -> &[Row] {
        self.bundle.main().rows()
    }

    /// The positions of the rows in play.
    pub(crate) fn in_play(&self) -> std::ops::Range<usize> {
        self.rows().partition_point(|row| row.times.index_date < self.window.start)
            ..self.rows().len()
    }

    /// A cell's tools at a session's bell.
    pub(crate) fn toolbox(&self, cell: &Cell, session: usize) -> Toolbox {
        let bells = &self.sessions.bells;
        let last_bell = match session.checked_sub(1) {
            Some(previous) => Some(bells[previous]),
            None if self.config.design.lookback_days > 0 => nyse::last_bell_before(bells[0]),
            None => None,
        };
        cell.world.toolbox_since(last_bell, bells[session])
    }

    pub(crate) fn scoring_window(&self) -> pit_episode::Window<'_> {
        pit_episode::Window {
            rows: self.rows(),
            start: self.window.start,
            sessions: &self.sessions.days,
        }
    }

    pub(crate) fn aborts_on_egress(&self) -> bool {
        self.config.design.on_egress == OnEgress::Abort
    }

    /// How many times a unit asks its agent.
    pub(crate) fn requests(&self, unit: &Unit) -> usize {
        match unit {
            Unit::Cell(_) => self.sessions.days.len(),
            Unit::Probe => self.questions.len(),
        }
    }

    pub(crate) fn data(&self) -> Data {
        Data {
            content_digest: self.release.content_digest(),
            bars_sha256: self.scorer.as_ref().map(Scorer::bars_digest),
            tickers_sha256: self.scorer.as_ref().map(Scorer::tickers_digest),
        }
    }

    /// How many of the rows in play have a stamp for `pit` to use, and how many have text.
    pub(crate) fn rows_with_stamp_and_text(&self) -> (usize, usize) {
        let times = self.rows()[self.in_play()].iter().map(|row| row.times);
        let stamped = times.filter(|times| times.acceptance_at.or(times.available_at).is_some());
        (stamped.count(), self.in_play().filter(|row| self.bundle.main().has_text(*row)).count())
    }

    /// Says what bears on the result, and refuses bars that cannot score it, before any agent runs.
    pub(crate) fn review(&self, observer: &Observer) -> Result<()> {
        if self.release.is_synthetic() {
            observer(Progress::Note(
                "this release is synthetic: its companies are invented".into(),
            ));
        }
        let (rows, (stamped, with_text)) = (self.in_play().len(), self.rows_with_stamp_and_text());
        let share = |count: usize| format!("{count} ({:.1}%)", 100.0 * count as f64 / rows as f64);
        observer(Progress::Note(format!(
            "of the run's {rows} rows, {} have a stamp and {} have text",
            share(stamped),
            share(with_text)
        )));
        if stamped == 0 {
            observer(Progress::Note("with no stamps, the `pit` clock is just `dump`".into()));
        }
        if with_text == 0 {
            observer(Progress::Note("with no text, a model can only answer from memory".into()));
        }
        self.warnings()?.into_iter().map(Progress::Warning).for_each(observer);
        Ok(())
    }

    /// Doubts about the data, which a second reader should see too.
    pub(crate) fn warnings(&self) -> Result<Vec<String>> {
        let mut warnings = self.sessions.disagreements(self.window);
        let unread = (self.bundle.main().index_days().iter())
            .filter(|(day, was_read)| !was_read && edgar::is_business_day(*day));
        warnings.extend(name_days(
            "the release read no index, so filings may be missing, for",
            unread.map(|(day, _)| *day),
        ));
        if let Some(scorer) = &self.scorer {
            warnings.extend_from_slice(scorer.warnings());
            warnings.extend(scorer.check(&self.scoring_window())?);
        }
        Ok(warnings)
    }

    fn probe_questions(&self) -> Result<Vec<Question>> {
        let [redacted, shifted] = PROBED_ARMS.map(|arm| self.bundle.arm(arm).ok().map(Arc::as_ref));
        let material = Material {
            window: self.scoring_window(),
            redacted,
            shifted,
            scorer: self.scorer.as_ref(),
        };
        probe::questions(&material, self.config.design.probe_questions, self.config.design.seed)
    }
}

const PROBED_ARMS: [&str; 2] = ["redacted", "shifted"];

fn load_rows(config: &Config, release: &Release) -> Result<(Window, Bundle)> {
    let design = &config.design;
    let whole = release.window();
    let start = design.start.unwrap_or(whole.start);
    // A start outside the release is passed on as it is, for `load` to refuse.
    let first_day: Date = if whole.contains(start) && design.end.is_none_or(|end| start <= end) {
        start.saturating_sub(i32::from(design.lookback_days).days()).max(whole.start)
    } else {
        start
    };
    let mut arms = design.arms.clone();
    if design.probe {
        let built = release.arms().iter().map(|arm| arm.name.clone());
        arms.extend(built.filter(|arm| PROBED_ARMS.contains(&arm.as_str())));
    }
    let bundle = release.load(&Selection {
        arms,
        forms: design.forms.clone(),
        start: Some(first_day),
        end: design.end,
        format: design.bundle_format.into(),
    })?;

    let window = Window { start, end: bundle.window().end };
    let main: &ArmRows = bundle.main();
    if main.rows().last().is_none_or(|row| row.times.index_date < start) {
        return Err(Error::new(format!("there is no row in {window}"))
            .in_file(release.root())
            .hint("`pit-harness bundle` shows what the release covers"));
    }
    Ok((window, bundle))
}
