//! Each cell's regression on the user's factors.

use std::collections::BTreeSet;

use maud::{Markup, html};
use pit_run::stored::v2::Body;

use crate::elements::table;
use crate::run::cells::{listed, repeats, row_header, with_skill};
use crate::words::{Unit, clip, message};

/// Empty unless the run had factors.
pub(super) fn regressions(body: &Body) -> Markup {
    let models: Vec<_> = with_skill(listed(&body.cells))
        .filter_map(|(cell, skill)| Some((cell, skill.factors.as_ref()?)))
        .collect();
    let names: BTreeSet<_> = models.iter().flat_map(|(_, model)| model.betas.keys()).collect();
    let titles: Vec<_> = names.iter().map(|name| clip(name, 40)).collect();
    let columns =
        ["Cell", "Yearly alpha", "t", "p"].into_iter().chain(titles.iter().map(String::as_str));
    let repeats = repeats(&body.cells);
    let rows = html! {
        @for (cell, model) in &models {
            tr {
                (row_header(cell, repeats, model.regression.note.as_deref().map(message)))
                td { (Unit::Return.figure(model.regression.alpha_yearly)) }
                td { (Unit::Ratio.figure(model.regression.alpha_t)) }
                td { (Unit::Probability.figure(model.regression.alpha_p)) }
                @for name in &names { td { (Unit::Ratio.figure(model.betas.get(*name).copied())) } }
            }
        }
    };
    html! {
        @if !models.is_empty() {
            h3 { "Factors" }
            p {
                "This alpha is what is left of the return over the risk-free rate once the factors \
                have explained their part, and its p is two-sided. Under each factor is the cell's \
                beta to it."
            }
            .factors { (table("Factors", &Vec::from_iter(columns), rows)) }
        }
    }
}
