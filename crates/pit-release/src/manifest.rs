//! `manifest.json`: what a release covers, and the digest of each of its files.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use jiff::civil::Date;
use pit_base::{Digest, Error, Result, canonical};
use serde::{Deserialize, Serialize};

use crate::{Arm, Format, Formats, Kind, Kinds, Salt, TickerMap};

pub(crate) const FILE_NAME: &str = "manifest.json";
pub(crate) const FACTS_FILE: &str = "facts.parquet";
pub(crate) const NEWEST_VERSION: u64 = 2;

/// The parts of a new release's manifest that its builder chooses.
#[derive(Debug, Clone)]
pub struct Plan {
    pub window: Window,
    /// Which filings of those days it should have.
    pub scope: Scope,
    /// The source of its keys, pseudonyms and date shift.
    pub salt: Salt,
    pub synthetic: bool,
    /// The days for which the builder read EDGAR's index.
    pub index_days: BTreeMap<Date, IndexDay>,
    pub kinds: Kinds,
    pub tickers: TickerMap,
    pub formats: Formats,
}

impl Plan {
    /// A release of real filings, with no index read.
    pub fn of_filings(window: Window, salt: Salt) -> Self {
        let (scope, index_days, kinds, tickers, formats) = Default::default();
        Self { window, scope, salt, synthetic: false, index_days, kinds, tickers, formats }
    }

    pub(crate) fn source_id(&self) -> String {
        let name = |kind: Kind| {
            if kind == Kind::Filings { "sec.edgar".to_owned() } else { kind.to_string() }
        };
        self.kinds.iter().map(name).collect::<Vec<_>>().join("+")
    }
}

/// Whether EDGAR's index of a day lists any filing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum IndexDay {
    /// It lists no filing.
    Empty,
    /// It lists filings, in scope or not.
    Rows,
}

/// A span of index days, both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Window {
    pub start: Date,
    pub end: Date,
}

impl Window {
    pub fn contains(self, day: Date) -> bool {
        self.start <= day && day <= self.end
    }

    pub fn check_order(self) -> Result<()> {
        if self.start <= self.end {
            return Ok(());
        }
        Err(Error::new(format!("the window {self} ends before it starts"))
            .hint("swap `start` and `end`"))
    }
}

impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {}", self.start, self.end)
    }
}

/// Which of a day's filings a release should have.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scope {
    /// The forms kept; `None` for all.
    pub forms: Option<Vec<String>>,
    /// Whether its indexes list only filings with XBRL.
    pub xbrl_only: bool,
}

/// Whether a release is known to have all of a day's filings.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Coverage {
    /// An index lists rows for it.
    Complete,
    /// Its index was read and lists none.
    Empty,
    /// Its rows come only from other sources.
    Partial,
    /// Nothing is known of it.
    Missing,
}

/// One calendar day of a release.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Day {
    pub(crate) coverage: Coverage,
    /// Whether its index was read. Unlike `coverage`, this depends on no row.
    pub(crate) index_read: bool,
    pub(crate) rows: usize,
}

impl Day {
    pub(crate) fn new(index: Option<IndexDay>, rows: usize) -> Self {
        let coverage = match (index, rows) {
            (Some(IndexDay::Rows), _) => Coverage::Complete,
            (Some(IndexDay::Empty), 0) => Coverage::Empty,
            (None, 0) => Coverage::Missing,
            _ => Coverage::Partial,
        };
        Self { coverage, index_read: index.is_some(), rows }
    }
}

/// The size and digest of a data file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fingerprint {
    pub(crate) bytes: u64,
    pub(crate) sha256: Digest,
}

/// Everything that can change a result, and so what `content_digest` covers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Content {
    pub(crate) arms: Vec<Arm>,
    pub(crate) days: BTreeMap<Date, Day>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) facts: Option<usize>,
    pub(crate) files: BTreeMap<String, Fingerprint>,
    #[serde(default, skip_serializing_if = "Formats::are_both")]
    pub(crate) formats: Formats,
    #[serde(default, skip_serializing_if = "Kinds::is_only_filings")]
    pub(crate) kinds: Kinds,
    pub(crate) salt: Salt,
    pub(crate) scope: Scope,
    pub(crate) source_id: String,
    pub(crate) synthetic: bool,
    #[serde(default, skip_serializing_if = "TickerMap::is_empty")]
    pub(crate) tickers: Arc<TickerMap>,
    pub(crate) window: Window,
}

