//! From the rows of tables to mentions of stories, each under its day and its key.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::Offset;
use pit_base::sort::Sorter;
use pit_base::spool::Spool;
use pit_base::{Digest, Result};
use pit_calendar::{FIRST_DAY, LAST_DAY, in_new_york};
use pit_edgar::{Intake, Progress, Selection};
use pit_release::{Arm, Kind, RowKey, Salt, TickerMap};
use serde::{Deserialize, Serialize};

use super::kept::{Mention, Stories};
use super::table::{self, Entry};
use crate::options::TableOptions;
use crate::stamps::When;

const NO_TIME: &str = "with no time";
/// By chance one stamp in 96 is at midnight, even where they are rounded to a quarter of an hour.
const MOST_MIDNIGHTS_BY_CHANCE: f64 = 0.1;

/// What a build needs to know to take in stories.
pub(crate) struct StoriesReader<'a> {
    pub(crate) options: &'a TableOptions<'a>,
    pub(crate) selection: &'a Selection,
    /// Whether the user set the first day, and the last.
    pub(crate) is_bounded: [bool; 2],
    pub(crate) salt: &'a Salt,
    /// The release, on whose disk the stories wait.
    pub(crate) out: &'a Path,
    pub(crate) progress: &'a dyn Progress,
}

/// What the files that were read so far hold.
struct Gathered {
    mentions: Sorter<(Date, RowKey), Mention>,
    spool: Spool,
    intake: Intake,
    symbols: BTreeMap<String, usize>,
    without_symbol: usize,
}

/// A mention that has no key yet.
#[derive(Serialize, Deserialize)]
struct Unsettled {
    mention: Mention,
    /// Its day, should it count as having no stamp.
    day: Date,
    /// The digest of its source, title and text.
    words: u64,
}

/// How many of a file's mentions are kept, and how many at each time of day in UTC.
#[derive(Default)]
struct TimesOfDay {
    kept: usize,
    counts: BTreeMap<Time, usize>,
}

impl StoriesReader<'_> {
    pub(crate) fn read<'a>(
        &self,
        files: &[(Kind, Arc<Path>)],
        tickers: &'a TickerMap,
    ) -> Result<Stories<'a>> {
        let (mentions, spool) = (Sorter::beside(self.out)?, Spool::beside(self.out)?);
        let (intake, symbols, without_symbol) = Default::default();
        let mut all = Gathered { mentions, spool, intake, symbols, without_symbol };
        files.iter().try_for_each(|(kind, path)| self.read_file(path, *kind, &mut all))?;
        if let count @ 1.. = all.intake.left_out(NO_TIME) {
            self.progress.warn(&format!("stories left out for having no time: {count}"));
        }
        if let count @ 1.. = all.without_symbol {
            self.progress.warn(&format!(
                "stories with no symbol: {count}; no filter by symbol finds them, and a pick of one \
                 trades nothing; --symbol or --column symbols=NAME would give them one"
            ));
        }
        Stories::new(all.mentions.finish()?, all.spool, all.intake, all.symbols, tickers)
    }

    /// Mentions at midnight wait for the end of the file, whose other stamps tell what they mean.
    fn read_file(&self, path: &Path, kind: Kind, all: &mut Gathered) -> Result<()> {
        let (mut at_midnight, mut midnights, mut dated) = (Sorter::beside(self.out)?, 0, 0);
        let mut times = TimesOfDay::default();
        let mut take = |entry: Entry| {
            let Some(when) = all.admit(&entry) else { return Ok(None) };
            let (day, stamp) = match when {
                When::Day(day) => (day, None),
                When::Midnight(day, at) => (day, Some(at)),
                When::At(at) => (in_new_york(at).date(), Some(at)),
            };
            if day < FIRST_DAY && !self.is_bounded[0] || day > LAST_DAY && !self.is_bounded[1] {
                return Ok(Some("is outside the years of the exchange's calendar"));
            }
            let unsettled = all.store(entry, day, stamp)?;
            dated += 1;
            if matches!(when, When::Midnight(..)) {
                midnights += 1;
                return at_midnight.push((), &unsettled).map(|()| None);
            }
            self.settle(unsettled, all, &mut times).map(|()| None)
        };
        self.options
            .for_each_piece(path, |piece| table::read(piece, kind, self.options, &mut take))?;

        let warn = |warning: String| self.progress.warn(&format!("{}: {warning}", path.display()));
        let are_days = midnights as f64 > MOST_MIDNIGHTS_BY_CHANCE * dated as f64;
        if are_days {
            warn(format!(
                "{midnights} of {dated} times are midnight, so those count as days with no time"
            ));
        }
        for waiting in at_midnight.finish()?.iter() {
            let ((), mut unsettled) = waiting?;
            unsettled.mention.stamp.take_if(|_| are_days);
            self.settle(unsettled, all, &mut times)?;
        }
        if let Some((time, count)) = times.placeholder() {
            warn(format!(
                "{count} of {} stories are stamped {time} UTC; if that stands for an unknown time, \
                 they will leak, so keep only their dates",
                times.kept
            ));
        }
        Ok(())
    }

    /// Gives a mention its day and its key. The symbols and the vendor's identifier are no part of
    /// the key, so that a story that is listed under two symbols is one row.
    fn settle(
        &self,
        unsettled: Unsettled,
        all: &mut Gathered,
        times: &mut TimesOfDay,
    ) -> Result<()> {
        let Unsettled { mention, day, words } = unsettled;
        let day = mention.stamp.map_or(day, |at| in_new_york(at).date());
        if !self.selection.keeps_day(day) {
            all.intake.leave_out("outside the window");
            return Ok(());
        }
        times.add(mention.stamp);
        let time = mention.stamp.map_or_else(|| day.to_string(), |at| at.to_string());
        let key = self.salt.row_key(Arm::MAIN, &format!("{} {time} {words:016x}", mention.kind));
        all.mentions.push((day, key), &mention)
    }
}

impl Gathered {
    /// Counts a row, and gives its time unless it is left out.
    fn admit(&mut self, Entry { when, story, text, .. }: &Entry) -> Option<When> {
        self.intake.read += 1;
        match when {
            None => self.intake.leave_out(NO_TIME),
            Some(_) if story.title.is_empty() && text.is_empty() => {
                self.intake.leave_out("with no title and no text");
            }
            Some(_) => return *when,
        }
        None
    }

    fn store(&mut self, entry: Entry, day: Date, stamp: Option<Timestamp>) -> Result<Unsettled> {
        let Entry { kind, story, text, .. } = entry;
        story.symbols.iter().for_each(|it| *self.symbols.entry(it.clone()).or_default() += 1);
        self.without_symbol += usize::from(story.symbols.is_empty());
        let source = story.source.as_deref().unwrap_or_default();
        let words = Digest::of_parts(&[source, &story.title, text]).prefix();
        let mention = Mention { kind, stamp, spooled: self.spool.put_value(&(story, text))? };
        Ok(Unsettled { mention, day, words })
    }
}

impl TimesOfDay {
    fn add(&mut self, stamp: Option<Timestamp>) {
        self.kept += 1;
        if let Some(at) = stamp {
            *self.counts.entry(Offset::UTC.to_datetime(at).time()).or_default() += 1;
        }
    }

    /// A time of day that is too common to be true, as midnight in the vendor's own zone would be.
    fn placeholder(&self) -> Option<(Time, usize)> {
        const FEWEST: usize = 10;
        let (time, count) = self.counts.iter().max_by_key(|(_, count)| **count)?;
        (*count >= FEWEST.max(self.kept / 4)).then_some((*time, *count))
    }
}
