use jiff::civil::date;
use pit_calendar::{in_new_york, nyse};
use pit_input::table::Table;
use pit_release::{Release, Selection};

use super::*;

fn generated(recipe: Recipe) -> (tempfile::TempDir, Generated) {
    let folder = tempfile::tempdir().unwrap();
    let generated = generate(&recipe, folder.path()).unwrap();
    (folder, generated)
}

#[test]
fn the_seed_decides_every_byte() {
    let digests = |seed| {
        let (_folder, made) =
            generated(Recipe { seed, end: date(2023, 1, 6), ..Recipe::default() });
        let release = Release::open(&made.release).unwrap();
        assert!(release.is_synthetic());
        (release.content_digest(), pit_base::Digest::of_file(&made.bars).unwrap())
    };
    let (first, other) = (digests(1), digests(2));
    assert_eq!(first, digests(1));
    assert!(first.0 != other.0 && first.1 != other.1);
}

#[test]
fn the_news_survives_in_every_arm_and_the_filer_only_where_it_should() {
    let (_folder, made) = generated(Recipe { end: date(2023, 1, 13), ..Recipe::default() });
    let loaded = Release::open(&made.release).unwrap().load(&Selection::default()).unwrap();
    assert_eq!(loaded.arms().len(), 3);
    for Planted { row, jump, .. } in &made.filings {
        let position = loaded.main().position(row.row_key).unwrap();
        for arm in loaded.arms() {
            let text = arm.text(position).unwrap();
            assert!(text.starts_with("SYNTHETIC"), "{text}");
            assert_eq!(
                (text.contains(GOOD_NEWS), text.contains(BAD_NEWS)),
                (*jump > 0.0, *jump < 0.0)
            );
            let short_name = row.company.split(' ').next().unwrap();
            assert_eq!(text.contains(short_name), !arm.arm().hides_identity, "{text}");
        }
    }
}

#[test]
fn the_price_moves_between_the_opens_around_acceptance_and_not_after() {
    let (_folder, made) =
        generated(Recipe { companies: 200, filings_per_day: 10, ..Recipe::default() });
    let bars = Table::read(&made.bars, &[]).unwrap();
    let opens = bars.require(&["open"]).unwrap().numbers().unwrap();
    let dates = bars.require(&["date"]).unwrap().dates().unwrap();
    let sessions = opens.len() / 201;

    // The slope of each day's return on the planted jump, for three days around it.
    let (mut products, mut squares, mut after_the_bell) = ([0.0; 3], 0.0, 0);
    for Planted { row, jump, company } in &made.filings {
        let accepted = row.times.acceptance_at.unwrap();
        assert!((6..22).contains(&in_new_york(accepted).hour()));
        after_the_bell += usize::from(accepted > nyse::opening_bell(row.times.filed_date));
        let known =
            dates[..sessions].partition_point(|day| nyse::opening_bell(day.unwrap()) <= accepted);
        for (lag, product) in products.iter_mut().enumerate() {
            let at = (1 + company) * sessions + known + lag - 1;
            *product += jump * (opens[at].unwrap() / opens[at - 1].unwrap() - 1.0);
        }
        squares += jump * jump;
    }
    for (product, expected) in products.iter().zip([0.0, 1.0, 0.0]) {
        assert!((product / squares - expected).abs() < 0.1, "{products:?} over {squares}");
    }
    assert!((0.6..0.73).contains(&(after_the_bell as f64 / made.filings.len() as f64)));
}
