//! Why data give no statistic, and the checks that find it out.

/// A spread below this share of the values' own size is taken for rounding error.
const ROUNDING: f64 = 1e-9;
/// Beyond this, sums of fourth powers could overflow.
const LARGEST: f64 = 1e60;

/// Why a statistic has no value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Undefined {
    /// There are too few observations, or too few series to compare.
    TooFew { found: usize, needed: usize },
    /// The observations cluster in too few effective blocks. `found` is rounded down.
    TooFewBlocks { found: usize, needed: usize },
    /// The series does not vary.
    Flat,
    /// A regressor is constant, or a linear combination of the others.
    Collinear,
    /// The regressors leave no residual to estimate an error from.
    PerfectFit,
    /// A value is NaN, infinite or too large to compute with.
    NotFinite,
    /// Series that are paired by position differ in length.
    UnequalLengths,
}

pub(crate) fn require_count(found: usize, needed: usize) -> Result<(), Undefined> {
    if found < needed { Err(Undefined::TooFew { found, needed }) } else { Ok(()) }
}

pub(crate) fn require_finite(values: &[f64]) -> Result<(), Undefined> {
    if values.iter().all(|value| value.abs() < LARGEST) {
        Ok(())
    } else {
        Err(Undefined::NotFinite)
    }
}

/// Each series must be finite and `length` long.
pub(crate) fn require_aligned(
    series: &[impl AsRef<[f64]>],
    length: usize,
) -> Result<(), Undefined> {
    series.iter().map(AsRef::as_ref).try_for_each(|values| {
        if values.len() == length { require_finite(values) } else { Err(Undefined::UnequalLengths) }
    })
}

/// Whether `spread` is no more than the rounding error of values as large as `size`.
pub(crate) fn is_rounding(spread: f64, size: f64) -> bool {
    spread <= ROUNDING * size
}
