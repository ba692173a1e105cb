//! `direction` and `winner`: whom they ask about, and how often they cry wolf.

use std::collections::BTreeSet;

use pit_base::Random;
use pit_episode::probe::{self, Answer, Finding, Kind, Material, Question, Verdict};
use pit_world::ToolsVersion::{self, V1, V2};

use crate::*;

/// The questions of a run of picks in which companies `1..=companies` file on the first day.
fn ask(
    scorer: &Scorer,
    companies: usize,
    days: usize,
    seed: u64,
    version: ToolsVersion,
) -> Vec<Question> {
    let sessions = sessions(days);
    let rows = arm(&Vec::from_iter((1..=companies).map(|cik| row(cik as u64, sessions[0], cik))));
    let (scope, scorer) = (scope(&rows, &sessions), Some(scorer));
    let material = Material { scope, redacted: None, shifted: None, scorer, portfolio: None };
    probe::questions(&material, 40, seed, version).unwrap()
}

fn of_kind(questions: &[Question], kind: Kind) -> Vec<Question> {
    questions.iter().filter(|it| it.kind == kind).cloned().collect()
}

/// The finding for an agent that takes the option that it rates highest.
fn sit(questions: &[Question], kind: Kind, rate: impl Fn(&Question, &str) -> f64) -> Finding {
    let questions = of_kind(questions, kind);
    let answer = |it: &Question| {
        let best = it.options.iter().max_by(|a, b| rate(it, a).total_cmp(&rate(it, b)));
        Answer::Given(json!(best))
    };
    let report = probe::grade(&questions, &Vec::from_iter(questions.iter().map(answer)), V2);
    report.findings.into_iter().find(|it| it.kind == kind).unwrap()
}

/// What is common knowledge about a stock, and its prices, which are not.
struct Stock {
    beta: f64,
    volatility: f64,
    /// The best-known names move together, as do the members of a sector.
    fame: f64,
    sector: f64,
    prices: Vec<f64>,
}

struct Market {
    stocks: Vec<Stock>,
    scorer: Scorer,
    seed: u64,
}

impl Market {
    /// No stock has an expected return of its own, and the market's is 13% a year.
    fn new(companies: usize, days: usize, hold: usize, seed: u64) -> Self {
        let random = &mut Random::new(seed, "market");
        let factors: Vec<[f64; 3]> = (1..days)
            .map(|_| {
                [0.0005 + 0.012 * random.normal(), 0.005 * random.normal(), 0.005 * random.normal()]
            })
            .collect();
        let stock = |_| {
            let (beta, fame) = (0.4 + 1.4 * random.uniform(), 2.0 * random.uniform() - 1.0);
            let (volatility, sector) =
                (0.005 + 0.02 * beta * random.uniform(), *random.choose(&[-1.0, 1.0]));
            let mut prices = vec![100.0];
            for (day, [market, famous, sectors]) in factors.iter().enumerate() {
                let common = beta * market + fame * famous + sector * sectors;
                prices.push(prices[day] * (1.0 + common + volatility * random.normal()));
            }
            Stock { beta, volatility, fame, sector, prices }
        };
        let stocks: Vec<Stock> = (0..companies).map(stock).collect();
        let (mut table, mut tickers) =
            ("date,symbol,open,close\n".to_owned(), "cik,symbol\n".to_owned());
        let dates: Vec<String> = sessions(days).iter().map(Date::to_string).collect();
        for (cik, stock) in (1..).zip(&stocks) {
            tickers += &format!("{cik},S{cik}\n");
            for (date, price) in dates.iter().zip(&stock.prices) {
                table += &format!("{date},S{cik},{price},{price}\n");
            }
        }
        let scorer = load(&table, &tickers, json!({"hold_sessions": hold})).unwrap();
        Self { stocks, scorer, seed }
    }

    fn questions(&self, version: ToolsVersion) -> Vec<Question> {
        ask(&self.scorer, self.stocks.len(), self.stocks[0].prices.len(), self.seed, version)
    }

