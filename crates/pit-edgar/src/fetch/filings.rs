//! Downloads daily indexes, and each filing's header or full submission.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use jiff::civil::{Date, date};
use pit_base::{Error, Result, atomic, did_you_mean};
use pit_calendar::edgar::is_business_day;
use pit_input::table::quote;
use pit_release::Accession;
use rayon::prelude::*;

use super::client::{CONNECTIONS, Client, GO_ON};
use super::folder::Folder;
use super::server::{Server, claim_folder};
use crate::source::{self, Kind, envelope, index, tickers};
use crate::{Progress, fields};

/// After this many filings have failed, the fault is taken to be the server's or the network's.
const MOST_FAILURES: usize = 8;
/// Filings up to this day have no folder of their own, and so no header file, and bear no stamp.
const LAST_DAY_WITHOUT_HEADERS: Date = date(2000, 5, 26);

/// A download to make, or to go on with.
#[derive(Debug)]
pub struct Fetch {
    /// The day of the first daily index.
    pub start: Date,
    pub end: Date,
    pub out: PathBuf,
    /// The forms whose filings to get; all when empty.
    pub forms: Vec<String>,
    /// Whether to get full submissions in place of headers.
    pub text: bool,
    pub server: Server,
}

/// The account of a finished download, which prints as a short report.
#[derive(Debug, Default)]
pub struct Fetched {
    indexes: usize,
    business_days_without_index: Vec<Date>,
    filings: BTreeMap<Fate, usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
enum Fate {
    #[strum(to_string = "downloaded")]
    Downloaded,
    #[strum(to_string = "here already")]
    AlreadyHere,
    #[strum(to_string = "not on the server")]
    Absent,
    #[strum(to_string = "too old to bear a stamp")]
    WithoutHeader,
}

/// A filing that an index lists.
#[derive(Clone, Copy)]
struct Listed {
    accession: Accession,
    cik: u64,
    filed_date: Date,
}

impl Fetch {
    pub fn run(&self, progress: &dyn Progress) -> Result<Fetched> {
        fields::check_window(Some(self.start), Some(self.end))?;
        let client = self.server.client(Server::SEC, progress)?;
        let _lock = claim_folder(&self.out)?;
        let mut fetched = Fetched::default();
        let indexes = self.get_indexes(&client, &mut fetched, progress)?;
        let filings = self.listed_in(&indexes, progress)?;
        if self.text {
            self.get_tickers(&client, progress)?;
        }
        fetched.filings = self.get_filings(&client, &filings, progress)?;
        Ok(fetched)
    }

    fn get_indexes(
        &self,
        client: &Client,
        fetched: &mut Fetched,
        progress: &dyn Progress,
    ) -> Result<Vec<(Date, PathBuf)>> {
        let days: Vec<Date> = pit_calendar::days(self.start, self.end).collect();
        let mut indexes = Vec::new();
        progress.begin("daily indexes", days.len());
        for days in days.chunk_by(|a, b| Folder::path(*a) == Folder::path(*b)) {
            let path = Folder::path(days[0]);
            let listing = client
                .get(&format!("{path}/index.json"), |_, text| Folder::parse(text).map(drop))?;
            let folder = listing.map(|bytes| Folder::parse(&source::decode(&bytes))).transpose()?;
            let folder = folder.unwrap_or_default();
            for &day in days {
                let file = self.out.join(format!("indexes/master.{}.idx", day.strftime("%Y%m%d")));
                if !file.exists()
                    && let Some(name) = folder.master_index(day)
                    && let Some(bytes) = client.get(&format!("{path}/{name}"), |_, text| {
                        index::parse_whole(text).map(drop)
                    })?
                {
                    atomic::write(&file, bytes)?;
                }
                if file.exists() {
                    indexes.push((day, file));
                } else if is_business_day(day) {
                    fetched.business_days_without_index.push(day);
                }
                progress.advance();
            }
        }
        fetched.indexes = indexes.len();
        Ok(indexes)
    }

    /// The filings of the chosen forms, each once, in the order of their days.
    fn listed_in(
        &self,
        indexes: &[(Date, PathBuf)],
        progress: &dyn Progress,
    ) -> Result<Vec<Listed>> {
        if indexes.is_empty() {
            let cause =
                format!("the server has no daily index from {} to {}", self.start, self.end);
            let hint = "daily indexes begin in July 1994, and a day's appears after 22:00 New York";
            return Err(Error::new(cause).hint(hint));
        }
        let forms = fields::forms(&self.forms, progress);
        let (mut filings, mut seen, mut present) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        for (day, path) in indexes {
            let index = source::with_text(path, index::parse_whole);
            let index = index.map_err(|error| error.hint("delete it and fetch again"))?;
            if !index.days.iter().map(|(covered, _)| covered).eq([day]) {
                let path = path.display();
                progress.warn(&format!("{path}: by its heading, this is not the index of {day}"));
            }
            for claim in index.rows.claims {
                let (Some(form), Some((cik, _)), Some(filed_date)) =
                    (claim.form, claim.listed_under, claim.filed_date)
                else {
                    continue;
                };
                if (forms.is_empty() || forms.contains(&*form)) && seen.insert(claim.accession) {
                    filings.push(Listed { accession: claim.accession, cik, filed_date });
                }
                present.insert(form);
            }
        }
        for form in forms.iter().filter(|form| !present.contains(form.as_str())) {
            let cause = format!("no filing in these days has the form {}", quote(form));
            let hint = did_you_mean(form, present.iter().map(|form| &**form));
            if filings.is_empty() {
                return Err(Error::new(cause).hint(hint));
            }
            progress.warn(&cause);
        }
        Ok(filings)
    }

