//! A user's table of news, transcripts or posts.

use pit_base::Result;
use pit_input::table::{Table, filled};
use pit_release::{Kind, Story};

use super::cells;
use crate::options::{Role, TableOptions};
use crate::stamps::{Stamps, When};

#[rustfmt::skip]
const TIME: Role = Role("time", &[
    "time", "datetime", "timestamp", "dt", "date", "available_at", "published", "published_at", "published_on",
    "published_utc", "published_date", "published_time", "date_published", "time_published", "publish_date",
    "publish_time", "pub_date", "provider_publish_time", "seen_date", "created", "created_at", "created_utc",
    "updated", "updated_at",
]);
const TITLE: Role = Role("title", &["title", "headline", "article_title"]);
const TEXT: Role = Role(
    "text",
    &[
        "text",
        "body",
        "content",
        "article",
        "transcript",
        "selftext",
        "summary",
        "description",
        "teaser",
    ],
);
#[rustfmt::skip]
const SYMBOLS: Role = Role("symbols", &[
    "symbols", "tickers", "symbol", "ticker", "related", "related_symbols", "related_tickers", "stock", "stocks",
    "stock_symbol", "ticker_sentiment",
]);
const ID: Role = Role("id", &["id", "story_id", "article_id", "uuid"]);
const SOURCE: Role = Role("source", &["source", "publisher", "source_name", "provider"]);
/// For a table that mixes news, transcripts and posts. No name is taken for it unasked.
const KIND: Role = Role("kind", &[]);

pub(crate) const ROLES: [Role; 7] = [TIME, TITLE, TEXT, SYMBOLS, ID, SOURCE, KIND];

/// One row of such a table.
pub(super) struct Entry<'a> {
    pub(super) kind: Kind,
    pub(super) when: Option<When>,
    pub(super) story: Story,
    pub(super) text: &'a str,
}

/// Gives `take` each row. It says what is wrong with the row's time, if anything is.
pub(super) fn read(
    table: &Table,
    kind: Kind,
    options: &TableOptions,
    mut take: impl FnMut(Entry) -> Result<Option<&'static str>>,
) -> Result<()> {
    let stamps = Stamps::read(table, TIME, options)?.ok_or_else(|| options.missing(table, TIME))?;
    let column = |role| options.column(table, role);
    let (titles, texts) = (column(TITLE)?, options.columns(table, TEXT)?);
    let symbols = options
        .named(table, Role("symbol", &[]))?
        .map_or_else(|| column(SYMBOLS), |it| Ok(Some(it)))?;
    let (ids, sources, kinds) = (column(ID)?, column(SOURCE)?, column(KIND)?);
    titles.or(texts.first().copied()).ok_or_else(|| options.missing(table, TITLE))?;
    for row in 0..table.len() {
        let mut listed = match symbols {
            None => Vec::new(),
            Some(column) => cells::symbols(column.text(row)).ok_or_else(|| {
                column.error(row, "is not a list of symbols").hint("join them with commas")
            })?,
        };
        if listed.is_empty() {
            listed.extend(options.symbol().map(str::to_owned));
        }
        let kind = match kinds {
            None => kind,
            Some(column) => kind_named(column.text(row))
                .ok_or_else(|| column.error(row, "is none of news, transcript and post"))?,
        };
        let title = filled(titles, row).unwrap_or_default().split_whitespace();
        let story = Story {
            title: Vec::from_iter(title).join(" "),
            symbols: listed,
            source: filled(sources, row).map(cells::source),
            story_id: filled(ids, row).map(str::to_owned),
        };
        let text = texts.iter().find_map(|it| filled(Some(*it), row)).unwrap_or_default();
        if let Some(problem) = take(Entry { kind, when: stamps.at(row)?, story, text })? {
            return Err(stamps
                .column
                .error(row, problem)
                .hint("check its year, or leave it out with --start or --end"));
        }
    }
    Ok(())
}

fn kind_named(name: &str) -> Option<Kind> {
    let kind: Kind = name.parse().or_else(|_| format!("{name}s").parse()).ok()?;
    kind.form().map(|_| kind)
}
