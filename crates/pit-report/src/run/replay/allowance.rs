//! How much of a run a page embeds.

use pit_base::Result;
use serde::Serialize;

/// What all sessions together may take once they are packed, give or take the last block.
pub(super) const BYTES: usize = 6_000_000;
const MOST_DAYS: usize = 25_000;
/// Later repeats are embedded only while all cells together have no more days than this.
const MOST_DAYS_WITH_REPEATS: usize = 5_000;
const MOST_POSITIONS: usize = 500_000;
/// Keeps the drawing of one session quick.
const MOST_BYTES_A_SESSION: usize = 300_000;
/// Keeps the making of a page quick, however well its sessions pack.
const MOST_SHRINKAGE: f64 = 16.0;

/// The size of one cell.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) repeat: u32,
    pub(super) sessions: usize,
    /// The closes of its curve.
    pub(super) closes: usize,
}

/// Which days are embedded, and how large each may be.
pub(super) struct Allowance {
    repeats: u32,
    pub(super) days_a_cell: usize,
    pub(super) positions_a_day: usize,
    sessions_left: usize,
    bytes_left: usize,
    /// How many times smaller than its room the last block was, once it was packed.
    shrinkage: f64,
}

impl Allowance {
    /// Later repeats are dropped before any day of the first is, so that every arm and clock can be
    /// compared on the same days.
    pub(super) fn new(cells: &[Extent]) -> Self {
        let grid = cells.iter().filter(|cell| cell.repeat == 1).count().max(1);
        let longest = cells.iter().map(|it| it.sessions.max(it.closes)).max().unwrap_or_default();
        let days_a_cell = longest.min(MOST_DAYS / grid).max(1);
        let repeats = (MOST_DAYS_WITH_REPEATS / (grid * days_a_cell)).max(1) as u32;
        let embedded = |days: fn(&Extent) -> usize| -> usize {
            let kept = cells.iter().filter(|cell| cell.repeat <= repeats);
            kept.map(|cell| days(cell).min(days_a_cell)).sum()
        };
        Self {
            repeats,
            days_a_cell,
            positions_a_day: MOST_POSITIONS / embedded(|cell| cell.closes).max(1),
            sessions_left: embedded(|cell| cell.sessions),
            bytes_left: BYTES,
            shrinkage: MOST_SHRINKAGE,
        }
    }

    /// Whether to embed a cell's session, counted from 0.
    pub(super) fn covers(&self, repeat: u32, session: usize) -> bool {
        repeat <= self.repeats && session < self.days_a_cell
    }

    /// The bytes of JSON that the next session may take: an equal share of what is left.
    pub(super) fn room(&self) -> usize {
        let share = self.bytes_left / self.sessions_left.max(1);
        ((share as f64 * self.shrinkage) as usize).min(MOST_BYTES_A_SESSION)
    }

    /// Counts a block of sessions that packed into so many bytes.
    pub(super) fn spend(&mut self, sessions: usize, packed: usize) {
        let room = sessions * self.room();
        self.sessions_left = self.sessions_left.saturating_sub(sessions);
        self.bytes_left = self.bytes_left.saturating_sub(packed);
        self.shrinkage = (room as f64 / packed as f64).clamp(1.0, MOST_SHRINKAGE);
    }
}

/// The most characters of each of so many texts, if they are to fill about half of `room`.
pub(super) fn chars_each(room: usize, texts: usize) -> usize {
    (room / 2 / texts.max(1)).clamp(200, MOST_CHARS)
}

/// The most characters of any one text.
pub(super) const MOST_CHARS: usize = 8_000;

pub(super) fn json_size(item: &impl Serialize) -> usize {
    serde_json::to_vec(item).expect("a page's data has only string keys").len()
}

/// The first items of a list, as far as they fit, and a count of the rest.
#[derive(Serialize)]
pub(super) struct Abridged<T> {
    pub(super) shown: Vec<T>,
    pub(super) left_out: usize,
}

impl<T> Default for Abridged<T> {
    fn default() -> Self {
        Self { shown: Vec::new(), left_out: 0 }
    }
}

impl<T: Serialize> Abridged<T> {
    /// Makes items while they fit in `most` bytes, and takes their size from `room`. The first always
    /// fits, so its maker must bound it.
    pub(super) fn new(
        items: impl IntoIterator<Item = Result<T>, IntoIter: ExactSizeIterator>,
        most: usize,
        room: &mut usize,
    ) -> Result<Self> {
        let items = items.into_iter();
        let (all, mut shown, mut taken) = (items.len(), Vec::new(), 0);
        for item in items {
            let item = item?;
            let size = json_size(&item);
            if taken + size > most && !shown.is_empty() {
                break;
            }
            taken += size;
            shown.push(item);
        }
        *room = room.saturating_sub(taken);
        Ok(Self { left_out: all - shown.len(), shown })
    }

    pub(super) fn len(&self) -> usize {
        self.shown.len() + self.left_out
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grid(cells: usize, repeats: u32, sessions: usize) -> Allowance {
        let extent = |repeat| Extent { repeat, sessions, closes: sessions };
        Allowance::new(&Vec::from_iter((0..cells).flat_map(|_| 1..=repeats).map(extent)))
    }

    #[test]
    fn repeats_go_before_sessions_do() {
        let (repeated, decade, century) = (grid(9, 30, 250), grid(9, 30, 2520), grid(9, 1, 25_200));
        assert!(repeated.covers(2, 249) && !repeated.covers(3, 0));
        assert!(decade.covers(1, 2519) && !decade.covers(2, 0) && decade.positions_a_day == 22);
        assert!(century.covers(1, 2776) && !century.covers(1, 2777));
        assert_eq!(grid(0, 0, 0).room(), MOST_BYTES_A_SESSION);
    }

    #[test]
    fn sessions_that_fill_their_room_keep_to_the_total_however_they_pack() {
        for shrinkage in [1, 3, 50] {
            let (mut allowance, mut total) = (grid(4, 1, 500), 0);
            for _ in 0..100 {
                let json = 20 * allowance.room();
                allowance.spend(20, json / shrinkage);
                total += json / shrinkage;
            }
            assert!(total <= BYTES && (shrinkage == 50 || total > BYTES * 99 / 100));
        }
    }

    #[test]
    fn a_list_keeps_its_start_with_no_holes() {
        let mut room = 100;
        let list = Abridged::new(["abc", "def", "too long", ""].map(Ok), 12, &mut room).unwrap();
        assert_eq!((list.shown, list.left_out, room), (vec!["abc", "def"], 2, 90));
    }
}
