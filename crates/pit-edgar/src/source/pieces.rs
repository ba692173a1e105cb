//! Cuts a large CSV or JSONL file into pieces, since the table reader holds its input in memory.

use std::io::{BufRead, Read};

use memchr::memchr_iter;
use pit_base::Result;
use pit_input::table::same_name;

use super::{MOST_BYTES, decode, too_large, unreadable};

/// Gives `take` the table in pieces of about `size` bytes, each a table of its own whose rows keep
/// their line numbers. `key` names a column, by which the header is known. A file of another
/// format comes in one piece.
pub(super) fn for_each(
    table: impl BufRead,
    size: u64,
    key: &[&str],
    mut take: impl FnMut(Vec<u8>) -> Result<()>,
) -> Result<()> {
    let mut table = table.take(MOST_BYTES + 1);
    let mut piece = Vec::new();
    (&mut table).take(size).read_to_end(&mut piece).map_err(unreadable)?;
    let heading = heading(&piece, key).map(<[u8]>::to_vec);
    loop {
        match &heading {
            Some(heading) => finish_row(&mut table, &mut piece, !heading.is_empty()),
            None => table.read_to_end(&mut piece).map(drop),
        }
        .map_err(unreadable)?;
        if table.limit() == 0 {
            return Err(too_large());
        }
        let lines = count(b'\n', &piece);
        take(piece)?;
        if table.fill_buf().map_err(unreadable)?.is_empty() {
            return Ok(());
        }
        // Blank lines stand in for the rows that have been read.
        piece = heading.clone().unwrap_or_default();
        piece.resize(piece.len() + lines - count(b'\n', &piece), b'\n');
        (&mut table).take(size).read_to_end(&mut piece).map_err(unreadable)?;
    }
}

/// What every piece must begin with: nothing for JSONL, and for CSV all up to its header's end.
fn heading<'a>(start: &'a [u8], key: &[&str]) -> Option<&'a [u8]> {
    const MOST_LINES: usize = 50;
    if start.starts_with(b"PAR1") || start.iter().take(64).any(|byte| *byte == 0) {
        return None;
    }
    match decode(&start[..start.len().min(64)]).trim_start().chars().next()? {
        '{' => Some(&[]),
        '[' => None,
        _ => {
            let mut end = 0;
            let is_key = |cell: &str| key.iter().any(|name| same_name(cell, name));
            start.split_inclusive(|byte| *byte == b'\n').take(MOST_LINES).find(|line| {
                end += line.len();
                line.ends_with(b"\n") && decode(line).split([',', ';', '\t', '|']).any(is_key)
            })?;
            Some(&start[..end])
        }
    }
}

/// Reads on to the end of a line that, in CSV, is not within quotes.
fn finish_row(table: &mut impl BufRead, piece: &mut Vec<u8>, csv: bool) -> std::io::Result<()> {
    let (mut counted, mut quotes) = (0, 0);
    while table.read_until(b'\n', piece)? > 0 && csv {
        quotes += count(b'"', &piece[counted..]);
        counted = piece.len();
        if quotes % 2 == 0 {
            break;
        }
    }
    Ok(())
}

fn count(byte: u8, bytes: &[u8]) -> usize {
    memchr_iter(byte, bytes).count()
}

#[cfg(test)]
mod tests {
    use pit_input::table::Table;

    /// Each row's line and text, and the number of pieces.
    fn rows(table: &str, size: u64) -> (Vec<(u64, String)>, usize) {
        let (mut rows, mut pieces) = (Vec::new(), 0);
        super::for_each(table.as_bytes(), size, &["key"], |piece| {
            let table = Table::from_bytes("table", piece, &["key", "text"])?;
            let text = table.require(&["text"])?;
            rows.extend((0..table.len()).map(|row| (table.line(row), text.verbatim(row).into())));
            pieces += 1;
            Ok(())
        })
        .unwrap();
        (rows, pieces)
    }

    #[test]
    fn pieces_of_any_size_give_the_rows_and_lines_of_the_whole() {
        let csv = "A title\r\nKey;text\r\n".to_owned()
            + &"1;\"two\r\nlines, \"\"quoted\"\"\"\r\n\r\n2;plain\r\n".repeat(6);
        let jsonl = "{\"key\":1,\"text\":\"one \\\" mark\"}\n".repeat(12);
        for table in [csv, jsonl] {
            let (whole, pieces) = rows(&table, 1 << 20);
            assert_eq!((whole.len(), pieces), (12, 1));
            for size in 20..90 {
                let (parted, pieces) = rows(&table, size);
                assert_eq!(parted, whole, "{size}");
                assert!(pieces > 1);
            }
        }
    }
}
