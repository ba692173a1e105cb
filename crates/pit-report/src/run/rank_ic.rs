//! How well each cell's scores ranked the returns that followed.

use maud::{Markup, html};
use pit_run::stored::v2::{Body, CellResult, RankIc};

use super::cells::{listed, repeats, row_header};
use crate::elements::{absent, table};
use crate::page::Section;
use crate::words::{Unit, counted};

const NEEDS: &str = "A decision counts if it gives ten or more tradable symbols scores that are \
    not all alike, and the bars reach to the horizon.";

/// `None` unless the decisions were scores.
pub(super) fn section(body: &Body) -> Option<Section> {
    let horizons = body.cells.iter().map(by_horizon).find(|all| !all.is_empty())?;
    let has_any = body.cells.iter().flat_map(by_horizon).any(|it| it.mean.is_some());
    let body = html! {
        p {
            "Rank IC is Spearman's correlation between a decision's scores and the returns from its \
            fill, averaged over decisions. It runs from −1 to 1, and scores that know nothing come \
            near 0."
        }
        @if has_any {
            (cell_table(&body.cells, horizons))
            p.remark {
                (NEEDS) " Each t is the mean over its Newey-West error, which allows for horizons that \
                overlap. It is n/a where the decisions are too few, or their correlations all alike."
            }
        } @else {
            (absent(html! { "No decision has a rank IC. " (NEEDS) }))
        }
    };
    Some(Section { id: "rank-ic", short_title: "Rank IC", title: "Rank IC by horizon", body })
}

fn by_horizon(cell: &CellResult) -> &[RankIc] {
    cell.skill.as_ref().and_then(|skill| skill.rank_ic.as_deref()).unwrap_or_default()
}

fn cell_table(cells: &[CellResult], horizons: &[RankIc]) -> Markup {
    let horizons: Vec<String> = horizons.iter().map(|it| counted(it.sessions, "session")).collect();
    let columns: Vec<&str> =
        ["Cell"].into_iter().chain(horizons.iter().map(String::as_str)).collect();
    let repeats = repeats(cells);
    let rows = html! {
        @for cell in listed(cells).filter(|cell| !by_horizon(cell).is_empty()) {
            tr {
                (row_header(cell, repeats, None))
                @for RankIc { mean, t, decisions, .. } in by_horizon(cell) {
                    td {
                        (Unit::Correlation.figure(*mean))
                        small { "t " (Unit::Ratio.figure(*t)) " · " (counted(decisions, "decision")) }
                    }
                }
            }
        }
    };
    table("Rank IC", &columns, rows)
}