    /// Gets today's tickers, which the masking hides where a filing does not tag its own.
    fn get_tickers(&self, client: &Client, progress: &dyn Progress) -> Result<()> {
        let file = self.out.join("tickers/company_tickers.json");
        let check = |_, text: &str| tickers::parse_map(text).map(drop);
        if !file.exists()
            && let Some(bytes) = client.get("files/company_tickers.json", check)?
        {
            atomic::write(&file, bytes)?;
        }
        if !file.exists() {
            progress.warn("the server has no map of tickers, so masking may miss some");
        }
        Ok(())
    }

    fn get_filings(
        &self,
        client: &Client,
        filings: &[Listed],
        progress: &dyn Progress,
    ) -> Result<BTreeMap<Fate, usize>> {
        progress.begin(if self.text { "filings" } else { "headers" }, filings.len());
        let failures = AtomicUsize::new(0);
        let get = |filing: &Listed| {
            let outcome = self.get_filing(client, *filing);
            match &outcome {
                Ok(Fate::Absent) => {
                    progress.warn(&format!("the server does not have {}", filing.accession));
                }
                Ok(_) => {}
                Err(_) if client.check_not_blocked().is_err() => {
                    failures.store(MOST_FAILURES, Ordering::Relaxed)
                }
                Err(error) => {
                    failures.fetch_add(1, Ordering::Relaxed);
                    progress.warn(error.cause());
                }
            }
            progress.advance();
            outcome.ok()
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(CONNECTIONS).build();
        let pool = pool.map_err(|error| Error::new(error.to_string()))?;
        let queue = filings.iter().take_while(|_| failures.load(Ordering::Relaxed) < MOST_FAILURES);
        let outcomes: Vec<Fate> = pool.install(|| queue.par_bridge().filter_map(get).collect());
        let lacking = filings.len() - outcomes.len();
        if lacking > 0 {
            client.check_not_blocked()?;
            let cause = format!("{lacking} of {} filings are still to be fetched", filings.len());
            return Err(Error::failed_check(cause).hint(GO_ON));
        }
        let mut fates = BTreeMap::new();
        outcomes.into_iter().for_each(|fate| *fates.entry(fate).or_default() += 1);
        Ok(fates)
    }

    fn get_filing(&self, client: &Client, listed: Listed) -> Result<Fate> {
        let Listed { accession, cik, filed_date } = listed;
        let folder = format!("Archives/edgar/data/{cik}");
        let header = (
            format!("{folder}/{}/{accession}.hdr.sgml", accession.without_dashes()),
            self.out.join(format!("headers/{filed_date}/{accession}.hdr.sgml")),
        );
        let submission = (
            format!("{folder}/{accession}.txt"),
            self.out.join(format!("filings/{filed_date}/{accession}.txt")),
        );
        // The full submission holds the header, so it serves where the header's own file is absent.
        let choices = if self.text { vec![submission] } else { vec![header, submission] };
        if choices.iter().any(|(_, file)| file.exists()) {
            return Ok(Fate::AlreadyHere);
        }
        if !self.text && filed_date <= LAST_DAY_WITHOUT_HEADERS {
            return Ok(Fate::WithoutHeader);
        }
        let check = |kind, text: &str| {
            let found = envelope::parse(text)?.claim.accession;
            let is_right = kind == Kind::Submission && found == accession;
            is_right.then_some(()).ok_or_else(|| Error::new("this is not the filing asked for"))
        };
        for (path, file) in choices {
            if let Some(bytes) = client.get(&path, check)? {
                atomic::write(&file, bytes)?;
                return Ok(Fate::Downloaded);
            }
        }
        Ok(Fate::Absent)
    }
}

impl fmt::Display for Fetched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>9} daily indexes", self.indexes)?;
        if let Some(first) = self.business_days_without_index.first() {
            let count = self.business_days_without_index.len();
            write!(f, "\n{count:>9} business days without an index, the first on {first}")?;
        }
        write!(f, "\n{:>9} filings listed", self.filings.values().sum::<usize>())?;
        self.filings.iter().try_for_each(|(fate, count)| write!(f, "\n{count:>9}   {fate}"))
    }
}
