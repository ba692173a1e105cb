//! Words set into lines and paragraphs.

/// What parts a word from the one before it. Of several in a row, the widest counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    /// A space only where two numbers would otherwise read as one.
    Seam,
    Space,
    Cell,
    Line,
    Paragraph,
}

#[derive(Default)]
pub(super) struct Layout {
    text: String,
    gap: Gap,
    /// That of the last word, in steps above the baseline.
    height: i8,
}

impl Layout {
    pub(super) fn gap(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    /// Takes back a line break that no word has yet followed.
    pub(super) fn stay_on_line(&mut self) {
        self.gap = Gap::Space;
    }

    pub(super) fn words(&mut self, words: &str, height: i8) {
        for (place, word) in words.split(char::is_whitespace).enumerate() {
            if place > 0 {
                self.gap(Gap::Space);
            }
            self.verbatim(word, height);
        }
    }

    /// Adds text with its own spaces and line breaks.
    pub(super) fn verbatim(&mut self, text: &str, height: i8) {
        let mut shown = text.chars().filter(|c| is_shown(*c)).peekable();
        let Some(first) = shown.peek() else { return };
        if height != self.height {
            let is_note = height > self.height.max(0) && first.is_ascii_digit();
            self.gap(if is_note && !self.text.ends_with('(') { Gap::Space } else { Gap::Seam });
            self.height = height;
        }
        let gap = match std::mem::take(&mut self.gap) {
            _ if self.text.is_empty() => "",
            Gap::Seam if would_join_numbers(&self.text, shown.clone()) => " ",
            Gap::None | Gap::Seam => "",
            Gap::Space => " ",
            Gap::Cell => " | ",
            Gap::Line => "\n",
            Gap::Paragraph => "\n\n",
        };
        self.text.push_str(gap);
        self.text.extend(shown);
    }

    /// Adds paragraphs that another layout has set.
    pub(super) fn block(&mut self, text: &str) {
        self.gap(Gap::Paragraph);
        if !text.is_empty() {
            self.text.extend([if self.text.is_empty() { "" } else { "\n\n" }, text]);
        }
    }

    pub(super) fn finish(mut self) -> String {
        self.text.truncate(self.text.trim_end().len());
        self.text
    }
}

fn would_join_numbers(before: &str, after: impl Iterator<Item = char>) -> bool {
    fn reaches_digit(chars: impl Iterator<Item = char>) -> bool {
        chars.take(2).find(|c| !matches!(c, '.' | ',')).is_some_and(|c| c.is_ascii_digit())
    }
    reaches_digit(before.chars().rev()) && reaches_digit(after)
}

/// Invisible characters would split a name in two for search and for masking.
pub(super) fn is_shown(c: char) -> bool {
    let invisible = matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    matches!(c, '\n' | '\t') || !(c.is_control() || invisible)
}
