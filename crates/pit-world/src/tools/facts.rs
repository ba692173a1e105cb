//! `pit_facts`: a company's financial statements, or the economy's series, as they stood.

use std::cmp::Reverse;

use jiff::Timestamp;
use jiff::civil::Date;
use pit_base::Result;
use pit_base::digits::significant;
use pit_input::securities::Levels;
use pit_release::Arm;
use serde::Serialize;
use serde_json::{Number, Value as Json};

use super::arguments::{count, symbol, texts};
use super::definition::{Needs, Parameter, Tool, Type};
use crate::bars::history;
use crate::company::Company;
use crate::facts::{History, Horizon, ITEMS, Length, Measure, Value};
use crate::{Answer, Leak, Toolbox};

const DEFAULT_LIMIT: usize = 4;
const MOST_CONCEPTS: usize = 200;

#[rustfmt::skip]
pub(super) const TOOL: Tool = Tool {
    name: "pit_facts",
    description: "Gives a company's reported figures as they are known now, newest period first. A \
        `derived` quarter is a difference of stated periods. A value with `predates_split` is on the \
        shares from before a split of that ratio.",
    needs: Needs::Facts,
    parameters: &[
        Parameter("symbol", Type::Symbol, "The company. Leave it out for series of the whole economy."),
        Parameter("concepts", Type::Concepts, "XBRL tags, or standard items such as revenue, net_income, eps_diluted, \
            assets, equity, operating_cash_flow and shares_outstanding. The default is all standard items."),
        Parameter("period", Type::Period, "The length of the periods. The default is any."),
        Parameter("limit", Type::Limit(10_000), "The most periods for each concept. The default is 4."),
        Parameter("revisions", Type::Flag, "Also give each period's earlier statements."),
    ],
    answer: facts,
};

#[derive(Serialize)]
struct Facts<'a> {
    facts: Vec<Shown<'a>>,
    /// The concepts that were asked for, and of which nothing is knowable.
    unknown: Vec<&'a str>,
}

#[derive(Serialize)]
struct Shown<'a> {
    accession: Option<String>,
    concept: &'a str,
    derived: bool,
    end: Date,
    known_at: Timestamp,
    predates_split: Option<f64>,
    start: Option<Date>,
    tag: &'a str,
    unit: &'a str,
    value: Option<Number>,
}

fn facts(now: &Toolbox, arguments: &Json) -> Result<Answer> {
    let (world, symbol) = (&now.world, symbol(arguments));
    let index = world.setting.facts.as_ref().expect("the tool is offered only with facts");
    let horizon = Horizon::new(world.clock.policy(Leak::Facts), world.cutoff(now.instant));
    let company = symbol.as_deref().map(|symbol| Company::of_facts(now, symbol));
    let shelves = company
        .as_ref()
        .map_or_else(|| index.of_no_company(), |it| index.of_company(it.cik, &it.aliases));

    let mut asked: Vec<&str> = Vec::new();
    for concept in
        texts(&arguments["concepts"]).into_iter().flat_map(|it| it.split(',')).map(str::trim)
    {
        asked.extend((!asked.contains(&concept)).then_some(concept));
        if asked.len() > MOST_CONCEPTS {
            return Ok(Answer::invalid(&format!("`concepts` may list at most {MOST_CONCEPTS}")));
        }
    }
    let histories_of = |concepts: Vec<_>| {
        concepts.into_iter().map(|it| (it, History::of(it, &shelves, horizon))).collect()
    };
    let mut histories: Vec<(&str, History)> = match asked.is_empty() {
        true => histories_of(ITEMS.iter().map(|item| item.name).collect()),
        false => histories_of(asked.clone()),
    };
    if asked.is_empty() && histories.iter().all(|(_, history)| history.is_empty()) {
        histories = histories_of(shelves.concepts(horizon));
    }

    let length =
        arguments["period"].as_str().and_then(|it| it.trim().parse().ok()).unwrap_or(Length::Any);
    let (limit, has_revisions) =
        (count(&arguments["limit"], DEFAULT_LIMIT), arguments["revisions"] == true);
    let (view, mut answer) = (
        View::new(now, company.as_ref(), horizon),
        Facts { facts: Vec::new(), unknown: Vec::new() },
    );
    for (concept, history) in &histories {
        let values = history.values(length, limit, has_revisions);
        if values.is_empty() && !asked.is_empty() && history.is_empty() {
            answer.unknown.push(concept);
        }
        answer.facts.extend(values.iter().map(|value| view.show(concept, value)));
    }
    answer.facts.sort_by_key(|fact| Reverse(fact.end));
    Ok(Answer::new(&answer, Vec::new()))
}

