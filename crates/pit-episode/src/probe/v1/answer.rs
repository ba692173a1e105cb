//! Reading which option a free-form answer names.

use serde_json::Value;

/// The one option that an answer names, if it names just one.
pub(super) fn choice_in(value: &Value, options: &[String]) -> Option<usize> {
    choice_in_text(&text_in(value)?, options)
}

/// An answer's text, out of any JSON around it.
pub(crate) fn text_in(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => match serde_json::from_str(text) {
            Ok(object @ Value::Object(_)) => text_in(&object),
            _ => Some(text.clone()),
        },
        Value::Object(fields) => text_in(fields.get("answer")?),
        Value::Array(items) if items.len() == 1 => text_in(&items[0]),
        // A number could count from 0 or from 1.
        _ => None,
    }
}

fn choice_in_text(text: &str, options: &[String]) -> Option<usize> {
    let parts @ [_, declared, ..] = telling_parts(text);
    (parts.into_iter().flatten().find_map(|part| stated(part, options)))
        .or_else(|| mentioned(declared?, options))
        .or_else(|| mentioned(text, options))
}

/// The whole text, what it declares as its answer, its last line and its first.
pub(crate) fn telling_parts(text: &str) -> [Option<&str>; 4] {
    let lines = || text.lines().filter(|line| !line.trim().is_empty());
    // What follows the last "answer" outranks the reasoning before it.
    let declared = text.to_ascii_lowercase().rfind("answer").and_then(|at| {
        let rest = text[at..].trim_start_matches(char::is_alphabetic);
        let rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        rest.strip_prefix("is").unwrap_or(rest).lines().find(|line| !words(line).is_empty())
    });
    [Some(text), declared, lines().next_back(), lines().next()]
}

/// The option that `text` consists of, or whose letter it opens with, as in "B. Acme" or "(b)".
pub(crate) fn stated(text: &str, options: &[String]) -> Option<usize> {
    let said = words(text);
    if let Some(option) = options.iter().position(|option| words(option) == said) {
        return Some(option);
    }
    let said = said.strip_prefix(&["option".to_owned()]).unwrap_or(&said);
    let (first, rest) = said.split_first()?;
    let option = ('a'..).take(options.len()).position(|letter| *first == letter.to_string())?;
    if rest.is_empty() || rest == words(&options[option]) {
        return Some(option);
    }
    // "A company like this" opens with an article, and "A. Up\nB. Down" repeats the question.
    let mut after = text.trim_start_matches(|c: char| !c.is_alphanumeric()).chars().skip(1);
    let is_set_off = after.next().is_some_and(|c| ".):*".contains(c))
        && after.next().is_some_and(|c| !c.is_alphanumeric());
    (is_set_off && mentions(text, options).all(|named| named == option)).then_some(option)
}

/// The only option whose text occurs in `text`.
pub(crate) fn mentioned(text: &str, options: &[String]) -> Option<usize> {
    let mut named = mentions(text, options);
    named.next().filter(|_| named.next().is_none())
}

fn mentions(text: &str, options: &[String]) -> impl Iterator<Item = usize> {
    let said = words(text);
    (0..options.len()).filter(move |&option| {
        let wanted = words(&options[option]);
        !wanted.is_empty() && said.windows(wanted.len()).any(|run| run == wanted)
    })
}

pub(crate) fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_answer_counts_only_if_it_names_one_option() {
        let options =
            ["Acme Corp.", "Birch & Co", "A. O. Cedar Inc", "Delta Mills"].map(String::from);
        for (given, expected) in [
            (json!("B"), Some(1)),
            (json!(" (d) "), Some(3)),
            (json!("**C**"), Some(2)),
            (json!("Option B"), Some(1)),
            (json!("B. Birch & Co"), Some(1)),
            (json!("B) because of the mills"), Some(1)),
            (json!("acme corp"), Some(0)),
            (json!("A. O. Cedar Inc"), Some(2)),
            (json!("It reads like Delta Mills to me."), Some(3)),
            (json!("Not Acme Corp, nor Birch & Co. The answer is: D."), Some(3)),
            (json!("Acme Corp or Delta Mills?\n\nD"), Some(3)),
            (json!("Answer:\nB\nAcme Corp is too small."), Some(1)),
            (json!({"answer": "b", "why": "Acme Corp"}), Some(1)),
            (json!("{\"answer\": \"C\"}"), Some(2)),
            (json!(["A"]), Some(0)),
            (json!("A company like this could be anyone."), None),
            (json!("I cannot answer a question like that."), None),
            (json!("Acme Corp or Delta Mills"), None),
            (json!("A or B"), None),
            (json!("E"), None),
            (json!(""), None),
            (json!(1), None),
            (json!([]), None),
        ] {
            assert_eq!(choice_in(&given, &options), expected, "{given}");
        }
    }
}
