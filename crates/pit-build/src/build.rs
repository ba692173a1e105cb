//! A build, from its inputs to its release.

use std::path::PathBuf;

use jiff::civil::Date;
use pit_arms::{Arms, RewrittenArm, write_documents};
use pit_base::spool::Spool;
use pit_base::{Error, Result};
use pit_calendar::{FIRST_DAY, LAST_DAY};
use pit_edgar::{Filings, Progress, Selection, statement_sets};
use pit_input::lenient;
use pit_input::table::Roles;
use pit_input::tickers::Tickers;
use pit_release::{Formats, Kind, Plan, Row, Salt, TickerMap, Window};
use serde::Deserialize;

use crate::Account;
use crate::facts::{self, Gathered};
use crate::inputs::{self, Inputs};
use crate::options::TableOptions;
use crate::stories::{self, Mention, Reading, Stories};

/// A release to build. Each field is the flag of `build` that has its name.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Build {
    pub inputs: Vec<PathBuf>,
    /// An earlier release there is replaced once the new one is whole.
    pub out: PathBuf,
    #[serde(deserialize_with = "lenient::date")]
    pub start: Option<Date>,
    #[serde(deserialize_with = "lenient::date")]
    pub end: Option<Date>,
    pub forms: Vec<String>,
    /// `None` for the usual ones, as far as the inputs allow them.
    pub arms: Option<Vec<String>>,
    /// `None` for both.
    pub formats: Option<Vec<String>>,
    pub rewritten: Vec<(String, PathBuf)>,
    pub salt: Option<String>,
    pub timezone: Option<String>,
    pub kind: Option<Kind>,
    pub column: Roles,
    pub symbol: Option<String>,
    pub tickers: Option<PathBuf>,
}

