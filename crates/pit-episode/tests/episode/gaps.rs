//! Which rows a gap is over, and its arithmetic. Coverage is tested in pit-stats.

use pit_episode::scoring::{NoInterval, Picker, RowGap};

use crate::*;

/// Picks each row at its first knowable session, if `picks` gives it a choice.
fn decisions(
    first: &[Option<u32>],
    count: usize,
    picks: impl Fn(usize) -> Option<Choice>,
) -> Vec<Vec<Choice>> {
    let at = |session| {
        (0..first.len()).filter(|&row| first[row] == Some(session)).filter_map(&picks).collect()
    };
    (0..count as u32).map(at).collect()
}

#[test]
fn clocks_are_compared_over_the_rows_that_both_could_trade() {
    let bars = bars(&[
        ("A", &[100.0, 110.0, 99.0, 99.0]),
        ("B", &[10.0, 0.0, 10.0, 10.0]),
        ("C", &[10.0; 4]),
    ]);
    let scorer = load(&bars, TICKERS, json!({})).unwrap();
    let sessions = sessions(2);
    // A counts, and so does C, which nobody picks. The late clock has no bar for B and never sees
    // the fourth row; the fifth is only there to be read.
    let rows = [(1, 0), (2, 0), (3, 0), (1, 1)].map(|(cik, day)| row(cik, sessions[day], day));
    let rows = [&rows[..], &[row(1, date(2023, 3, 3), 9)]].concat();
    let rows = arm(&rows);
    let scope = scope(&rows, &sessions);
    let early = [Some(0), Some(0), Some(0), Some(1), Some(0)];
    let late = [Some(1), Some(1), Some(1), None, Some(0)];
    let picks = |first| {
        trade(&scorer, scope, &decisions(first, 2, |row| (row != 2).then(|| long(row)))).picks
    };
    let (early_picks, late_picks) = (picks(&early), picks(&late));
    let cells = [
        Picker { first_knowable: &early, repeats: vec![&early_picks] },
        Picker { first_knowable: &late, repeats: vec![&late_picks] },
    ];
    let gap = scorer.row_gap(scope, cells.each_ref(), None, None);
    assert_near(gap.overall.mean, (0.1 - -0.1) / 2.0);
    let too_few = NoInterval::TooFewSessions { sessions: 2, needed: 20 };
    assert_eq!((gap.overall.rows, gap.overall.no_interval), (2, Some(too_few)));
}

/// A stock that rises or falls by 1% a day. In `main` the agent knows which until session 30.
fn memory_until_the_cutoff() -> [RowGap; 2] {
    let sessions = sessions(60);
    let rises = |day: usize| !day.is_multiple_of(3);
    let mut prices = vec![100.0];
    (0..60).for_each(|day| prices.push(prices[day] * if rises(day) { 1.01 } else { 0.99 }));
    let scorer = load(&bars(&[("A", &prices)]), TICKERS, json!({})).unwrap();
    let rows: Vec<Row> = (0..60).map(|day| row(1, sessions[day], day)).collect();
    let first: Vec<_> = (0..60).map(Some).collect();
    let blind = decisions(&first, 60, |row| Some(long(row)));
    let knowing = decisions(&first, 60, |row| {
        Some(if row < 30 && !rises(row) { short(row) } else { long(row) })
    });
    let rows = arm(&rows);
    let scope = scope(&rows, &sessions);
    let [blind, knowing] = [blind, knowing].map(|it| trade(&scorer, scope, &it).picks);
    let [blind, knowing] =
        [&blind, &knowing].map(|picks| Picker { first_knowable: &first, repeats: vec![picks; 2] });
    [&blind, &knowing].map(|other| scorer.row_gap(scope, [&knowing, other], Some(30), None))
}

#[test]
fn memory_shows_before_the_cutoff_and_not_after() {
    let [redacted, shifted] = memory_until_the_cutoff();
    assert_near(redacted.overall.mean, 10.0 * 0.02 / 60.0);
    let split = redacted.cutoff.as_ref().unwrap();
    assert_near(split.after.mean, 0.0);
    assert_near(split.before_less_after.mean, 10.0 * 0.02 / 30.0);
    assert!(redacted.overall.interval.unwrap().low > 0.0);

    let same = shifted.overall.interval.unwrap();
    assert_eq!((same.low, same.high), (0.0, 0.0));
}
