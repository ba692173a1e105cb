//! What counts as a word.

/// Longer runs of letters and digits are encoded data, not words.
const MAX_WORD_BYTES: usize = 40;

/// Each run of letters and digits, with the byte at which it starts.
pub(crate) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    let runs = std::iter::from_fn(move || {
        let start = end_of_run(text, end, false);
        end = end_of_run(text, start, true);
        (start < end).then(|| (start, &text[start..end]))
    });
    runs.filter(|(_, word)| word.len() <= MAX_WORD_BYTES)
}

/// The end of the characters from `at` that all are, or all are not, letters and digits.
#[inline(always)]
fn end_of_run(text: &str, mut at: usize, of_word: bool) -> usize {
    // Nearly every byte of a filing is ASCII, which a table tells apart with no branch.
    static IS_ALPHANUMERIC: [bool; 128] = {
        let (mut table, mut byte) = ([false; 128], 0u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric();
            byte += 1;
        }
        table
    };
    while let Some(&byte) = text.as_bytes().get(at) {
        at += match IS_ALPHANUMERIC.get(usize::from(byte)) {
            Some(&is_alphanumeric) if is_alphanumeric == of_word => 1,
            Some(_) => break,
            None => match text[at..].chars().next() {
                Some(other) if other.is_alphanumeric() == of_word => other.len_utf8(),
                _ => break,
            },
        };
    }
    at
}

/// A word in lower case, as the index has it. It is written in `buffer` unless it is so already.
#[inline]
pub(crate) fn term<'a>(word: &'a str, buffer: &'a mut String) -> &'a str {
    if word.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return word;
    }
    buffer.clear();
    buffer.extend(word.chars().flat_map(char::to_lowercase));
    buffer
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn words_are_those_that_the_standard_library_splits_off(text in "([aZ7éİ中]{0,45}[ _’😀\n]{0,2}){0,6}") {
            let split = text.split(|it: char| !it.is_alphanumeric());
            let expected = split.filter(|word| (1..=40).contains(&word.len()));
            let placed = expected.map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word));
            prop_assert_eq!(Vec::from_iter(words(&text)), Vec::from_iter(placed));
        }
    }
}
