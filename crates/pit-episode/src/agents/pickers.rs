//! Two agents that pick with no model. They see the release through the tools, as any other does.

use pit_base::Result;
use pit_world::MAX_LIST_LIMIT;
use serde::Deserialize;
use serde_json::{Value, json};

use super::contract::{Agent, Reply, Request, Tools};
use super::scripted::{call, decide};

/// Picks every newly knowable row.
pub(super) struct Stub;

impl Agent for Stub {
    fn ask(&mut self, request: Request<'_>, tools: &mut dyn Tools) -> Result<Reply> {
        decide(request, |_| Ok(new_row_keys(tools)?.into()))
    }
}

/// Reads each new row's first page, and trades on a change of outlook.
pub(super) struct Reader;

impl Agent for Reader {
    fn ask(&mut self, request: Request<'_>, tools: &mut dyn Tools) -> Result<Reply> {
        const SIGNALS: [(&str, &str); 2] =
            [("raised its outlook", "long"), ("lowered its outlook", "short")];
        decide(request, |_| {
            let mut picks = Vec::new();
            for row_key in new_row_keys(tools)? {
                let answer: Value = call(tools, "pit_read", &json!({"row_key": row_key}))?;
                let text = answer["row"]["text"].as_str().unwrap_or_default();
                if let Some((phrase, side)) =
                    SIGNALS.iter().find(|(phrase, _)| text.contains(phrase))
                {
                    picks.push(json!({"row_key": row_key, "side": side, "note": phrase}));
                }
            }
            Ok(picks.into())
        })
    }
}

fn new_row_keys(tools: &mut dyn Tools) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct RowList {
        rows: Vec<Listed>,
        cursor: Option<String>,
    }
    #[derive(Deserialize)]
    struct Listed {
        row_key: String,
    }

    let mut arguments = json!({"limit": MAX_LIST_LIMIT, "new_only": true});
    let mut keys = Vec::new();
    loop {
        let list: RowList = call(tools, "pit_list", &arguments)?;
        keys.extend(list.rows.into_iter().map(|row| row.row_key));
        match list.cursor {
            Some(cursor) => arguments["cursor"] = cursor.into(),
            None => return Ok(keys),
        }
    }
}
