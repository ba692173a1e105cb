//! What a tag and its style make of an HTML element.

use super::layout::Gap;
use super::style::{Display, Style};
use super::symbol_font::SymbolFont;
use super::table::Span;
use super::tokens::Tag;

/// Each table's text is copied into the cell around it, so depth must be bounded for time to be.
const DEEPEST_TABLE: u8 = 32;

#[derive(Default)]
pub(super) struct Element {
    pub(super) name: Box<str>,
    pub(super) role: Role,
    pub(super) inherited: Inherited,
    /// The `top` of its last child with an absolute position.
    pub(super) last_pinned_at: Option<f32>,
    parts_children: bool,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Role {
    Flow { before: Gap, after: Gap },
    Table,
    Row,
    Cell,
}

impl Default for Role {
    fn default() -> Self {
        Self::between(Gap::None)
    }
}

impl Role {
    fn between(gap: Gap) -> Self {
        Self::Flow { before: gap, after: gap }
    }
}

/// What holds for everything within an element.
#[derive(Debug, Default, Clone, Copy)]
pub(super) struct Inherited {
    /// It takes no room, unlike what is invisible.
    pub(super) is_removed: bool,
    pub(super) is_invisible: bool,
    pub(super) is_preformatted: bool,
    /// In steps above the baseline.
    pub(super) height: i8,
    pub(super) font: Option<SymbolFont>,
    /// The place, among the cover page's facts, of the one that it spells.
    pub(super) fact: Option<usize>,
    tables: u8,
    in_html_table: bool,
}

impl Element {
    pub(super) fn child(&self, tag: &Tag, style: &Style) -> Self {
        let name = tag.name;
        let display = match name {
            _ if style.display == Some(Display::None) => Display::None,
            "title" | "script" | "style" | "ix:header" | "ix:hidden" => Display::None,
            "table" => Display::Table,
            "tr" => Display::Row,
            "td" | "th" => Display::Cell,
            "br" | "hr" => Display::Block,
            _ => match style.display {
                // Within `<table>`, such a style only aligns what a real cell holds.
                Some(Display::Row | Display::Cell) if self.inherited.in_html_table => {
                    Display::Block
                }
                Some(display) => display,
                None if gap_around(name) >= Gap::Line => Display::Block,
                None => Display::Inline,
            },
        };
        let mut inherited = self.inherited;
        inherited.is_removed |= display == Display::None;
        inherited.is_invisible = style.visible.map_or(inherited.is_invisible, |visible| !visible);
        inherited.is_preformatted |= name == "pre";
        let face = || tag.attribute("face").map(SymbolFont::first_of);
        inherited.font = style.font.or_else(face).unwrap_or(inherited.font);
        if display == Display::Table {
            inherited.tables = inherited.tables.saturating_add(1);
            inherited.in_html_table = name == "table";
        }
        let has_columns = (1..=DEEPEST_TABLE).contains(&inherited.tables);
        let role = match display {
            _ if inherited.is_removed => Role::default(),
            Display::Table if has_columns => Role::Table,
            Display::Row if has_columns => Role::Row,
            Display::Cell if has_columns => Role::Cell,
            Display::Cell => Role::between(Gap::Cell),
            Display::Inline | Display::InlineBlock => {
                inherited.height = inherited.height.saturating_add(shift(name, style));
                // `<c>` is EDGAR's tag for the start of a column.
                let is_seam = style.is_absolute || matches!(name, "img" | "c");
                let least = if is_seam { Gap::Seam } else { Gap::None };
                let gap = |is_wide| if is_wide || self.parts_children { Gap::Space } else { least };
                Role::Flow {
                    before: gap(style.has_gap_before()),
                    after: gap(style.has_gap_after()),
                }
            }
            _ => Role::between(gap_around(name).max(Gap::Line)),
        };
        let parts_children = display == Display::Flex;
        Self { name: name.into(), role, inherited, last_pinned_at: None, parts_children }
    }
}

fn shift(name: &str, style: &Style) -> i8 {
    match name {
        "sup" => 1,
        "sub" => -1,
        _ => style.shift().unwrap_or(0),
    }
}

/// What a tag's name alone calls for.
pub(super) fn gap_around(name: &str) -> Gap {
    match name {
        "br" | "div" | "li" | "dt" | "dd" | "center" | "caption" | "section" | "article"
        | "header" | "footer" | "address" | "figure" | "figcaption" => Gap::Line,
        "p" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "hr" | "pre" | "ul" | "ol" | "dl"
        | "blockquote" | "page" => Gap::Paragraph,
        _ => Gap::None,
    }
}

pub(super) fn span_of(cell: &Tag) -> Span {
    // As in a browser, `2px` and the `2/` of `<td colspan=2/>` are 2.
    let count = |name| {
        cell.attribute(name)?.trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    };
    Span { columns: count("colspan").unwrap_or(1), rows: count("rowspan").unwrap_or(1) }
}
