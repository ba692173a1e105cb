//! The arguments by which `pit_list` and `pit_search` keep to some documents.

use std::borrow::Cow;
use std::ops::Range;

use jiff::civil::Date;
use serde_json::Value;

use super::arguments::{span, symbol};
use super::definition::{Parameter, Type};
use crate::Toolbox;
use crate::company::Company;
use crate::documents::Documents;
use crate::timeline::Rank;

pub(super) const FORMS: Parameter =
    Parameter("forms", Type::Forms, r#"Only these forms, such as ["8-K"] or ["NEWS"]."#);
pub(super) const SYMBOL: Parameter =
    Parameter("symbol", Type::Symbol, "Only those about this symbol.");
pub(super) const START: Parameter =
    Parameter("start", Type::Day, "Only those dated from this day, as YYYY-MM-DD.");
pub(super) const END: Parameter = Parameter("end", Type::Day, "Only those dated up to this day.");

pub(super) struct Filter<'a> {
    documents: &'a Documents,
    forms: &'a Value,
    /// Disjoint ascending groups of ranks; `None` where that argument was left out.
    of_company: Option<Vec<&'a [Rank]>>,
    of_symbol: Option<Vec<Cow<'a, [Rank]>>>,
    start: Option<Date>,
    end: Option<Date>,
}

impl<'a> Filter<'a> {
    pub(super) fn new(now: &'a Toolbox, arguments: &'a Value) -> Result<Self, String> {
        let (documents, (start, end)) = (&now.world.documents, span(arguments)?);
        let of_company = match &arguments["company"] {
            Value::Null => None,
            // Digits can be a CIK or the start of a name, as in 1895 Bancorp.
            Value::String(text) => {
                Some(documents.by_company().matching(text.trim().parse().ok(), text))
            }
            cik => Some(documents.by_company().matching(cik.as_u64(), "")),
        };
        let of_symbol = symbol(arguments).map(|symbol| about(now, &symbol));
        Ok(Self { documents, forms: &arguments["forms"], of_company, of_symbol, start, end })
    }

    pub(super) fn is_open(&self) -> bool {
        self.forms.is_null()
            && self.of_company.is_none()
            && self.of_symbol.is_none()
            && !self.has_dates()
    }

    pub(super) fn admits(&self, rank: Rank) -> bool {
        let (row, has) =
            (self.documents.row(rank), |group: &[Rank]| group.binary_search(&rank).is_ok());
        admits(self.forms, row.form())
            && self.start.is_none_or(|start| start <= row.filed_date())
            && self.end.is_none_or(|end| row.filed_date() <= end)
            && self.of_company.as_ref().is_none_or(|groups| groups.iter().any(|it| has(it)))
            && self.of_symbol.as_ref().is_none_or(|groups| groups.iter().any(|it| has(it)))
    }

    /// Disjoint ascending groups that, within `ranks`, hold just what it admits.
    pub(super) fn groups(&self, ranks: Range<Rank>) -> Vec<Cow<'_, [Rank]>> {
        let mut groups: Vec<Cow<[Rank]>> = match (&self.of_symbol, &self.of_company) {
            (Some(groups), _) => groups.iter().map(|it| Cow::from(&**it)).collect(),
            (None, Some(groups)) => groups.iter().map(|it| Cow::from(*it)).collect(),
            (None, None) => self.documents.order().by_form().values().map(Cow::from).collect(),
        };
        // A company's groups and a form's hold one form each, and a symbol's may hold several.
        let is_mixed =
            self.of_symbol.is_some() && (self.of_company.is_some() || !self.forms.is_null());
        if !is_mixed && !self.has_dates() {
            let form = |rank: &Rank| self.documents.row(*rank).form();
            groups.retain(|group| group.first().is_some_and(|rank| admits(self.forms, form(rank))));
            return groups;
        }
        let first = self.start.map_or(0, |day| self.documents.first_dated(day)).max(ranks.start);
        let sifted = |group: Cow<[Rank]>| {
            let later = group[group.partition_point(|rank| *rank < first)..].iter().copied();
            later.take_while(|rank| *rank < ranks.end).filter(|rank| self.admits(*rank)).collect()
        };
        groups.into_iter().map(sifted).collect()
    }

    fn has_dates(&self) -> bool {
        self.start.or(self.end).is_some()
    }
}

/// Whether the argument `forms` lets `form` through. None, or an empty list, lets all through.
fn admits(forms: &Value, form: &str) -> bool {
    match forms {
        Value::String(only) => only.eq_ignore_ascii_case(form),
        Value::Array(forms) => forms.is_empty() || forms.iter().any(|one| admits(one, form)),
        _ => true,
    }
}

/// The filings of the company that has `symbol` today, and its stories under this or an earlier one.
fn about<'a>(now: &'a Toolbox, symbol: &str) -> Vec<Cow<'a, [Rank]>> {
    let (documents, company) = (&now.world.documents, Company::find(now, symbol));
    if documents.rows().arm().hides_identity {
        // Its rows show the pseudonym itself.
        let pseudonym = company.as_ref().and_then(|it| it.pseudonym).unwrap_or(symbol);
        let filings = documents.by_company().named(pseudonym).into_iter();
        return filings.chain([documents.with_symbol(pseudonym)]).map(Cow::from).collect();
    }
    let company = company.unwrap_or_else(|| Company::unlisted(symbol));
    let mut groups: Vec<_> =
        documents.by_company().matching(company.cik, "").into_iter().map(Cow::from).collect();
    groups.push(match &company.aliases[..] {
        [only] if only.covers_all() => documents.with_symbol(only.symbol).into(),
        aliases => {
            let day = |rank| documents.order().true_row(rank).filed_date();
            let stories = aliases.iter().flat_map(|alias| {
                documents
                    .with_symbol(alias.symbol)
                    .iter()
                    .copied()
                    .filter(|rank| alias.covers(day(*rank)))
            });
            let mut ranks: Vec<Rank> = stories.collect();
            ranks.sort_unstable();
            ranks.dedup();
            ranks.into()
        }
    });
    groups
}
