//! The part of its release that a run uses.

use std::sync::Arc;

use pit_base::{Error, Result};
use pit_release::{Arm, LoadedRelease, Release, Window};
use pit_world::{FactIndex, Needs};

use crate::Config;

pub(crate) const PROBED_ARMS: [&str; 2] = [Arm::REDACTED, Arm::SHIFTED];

pub struct Corpus {
    pub release: Release,
    /// The rows that the run selects, in every arm that it needs.
    pub loaded: LoadedRelease,
    /// `None` unless the agent can ask for them.
    pub facts: Option<Arc<FactIndex>>,
}

impl Corpus {
    /// `facts` are those of this release, if they have been loaded already.
    pub(crate) fn load(
        config: &Config,
        release: Release,
        facts: Option<Arc<FactIndex>>,
    ) -> Result<Self> {
        let mut selection = config.selection(&release);
        if config.probe {
            let built = release.arms().iter().map(|arm| arm.name.clone());
            selection.arms.extend(built.filter(|arm| PROBED_ARMS.contains(&arm.as_str())));
        }
        let loaded = release.load(&selection)?;
        let facts = match facts {
            None if config.offered_tools().any(|it| it.1 == Needs::Facts) => {
                FactIndex::load(&release)?
            }
            facts => facts,
        };
        Ok(Self { release, loaded, facts })
    }

    /// The days in play, if it has documents to set them.
    pub(crate) fn window(&self, config: &Config) -> Result<Option<Window>> {
        if !self.release.kinds().has_documents() {
            return Ok(None);
        }
        let start = config.start.unwrap_or(self.release.window().start);
        let window = Window { start, end: self.loaded.window().end };
        if self.loaded.main().iter().all(|row| row.index_date() < start) {
            return Err(Error::new(format!("there is no row in {window}"))
                .in_file(self.release.root())
                .hint("`pit-harness bundle` shows what the release covers"));
        }
        Ok(Some(window))
    }
}
