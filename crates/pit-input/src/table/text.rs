//! Users' names and values, as they are compared and as messages show them.

use serde::{Deserialize, Serialize};

/// Whether two names are equal but for case, spaces and punctuation.
///
/// ```
/// assert!(pit_input::table::same_name("Ex-Date ", "ex_date"));
/// ```
pub fn same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    // Names are compared by the thousand, and most differ in their first letter.
    let first = |name: &str| name.bytes().next().filter(u8::is_ascii_alphanumeric);
    first(a).zip(first(b)).is_none_or(|(a, b)| a.eq_ignore_ascii_case(&b))
        && letters(a).eq(letters(b))
}

/// Users' text as a message shows it: in backticks, cut short, and with no control characters.
pub fn quote(text: &str) -> String {
    const LONGEST: usize = 60;
    let shown = text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c });
    let rest = if text.chars().nth(LONGEST).is_some() { "…" } else { "" };
    format!("`{}{rest}`", shown.collect::<String>())
}

/// The first few of some names, each as [`quote`] shows it, and the count of the rest.
pub fn quote_some<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    const MOST: usize = 5;
    let mut names = names.into_iter();
    let shown = Vec::from_iter(names.by_ref().take(MOST).map(|name| quote(name))).join(", ");
    match names.count() {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}

/// Users' text that is stored as it is, and prints as [`quote`] shows it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Quoted(pub String);

impl std::fmt::Display for Quoted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&quote(&self.0))
    }
}
