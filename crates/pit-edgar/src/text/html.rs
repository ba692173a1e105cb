//! HTML and inline XBRL as plain text. It works on tokens and builds no tree, so its time is
//! linear in a document however badly that is nested.

use pit_arms::{Mark, Party};

use super::element::{Element, Role, gap_around, span_of};
use super::layout::{Gap, is_shown};
use super::page::Page;
use super::style::Style;
use super::tokens::{self, Tag, Visitor};

/// How far up an end tag looks for its start. Old filings leave thousands of elements open.
const REACH: usize = 256;
/// In points. Words of different sizes on one line have slightly different tops.
const SAME_LINE: f32 = 3.0;

/// Gives what a browser would show, and adds the cover page's tagged facts to `author`.
pub(super) fn to_text(html: &str, author: &mut Party) -> String {
    let mut reader = Reader::default();
    tokens::visit(html, &mut reader);
    reader.close_from(0);
    for (mark, value) in reader.facts {
        author.mark(mark, &value.split_whitespace().collect::<Vec<_>>().join(" "));
    }
    reader.page.layout.finish()
}

#[derive(Default)]
struct Reader {
    page: Page,
    document: Element,
    open: Vec<Element>,
    facts: Vec<(Mark, String)>,
}

impl Visitor for Reader {
    fn characters(&mut self, text: &str) {
        let within = self.open.last().unwrap_or(&self.document).inherited;
        if let Some(fact) = within.fact {
            self.facts[fact].1.push_str(text);
        }
        let layout = &mut self.page.layout;
        match within.font {
            _ if within.is_removed => {}
            // Filers pad a column with digits and brackets that take room but do not show.
            _ if within.is_invisible && text.contains(is_shown) => layout.gap(Gap::Space),
            Some(font) => layout.words(&font.to_unicode(text), within.height),
            None if within.is_preformatted => layout.verbatim(text, within.height),
            None => layout.words(text, within.height),
        }
    }

    fn start(&mut self, tag: &Tag) {
        let name = tag.name;
        let style = tag.attribute("style").map(Style::parse).unwrap_or_default();
        match name {
            "body" => self.close(&["head", "title"], &[]),
            "p" | "div" if !style.is_inline() => self.close(&["p"], &["td", "th", "div"]),
            "li" => self.close(&["li"], &["ul", "ol", "td", "th"]),
            "td" | "th" => self.close(&["td", "th"], &["tr", "table"]),
            "tr" => self.close(&["tr"], &["table"]) || self.close(&["td", "th"], &["table"]),
            "table" => self.close(&["table"], &["td", "th"]),
            _ => false,
        };
        let parent = self.open.last_mut().unwrap_or(&mut self.document);
        let mut element = parent.child(tag, &style);
        if let Some(mark) = tag.attribute("name").and_then(mark_of_fact) {
            element.inherited.fact = Some(self.facts.len());
            self.facts.push((mark, String::new()));
        }
        match element.role {
            Role::Table => self.page.start_table(),
            Role::Row => self.page.start_row(),
            Role::Cell => self.page.start_cell(span_of(tag)),
            Role::Flow { before, .. } => self.page.layout.gap(before),
        }
        // Pages converted from PDF pin each piece of a line at the same height.
        if let Some(top) = style.pinned_at().filter(|_| !element.inherited.is_removed) {
            match parent.last_pinned_at.replace(top) {
                Some(last) if (last - top).abs() < SAME_LINE => self.page.layout.stay_on_line(),
                Some(_) => self.page.layout.gap(Gap::Line),
                None => {}
            }
        }
        let is_void = matches!(name, "br" | "hr" | "img" | "meta" | "link" | "col" | "input");
        if is_void || tag.is_self_closing {
            self.finish(element.role);
        } else {
            self.open.push(element);
        }
    }

    fn end(&mut self, name: &str) {
        // A stray end tag within a table must not end the table.
        let walls: &[&str] = match name {
            "table" => &[],
            "td" | "th" | "tr" | "thead" | "tbody" | "tfoot" => &["table"],
            _ => &["td", "th", "table"],
        };
        let names: &[&str] = if matches!(name, "td" | "th") { &["td", "th"] } else { &[name] };
        if let Some(depth) = self.find(names, walls) {
            let role = self.open[depth].role;
            self.close_from(depth + 1);
            self.open.pop();
            self.finish(role);
        } else if !self.open.last().is_some_and(|element| element.inherited.is_removed) {
            self.page.layout.gap(gap_around(name));
        }
    }
}

impl Reader {
    /// The depth of the innermost of `names`, unless one of `walls` is nearer.
    fn find(&self, names: &[&str], walls: &[&str]) -> Option<usize> {
        let (depth, name) = (self.open.iter().enumerate().rev().take(REACH))
            .map(|(depth, element)| (depth, &*element.name))
            .find(|(_, name)| names.contains(name) || walls.contains(name))?;
        names.contains(&name).then_some(depth)
    }

    fn close(&mut self, names: &[&str], walls: &[&str]) -> bool {
        self.find(names, walls).map(|depth| self.close_from(depth)).is_some()
    }

    /// Ends elements that have no end tag here. A block's may yet come, so it breaks no line.
    fn close_from(&mut self, depth: usize) {
        for element in self.open.split_off(depth).iter().rev() {
            match element.role {
                Role::Flow { after, .. } if after > Gap::Space => self.page.layout.gap(Gap::Seam),
                role => self.finish(role),
            }
        }
    }

    fn finish(&mut self, role: Role) {
        match role {
            Role::Table => self.page.end_table(),
            Role::Row => self.page.end_row(),
            Role::Cell => _ = self.page.end_cell(),
            Role::Flow { after, .. } => self.page.layout.gap(after),
        }
    }
}

/// The cover page's facts that name the filer. They hold the ticker of the day, which SEC's maps
/// lose when a company is renamed or delisted.
fn mark_of_fact(name: &str) -> Option<Mark> {
    Some(match name.strip_prefix("dei:")? {
        "EntityRegistrantName" | "EntityInformationFormerLegalOrRegisteredName" => Mark::Name,
        "TradingSymbol" => Mark::Ticker,
        "EntityFileNumber" | "EntityTaxIdentificationNumber" => Mark::Number,
        "EntityAddressAddressLine1"
        | "EntityAddressAddressLine2"
        | "EntityAddressCityOrTown"
        | "EntityAddressPostalZipCode" => Mark::Address,
        "LocalPhoneNumber" => Mark::Phone,
        _ => return None,
    })
}
