//! One cell, stepped: observe, call tools, decide, and at the end finish.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use jiff::civil::Date;
use pit_base::Result;
use pit_world::{Answer, Definition, OrderOutcome, OrderReport, Refusal, Toolbox, shown_equity};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::decision::Decision;
use crate::portfolio::Holdings;
use crate::scoring::{Account, JournalDay, NoReturn, Score};
use crate::{Cell, Prompt, RunFacts, Study};

/// Hardly anyone can read a filing and trade on it within this time.
const LAST_MINUTES: SignedDuration = SignedDuration::from_mins(5);

/// One cell of a study, at one of its sessions. It owns the cell's book. Whoever drives it brings
/// the decisions, and a clone goes on by itself.
///
/// ```
/// # use pit_episode::{Cell, Episode, Study, decision::Decision};
/// # fn hold_cash(study: &Study, cell: Cell) -> pit_base::Result<()> {
/// let mut episode = Episode::new(study, cell)?;
/// while let Some((_day, _prompt)) = episode.observe() {
///     episode.call("pit_list", &serde_json::json!({"new_only": true}))?;
///     episode.decide(Ok(&Decision::Picks(Vec::new())));
/// }
/// assert_eq!(episode.finish().score.trades, 0);
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Episode<'a> {
    study: &'a Study,
    /// The tools at the session to be decided; `None` after the last.
    tools: Option<Toolbox>,
    facts: Option<RunFacts>,
    book: Book<'a>,
    result: CellResult,
}

#[derive(Clone)]
enum Book<'a> {
    /// Picks in a run that has no bars.
    Unscored,
    Picks(Box<Account<'a>>),
    Portfolio(Box<Holdings<'a>>),
}

#[derive(Clone)]
pub struct CellResult {
    pub cell: Cell,
    /// The sessions at which the agent was asked.
    pub decisions: usize,
    /// Those at which it asked for a position that could be had.
    pub(crate) active_decisions: usize,
    pub failed_decisions: BTreeMap<FailureCause, u64>,
    pub tool_calls: u64,
    /// Those that asked by key for a row that was not yet knowable.
    pub future_reads: u64,
    /// Picks of rows that did not exist or were not knowable.
    pub rejected_picks: usize,
    /// All other picks, and those of them whose rows came out in the last five minutes.
    pub(crate) picks: usize,
    pub(crate) last_minute_picks: usize,
    pub score: Score,
}

/// Why an agent gave no decision, or no answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureCause {
    /// The agent raised an exception or reported an error.
    Raised,
    Timeout,
    Exited,
    /// What it sent is not what was asked for, or is too large.
    Malformed,
    /// It failed because the guard refused it the network.
    Egress,
    /// It has no way to answer a probe.
    Unsupported,
    /// The built-in agent's model ran out of tokens before it had answered.
    MaxTokens,
    /// The built-in agent's model declined to answer, or a moderator did for it.
    Refusal,
}

impl<'a> Episode<'a> {
    /// A cell at its first session, with nothing but cash.
    pub fn new(study: &'a Study, cell: Cell) -> Result<Self> {
        let book = match (study.scorer_of_picks(), study.market_of_portfolio()) {
            (Some(scorer), _) => Book::Picks(Box::new(Account::new(scorer, study.scope())?)),
            (_, Some(market)) => {
                let guise = study.guise(&cell).expect("a portfolio's world has prices");
                Book::Portfolio(Box::new(Holdings::new(market, &study.spec, &cell.arm, guise)))
            }
            _ => Book::Unscored,
        };
        let reason =
            if matches!(book, Book::Unscored) { NoReturn::NoBars } else { NoReturn::Aborted };
        let (tools, facts) =
            (Some(study.toolbox(&cell, 0)), RunFacts::new(&study.spec, cell.repeat));
        let result = CellResult {
            cell,
            decisions: 0,
            active_decisions: 0,
            failed_decisions: BTreeMap::new(),
            tool_calls: 0,
            future_reads: 0,
            rejected_picks: 0,
            picks: 0,
            last_minute_picks: 0,
            score: Score::none(reason),
        };
        Ok(Self { study, tools, facts, book, result })
    }

    /// Has the book note each day that it runs. It must come before the first decision.
    pub fn keep_journal(&mut self) {
        match &mut self.book {
            Book::Unscored => {}
            Book::Picks(account) => account.keep_journal(),
            Book::Portfolio(holdings) => holdings.keep_journal(),
        }
    }

    /// Takes the oldest day that the book has noted. After the last decision it has noted them all.
    pub fn next_journal_day(&mut self) -> Option<JournalDay> {
        let journal = match &mut self.book {
            Book::Unscored => None,
            Book::Picks(account) => {
                if self.tools.is_none() {
                    account.run_to_end();
                }
                account.journal.as_mut()
            }
            Book::Portfolio(holdings) => holdings.journal(),
        };
        journal?.days.pop_front()
    }

