//! The cells of a story that vendors nest or join.

use pit_input::symbol;
use serde_json::Value;

/// Keys under which an object in a list of symbols has its symbol.
const SYMBOL_KEYS: [&str; 4] = ["ticker", "symbol", "name", "code"];
const SOURCE_KEYS: [&str; 2] = ["name", "title"];

/// Reads `AAPL,MSFT`, or a list as JSON or Python prints it, of symbols or of objects that have one.
pub(super) fn symbols(cell: &str) -> Option<Vec<String>> {
    let names: Vec<String> = if cell.contains('{') {
        let of_object = |it: &Value| first_text(it, &SYMBOL_KEYS);
        nested(cell)?.as_array()?.iter().map(of_object).collect::<Option<_>>()?
    } else {
        // NumPy prints a list with no commas, and `BRK B` is one symbol.
        let is_mark = |c: char| ",;|[]()\"'\n".contains(c);
        cell.split(is_mark).map(|name| name.trim().trim_start_matches('$').to_owned()).collect()
    };
    let is_missing = |name: &&String| {
        matches!(name.as_str(), "" | "nan" | "NaN" | "None" | "null" | "N/A" | "<NA>")
    };
    let is_symbol = |name: &String| match name.split_once(' ') {
        Some((_, class)) => class.len() == 1,
        None => name.len() <= 40 && !name.contains(char::is_control),
    };
    let names = names.iter().filter(|name| !is_missing(name));
    names.map(|name| is_symbol(name).then(|| symbol::tidy(name))).collect()
}

/// A publisher's name, which some vendors give in an object.
pub(super) fn source(cell: &str) -> String {
    let object = cell.starts_with('{').then(|| nested(cell)).flatten();
    object.and_then(|it| first_text(&it, &SOURCE_KEYS)).unwrap_or_else(|| cell.to_owned())
}

fn nested(cell: &str) -> Option<Value> {
    serde_json::from_str(cell).or_else(|_| serde_json::from_str(&cell.replace('\'', "\""))).ok()
}

fn first_text(object: &Value, keys: &[&str]) -> Option<String> {
    keys.iter().find_map(|key| object[key].as_str()).map(|it| it.trim().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_symbols_is_read_however_it_is_printed() {
        for cell in [
            "AAPL,BRK B",
            "aapl; $BRK B",
            r#"["AAPL", "BRK B"]"#,
            "['AAPL' 'BRK B']",
            "[{'ticker': 'AAPL', 'score': 1}, {'ticker': 'BRK B'}]",
        ] {
            assert_eq!(symbols(cell).unwrap(), ["AAPL", "BRK B"], "{cell}");
        }
        assert_eq!(symbols("[]"), Some(Vec::new()));
        assert_eq!(symbols("AAPL MSFT"), None);
    }
}
