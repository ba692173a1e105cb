//! The documents behind a trajectory's row keys.

use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use pit_base::Result;
use pit_calendar::in_new_york;
use pit_release::{ArmRows, Release, RowView};
use pit_run::Derived;
use pit_run::stored::v2::Body;
use serde::Serialize;

use crate::words::clip;

/// The rows of each arm, if the run's release was given.
pub(super) struct Filings(Vec<Arc<ArmRows>>);

/// One arm's rows, seen from one decision.
#[derive(Clone, Copy)]
pub(super) struct FilingsAt<'a> {
    arm: Option<&'a ArmRows>,
    decided_at: Timestamp,
}

/// A row, as far as the page knows it.
#[derive(Default, Serialize)]
pub(super) struct ShownRow {
    key: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    title: String,
    /// Its true acceptance or publication, or else its true date.
    #[serde(skip_serializing_if = "String::is_empty")]
    filed: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    early: Option<Early>,
    /// A story's true symbols, or a filing's true CIK, by which a position finds it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    about: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    text: String,
}

/// A row that the public did not have before the decision, or cannot be shown to have had.
#[derive(Serialize)]
struct Early {
    is_certain: bool,
    why: String,
}

impl Filings {
    pub(super) fn load(
        body: &Body,
        release: Option<&Path>,
        derived: Option<&Derived>,
    ) -> Result<Self> {
        if let Some(corpus) = derived.and_then(|derived| derived.study.corpus.as_ref()) {
            return Ok(Self(corpus.loaded.arms().to_vec()));
        }
        let Some(path) = release else { return Ok(Self(Vec::new())) };
        let (config, release) = (body.config.to_live()?, Release::open_to_verify(path)?);
        Ok(Self(release.load(&config.selection(&release))?.arms().to_vec()))
    }

    pub(super) fn at(&self, arm: &str, decided_at: Timestamp) -> FilingsAt<'_> {
        let arm = self.0.iter().map(Arc::as_ref).find(|rows| rows.arm().name == arm);
        FilingsAt { arm, decided_at }
    }
}

impl FilingsAt<'_> {
    /// Describes a row with up to `text_chars` of the start of its text.
    pub(super) fn describe(self, key: &str, text_chars: usize) -> Result<ShownRow> {
        let unknown = ShownRow { key: clip(key, 100), ..ShownRow::default() };
        let found = self.arm.and_then(|arm| Some((arm, arm.position(key.parse().ok()?)?)));
        let Some((arm, position)) = found else { return Ok(unknown) };
        let row = arm.true_row(position);
        let symbols = row.symbols().map(|symbol| clip(symbol, 100));
        Ok(ShownRow {
            title: clip(&arm.row(position).to_row().title(), 300),
            filed: row.came_out_at().map_or_else(|| row.filed_date().to_string(), wall_time),
            early: early(row, self.decided_at),
            about: symbols.chain(row.cik().map(|cik| cik.to_string())).collect(),
            text: match text_chars {
                0 => String::new(),
                most => clip(&arm.text(position)?, most),
            },
            ..unknown
        })
    }
}

/// It goes by the evidence that the `pit` clock does, for which the very instant is too late.
fn early(row: RowView, decided_at: Timestamp) -> Option<Early> {
    let (day, published) = (in_new_york(decided_at).date(), row.index_date());
    let (is_certain, why) = match row.times().public_at() {
        Some(at) if at >= decided_at && Some(at) == row.came_out_at() => {
            (true, "too late for this decision".to_owned())
        }
        Some(at) if at >= decided_at => (true, format!("public only from {}", wall_time(at))),
        None if published > day => (true, format!("published only on {published}")),
        None if published == day => (false, "of this very day, with no time stamp".to_owned()),
        _ => return None,
    };
    Some(Early { is_certain, why })
}

fn wall_time(at: Timestamp) -> String {
    in_new_york(at).strftime("%Y-%m-%d %H:%M:%S").to_string()
}
