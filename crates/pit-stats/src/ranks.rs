//! Ranks, and the correlation between two sets of them.

/// Each value's rank from 1. Equal values share the mean of their ranks.
///
/// ```
/// assert_eq!(pit_stats::ranks::ranks(&[7.0, 3.0, 7.0]), [2.5, 1.0, 2.5]);
/// ```
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<(f64, usize)> = values.iter().copied().zip(0..).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for tied in order.chunk_by(|a, b| a.0 == b.0) {
        let rank = below as f64 + (tied.len() + 1) as f64 / 2.0;
        tied.iter().for_each(|(_, place)| ranks[*place] = rank);
        below += tied.len();
    }
    ranks
}

/// Spearman's correlation; `None` if either side has only one value.
///
/// ```
/// let spearman = pit_stats::ranks::spearman(&[1.0, 2.0, 3.0], &[0.1, 0.9, 0.4]);
/// assert_eq!(spearman, Some(0.5));
/// ```
pub fn spearman(first: &[f64], second: &[f64]) -> Option<f64> {
    let mean = (first.len() + 1) as f64 / 2.0;
    let [first, second] = [first, second].map(ranks);
    let product = |a: &[f64], b: &[f64]| -> f64 {
        a.iter().zip(b).map(|(a, b)| (a - mean) * (b - mean)).sum()
    };
    let spread = (product(&first, &first) * product(&second, &second)).sqrt();
    (spread > 0.0).then(|| product(&first, &second) / spread)
}
