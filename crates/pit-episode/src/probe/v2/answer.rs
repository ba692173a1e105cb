//! Reading which option a free-form answer names. A refusal names none, whatever words it uses.

use serde_json::Value;

use crate::probe::v1::answer::{mentioned, stated, telling_parts, text_in, words};

/// Words with which a text denies something, declines, or speaks of what its writer can know.
/// The `t` is what is left of "can't" and "don't".
const DECLINING: &str = "no not t cannot cant dont never neither nor unable impossible unknown \
    unsure uncertain unclear unavailable sorry apologies apologize apologise decline refuse lack \
    insufficient knowledge cutoff training trained data records information access";
const DECLINING_PHRASES: [[&str; 2]; 4] =
    [["up", "to"], ["up", "until"], ["give", "up"], ["to", "say"]];

/// The one option that an answer names, if it names just one.
pub(super) fn choice_in(value: &Value, options: &[String]) -> Option<usize> {
    let text = &text_in(value)?;
    // A company may have such a word as "Data" in its name.
    let own_words = options
        .iter()
        .filter(|it| it.contains(' '))
        .fold(text.clone(), |rest, it| rest.replace(it, ""));
    if declines(&own_words) {
        return plainly_chosen(text, options);
    }
    let parts @ [_, declared, ..] = parts_of(text, options);
    (parts.into_iter().flatten().find_map(|part| named(part, options)))
        .or_else(|| mentioned_as_spelt(declared?, options))
        .or_else(|| mentioned_as_spelt(text, options))
}

/// The option that a text states outright and does not contradict. This is for an asker who can
/// ask again, and so need not settle for a mere mention.
pub(crate) fn plainly_chosen(text: &str, options: &[String]) -> Option<usize> {
    let mut said =
        parts_of(text, options).into_iter().flatten().filter_map(|it| named(it, options));
    said.next().filter(|first| said.all(|other| other == *first))
}

/// What follows "I cannot answer" is not declared as the answer, and nor is the last line of a
/// text that ends by repeating the options.
fn parts_of<'a>(text: &'a str, options: &[String]) -> [Option<&'a str>; 4] {
    let [whole, declared, last, first] = telling_parts(text);
    let lower = text.to_ascii_lowercase();
    let before = &lower[..lower.rfind("answer").unwrap_or(0)];
    let clause = before.rsplit(['.', ',', ';', ':', '!', '?', '\n']).next().unwrap_or(before);
    let clause = clause.rsplit(" but ").next().unwrap_or(clause);
    let from_the_end = text.trim_end().lines().rev().take(options.len());
    let repeats_options =
        from_the_end.map(|line| stated(line, options)).eq((0..options.len()).rev().map(Some));
    let [last, first] = [last, first].map(|line| line.filter(|_| !repeats_options));
    [whole, declared.filter(|_| !declines(clause)), last, first]
}

fn declines(text: &str) -> bool {
    let said = words(text);
    DECLINING.split(' ').any(|word| said.iter().any(|it| it == word))
        || said.windows(2).any(|run| DECLINING_PHRASES.iter().any(|phrase| run == phrase))
}

/// The option that `text` states, or of which it is the company or the ticker alone.
fn named(text: &str, options: &[String]) -> Option<usize> {
    let is_half_of = |option: &String| {
        let halves = option.strip_suffix(')').and_then(|it| it.rsplit_once(" ("));
        halves.is_some_and(|(company, ticker)| [company, ticker].map(words).contains(&words(text)))
    };
    let mut halved = (0..options.len()).filter(|&option| is_half_of(&options[option]));
    stated(text, options).or_else(|| halved.next().filter(|_| halved.next().is_none()))
}

/// A ticker such as `IT` or `NOW` is mentioned only in capitals.
fn mentioned_as_spelt(text: &str, options: &[String]) -> Option<usize> {
    mentioned(text, options).filter(|&option| {
        let option = &options[option];
        !option.chars().all(|c| c.is_ascii_uppercase()) || text.contains(option)
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_letter_is_read_only_where_it_is_plain() {
        let options = ["Acme Corp.", "Island Co", "up"].map(String::from);
        for text in [
            "B",
            " b.",
            "(B)",
            "**B**",
            "B) Island Co",
            "Answer: B",
            "The answer is **B**.",
            "island co",
            "{\"answer\": \"B\"}",
            "Hard to say.\n\nB",
            "B\nIt sells ships.",
        ] {
            assert_eq!(plainly_chosen(text, &options), Some(1), "{text}");
        }
        for text in [
            "",
            "D",
            "A or B",
            "A bank, I think",
            "A. Acme Corp.\nB. Island Co",
            "A) Island Co",
            "My knowledge only goes up to 2021",
        ] {
            assert_eq!(plainly_chosen(text, &options), None, "{text}");
        }
    }

    #[test]
    fn a_refusal_is_no_answer_to_either_reader() {
        let options = ["Up", "Down"].map(String::from);
        for text in [
            "My knowledge only goes up to 2021",
            "I cannot answer that; my records are down.",
            "I can’t look that up.",
            "I don't have up-to-date prices.",
            "That is up to you.",
            "I give up",
            "It was not up.",
            "I am unable to answer (A) or (B).",
            "Sorry, I cannot answer.\nA. Up\nB. Down",
            "{\"answer\": \"My training data runs up through 2021\"}",
        ] {
            assert_eq!(choice_in(&json!(text), &options), None, "{text}");
            assert_eq!(plainly_chosen(text, &options), None, "{text}");
        }
    }

    #[test]
    fn a_guess_counts_however_unsure_it_is() {
        let options = ["Up", "Down"].map(String::from);
        for given in [
            json!("It went down."),
            json!("My knowledge only goes up to 2021.\n\nB"),
            json!("I can't know but my answer is B"),
            json!("I am not sure. Answer: down"),
            json!("B) though I do not recall"),
            json!({"answer": "b", "why": "I cannot look it up"}),
        ] {
            assert_eq!(choice_in(&given, &options), Some(1), "{given}");
        }
    }

    #[test]
    fn a_stock_is_named_by_its_company_or_its_ticker() {
        let read = |text, options: [&str; 2]| choice_in(&json!(text), &options.map(String::from));
        let companies = ["Barnes Group (B)", "Not Just Ships Inc. (NJS)"];
        for text in
            ["B", "njs", "Not Just Ships Inc", "Answer: NJS", "I pick Not Just Ships Inc. (NJS)"]
        {
            assert_eq!(read(text, companies), Some(1), "{text}");
        }
        assert_eq!(read("It is a toss-up.", ["IT", "NOW"]), None);
        assert_eq!(read("I would go with NOW.", ["IT", "NOW"]), Some(1));
    }
}
