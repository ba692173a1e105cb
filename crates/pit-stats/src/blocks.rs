//! Blocks of consecutive sessions, long enough to be nearly independent of each other.

use crate::undefined::Undefined;

/// With fewer effective blocks, a variance would rest on too few returns to be trusted.
pub(crate) const MIN_BLOCKS: usize = 5;

/// The usual length of a block: the cube root of the sessions, rounded up.
pub(crate) fn cube_root_length(sessions: usize) -> usize {
    1 + (1..).take_while(|root| root * root * root < sessions).count()
}

/// The sums of `values` over as many disjoint blocks of at least `length` as fit, which differ in
/// length by at most one.
pub(crate) fn sums(values: &[f64], length: usize) -> Vec<f64> {
    let blocks = values.len() / length;
    let start = |block: usize| block * values.len() / blocks;
    (0..blocks).map(|block| values[start(block)..start(block + 1)].iter().sum()).collect()
}

/// The effective number of blocks that hold these `counts` of observations, by Kish's formula for
/// the effective sample size: (Σn)²/Σn². Equally full blocks each count as one.
pub(crate) fn effective(counts: &[f64]) -> f64 {
    let total: f64 = counts.iter().sum();
    if total > 0.0 { total * total / crate::moments::dot(counts, counts) } else { 0.0 }
}

/// One less than the `effective` blocks, if there are enough.
pub(crate) fn degrees_of_freedom(effective: f64) -> Result<f64, Undefined> {
    if effective < MIN_BLOCKS as f64 {
        return Err(Undefined::TooFewBlocks { found: effective as usize, needed: MIN_BLOCKS });
    }
    Ok(effective - 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cube_is_not_rounded_up() {
        assert_eq!([1, 8, 9, 64, 65, 1000, 2520].map(cube_root_length), [1, 2, 3, 4, 5, 10, 14]);
    }

    #[test]
    fn blocks_share_out_the_remainder() {
        assert_eq!(sums(&[1.0; 11], 3), [3.0, 4.0, 4.0]);
    }
}
