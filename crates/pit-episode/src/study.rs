//! A spec joined to its data: all that a run and its verification have in common.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use pit_base::{Error, Result};
use pit_calendar::{edgar, nyse};
use pit_release::{ArmRows, LoadedRelease, Release, Window};
use pit_world::{Clock, Toolbox, ToolsVersion, World};

use crate::config::SessionSource;
use crate::decision::DecisionKind;
use crate::probe::{self, Material, Question};
use crate::scoring::{Scope, Scorer};
use crate::{Cell, Config, DataDigests, Days, Sessions, Spec, Warning};

const PROBED_ARMS: [&str; 2] = ["redacted", "shifted"];

/// An experiment with its data loaded. All its episodes share it, and none changes it.
pub struct Study {
    pub spec: Spec,
    pub release: Release,
    /// The rows that it selects, in every arm that it needs.
    pub loaded: LoadedRelease,
    /// The probe's questions, in order; none if there is no probe.
    pub questions: Vec<Question>,
    pub scorer: Option<Scorer>,
    worlds: BTreeMap<(String, Clock), Arc<World>>,
}

impl Study {
    /// Loads all that a config names, from a release that is open already.
    pub fn load(config: Config, release: Release, tools_version: ToolsVersion) -> Result<Self> {
        let scorer = Scorer::load(&config)?;
        let (window, loaded) = load_rows(&config, &release)?;
        let sessions = match (config.session_source, &scorer) {
            (SessionSource::Bars, Some(scorer)) => Sessions::new(scorer.days(), window),
            (SessionSource::Partitions, _) => {
                Sessions::new(loaded.main().iter().map(|row| row.times.index_date), window)
            }
            _ => Sessions::new(nyse::sessions(window.start, window.end), window),
        }?;
        let mut worlds = BTreeMap::new();
        for arm in &config.arms {
            let world = World::new(loaded.arm(arm)?.clone(), config.clocks[0]);
            worlds.extend(config.clocks.iter().map(|&it| ((arm.clone(), it), world.under(it))));
        }
        let (bars, tickers) = scorer.as_ref().map(Scorer::digests).unzip();
        let data = DataDigests { release: release.content_digest(), bars, tickers };
        let decision = DecisionKind::Picks;
        let spec = Spec { config, data, tools_version, decision, window, sessions };
        let mut study = Self { spec, release, loaded, questions: Vec::new(), scorer, worlds };
        study.scorer.iter().try_for_each(|scorer| scorer.check_rows(study.scope()))?;
        if study.spec.config.probe {
            study.questions = study.draw_questions()?;
        }
        Ok(study)
    }

    /// The rows as they really are, those of the look-back included.
    pub fn rows(&self) -> &Arc<ArmRows> {
        self.loaded.main()
    }

    /// The positions of the rows in play.
    pub fn in_play(&self) -> Range<usize> {
        let start = self.spec.window.start;
        self.rows().iter().take_while(|row| row.times.index_date < start).count()..self.rows().len()
    }

    /// How many of the rows in play have a stamp for `pit` to use.
    pub fn rows_with_stamp(&self) -> usize {
        let times = self.in_play().map(|row| self.rows().row(row).times);
        times.filter(|times| times.acceptance_at.or(times.available_at).is_some()).count()
    }

    pub fn rows_with_text(&self) -> usize {
        self.in_play().filter(|row| self.rows().has_text(*row)).count()
    }

    /// Gives the doubts about the data, and refuses bars that cannot score it. It needs no decision,
    /// so it can come before an agent has cost anything.
    pub fn warnings(&self) -> Result<Vec<Warning>> {
        let mut warnings = Vec::from_iter(self.spec.sessions.warnings(self.spec.window));
        let unread = (self.rows().index_days().iter())
            .filter(|(day, was_read)| !was_read && edgar::is_business_day(*day));
        warnings.extend(Days::of(unread.map(|(day, _)| *day)).map(Warning::UnreadIndexes));
        if let Some(scorer) = &self.scorer {
            warnings.extend(scorer.warnings(self.scope())?);
        }
        Ok(warnings)
    }

    pub(crate) fn toolbox(&self, cell: &Cell, session: usize) -> Toolbox {
        let instants = &self.spec.sessions.instants;
        let last_bell = match session.checked_sub(1) {
            Some(previous) => Some(instants[previous]),
            None if self.spec.config.lookback_days > 0 => nyse::last_bell_before(instants[0]),
            None => None,
        };
        let world = &self.worlds[&(cell.arm.clone(), cell.clock)];
        world.toolbox_since(last_bell, instants[session]).of_version(self.spec.tools_version)
    }

    pub fn scope(&self) -> Scope<'_> {
        let Spec { window, sessions, .. } = &self.spec;
        Scope { rows: self.rows(), start: window.start, sessions: &sessions.days }
    }

    fn draw_questions(&self) -> Result<Vec<Question>> {
        let [redacted, shifted] = PROBED_ARMS.map(|arm| self.loaded.arm(arm).ok().map(Arc::as_ref));
        let (scorer, config) = (self.scorer.as_ref(), &self.spec.config);
        let material = Material { scope: self.scope(), redacted, shifted, scorer };
        probe::questions(&material, config.probe_questions, config.seed)
    }
}

fn load_rows(config: &Config, release: &Release) -> Result<(Window, LoadedRelease)> {
    let mut selection = config.selection(release.window());
    if config.probe {
        let built = release.arms().iter().map(|arm| arm.name.clone());
        selection.arms.extend(built.filter(|arm| PROBED_ARMS.contains(&arm.as_str())));
    }
    let loaded = release.load(&selection)?;
    let start = config.start.unwrap_or(release.window().start);
    let window = Window { start, end: loaded.window().end };
    if loaded.main().iter().all(|row| row.times.index_date < start) {
        return Err(Error::new(format!("there is no row in {window}"))
            .in_file(release.root())
            .hint("`pit-harness bundle` shows what the release covers"));
    }
    Ok((window, loaded))
}
