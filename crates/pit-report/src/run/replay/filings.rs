//! The documents behind a trajectory's row keys.

use std::path::Path;

use jiff::Timestamp;
use pit_base::Result;
use pit_calendar::in_new_york;
use pit_release::{ArmRows, LoadedRelease, Release};
use pit_run::stored::v2::Body;
use serde::Serialize;

use crate::words::clip;

/// The run's rows, if its release was given.
pub(super) struct Filings(Option<LoadedRelease>);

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
    /// Whether it came out only after the decision.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    future: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    text: String,
}

impl Filings {
    pub(super) fn load(body: &Body, release: Option<&Path>) -> Result<Self> {
        let Some(path) = release else { return Ok(Self(None)) };
        let (config, release) = (body.config.to_live()?, Release::open_to_verify(path)?);
        Ok(Self(Some(release.load(&config.selection(&release))?)))
    }

    pub(super) fn at(&self, arm: &str, decided_at: Timestamp) -> FilingsAt<'_> {
        let arm = self.0.as_ref().and_then(|loaded| Some(loaded.arm(arm).ok()?.as_ref()));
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
        let came_out_at = row.came_out_at();
        let wall_time = |at| in_new_york(at).strftime("%Y-%m-%d %H:%M:%S").to_string();
        Ok(ShownRow {
            title: clip(&arm.row(position).title(), 200),
            filed: came_out_at.map_or_else(|| row.times.filed_date.to_string(), wall_time),
            future: came_out_at.is_some_and(|at| at > self.decided_at),
            text: match text_chars {
                0 => String::new(),
                most => clip(&arm.text(position)?, most),
            },
            ..unknown
        })
    }
}
