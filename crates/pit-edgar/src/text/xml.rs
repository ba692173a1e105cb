//! A form that is filed as XML, such as an insider's report, as one `field: value` line a value.

use pit_arms::{Mark, Party};

use super::html;
use super::layout::is_shown;

pub(super) fn to_text(xml: &str, author: &mut Party) -> String {
    let mut lines = Vec::new();
    let mut open: Vec<&str> = Vec::new();
    let mut rest = xml;
    while let Some((text, markup)) = rest.split_once('<') {
        // Character references are HTML's too.
        let mut value = match text.trim() {
            text if text.contains('&') => html::to_text(text, author),
            text => text.to_owned(),
        };
        let field = open.iter().rev().take(2).find(|name| **name != "value").copied();
        if let Some(section) = markup.strip_prefix("![CDATA[") {
            let (content, after) = section.split_once("]]>").unwrap_or((section, ""));
            value.push_str(content);
            rest = after;
        } else if let Some(comment) = markup.strip_prefix("!--") {
            rest = comment.split_once("-->").map_or("", |(_, after)| after);
        } else {
            let (tag, after) = markup.split_once('>').unwrap_or((markup, ""));
            if tag.starts_with('/') {
                open.pop();
            } else if !tag.starts_with(['?', '!']) && !tag.ends_with('/') {
                let name = tag.split_whitespace().next().unwrap_or("");
                open.push(name.rsplit(':').next().unwrap_or(name));
            }
            rest = after;
        }
        let value = value.split_whitespace().collect::<Vec<_>>().join(" ");
        if let Some(field) = field.filter(|_| !value.is_empty()) {
            if let Some(mark) = mark_of_field(field) {
                author.mark(mark, &value);
            }
            // An absurd name must not be repeated for each of many values.
            lines.push(format!("{}: {value}", &field[..field.floor_char_boundary(100)]));
        }
    }
    lines.join("\n").replace(|c| !is_shown(c), "")
}

fn mark_of_field(field: &str) -> Option<Mark> {
    Some(match field {
        "issuerName" | "rptOwnerName" => Mark::Name,
        "signatureName" | "nameOfSigner" => Mark::Signer,
        "issuerTradingSymbol" => Mark::Ticker,
        "rptOwnerStreet1" | "rptOwnerStreet2" | "street1" | "street2" => Mark::Address,
        _ => return None,
    })
}
