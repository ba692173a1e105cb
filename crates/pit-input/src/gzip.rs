//! Any input may be gzipped, whatever its name.

use std::io::{self, BufRead, BufReader};

use flate2::bufread::MultiGzDecoder;

pub(crate) fn is_gzip(start: &[u8]) -> bool {
    start.starts_with(b"\x1f\x8b")
}

/// The bytes of `source`, unpacked if they are gzipped.
pub fn unpacked<'a>(mut source: impl BufRead + 'a) -> io::Result<Box<dyn BufRead + 'a>> {
    Ok(match is_gzip(source.fill_buf()?) {
        true => Box::new(BufReader::new(MultiGzDecoder::new(source))),
        false => Box::new(source),
    })
}
