//! Filings and stories together, in the order in which a release holds them.

use std::iter;

use pit_arms::Source;
use pit_base::Result;
use pit_edgar::{Filings, Unwritten};
use pit_release::Row;

use crate::stories::{Mentions, Stories};

pub(crate) struct Documents<'a> {
    pub(crate) filings: &'a Filings<'a>,
    pub(crate) stories: Option<&'a Stories<'a>>,
}

pub(crate) enum Document<'a> {
    Filing(Unwritten),
    Story(&'a Stories<'a>, Mentions),
}

impl<'a> Documents<'a> {
    pub(crate) fn count(&self) -> usize {
        self.filings.count() + self.stories.map_or(0, Stories::count)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Result<Document<'a>>> {
        let mut filings = self.filings.iter().peekable();
        let mut stories = self.stories.into_iter().flat_map(Stories::iter).peekable();
        iter::from_fn(move || {
            let story_is_next = match (filings.peek(), stories.peek()) {
                (Some(Ok((filing, _))), Some(Ok((story, _)))) => story < filing,
                (Some(_), None | Some(Ok(_))) => false,
                (None, _) | (_, Some(Err(_))) => true,
            };
            match self.stories.filter(|_| story_is_next) {
                Some(all) => Some(stories.next()?.map(|story| Document::Story(all, story))),
                None => Some(filings.next()?.map(|(_, filing)| Document::Filing(filing))),
            }
        })
    }

    pub(crate) fn load(&self, document: &Document) -> Result<(Row, Source)> {
        match document {
            Document::Filing(filing) => self.filings.load(filing),
            Document::Story(stories, mentions) => stories.load(mentions),
        }
    }
}
