//! A plain-text document, less EDGAR's few tags. Its spaces stay, as they lay out its tables.

use super::layout::is_shown;

pub(super) fn to_text(document: &str) -> String {
    let mut text = String::with_capacity(document.len());
    let mut after_blank = false;
    for line in document.lines().flat_map(|line| line.split('\r')) {
        // A page break, with the page's number.
        let page = line.trim_start().strip_prefix("<PAGE>");
        let line = match page {
            Some(number) if number.trim().bytes().all(|byte| byte.is_ascii_digit()) => "",
            _ => line,
        };
        let line = without_tags(line);
        if line.trim().is_empty() {
            after_blank = true;
            continue;
        }
        if !text.is_empty() {
            text.push_str(if after_blank { "\n\n" } else { "\n" });
        }
        after_blank = false;
        text.extend(line.trim_end().chars().filter(|c| is_shown(*c)));
    }
    text
}

fn without_tags(line: &str) -> String {
    const TAGS: [&str; 5] = ["PAGE", "TABLE", "CAPTION", "FN", "R"];
    let mut pieces = line.split('<');
    let mut kept = pieces.next().unwrap_or("").to_owned();
    for piece in pieces {
        let (tag, after) = piece.split_once('>').unwrap_or(("", piece));
        let name = tag.trim_start_matches('/');
        if TAGS.iter().any(|known| known.eq_ignore_ascii_case(name)) {
            kept.push_str(after);
        } else if matches!(name, "S" | "s" | "C" | "c") {
            // These mark where a column starts, and take room in the line.
            kept.extend(["   ", after]);
        } else if let Some(note) = name.strip_prefix('F').filter(|n| n.parse::<u8>().is_ok()) {
            kept.extend(["(", note, ")", after]);
        } else {
            kept.extend(["<", piece]);
        }
    }
    kept
}
