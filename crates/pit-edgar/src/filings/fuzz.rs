//! A seeded mutation fuzzer over every reader, the merge and the making of text.
//!
//! `PIT_HARNESS_FUZZ_SAMPLES` names another folder of samples.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pit_base::Result;
use pit_release::Salt;

use super::*;
use crate::claim::Rank;
use crate::fetch::folder::Folder;

/// Pieces that mean something to a reader, which random bytes would seldom hit on.
const SPLINTERS: &str = "<DOCUMENT>~</DOCUMENT>~<TEXT>~</TEXT>~<SEC-HEADER>~</SEC-HEADER>~<XML>~\
    <PRIVATE-TO-PUBLIC>\n~<![CDATA[~<!--~<td>~<pre>~<sup>~<script>~&#0;~&#x110000;~&~<~>~|~:~,~\"~\
    -~  ~\n~\r~\t~\0~é~€~\u{feff}~\u{a0}~\u{2028}~null~[]~{}~0~9999~0000~1993~2199~99999999999999999999~-1~60";

/// Reads the files as a build does, and checks what must hold of any row that comes of them.
fn exercise(files: &[Arc<Path>], out: &Path) -> Result<()> {
    let (selection, salt) = (&Selection::new(None, None, &[], &())?, &Salt::default());
    let reader = FilingsReader { selection, zone: None, salt, out, progress: &() };
    let filings = reader.read(files, |_, _| Ok(true))?;
    assert_eq!(filings.iter().count(), filings.count());
    for filing in filings.iter() {
        let (place, filing) = filing.unwrap();
        let (row, source) = filings.load(&filing).unwrap();
        assert_eq!(place, (row.times.index_date, row.row_key));
        let times = row.times;
        assert!(times.filed_date <= times.index_date);
        if let Some(accepted) = times.acceptance_at {
            assert!(pit_calendar::in_new_york(accepted).date() <= times.index_date);
            assert!(times.available_at.is_none_or(|available| accepted <= available));
        }
        assert!(!row.form.is_empty() && !row.company.is_empty());
        assert!(row.co_filers.iter().all(|filer| filer.cik != row.cik));
        assert!(filing.0[0].rank == Rank::Table || !source.text.contains(['\0', '\r']));
    }
    Ok(())
}

#[test]
fn no_mutant_panics_or_gives_an_impossible_row() {
    let splinters: Vec<&str> = SPLINTERS.split('~').collect();
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples");
    let folder = std::env::var("PIT_HARNESS_FUZZ_SAMPLES").map_or(own.clone(), PathBuf::from);
    let scratch = tempfile::tempdir().unwrap();
    let (mut read, mut refused) = (0, 0);
    let samples = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    for sample in samples.map(walkdir::DirEntry::into_path).filter(|it| it.is_file()) {
        let (name, bytes) = (sample.file_name().unwrap(), fs_err::read(&sample).unwrap());
        let mutant = scratch.path().join(name);
        // The others give a page its company, and a table of stamps its filing.
        let files = [&mutant, &own.join("CIK0000000901.json"), &own.join("master.idx")];
        let files = files.map(|file| Arc::from(file.as_path()));
        for mut random in pit_test_support::cases(&name.to_string_lossy(), 100) {
            let bytes = pit_test_support::mutate(&mut random, &bytes, &splinters);
            fs_err::write(&mutant, &bytes).unwrap();
            let outcome = catch_unwind(AssertUnwindSafe(|| {
                let _ = Folder::parse(&crate::source::decode(&bytes));
                exercise(&files, &mutant)
            }));
            match outcome {
                Ok(Ok(())) => read += 1,
                Ok(Err(_)) => refused += 1,
                Err(_) => panic!("the mutant is kept in {:?}", scratch.keep().join(name)),
            }
        }
    }
    println!("{read} mutants read, {refused} refused");
    assert!(read > 0 && refused > 0);
}
