//! Which exhibits carry a filing's substance, and so belong to its text.

/// `form` and `kind` are as EDGAR spells them, such as `10-K405/A` and `EX-13.1`.
pub(super) fn has_substance(form: &str, kind: &str) -> bool {
    let Some(label) = kind.strip_prefix("EX-") else { return false };
    let number = label.split(|c: char| !c.is_ascii_digit()).next().unwrap_or("");
    match number {
        _ if number.starts_with("99") => true,
        // XBRL's data, which the documents already show.
        "100" | "101" | "104" => false,
        // A 6-K is a cover, and filers number what it covers as they like.
        _ if form.starts_with("6-K") => true,
        // The annual report to shareholders. Other forms give this number to other things.
        "13" => form.starts_with("10-K") || form.starts_with("10KSB"),
        _ => false,
    }
}
