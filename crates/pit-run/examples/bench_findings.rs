//! Times a run of the reader agent, and the derivation of its findings, which holds all of its
//! statistics. `benchmarks/compare.py` runs it as `bench_findings CONFIG OUT`.

use std::path::PathBuf;
use std::time::Instant;

use pit_base::{Error, Result};
use pit_episode::agents::AgentChoice;
use pit_episode::decision::Decision;
use pit_episode::findings::Methods;
use pit_episode::{CellResult, Config, Episode, Findings, Study};
use pit_release::Release;
use pit_run::stored::v2::Event;
use pit_run::{Outputs, RunOptions, TrajectoryReader};
use pit_world::ToolsVersion;

#[expect(clippy::print_stdout, reason = "it prints only its own figures, for a script")]
fn main() -> Result<()> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [config, out] = &paths[..] else {
        return Err(Error::new("usage: bench_findings CONFIG OUT"));
    };
    let config = Config::read(config)?;
    let outputs = Outputs::new(Some(out.join("t.jsonl")), Some(out.join("r.json")), None);
    let options = RunOptions { agent: AgentChoice::Reader, ..RunOptions::default() };
    let run_seconds = median_seconds(|| pit_run::run(config.clone(), &options, &outputs, &|_| ()))?;

    let study =
        Study::load(config.clone(), config.release(Release::open)?, ToolsVersion::default())?;
    let cells = finished_cells(&study, TrajectoryReader::open(&outputs.trajectory)?.1)?;
    let findings_seconds =
        median_seconds(|| Findings::derive(&study, cells.clone(), None, 0, Methods::V2))?;
    println!(
        "{}",
        serde_json::json!({"run_seconds": run_seconds, "findings_seconds": findings_seconds})
    );
    Ok(())
}

fn finished_cells(study: &Study, lines: TrajectoryReader) -> Result<Vec<CellResult>> {
    let mut decisions = lines.flatten().filter_map(|line| match line.event {
        Event::Decision(it) => {
            Some(Decision::Picks(it.picks.into_iter().map(|pick| pick.0).collect()))
        }
        _ => None,
    });
    let finish = |cell| {
        let mut episode = Episode::new(study, cell)?;
        for decision in decisions.by_ref().take(study.spec.sessions.days.len()) {
            episode.decide(Ok(&decision));
        }
        Ok(episode.finish())
    };
    study.spec.cells().map(finish).collect()
}

fn median_seconds<T>(work: impl Fn() -> Result<T>) -> Result<f64> {
    const RUNS: usize = 21;
    let time = |_| {
        let started = Instant::now();
        work().map(|_| started.elapsed().as_secs_f64())
    };
    let mut seconds = (0..RUNS).map(time).collect::<Result<Vec<_>>>()?;
    seconds.sort_by(f64::total_cmp);
    Ok(seconds[RUNS / 2])
}
