//! Adds up what each model in a recording has been paid.

use std::collections::BTreeMap;

use pit_base::Digest;

use crate::ModelCall;
use crate::budget::Spent;

#[derive(Default)]
pub(super) struct Spending {
    by_model: BTreeMap<String, Spent>,
    /// The lost attempts at each request whose tokens no server has told.
    unpriced: BTreeMap<Digest, u64>,
}

impl Spending {
    pub(super) fn of(&self, model: &str) -> Spent {
        self.by_model.get(model).copied().unwrap_or_default()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_model.is_empty()
    }

    pub(super) fn add_lost(&mut self, model: String, request: Digest, tokens: Option<u64>) {
        if tokens.is_none() {
            *self.unpriced.entry(request).or_default() += 1;
        }
        self.charge(model, tokens.unwrap_or(0));
    }

    /// An answer also sets the price of the attempts that were lost before it.
    pub(super) fn add_answer(&mut self, model: String, call: &ModelCall) {
        let attempts = 1 + self.unpriced.remove(&call.request_sha256).unwrap_or(0);
        let spent = self.charge(model, call.tokens().saturating_mul(attempts));
        let has_counts = call.input_tokens.and(call.output_tokens).is_some();
        spent.uncounted += u64::from(call.is_answered() && !has_counts);
    }

    fn charge(&mut self, model: String, tokens: u64) -> &mut Spent {
        let spent = self.by_model.entry(model).or_default();
        (spent.calls, spent.tokens) = (spent.calls + 1, spent.tokens.saturating_add(tokens));
        spent
    }
}
