//! How much of a trajectory a page embeds.

use pit_base::Result;
use serde::Serialize;

use crate::page::inert_json;

/// What all sessions together may take, give or take the first item of each list.
pub(super) const BYTES: usize = 12_000_000;
const MOST_SESSIONS: usize = 5_000;
/// Keeps the drawing of one session quick.
const MOST_BYTES_A_SESSION: usize = 150_000;

/// Which sessions are embedded, and how large each may be.
pub(super) struct Allowance {
    repeats: u32,
    sessions_a_cell: usize,
    pub(super) bytes: usize,
}

impl Allowance {
    /// Takes each cell's repeat and its number of sessions. Later repeats are dropped before any
    /// session of the first is, so that every arm and clock can be compared on the same days.
    pub(super) fn new(cells: impl Iterator<Item = (u32, usize)> + Clone) -> Self {
        let grid = cells.clone().filter(|(repeat, _)| *repeat == 1).count().max(1);
        let longest = cells.clone().map(|(_, sessions)| sessions).max().unwrap_or_default();
        let sessions_a_cell = longest.min(MOST_SESSIONS / grid).max(1);
        let repeats = (MOST_SESSIONS / (grid * sessions_a_cell)).max(1) as u32;
        let kept = cells.filter(|(repeat, _)| *repeat <= repeats);
        let embedded: usize = kept.map(|(_, sessions)| sessions.min(sessions_a_cell)).sum();
        let bytes = (BYTES / embedded.max(1)).min(MOST_BYTES_A_SESSION);
        Self { repeats, sessions_a_cell, bytes }
    }

    /// Whether to embed a cell's session, counted from 0.
    pub(super) fn covers(&self, repeat: u32, session: usize) -> bool {
        repeat <= self.repeats && session < self.sessions_a_cell
    }
}

/// The first items of a list, as far as they fit, and a count of the rest.
#[derive(Serialize)]
pub(super) struct Abridged<T> {
    pub(super) shown: Vec<T>,
    pub(super) left_out: usize,
    #[serde(skip)]
    pub(super) room: usize,
}

impl<T: Serialize> Abridged<T> {
    pub(super) fn new(room: usize) -> Self {
        Self { shown: Vec::new(), left_out: 0, room }
    }

    /// Makes an item only if it may fit. The first always does, so its maker must bound it.
    pub(super) fn offer(&mut self, make: impl FnOnce() -> Result<T>) -> Result<()> {
        if self.left_out == 0 {
            let item = make()?;
            let size = inert_json(&item).len();
            if size <= self.room || self.shown.is_empty() {
                self.room = self.room.saturating_sub(size);
                self.shown.push(item);
                return Ok(());
            }
        }
        self.left_out += 1;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grid(cells: usize, repeats: u32, sessions: usize) -> Allowance {
        Allowance::new((0..cells).flat_map(|_| 1..=repeats).map(|repeat| (repeat, sessions)))
    }

    #[test]
    fn repeats_go_before_sessions_do() {
        let (year, repeated, decade) = (grid(9, 1, 250), grid(9, 30, 250), grid(9, 30, 2500));
        assert!(year.covers(1, 249) && year.bytes == BYTES / 2250);
        assert!(repeated.covers(2, 249) && !repeated.covers(3, 0));
        assert!(decade.covers(1, 554) && !decade.covers(1, 555) && !decade.covers(2, 0));
        assert_eq!(grid(0, 0, 0).bytes, MOST_BYTES_A_SESSION);
    }

    #[test]
    fn a_list_keeps_its_start_with_no_holes() {
        let mut list = Abridged::new(12);
        for item in ["abc", "def", "too long", ""] {
            list.offer(|| Ok(item)).unwrap();
        }
        assert_eq!((list.shown, list.left_out), (vec!["abc", "def"], 2));
    }
}
