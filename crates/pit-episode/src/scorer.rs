//! Bars, tickers and settings, loaded once for every cell of a run.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use pit_base::{Digest, Error, Result};
use pit_input::table::quote;
use pit_ledger::{Market, PriceFiles, Statistics};
use pit_release::Row;

use crate::portfolio::{Candidate, Portfolio};
use crate::prices::{Entry, Holding, Prices};
use crate::tickers::{Tickers, plain_symbol};
use crate::{Choice, Fate, Outcome, Score, Settings, Summary, Trade, Window};

/// Turns picks into returns.
pub struct Scorer {
    pub(crate) settings: Settings,
    pub(crate) prices: Prices,
    pub(crate) tickers: Tickers,
    pub(crate) benchmark: Option<usize>,
}

impl Scorer {
    /// Checks the settings and reads their files. Without `bars_path` there is no scorer.
    pub fn load(settings: &Settings) -> Result<Option<Self>> {
        settings.check()?;
        let (Some(bars), Some(tickers)) = (&settings.bars_path, &settings.tickers_path) else {
            return Ok(None);
        };
        let settings = Settings {
            initial_capital: pit_base::canonical::round(settings.initial_capital),
            delisting_return: settings.delisting_return.map(pit_base::canonical::round),
            ..settings.clone()
        };
        let tickers = Tickers::read(tickers)?;
        let prices = Prices::new(Market::load(&PriceFiles::new(bars))?, &settings)
            .map_err(|error| error.in_file(bars))?;
        let find_benchmark = |name: &str| {
            prices.find(&plain_symbol(name)).ok_or_else(|| {
                Error::new(format!("there are no bars for the benchmark {}", quote(name)))
                    .in_file(bars)
                    .hint("add them, or change `benchmark_symbol`")
            })
        };
        let benchmark = settings.benchmark_symbol.as_deref().map(find_benchmark).transpose()?;
        Ok(Some(Self { settings, prices, tickers, benchmark }))
    }

    /// What a user should know of the files, whatever the window.
    pub fn warnings(&self) -> &[String] {
        &self.tickers.warnings
    }

    /// The digest of what the bars say, whatever their files' names and layout.
    pub fn bars_digest(&self) -> Digest {
        self.prices.market.digest()
    }

    /// The digest of what the ticker map says, whatever its file's name and layout.
    pub fn tickers_digest(&self) -> Digest {
        self.tickers.digest()
    }

    /// The days from `start` to `end` on which any symbol has a bar.
    pub fn sessions(&self, start: Date, end: Date) -> Vec<Date> {
        self.prices
            .market
            .dates()
            .iter()
            .copied()
            .filter(|day| (start..=end).contains(day))
            .collect()
    }

    /// Trades one cell's picks, which `decisions` gives for each of the window's sessions.
    pub fn score(&self, window: &Window<'_>, decisions: &[Vec<Choice>]) -> Result<Score> {
        let (dates, days) = (self.prices.market.dates(), self.days(window)?);
        let mut portfolio = Portfolio::new(&self.prices, &self.settings);
        let mut sessions = window.sessions.iter().copied().zip(decisions).peekable();
        let (mut picks, mut equity) = (Vec::new(), Vec::new());
        for (day, &date) in dates.iter().enumerate().skip(days.start) {
            if day >= days.end && !portfolio.holds_anything() {
                break;
            }
            while let Some((closed, choices)) = sessions.next_if(|(session, _)| *session < date) {
                picks.extend(self.outcomes(window.rows, closed, choices, |_| Vec::new()));
            }
            let choices =
                sessions.next_if(|(session, _)| *session == date).map_or(&[][..], |it| it.1);
            picks
                .extend(self.outcomes(window.rows, date, choices, |it| portfolio.run_day(day, it)));
            equity.push(portfolio.equity());
        }
        for (past_the_bars, choices) in sessions {
            picks.extend(self.outcomes(window.rows, past_the_bars, choices, |_| Vec::new()));
        }

        let dates = &dates[days.start..][..equity.len()];
        let no_return_reason = unpriced_delisting(&picks);
        let statistics = no_return_reason.is_none().then(|| {
            Statistics::new(self.settings.initial_capital, dates, &equity, portfolio.totals())
        });
        let total_return = statistics.map(|statistics| statistics.total_return);
        // What is still held counts at the last close, and so then does the benchmark.
        let span = days.len().max(equity.len() + usize::from(portfolio.holds_anything())) - 1;
        let benchmark_return = self.benchmark_return(dates[0], span);
        let mut counts = BTreeMap::new();
        for pick in &picks {
            *counts.entry(pick.fate).or_default() += 1;
        }
        let summary = Summary {
            total_return,
            no_return_reason,
            trades: portfolio.totals().trades,
            statistics,
            benchmark_return,
            excess_return: total_return.zip(benchmark_return).map(|(ours, theirs)| ours - theirs),
            picks: counts,
        };
        let equity = dates.iter().copied().zip(equity).filter(|_| total_return.is_some()).collect();
        Ok(Score { summary, equity, picks })
    }

