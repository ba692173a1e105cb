//! News, transcripts and posts. Their words wait on disk, so that millions fit in memory.

mod cells;
mod table;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::Offset;
use pit_arms::{Place, Source};
use pit_base::spool::{Spool, Spooled};
use pit_base::{Digest, Error, Result};
use pit_calendar::{FIRST_DAY, LAST_DAY, in_new_york};
use pit_edgar::{Progress, Selection};
use pit_input::symbol::caseless;
use pit_input::table::quote;
use pit_release::{Arm, Kind, Kinds, Row, RowKey, Salt, Story, TickerMap, Times};

use self::table::Entry;
pub(crate) use self::table::ROLES;
use crate::account::{Intake, Lines};
use crate::options::TableOptions;
use crate::stamps::When;

const NO_TIME: &str = "with no time";
/// By chance one stamp in 96 is at midnight, even where they are rounded to a quarter of an hour.
const MOST_MIDNIGHTS_BY_CHANCE: f64 = 0.1;

/// One row of a table, of which a story may have several.
pub(crate) struct Mention {
    day: Date,
    row_key: RowKey,
    kind: Kind,
    when: When,
    /// The digest of its source, title and text.
    words: u64,
    spooled: Spooled,
}

/// What a build needs to know to take in a story.
pub(crate) struct Reading<'a> {
    pub(crate) options: &'a TableOptions<'a>,
    pub(crate) selection: &'a Selection,
    /// Whether the user set the first day, and the last.
    pub(crate) is_bounded: [bool; 2],
    pub(crate) salt: &'a Salt,
    pub(crate) progress: &'a dyn Progress,
}

pub(crate) struct Stories<'a> {
    /// In order of day and key, once [`sort`](Self::sort) has run.
    mentions: Vec<Mention>,
    intake: Intake,
    /// How many mentions each symbol has, with those that have none under the empty one.
    symbols: BTreeMap<String, usize>,
    tickers: &'a TickerMap,
    spool: &'a Spool,
}

impl<'a> Stories<'a> {
    pub(crate) fn new(tickers: &'a TickerMap, spool: &'a Spool) -> Self {
        let (mentions, intake, symbols) = Default::default();
        Self { mentions, intake, symbols, tickers, spool }
    }

    pub(crate) fn read(&mut self, path: &Path, kind: Kind, how: &Reading) -> Result<()> {
        let first = self.mentions.len();
        how.options.for_each_piece(path, |piece| {
            table::read(piece, kind, how.options, |entry| self.add(entry, how))
        })?;
        let mut mentions = self.mentions.split_off(first);
        let midnights = mentions.iter().filter(|it| matches!(it.when, When::Midnight(..))).count();
        let are_days = midnights as f64 > MOST_MIDNIGHTS_BY_CHANCE * mentions.len() as f64;
        if are_days {
            how.progress.warn(&format!(
                "{}: {midnights} of {} times are midnight, so those count as days with no time",
                path.display(),
                mentions.len()
            ));
        }
        mentions.retain_mut(|mention| {
            mention.settle(are_days, how.salt);
            let is_kept = how.selection.keeps_day(mention.day);
            if !is_kept {
                self.intake.leave_out("outside the window");
            }
            is_kept
        });
        if let Some((time, count)) = placeholder(&mentions) {
            how.progress.warn(&format!(
                "{}: {count} of {} stories are stamped {time} UTC; if that stands for an unknown time, \
                 they will leak, so keep only their dates",
                path.display(),
                mentions.len()
            ));
        }
        self.mentions.append(&mut mentions);
        Ok(())
    }

