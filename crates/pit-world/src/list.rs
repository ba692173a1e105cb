//! `pit_list`, whose cost follows the rows that it returns and not those that it passes over.

use pit_base::{Error, Result};
use pit_release::RowJson;
use serde::Serialize;

use crate::definitions::{Forms, List, MAX_LIST_LIMIT, checked_limit};
use crate::world::Rank;
use crate::{Answer, Toolbox};

const DEFAULT_LIMIT: usize = 50;

#[derive(Serialize)]
struct Listing<'a> {
    cursor: Option<String>,
    rows: Vec<RowJson<'a>>,
    total: usize,
}

impl Toolbox {
    pub(crate) fn list(&self, list: &List) -> Answer {
        self.try_list(list).unwrap_or_else(|error| Answer::invalid(&error))
    }

    fn try_list(&self, list: &List) -> Result<Answer> {
        let limit = checked_limit(list.limit, DEFAULT_LIMIT, MAX_LIST_LIMIT)?;
        let first = if list.new_only == Some(true) { self.first_new } else { 0 };
        // A cursor is a rank. It counts only older rows, so it holds at any later bell too.
        let end = match list.cursor.as_deref() {
            None | Some("") => self.knowable,
            Some(cursor) => (cursor.parse::<Rank>())
                .map_err(|_| Error::new("`cursor` must come from an earlier answer"))?
                .clamp(first, self.knowable),
        };

        // One row past the limit tells whether another page follows.
        let (total, mut ranks) = match self.filtered(list) {
            None => {
                ((self.knowable - first) as usize, (first..end).rev().take(limit + 1).collect())
            }
            Some(groups) => {
                let (mut total, mut newest) = (0, Vec::new());
                for group in groups {
                    let below = |bound| group.partition_point(|rank| *rank < bound);
                    total += below(self.knowable) - below(first);
                    newest.extend(group[below(first)..below(end)].iter().rev().take(limit + 1));
                }
                newest.sort_unstable_by(|a: &Rank, b| b.cmp(a));
                (total, newest)
            }
        };
        let cursor = (ranks.len() > limit).then(|| ranks[limit - 1].to_string());
        ranks.truncate(limit);

        let rows = ranks.iter().map(|rank| self.world.row(*rank));
        let listing = Listing { cursor, rows: rows.clone().map(|row| row.json()).collect(), total };
        Ok(Answer::new(&listing, rows.map(|row| row.row_key).collect()))
    }

    /// The ranks that pass the filters, in disjoint ascending groups; `None` if there is no filter.
    fn filtered(&self, list: &List) -> Option<Vec<&[Rank]>> {
        let admit = |form: &str| Forms::admit(list.forms.as_ref(), form);
        match (&list.company, &list.forms) {
            (None, None) => None,
            (None, Some(_)) => {
                let forms = self.world.forms().iter();
                Some(forms.filter(|(form, _)| admit(form)).map(|(_, ranks)| &ranks[..]).collect())
            }
            (Some(company), _) => {
                let groups = self.world.companies().matching(company).map(|group| &group.ranks[..]);
                Some(groups.filter(|ranks| admit(&self.world.row(ranks[0]).form)).collect())
            }
        }
    }
}