/// How an arm shows one company's values.
struct View<'a> {
    now: &'a Toolbox,
    horizon: Horizon,
    prices: Option<&'a history::History>,
    /// In an arm that hides identity: the factors of a value for each share, and of a count of shares.
    factors: Option<(f64, f64)>,
}

impl<'a> View<'a> {
    fn new(now: &'a Toolbox, company: Option<&Company>, horizon: Horizon) -> Self {
        let (bars, mask) = (now.world.setting.bars.as_deref(), now.world.setting.mask.as_deref());
        let prices =
            bars.zip(company.and_then(|it| it.security)).map(|(bars, it)| &bars.histories[it]);
        let factors = mask.zip(company.and_then(|it| it.pseudonym)).map(|(mask, pseudonym)| {
            // With the factor that rebases its prices, every ratio to a price survives.
            let as_traded =
                prices.filter(|_| bars.is_some_and(|bars| bars.levels == Levels::AsTraded));
            let of_price = as_traded
                .map_or_else(|| mask.secret_factor("price", pseudonym), |it| it.first_factor());
            (of_price, mask.secret_factor("shares", pseudonym))
        });
        Self { now, horizon, prices, factors }
    }

    fn show<'b>(&self, concept: &'b str, value: &Value<'b>) -> Shown<'b> {
        let (rows, stated_on) = (self.now.world.rows(), value.fact.stated_on());
        let counts_shares = matches!(value.measure, Measure::PerShare | Measure::Shares);
        let splits = self.prices.filter(|_| counts_shares && self.factors.is_none());
        let split =
            splits.map(|it| it.listed_ratio(stated_on, self.now.today())).filter(|it| *it != 1.0);
        let number = match self.factors {
            Some(factors) => self.masked(value, factors),
            None if value.is_derived => significant(value.value, 12),
            None => value.value,
        };
        Shown {
            // Its digits tell the filer and the year.
            accession: value
                .fact
                .accession
                .filter(|_| rows.arm().name == Arm::MAIN)
                .map(|it| it.to_string()),
            concept,
            derived: value.is_derived,
            end: rows.shift().date(value.end),
            known_at: rows.shift().instant(self.horizon.known_at(value.fact)),
            predates_split: split.map(|ratio| significant(ratio, 7)),
            start: value.start.map(|start| rows.shift().date(start)),
            tag: &value.series.concept,
            unit: &value.series.unit,
            value: whole(number).map(Number::from).or(Number::from_f64(number)),
        }
    }

    /// Masked prices show no split, so every value is put on the shares of the first bar.
    fn masked(&self, value: &Value, (of_price, of_shares): (f64, f64)) -> f64 {
        // What `leaky` takes from after a later split stays as wrong as it is in `main`.
        let day = value.fact.stated_on().min(self.now.today());
        let split = self.prices.map_or(1.0, |it| it.shares_since_first(day));
        let factor = match value.measure {
            Measure::Money => of_price * of_shares,
            Measure::PerShare => of_price * split,
            Measure::Shares => of_shares / split,
            Measure::Other => return value.value,
        };
        // More digits would show the factor, as the step between amounts in whole millions.
        format!("{:.4e}", value.value * factor).parse().unwrap_or(f64::NAN)
    }
}

fn whole(number: f64) -> Option<i64> {
    (number.fract() == 0.0 && number.abs() < 1e18).then_some(number as i64)
}
