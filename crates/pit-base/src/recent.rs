//! A cache of the few large values that were used last.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use crate::Result;

/// So many values stay whatever their size, so that two can be read side by side.
const FEWEST: usize = 2;
/// Few enough to look through one by one.
const MOST: usize = 256;

/// Values up to a total size. The one that was used longest ago makes way.
pub struct Recent<K, V> {
    most_bytes: usize,
    /// Each with its size, from the one that was used last.
    values: Mutex<VecDeque<(K, Arc<V>, usize)>>,
}

impl<K: PartialEq, V> Recent<K, V> {
    pub fn within(most_bytes: usize) -> Self {
        Self { most_bytes, values: Mutex::default() }
    }

    /// The value of `key`. If it is not there, `make` gives it with its size in bytes.
    pub fn get_or_make(&self, key: K, make: impl FnOnce() -> Result<(V, usize)>) -> Result<Arc<V>> {
        let lock = || self.values.lock().unwrap_or_else(PoisonError::into_inner);
        let mut values = lock();
        if let Some(place) = values.iter().position(|(other, ..)| *other == key) {
            values.make_contiguous()[..=place].rotate_right(1);
            return Ok(values[0].1.clone());
        }
        // Other threads need not wait while it is made.
        drop(values);
        let (value, bytes) = make()?;
        let (value, mut values) = (Arc::new(value), lock());
        values.push_front((key, value.clone(), bytes));
        let totals = values.iter().scan(0, |total, (.., bytes)| {
            *total += bytes;
            Some(*total)
        });
        let fitting = totals.take_while(|total| *total <= self.most_bytes).count();
        values.truncate(fitting.clamp(FEWEST, MOST));
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The keys whose values had to be made, when each weighs `bytes` in a cache of 30.
    fn misses(keys: &str, bytes: usize) -> String {
        let (recent, mut made) = (Recent::within(30), String::new());
        for key in keys.chars() {
            let make = || {
                made.push(key);
                Ok((key, bytes))
            };
            assert_eq!(*recent.get_or_make(key, make).unwrap(), key);
        }
        made
    }

    #[test]
    fn the_value_used_longest_ago_makes_way() {
        assert_eq!(misses("abcadacb", 10), "abcdb");
    }

    #[test]
    fn two_values_stay_however_large() {
        assert_eq!(misses("ababca", 1000), "abca");
    }
}
