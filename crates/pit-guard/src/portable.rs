//! Keeps this machine's paths and addresses out of hashed files.

use std::sync::LazyLock;

use regex::Regex;

/// Shortens an agent's message to one line without paths or memory addresses, so that it is the
/// same on any machine.
pub(crate) fn portable(text: &str, folders: &[&str]) -> String {
    const MAX_CHARS: usize = 300;
    static PLACES: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?<before>^|[ '"(\[=])/(?:[^ '"/]+/)+|(?<at> at 0x)[0-9a-f]{6,}"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    let mut text: String = text.chars().take(100 * MAX_CHARS).collect();
    // These may hold spaces, which the pattern cannot tell from the end of a path.
    for folder in folders.iter().filter(|folder| folder.len() > 1) {
        text = text.replace(&format!("{folder}/"), "/./").replace(&format!("'{folder}'"), "'.'");
    }
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    PLACES.replace_all(&line, "${before}${at}").chars().take(MAX_CHARS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_lose_paths_and_addresses() {
        let text =
            "No such file: '/home/a b/run/x.txt'\n in /usr/lib/y.py, <Row at 0x7f00deadbeef>";
        assert_eq!(
            portable(text, &["/home/a b/run"]),
            "No such file: 'x.txt' in y.py, <Row at 0x>"
        );
        assert_eq!(portable("GET http://host/a/b 3/4", &[]), "GET http://host/a/b 3/4");
    }

    #[test]
    fn fuzzed_words_give_one_short_line() {
        let sample = "at '/a/b/c' <x at 0x7f00deadbeef> and more words\n".repeat(20);
        for mut random in pit_test_support::cases("portable", 500) {
            let text = pit_test_support::mutate(&mut random, &sample, &[" /a/", " at 0x"]);
            let shown = portable(&String::from_utf8_lossy(&text), &[]);
            assert!(shown.chars().count() <= 300 && !shown.contains(char::is_control));
        }
    }
}
