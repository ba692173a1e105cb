//! Writes tasks in Harbor's layout.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use pit_base::{Digest, Error, Result, canonical};
use pit_ledger::Assumptions;
use pit_synth::market::Market;
use rayon::prelude::*;

use crate::curves::{self, Curves};
use crate::manifest::{self, TaskManifest};
use crate::{Scoring, Seeds, client, target};

const NAME: &str = "pf-judg-assumption-log";

/// What the agent sees as /app.
pub(crate) const APP: &str = "environment/app";
/// The verifier's own copy of the policy and the market.
const VERIFIER_INPUTS: &str = "tests/inputs";

const HOLDINGS: &str = "portfolio/holdings.csv";
const SCHEMA: &str = "ASSUMPTIONS_SCHEMA.json";

const ENGINE: &str = include_str!("../template/engine.py");

/// The files that are the same in every task.
const FIXED_FILES: [(&str, &str); 10] = [
    (
        "instruction.md",
        concat!(include_str!("../template/request.md"), include_str!("../template/CONVENTIONS.md")),
    ),
    ("environment/Dockerfile", include_str!("../template/agent.Dockerfile")),
    ("solution/engine.py", ENGINE),
    ("solution/solve.py", include_str!("../template/solve.py")),
    ("solution/solve.sh", include_str!("../template/solve.sh")),
    ("tests/Dockerfile", include_str!("../template/verifier.Dockerfile")),
    ("tests/answer.py", include_str!("../template/answer.py")),
    ("tests/engine.py", ENGINE),
    ("tests/test.sh", include_str!("../template/test.sh")),
    ("tests/verifier.py", include_str!("../template/verifier.py")),
];

/// Writes the task of `seed` to the folder `out`, replacing an earlier export there.
///
/// The same seed gives the same bytes, and no answer can match two of its combinations.
pub fn export(seed: u64, scoring: Scoring, out: &Path) -> Result<()> {
    let is_export = out.join(manifest::PATH).is_file();
    let draft = target::draft(out, |file| is_export && belongs_to_task(file))?;
    write_task(NAME, seed, scoring, &draft.path())?;
    draft.commit()
}

/// Writes a Harbor dataset: a folder that holds one task for each seed, named after it.
pub fn export_dataset(seeds: Seeds, scoring: Scoring, out: &Path) -> Result<()> {
    let tasks: Vec<_> = seeds.iter().map(|seed| (format!("{NAME}-{seed}"), seed)).collect();
    let draft = target::draft(out, |file| {
        tasks.iter().any(|(name, _)| file.strip_prefix(name).is_ok_and(belongs_to_task))
    })?;
    (tasks.par_iter())
        .try_for_each(|(name, seed)| write_task(name, *seed, scoring, &draft.path().join(name)))?;
    draft.commit()
}

/// Whether an export writes this file again.
fn belongs_to_task(file: &Path) -> bool {
    let is_input = |inputs| {
        file.strip_prefix(inputs).is_ok_and(|input| {
            Market::symbols()
                .any(|symbol| input == Path::new(curves::PRICES).join(format!("{symbol}.csv")))
                || [curves::POLICY, curves::DIVIDENDS, HOLDINGS, SCHEMA]
                    .map(Path::new)
                    .contains(&input)
        })
    };
    let mut others = FIXED_FILES.iter().map(|(path, _)| *path).chain(["task.toml", manifest::PATH]);
    is_input(APP) || is_input(VERIFIER_INPUTS) || others.any(|path| file == Path::new(path))
}

fn write_task(name: &str, seed: u64, scoring: Scoring, task: &Path) -> Result<()> {
    let app = task.join(APP);
    first_draw_that(seed, |draw| {
        let market = Market::generate(draw, client::START, client::END);
        for inputs in [&app, &task.join(VERIFIER_INPUTS)] {
            market.write(&inputs.join("data"))?;
            write(&inputs.join(curves::POLICY), &client::policy(draw, &market))?;
        }
        write(&app.join(HOLDINGS), &client::holdings(draw, &market))?;
        // Read back from the files, so that the check is of what the agent will get.
        Ok(Curves::of(&app)?.closest_pair().can_be_told_apart())
    })?;
    write(&app.join(SCHEMA), &canonical::to_pretty_string(&Assumptions::json_schema()))?;
    write(
        &task.join(manifest::PATH),
        &canonical::to_pretty_string(&TaskManifest::new(seed, scoring)),
    )?;
    let reward_type = match scoring {
        Scoring::Weighted => "multi-metric",
        Scoring::Strict => "binary",
    };
    let settings = include_str!("../template/task.toml");
    let settings = settings.replace("{name}", name).replace("{reward_type}", reward_type);
    write(&task.join("task.toml"), &settings)?;
    FIXED_FILES.iter().try_for_each(|(path, text)| write(&task.join(path), text))
}

/// Tries the seed's own market, then others derived from it, until one is `accepted`.
fn first_draw_that(seed: u64, mut accepted: impl FnMut(u64) -> Result<bool>) -> Result<()> {
    const MOST_DRAWS: usize = 8;
    let next = |draw: &u64| Some(Digest::of_parts(&["task redraw", &draw.to_string()]).prefix());
    for draw in std::iter::successors(Some(seed), next).take(MOST_DRAWS) {
        if accepted(draw)? {
            return Ok(());
        }
    }
    Err(Error::failed_check(format!("seed {seed} gives no market that tells every curve apart"))
        .hint("use another seed"))
}

fn write(path: &Path, text: &str) -> Result<()> {
    fs_err::create_dir_all(pit_base::atomic::folder_of(path))?;
    fs_err::write(path, format!("{}\n", text.trim_end()))?;
    if path.extension().is_some_and(|extension| extension == "sh") {
        fs_err::set_permissions(path, std::fs::Permissions::from_mode(0o755))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prices_that_a_user_added_are_not_the_tasks_to_delete() {
        assert!(belongs_to_task(Path::new("environment/app/data/prices/ZBOND.csv")));
        assert!(!belongs_to_task(Path::new("environment/app/data/prices/SPY.csv")));
    }

    #[test]
    fn a_market_with_twin_curves_is_drawn_again() {
        let mut draws = Vec::new();
        first_draw_that(7, |draw| {
            draws.push(draw);
            Ok(draws.len() == 3)
        })
        .unwrap();
        assert!(matches!(draws[..], [7, second, third] if second != 7 && third != second));
        assert_eq!(first_draw_that(7, |_| Ok(false)).unwrap_err().exit_code(), 1);
    }
}
