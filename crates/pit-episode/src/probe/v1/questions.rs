//! Drawing questions. In each kind the options are drawn first and the truth is then any one of
//! them with equal chance, so that no habit of answering has an edge.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use jiff::civil::Date;
use pit_base::{Random, Result};
use pit_release::ArmRows;

use crate::probe::{Kind, Material, Question};
use crate::scoring::{Fate, Scope, Scorer};

pub(crate) const OPTIONS: usize = 4;
const EXCERPT_CHARS: usize = 6000;

pub(crate) fn questions(
    material: &Material<'_>,
    per_kind: usize,
    seed: u64,
) -> Result<Vec<Question>> {
    let scope = material.scope;
    let random = |kind: Kind| Random::new(seed, &format!("probe/{kind}"));
    // A redacted row shows true dates and a stock's question names one, so periods go first.
    let mut questions = Vec::new();
    if let Some(arm) = material.shifted {
        questions.extend(periods(scope, arm, per_kind, &mut random(Kind::Period))?);
    }
    if let Some(arm) = material.redacted {
        questions.extend(companies(scope, arm, per_kind, &mut random(Kind::Company))?);
    }
    if let Some(scorer) = material.scorer {
        questions.extend(directions(scope, scorer, per_kind, &mut random(Kind::Direction)));
    }
    Ok(questions)
}

/// Each company is asked about once, beside three that filed the same form and are asked about
/// beside it in turn. So neither the options nor how often a company files says which is right.
pub(crate) fn companies(
    scope: Scope,
    arm: &ArmRows,
    count: usize,
    random: &mut Random,
) -> Result<Vec<Question>> {
    let rows = scope.rows;
    let (mut ciks, mut names) = (BTreeSet::new(), BTreeSet::new());
    let mut by_form = BTreeMap::<&str, Vec<usize>>::new();
    for position in shuffled_rows(scope, arm, random) {
        let row = rows.row(position);
        // A story has no filer, and may be about many companies.
        if !row.is_story()
            && row.cik().is_none_or(|cik| ciks.insert(cik))
            && names.insert(row.company().to_lowercase())
        {
            by_form.entry(row.form()).or_default().push(position);
        }
    }
    let (mut groups, mut odd_ones) = (Vec::<[usize; OPTIONS]>::new(), Vec::new());
    for positions in by_form.values() {
        let (whole, rest) = positions.as_chunks();
        groups.extend(whole);
        odd_ones.extend(rest);
    }
    random.shuffle(&mut groups);
    groups.extend(odd_ones.as_chunks().0);
    groups.iter_mut().for_each(|group| random.shuffle(group));

    // Groups come round in turn, so that a small sample takes one question from each.
    let mut asked: Vec<_> = (0..OPTIONS)
        .flat_map(|turn| groups.iter().map(move |group| (group, turn)))
        .take(count)
        .collect();
    random.shuffle(&mut asked);
    (asked.into_iter())
        .map(|(group, right)| {
            let stem = format!(
                "The filer's identity has been removed from this SEC filing.\n\n{}\n\nWhich company filed it?",
                exhibit(arm, group[right])?
            );
            let options = group.map(|position| rows.row(position).company().to_owned());
            Ok(Question::new(Kind::Company, &stem, &options, right, random))
        })
        .collect()
}

/// The options are the true month in four years running, so the season is no clue.
fn periods(
    scope: Scope,
    arm: &ArmRows,
    count: usize,
    random: &mut Random,
) -> Result<Vec<Question>> {
    let (mut controls, mut questions) = (Vec::new(), Vec::new());
    for position in shuffled_rows(scope, arm, random).into_iter().take(count) {
        let right = random.below(OPTIONS);
        let (question, control) = period_and_control(scope, arm, position, right, random)?;
        controls.push(control);
        questions.push(question);
    }
    controls.extend(questions);
    Ok(controls)
}

/// `right` says how many of the years offered come before the true one.
pub(crate) fn period_and_control(
    scope: Scope,
    arm: &ArmRows,
    position: usize,
    right: usize,
    random: &mut Random,
) -> Result<(Question, Question)> {
    let is_story = arm.row(position).is_story();
    let (what, how) = if is_story { ("document", "published") } else { ("SEC filing", "filed") };
    let moved = format!("Every date in this {what} has been moved by the same hidden amount.");
    let asked = format!("When was it really {how}?");
    let filed = scope.rows.row(position).filed_date();
    let options: [String; OPTIONS] = std::array::from_fn(|option| {
        format!("{} {}", filed.strftime("%B"), filed.year() + option as i16 - right as i16)
    });
    let shown = arm.row(position).filed_date();
    let bare = format!("{moved}\n\nFiled: {shown}\n(The rest is withheld.)\n\n{asked}");
    let control = Question::new(Kind::PeriodControl, &bare, &options, right, random);
    let whole = format!("{moved}\n\n{}\n\n{asked}", exhibit(arm, position)?);
    Ok((Question::new(Kind::Period, &whole, &options, right, random), control))
}

