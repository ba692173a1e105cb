//! What an agent is told that its documents are. See [`crate::ToolsVersion`].

use pit_release::{Kind, Kinds};

/// Such as `SEC filings and news stories`.
pub fn name_documents(kinds: Kinds) -> String {
    let name = |kind| match kind {
        Kind::News => "news stories",
        Kind::Transcripts => "transcripts",
        Kind::Posts => "posts",
        Kind::Filings | Kind::Facts => "SEC filings",
    };
    match &Vec::from_iter(kinds.documents().map(name))[..] {
        [] => "documents".to_owned(),
        [only] => (*only).to_owned(),
        [first @ .., last] => format!("{} and {last}", first.join(", ")),
    }
}

/// One word for any one of them.
pub fn name_one_document(kinds: Kinds) -> &'static str {
    if kinds.has_stories() { "document" } else { "filing" }
}
