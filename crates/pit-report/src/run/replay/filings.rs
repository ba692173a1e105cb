//! The filings behind a trajectory's row keys.

use std::path::Path;

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use pit_base::Result;
use pit_calendar::{in_new_york, nyse};
use pit_release::{ArmRows, Bundle, Release, Selection};
use pit_run::receipt::Body;
use serde::Serialize;

use crate::words::clip;

/// The run's rows, if its release was given.
pub(super) struct Filings(Option<Bundle>);

/// One arm's rows, seen from one session.
#[derive(Clone, Copy)]
pub(super) struct FilingsAt<'a> {
    arm: Option<&'a ArmRows>,
    bell: Timestamp,
}

/// A row, as far as the page knows it.
#[derive(Default, Serialize)]
pub(super) struct Filing {
    key: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    title: String,
    /// Its true acceptance, or else its true date.
    #[serde(skip_serializing_if = "String::is_empty")]
    filed: String,
    /// Whether EDGAR accepted it only after the bell.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    future: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    text: String,
}

impl Filings {
    pub(super) fn load(body: &Body, release: Option<&Path>) -> Result<Self> {
        let Some(release) = release.map(Release::open_to_verify).transpose()? else {
            return Ok(Self(None));
        };
        let names =
            |key: &str| serde_json::from_value(body.config[key].clone()).unwrap_or_default();
        let window = body.protocol.training_cutoffs.run_window;
        let lookback = body.config["lookback_days"].as_u64().and_then(|it| u16::try_from(it).ok());
        let first_day = window.start.saturating_sub(i32::from(lookback.unwrap_or(0)).days());
        let bundle = release.load(&Selection {
            arms: names("arms"),
            forms: names("forms"),
            start: Some(first_day.max(release.window().start)),
            end: Some(window.end),
            format: body.release.read_format,
        })?;
        Ok(Self(Some(bundle)))
    }

    pub(super) fn at(&self, arm: &str, session: Date) -> FilingsAt<'_> {
        let arm = self.0.as_ref().and_then(|bundle| Some(bundle.arm(arm).ok()?.as_ref()));
        FilingsAt { arm, bell: nyse::bell(session) }
    }
}

impl FilingsAt<'_> {
    /// Describes a row with up to `text_chars` of the start of its text.
    pub(super) fn describe(self, key: &str, text_chars: usize) -> Result<Filing> {
        let unknown = Filing { key: clip(key, 100), ..Filing::default() };
        let found = self.arm.and_then(|arm| Some((arm, arm.position(key.parse().ok()?)?)));
        let Some((arm, position)) = found else { return Ok(unknown) };
        let times = arm.true_rows()[position].times;
        let wall_time = |at| in_new_york(at).strftime("%Y-%m-%d %H:%M:%S").to_string();
        Ok(Filing {
            title: clip(&arm.rows()[position].title(), 200),
            filed: times.acceptance_at.map_or_else(|| times.filed_date.to_string(), wall_time),
            future: times.acceptance_at.is_some_and(|accepted| accepted > self.bell),
            text: match text_chars {
                0 => String::new(),
                most => clip(&arm.text(position)?, most),
            },
            ..unknown
        })
    }
}
