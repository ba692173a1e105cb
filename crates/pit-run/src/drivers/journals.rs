//! Each cell's days, made again from a trajectory that has been followed once already. No run holds
//! them, since those of a large portfolio would not fit in memory.

use std::path::Path;

use pit_base::{Error, Result, interrupt};
use pit_episode::scoring::{JournalDay, NoReturn};
use pit_episode::{CellResult, Episode, Study};

use super::replay::read_decision;
use crate::TrajectoryReader;
use crate::stored::v2::Event;

/// The cells must be asked for in their order, and any may be left out.
pub struct Journals<'a> {
    study: &'a Study,
    lines: TrajectoryReader,
    cells_begun: usize,
}

impl<'a> Journals<'a> {
    pub fn open(study: &'a Study, trajectory: &Path) -> Result<Self> {
        Ok(Self { study, lines: TrajectoryReader::open(trajectory)?.1, cells_begun: 0 })
    }

    /// The days of the cell at this place among the run's; `None` if it has no book or was aborted.
    pub fn of_cell(
        &mut self,
        place: usize,
        result: &CellResult,
    ) -> Result<Option<impl Iterator<Item = Result<JournalDay>>>> {
        if matches!(result.score.no_return, Some(NoReturn::NoBars | NoReturn::Aborted)) {
            return Ok(None);
        }
        while self.cells_begun <= place {
            self.cells_begun += usize::from(self.next_event()? == Event::CellStart {});
        }
        let mut episode = Episode::new(self.study, result.cell.clone())?;
        episode.keep_journal();
        Ok(Some(std::iter::from_fn(move || self.next_day(&mut episode).transpose())))
    }

    fn next_day(&mut self, episode: &mut Episode) -> Result<Option<JournalDay>> {
        loop {
            let day = episode.next_journal_day();
            if day.is_some() || episode.session().is_none() {
                return Ok(day);
            }
            if let Event::Decision(recorded) = self.next_event()? {
                interrupt::check()?;
                let cause = recorded.error.as_ref().map(|failure| failure.cause);
                let decision = read_decision(&self.study.spec, recorded);
                let decision =
                    decision.map_err(|fault| self.lines.locate(Error::failed_check(fault)))?;
                episode.decide(cause.map_or(Ok(&decision), Err));
            }
        }
    }

    fn next_event(&mut self) -> Result<Event> {
        let line = self.lines.next().transpose()?;
        let stops =
            || self.lines.locate(Error::failed_check("the trajectory stops before `run_end`"));
        line.map(|line| line.event).ok_or_else(stops)
    }
}
