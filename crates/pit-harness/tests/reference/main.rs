//! Makes the manual's reference pages and the config's JSON Schema from the source, and fails if
//! those in `docs/` are stale. `scripts/reference` writes them instead.

mod commands;
mod config;
mod schema;

use std::path::Path;

const NOTICE: &str = "<!-- scripts/reference makes this page from the source. Edit that. -->";

fn keep_current(name: &str, fresh: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(name);
    if std::env::var_os("PIT_HARNESS_WRITE_REFERENCE").is_some() {
        fs_err::write(&path, fresh).expect("docs/ can be written");
    }
    let is_current = fs_err::read_to_string(&path).is_ok_and(|kept| kept == fresh);
    assert!(is_current, "docs/{name} is stale; run scripts/reference");
}

/// A page from its paragraphs, tables and headings.
fn page(blocks: impl IntoIterator<Item = String>) -> String {
    let blocks = blocks.into_iter().map(|block| block.trim_end().to_owned());
    let blocks: Vec<String> = blocks.filter(|block| !block.is_empty()).collect();
    format!("{}\n\n{NOTICE}\n", blocks.join("\n\n"))
}

/// A table, or nothing if there are no rows.
fn table<const N: usize>(headings: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let line = |cells: [String; N]| {
        let cells = cells.map(|cell| Vec::from_iter(cell.split_whitespace()).join(" "));
        format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
    };
    match rows.map(line).collect::<String>() {
        none if none.is_empty() => none,
        rows => format!("{}{}|\n{rows}", line(headings.map(str::to_owned)), "|---".repeat(N)),
    }
}

#[test]
fn the_page_of_commands_is_current() {
    keep_current("commands.md", &page(commands::blocks()));
}

#[test]
fn the_page_of_config_keys_is_current() {
    keep_current("config.md", &page(config::blocks(&schema::of_types())));
}

#[test]
fn the_schema_is_current() {
    keep_current("config.schema.json", &format!("{:#}\n", schema::for_editors()));
}
