//! A comparison from its runs' folders to its files.

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};

use jiff::civil::Date;
use pit_base::atomic::AtomicFile;
use pit_base::terminal::one_line;
use pit_base::{Error, Result, canonical};
use pit_release::Window;
use serde::Serialize;

use super::folder::{RunFolder, check_holds_no_run};
use super::recomputed::Recomputed;
use super::{Pair, RunFigures, conditions, tables};
use crate::Evidence;

const SCHEMA_VERSION: u64 = 1;
const FILES: [&str; 4] = ["comparison.json", "comparison.csv", "comparison.md", "comparison.tex"];

/// What `comparison.json` holds. It displays as the summary that `compare` prints.
#[derive(Debug, Clone, Serialize)]
pub struct Comparison {
    pub schema_version: u64,
    pub window: Window,
    /// How many daily returns each run has.
    pub sessions: usize,
    /// Whether the release is invented.
    pub synthetic: bool,
    pub trials: u64,
    /// By mean daily return, from the highest.
    pub runs: Vec<RunFigures>,
    pub pairs: Vec<Pair>,
    pub winner: Option<String>,
    pub sentence: String,
    /// The closes of the runs' curves.
    #[serde(skip)]
    pub dates: Vec<Date>,
}

/// Recomputes the runs in `folders` and compares them. With `out`, it writes the result and its tables.
///
/// `trials` is how many runs were tried in all, if that is more than are given. `data` has the files
/// that are not where the folders say.
pub fn compare(
    folders: &[PathBuf],
    data: &Evidence,
    trials: Option<u64>,
    out: Option<&Path>,
) -> Result<Comparison> {
    let count = folders.len() as u64;
    if count < 2 {
        return Err(Error::new("a comparison takes at least two runs").hint(
            "name the `--out` folder of each; one run's own page says whether it shows skill",
        ));
    }
    let trials = trials.unwrap_or(count);
    if trials < count {
        return Err(Error::new(format!("`trials` is {trials}, but {count} runs are given"))
            .hint("count every run that was tried, these among them"));
    }
    let folders = RunFolder::open_all(folders, data)?;
    conditions::check_are_shared(&folders)?;
    if let Some(out) = out {
        check_holds_no_run(out)?;
        folders.iter().try_for_each(|folder| folder.check_is_apart_from(out, &FILES))?;
    }
    let comparison = Comparison::new(&Recomputed::all(folders)?, trials);
    out.map_or(Ok(()), |out| comparison.write(out))?;
    Ok(comparison)
}

impl Comparison {
    fn new(runs: &[Recomputed], trials: u64) -> Self {
        let (figures, pairs) = (RunFigures::all(runs, trials), Pair::all(runs));
        let leader = &runs[0];
        // Only the run with the highest mean can beat every other, and its pairs come first.
        let has_winner = pairs[..runs.len() - 1].iter().all(Pair::differs);
        let dates = runs.iter().map(|run| &run.dates).max_by_key(|dates| dates.len());
        Self {
            schema_version: SCHEMA_VERSION,
            window: leader.body.protocol.training_cutoffs.run_window,
            sessions: leader.returns.as_ref().map_or(0, Vec::len),
            synthetic: leader.body.release.as_ref().is_some_and(|release| release.synthetic),
            trials,
            winner: has_winner.then(|| leader.name.clone()),
            sentence: sentence(&figures[0], has_winner, &pairs),
            runs: figures,
            pairs,
            dates: dates.cloned().unwrap_or_default(),
        }
    }

    /// Replaces no file until all can be written.
    fn write(&self, folder: &Path) -> Result<()> {
        let texts = [
            canonical::to_pretty_string(self),
            tables::csv(&self.runs),
            tables::markdown(&self.runs),
            tables::latex(&self.runs),
        ];
        let mut drafts = Vec::new();
        for (name, text) in FILES.iter().zip(texts) {
            let mut draft = AtomicFile::create(&folder.join(name))?;
            draft.write_all(text.as_bytes())?;
            drafts.push(draft);
        }
        drafts.into_iter().try_for_each(AtomicFile::commit)
    }
}

fn sentence(leader: &RunFigures, is_winner: bool, pairs: &[Pair]) -> String {
    let quoted = |name: &str| format!("“{}”", one_line(name));
    let name = quoted(&leader.name);
    let differing = pairs.iter().filter(|pair| pair.differs()).count();
    let untested: Option<Vec<&String>> = pairs.iter().map(|pair| pair.note.as_ref()).collect();
    if is_winner {
        let doubt = leader.cautions.first().map(|it| format!(", but {it}")).unwrap_or_default();
        format!("{name} beats every other run by more than luck would explain{doubt}.")
    } else if let Some([reason, ..]) = untested.as_deref() {
        format!("There is no winner, since no pair can be tested: {reason}.")
    } else if differing == 0 {
        "There is no winner: no two runs are shown to differ by more than luck would explain."
            .into()
    } else {
        let tied = pairs.iter().filter(|pair| pair.first == leader.name && pair.is_tie());
        let tied: Vec<String> = tied.map(|pair| quoted(&pair.second)).collect();
        let standing = if tied.is_empty() {
            format!("{name} has the highest mean return but is not shown to beat every other run")
        } else {
            format!("{name} and {} tie for the highest mean return", tied.join(" and "))
        };
        format!(
            "There is no winner: {standing}, though {differing} of the {} pairs differ by more than \
             luck would explain.",
            pairs.len()
        )
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { runs, sessions, window, trials, sentence, .. } = self;
        let synthetic = if self.synthetic { "  (synthetic data)" } else { "" };
        writeln!(
            f,
            "runs {}  trials {trials}  sessions {sessions}  {window}{synthetic}",
            runs.len()
        )?;
        f.write_str(&tables::plain(runs))?;
        for run in runs {
            for remark in run.cautions.iter().chain(&run.notes) {
                writeln!(f, "  {}: {remark}", one_line(&run.name))?;
            }
        }
        f.write_str(sentence)
    }
}
