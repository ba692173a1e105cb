//! One cell, stepped: observe, call tools, decide, and at the end finish.

use std::collections::BTreeMap;

use jiff::civil::Date;
use pit_base::Result;
use pit_world::{Answer, Refusal, Toolbox};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::decision::{Choice, Decision};
use crate::scoring::{Account, NoReturn, Score};
use crate::{Cell, Prompt, Study};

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
    /// `None` if the run has no bars.
    account: Option<Account<'a>>,
    result: CellResult,
}

#[derive(Clone)]
pub struct CellResult {
    pub cell: Cell,
    /// The sessions at which the agent was asked.
    pub decisions: usize,
    pub failed_decisions: BTreeMap<FailureCause, u64>,
    pub tool_calls: u64,
    /// Those that asked by key for a row that was not yet knowable.
    pub future_reads: u64,
    /// Picks of rows that did not exist or were not knowable.
    pub rejected_picks: usize,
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
}

impl<'a> Episode<'a> {
    /// A cell at its first session, with nothing but cash.
    pub fn new(study: &'a Study, cell: Cell) -> Result<Self> {
        let account = study.scorer.as_ref().map(|scorer| Account::new(scorer, study.scope()));
        let reason = if account.is_some() { NoReturn::Aborted } else { NoReturn::NoBars };
        let tools = Some(study.toolbox(&cell, 0));
        let result = CellResult {
            cell,
            decisions: 0,
            failed_decisions: BTreeMap::new(),
            tool_calls: 0,
            future_reads: 0,
            rejected_picks: 0,
            score: Score::none(reason),
        };
        Ok(Self { study, tools, account: account.transpose()?, result })
    }

    /// The true day of the session to be decided, and what the agent is told of it. `None` once the
    /// last is decided, after which only [`finish`](Self::finish) may be called.
    pub fn observe(&self) -> Option<(Date, Prompt)> {
        let prompt = Prompt::new(&self.study.spec, self.tools.as_ref()?);
        Some((self.study.spec.sessions.days[self.result.decisions], prompt))
    }

    /// Calls a tool as of this session's decision.
    pub fn call(&mut self, tool: &str, arguments: &Value) -> Result<Answer> {
        let answer = self.tools().call(tool, arguments)?;
        self.count_call(answer.refusal);
        Ok(answer)
    }

    /// Counts a call whose answer is known already, without asking it again.
    pub fn count_call(&mut self, refusal: Option<Refusal>) {
        self.result.tool_calls += 1;
        self.result.future_reads += u64::from(refusal == Some(Refusal::NotYetKnowable));
    }

    /// Carries out a decision, or notes that there is none, and moves to the next session. It gives
    /// the indexes of the decision's entries that it rejected.
    pub fn decide(&mut self, decision: Result<&Decision, FailureCause>) -> Vec<usize> {
        let mut choices: Vec<Choice> = match decision {
            Ok(Decision::Picks(picks)) => {
                let locate = |key| self.tools().locate(key).ok();
                picks.iter().map(|pick| pick.resolved(locate(&pick.row_key))).collect()
            }
            Err(cause) => {
                *self.result.failed_decisions.entry(cause).or_default() += 1;
                Vec::new()
            }
        };
        let rejected = Vec::from_iter((0..choices.len()).filter(|&it| choices[it].row.is_none()));
        if let Some(account) = &mut self.account {
            // A trajectory lists the rejected picks last, and their outcomes keep to its order.
            choices.sort_by_key(|choice| choice.row.is_none());
            account.trade(&choices);
        }
        self.result.rejected_picks += rejected.len();
        self.result.decisions += 1;
        let (next, sessions) = (self.result.decisions, self.study.spec.sessions.days.len());
        self.tools = (next < sessions).then(|| self.study.toolbox(&self.result.cell, next));
        rejected
    }

    /// Ends the cell. One that ends before its last session has no return.
    pub fn finish(self) -> CellResult {
        match (self.account, self.tools) {
            (Some(account), None) => CellResult { score: account.close(), ..self.result },
            _ => self.result,
        }
    }

    fn tools(&self) -> &Toolbox {
        self.tools.as_ref().expect("a driver stops when there is nothing to observe")
    }
}
