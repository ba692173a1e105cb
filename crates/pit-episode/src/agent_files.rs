//! Looks among the files that an agent may read for the run's own prices, which no clock can hide.

use std::ops::Range;
use std::path::{Path, PathBuf};

use pit_base::atomic::resolved;
use pit_input::prices::{self, Bar, PriceFiles, is_whole_cents};
use pit_ledger::Market;
use pit_release::Window;
use walkdir::WalkDir;

use crate::scoring::survey::first_and_count;
use crate::{Config, Warning};

/// So many closes in a row that move alike are one series, whatever it is called or scaled by.
const STRETCH: usize = 6;
const STRETCHES_TRIED: usize = 8;
const SAME_MOVE: f64 = 1e-4;

/// The guard kept the agent from `hidden`, even where they lie among its files.
pub(crate) fn own_prices(
    config: &Config,
    hidden: &[&PathBuf],
    market: &Market,
    window: Window,
) -> Option<Warning> {
    let hidden: Vec<PathBuf> = hidden.iter().map(|path| resolved(path)).collect();
    let walk =
        |root| WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().flatten();
    let files = config.agent_files.iter().flat_map(walk).filter(|entry| {
        let is_hidden = || hidden.iter().any(|path| resolved(entry.path()).starts_with(path));
        entry.file_type().is_file()
            && (entry.depth() == 0 || prices::is_table(entry.path()))
            && !is_hidden()
    });
    let found = files.filter_map(|entry| {
        Some((
            entry.file_name().to_string_lossy().into_owned(),
            shared_symbol(entry.path(), market, window)?,
        ))
    });
    let ((file, symbol), count) = first_and_count(found)?;
    Some(Warning::PricesInAgentFiles { count, file, symbol: market.symbols()[symbol].clone() })
}

/// A symbol of the market whose prices this file holds, within the window or after it. One that cannot
/// be read as prices holds none.
fn shared_symbol(path: &Path, market: &Market, window: Window) -> Option<usize> {
    let all = prices::read(&PriceFiles::new(path), None).ok()?.series;
    all.iter().find_map(|series| {
        let bars = &Vec::from_iter(series.bars.iter());
        let start = bars.partition_point(|bar| bar.date < window.start);
        let end = bars.partition_point(|bar| bar.date <= window.end);
        let last = bars.partition_point(|bar| Some(&bar.date) <= market.dates().last());
        [start..end, end..last.max(end)].into_iter().find_map(|days| {
            same_closes(&series.symbol, &bars[days.clone()], market)
                .or_else(|| same_moves(bars, days, market))
        })
    })
}

fn close(market: &Market, symbol: usize, bar: &Bar) -> Option<f64> {
    Some(market.bar(symbol, market.dates().binary_search(&bar.date).ok()?)?.close)
}

/// The symbol of the same name, if most of the closes are its own.
fn same_closes(name: &str, bars: &[Bar], market: &Market) -> Option<usize> {
    let symbol = market.symbol(name)?;
    let is_same = |bar: &&Bar| {
        close(market, symbol, bar).is_some_and(|it| (it / bar.close - 1.0).abs() < SAME_MOVE)
    };
    (2 * bars.iter().filter(is_same).count() > bars.len()).then_some(symbol)
}

fn same_moves(bars: &[Bar], within: Range<usize>, market: &Market) -> Option<usize> {
    let ends = within.clone().rev().step_by(within.len() / STRETCHES_TRIED + 1);
    let stretches = ends.filter_map(|end| bars.get((end + 1).checked_sub(STRETCH)?..=end));
    // Series that hardly move are all alike.
    let moves = |[a, b]: &[Bar; 2]| (b.close / a.close - 1.0).abs() > 10.0 * tolerance(a, b);
    stretches
        .filter(|it| it.array_windows().filter(|pair| moves(pair)).count() >= STRETCH / 2)
        .find_map(|stretch| {
            (0..market.symbols().len()).find(|&symbol| {
                stretch.array_windows().all(|[a, b]| {
                    let own = close(market, symbol, a).zip(close(market, symbol, b));
                    own.is_some_and(|(before, after)| {
                        (after / before - b.close / a.close).abs() < tolerance(a, b)
                    })
                })
            })
        })
}

/// Vendors round adjusted prices to cents, which blurs the moves of a cheap share.
fn tolerance(a: &Bar, b: &Bar) -> f64 {
    let blur = |bar: &Bar| if is_whole_cents(bar.close) { 0.005 / bar.close } else { 0.0 };
    SAME_MOVE + blur(a) + blur(b)
}
