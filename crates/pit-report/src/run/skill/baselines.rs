//! A cell's statistics beside those of the benchmark and of the equally weighted universe.

use maud::{Markup, html};
use pit_episode::skill::BaselineKind;
use pit_run::stored::v2::{Body, CellResult, Skill, Statistics};
use serde_json::json;

use crate::run::cells::{cell_name, repeats, with_skill};
use crate::statistics::{Figures, side_by_side};
use crate::words::counted;

pub(super) fn in_prose(kind: BaselineKind) -> &'static str {
    match kind {
        BaselineKind::Benchmark => "the benchmark, bought and held",
        BaselineKind::EqualWeight => "the universe in equal weights, rebalanced monthly",
    }
}

fn title(kind: BaselineKind) -> &'static str {
    match kind {
        BaselineKind::Benchmark => "Benchmark",
        BaselineKind::EqualWeight => "Equal weights",
    }
}

pub(super) fn beside(body: &Body, cell: &CellResult, skill: &Skill) -> Markup {
    let (name, baselines) = (cell_name(cell, repeats(&body.cells)), &skill.baselines);
    let own = cell.statistics.iter().map(|it| (name.as_str(), figures(it)));
    let others = baselines.iter().map(|(kind, it)| (title(*kind), figures(&it.statistics)));
    html! {
        @if !baselines.is_empty() {
            h3 { "Baselines" }
            p {
                "A baseline takes no skill, and trades on the same ledger at the same costs."
                @for kind in baselines.keys() { " “" (title(*kind)) "” is " (in_prose(*kind)) "." }
            }
            .baselines { (side_by_side("Baselines", &Vec::from_iter(own.chain(others)))) }
            @for (kind, baseline) in baselines.iter().filter(|(_, it)| it.sold_at_last_close > 0) {
                p.remark {
                    "The baseline “" (title(*kind)) "” sold " (counted(baseline.sold_at_last_close, "delisted position"))
                    " at the last close, for want of a " code { "delisting_return" }
                    ". A holder may have got much less."
                }
            }
            @if with_skill(&body.cells).any(|(_, other)| other.baselines != *baselines) {
                p.remark {
                    "A baseline runs for as long as its cell's curve, so those of some other cells \
                    differ. They are in the receipt."
                }
            }
        }
    }
}

fn figures(statistics: &Statistics) -> Figures {
    let stored = json!(statistics);
    pit_ledger::Statistics::KEYS.map(|key| stored[key].as_f64())
}
