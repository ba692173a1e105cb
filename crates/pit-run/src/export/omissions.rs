//! What an export could not include, and the words that say so.

use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Omission {
    Answer,
    Question,
    RewordedRefusal,
    Messages,
    OtherCall,
    FurtherReply,
}

#[derive(Default)]
pub(super) struct Omissions(BTreeMap<Omission, usize>);

impl Omissions {
    pub(super) fn count(&mut self, omission: Omission, more: usize) {
        if more > 0 {
            *self.0.entry(omission).or_default() += more;
        }
    }

    pub(super) fn add(&mut self, others: &Self) {
        others.0.iter().for_each(|(omission, count)| self.count(*omission, *count));
    }

    pub(super) fn sentences(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(omission, count)| {
            let what = match omission {
                Omission::Answer => "Answers of tools, for want of the run's data",
                Omission::Question => "Questions of the probe, for want of the run's data",
                Omission::RewordedRefusal => "The wording of refusals, which has changed since the run",
                Omission::Messages => "The messages of model calls, for want of the recording",
                Omission::OtherCall => {
                    "Model calls that are no conversation, such as embeddings, whose tokens are in the totals alone"
                }
                Omission::FurtherReply => "Replies after the first, where a request asked for several",
            };
            format!("{what}: {count} left out.")
        })
    }
}
