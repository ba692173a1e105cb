//! The part of a release that a run reads.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use jiff::civil::Date;
use pit_base::{Dictionary, Error, Result, all_or_first_error, did_you_mean};
use rayon::prelude::*;

use crate::packed::{DayDraft, DayRows};
use crate::parquet::{self, TextCache};
use crate::row_store::RowStore;
use crate::text_place::TextPlace;
use crate::texts::Texts;
use crate::{Arm, ArmRows, Facts, Format, Kind, Release, Row, Window, facts, jsonl};

/// Which rows to load. The default is all of them, in every arm, from JSONL.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// The arms; none means all.
    pub arms: Vec<String>,
    /// The forms, spelled exactly; none means all.
    pub forms: Vec<String>,
    /// The first index day, if not the release's.
    pub start: Option<Date>,
    /// The last index day, if not the release's.
    pub end: Option<Date>,
    /// The format to read, if the release has it.
    pub format: Format,
}

/// Selected rows, in memory but for their text.
#[derive(Debug, Clone)]
pub struct LoadedRelease {
    window: Window,
    format: Format,
    main: Arc<ArmRows>,
    arms: Vec<Arc<ArmRows>>,
}

impl LoadedRelease {
    pub fn window(&self) -> Window {
        self.window
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// The main arm, which is loaded whether or not it was selected.
    pub fn main(&self) -> &Arc<ArmRows> {
        &self.main
    }

    /// The selected arms, in the order asked for.
    pub fn arms(&self) -> &[Arc<ArmRows>] {
        &self.arms
    }

    pub fn arm(&self, name: &str) -> Result<&Arc<ArmRows>> {
        self.arms.iter().find(|rows| rows.arm().name == name).ok_or_else(|| {
            let loaded = self.arms.iter().map(|rows| rows.arm().name.as_str());
            Error::new(format!("the arm `{name}` is not loaded")).hint(did_you_mean(name, loaded))
        })
    }
}

impl Release {
    /// Reads the selected window's files and no others, and checks each against its digest.
    pub fn load(&self, selection: &Selection) -> Result<LoadedRelease> {
        self.load_selection(selection).map_err(|error| error.in_file(self.root()))
    }

    /// Reads all its facts, whatever their days, and checks them against their digest.
    pub fn load_facts(&self) -> Result<Option<Facts>> {
        let file = self.facts_file().zip(self.content().facts);
        file.map(|(file, count)| facts::read(file, count)).transpose()
    }

    fn load_selection(&self, selection: &Selection) -> Result<LoadedRelease> {
        let wanted = self.select_arms(&selection.arms)?;
        let window = self.select_window(selection)?;
        let (forms, formats) = (&selection.forms, self.formats());
        let format =
            if formats.has(selection.format) { selection.format } else { formats.quickest() };
        let reader = Reader { release: self, window, forms, cache: &TextCache::default(), format };

        let read = reader.arm(Arm::MAIN)?;
        let is_found = |form: &&String| read.iter().any(|row| row.form() == *form);
        if let Some(form) = forms.iter().find(|form| !is_found(form)) {
            return Err(reader.no_such_form(form)?);
        }
        // Only filings have an index.
        let days = self.content().days.range(window.start..=window.end);
        let days = days.filter(|_| self.kinds().has(Kind::Filings));
        let index_days = days.map(|(date, day)| (*date, day.index_read)).collect();
        let main = Arc::new(ArmRows::main(read, index_days));

        let load = |arm: &Arm| {
            if arm.name == Arm::MAIN {
                return Ok(Arc::clone(&main));
            }
            main.sibling(arm.clone(), self.salt().shift_in(arm), reader.arm(&arm.name)?)
                .map(Arc::new)
        };
        let arms = wanted.into_iter().map(load).collect::<Result<_>>()?;
        Ok(LoadedRelease { window, format, main, arms })
    }

    fn select_arms(&self, names: &[String]) -> Result<Vec<&Arm>> {
        let mut arms = Vec::new();
        for name in names {
            let Some(arm) = self.arms().iter().find(|arm| arm.name == *name) else {
                let hint = match Arm::built_in(name) {
                    Some(arm) if arm.hides_identity && self.kinds().has_stories() => {
                        format!("build it again with `--tickers`, and `{name}` among its `--arms`")
                    }
                    Some(_) => format!("build it again with `{name}` among its `--arms`"),
                    None => did_you_mean(name, self.arms().iter().map(|arm| arm.name.as_str())),
                };
                return Err(Error::new(format!("this release has no arm `{name}`")).hint(hint));
            };
            if !arms.contains(&arm) {
                arms.push(arm);
            }
        }
        Ok(if arms.is_empty() { self.arms().iter().collect() } else { arms })
    }

    fn select_window(&self, selection: &Selection) -> Result<Window> {
        let whole = self.window();
        for (key, day) in [("start", selection.start), ("end", selection.end)] {
            if let Some(day) = day.filter(|day| !whole.contains(*day)) {
                let cause = format!("`{key}` {day} is outside the release, which covers {whole}");
                return Err(
                    Error::new(cause).hint("choose days within it, or give `build` the days that its files cover with --start and --end")
                );
            }
        }
        let window = Window {
            start: selection.start.unwrap_or(whole.start),
            end: selection.end.unwrap_or(whole.end),
        };
        window.check_order()?;
        Ok(window)
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    release: &'a Release,
    window: Window,
    forms: &'a [String],
    cache: &'a TextCache,
    format: Format,
}

impl Reader<'_> {
    fn arm(self, arm: &str) -> Result<RowStore> {
        let names = Mutex::default();
        let days = self.release.content().days_with_rows(self.window).into_par_iter();
        let days = days.with_max_len(1).map(|(day, rows)| self.day(arm, day, rows, &names));
        RowStore::new(all_or_first_error(days)?, names)
    }

    fn day(
        self,
        arm: &str,
        day: Date,
        rows: usize,
        names: &Mutex<Dictionary>,
    ) -> Result<(DayRows, Texts)> {
        let file = self.release.data_file(arm, day, self.format);
        let mut kept = DayDraft::default();
        let keep = |row: &Row, text: Option<TextPlace>| kept.push(row, text);
        let wants_form =
            |form: &str| self.forms.is_empty() || self.forms.iter().any(|wanted| wanted == form);
        let (found, texts) = match self.format {
            Format::Jsonl => (jsonl::read(&file, wants_form, keep)?, Texts::Jsonl(file.clone())),
            Format::Parquet => {
                let has_stories = self.release.kinds().has_stories();
                let (found, column) =
                    parquet::read(file.clone(), has_stories, self.cache, wants_form, keep)?;
                (found, Texts::Parquet(column))
            }
        };
        file.check_rows(found, rows).map(|()| (kept.finish(names), texts))
    }

    fn no_such_form(self, form: &str) -> Result<Error> {
        let all = Self { forms: &[], ..self }.arm(Arm::MAIN)?;
        let mut known = BTreeSet::new();
        known.extend(all.iter().map(|row| row.form()));
        let hint = if known.is_empty() {
            "these days have no rows at all; `pit-harness bundle` shows what is covered".to_owned()
        } else {
            did_you_mean(form, known)
        };
        Ok(Error::new(format!("no row from {} has the form `{form}`", self.window)).hint(hint))
    }
}
