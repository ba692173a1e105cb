use jiff::Timestamp;
use jiff::civil::Date;
use pit_base::canonical;
use pit_release::{ArmRows, DateShift, Filing, Format, Release, Salt, Selection, Story};
use serde_json::json;
use tempfile::tempdir;

use crate::sample::{filings, march, read_back, shifted, write};

#[test]
fn both_formats_give_back_what_was_written() {
    let mut many = filings(300, 20);
    // Texts longer than the reader's buffer, which also fill several row groups.
    for filing in many.iter_mut().step_by(40) {
        filing.text = format!("{} ", filing.row.row_key).repeat(30_000);
    }
    let folder = tempdir().unwrap();
    write(folder.path(), &many);
    let release = Release::open(folder.path()).unwrap();
    for format in [Format::Jsonl, Format::Parquet] {
        let loaded = release.load(&Selection { format, ..Selection::default() }).unwrap();
        let (main, moved) = (loaded.arm("main").unwrap(), loaded.arm("shifted").unwrap());
        assert!(read_back(main) == many && read_back(moved) == shifted(&many));
        assert!(
            main.iter().enumerate().all(|(at, row)| row.to_row() == moved.true_row(at).to_row())
        );
        assert_eq!((main.shift(), moved.shift()), (DateShift::NONE, Salt::default().date_shift()));
        for (position, filing) in many.iter().enumerate() {
            assert_eq!(main.has_text(position), !filing.text.is_empty());
            assert_eq!(main.position(filing.row.row_key), Some(position));
            assert_eq!(moved.position(filing.row.row_key), None);
        }
    }
}

#[test]
fn lines_are_canonical_json_that_a_general_parser_reads_alike() {
    let (folder, all) = (tempdir().unwrap(), filings(90, 10));
    write(folder.path(), &all);
    let text = std::fs::read_to_string(folder.path().join("main/2023-03-01.jsonl")).unwrap();
    assert_eq!(text.lines().count(), 30);
    for (line, filing) in text.lines().zip(&all) {
        let value: serde_json::Value = serde_json::from_str(line).unwrap();
        assert_eq!(canonical::to_string(&value), line);
        assert_eq!(value["title"], filing.row.title());
        assert_eq!(&Filing::from_json(value).unwrap(), filing);
    }
}

#[test]
fn a_bad_row_in_json_is_refused_by_its_key() {
    let error_with = |key: &str, value| {
        let mut row = serde_json::to_value(filings(1, 0)[0].row.json()).unwrap();
        row.as_object_mut().unwrap().remove("form");
        row[key] = value;
        Filing::from_json(row).unwrap_err().to_string()
    };
    assert_eq!(error_with("cik", json!(null)), "missing key `form`");
    assert_eq!(error_with("from", json!("4")), "unknown key `from`\n  hint: did you mean `form`?");
    assert_eq!(error_with("co_filers", json!([{}])), "`co_filers[0]`: missing key `company`");
}

#[test]
fn a_selection_reads_only_its_days_and_keeps_only_its_forms() {
    let (folder, all) = (tempdir().unwrap(), filings(30, 10));
    let release = write(folder.path(), &all);
    for format in [Format::Jsonl, Format::Parquet] {
        std::fs::remove_file(folder.path().join(format!("main/2023-03-01.{format}"))).unwrap();
        let (arms, forms) = (vec!["shifted".to_owned()], vec!["8-K".to_owned()]);
        let selection =
            Selection { arms, forms, start: Some(march(2)), end: Some(march(3)), format };
        let loaded = release.load(&selection).unwrap();
        let mut wanted = all.clone();
        wanted.retain(|filing| filing.row.form == "8-K" && filing.row.times.index_date > march(1));
        let [rows] = loaded.arms() else { panic!("one arm was selected") };
        assert_eq!(read_back(rows), shifted(&wanted));
        assert_eq!(rows.index_days(), [(march(2), false), (march(3), true)]);
    }
}

#[test]
fn a_bad_selection_says_what_is_wrong() {
    let folder = tempdir().unwrap();
    let release = write(folder.path(), &filings(6, 0));
    let list = |words: &[&str]| words.iter().map(|word| word.to_string()).collect();
    let all = Selection::default;
    for (selection, expected) in [
        (
            Selection { arms: list(&["shifed"]), ..all() },
            "no arm `shifed`\n  hint: did you mean `shifted`?",
        ),
        (Selection { arms: list(&["blind"]), ..all() }, "with `blind` among its `--arms`"),
        (
            Selection { forms: list(&["8-K", "8-k"]), ..all() },
            "the form `8-k`\n  hint: did you mean `8-K`?",
        ),
        (
            Selection { end: Some(march(6)), ..all() },
            "`end` 2023-03-06 is outside the release, which covers 2023-03-01 to 2023-03-05",
        ),
        (
            Selection { start: Some(march(3)), end: Some(march(2)), ..all() },
            "ends before it starts",
        ),
    ] {
        let error = release.load(&selection).unwrap_err();
        assert!(error.to_string().contains(expected) && error.exit_code() == 2, "{error}");
    }
}

#[test]
fn the_summary_counts_rows_stamps_text_and_coverage() {
    let (folder, all) = (tempdir().unwrap(), filings(30, 10));
    let summary = write(folder.path(), &all).summarize().unwrap();
    let count = |test: fn(&Filing) -> bool| all.iter().filter(|filing| test(filing)).count();
    assert_eq!(summary["arms_loaded"], json!({"main": 30, "shifted": 30}));
    assert_eq!(summary["distinct_ids"], 30);
    assert_eq!(summary["clocks"]["event_at"], count(|filing| filing.row.times.event_at.is_some()));
    assert_eq!(summary["text"]["rows_with_text"], count(|filing| !filing.text.is_empty()));
    assert_eq!(summary["text"]["status"], "partial");
    let partitions = json!({"days": 5, "complete": 1, "partial": 2, "empty": 1, "missing": 1});
    assert_eq!(summary["partitions"], partitions);
}

#[test]
fn rows_in_memory_need_keys_of_their_own() {
    let all = filings(4, 10);
    assert_eq!(read_back(&ArmRows::in_memory(all.clone(), Vec::new()).unwrap()), all);
    let error = ArmRows::in_memory([&all[..], &all[..1]].concat(), Vec::new()).unwrap_err();
    assert!(error.cause().starts_with("two rows have the key"));
}

#[test]
fn rows_in_memory_keep_what_no_release_holds() {
    let mut all = filings(6, 10);
    all[0].row.accession = Some("000000000123000001".to_owned());
    all[1].row.accession = Some("9999999999-99-999999".to_owned());
    (all[0].row.cik, all[1].row.cik, all[2].row.cik) = (Some(0), Some(u64::MAX), None);
    (all[0].row.times.filed_date, all[1].row.times.filed_date) = (Date::MIN, Date::MAX);
    let before_1970 = "1969-12-31T23:59:58.25Z".parse().unwrap();
    for (filing, at) in all.iter_mut().zip([Timestamp::MIN, Timestamp::MAX, before_1970]) {
        filing.row.times.event_at = Some(at);
    }
    let (symbols, source) = (vec!["B".to_owned(), "A".to_owned()], Some(String::new()));
    all[3].row.story = Some(Box::default());
    all[4].row.story =
        Some(Box::new(Story { title: "T".into(), symbols, source, story_id: Some("7".into()) }));
    assert_eq!(read_back(&ArmRows::in_memory(all.clone(), Vec::new()).unwrap()), all);
}
