//! Where words go: into the open cell of the innermost table, or else into the document.

use super::layout::Layout;
use super::table::{Span, Table};

#[derive(Default)]
pub(super) struct Page {
    pub(super) layout: Layout,
    tables: Vec<OpenTable>,
}

#[derive(Default)]
struct OpenTable {
    table: Table,
    /// The open cell's span, and the layout that waits while the cell is filled.
    cell: Option<(Span, Layout)>,
}

impl Page {
    pub(super) fn start_table(&mut self) {
        self.layout.block("");
        self.tables.push(OpenTable::default());
    }

    pub(super) fn start_row(&mut self) {
        if let Some(table) = self.end_cell() {
            table.start_row();
        }
    }

    pub(super) fn start_cell(&mut self, span: Span) {
        self.end_cell();
        if let Some(open) = self.tables.last_mut() {
            open.cell = Some((span, std::mem::take(&mut self.layout)));
        }
    }

    /// Gives the innermost table.
    pub(super) fn end_cell(&mut self) -> Option<&mut Table> {
        let open = self.tables.last_mut()?;
        if let Some((span, outer)) = open.cell.take() {
            open.table.add_cell(span, &std::mem::replace(&mut self.layout, outer).finish());
        }
        Some(&mut open.table)
    }

    pub(super) fn end_row(&mut self) {
        if let Some(table) = self.end_cell() {
            table.end_row();
        }
    }

    pub(super) fn end_table(&mut self) {
        self.end_cell();
        if let Some(open) = self.tables.pop() {
            self.layout.block(&open.table.into_text());
        }
    }
}
