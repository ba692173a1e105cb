//! The files that a config names, and what it reads of them.

use std::path::{Path, PathBuf};

use jiff::ToSpan;
use pit_base::Result;
use pit_input::prices::PriceFiles;
use pit_release::{Arm, Release, Selection};

use super::Config;

impl Config {
    /// The market's files, each with its key.
    pub(super) fn market_paths(&self) -> [(&'static str, &Option<PathBuf>); 7] {
        [
            ("bars_path", &self.bars_path),
            ("tickers_path", &self.tickers_path),
            ("splits_path", &self.splits_path),
            ("dividends_path", &self.dividends_path),
            ("universe_path", &self.universe_path),
            ("delisting_returns_path", &self.delisting_returns_path),
            ("factors_path", &self.factors_path),
        ]
    }

    /// The release and the market data, none of which an agent may read.
    pub fn data_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.bundle_path.iter().chain(self.market_paths().into_iter().flat_map(|it| it.1))
    }

    /// The same config, for use from any working folder.
    pub fn with_absolute_paths(mut self) -> Result<Self> {
        for path in self.paths_mut() {
            *path = std::path::absolute(&path)?;
        }
        self.file = self.file.map(std::path::absolute).transpose()?;
        Ok(self)
    }

    /// Every path that it names.
    pub(super) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let data = [
            &mut self.bundle_path,
            &mut self.bars_path,
            &mut self.tickers_path,
            &mut self.splits_path,
            &mut self.dividends_path,
            &mut self.universe_path,
            &mut self.delisting_returns_path,
            &mut self.factors_path,
        ];
        data.into_iter().flatten().chain(&mut self.agent_files)
    }

    /// Its release, if it has one.
    pub fn release(&self, open: fn(&Path) -> Result<Release>) -> Result<Option<Release>> {
        self.bundle_path.as_deref().map(open).transpose()
    }

    pub fn price_files(&self) -> Option<PriceFiles> {
        let (splits, dividends) = (self.splits_path.clone(), self.dividends_path.clone());
        let prices = PriceFiles::new(self.bars_path.as_ref()?);
        Some(PriceFiles {
            splits,
            dividends,
            basis: self.price_basis,
            columns: self.bars_columns.clone(),
            ..prices
        })
    }

    /// The rows that a run loads of a release, those of the look-back included.
    pub fn selection(&self, release: &Release) -> Selection {
        let stored = self.arms.iter().map(|arm| if arm == Arm::DECOY { Arm::MAIN } else { arm });
        let (arms, forms) = (stored.map(str::to_owned).collect(), self.forms.clone());
        let (whole, all) = (
            release.window(),
            Selection { arms, forms, format: self.bundle_format, ..Selection::default() },
        );
        // Facts are there on any day, so they set no window.
        if !release.kinds().has_documents() {
            return all;
        }
        let start = self.start.unwrap_or(whole.start);
        // A start outside the release is passed on as it is, for the release to refuse.
        let first_day = if whole.contains(start) && self.end.is_none_or(|end| start <= end) {
            start.saturating_sub(i32::from(self.lookback_days).days()).max(whole.start)
        } else {
            start
        };
        Selection { start: Some(first_day), end: self.end, ..all }
    }
}
