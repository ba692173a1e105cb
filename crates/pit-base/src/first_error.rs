//! Parallel work whose error does not depend on the threads.

use rayon::iter::ParallelIterator;

use crate::Result;

/// All the values, or the first error in order. Rayon's own `collect` gives whichever came soonest.
pub fn all_or_first_error<T: Send>(
    results: impl ParallelIterator<Item = Result<T>>,
) -> Result<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use rayon::prelude::*;

    use super::*;
    use crate::Error;

    #[test]
    fn a_slow_early_error_wins_over_a_quick_late_one() {
        let work = |number: u32| {
            std::thread::sleep(Duration::from_millis(if number == 0 { 50 } else { 0 }));
            if number == 0 { Ok(number) } else { Err(Error::new(number.to_string())) }
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
        let found = pool.install(|| all_or_first_error((0..64).into_par_iter().map(work)));
        assert_eq!(found.unwrap_err().to_string(), "1");
    }
}
