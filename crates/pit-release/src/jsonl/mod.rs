//! One day's JSONL file, read in one pass that both hashes and parses it.

mod line;

use std::io::Read;
use std::os::unix::fs::FileExt;

use pit_base::{Digest, Hasher, Result};

use crate::Row;
use crate::release::DataFile;
use crate::text_place::TextPlace;

/// Small enough to stay in the processor's cache between the hash and the parser.
const BUFFER_BYTES: usize = 1 << 17;

/// A row's text as a JSON string, with its offset in the file; `None` if it is empty.
pub(crate) type QuotedText<'a> = Option<(&'a str, u64)>;

/// Shows `visit` each row. What it saw counts only if this returns `Ok`, with the number of rows.
pub(crate) fn scan(file: &DataFile, mut visit: impl FnMut(&Row, QuotedText)) -> Result<usize> {
    let mut source = file.open()?;
    let mut hasher = Hasher::default();
    let mut buffer = vec![0; BUFFER_BYTES];
    let (mut held, mut offset, mut lines) = (0, 0, 0);
    let (mut row, mut is_sound) = (Row::default(), true);
    loop {
        if held == buffer.len() {
            buffer.resize(2 * held, 0);
        }
        let count = source.read(&mut buffer[held..])?;
        if count == 0 {
            break;
        }
        let fresh = &buffer[held..held + count];
        hasher.update(fresh);
        let whole = memchr::memrchr(b'\n', fresh).map_or(0, |last| held + last + 1);
        held += count;
        // After a bad line the hash goes on alone, since a changed file is the likelier cause.
        if is_sound {
            let (mut rest, mut start) = (str::from_utf8(&buffer[..whole]).unwrap_or("?"), offset);
            while is_sound && !rest.is_empty() {
                lines += 1;
                match line::parse(rest, &mut row) {
                    Some((text, length)) => {
                        let quoted = (&rest[text.clone()], start + text.start as u64);
                        visit(&row, (quoted.0 != r#""""#).then_some(quoted));
                        (rest, start) = (&rest[length..], start + length as u64);
                    }
                    None => is_sound = false,
                }
            }
        }
        buffer.copy_within(whole..held, 0);
        held -= whole;
        offset += whole as u64;
    }
    file.check(hasher.finish())?;
    if is_sound && held == 0 {
        return Ok(lines as usize);
    }
    Err(file.damaged("this is not a row as `build` writes it").line(lines + u64::from(is_sound)))
}

/// Shows `keep` the rows whose form is wanted, and returns the number of rows in the file.
pub(crate) fn read(
    file: &DataFile,
    wants_form: impl Fn(&str) -> bool,
    mut keep: impl FnMut(&Row, Option<TextPlace>),
) -> Result<usize> {
    let place = |(quoted, at): (&str, u64)| TextPlace {
        at,
        bytes: quoted.len() as u64,
        check: Digest::of(quoted).prefix(),
    };
    scan(file, |row, text| {
        if wants_form(&row.form) {
            keep(row, text.map(place));
        }
    })
}

pub(crate) fn read_text(file: &DataFile, place: TextPlace) -> Result<String> {
    let mut quoted = vec![0; place.bytes as usize];
    file.open()?.file().read_exact_at(&mut quoted, place.at)?;
    if Digest::of(&quoted).prefix() != place.check {
        return Err(file.changed_since_loading());
    }
    serde_json::from_slice(&quoted)
        .map_err(|error| file.damaged(format!("a row's text is not JSON: {error}")))
}
