//! HTML and inline XBRL as plain text. It works on tokens and builds no tree, so its time is
//! linear in a document however badly that is nested.

use std::cell::RefCell;

use html5ever::LocalName;
use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{
    BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer,
};
use pit_arms::{Mark, Party};

use super::layout::{Gap, Layout};

/// How far up an end tag looks for its start. Old filings leave thousands of elements open.
const REACH: usize = 256;

/// Gives what a browser would show, and adds the cover page's tagged facts to `author`.
pub(super) fn to_text(html: &str, author: &mut Party) -> String {
    let input = BufferQueue::default();
    input.push_back(StrTendril::from_slice(html));
    let tokenizer = Tokenizer::new(Sink::default(), Default::default());
    // The sink never asks for a pause, so one call takes all of the input.
    let _ = tokenizer.feed(&input);
    tokenizer.end();
    let page = tokenizer.sink.0.take();
    for (mark, value) in page.facts {
        author.mark(mark, &value.split_whitespace().collect::<Vec<_>>().join(" "));
    }
    page.layout.finish()
}

#[derive(Default)]
struct Sink(RefCell<Page>);

impl TokenSink for Sink {
    type Handle = ();

    fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
        let mut page = self.0.borrow_mut();
        match token {
            Token::CharacterTokens(text) => page.characters(&text),
            Token::TagToken(tag) if tag.kind == TagKind::EndTag => page.end(&tag.name),
            Token::TagToken(tag) => {
                page.start(&tag);
                if matches!(&*tag.name, "script" | "style") && !tag.self_closing {
                    return TokenSinkResult::RawData(RawKind::Rawtext);
                }
            }
            _ => {}
        }
        TokenSinkResult::Continue
    }
}

#[derive(Default)]
struct Page {
    layout: Layout,
    open: Vec<Element>,
    facts: Vec<(Mark, String)>,
}

/// An open element, with what holds for its content.
#[derive(Default, Clone)]
struct Element {
    name: LocalName,
    hidden: bool,
    preformatted: bool,
    fact: Option<usize>,
}

impl Page {
    fn characters(&mut self, text: &str) {
        let within = self.open.last();
        if let Some(fact) = within.and_then(|element| element.fact) {
            self.facts[fact].1.push_str(text);
        }
        match within {
            Some(element) if element.hidden => {}
            Some(element) if element.preformatted => self.layout.verbatim(text),
            _ => self.layout.words(text),
        }
    }

    fn start(&mut self, tag: &Tag) {
        let name = &*tag.name;
        match name {
            "body" => self.close(&["head", "title"], &[]),
            "p" | "div" => self.close(&["p"], &["td", "th", "div"]),
            "li" => self.close(&["li"], &["ul", "ol"]),
            "td" | "th" => self.close(&["td", "th"], &["tr", "table"]),
            "tr" => self.close(&["tr"], &["table"]),
            _ => {}
        }
        let attribute = |name: &str| {
            tag.attrs.iter().find(|attribute| &*attribute.name.local == name).map(|a| &*a.value)
        };
        let style = attribute("style").unwrap_or("");
        let mut element = self.open.last().cloned().unwrap_or_default();
        element.name = tag.name.clone();
        element.preformatted |= name == "pre";
        element.hidden |= matches!(name, "title" | "script" | "style" | "ix:header" | "ix:hidden")
            || declared(style, "display").is_some_and(|how| how.eq_ignore_ascii_case("none"));
        if let Some(mark) = attribute("name").and_then(mark_of_fact) {
            element.fact = Some(self.facts.len());
            self.facts.push((mark, String::new()));
        }
        if !element.hidden {
            match name {
                "td" | "th" => self.layout.cell(),
                "sup" => self.layout.raise(),
                // Some filing tools space a list's label from its text by style alone.
                "span" | "font" if is_indented(style) => self.layout.gap(Gap::Space),
                _ => self.boundary(name),
            }
        }
        let is_void = matches!(name, "br" | "hr" | "img" | "meta" | "link" | "col" | "input");
        if !is_void && !tag.self_closing {
            self.open.push(element);
        }
    }

    fn end(&mut self, name: &str) {
        let was_hidden = self.open.last().is_some_and(|element| element.hidden);
        self.close(&[name], &[]);
        if !was_hidden {
            self.boundary(name);
        }
    }

    /// Closes the innermost of `names` and all within it, unless one of `walls` is nearer.
    fn close(&mut self, names: &[&str], walls: &[&str]) {
        let nearest = (self.open.iter().enumerate().rev().take(REACH))
            .map(|(depth, element)| (depth, &*element.name))
            .find(|(_, name)| names.contains(name) || walls.contains(name));
        if let Some((depth, _)) = nearest.filter(|(_, name)| names.contains(name)) {
            self.open.truncate(depth);
        }
    }

    fn boundary(&mut self, name: &str) {
        match name {
            "tr" => self.layout.row(),
            "table" => {
                self.layout.row();
                self.layout.gap(Gap::Paragraph);
            }
            "br" | "div" | "li" | "dt" | "dd" | "center" | "caption" => self.layout.gap(Gap::Line),
            "p" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "hr" | "pre" | "ul" | "ol" | "dl"
            | "blockquote" | "page" => self.layout.gap(Gap::Paragraph),
            _ => {}
        }
    }
}

/// The value of one property in a `style` attribute.
fn declared<'a>(style: &'a str, property: &str) -> Option<&'a str> {
    let mut declarations = style.split(';').filter_map(|declaration| declaration.split_once(':'));
    let (_, value) = declarations.find(|(name, _)| name.trim().eq_ignore_ascii_case(property))?;
    value.split_whitespace().next()
}

fn is_indented(style: &str) -> bool {
    let mut indents =
        ["padding-left", "margin-left"].into_iter().filter_map(|p| declared(style, p));
    indents.any(|width| width.starts_with(|first| matches!(first, '1'..='9')))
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
