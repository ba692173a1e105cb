//! The columns that a reader sees, found among the many that the markup has.

use std::ops::Range;

use super::cell::Cell;

pub(super) struct Columns {
    /// The fewest columns of the markup such that every cell covers one. Spacers are never needed.
    kept: Vec<usize>,
    /// Those, by their place in `kept`, in which some figure stands alone.
    of_figures: Vec<usize>,
}

impl Columns {
    pub(super) fn of(rows: &[Vec<Cell>]) -> Self {
        let mut spans: Vec<_> = rows.iter().flatten().map(|cell| &cell.span).collect();
        spans.sort_unstable_by_key(|span| span.end);
        let mut kept = Vec::new();
        for span in spans {
            if kept.last().is_none_or(|last| *last < span.start) {
                kept.push(span.end - 1);
            }
        }
        let mut columns = Self { kept, of_figures: Vec::new() };
        let figures = rows.iter().flatten().filter(|cell| cell.is_figure());
        let alone = figures.map(|cell| columns.under(cell)).filter(|under| under.len() == 1);
        columns.of_figures = alone.map(|under| under.start).collect();
        columns.of_figures.sort_unstable();
        columns
    }

    pub(super) fn count(&self) -> usize {
        self.kept.len()
    }

    /// A cell stands in the first column that it covers; a figure, in the first with other figures.
    pub(super) fn place_of(&self, cell: &Cell) -> usize {
        let under = self.under(cell);
        let next = self.of_figures.get(self.of_figures.partition_point(|it| *it < under.start));
        next.copied().filter(|it| under.contains(it) && cell.is_figure()).unwrap_or(under.start)
    }

    fn under(&self, cell: &Cell) -> Range<usize> {
        let place = |edge| self.kept.partition_point(|column| *column < edge);
        place(cell.span.start)..place(cell.span.end)
    }
}