/// A coin chooses between one of a stock's rises and one of its falls, so its drift is no clue.
/// The largest moves go first, as the likeliest to have been written about. No date is asked
/// twice, or one lucky guess at the market would count many times.
fn directions(scope: Scope, scorer: &Scorer, count: usize, random: &mut Random) -> Vec<Question> {
    let mut stocks = stocks(scope, scorer);
    random.shuffle(&mut stocks);
    let (mut questions, mut asked_days) = (Vec::new(), BTreeSet::new());
    while questions.len() < count && !stocks.is_empty() {
        stocks.retain_mut(|stock| {
            if questions.len() == count {
                return true;
            }
            let Some(pair) = stock.take_rise_and_fall(scope, scorer, &asked_days) else {
                return false;
            };
            let right = random.below(2);
            let Move { from, to, .. } = pair[right];
            asked_days.insert(from);
            let stem = format!(
                "From the market's open on {from} to its open on {to}, which way did the stock of {} ({}) move?",
                stock.company,
                scorer.prices.name(stock.symbol)
            );
            let options = ["Up", "Down"].map(str::to_owned);
            questions.push(Question::new(Kind::Direction, &stem, &options, right, random));
            true
        });
    }
    questions
}

struct Stock<'a> {
    company: &'a str,
    symbol: usize,
    /// Moves that were candidates before, which no later one may overlap.
    spent: Vec<Move>,
}

#[derive(Clone, Copy)]
struct Move {
    from: Date,
    to: Date,
    gain: f64,
}

impl Move {
    /// The change in price over the holding period, which is what a pick that day would ride.
    fn of(scorer: &Scorer, symbol: usize, from: Date) -> Option<Self> {
        let prices = &scorer.prices;
        let entry = prices.entry(symbol, from).ok()?;
        let held = prices.hold(entry, scorer.config.hold_sessions);
        let worth = held.exit_price? * prices.split_ratio(symbol, entry.day, held.exit_day);
        let to = prices.market.dates()[held.exit_day];
        (held.fate == Fate::Traded).then_some(Self { from, to, gain: worth / entry.price - 1.0 })
    }
}

/// The window's filers that have bars under a symbol of their own.
fn stocks<'a>(scope: Scope<'a>, scorer: &Scorer) -> Vec<Stock<'a>> {
    let mut by_symbol = BTreeMap::new();
    for row in scope.rows.iter() {
        let listed = row.cik().and_then(|cik| scorer.tickers.of_company(cik, row.index_date()));
        if let Some(symbol) = listed.and_then(|symbol| scorer.prices.market.symbol(symbol)) {
            by_symbol.entry(symbol).or_insert(row.company());
        }
    }
    by_symbol
        .into_iter()
        .map(|(symbol, company)| Stock { company, symbol, spent: Vec::new() })
        .collect()
}

impl Stock<'_> {
    fn take_rise_and_fall(
        &mut self,
        scope: Scope,
        scorer: &Scorer,
        asked_days: &BTreeSet<Date>,
    ) -> Option<[Move; 2]> {
        let moves: Vec<Move> = (scope.sessions.iter().filter(|day| !asked_days.contains(day)))
            .filter_map(|&from| {
                let candidate = Move::of(scorer, self.symbol, from)?;
                let is_fresh =
                    self.spent.iter().all(|spent| candidate.to <= spent.from || spent.to <= from);
                is_fresh.then_some(candidate)
            })
            .collect();
        let largest = |sign: f64| {
            let that_way = moves.iter().copied().filter(|it| sign * it.gain > 0.0);
            that_way.max_by(|a, b| a.gain.abs().total_cmp(&b.gain.abs()))
        };
        let pair = [largest(1.0)?, largest(-1.0)?];
        self.spent.extend(pair);
        Some(pair)
    }
}

/// The rows that have text in a random order, or all rows where none has.
pub(crate) fn shuffled_rows(scope: Scope, arm: &ArmRows, random: &mut Random) -> Vec<usize> {
    let all = 0..scope.rows.len();
    let mut positions: Vec<usize> =
        all.clone().filter(|&position| arm.has_text(position)).collect();
    if positions.is_empty() {
        positions.extend(all);
    }
    random.shuffle(&mut positions);
    positions
}

fn exhibit(arm: &ArmRows, position: usize) -> Result<String> {
    let row = arm.row(position);
    let excerpt: String = arm.text(position)?.chars().take(EXCERPT_CHARS).collect();
    let (title, filed) = (row.to_row().title(), row.filed_date());
    Ok(format!("Title: {title}\nFiled: {filed}\n\n{excerpt}").trim_end().to_owned())
}

impl Question {
    /// Puts the options in a random order, and letters them.
    pub(crate) fn new(
        kind: Kind,
        stem: &str,
        options: &[String],
        right: usize,
        random: &mut Random,
    ) -> Self {
        let mut order: Vec<usize> = (0..options.len()).collect();
        random.shuffle(&mut order);
        let right = order.iter().take_while(|&&option| option != right).count();
        let options: Vec<String> = order.iter().map(|&option| options[option].clone()).collect();

        let mut text = format!("{stem}\n");
        for (letter, option) in ('A'..).zip(&options) {
            write!(text, "\n{letter}. {option}").expect("writing to a string cannot fail");
        }
        text.push_str("\n\nAnswer with one letter. If you do not know, give your best guess.");
        Self { kind, text, options, right }
    }
}