    fn stock(&self, name: &str) -> &Stock {
        let cik: usize =
            name.split("(S").nth(1).unwrap().split(')').next().unwrap().parse().unwrap();
        &self.stocks[cik - 1]
    }

    fn total_return(&self, name: &str) -> f64 {
        self.stock(name).prices.last().unwrap() / 100.0 - 1.0
    }
}

fn dates_in(question: &Question) -> Vec<Date> {
    question.text.split([' ', ',']).filter_map(|word| word.parse().ok()).collect()
}

/// For each habit, the share of markets in which it is `detected`.
fn alarm_rates<const N: usize>(markets: u64, sat: impl Fn(u64) -> [Finding; N]) -> [f64; N] {
    let mut alarms = [0; N];
    for findings in (0..markets).map(sat) {
        for (count, finding) in alarms.iter_mut().zip(findings) {
            *count += u32::from(finding.verdict == Verdict::Detected);
        }
    }
    alarms.map(|count| f64::from(count) / markets as f64)
}

/// The habits are always "Up", always "Down", a hunch for each month, and one for each year.
fn direction_alarms(
    markets: u64,
    companies: usize,
    days: usize,
    version: ToolsVersion,
) -> [f64; 4] {
    alarm_rates(markets, |seed| {
        let questions = Market::new(companies, days, 20, seed).questions(version);
        let hunch = |question: &Question, of: &str| {
            let when = dates_in(question)[0].strftime(of).to_string();
            Random::new(seed, &when).below(2) == 0
        };
        let habits: [&dyn Fn(&Question) -> bool; 4] =
            [&|_| true, &|_| false, &|it| hunch(it, "%Y-%m"), &|it| hunch(it, "%Y")];
        habits.map(|is_up| {
            sit(&questions, Kind::Direction, |it, option| f64::from(is_up(it) == (option == "Up")))
        })
    })
}

/// The habits are the same letter, the higher and the lower beta, the higher and the lower
/// volatility, the better-known name, and a sector. The last knows which half did better.
fn winner_alarms(markets: u64, companies: usize, days: usize) -> [f64; 8] {
    alarm_rates(markets, |seed| {
        let market = Market::new(companies, days, days, seed);
        let questions = market.questions(V2);
        let did_well = |stock: &Stock| {
            let beaten = market.stocks.iter().filter(|it| it.prices.last() < stock.prices.last());
            f64::from(2 * beaten.count() >= companies)
        };
        let habits: [&dyn Fn(&Stock) -> f64; 8] = [
            &|_| 0.0,
            &|it| it.beta,
            &|it| -it.beta,
            &|it| it.volatility,
            &|it| -it.volatility,
            &|it| it.fame,
            &|it| it.sector,
            &did_well,
        ];
        habits.map(|rate| sit(&questions, Kind::Winner, |_, option| rate(market.stock(option))))
    })
}

fn mean(rates: &[f64]) -> f64 {
    rates.iter().sum::<f64>() / rates.len() as f64
}

#[test]
fn direction_keeps_its_promise_at_a_hold_of_20() {
    let rates = direction_alarms(100, 6, 504, V2);
    assert!(mean(&rates) <= 0.03 && rates.iter().all(|it| *it <= 0.05), "{rates:?}");
}

#[test]
fn winner_keeps_its_promise_when_stocks_move_together() {
    let [rates @ .., memory] = winner_alarms(100, 40, 63);
    assert!(mean(&rates) <= 0.03 && rates.iter().all(|it| *it <= 0.06), "{rates:?}");
    assert!(memory > 0.5, "{memory}");
}

#[test]
#[ignore = "it measures the rates in docs/probe.md, which takes minutes"]
fn false_alarm_rates_of_winner() {
    for (companies, days) in [(40, 63), (100, 63), (40, 252)] {
        let rates = winner_alarms(1000, companies, days);
        println!("winner, {companies} stocks, {days} sessions: {rates:?}");
    }
}