    fn add(&mut self, entry: Entry, how: &Reading) -> Result<Option<&'static str>> {
        let Entry { kind, when, story, text } = entry;
        self.intake.read += 1;
        let Some(when) = when.filter(|_| !(story.title.is_empty() && text.is_empty())) else {
            self.intake.leave_out(if when.is_none() {
                NO_TIME
            } else {
                "with no title and no text"
            });
            return Ok(None);
        };
        let day = match when {
            When::Day(day) | When::Midnight(day, _) => day,
            When::At(at) => in_new_york(at).date(),
        };
        if day < FIRST_DAY && !how.is_bounded[0] || day > LAST_DAY && !how.is_bounded[1] {
            return Ok(Some("is outside the years of the exchange's calendar"));
        }
        for symbol in
            story.symbols.iter().map(String::as_str).chain(story.symbols.is_empty().then_some(""))
        {
            *self.symbols.entry(symbol.to_owned()).or_default() += 1;
        }
        let words =
            Digest::of_parts(&[story.source.as_deref().unwrap_or_default(), &story.title, text])
                .prefix();
        let spooled =
            self.spool.put(&serde_json::to_string(&(story, text)).expect("it has only text"))?;
        self.mentions.push(Mention { day, row_key: RowKey::default(), kind, when, words, spooled });
        Ok(None)
    }

    /// Ends the reading.
    pub(crate) fn sort(&mut self, progress: &dyn Progress) -> Result<()> {
        self.mentions.sort_unstable_by_key(|it| (it.day, it.row_key));
        if let count @ 1.. = self.intake.left_out(NO_TIME) {
            progress.warn(&format!("{count} stories have no time, and are left out"));
        }
        if let Some(count) = self.symbols.remove("") {
            progress.warn(&format!(
                "{count} stories have no symbol, so no filter by symbol finds them and a pick of one \
                 trades nothing; --symbol or --column symbols=NAME would give them one"
            ));
        }
        match self.mentions.is_empty() {
            true => Err(self.intake.nothing_left("stories")),
            false => Ok(()),
        }
    }

    pub(crate) fn kinds(&self) -> Kinds {
        self.mentions.iter().map(|it| it.kind).collect()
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

    /// Each story, as the rows that mention it.
    pub(crate) fn places(&self) -> impl Iterator<Item = Place<&[Mention]>> {
        let stories = self.mentions.chunk_by(|a, b| (a.day, a.row_key) == (b.day, b.row_key));
        stories.map(|mentions| (mentions[0].day, mentions[0].row_key, mentions))
    }

    /// One story, with the symbols of all its mentions as they were spelled on its day.
    pub(crate) fn load(&self, mentions: &[Mention]) -> Result<(Row, Source)> {
        let read = |mention: &Mention| {
            serde_json::from_str::<(Story, String)>(&self.spool.get(mention.spooled)?)
                .map_err(|error| Error::new(format!("a temporary file was damaged: {error}")))
        };
        let (&Mention { day, row_key, kind, .. }, (mut story, text)) =
            (&mentions[0], read(&mentions[0])?);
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
        let times = Times {
            filed_date: day,
            index_date: day,
            available_at: mentions[0].stamp(),
            ..Times::default()
        };
        let form = kind.form().expect("it is a kind of story").to_owned();
        let row = Row { row_key, form, times, story: Some(Box::new(story)), ..Row::default() };
        Ok((row, Source { text, parties: Vec::new() }))
    }

    pub(crate) fn account(&self) -> Lines {
        let mut lines = self.intake.lines("stories", self.places().count());
        let stamped = self.places().filter(|(.., mentions)| mentions[0].stamp().is_some());
        lines.push((stamped.count(), "  with a time of day".to_owned()));
        lines
    }
}

/// A time of day that is too common to be true, as midnight in the vendor's own zone would be.
fn placeholder(mentions: &[Mention]) -> Option<(Time, usize)> {
    const FEWEST: usize = 10;
    let mut counts = BTreeMap::<Time, usize>::new();
    for at in mentions.iter().filter_map(Mention::stamp) {
        *counts.entry(Offset::UTC.to_datetime(at).time()).or_default() += 1;
    }
    let commonest = counts.into_iter().max_by_key(|(_, count)| *count);
    commonest.filter(|(_, count)| *count >= FEWEST.max(mentions.len() / 4))
}

impl Mention {
    /// Fixes its time, and so its day and its key. The symbols and the vendor's identifier are no
    /// part of the key, so that a story that is listed under two symbols is one row.
    fn settle(&mut self, midnights_are_days: bool, salt: &Salt) {
        if let When::Midnight(day, at) = self.when {
            self.when = if midnights_are_days { When::Day(day) } else { When::At(at) };
        }
        self.day = self.stamp().map_or(self.day, |at| in_new_york(at).date());
        let time = self.stamp().map_or_else(|| self.day.to_string(), |at| at.to_string());
        self.row_key =
            salt.row_key(Arm::MAIN, &format!("{} {time} {:016x}", self.kind, self.words));
    }

    fn stamp(&self) -> Option<Timestamp> {
        if let When::At(at) = self.when { Some(at) } else { None }
    }
}
