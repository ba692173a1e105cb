//! `pit_read`: one row with a page of its text, or a refusal that tells nothing of the row.

use pit_base::{Error, Result};
use pit_release::RowJson;
use serde::Serialize;

use crate::definitions::Read;
use crate::{Answer, Refusal, Toolbox};

const PAGE_BYTES: usize = 20_000;

#[derive(Serialize)]
struct Reading<'a> {
    #[serde(flatten)]
    paging: Option<Paging>,
    row: RowJson<'a>,
}

#[derive(Serialize)]
struct Paging {
    page: usize,
    pages: usize,
}

impl Toolbox {
    pub(crate) fn read(&self, read: &Read) -> Result<Answer> {
        let position = match self.locate(&read.row_key) {
            Ok(position) => position,
            Err(refusal) => return Ok(self.refuse_to_read(refusal, &read.row_key)),
        };
        let text = self.world.rows.text(position)?;
        let pages = paginate(&text);
        let paging = Paging { page: read.page.unwrap_or(1), pages: pages.len() };
        let Some(text) = paging.page.checked_sub(1).and_then(|index| pages.get(index)) else {
            let error = Error::new(format!("`page` must be from 1 to {}", paging.pages));
            return Ok(Answer::invalid(&error));
        };
        let row = &self.world.rows.rows()[position];
        let paging = (paging.pages > 1).then_some(paging);
        Ok(Answer::new(&Reading { paging, row: row.json_with_text(text) }, vec![row.row_key]))
    }

    fn refuse_to_read(&self, refusal: Refusal, row_key: &str) -> Answer {
        // The instant named is the asker's. The row's own clock is a fact about the future.
        let detail = match refusal {
            Refusal::NotYetKnowable => format!(
                "this row is not knowable at {} under the {} clock policy",
                self.shown_instant(),
                self.world.clock
            ),
            _ => "no row has this key".to_owned(),
        };
        Answer::refusing(refusal, &detail, Some(row_key))
    }
}

/// Cuts text into pages that join back into it, between words where it can.
fn paginate(mut text: &str) -> Vec<&str> {
    let mut pages = Vec::new();
    while text.len() > PAGE_BYTES {
        let full = text.floor_char_boundary(PAGE_BYTES);
        let gap = text[..full].rfind([' ', '\n']).filter(|gap| *gap > PAGE_BYTES / 2);
        let (page, rest) = text.split_at(gap.map_or(full, |gap| gap + 1));
        pages.push(page);
        text = rest;
    }
    pages.push(text);
    pages
}
