//! `pit_bars`: daily prices up to the last knowable close.

use std::collections::BTreeMap;
use std::ops::Range;

use jiff::civil::Date;
use pit_base::Result;
use pit_base::digits::{decimals_for, in_units, significant};
use serde::Serialize;
use serde_json::{Value, json};
use strum::VariantNames;

use super::arguments::{count, span, suggest, texts};
use super::definition::{Needs, Parameter, Tool, Type};
use crate::bars::history::Field;
use crate::prices::{Guise, KnownPrices};
use crate::{Answer, Toolbox};

const DEFAULT_SESSIONS: usize = 20;
const MAX_SESSIONS: usize = 100_000;
const MAX_VALUES: usize = 10_000_000;
/// As many as the 32-bit floats of some vendors have, whose further digits move with a later split.
const DIGITS: i32 = 7;

pub(super) const TOOL: Tool = Tool {
    name: "pit_bars",
    description: "Gives daily bars up to the last close, oldest first, as `bars[symbol][field]` with \
        one value for each of `dates`, or null. With `basis` `as_traded`, prices are adjusted for \
        the splits so far. With `rebased`, each series starts at 100 and has no volume.",
    needs: Needs::Bars,
    parameters: &[
        Parameter("symbols", Type::Symbols, "The symbols. The default is today's universe."),
        Parameter(
            "sessions",
            Type::Limit(MAX_SESSIONS),
            "How many of the latest sessions. The default is 20, or all from `start`.",
        ),
        Parameter(
            "fields",
            Type::Fields,
            "The default is [\"close\"]. `total_return` is an index with dividends.",
        ),
        Parameter("start", Type::Day, "The first day, as YYYY-MM-DD."),
        Parameter("end", Type::Day, "The last day, as YYYY-MM-DD."),
    ],
    answer: bars,
};

fn bars(now: &Toolbox, arguments: &Value) -> Result<Answer> {
    Ok(Query::new(now.prices(), arguments)
        .map_or_else(|fault| Answer::invalid(&fault), Query::answer))
}

struct Query<'a> {
    prices: KnownPrices<'a>,
    securities: BTreeMap<&'a str, usize>,
    unknown: Vec<&'a str>,
    fields: Vec<Field>,
    days: Range<usize>,
}

impl<'a> Query<'a> {
    fn new(prices: KnownPrices<'a>, arguments: &'a Value) -> Result<Self, String> {
        let names = match &arguments["symbols"] {
            Value::Null => prices.universe().iter().map(|member| member.ticker).collect(),
            symbols => texts(symbols),
        };
        let (mut found, mut unknown) = (Vec::new(), Vec::new());
        for name in names {
            match prices.find(name) {
                Some((security, ticker)) => found.push((ticker, security)),
                None => unknown.push(name),
            }
        }
        let (fields, days) = (fields(&arguments["fields"])?, days(prices, arguments)?);
        let securities = BTreeMap::from_iter(found);
        if securities.len() * fields.len() * days.len() > MAX_VALUES {
            return Err(format!("an answer holds at most {MAX_VALUES} values; ask for fewer"));
        }
        Ok(Self { prices, securities, unknown, fields, days })
    }

