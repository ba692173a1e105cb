use std::collections::BTreeMap;

use super::*;
use crate::Random;

fn sorted(records: &[(usize, String)], run_bytes: usize) -> Sorted<usize, String> {
    let beside = Sorter::beside(&std::env::temp_dir().join("out")).unwrap();
    let mut sorter = Sorter { run_bytes, ..beside };
    records.iter().for_each(|(key, value)| sorter.push(*key, value).unwrap());
    sorter.finish().unwrap()
}

#[test]
fn any_number_of_runs_gives_what_a_stable_sort_in_memory_does() {
    let mut random = Random::new(1, "sort");
    for (count, keys) in [(0, 1), (1, 1), (2000, 3), (2000, 300)] {
        let record = |number: usize| {
            let length = if random.below(200) == 0 { 20_000 } else { random.below(60) };
            (1 + 2 * random.below(keys), format!("{number:length$}"))
        };
        let records: Vec<_> = (0..count).map(record).collect();
        let mut in_order = records.clone();
        in_order.sort_by_key(|(key, _)| *key);
        let mut groups = BTreeMap::<usize, Vec<String>>::new();
        records.iter().for_each(|(key, it)| groups.entry(*key).or_default().push(it.clone()));

        for run_bytes in [1, 30_000, RUN_BYTES] {
            let sorted = sorted(&records, run_bytes);
            assert!(sorted.iter().collect::<Result<Vec<_>>>().unwrap() == in_order);
            assert!(
                sorted.groups().collect::<Result<Vec<_>>>().unwrap()
                    == Vec::from_iter(groups.clone())
            );
            for key in 0..=2 * keys {
                assert!(sorted.get(&key).unwrap() == groups.get(&key).cloned().unwrap_or_default());
            }
        }
    }
}

#[test]
fn a_group_past_its_limit_is_an_error() {
    let sorted = sorted(&[7, 5, 7, 5, 7].map(|key| (key, String::new())), RUN_BYTES);
    let mut groups = sorted.groups_of_at_most(2, |key| Error::new(key.to_string()));
    assert_eq!(groups.next().unwrap().unwrap().1.len(), 2);
    assert_eq!(groups.next().unwrap().unwrap_err().cause(), "7");
}