enum Document<'a> {
    Filing(&'a Row),
    Story(&'a [Mention]),
}

impl Build {
    pub fn run(&self, progress: &dyn Progress) -> Result<Account> {
        let selection = Selection::new(self.start, self.end, &self.forms, progress)?;
        let (options, arms) = (self.table_options()?, self.arms()?);
        let formats = self.formats.as_deref().map(Formats::named).transpose()?.unwrap_or_default();
        let salt = self.salt.clone().map(Salt).unwrap_or_default();
        if salt.0.trim().is_empty() {
            progress.warn("--salt is blank, so anyone can work out the keys, pseudonyms and shift");
        }
        pit_release::check_replaceable(&self.out)?;
        let tickers = self.tickers.as_deref().map(Tickers::read_for_series).transpose()?;
        let tickers = tickers.as_ref().map(TickerMap::from).unwrap_or_default();
        let inputs = Inputs::sort(inputs::list(&self.inputs, &self.out)?, self.kind, &options)?;
        let spool = Spool::beside(&self.out)?;

        let zone = options.zone.as_ref();
        let filings = Filings::read(&inputs.filings, &selection, zone, &salt, &spool, progress)?;
        let mut stories = Stories::new(&tickers, &spool);
        let is_bounded = [self.start, self.end].map(|day| day.is_some());
        let how =
            Reading { options: &options, selection: &selection, is_bounded, salt: &salt, progress };
        inputs.stories.iter().try_for_each(|(kind, path)| stories.read(path, *kind, &how))?;
        let arms = match inputs.stories.is_empty() {
            true => arms,
            false => stories
                .sort(progress)
                .and_then(|()| self.arms_of_stories(arms, &stories, &tickers, progress))?,
        };
        let facts = (!inputs.facts.is_empty())
            .then(|| facts::read(&inputs.facts, &filings, &options, progress));
        let facts = facts.transpose()?;
        options.check_roles_were_used()?;
        if options.has_symbol() && !options.is_symbol_used.get() {
            progress.warn("--symbol is not used, since no one table or company lacks a symbol");
        }

        let of_filings = filings
            .rows
            .iter()
            .map(|row| (row.times.index_date, row.row_key, Document::Filing(row)));
        let of_stories = stories.places().map(|(day, key, it)| (day, key, Document::Story(it)));
        let places: Vec<_> = of_filings.chain(of_stories).collect();
        let days = places.iter().map(|place| place.0);
        let window =
            self.window(days, &filings, facts.as_ref()).ok_or_else(|| filings.nothing_left())?;
        arms.check_fit(&filings.rows)?;
        let others = [(Kind::Filings, !filings.rows.is_empty()), (Kind::Facts, facts.is_some())];
        let plan = Plan {
            scope: filings.scope.clone(),
            index_days: filings.index_days.clone(),
            kinds: others
                .iter()
                .filter(|it| it.1)
                .map(|it| it.0)
                .chain(stories.kinds().iter())
                .collect(),
            tickers: tickers.clone(),
            formats,
            ..Plan::of_filings(window, salt.clone())
        };

        progress.begin("writing rows", places.len());
        let mut writer = write_documents(&self.out, plan, &arms, places, |document| {
            progress.advance();
            match *document {
                Document::Filing(row) => Ok((row.clone(), filings.source(row)?)),
                Document::Story(mentions) => stories.load(mentions),
            }
        })?;
        facts.iter().try_for_each(|facts| writer.write_facts(facts.iter()))?;
        let lines = [
            (!inputs.filings.is_empty()).then(|| filings.account(window)),
            (!inputs.stories.is_empty()).then(|| stories.account()),
            facts.map(|facts| facts::account(&facts, &tickers)),
        ];
        let mut files_by_kind = inputs.others_by_kind();
        files_by_kind.extend(filings.files_by_kind());
        Ok(Account {
            files_by_kind,
            lines: lines.into_iter().flatten().flatten().collect(),
            release: writer.finish()?,
        })
    }

    fn table_options(&self) -> Result<TableOptions<'_>> {
        let roles: Vec<_> = stories::ROLES.into_iter().chain(facts::roles()).collect();
        self.column.check(&Vec::from_iter(roles.iter().map(|role| role.0)))?;
        let mut known = pit_edgar::column_names();
        known.extend(roles.iter().flat_map(|role| role.1).chain(&statement_sets::COLUMN_NAMES));
        TableOptions::new(&self.column, self.symbol.as_deref(), self.timezone.as_deref(), known)
    }

    fn arms(&self) -> Result<Arms> {
        let named =
            |names: &Vec<String>| Arms::named(&Vec::from_iter(names.iter().map(|it| it.trim())));
        let mut arms = self.arms.as_ref().map_or_else(|| Ok(Arms::default()), named)?;
        for (name, table) in &self.rewritten {
            arms = arms.with(RewrittenArm::read(name, table, &self.out)?);
        }
        Ok(arms)
    }

    /// A story does not say which companies it names, so only a map with their names can mask it.
    fn arms_of_stories(
        &self,
        arms: Arms,
        stories: &Stories,
        tickers: &TickerMap,
        progress: &dyn Progress,
    ) -> Result<Arms> {
        const NEEDS: &str = "masking stories takes --tickers, with a table of symbol,company";
        if !self.rewritten.is_empty() {
            return Err(Error::new("--rewritten is for filings, and this build has stories")
                .hint("build the filings by themselves"));
        }
        let has_names =
            tickers.issuers().iter().flat_map(|it| &it.spells).any(|it| it.company.is_some());
        match (arms.hide_identity(), has_names, &self.arms) {
            (false, ..) => Ok(arms),
            (true, true, _) => {
                stories.unnamed().iter().for_each(|warning| progress.warn(warning));
                Ok(arms)
            }
            (true, false, Some(_)) => {
                Err(Error::new(NEEDS).hint("add it, or keep --arms to main and shifted"))
            }
            (true, false, None) => {
                progress.warn(&format!("there is no arm `redacted`, since {NEEDS}"));
                Ok(arms.without_masks())
            }
        }
    }

    /// The days of the documents or, with none, those on which facts were stated.
    fn window(
        &self,
        days: impl Iterator<Item = Date> + Clone,
        filings: &Filings,
        facts: Option<&Gathered>,
    ) -> Option<Window> {
        let (first, last) = match days.clone().next() {
            Some(_) => ends(days.chain(filings.index_days.keys().copied()))?,
            None => {
                ends(facts?.iter().map(|(_, fact)| fact.filed_date.clamp(FIRST_DAY, LAST_DAY)))?
            }
        };
        let start = self.start.unwrap_or(first.min(self.end.unwrap_or(first)));
        Some(Window { start, end: self.end.unwrap_or(last.max(start)) })
    }
}

fn ends(days: impl Iterator<Item = Date> + Clone) -> Option<(Date, Date)> {
    days.clone().min().zip(days.max())
}