    /// Written by hand, since the numbers are most of a run's work.
    fn answer(self) -> Answer {
        let Self { prices, securities, unknown, fields, days } = &self;
        let basis = if prices.shows_levels_of_files() {
            json!("as_in_file")
        } else {
            json!(prices.guise.levels())
        };
        let mut out =
            Vec::with_capacity(200 + securities.len() * fields.len() * (24 + 9 * days.len()));
        out.extend(br#"{"bars":{"#);
        for (&ticker, &security) in securities {
            write_json(&mut out, ticker);
            out.extend(b":{");
            for &field in fields {
                write_json(&mut out, <&str>::from(field));
                out.extend(b":[");
                self.write_values(&mut out, security, field);
                close(&mut out, b"],");
            }
            close(&mut out, b"},");
        }
        close(&mut out, b"},");
        let dates = prices.guise.bars.calendar[days.clone()].iter();
        let dates: Vec<Date> = dates.map(|date| prices.guise.shift.date(*date)).collect();
        let rest =
            json!({"basis": basis, "dates": dates, "splits": self.splits(), "unknown": unknown});
        out.extend(&rest.to_string().as_bytes()[1..]);
        Answer {
            json: String::from_utf8(out).expect("JSON is UTF-8"),
            row_keys: Vec::new(),
            refusal: None,
        }
    }

    fn write_values(&self, out: &mut Vec<u8>, security: usize, field: Field) {
        let (prices, history) = (self.prices, &self.prices.guise.bars.histories[security]);
        let shows_levels_of_files = prices.shows_levels_of_files();
        let is_hidden = field == Field::Volume && prices.guise.mask.is_some();
        for day in self.days.clone() {
            let date = prices.guise.bars.calendar[day];
            let divisor = match shows_levels_of_files {
                true => history.restatement.on(date),
                false => prices.divisor(security, date),
            };
            match (history.get(field, day).filter(|_| !is_hidden), field) {
                (None, _) => out.extend(b"null"),
                (Some(index), Field::TotalReturn) => write_price(out, index),
                (Some(volume), Field::Volume) => write_units(out, in_units(volume * divisor, 0), 0),
                (Some(price), _) => write_price(out, price / divisor),
            }
            out.push(b',');
        }
    }

    fn splits(&self) -> BTreeMap<&str, Vec<Value>> {
        let so_far = |(&ticker, &security): (&&'a str, &usize)| {
            let splits = self.prices.guise.bars.histories[security].splits.iter();
            let Guise { mask, shift, .. } = self.prices.guise;
            let splits = splits.filter(|split| split.date <= self.prices.today && mask.is_none());
            let shown = splits.map(
                |it| json!({"date": shift.date(it.date), "ratio": significant(it.ratio, DIGITS)}),
            );
            (ticker, shown.collect::<Vec<_>>())
        };
        self.securities.iter().map(so_far).filter(|(_, splits)| !splits.is_empty()).collect()
    }
}

fn fields(argument: &Value) -> Result<Vec<Field>, String> {
    let mut fields = Vec::new();
    for name in texts(argument) {
        let unknown = |_| format!("there is no field `{name}`; {}", suggest(name, Field::VARIANTS));
        let field = name.trim().parse().map_err(unknown)?;
        fields.extend((!fields.contains(&field)).then_some(field));
    }
    fields.extend(fields.is_empty().then_some(Field::Close));
    Ok(fields)
}

fn days(prices: KnownPrices, arguments: &Value) -> Result<Range<usize>, String> {
    let (start, end) = span(arguments)?;
    let [start, end] = [start, end].map(|shown| shown.map(|it| prices.guise.shift.undo(it)));
    let end = end.unwrap_or(Date::MAX);
    let known = &prices.guise.bars.calendar[..prices.days];
    let sessions = count(&arguments["sessions"], start.map_or(DEFAULT_SESSIONS, |_| usize::MAX));
    let (first, last) =
        (known.partition_point(|it| Some(*it) < start), known.partition_point(|it| *it <= end));
    Ok(first.max(last.saturating_sub(sessions))..last)
}

fn write_json(out: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    serde_json::to_writer(out, value).expect("writing to memory cannot fail");
}

/// Ends a list or an object, whose last item may have left a comma.
fn close(out: &mut Vec<u8>, ending: &[u8]) {
    out.pop_if(|last| *last == b',');
    out.extend(ending);
}

fn write_price(out: &mut Vec<u8>, price: f64) {
    if !(1e-9..1e15).contains(&price) {
        return write_json(out, &significant(price, DIGITS));
    }
    // Cents are kept however high the price.
    let mut decimals = decimals_for(price, DIGITS).max(2);
    let mut units = in_units(price, decimals);
    while decimals > 1 && units.is_multiple_of(10) {
        (units, decimals) = (units / 10, decimals - 1);
    }
    write_units(out, units, decimals);
}

fn write_units(out: &mut Vec<u8>, mut units: u64, decimals: usize) {
    // Filled from its end. A copy of fixed size is quicker than one of only the digits.
    const ROOM: usize = 24;
    let (mut text, mut start) = ([0; 2 * ROOM], ROOM);
    let mut put = |byte| {
        start -= 1;
        text[start] = byte;
    };
    for place in 0.. {
        put(b'0' + (units % 10) as u8);
        units /= 10;
        if place + 1 == decimals {
            put(b'.');
        } else if units == 0 && place >= decimals {
            break;
        }
    }
    out.extend_from_slice(&text[start..start + ROOM]);
    out.truncate(out.len() - start);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prices_are_written_as_the_floats_that_they_round_to() {
        let written = |price| {
            let mut out = Vec::new();
            write_price(&mut out, price);
            String::from_utf8(out).unwrap()
        };
        for (price, text) in [
            (1_209.980_01, "1209.98"),
            (100.0, "100.0"),
            (0.000_123_456_78, "0.0001234568"),
            (712_345.67, "712345.67"),
            (9.999_999_9, "10.0"),
        ] {
            assert_eq!(written(price), text);
        }
        let mut random = pit_base::Random::new(0, "prices");
        for _ in 0..10_000 {
            let price = libm::pow(10.0, 19.0 * random.uniform() - 14.0);
            assert_eq!(written(price).parse(), Ok(significant(price, DIGITS)));
        }
    }
}
