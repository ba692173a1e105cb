//! Seeded rows that use every field, with awkward strings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::civil::{Date, date};
use pit_base::Random;
use pit_release::{
    Arm, ArmRows, Filer, Filing, IndexDay, Plan, Release, ReleaseWriter, Row, RowView, Salt, Times,
    Window,
};

pub(crate) fn march(day: i8) -> Date {
    date(2023, 3, day)
}

/// 1 to 5 March, of which the first three have rows.
pub(crate) fn plan() -> Plan {
    Plan {
        synthetic: true,
        index_days: [
            (march(1), IndexDay::Rows),
            (march(3), IndexDay::Empty),
            (march(4), IndexDay::Empty),
        ]
        .into(),
        ..Plan::of_filings(Window { start: march(1), end: march(5) }, Salt::default())
    }
}

/// Rows in a release's order. Some have a text of about `text_pieces` pieces.
pub(crate) fn filings(count: usize, text_pieces: usize) -> Vec<Filing> {
    const PIECES: [&str; 10] =
        ["Acme", " ", "\"", "\\", "\n", "é", "😀", "\u{1}", "\u{2028}", "\",\"title\":\""];
    let string = |random: &mut Random, most: usize| -> String {
        (0..random.below(most + 1)).map(|_| *random.choose(&PIECES)).collect()
    };
    let random = &mut Random::new(1, "filings");
    let mut filings = Vec::new();
    for number in 0..count {
        let accession = format!("0000000001-23-{number:06}");
        let [event_at, acceptance_at, available_at] = [(); 3].map(|()| {
            let at = jiff::Timestamp::from_second(random.below(4_000_000_000) as i64 - 100_000_000);
            at.ok().filter(|_| random.below(2) == 0)
        });
        let index_date = march(1 + (number % 3) as i8);
        let filer = |random: &mut Random| Filer {
            cik: Some(random.below(2_000_000) as u64).filter(|cik| cik % 4 > 0),
            company: string(random, 4),
        };
        let Filer { cik, company } = filer(random);
        let row = Row {
            row_key: Salt::default().row_key("main", &accession),
            accession: Some(accession),
            story: None,
            cik,
            company,
            co_filers: (0..random.below(4)).map(|_| filer(random)).collect(),
            form: ["8-K", "SC 13G/A"][number % 2].to_owned(),
            items: (0..random.below(3)).map(|_| string(random, 2)).collect(),
            times: Times {
                event_at,
                filed_date: date(2023, 2, 28),
                index_date,
                acceptance_at,
                available_at,
            },
        };
        let text = if number % 5 == 0 { String::new() } else { string(random, 2 * text_pieces) };
        filings.push(Filing { row, text });
    }
    filings.sort_by_key(|filing| (filing.row.times.index_date, filing.row.row_key));
    filings
}

pub(crate) fn shifted(filings: &[Filing]) -> Vec<Filing> {
    let salt = Salt::default();
    let shift = |Filing { row, text }: &Filing| {
        let row_key = salt.row_key("shifted", &row.row_key.to_string());
        let row = Row {
            row_key,
            accession: None,
            times: salt.date_shift().times(row.times),
            ..row.clone()
        };
        Filing { row, text: text.to_uppercase() }
    };
    filings.iter().map(shift).collect()
}

pub(crate) fn writer(root: &Path) -> ReleaseWriter {
    ReleaseWriter::create(root, plan(), vec![Arm::main(), Arm::built_in("shifted").unwrap()])
        .unwrap()
}

pub(crate) fn write(root: &Path, filings: &[Filing]) -> Release {
    let mut writer = writer(root);
    writer.append(vec![filings.to_vec(), shifted(filings)]).unwrap();
    writer.finish().unwrap()
}

pub(crate) fn read_back(rows: &ArmRows) -> Vec<Filing> {
    let filing =
        |(i, row): (usize, RowView)| Filing { row: row.to_row(), text: rows.text(i).unwrap() };
    rows.iter().enumerate().map(filing).collect()
}

/// Every file under `root`, by its path from there.
pub(crate) fn files(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in std::fs::read_dir(root).unwrap().flatten() {
        let (name, path) = (PathBuf::from(entry.file_name()), entry.path());
        if path.is_dir() {
            found.extend(files(&path).into_iter().map(|(inner, bytes)| (name.join(inner), bytes)));
        } else {
            found.insert(name, std::fs::read(path).unwrap());
        }
    }
    found
}
