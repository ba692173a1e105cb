//! The quick way through CSV whose every line is one full row, as a program writes it.

use super::cells::{MAX_BYTES, MAX_CELLS, Table};

/// Fills an empty table with the rows of `body`, whose first is on `line`. It gives `false`, and
/// leaves the table empty, unless every row is plain: neither short, long, blank nor the header again.
pub(super) fn fill(table: &mut Table, body: &str, separator: u8, header: &str, line: u32) -> bool {
    let width = table.headers.len();
    let Some(text) = unquoted(body.trim_end_matches(['\r', '\n']), separator) else { return false };
    let Some(bounds) = cell_bounds(text.as_bytes(), separator) else { return false };
    let (bytes, rows) = (text.as_bytes(), memchr::memchr_iter(b'\n', text.as_bytes()).count());
    let is_plain = |row: &[u32]| {
        let (start, end) = (row[0] as usize, row[width] as usize - 1);
        let is_filled = |start: &u32| {
            let first = bytes[*start as usize];
            first.is_ascii_graphic() && first != separator
        };
        bytes[end] == b'\n'
            && row[1..width].iter().any(is_filled)
            && bytes[start..end] != *header.as_bytes()
    };
    if bounds.len() != rows * width + 1 || !bounds.windows(width + 1).step_by(width).all(is_plain) {
        return false;
    }
    (table.text, table.bounds, table.rows) = (text, bounds, 0..rows);
    table.lines = (line..line + rows as u32).collect();
    true
}

/// The text with a line feed alone after each line, and with no quotes, if none of them is needed.
fn unquoted(body: &str, separator: u8) -> Option<String> {
    let (bytes, mut text, mut copied) = (body.as_bytes(), String::with_capacity(body.len() + 1), 0);
    let ends_cell = |byte: &u8| [separator, b'\r', b'\n'].contains(byte);
    let mut marks = memchr::memchr2_iter(b'"', b'\r', bytes);
    while let Some(at) = marks.next() {
        text.push_str(&body[copied..at]);
        copied = at + 1;
        if bytes[at] == b'"' {
            let end = marks.next().filter(|end| bytes[*end] == b'"')?;
            let around = bytes[..at].last().into_iter().chain(bytes.get(end + 1));
            if !around.into_iter().all(ends_cell) || bytes[copied..end].iter().any(ends_cell) {
                return None;
            }
            text.push_str(&body[copied..end]);
            copied = end + 1;
        } else if bytes.get(at + 1) != Some(&b'\n') {
            return None;
        }
    }
    text.push_str(&body[copied..]);
    text.push('\n');
    Some(text).filter(|text| text.len() <= MAX_BYTES)
}

/// Where each cell starts, and where another would.
fn cell_bounds(text: &[u8], separator: u8) -> Option<Vec<u32>> {
    let mut bounds = Vec::with_capacity((text.len() / 6).min(MAX_CELLS));
    bounds.push(0);
    let (blocks, rest) = text.as_chunks::<64>();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    for (start, block) in (1..).step_by(64).zip(blocks.iter().chain([&last])) {
        let mut ends = cell_ends(block, separator);
        bounds.extend((0..ends.count_ones()).map(|_| {
            let bound: u32 = start + ends.trailing_zeros();
            ends &= ends - 1;
            bound
        }));
        if bounds.len() > MAX_CELLS {
            return None;
        }
    }
    Some(bounds)
}

/// A bit for each byte that ends a cell. It has no branch, so the compiler uses vector instructions.
#[inline]
fn cell_ends(block: &[u8; 64], separator: u8) -> u64 {
    /// Multiplying by it moves the lowest bit of each of eight bytes into the highest byte.
    const PACK: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; 64];
    for (flag, byte) in flags.iter_mut().zip(block) {
        *flag = u8::from((*byte == separator) | (*byte == b'\n'));
    }
    let words = flags.as_chunks::<8>().0.iter().map(|word| u64::from_le_bytes(*word));
    words.enumerate().map(|(place, word)| word.wrapping_mul(PACK) >> 56 << (8 * place)).sum()
}
