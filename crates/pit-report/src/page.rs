//! The frame that every page shares, and the policy that keeps it off the network.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use pit_base::{Error, Result, VERSION, atomic};
use sha2::{Digest, Sha256};

const STYLE: &str = concat!(
    include_str!("../assets/page.css"),
    include_str!("../assets/charts.css"),
    include_str!("../assets/sessions.css"),
    include_str!("../assets/ledger.css"),
);
const SCRIPT: &str = concat!(
    include_str!("../assets/charts.js"),
    include_str!("../assets/elements.js"),
    include_str!("../assets/sessions.js"),
    include_str!("../assets/positions.js"),
    include_str!("../assets/days.js"),
    include_str!("../assets/combinations.js"),
    include_str!("../assets/comparison.js")
);

/// A finished page. The same inputs give the same bytes.
pub struct Page(String);

/// A part of a page, with an entry in its contents.
pub(crate) struct Section {
    pub(crate) id: &'static str,
    pub(crate) short_title: &'static str,
    pub(crate) title: &'static str,
    pub(crate) body: Markup,
}

impl Page {
    /// The name that a page has in a command's `--out` folder.
    pub const FILE_NAME: &str = pit_run::names::PAGE;

    pub(crate) fn new(kind: &str, title: &str, opening: Markup, sections: &[Section]) -> Self {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(security_policy());
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    link rel="icon" href="data:,";
                    title { (title) " · pit-harness " (kind) }
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    header {
                        p { b { "pit-harness" } " " (kind) }
                        nav aria-label="Contents" {
                            @for section in sections {
                                a href={ "#" (section.id) } { (section.short_title) }
                            }
                        }
                    }
                    main {
                        h1.long[title.chars().count() > 60] { (title) }
                        (opening)
                        @for section in sections {
                            section id=(section.id) { h2 { (section.title) } (section.body) }
                        }
                    }
                    footer { "Written by pit-harness " (VERSION) ". This file loads nothing else." }
                    script { (PreEscaped(SCRIPT)) }
                }
            }
        };
        Self(page.into_string())
    }

    /// The one script of every page, as a Content-Security-Policy names it.
    pub fn script_source() -> String {
        format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(SCRIPT)))
    }

    pub fn into_string(self) -> String {
        self.0
    }

    /// Writes the page whole or not at all. It replaces no file but one that is named as HTML.
    pub fn save(&self, path: &Path) -> Result<()> {
        let is_html =
            |ending: &str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
        let holds_data = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        if holds_data && !is_html("html") && !is_html("htm") {
            return Err(Error::new("the page would replace this file, which is not a page")
                .in_file(path)
                .hint("give a name that ends in .html"));
        }
        atomic::write(path, &self.0)
    }
}

/// Allows our own style and script, by their hashes, and nothing else.
fn security_policy() -> String {
    let (style, script) = (BASE64_STANDARD.encode(Sha256::digest(STYLE)), Page::script_source());
    format!(
        "default-src 'none'; style-src 'sha256-{style}'; script-src {script}; \
         img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
}
