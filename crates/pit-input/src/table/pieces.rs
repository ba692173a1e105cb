//! A table that may not fit in memory, as a run of small ones whose rows keep their line numbers.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use pit_base::{Error, Result, interrupt};
use serde::de::IgnoredAny;

use super::cells::{MAX_BYTES, Table, too_large};
use super::decode::{Decoding, PARQUET};
use super::{delimited, json, parquet, parquet_columns};
use crate::gzip;

/// Memory does not grow with a file that is read in pieces, so this only stops a runaway one.
pub(super) const MOST_GIB: u64 = 64;

pub(super) struct Cutting {
    /// Whoever takes the pieces may change it for those to come.
    pub(super) piece_bytes: Cell<usize>,
    /// Of the whole file, unpacked.
    pub(super) most_gib: u64,
    /// A table of bars has short cells, and is of no use if a vendor's reply is cut between its pages.
    pub(super) is_of_bars: bool,
}

/// Some rows of a file. Text is parsed apart from the cutting, so that another thread can do it.
pub(super) enum Piece {
    Text { bytes: Vec<u8>, lines_left_out: usize },
    Parsed(Table),
}

/// Takes a piece, and says whether it wants the next.
type Take<'a> = dyn FnMut(Piece) -> Result<ControlFlow<()>> + 'a;

impl Piece {
    pub(super) fn into_table(self, path: &Path, known: &[&str]) -> Result<Table> {
        let table = match self {
            Self::Parsed(table) => table,
            Self::Text { bytes, lines_left_out } => Table::parse(bytes, known, Decoding::CURRENT)
                .map_err(|error| error.lines_later(lines_left_out as u64).in_file(path))?
                .lines_later(lines_left_out as u32),
        };
        Ok(Table { path: PathBuf::from(path), ..table })
    }
}

impl Table {
    /// Like [`read`](Self::read), for a file of up to 64 GiB unpacked. A JSON file that is
    /// not one object a line comes in one piece. How a column is spelled is judged in each piece.
    pub fn for_each_piece(
        path: &Path,
        known: &[&str],
        mut take: impl FnMut(Self) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let piece_bytes = Cell::new(8 << 20);
        let cutting = Cutting { piece_bytes, most_gib: MOST_GIB, is_of_bars: false };
        cut(path, known, &cutting, &mut |piece| {
            interrupt::check()?;
            take(piece.into_table(path, known)?)
        })
    }
}

pub(super) fn cut(path: &Path, known: &[&str], cutting: &Cutting, take: &mut Take) -> Result<()> {
    let mut read = || {
        let file = fs_err::File::open(path)?.into_file();
        if file.metadata()?.len() > cutting.most_gib << 30 {
            return Err(past_limit(cutting.most_gib));
        }
        let mut file = BufReader::new(file);
        match file.fill_buf()? {
            start if start.starts_with(PARQUET) => {
                let mut take = |table| take(Piece::Parsed(table));
                let read = if cutting.is_of_bars {
                    parquet_columns::for_each_piece
                } else {
                    parquet::for_each_piece
                };
                read(file.into_inner(), &cutting.piece_bytes, &mut take)
            }
            _ => of_text(gzip::unpacked(file)?, known, cutting, take),
        }
    };
    read().map_err(|error| error.in_file(path))
}

fn of_text(source: impl BufRead, known: &[&str], cutting: &Cutting, take: &mut Take) -> Result<()> {
    /// For the heading, and for the rest of the last row.
    const SPARE_BYTES: usize = 1 << 12;
    let Cutting { ref piece_bytes, most_gib, is_of_bars } = *cutting;
    let mut source = source.take((most_gib << 30) + 1);
    let (mut piece, mut lines_left_out) = (Vec::new(), 0);
    (&mut source).take(piece_bytes.get() as u64).read_to_end(&mut piece).map_err(unreadable)?;
    let is_cut = piece.len() == piece_bytes.get();
    let heading = is_cut.then(|| heading(&piece, known, is_of_bars)).flatten().map(<[u8]>::to_vec);
    loop {
        let mut rest = (&mut source).take(MAX_BYTES as u64);
        match &heading {
            Some(heading) => finish_row(&mut rest, &mut piece, !heading.is_empty()),
            None => rest.read_to_end(&mut piece).map(drop),
        }
        .map_err(unreadable)?;
        if source.limit() == 0 {
            return Err(past_limit(most_gib));
        }
        if piece.len() > MAX_BYTES {
            return Err(too_large());
        }
        let lines = count(b'\n', &piece);
        let is_done = take(Piece::Text { bytes: piece, lines_left_out })?.is_break();
        if is_done || source.fill_buf().map_err(unreadable)?.is_empty() {
            return Ok(());
        }
        piece = Vec::with_capacity(piece_bytes.get() + SPARE_BYTES);
        piece.extend(heading.iter().flatten());
        lines_left_out += lines - count(b'\n', &piece);
        (&mut source).take(piece_bytes.get() as u64).read_to_end(&mut piece).map_err(unreadable)?;
    }
}

