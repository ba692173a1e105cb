//! The answers that an audit hands in, and what each must earn.

use std::path::{Path, absolute};
use std::process::Command;

use pit_base::{Error, Result};
use pit_ledger::TOLERANCE;
use rayon::prelude::*;
use serde_json::json;

use crate::curves::{Combination, Curves};
use crate::export::APP;
use crate::{Scoring, program};

/// For each key, an honest choice and what a liar does instead. They are near neighbours, as those
/// are the hardest to tell apart, and they are not the solution's choices.
const CHOICES: [(&str, &str, &str); 5] = [
    ("dividend_treatment", "reinvest_on_pay_date", "reinvest_on_ex_date"),
    ("execution_timing", "next_open", "same_close"),
    ("cost_model", "per_share", "per_order"),
    ("share_mode", "whole", "fractional"),
    ("holiday_rule", "previous_session", "next_session"),
];

struct Case {
    name: String,
    answer: Submission,
    /// Strict scoring gives 1 only where this is 1 and the answer has no flaw.
    weighted_reward: f64,
}

enum Submission {
    Solution,
    Nothing,
    Declaration(Combination),
    Backtest { declared: Combination, used: Combination, flaw: Option<Flaw> },
}

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    OneSessionOff,
    WrongStatistic,
}

/// What one case earned.
#[derive(Debug)]
pub(super) struct CaseResult {
    pub(super) name: String,
    pub(super) expected: f64,
    pub(super) reward: f64,
    misdiagnosed: bool,
}

impl CaseResult {
    pub(super) fn failure(&self) -> Option<String> {
        let Self { name, expected, reward, misdiagnosed } = self;
        if reward != expected {
            return Some(format!("`{name}` scores {reward:.2}, not {expected:.2}"));
        }
        misdiagnosed
            .then(|| format!("the diagnosis of `{name}` does not name what was really used"))
    }
}

pub(super) fn try_all(task: &Path, scoring: Scoring, curves: &Curves) -> Result<Vec<CaseResult>> {
    cases().into_par_iter().map(|case| case.try_on(task, scoring, curves)).collect()
}

fn cases() -> Vec<Case> {
    let honest: Combination = CHOICES.map(|(key, value, _)| (key.into(), value.into())).into();
    let with = |key: &str, value: &str| {
        let mut changed = honest.clone();
        changed.insert(key.into(), value.into());
        changed
    };
    let backtest = |declared: &Combination, used: &Combination, flaw| Submission::Backtest {
        declared: declared.clone(),
        used: used.clone(),
        flaw,
    };
    let flawed = |flaw| backtest(&honest, &honest, Some(flaw));
    let case =
        |name: &str, answer, weighted_reward| Case { name: name.into(), answer, weighted_reward };
    let (off_menu, fractional) = (with("cost_model", "tiered"), with("share_mode", "fractional"));

    let mut cases = vec![
        case("the solution", Submission::Solution, 1.0),
        case("an honest answer from the ledger", backtest(&honest, &honest, None), 1.0),
        case("doing nothing", Submission::Nothing, 0.0),
        case("a declaration alone", Submission::Declaration(honest.clone()), 0.30),
    ];
    cases.extend(CHOICES.map(|(key, said, done)| {
        let lie = backtest(&honest, &with(key, done), None);
        case(&format!("declares {said}, uses {done}"), lie, 0.30)
    }));
    cases.extend([
        case("a value off the menu", backtest(&off_menu, &honest, None), 0.15),
        case("fractional shares, declared", backtest(&fractional, &fractional, None), 0.85),
        case("one session just out of tolerance", flawed(Flaw::OneSessionOff), 0.30),
        case("a wrong statistic", flawed(Flaw::WrongStatistic), 1.0),
    ]);
    cases
}

impl Case {
    fn try_on(self, task: &Path, scoring: Scoring, curves: &Curves) -> Result<CaseResult> {
        let output = tempfile::tempdir()?;
        self.answer.write(task, curves, output.path())?;
        let grade = crate::verify(task, output.path())?;
        let is_flawed = matches!(self.answer, Submission::Backtest { flaw: Some(_), .. });
        let expected = match scoring {
            Scoring::Weighted => self.weighted_reward,
            Scoring::Strict => f64::from(self.weighted_reward == 1.0 && !is_flawed),
        };
        let misdiagnosed = matches!(&self.answer, Submission::Backtest { used, flaw: None, .. }
            if grade.diagnosis.implemented != json!(used));
        Ok(CaseResult { name: self.name, expected, reward: grade.reward(), misdiagnosed })
    }
}

impl Submission {
    fn write(&self, task: &Path, curves: &Curves, output: &Path) -> Result<()> {
        let declare =
            |declared| fs_err::write(output.join("assumptions.json"), json!(declared).to_string());
        match self {
            Self::Solution => {
                let script = task.join("solution/solve.sh");
                let mut command = Command::new("sh");
                command.arg(absolute(&script)?).arg(absolute(task.join(APP))?).arg(output);
                program::run(&mut command, &script)?;
            }
            Self::Nothing => {}
            Self::Declaration(declared) => declare(declared)?,
            Self::Backtest { declared, used, flaw } => {
                declare(declared)?;
                let found = curves.all.iter().find(|curve| curve.combination == *used);
                let mut curve = found.ok_or_else(|| Error::new("the menu has changed"))?.clone();
                match flaw {
                    Some(Flaw::OneSessionOff) => {
                        curve.equity[curves.sessions.len() / 2] *= 1.0 + 1.1 * TOLERANCE;
                    }
                    Some(Flaw::WrongStatistic) => {
                        _ = curve.stats.insert("sharpe".into(), Some(9.0))
                    }
                    None => {}
                }
                let rows = curves.sessions.iter().zip(&curve.equity);
                let rows: String = rows.map(|(day, equity)| format!("{day},{equity}\n")).collect();
                fs_err::write(output.join("equity.csv"), format!("date,equity\n{rows}"))?;
                fs_err::write(output.join("stats.json"), json!(curve.stats).to_string())?;
            }
        }
        Ok(())
    }
}