impl Content {
    /// A release that version 1 can hold is written in it, so that its digests never change.
    pub(crate) fn schema_version(&self) -> u64 {
        let is_plain = self.kinds.is_only_filings() && self.tickers.is_empty();
        if is_plain && self.formats.are_both() { 1 } else { NEWEST_VERSION }
    }

    /// The days that have rows, and so files, with their counts.
    pub(crate) fn days_with_rows(&self, window: Window) -> Vec<(Date, usize)> {
        let days = self.days.range(window.start..=window.end);
        days.filter(|(_, day)| day.rows > 0).map(|(date, day)| (*date, day.rows)).collect()
    }

    /// Whether its parts agree, as they do in whatever the writer wrote.
    fn is_coherent(&self) -> bool {
        let Window { start, end } = self.window;
        let arms_are_sound = self.arms.first() == Some(&Arm::main())
            && self.arms.iter().all(|arm| Arm::check_name(&arm.name).is_ok());
        if !arms_are_sound || start > end || self.facts.is_some() != self.kinds.has(Kind::Facts) {
            return false;
        }
        let mut expected = Vec::from_iter(self.facts.map(|_| FACTS_FILE.to_owned()));
        let quickest = self.formats.quickest();
        // Even a row group that compresses to nothing has a footer.
        let most_rows_a_byte = if quickest == Format::Jsonl { 1 } else { 64 };
        for (day, rows) in self.days_with_rows(self.window) {
            let file = self.files.get(&quickest.file_name(Arm::MAIN, day));
            if file.is_none_or(|file| file.bytes < rows as u64 / most_rows_a_byte) {
                return false;
            }
            for arm in &self.arms {
                expected.extend(self.formats.iter().map(|format| format.file_name(&arm.name, day)));
            }
        }
        expected.sort_unstable();
        self.days.keys().copied().eq(pit_calendar::days(start, end))
            && self.files.keys().eq(&expected)
    }

    fn corpus_version(&self) -> Digest {
        let suffix = format!(".{}", self.formats.quickest());
        let is_main = |name: &str| name.starts_with("main/") && name.ends_with(&suffix);
        let files = self.files.iter().filter(|(name, _)| is_main(name) || *name == FACTS_FILE);
        let digests: BTreeMap<_, _> = files.map(|(name, file)| (name, file.sha256)).collect();
        canonical::digest(&digests)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Manifest {
    pub(crate) builder: String,
    /// Kept out of `content_digest`, so that another version's build of the same data agrees.
    builder_sha256: Digest,
    bundle_schema_version: u64,
    pub(crate) content: Content,
    pub(crate) content_digest: Digest,
    pub(crate) corpus_version: Digest,
}

impl Manifest {
    pub(crate) fn new(builder: String, content: Content) -> Self {
        Self {
            builder_sha256: Digest::of(&builder),
            builder,
            bundle_schema_version: content.schema_version(),
            content_digest: canonical::digest(&content),
            corpus_version: content.corpus_version(),
            content,
        }
    }

    pub(crate) fn text(&self) -> String {
        canonical::to_pretty_string(self)
    }

    /// The schema version that these bytes claim, if they are a manifest of any version.
    pub(crate) fn version_of(bytes: &[u8]) -> Option<u64> {
        #[derive(Deserialize)]
        struct Versioned {
            bundle_schema_version: u64,
        }
        serde_json::from_slice(bytes).ok().map(|found: Versioned| found.bundle_schema_version)
    }

    /// Reads a manifest, works its digests out again, and demands that it write the same bytes.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, String> {
        let claimed: Self = serde_json::from_slice(bytes)
            .map_err(|error| format!("the manifest is damaged: {error}"))?;
        if !claimed.content.is_coherent() {
            return Err("the manifest's window, days, arms and files do not agree".to_owned());
        }
        let manifest = Self::new(claimed.builder, claimed.content);
        if manifest.text().as_bytes() != bytes {
            return Err("the manifest has changed since it was built".to_owned());
        }
        Ok(manifest)
    }
}
