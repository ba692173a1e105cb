//! Fonts that draw a box, a bullet or a sign where others draw a letter.

use encoding_rs::WINDOWS_1252;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum SymbolFont {
    Wingdings,
    Wingdings2,
    Wingdings3,
    Webdings,
    Symbol,
}

impl SymbolFont {
    /// The first of a list of families, if it is such a font.
    pub(super) fn first_of(families: &str) -> Option<Self> {
        let first = families.split(',').next()?.trim_matches([' ', '\n', '\r', '\t', '"', '\'']);
        let known = [
            ("wingdings", Self::Wingdings),
            ("wingdings 2", Self::Wingdings2),
            ("wingdings2", Self::Wingdings2),
            ("wingdings 3", Self::Wingdings3),
            ("wingdings3", Self::Wingdings3),
            ("webdings", Self::Webdings),
            ("symbol", Self::Symbol),
        ];
        known.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(first)).map(|(_, font)| font)
    }

    pub(super) fn to_unicode(self, text: &str) -> String {
        // Words and figures get into these fonts through a tag that was left open.
        let is_word = |run: &[u8]| run.iter().all(u8::is_ascii_alphanumeric);
        if text.as_bytes().windows(3).any(is_word) {
            return text.to_owned();
        }
        text.chars().map(|c| code_of(c).and_then(|code| self.glyph(code)).unwrap_or(c)).collect()
    }

    fn glyph(self, code: u8) -> Option<char> {
        use SymbolFont::{Symbol, Webdings, Wingdings, Wingdings2, Wingdings3};
        Some(match (self, code) {
            (Symbol, _) => return symbol_glyph(code),
            (Wingdings, 0x6f..=0x72 | 0xa8) | (Wingdings2, 0xa3..=0xa6) | (Webdings, 0x63) => '☐',
            (Wingdings, 0x78 | 0xfd | 0xfe) | (Wingdings2, 0x51..=0x54) => '☒',
            (Wingdings, 0xfc) | (Wingdings2, 0x50) | (Webdings, 0x61) => '✓',
            (Wingdings, 0xfb) | (Wingdings2, 0x4f) | (Webdings, 0x72) => '✗',
            (Wingdings, 0x6e) | (Wingdings2, 0xa2) | (Webdings, 0x67) => '■',
            (Wingdings, 0x6d | 0xa1..=0xa3) | (Wingdings2, 0x99..=0x9c) => '○',
            // Beside a figure, these are its sign.
            (Wingdings, 0xd9 | 0xdd | 0xe1 | 0xe9 | 0xf1)
            | (Wingdings3, 0x23 | 0x68 | 0x70 | 0x72 | 0x7e | 0x81 | 0x87)
            | (Webdings, 0x35) => '▲',
            (Wingdings, 0xda | 0xde | 0xe2 | 0xea | 0xf2)
            | (Wingdings3, 0x24 | 0x69 | 0x71 | 0x73 | 0x80 | 0x82 | 0x88)
            | (Webdings, 0x36) => '▼',
            (Wingdings, 0x81..=0x8a) => return circled(code - 0x81),
            (Wingdings, 0x8c..=0x95) => return circled(code - 0x8c),
            (Wingdings2, 0x6a..=0x73) => return circled(code - 0x6a),
            (Wingdings2, 0x75..=0x7e) => return circled(code - 0x75),
            _ => '•',
        })
    }
}

/// A character's place in a font of 256 glyphs.
fn code_of(c: char) -> Option<u8> {
    match c {
        _ if c.is_whitespace() || c == '\u{ad}' => None,
        // Word writes these fonts in Unicode's private area.
        '!'..='\u{ff}' | '\u{f021}'..='\u{f0ff}' => Some(c as u8),
        _ => match *WINDOWS_1252.encode(c.encode_utf8(&mut [0; 4])).0 {
            [code] if code > b' ' => Some(code),
            _ => None,
        },
    }
}

fn circled(after_one: u8) -> Option<char> {
    ('①'..='⑩').nth(after_one.into())
}

fn symbol_glyph(code: u8) -> Option<char> {
    let (first, glyphs) = match code {
        b'-' => return Some('-'),
        b'A'..=b'Z' => (b'A', "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ"),
        b'a'..=b'z' => (b'a', "αβχδεφγηιϕκλμνοπθρστυϖωξψζ"),
        0xa1..=0xbe => (0xa1, "ϒ′≤/∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐—"),
        0xd2..=0xd7 => (0xd2, "®©™∏√⋅"),
        0xe0..=0xe5 => (0xe0, "◊〈®©™∑"),
        _ => return code.is_ascii().then_some(code.into()),
    };
    glyphs.chars().nth((code - first).into())
}
