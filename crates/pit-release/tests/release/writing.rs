use pit_release::{Arm, ReleaseWriter, Salt, Times};
use tempfile::tempdir;

use crate::sample::{files, filings, march, plan, shifted, write, writer};

#[test]
fn bytes_do_not_depend_on_the_folder_or_the_batches() {
    let (first, second, all) = (tempdir().unwrap(), tempdir().unwrap(), filings(40, 10));
    write(first.path(), &all);
    let mut writer = writer(second.path());
    for some in all.chunks(7) {
        writer.append(vec![some.to_vec(), shifted(some)]).unwrap();
    }
    writer.finish().unwrap();
    assert!(files(first.path()) == files(second.path()));
}

#[test]
fn the_corpus_version_covers_the_main_arm_alone() {
    let (folder, all) = (tempdir().unwrap(), filings(5, 10));
    let both = write(&folder.path().join("both"), &all);
    let mut writer =
        ReleaseWriter::create(&folder.path().join("main"), plan(), vec![Arm::main()]).unwrap();
    writer.append(vec![all.clone()]).unwrap();
    let main = writer.finish().unwrap();
    assert_eq!(both.corpus_version(), main.corpus_version());
    assert_ne!(both.content_digest(), main.content_digest());
    assert_ne!(
        both.corpus_version(),
        write(&folder.path().join("fewer"), &all[1..]).corpus_version()
    );
}

#[test]
fn an_earlier_release_stays_whole_until_the_new_one_is() {
    let (folder, all) = (tempdir().unwrap(), filings(9, 10));
    let root = folder.path().join("release");
    write(&root, &all);
    let earlier = files(folder.path());
    let mut unfinished = writer(&root);
    unfinished.append(vec![all[..5].to_vec(), shifted(&all[..5])]).unwrap();
    assert_eq!(files(&root).len(), earlier.len());
    drop(unfinished);
    assert!(files(folder.path()) == earlier);

    write(&root, &all[..1]).check_files().unwrap();
    assert_eq!(files(folder.path()).len(), 5);
}

#[test]
fn nothing_but_a_release_is_ever_replaced() {
    for (is_release, file, expected) in [
        (false, "notes.txt", "is not a release"),
        (false, "manifest.json", "is not a release"),
        (true, "receipt.json", "would delete `receipt.json`"),
        (true, "main/notes.txt", "would delete `main/notes.txt`"),
        (true, "bars/2023-03-01.parquet", "would delete `bars/2023-03-01.parquet`"),
    ] {
        let folder = tempdir().unwrap();
        if is_release {
            write(folder.path(), &filings(1, 0));
        }
        pit_base::atomic::write(&folder.path().join(file), "{}").unwrap();
        let error = ReleaseWriter::create(folder.path(), plan(), vec![Arm::main()]).err().unwrap();
        assert!(error.cause().contains(expected), "{error}");
    }
}

#[test]
fn rows_that_would_make_a_bad_release_are_refused() {
    let error_after = |spoil: fn(&mut [pit_release::Filing])| {
        let (folder, mut all) = (tempdir().unwrap(), filings(2, 0));
        spoil(&mut all);
        let mut writer = ReleaseWriter::create(folder.path(), plan(), vec![Arm::main()]).unwrap();
        writer.append(vec![all]).and_then(|()| writer.finish()).unwrap_err().to_string()
    };
    assert!(error_after(|all| all.reverse()).contains("out of order"));
    assert!(
        error_after(|all| all[1].row.times.index_date = march(6)).contains("outside the window")
    );
    assert!(
        error_after(|all| all[1].row.row_key = all[0].row.row_key)
            .contains("two rows have the key")
    );
    let fraction =
        error_after(|all| all[0].row.times.event_at = jiff::Timestamp::from_millisecond(1).ok());
    assert!(fraction.contains("not a whole second"));
}

#[test]
fn a_filing_cannot_be_available_before_acceptance_or_long_before_filing() {
    let cause = |accepted: &str, available: &str| {
        let (acceptance_at, available_at) = (accepted.parse().ok(), available.parse().ok());
        let (filed_date, index_date) = (march(10), march(10));
        let times = Times { event_at: None, filed_date, index_date, acceptance_at, available_at };
        times.check("X").err().map(|error| error.cause().to_owned())
    };
    assert_eq!(cause("2023-03-10T12:00:00Z", "2023-03-10T12:00:00Z"), None);
    assert_eq!(cause("", "2023-03-09T22:30:00Z"), None);
    assert!(cause("", "2023-03-09T22:29:59Z").is_some());
    assert_eq!(
        cause("", "2023-03-03T04:59:59Z").unwrap(),
        "X is said to be available at 2023-03-03T04:59:59Z, before it was filed, on 2023-03-10"
    );
    let early = cause("2023-03-10T12:00:00Z", "2023-03-10T11:59:59Z").unwrap();
    assert!(early.ends_with("before EDGAR accepted it, at 2023-03-10T12:00:00Z"));
}

#[test]
fn no_shift_leaves_a_day_of_the_year_in_place() {
    for salt in 0..600 {
        let shift = Salt(salt.to_string()).date_shift();
        for day in (2020..2024).map(|year| march(1).with().year(year).build().unwrap()) {
            let moved = shift.date(day);
            assert!(moved.weekday() == day.weekday() && moved.year() >= day.year() + 3);
            assert_ne!((moved.month(), moved.day()), (3, 1));
        }
    }
}
