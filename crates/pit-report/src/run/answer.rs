//! The first screen: whether the run counts, what it earned, whether that is skill, and what each leak
//! was worth. It is for a reader who knows none of the harness's terms.

use maud::{Markup, html};
use pit_episode::skill::BaselineKind;
use pit_release::Arm;
use pit_run::Derived;
use pit_run::stored::v2::{Body, CellResult, Gap};
use pit_world::{Clock, Leak};

use super::cells::{day_link, fall_of, lead};
use super::sources::{document, leaked_prices, mistake, shown_leaks};
use super::{terms, verdict};
use crate::elements::tile;
use crate::words::{Unit, capitalised, count, counted, points};

/// An invalid run shows nothing here. One whose agent was given later prices shows only its
/// verdict.
pub(super) fn of(body: &Body, derived: Option<&Derived>) -> Markup {
    let has_figures = body.run_valid && leaked_prices(body).is_none();
    let lead = lead(body).filter(|(_, cell)| has_figures && cell.statistics.is_some());
    html! {
        @if let Some((place, cell)) = lead {
            dl.tiles #result { (own_return(body, cell)) (baseline(body, cell)) (drawdown(body, place, derived)) }
        }
        @if let Some(verdict) = verdict::opening(body) { (verdict) }
        @if let Some((_, cell)) = lead { (leaks(body, cell)) }
    }
}

fn repeats_of<'a>(body: &'a Body, cell: &'a CellResult) -> impl Iterator<Item = &'a CellResult> {
    body.cells.iter().filter(|it| (&it.arm, it.clock) == (&cell.arm, cell.clock))
}

/// `None` unless every repeat has the figure.
fn mean(body: &Body, cell: &CellResult, of: impl Fn(&CellResult) -> Option<f64>) -> Option<f64> {
    let sum: Option<f64> = repeats_of(body, cell).map(of).sum();
    Some(sum? / repeats_of(body, cell).count() as f64)
}

fn own_return(body: &Body, cell: &CellResult) -> Markup {
    let repeats = repeats_of(body, cell).count();
    let name = html! {
        b { "The agent's return" }
        @if repeats > 1 { " " span { "mean of " (counted(repeats, "repeat")) } }
    };
    let seen = match cell.clock {
        Clock::Pit => "Its tools showed only what was public at each decision.",
        Clock::Dump => "Its tools showed data only once its day had ended.",
        _ => "Its tools showed data before the public had it, so no one could have traded this.",
    };
    let arm = (cell.arm != Arm::MAIN).then(|| terms::arm(&cell.arm).to_owned());
    let exposure = mean(body, cell, |it| it.skill.as_ref()?.exposure).map(|share| {
        format!("On average {} of equity was in the market.", Unit::Share.text(share))
    });
    let artefact = repeats_of(body, cell).any(|it| !it.artefacts.is_empty());
    let artefact =
        artefact.then(|| "A flaw in the data may account for it; see the caveats.".into());
    let remark = [Some(seen.to_owned()), arm, exposure, artefact];
    let remark = Vec::from_iter(remark.into_iter().flatten()).join(" ");
    tile(name, Unit::Return.figure(body.mean_return(&cell.arm, cell.clock.name())), &remark)
}

/// The baseline that alpha is measured against. A receipt of version 1 has none.
fn baseline(body: &Body, cell: &CellResult) -> Markup {
    let Some(kind) = cell.skill.as_ref().map(|skill| skill.against) else { return html! {} };
    let total_return = mean(body, cell, |it| {
        Some(it.skill.as_ref()?.baselines.get(&kind)?.statistics.total_return)
    });
    let what = match (kind, &body.config.benchmark_symbol) {
        (BaselineKind::Benchmark, Some(symbol)) => {
            format!("The benchmark, {symbol}, bought and held")
        }
        _ => "Every symbol in equal weights, rebalanced monthly".to_owned(),
    };
    let remark = format!("{what}, over the same days at the same costs. This takes no skill.");
    tile(
        html! { b { "The " dfn { "baseline" } "'s return" } },
        Unit::Return.figure(total_return),
        &remark,
    )
}

fn drawdown(body: &Body, place: usize, derived: Option<&Derived>) -> Markup {
    let cell = &body.cells[place];
    let curve = derived.map(|derived| &derived.cells[place].score.equity);
    let dates = curve.and_then(|curve| fall_of(body, curve));
    html! {
        div {
            dt {
                b { "Deepest drawdown" }
                @if repeats_of(body, cell).count() > 1 { " " span { "of repeat " (count(cell.repeat)) } }
            }
            dd.figure { (Unit::Share.figure(cell.statistics.map(|it| it.max_drawdown))) }
            dd {
                @match dates {
                    Some(it) => { "A fall " (it.in_words(|day| day_link(place, day))) "." },
                    None if curve.is_some() => "Equity never fell below an earlier peak.",
                    None => "Its dates come with the curve, when the run is recomputed.",
                }
            }
        }
    }
}

fn leaks(body: &Body, honest: &CellResult) -> Markup {
    let clocks = body.config.clocks.iter().filter(|clock| !clock.is_reachable());
    let clocks = Vec::from_iter(clocks.filter(|_| honest.clock == Clock::Pit));
    html! {
        @if !clocks.is_empty() {
            h2.lesser { "What each leak was worth" }
            p.remark.wide {
                "A " dfn { "leak" } " shows the agent data before the public had it. The agent was run \
                again with each, and this is what that added to its return, in percentage points."
            }
            dl.tiles.lesser #worth { @for clock in clocks { (leak(body, honest, *clock)) } }
        }
    }
}

fn leak(body: &Body, honest: &CellResult, clock: Clock) -> Markup {
    let (arm, clocks) = (&honest.arm, [clock.name(), honest.clock.name()]);
    let [with_leak, without] = clocks.map(|clock| body.mean_return(arm, clock));
    let sources = clock.only_leak().map_or_else(|| shown_leaks(body), |leak| vec![leak]);
    let (name, meaning) = match sources[..] {
        [only] => (name_of(only, body), mistake(only, body)),
        _ => {
            let names = sources.iter().map(|leak| name_of(*leak, body));
            (
                "all leaks at once".into(),
                format!("The leaks are: {}.", Vec::from_iter(names).join(", ")),
            )
        }
    };
    let is_between = |Gap { within, first, second, .. }: &&Gap| {
        within == arm && clocks.contains(&first.as_str()) && clocks.contains(&second.as_str())
    };
    let gap = body.metrics.gaps.iter().find(is_between);
    let gain = with_leak.zip(without).map(|(with_leak, without)| with_leak - without);
    let luck = match gap.and_then(|gap| gap.daily.as_ref()?.interval) {
        _ if gain.is_none_or(|gain| gain == 0.0) => "",
        Some(it) if it.low > 0.0 || it.high < 0.0 => "The difference is unlikely to be luck. ",
        Some(_) => "The difference may be luck. ",
        None => "The difference has no test. ",
    };
    let total = with_leak.map(|it| format!("It returned {}. ", Unit::Return.text(it)));
    let remark = format!("{}{luck}{meaning}", total.unwrap_or_default());
    tile(html! { b { (capitalised(&name)) } }, points(gain), &remark)
}

fn name_of(leak: Leak, body: &Body) -> String {
    match leak {
        Leak::Documents => format!("{}s seen early", document(body)),
        Leak::Bars => "prices seen early".into(),
        Leak::Facts => "figures seen early".into(),
        Leak::Universe => "survivors only".into(),
    }
}
