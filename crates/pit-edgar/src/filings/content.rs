//! A row's text and the parties to mask in it, read only when the row is written.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use pit_arms::{Party, Source};
use pit_base::Result;
use pit_base::spool::Spool;
use pit_release::Row;

use super::claims::Claims;
use super::directory::Directory;
use crate::claim::TextSource;
use crate::source::{self, envelope};
use crate::text::{self, Text};

/// All that the claims point to.
pub(super) struct Content<'a> {
    pub(super) files: &'a [Arc<Path>],
    /// The texts of tables.
    pub(super) spool: Spool,
    pub(super) directory: Directory,
}

impl Content<'_> {
    pub(super) fn load(&self, row: &Row, claims: Claims) -> Result<Source> {
        let Some(Text { body, mut author }) = self.best_text(claims)? else {
            return Ok(Source::default());
        };
        author.cik = row.cik;
        let mut parties = vec![author];
        for details in claims.details() {
            parties.extend(details.parties.iter().cloned());
            parties.extend(details.other_names.iter().map(|name| Party::new(None, name)));
        }
        let listed = claims.0.iter().filter_map(|claim| claim.listed_under.as_ref());
        parties.extend(listed.map(|(cik, name)| Party::new(Some(*cik), name)));
        let ciks = row.co_filers.iter().map(|filer| filer.cik).chain([row.cik]).flatten();
        let named: BTreeSet<u64> =
            parties.iter().filter(|it| !it.name.is_empty()).filter_map(|it| it.cik).collect();
        for cik in ciks {
            let has_name = named.contains(&cik)
                || (row.cik == Some(cik) && parties.iter().any(|it| it.name == row.company));
            parties.extend(self.directory.parties(cik, row.times.filed_date, has_name));
        }
        // The masking must not learn in which order, or how often, the inputs were given.
        parties.sort();
        parties.dedup();
        Ok(Source { text: body, parties })
    }

    /// The text of the most trusted source that has any; among equals, the first alphabetically.
    fn best_text(&self, claims: Claims) -> Result<Option<Text>> {
        for equals in claims.0.chunk_by(|a, b| a.rank == b.rank) {
            let sources = Claims(equals).details().filter_map(|details| details.text.as_ref());
            let texts = sources.map(|source| self.read(source)).collect::<Result<Vec<_>>>()?;
            if let Some(text) = texts.into_iter().filter(|text| !text.body.is_empty()).min() {
                return Ok(Some(text));
            }
        }
        Ok(None)
    }

    fn read(&self, source: &TextSource) -> Result<Text> {
        match source {
            TextSource::Spooled(place) => {
                Ok(Text { body: self.spool.get(*place)?, ..Text::default() })
            }
            TextSource::FullSubmission(file) => source::with_text(&self.files[*file], |text| {
                envelope::parse(text).map(|it| text::of(&it))
            }),
        }
    }
}