    /// What becomes of one session's picks, once `trade` has sized those that can trade.
    fn outcomes(
        &self,
        rows: &[Row],
        session: Date,
        choices: &[Choice],
        trade: impl FnOnce(&[Candidate]) -> Vec<Result<f64, Fate>>,
    ) -> Vec<Outcome> {
        let plans = self.plan(rows, session, choices);
        let candidates: Vec<Candidate> = (choices.iter().zip(&plans))
            .filter_map(|(choice, plan)| {
                Some(Candidate { holding: plan.ok()?, weight: choice.side.sign() * choice.weight })
            })
            .collect();
        let mut sizes = trade(&candidates).into_iter();
        let outcome = |(&choice, plan): (&Choice, Result<Holding, Fate>)| {
            let sized =
                plan.and_then(|holding| Ok((holding, sizes.next().expect("each has a size")?)));
            let trade = sized.ok().map(|(holding, shares)| Trade {
                shares,
                entry_price: holding.entry.price,
                exit_date: self.prices.market.dates()[holding.exit_day],
                exit_price: holding.exit_price,
                gain: holding.gain.map(|gain| choice.side.sign() * gain),
            });
            let symbol = choice.row.and_then(|row| self.tickers.symbol(&rows[row], session));
            let fate = sized.map_or_else(|fate| fate, |(holding, _)| holding.fate);
            Outcome { session, choice, symbol: symbol.map(str::to_owned), fate, trade }
        };
        choices.iter().zip(plans).map(outcome).collect()
    }

    /// For each of a session's picks, the holding that it would be, or why it cannot be one.
    pub(crate) fn plan(
        &self,
        rows: &[Row],
        session: Date,
        choices: &[Choice],
    ) -> Vec<Result<Holding, Fate>> {
        let mut picked = BTreeSet::new();
        let plan = |choice: &Choice| {
            let row = choice.row.ok_or(Fate::NotKnowable)?;
            if !picked.insert(row) {
                return Err(Fate::Duplicate);
            }
            let entry = self.entry(&rows[row], session)?;
            if choice.weight == 0.0 {
                return Err(Fate::TooSmall);
            }
            Ok(self.prices.hold(entry, self.settings.hold_sessions))
        };
        choices.iter().map(plan).collect()
    }

    pub(crate) fn entry(&self, row: &Row, session: Date) -> Result<Entry, Fate> {
        let name = self.tickers.symbol(row, session).ok_or(Fate::NoTicker)?;
        self.prices.entry(self.prices.find(name).ok_or(Fate::NoBar)?, session)
    }

    /// `None` also where the benchmark has no price at the end, since any other day would mislead.
    fn benchmark_return(&self, from: Date, days: usize) -> Option<f64> {
        let holding = self.prices.hold(self.prices.entry(self.benchmark?, from).ok()?, days);
        holding.gain.filter(|_| matches!(holding.fate, Fate::Traded | Fate::StillHeld))
    }
}

fn unpriced_delisting(picks: &[Outcome]) -> Option<String> {
    picks.iter().find_map(|pick| {
        let last_day = pick.trade.filter(|trade| trade.exit_price.is_none())?.exit_date;
        Some(format!(
            "{} was still held when its bars ended on {last_day}, and `delisting_return` is not set",
            pick.symbol.as_ref()?
        ))
    })
}
