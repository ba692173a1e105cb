//! Scores an earlier run's decisions under other bars or assumptions, with no agent.

use std::io;
use std::path::{Path, PathBuf};

use pit_base::atomic::folder_of;
use pit_base::{Digest, Error, Result};
use pit_episode::Config;
use pit_gateway::Mode;

use crate::difference::agree;
use crate::drivers::Answers;
use crate::folder::{self, LiveRecording};
use crate::opening::open_study;
use crate::outputs::{no_recording, recording_beside};
use crate::publish::Publisher;
use crate::scratch::{finish_writing, scratch_file};
use crate::stored::v2::{self, Event, Header, Line, Original};
use crate::trajectory::write_line;
use crate::{Observer, Outputs, Progress, Receipt, TrajectoryReader, words};

/// Writes the trajectory and receipt that `config` would have given with the decisions in `earlier`.
///
/// The config may differ from the earlier run's only in keys of which the agent was not told.
/// A folder also gets the earlier run's agent and `recording`, which by default lies beside `earlier`.
pub fn rescore(
    config: Config,
    earlier: &Path,
    recording: Option<&Path>,
    outputs: &Outputs,
    observer: &Observer,
) -> Result<Receipt> {
    outputs.check(&config, None)?;
    let mut publisher = Publisher::begin(outputs, None, observer)?;
    let (old, lines) = TrajectoryReader::open(earlier)?;
    let config = config.as_of(old.tools_version);
    agree(&old.config, &as_the_agent_saw(&config, &old.config)).map_err(|difference| {
        Error::new(format!("these decisions were made under another config: {difference}"))
            .in_file(earlier)
            .hint("change only bars, `price_basis`, tickers, capital, benchmark, `delisting_return` and `assumptions`, or `costs` and the other files of the market")
    })?;
    if let Some(draft) = &mut publisher.folder {
        folder::agent::keep_from(draft, folder_of(earlier), &old)?;
        publisher.recording = recording_of(earlier, recording, &config, observer)?;
    }
    let (study, shown) = open_study(config, old.tools_version, observer)?;
    if old.data.content_digest != study.spec.data.release {
        return Err(Error::new("these decisions were made on another release").in_file(earlier));
    }

    // The new bars may be a file that the agent was given.
    let was_hidden = |path: &&PathBuf| {
        !old.agent
            .files
            .iter()
            .any(|file| Path::new(file).ancestors().any(|it| it.file_name() == path.file_name()))
    };
    let hidden: Vec<_> = study.spec.config.data_paths().filter(was_hidden).collect();
    let warnings = study.warnings_if_hidden(&hidden)?;
    let new = warnings.iter().filter(|warning| !shown.contains(warning));
    new.map(words::warning).map(Progress::Warning).for_each(observer);

    let original = Original { run_id: old.run_id, trajectory_sha256: Digest::of_file(earlier)? };
    let header = words::for_header(Header {
        rescored_from: Some(original),
        ..Header::new(&study.spec, old.agent, old.isolation, warnings)
    });
    let has_other_data = old.data != header.data;
    let mut trajectory = scratch_file(folder_of(&outputs.trajectory))?;
    write_line(None, Event::RunStart(Box::new(header)), &mut trajectory)?;
    for line in lines {
        let Line { place, event } = line?;
        write_line(place, event, &mut trajectory)?;
    }
    let shows_prices = study.market.is_some();
    let receipt = publisher.publish(study, finish_writing(trajectory)?, earlier, Answers::AskAgain);
    receipt.map_err(|error| match error.is_failed_check() && has_other_data {
        _ if error.is_failed_check() && shows_prices => error.hint(
            "the agent was shown prices or its portfolio, and would have been shown others; \
             run it again under this config",
        ),
        true => error.hint(
            "the probe's questions and `session_source: bars` draw on the bars and tickers; \
             keep those of the earlier run",
        ),
        false => error,
    })
}

/// The recording that has the earlier run's calls. Only one that the user names has to.
fn recording_of(
    earlier: &Path,
    named: Option<&Path>,
    config: &Config,
    observer: &Observer,
) -> Result<Option<LiveRecording>> {
    let models = config.connections();
    if models.is_empty() {
        return named.map_or(Ok(None), |_| Err(no_recording()));
    }
    let path = named.map_or_else(|| recording_beside(earlier), Path::to_owned);
    let found = LiveRecording::open(&path, Mode::Replay).and_then(|live| {
        match folder::extract(&live.path, earlier, &models, &mut io::sink())?.lacking {
            0 => Ok(live),
            calls => {
                Err(Error::new(format!("this lacks {calls} of the run's calls")).in_file(&path))
            }
        }
    });
    match found {
        Err(error) if named.is_none() => {
            let error = error.hint("`verify` needs it; name the earlier run's with --recording");
            observer(Progress::Warning(format!("the folder gets no recording: {error}")));
            Ok(None)
        }
        found => found.map(Some),
    }
}

/// A config with the earlier one's value in each key of which the agent was not told.
fn as_the_agent_saw(config: &Config, earlier: &v2::Config) -> v2::Config {
    let earlier = earlier.clone();
    v2::Config {
        bundle_path: earlier.bundle_path,
        bars_path: earlier.bars_path,
        bars_columns: earlier.bars_columns,
        tickers_path: earlier.tickers_path,
        splits_path: earlier.splits_path,
        dividends_path: earlier.dividends_path,
        universe_path: earlier.universe_path,
        delisting_returns_path: earlier.delisting_returns_path,
        factors_path: earlier.factors_path,
        costs: earlier.costs,
        price_basis: earlier.price_basis,
        initial_capital: earlier.initial_capital,
        benchmark_symbol: earlier.benchmark_symbol,
        delisting_return: earlier.delisting_return,
        assumptions: earlier.assumptions,
        ..config.into()
    }
}
