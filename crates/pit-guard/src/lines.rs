//! The lines that a process sends.

pub(crate) const MAX_LINE_BYTES: usize = 16 << 20;

/// Splits bytes into lines as they arrive, and skips blank lines.
#[derive(Default)]
pub(crate) struct Lines {
    bytes: Vec<u8>,
    start: usize,
    searched: usize,
}

#[derive(Debug, PartialEq)]
pub(crate) struct TooLong;

impl Lines {
    pub(crate) fn add(&mut self, bytes: &[u8]) {
        self.bytes.drain(..self.start);
        self.searched -= self.start;
        self.start = 0;
        self.bytes.extend_from_slice(bytes);
    }

    pub(crate) fn waiting(&self) -> usize {
        self.bytes.len() - self.start
    }

    /// Whether bytes have come since [`Self::take`] last found no line.
    pub(crate) fn has_unsearched(&self) -> bool {
        self.searched < self.bytes.len()
    }

    pub(crate) fn take(&mut self) -> Result<Option<&[u8]>, TooLong> {
        loop {
            let found = memchr::memchr(b'\n', &self.bytes[self.searched..]);
            self.searched = found.map_or(self.bytes.len(), |offset| self.searched + offset);
            let line = self.start..self.searched;
            if line.len() > MAX_LINE_BYTES {
                return Err(TooLong);
            }
            if found.is_none() {
                return Ok(None);
            }
            self.searched += 1;
            self.start = self.searched;
            if !self.bytes[line.clone()].trim_ascii().is_empty() {
                return Ok(Some(&self.bytes[line]));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_line_may_be_as_long_as_the_limit_and_no_longer() {
        let mut lines = Lines::default();
        lines.add(&vec![b'x'; MAX_LINE_BYTES]);
        assert_eq!(lines.take(), Ok(None));
        lines.add(b"x\n");
        assert_eq!(lines.take(), Err(TooLong));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]

        #[test]
        fn lines_do_not_depend_on_how_bytes_arrive(chunks in prop::collection::vec("[ab \r\n]{0,9}", 0..20)) {
            let (mut lines, mut taken) = (Lines::default(), Vec::new());
            for chunk in &chunks {
                lines.add(chunk.as_bytes());
                while let Some(line) = lines.take().unwrap() {
                    taken.push(String::from_utf8(line.to_vec()).unwrap());
                }
            }
            let whole = chunks.concat();
            let ended = whole.rsplit_once('\n').map_or("", |(ended, _)| ended);
            let expected: Vec<_> = ended.split('\n').filter(|line| !line.trim().is_empty()).collect();
            prop_assert_eq!(taken, expected);
        }
    }
}
