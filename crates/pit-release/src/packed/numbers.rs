//! A column of optional numbers, packed by frame of reference.

/// Each number is stored as its distance from the least, in as many bits as the greatest needs. So
/// a column that is empty, or the same throughout, takes no room.
#[derive(Default)]
pub(super) struct Numbers {
    len: usize,
    is_present: Bits,
    values: Bits,
}

impl Numbers {
    pub(super) fn new(numbers: &[Option<u64>]) -> Self {
        let Some(&filler) = numbers.iter().flatten().next() else { return Self::default() };
        Self {
            len: numbers.len(),
            is_present: Bits::new(numbers.iter().map(|it| it.is_some().into())),
            values: Bits::new(numbers.iter().map(|it| it.unwrap_or(filler))),
        }
    }

    /// There is none past the end either.
    #[inline]
    pub(super) fn get(&self, index: usize) -> Option<u64> {
        (index < self.len && self.is_present.get(index) == 1).then(|| self.values.get(index))
    }
}

#[derive(Default)]
struct Bits {
    least: u64,
    width: usize,
    /// A value may lie across two words, so there is one to spare at the end.
    words: Box<[u64]>,
}

impl Bits {
    fn new(values: impl ExactSizeIterator<Item = u64> + Clone) -> Self {
        let widen = |(least, most): (u64, u64), value| (least.min(value), most.max(value));
        let (least, most) = values.clone().fold((u64::MAX, 0), widen);
        let Some(top_bit) = most.saturating_sub(least).checked_ilog2() else {
            return Self { least, ..Self::default() };
        };
        let width = top_bit as usize + 1;
        let mut words = vec![0; (values.len() * width).div_ceil(64) + 1];
        for (index, value) in values.enumerate() {
            let (word, shift) = (index * width / 64, index * width % 64);
            let pair = u128::from(value - least) << shift;
            words[word] |= pair as u64;
            words[word + 1] |= (pair >> 64) as u64;
        }
        Self { least, width, words: words.into() }
    }

    #[inline]
    fn get(&self, index: usize) -> u64 {
        if self.width == 0 {
            return self.least;
        }
        let (word, shift) = (index * self.width / 64, index * self.width % 64);
        let pair = u128::from(self.words[word + 1]) << 64 | u128::from(self.words[word]);
        self.least + ((pair >> shift) as u64 & u64::MAX >> (64 - self.width))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_width_come_back_in_just_that_many_bits() {
        for width in 1..=64 {
            let span = u64::MAX >> (64 - width);
            let scattered = |it: u64| it.wrapping_mul(0x9e37_79b9_7f4a_7c15) & span;
            let distances = (0..126).map(|it| (it % 5 > 0).then(|| scattered(it)));
            let numbers: Vec<_> = (distances.chain([Some(0), Some(span)]))
                .map(|distance| Some(u64::MAX - distance?))
                .collect();
            let packed = Numbers::new(&numbers);
            assert_eq!(Vec::from_iter((0..128).map(|it| packed.get(it))), numbers);
            assert_eq!((packed.get(128), packed.values.words.len()), (None, 2 * width + 1));
        }
    }

    #[test]
    fn a_column_that_never_varies_takes_no_room() {
        for number in [None, Some(7)] {
            let packed = Numbers::new(&[number; 1000]);
            assert_eq!(packed.get(999), number);
            assert!(packed.values.words.is_empty() && packed.is_present.words.is_empty());
        }
    }
}
