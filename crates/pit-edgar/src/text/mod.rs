//! A submission's readable text: its main document and the exhibits that carry its substance.

mod element;
mod exhibits;
mod html;
mod layout;
mod page;
mod plain;
mod style;
mod symbol_font;
mod table;
#[cfg(test)]
mod tests;
mod tokens;
mod xml;

use pit_arms::Party;

use crate::source::envelope::{Document, Envelope};

/// What an agent reads, and what the documents' own tags say of who wrote it.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Text {
    pub(crate) body: String,
    pub(crate) author: Party,
}

pub(crate) fn of(envelope: &Envelope) -> Text {
    let mut text = Text::default();
    let form = envelope.claim.form.as_deref().unwrap_or("");
    for (place, document) in envelope.documents.iter().enumerate() {
        let is_exhibit = place > 0 && exhibits::has_substance(form, document.kind);
        // The staff's letters are PDF, with their text in a document of its own.
        if !(place == 0 || is_exhibit || document.kind == "TEXT-EXTRACT") {
            continue;
        }
        let body = readable(document, envelope.signed, &mut text.author);
        if body.is_empty() {
            continue;
        }
        if !text.body.is_empty() {
            text.body.push_str("\n\n");
        }
        if is_exhibit {
            text.body.extend(document.kind.chars().filter(|c| layout::is_shown(*c)));
            text.body.push_str("\n\n");
        }
        text.body.push_str(&body);
    }
    text
}

fn readable(document: &Document, signed: bool, author: &mut Party) -> String {
    const OPENING_BYTES: usize = 2048;
    let body = document.body.trim_start();
    let opening = body[..body.floor_char_boundary(OPENING_BYTES)].to_ascii_lowercase();
    let file_name = document.file_name.to_ascii_lowercase();
    let opens = |tags: &[&str]| tags.iter().any(|tag| opening.starts_with(tag));
    if opens(&["<pdf>", "begin 644 ", "%pdf-"]) {
        return String::new();
    }
    let unsigned;
    let body = if signed {
        unsigned = document.body.replace("\n- ", "\n");
        &unsigned
    } else {
        document.body
    };
    if opening.contains("<html") || file_name.ends_with(".htm") || file_name.ends_with(".html") {
        html::to_text(body, author)
    } else if opens(&["<xml>", "<xbrl>", "<?xml"]) {
        xml::to_text(body, author)
    } else {
        plain::to_text(body)
    }
}