/// What every piece must begin with: nothing for JSONL, and for CSV all up to its header's end.
fn heading<'a>(start: &'a [u8], known: &[&str], is_of_bars: bool) -> Option<&'a [u8]> {
    if start.starts_with(PARQUET) || start.iter().take(64).any(|byte| *byte == 0) {
        return None;
    }
    let text = encoding_rs::UTF_8.decode(start).0;
    if json::is_json(&text) {
        let first = text.trim_start().lines().next()?;
        let is_jsonl = first.starts_with('{') && serde_json::from_str::<IgnoredAny>(first).is_ok();
        return (is_jsonl && !(is_of_bars && json::is_page(first))).then_some(&[]);
    }
    let lines = start.split_inclusive(|byte| *byte == b'\n');
    let length = lines.take(delimited::lines_through_header(&text, known)?).map(<[u8]>::len).sum();
    Some(&start[..length]).filter(|heading| heading.ends_with(b"\n"))
}

/// Reads on to the end of a line that, in CSV, is not within quotes.
fn finish_row(source: &mut impl BufRead, piece: &mut Vec<u8>, csv: bool) -> io::Result<()> {
    let (mut counted, mut quotes) = (0, 0);
    while source.read_until(b'\n', piece)? > 0 && csv {
        quotes += count(b'"', &piece[counted..]);
        counted = piece.len();
        if quotes % 2 == 0 {
            break;
        }
    }
    Ok(())
}

fn count(byte: u8, bytes: &[u8]) -> usize {
    memchr::memchr_iter(byte, bytes).count()
}

fn past_limit(most_gib: u64) -> Error {
    Error::new(format!("a file may hold at most {most_gib} GiB, unpacked"))
        .hint("split a table into several files")
}

fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => Error::new("this file is cut off"),
        _ => Error::new(format!("this file is damaged: {error}")),
    }
    .hint("save or download it again")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each row's line and text, and the number of pieces.
    fn rows(table: &str, size: usize) -> Result<(Vec<(u64, String)>, usize)> {
        let (mut rows, mut pieces) = (Vec::new(), 0);
        let cutting = Cutting { piece_bytes: size.into(), most_gib: 1, is_of_bars: false };
        let known = ["key", "text"];
        of_text(table.as_bytes(), &known, &cutting, &mut |piece| {
            let table = piece.into_table(Path::new(""), &known)?;
            let text = table.require(&["text"])?;
            rows.extend((0..table.len()).map(|row| (table.line(row), text.verbatim(row).into())));
            pieces += 1;
            Ok(ControlFlow::Continue(()))
        })?;
        Ok((rows, pieces))
    }

    #[test]
    fn pieces_of_any_size_give_the_rows_and_lines_of_the_whole() {
        let csv = "A text\r\nKey;text\r\n".to_owned()
            + &"1;\"two\r\nlines, \"\"quoted\"\"\"\r\n\r\n2;plain\r\n".repeat(6);
        let jsonl = "{\"key\":1,\"text\":\"one \\\" mark\"}\n".repeat(12);
        for table in [csv, jsonl] {
            let (whole, pieces) = rows(&table, 1 << 20).unwrap();
            assert_eq!((whole.len(), pieces), (12, 1));
            let damaged = table.clone() + "1;2;3\n";
            for size in 32..90 {
                let (parted, pieces) = rows(&table, size).unwrap();
                assert_eq!(parted, whole, "{size}");
                assert!(pieces > 1);
                let line = |size| rows(&damaged, size).unwrap_err().to_string()[..10].to_owned();
                assert!(table.starts_with('{') || line(size) == line(1 << 20));
            }
        }
    }
}
