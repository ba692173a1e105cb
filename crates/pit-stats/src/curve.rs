//! The drawdown and the returns of an equity curve that starts from `initial_capital`.

/// Sums are split into this many partial sums, which vectorise and add up alike on every machine.
const LANES: usize = 8;
/// How many returns are computed before they are summed.
const BATCH: usize = 16 * LANES;

/// Each session's fall from the highest equity so far, as a positive share of it.
pub fn drawdown(initial_capital: f64, equity: &[f64]) -> Vec<f64> {
    let fall = |peak: &mut f64, equity: &f64| {
        *peak = peak.max(*equity);
        Some(1.0 - equity / *peak)
    };
    equity.iter().scan(initial_capital, fall).collect()
}

/// The mean and the sample standard deviation of the simple returns, if there are two or more.
#[inline]
pub fn mean_and_deviation(initial_capital: f64, equity: &[f64]) -> Option<(f64, f64)> {
    let [first, _, ..] = equity else { return None };
    // Measuring from one of the returns makes the deviation of equal returns exactly zero.
    let origin = first / initial_capital;
    let (mut sums, mut squares) = ([0.0; LANES], [0.0; LANES]);
    // Dividing in a loop of its own lets the compiler vectorise both loops.
    for (before, after) in equity.chunks(BATCH).zip(equity[1..].chunks(BATCH)) {
        let mut changes = [0.0; BATCH];
        for (change, (before, after)) in changes.iter_mut().zip(before.iter().zip(after)) {
            *change = after / before - origin;
        }
        for changes in changes.as_chunks::<LANES>().0 {
            sums = std::array::from_fn(|lane| sums[lane] + changes[lane]);
            squares = std::array::from_fn(|lane| squares[lane] + changes[lane] * changes[lane]);
        }
    }
    let (sum, squares, count) =
        (sums.iter().sum::<f64>(), squares.iter().sum::<f64>(), equity.len() as f64);
    let variance = (squares - sum * sum / count) / (count - 1.0);
    Some((origin - 1.0 + sum / count, variance.max(0.0).sqrt()))
}

/// The largest [`drawdown`].
#[inline]
pub fn max_drawdown(initial_capital: f64, equity: &[f64]) -> f64 {
    let walk = |(peak, lowest): (f64, f64), equity: &f64| {
        let peak = higher(peak, *equity);
        (peak, lower(lowest, equity / peak))
    };
    let (blocks, rest) = equity.as_chunks();
    // If even a fall from the block's high to its low would be no new maximum, the block is skipped.
    let skim = |(peak, lowest), block| {
        let (low, high) = bounds(block);
        let high = higher(high, peak);
        if low > 0.0 && low / high >= lowest {
            (high, lowest)
        } else {
            block.iter().fold((peak, lowest), walk)
        }
    };
    1.0 - rest.iter().fold(blocks.iter().fold((initial_capital, 1.0), skim), walk).1
}

// Inlined, it shares its loads with the walk and is not vectorised.
#[inline(never)]
fn bounds(block: &[f64; 32]) -> (f64, f64) {
    let (mut lows, mut highs) = ([f64::MAX; 4], [f64::MIN; 4]);
    for values in block.as_chunks::<4>().0 {
        lows = std::array::from_fn(|lane| lower(lows[lane], values[lane]));
        highs = std::array::from_fn(|lane| higher(highs[lane], values[lane]));
    }
    (lows.into_iter().fold(f64::MAX, lower), highs.into_iter().fold(f64::MIN, higher))
}

// Unlike `f64::max` and `f64::min`, these are one instruction each.
#[inline]
fn higher(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline]
fn lower(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}