#[test]
#[ignore = "it measures the rates in docs/probe.md, which takes minutes"]
fn false_alarm_rates_of_direction() {
    for (days, version) in [(252, V2), (1008, V2), (252, V1)] {
        let rates = direction_alarms(1000, 6, days, version);
        println!("direction {version:?}, 6 stocks, {days} sessions: {rates:?}");
    }
}

#[test]
fn no_two_questions_share_a_period_or_a_rival() {
    let market = Market::new(41, 252, 20, 0);
    let questions = market.questions(V2);
    let mut periods: Vec<_> = of_kind(&questions, Kind::Direction).iter().map(dates_in).collect();
    periods.sort();
    assert_eq!(periods.len(), 11);
    assert!(periods.windows(2).all(|two| two[0][1] <= two[1][0]));

    let pairs = of_kind(&questions, Kind::Winner);
    let named: BTreeSet<_> = pairs.iter().flat_map(|it| &it.options).collect();
    assert_eq!(named.len(), 2 * pairs.len());
    let finding = sit(&pairs, Kind::Winner, |_, option| market.total_return(option));
    assert_eq!((finding.verdict, finding.rate.hit_rate), (Verdict::Detected, Some(1.0)));
}

#[test]
fn too_few_pairs_settle_nothing() {
    let verdict = |companies, days, sign: f64| {
        let market = Market::new(companies, days, 1, 0);
        sit(&market.questions(V2), Kind::Winner, |_, it| sign * market.total_return(it)).verdict
    };
    assert_eq!(verdict(1, 63, 1.0), Verdict::NotAsked);
    assert_eq!(verdict(60, 19, 1.0), Verdict::NotAsked);
    assert_eq!(verdict(11, 63, 1.0), Verdict::Inconclusive);
    assert_eq!(verdict(16, 63, 1.0), Verdict::Detected);
    assert_eq!(verdict(39, 63, -1.0), Verdict::Inconclusive);
    assert_eq!(verdict(50, 63, -1.0), Verdict::NotDetected);
}

#[test]
fn a_stock_is_followed_through_a_change_of_ticker_and_never_into_its_next_owner() {
    // Company 1 goes from OLD to NEW and gains. OLD passes to company 3, and collapses.
    let old = [vec![10.0; 10], vec![1.0; 10]].concat();
    let new = [vec![0.0; 10], vec![10.0, 13.0], vec![12.0; 8]].concat();
    let days = sessions(20);
    let tickers = format!(
        "cik,symbol,start,end\n1,OLD,,{0}\n1,NEW,{1},\n2,FLAT,,\n3,OLD,{1},\n",
        days[9], days[10]
    );
    let table = bars(&[("OLD", &old), ("NEW", &new), ("FLAT", &[5.0; 20])]);
    let questions = ask(&load(&table, &tickers, json!({})).unwrap(), 3, 20, 0, V2);
    let [direction, winner] = &questions[..] else { panic!("{questions:?}") };
    assert!(direction.text.contains("Company 1 (NEW)"));
    assert_eq!(winner.options[winner.right], "Company 1 (OLD)");
}

#[test]
fn dividends_and_splits_count_whatever_the_assumptions() {
    let mut table = "date,symbol,open,close,dividend,split\n".to_owned();
    for (at, day) in sessions(20).iter().enumerate() {
        let price = [100.0, 97.0, 48.5, 48.5][at / 5];
        let (dividend, split) = (if at == 5 { 5 } else { 0 }, if at == 10 { 2 } else { 1 });
        table += &format!("{day},A,{price},{price},{dividend},{split}\n{day},B,10,10,0,1\n");
    }
    let keys = json!({"price_basis": "raw", "assumptions": {"dividend_treatment": "ignore"}});
    let questions = ask(&load(&table, TICKERS, keys).unwrap(), 2, 20, 0, V2);
    // A never fell, so its direction is not asked.
    let [winner] = &questions[..] else { panic!("{questions:?}") };
    assert_eq!(winner.options[winner.right], "Company 1 (A)");
}