    /// The tools on offer, for a model or an MCP client.
    pub fn definitions(&self) -> Vec<Definition> {
        self.study.toolbox(&self.result.cell, 0).definitions()
    }

    /// The true day of the session to be decided. `None` once the last is decided, after which no
    /// tool may be called and nothing decided.
    pub fn session(&self) -> Option<Date> {
        self.study.spec.sessions.days.get(self.result.decisions).copied()
    }

    /// That day, and what the agent is told of it.
    pub fn observe(&self) -> Option<(Date, Prompt)> {
        let prompt = Prompt::new(&self.study.spec, self.facts, self.tools.as_ref()?);
        Some((self.session()?, prompt))
    }

    /// Calls a tool as of this session's decision.
    pub fn call(&mut self, tool: &str, arguments: &Value) -> Result<Answer> {
        let tools = self.tools();
        let answer = match &self.book {
            Book::Portfolio(holdings) if tools.needs_statement(tool) => tools
                .clone()
                .with_statement(holdings.statement(tools.prices()))
                .call(tool, arguments),
            _ => tools.call(tool, arguments),
        }?;
        self.count_call(answer.refusal);
        Ok(answer)
    }

    /// Counts a call whose answer is known already, without asking it again.
    pub fn count_call(&mut self, refusal: Option<Refusal>) {
        self.result.tool_calls += 1;
        self.result.future_reads += u64::from(refusal == Some(Refusal::NotYetKnowable));
    }

    /// Carries out a decision, or notes that there is none, and moves to the next session. It gives
    /// the indexes of the picks that it rejected.
    pub fn decide(&mut self, decision: Result<&Decision, FailureCause>) -> Vec<usize> {
        let tools = self.tools.take().expect("a driver stops when there is nothing to observe");
        let decision = decision.unwrap_or_else(|cause| {
            *self.result.failed_decisions.entry(cause).or_default() += 1;
            &Decision::Keep
        });
        let picks = if let Decision::Picks(picks) = decision { &picks[..] } else { &[] };
        let mut located: Vec<_> =
            picks.iter().map(|it| (it, tools.locate(&it.row_key).ok())).collect();
        let rejected = Vec::from_iter((0..located.len()).filter(|&it| located[it].1.is_none()));
        let rows = located.iter().filter_map(|(_, row)| *row);
        self.result.last_minute_picks +=
            rows.filter(|row| tools.is_as_recent_as(*row, LAST_MINUTES)).count();
        self.result.picks += picks.len() - rejected.len();
        self.result.rejected_picks += rejected.len();
        let mut is_active = rejected.len() < picks.len();
        match &mut self.book {
            Book::Unscored => {}
            Book::Picks(account) => {
                // A trajectory lists the rejected picks last, and their outcomes keep to its order.
                located.sort_by_key(|(_, row)| row.is_none());
                let shown = self.study.worlds.of(&self.result.cell).rows();
                let choices =
                    located.iter().flat_map(|&(pick, row)| account.choices(pick, row, shown));
                account.trade(&Vec::from_iter(choices));
            }
            Book::Portfolio(holdings) => is_active = holdings.trade(decision, tools.prices()),
        }
        self.result.active_decisions += usize::from(is_active);
        self.result.decisions += 1;
        let (next, sessions) = (self.result.decisions, self.study.spec.sessions.days.len());
        self.tools = (next < sessions).then(|| self.study.toolbox(&self.result.cell, next));
        rejected
    }

    /// Equity as the agent may know it now or, after the last decision, at the end.
    pub fn equity(&self) -> Option<f64> {
        match &self.book {
            Book::Unscored => None,
            Book::Picks(account) => Some(shown_equity(account.knowable_equity())),
            Book::Portfolio(holdings) => Some(shown_equity(holdings.equity())),
        }
    }

    /// The orders of a portfolio's last decision that were not filled whole.
    pub fn unfilled_orders(&self) -> Vec<OrderReport> {
        match &self.book {
            Book::Portfolio(holdings) => holdings.last_orders(|it| it != OrderOutcome::Filled),
            _ => Vec::new(),
        }
    }

    /// Ends the cell. One that ends before its last session has no return.
    pub fn finish(self) -> CellResult {
        match (self.book, self.tools) {
            (Book::Picks(account), None) => CellResult { score: account.close(), ..self.result },
            (Book::Portfolio(holdings), None) => {
                CellResult { score: holdings.close(), ..self.result }
            }
            _ => self.result,
        }
    }

    fn tools(&self) -> &Toolbox {
        self.tools.as_ref().expect("a driver stops when there is nothing to observe")
    }
}
