//! What a `style` attribute says of an element's words: whether they show, where, and in which font.

use super::symbol_font::SymbolFont;

/// In points. Anything less is kerning, which parts no words.
const NARROWEST_GAP: f32 = 1.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Display {
    None,
    Inline,
    InlineBlock,
    Block,
    /// A block that sets its children apart, even inline ones.
    Flex,
    Table,
    Row,
    Cell,
}

#[derive(Debug, Default)]
pub(super) struct Style {
    pub(super) display: Option<Display>,
    pub(super) visible: Option<bool>,
    /// `Some(None)` is an ordinary font, which ends a symbol font around it.
    pub(super) font: Option<Option<SymbolFont>>,
    /// 1 above the baseline, -1 below it.
    vertical_align: Option<i8>,
    is_relative: bool,
    pub(super) is_absolute: bool,
    floats: bool,
    top: Option<f32>,
    bottom: Option<f32>,
    has_left: bool,
    has_width: bool,
    is_indented: bool,
    pads_left: bool,
    pads_right: bool,
}

impl Style {
    pub(super) fn parse(attribute: &str) -> Self {
        let mut style = Self::default();
        let mut lowered = [0; "vertical-align".len()];
        for declaration in attribute.split(';') {
            let Some(colon) = declaration.bytes().position(|byte| byte == b':') else { continue };
            let property = declaration[..colon].trim_ascii();
            if let Some(lowered) = lowered.get_mut(..property.len()) {
                lowered.copy_from_slice(property.as_bytes());
                lowered.make_ascii_lowercase();
                style.declare(lowered, &declaration[colon + 1..]);
            }
        }
        style
    }

    fn declare(&mut self, property: &[u8], value: &str) {
        let is = |keyword| first_word(value).eq_ignore_ascii_case(keyword);
        match property {
            b"display" => self.display = display(value),
            b"visibility" => self.visible = Some(!is("hidden") && !is("collapse")),
            b"font-family" if !is("inherit") => self.font = Some(SymbolFont::first_of(value)),
            b"font" => self.font = families(value).map(SymbolFont::first_of).or(self.font),
            b"vertical-align" if is("super") || is("top") || is("text-top") => {
                self.vertical_align = Some(1);
            }
            b"vertical-align" if is("sub") => self.vertical_align = Some(-1),
            b"vertical-align" => self.vertical_align = points(value).and_then(direction),
            b"position" => (self.is_relative, self.is_absolute) = (is("relative"), is("absolute")),
            b"float" => self.floats = !is("none"),
            b"top" => self.top = points(value),
            b"bottom" => self.bottom = points(value),
            b"left" => self.has_left = is_gap(value),
            b"width" | b"min-width" => self.has_width |= is_gap(value),
            b"text-indent" => self.is_indented = is_gap(value),
            b"padding-left" | b"margin-left" => self.pads_left |= is_gap(value),
            b"padding-right" | b"margin-right" => self.pads_right |= is_gap(value),
            b"padding" | b"margin" => {
                // The sides run top, right, bottom, left, and a missing one repeats its opposite.
                let mut sides = value.split_ascii_whitespace().filter(|it| !it.starts_with('!'));
                let top = sides.next();
                let right = sides.next().or(top);
                self.pads_right |= right.is_some_and(is_gap);
                self.pads_left |= sides.nth(1).or(right).is_some_and(is_gap);
            }
            _ => {}
        }
    }

    pub(super) fn is_inline(&self) -> bool {
        matches!(self.display, Some(Display::Inline | Display::InlineBlock))
    }

    /// 1 if an inline element is raised, -1 if it is lowered.
    pub(super) fn shift(&self) -> Option<i8> {
        let offset = self.top.map(|top| -top).or(self.bottom).filter(|_| self.is_relative);
        self.vertical_align.or(offset.and_then(direction))
    }

    /// How far down its container an element is pinned, in points.
    pub(super) fn pinned_at(&self) -> Option<f32> {
        self.top.filter(|_| self.is_absolute)
    }

    pub(super) fn has_gap_before(&self) -> bool {
        let is_indented = self.is_indented && self.display == Some(Display::InlineBlock);
        self.pads_left || is_indented || (self.is_relative && self.has_left) || self.stands_apart()
    }

    pub(super) fn has_gap_after(&self) -> bool {
        self.pads_right || self.stands_apart()
    }

    fn stands_apart(&self) -> bool {
        let is_tab_stop = self.has_width && self.display == Some(Display::InlineBlock);
        // With no offset, an absolute position only hangs a bracket past the edge of its column.
        let is_moved = self.is_absolute && (self.has_left || self.top.is_some());
        is_tab_stop || is_moved || self.floats
    }
}

fn first_word(value: &str) -> &str {
    let value = value.trim_ascii_start();
    let end = value.bytes().position(|byte| byte == b'!' || byte.is_ascii_whitespace());
    &value[..end.unwrap_or(value.len())]
}

fn display(value: &str) -> Option<Display> {
    Some(match &*first_word(value).to_ascii_lowercase() {
        "none" => Display::None,
        "inline" | "contents" => Display::Inline,
        "inline-block" | "inline-flex" => Display::InlineBlock,
        "block" | "list-item" => Display::Block,
        "flex" | "grid" => Display::Flex,
        "table" | "inline-table" => Display::Table,
        "table-row" => Display::Row,
        "table-cell" => Display::Cell,
        _ => return None,
    })
}

/// What follows the size in a value such as `bold 10pt Wingdings 2, serif`.
fn families(font: &str) -> Option<&str> {
    let mut rest = font;
    loop {
        let (word, after) = rest.trim_start().split_once(char::is_whitespace)?;
        // A bare number is a weight.
        if word.starts_with(|c: char| c.is_ascii_digit()) && word.parse::<u16>().is_err() {
            return Some(after);
        }
        rest = after;
    }
}

/// A length, near enough to tell a gap from kerning. Relative units assume type of 10 points.
fn points(length: &str) -> Option<f32> {
    let length = first_word(length);
    let number = length.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%');
    let units = [("pt", 1.0), ("in", 72.0), ("cm", 28.3), ("mm", 2.8), ("pc", 12.0)];
    let relative = [("em", 10.0), ("rem", 10.0), ("ex", 5.0), ("ch", 5.0), ("%", 5.0)];
    let unit = &length[number.len()..];
    let scale = units.iter().chain(&relative).find(|(name, _)| name.eq_ignore_ascii_case(unit));
    const PIXEL: f32 = 0.75;
    Some(number.parse::<f32>().ok()? * scale.map_or(PIXEL, |(_, points)| *points))
}

fn is_gap(length: &str) -> bool {
    points(length).is_some_and(|points| points >= NARROWEST_GAP)
}

fn direction(points_up: f32) -> Option<i8> {
    (points_up.abs() >= NARROWEST_GAP).then_some(points_up.signum() as i8)
}
