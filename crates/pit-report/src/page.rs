//! The frame that every page shares, and the policy that keeps it off the network.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, Render, html};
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

/// The line of facts under a page's title. It breaks only between them.
pub(crate) fn subtitle(facts: &[String]) -> Markup {
    html! {
        p.subtitle {
            @for (index, fact) in facts.iter().enumerate() { @if index > 0 { " · " } span { (fact) } }
        }
    }
}

/// A table that scrolls sideways on a narrow screen, by keyboard too.
pub(crate) fn table(name: &str, columns: &[&str], rows: Markup) -> Markup {
    html! {
        .scroll role="region" aria-label=(name) tabindex="0" {
            table {
                thead { tr { @for column in columns { th scope="col" { (label(column)) } } } }
                tbody { (rows) }
            }
        }
    }
}

/// A name in a table's header cell. A long one wraps.
pub(crate) fn label(name: &str) -> Markup {
    html! { span.label { (name) } }
}

/// Says why a part of a page is empty or short.
pub(crate) fn absent(why: Markup) -> Markup {
    html! { p.absent { (why) } }
}

/// A note's severity, from the worst to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    Fault,
    Caution,
    Sound,
}

/// One thing that a reader must know before reading the figures.
pub(crate) struct Note {
    standing: Standing,
    headline: String,
    detail: String,
}

impl Note {
    pub(crate) fn is_sound(&self) -> bool {
        self.standing == Standing::Sound
    }
}

impl Standing {
    pub(crate) fn note(self, headline: impl Into<String>, detail: impl Into<String>) -> Note {
        Note { standing: self, headline: headline.into(), detail: detail.into() }
    }
}

/// Lists the first note, and then the rest from the most severe. Each severity has a shape and a
/// name for screen readers, besides its colour.
pub(crate) fn notes(mut notes: Vec<Note>) -> Markup {
    if let [_, rest @ ..] = &mut notes[..] {
        rest.sort_by_key(|note| note.standing);
    }
    html! {
        ul.notes {
            @for Note { standing, headline, detail } in notes {
                @let (name, shape) = match standing {
                    Standing::Fault => ("fault", "M2 2h12v12H2zM5.5 5.5l5 5m0-5l-5 5"),
                    Standing::Caution => ("caution", "M8 1.8l6.8 12.2H1.2zM8 6.5v3M8 11.8v.1"),
                    Standing::Sound => ("sound", "M2.5 8.5l3.7 3.7 7.3-8"),
                };
                li class=(name) {
                    svg viewBox="0 0 16 16" role="img" aria-label=(name) { path d=(shape) {} }
                    p { b { (headline) } " " (detail) }
                }
            }
        }
    }
}

/// A headline figure, to stand in a `dl.tiles`.
pub(crate) fn tile(name: Markup, figure: Markup, remark: impl Render) -> Markup {
    html! { div { dt { (name) } dd.figure { (figure) } dd { (remark) } } }
}
