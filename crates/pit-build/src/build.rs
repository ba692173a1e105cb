//! A build, from its inputs to its release.

use std::path::PathBuf;

use jiff::civil::Date;
use pit_arms::{Arms, RewrittenArm, write_documents};
use pit_base::{Error, Result};
use pit_calendar::{FIRST_DAY, LAST_DAY};
use pit_edgar::{FilingsReader, Progress, Selection, statement_sets};
use pit_input::lenient;
use pit_input::table::Roles;
use pit_input::tickers::Tickers;
use pit_release::{Formats, Kind, Plan, Salt, TickerMap, Window};
use serde::Deserialize;

use crate::Account;
use crate::documents::Documents;
use crate::facts::{self, SettledFacts};
use crate::inputs::{self, OtherInputs};
use crate::options::TableOptions;
use crate::stories::{self, Stories, StoriesReader};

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
        let (files, mut others) = (inputs::list(&self.inputs, &self.out)?, OtherInputs::default());

        let (selection, salt, out) = (&selection, &salt, &*self.out);
        let reader = FilingsReader { selection, zone: options.zone.as_ref(), salt, out, progress };
        let filings = reader
            .read(&files, |file, holds| Ok(!others.take(file, holds, self.kind, &options)?))?;
        let is_bounded = [self.start, self.end].map(|day| day.is_some());
        let reader =
            StoriesReader { options: &options, selection, is_bounded, salt, out, progress };
        let stories = (!others.stories.is_empty()).then(|| reader.read(&others.stories, &tickers));
        let stories = stories.transpose()?;
        let arms = match &stories {
            Some(stories) => self.arms_of_stories(arms, stories, &tickers, progress)?,
            None => arms,
        };
        let facts = (!others.facts.is_empty())
            .then(|| facts::read(&mut others.facts, &filings, &options, out, progress));
        let facts = facts.transpose()?;
        options.check_roles_were_used()?;
        if options.has_symbol() && !options.is_symbol_used.get() {
            progress.warn("--symbol is not used, since no one table or company lacks a symbol");
        }

        let documents = Documents { filings: &filings, stories: stories.as_ref() };
        let window =
            self.window(&documents, facts.as_ref()).ok_or_else(|| filings.nothing_left())?;
        arms.check_fit(|| filings.accessions())?;
        let kinds =
            [(filings.count() > 0).then_some(Kind::Filings), facts.as_ref().map(|_| Kind::Facts)];
        let of_stories = stories.iter().flat_map(|it| it.kinds.iter().copied());
        let plan = Plan {
            scope: filings.scope.clone(),
            index_days: filings.index_days.clone(),
            kinds: kinds.into_iter().flatten().chain(of_stories).collect(),
            tickers: tickers.clone(),
            formats,
            ..Plan::of_filings(window, salt.clone())
        };

        progress.begin("writing rows", documents.count());
        let mut writer = write_documents(out, plan, &arms, documents.iter(), |document| {
            progress.advance();
            documents.load(document)
        })?;
        facts.iter().try_for_each(|facts| writer.write_facts(facts.iter()))?;
        let lines = [
            (!filings.files_by_kind.is_empty()).then(|| filings.account(window)),
            stories.as_ref().map(Stories::account),
            facts.map(|facts| facts.account(&tickers)),
        ];
        let mut files_by_kind = others.by_kind();
        files_by_kind.extend(&filings.files_by_kind);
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
    fn window(&self, documents: &Documents, facts: Option<&SettledFacts>) -> Option<Window> {
        let Documents { filings, stories } = documents;
        let mut days = filings.days.clone();
        days.extend(stories.iter().flat_map(|it| &it.days));
        match days.is_empty() {
            true => {
                days.extend(facts?.filed_dates.iter().map(|day| day.clamp(&FIRST_DAY, &LAST_DAY)))
            }
            false => days.extend(filings.index_days.keys()),
        }
        let (first, last) = (*days.first()?, *days.last()?);
        let start = self.start.unwrap_or(first.min(self.end.unwrap_or(first)));
        Some(Window { start, end: self.end.unwrap_or(last.max(start)) })
    }
}
