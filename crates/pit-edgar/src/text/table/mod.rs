//! A table as lines of text, in which each cell stays under its heading.

mod cell;
mod columns;
mod signs;

use self::cell::Cell;
use self::columns::Columns;

/// HTML's own limit on `colspan`.
const WIDEST_SPAN: usize = 1000;
/// Without a limit, a small file of spans could give a huge text of blanks.
const MOST_PLACES_PER_CELL: usize = 64;
/// In bytes. A longer cell is prose, whose line breaks matter more than its row.
const LONGEST_LABEL: usize = 200;

#[derive(Debug, Clone, Copy)]
pub(super) struct Span {
    pub(super) columns: usize,
    pub(super) rows: usize,
}

#[derive(Default)]
pub(super) struct Table {
    /// Blank cells and blank rows are not stored.
    rows: Vec<Vec<Cell>>,
    row: Vec<Cell>,
    row_number: usize,
    next_column: usize,
    /// For each column, the first row that no `rowspan` from above reaches.
    free_from: Vec<usize>,
}

impl Table {
    pub(super) fn add_cell(&mut self, span: Span, text: &str) {
        while self.free_from.get(self.next_column).is_some_and(|row| *row > self.row_number) {
            self.next_column += 1;
        }
        let start = self.next_column;
        self.next_column += span.columns.clamp(1, WIDEST_SPAN);
        if span.rows > 1 && self.next_column <= WIDEST_SPAN {
            self.free_from.resize(self.free_from.len().max(self.next_column), 0);
            self.free_from[start..self.next_column].fill(self.row_number.saturating_add(span.rows));
        }
        if !text.is_empty() {
            let text = text.trim_start().replace("\n\n", "\n");
            self.row.push(Cell { span: start..self.next_column, text });
        }
    }

    pub(super) fn end_row(&mut self) {
        if !self.row.is_empty() {
            self.rows.push(std::mem::take(&mut self.row));
        }
        (self.row_number, self.next_column) = (self.row_number + 1, 0);
    }

    /// Ends a row whose cells came without a `<tr>`.
    pub(super) fn start_row(&mut self) {
        if self.next_column > 0 {
            self.end_row();
        }
    }

    pub(super) fn into_text(mut self) -> String {
        self.end_row();
        let mut rows = self.rows;
        signs::attach(&mut rows);
        let columns = Columns::of(&rows);
        let cells = || rows.iter().flatten();
        let has_figures = cells().any(Cell::is_figure);
        // Its blanks only push the names to the right, and the masking reads a title under a name.
        let is_signature = !has_figures && cells().any(|cell| cell.text.contains("/s/"));
        let is_too_sparse = rows.len() * columns.count() > cells().count() * MOST_PLACES_PER_CELL;
        let columns = (!is_signature && !is_too_sparse).then_some(&columns);
        // Two columns of words are mostly addresses or contacts, set side by side.
        if has_figures || columns.is_some_and(|columns| columns.count() > 2) {
            rows.iter_mut().for_each(|row| unwrap_lines(row));
        }
        rows.iter().map(|row| line(row, columns)).collect::<Vec<_>>().join("\n")
    }
}

/// A break in any cell but the first would put the cells after it under the wrong headings.
fn unwrap_lines(row: &mut [Cell]) {
    let is_wrapped = |cell: &Cell| cell.text.len() <= LONGEST_LABEL && cell.text.contains('\n');
    if row.iter().any(|cell| cell.span.start > 0 && is_wrapped(cell)) {
        for cell in row.iter_mut().filter(|cell| is_wrapped(cell)) {
            cell.text = cell.text.replace('\n', " ");
        }
    }
}

fn line(row: &[Cell], columns: Option<&Columns>) -> String {
    let Some(columns) = columns else {
        return row.iter().map(|cell| &*cell.text).collect::<Vec<_>>().join(" | ");
    };
    let mut line = String::new();
    let mut place = 0;
    for cell in row {
        let next = columns.place_of(cell);
        line.extend((place..next).map(|_| "| "));
        line.extend([&cell.text, " "]);
        place = next;
    }
    // A title needs no blanks after it.
    if place > 0 {
        line.extend((place + 1..columns.count()).map(|_| "| "));
    }
    line.pop();
    line
}
