//! The small parts of which every page is made.

use maud::{Markup, Render, html};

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

/// A headline figure, to stand in a `dl.tiles`.
pub(crate) fn tile(name: Markup, figure: Markup, remark: impl Render) -> Markup {
    html! { div { dt { (name) } dd.figure { (figure) } dd { (remark) } } }
}
