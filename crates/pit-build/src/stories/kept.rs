//! The stories that a build keeps, each as the rows of tables that mention it.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use jiff::civil::Date;
use pit_arms::Source;
use pit_base::Result;
use pit_base::sort::Sorted;
use pit_base::spool::{Spool, Spooled};
use pit_edgar::{Intake, Lines, MOST_ENTRIES, too_many_entries};
use pit_input::symbol::caseless;
use pit_input::table::quote;
use pit_release::{Kind, Row, RowKey, Story, TickerMap, Times};
use serde::{Deserialize, Serialize};

use crate::account;

/// One row of a table, of which a story may have several.
#[derive(Serialize, Deserialize)]
pub(crate) struct Mention {
    pub(super) kind: Kind,
    pub(super) stamp: Option<Timestamp>,
    /// Its [`Story`] and its text.
    pub(super) spooled: Spooled,
}

/// A story's day and key, with all its mentions.
pub(crate) type Mentions = ((Date, RowKey), Vec<Mention>);

pub(crate) struct Stories<'a> {
    pub(crate) days: BTreeSet<Date>,
    pub(crate) kinds: BTreeSet<Kind>,
    mentions: Sorted<(Date, RowKey), Mention>,
    spool: Spool,
    intake: Intake,
    stamped: usize,
    /// How many mentions each symbol has.
    symbols: BTreeMap<String, usize>,
    tickers: &'a TickerMap,
}

impl<'a> Stories<'a> {
    pub(super) fn new(
        mentions: Sorted<(Date, RowKey), Mention>,
        spool: Spool,
        mut intake: Intake,
        symbols: BTreeMap<String, usize>,
        tickers: &'a TickerMap,
    ) -> Result<Self> {
        let (mut days, mut kinds, mut stamped) = (BTreeSet::new(), BTreeSet::new(), 0);
        let too_many = |(day, _): &(Date, _)| too_many_entries(format_args!("one story of {day}"));
        for story in mentions.groups_of_at_most(MOST_ENTRIES, too_many) {
            let ((day, _), mentions) = story?;
            days.insert(day);
            kinds.insert(mentions[0].kind);
            intake.kept += 1;
            stamped += usize::from(mentions[0].stamp.is_some());
        }
        account::check_any_kept(&intake, "stories")?;
        Ok(Self { days, kinds, mentions, spool, intake, stamped, symbols, tickers })
    }

    pub(crate) fn count(&self) -> usize {
        self.intake.kept
    }

    /// In order of day and key.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Result<Mentions>> {
        self.mentions.groups()
    }

    /// One story, with the symbols of all its mentions as they were spelled on its day.
    pub(crate) fn load(&self, &((day, row_key), ref mentions): &Mentions) -> Result<(Row, Source)> {
        let read = |mention: &Mention| self.spool.get_value::<(Story, String)>(mention.spooled);
        let (&Mention { kind, stamp, .. }, (mut story, text)) = (&mentions[0], read(&mentions[0])?);
        for mention in &mentions[1..] {
            let (other, _) = read(mention)?;
            story.symbols.extend(other.symbols);
            story.story_id = story.story_id.into_iter().chain(other.story_id).min();
        }
        for symbol in &mut story.symbols {
            self.tickers
                .find_as_filed(symbol, day)
                .iter()
                .for_each(|it| symbol.clone_from(&it.1.symbol));
        }
        story.symbols.sort();
        story.symbols.dedup();
        let times =
            Times { filed_date: day, index_date: day, available_at: stamp, ..Times::default() };
        let form = kind.form().expect("it is a kind of story").to_owned();
        let row = Row { row_key, form, times, story: Some(Box::new(story)), ..Row::default() };
        Ok((row, Source { text, parties: Vec::new() }))
    }

    /// A warning about the stories' symbols whose names no mask can know.
    pub(crate) fn unnamed(&self) -> Option<String> {
        let named = self
            .tickers
            .issuers()
            .iter()
            .flat_map(|it| &it.spells)
            .filter(|it| it.company.is_some());
        let named: BTreeSet<String> = named
            .flat_map(|it| it.series.iter().chain([&it.symbol]))
            .map(|it| caseless(it))
            .collect();
        let unnamed = self.symbols.iter().filter(|(symbol, _)| !named.contains(&caseless(symbol)));
        let (commonest, _) = unnamed.clone().max_by_key(|(_, count)| **count)?;
        Some(format!(
            "--tickers names no company for {} of the stories' {} symbols, such as {}, so those names are not masked",
            unnamed.count(),
            self.symbols.len(),
            quote(commonest)
        ))
    }

    pub(crate) fn account(&self) -> Lines {
        account::lines(&self.intake, "stories", self.stamped)
    }
}
