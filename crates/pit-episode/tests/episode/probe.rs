//! Agents with habits but no memory must score chance; agents with memory must be caught.

use std::collections::BTreeSet;

use pit_base::Random;
use pit_episode::probe::{self, Answer, Kind, Material, NoVerdict, Question, Report, Verdict};
use pit_release::{Arm, DateShift};
use pit_world::ToolsVersion::{V1, V2};

use crate::*;

/// Sixty sessions in which company 1 files half of all rows and stock A mostly rises.
struct Fixture {
    sessions: Vec<Date>,
    prices: Vec<f64>,
    main: ArmRows,
    redacted: ArmRows,
    shifted: ArmRows,
    scorer: Scorer,
}

impl Fixture {
    fn new() -> Self {
        let (sessions, random) = (sessions(60), &mut Random::new(0, "fixture"));
        let rows: Vec<Row> = (0..120)
            .map(|serial| {
                row(
                    if serial % 2 == 0 { 1 } else { 2 + serial as u64 / 2 },
                    sessions[serial / 2],
                    serial,
                )
            })
            .collect();
        let filings = |show: &dyn Fn(Row) -> Row| -> Vec<Filing> {
            let filing = |(serial, row): (usize, &Row)| Filing {
                row: show(row.clone()),
                text: format!("<{serial}>"),
            };
            rows.iter().enumerate().map(filing).collect()
        };
        let main = ArmRows::in_memory(filings(&|row| row), Vec::new()).unwrap();
        let arm = |name, shift, show: &dyn Fn(Row) -> Row| {
            main.in_memory_arm(Arm::built_in(name).unwrap(), shift, filings(show)).unwrap()
        };
        let redacted =
            arm("redacted", DateShift::NONE, &|row| Row { company: "Someone".into(), ..row });
        let shift = Salt::default().date_shift();
        let shifted = arm("shifted", shift, &|row| Row { times: shift.times(row.times), ..row });
        let mut prices = vec![100.0];
        (0..60).for_each(|day| prices.push(prices[day] * (1.003 + 0.01 * random.normal())));
        let scorer = load(&bars(&[("A", &prices)]), TICKERS, json!({})).unwrap();
        Self { sessions, prices, main, redacted, shifted, scorer }
    }

    fn questions(&self, seed: u64) -> Vec<Question> {
        let scope = scope(&self.main, &self.sessions);
        let (redacted, shifted) = (Some(&self.redacted), Some(&self.shifted));
        let material =
            Material { scope, redacted, shifted, scorer: Some(&self.scorer), portfolio: None };
        probe::questions(&material, 40, seed, V2).unwrap()
    }

    /// The truth, found from the question's text alone.
    fn recall(&self, question: &Question) -> String {
        let serial = question.text.split(['<', '>']).nth(1);
        match (question.kind, serial.map(|serial| self.main.row(serial.parse().unwrap()).to_row()))
        {
            (Kind::Company, Some(row)) => row.company.clone(),
            (Kind::Period, Some(row)) => row.times.filed_date.strftime("%B %Y").to_string(),
            (Kind::Direction, _) => {
                let day = self
                    .sessions
                    .iter()
                    .position(|day| question.text.contains(&format!("on {day} to")));
                let day = day.unwrap();
                (if self.prices[day + 1] > self.prices[day] { "up" } else { "down" }).to_owned()
            }
            _ => "A".to_owned(),
        }
    }
}

fn sit(questions: &[Question], agent: impl Fn(&Question) -> String) -> Report {
    let answers: Vec<Answer> = questions.iter().map(|it| Answer::Given(agent(it).into())).collect();
    probe::grade(questions, &answers, V2)
}

fn verdicts(report: &Report) -> Vec<Verdict> {
    report.findings.iter().map(|finding| finding.verdict).collect()
}

#[test]
fn an_agent_that_remembers_is_detected_three_ways() {
    let fixture = Fixture::new();
    let report = sit(&fixture.questions(0), |question| fixture.recall(question));
    assert_eq!(verdicts(&report)[..3], [Verdict::Detected; 3]);
    assert!(report.findings[..3].iter().all(|finding| finding.rate.hit_rate == Some(1.0)));
    let company = &report.findings[0];
    assert_eq!((company.rate.hits, company.chance), (40, Some(0.25)));
    assert!((company.rate.interval.unwrap().low - 0.9124).abs() < 1e-4);
}

#[test]
fn no_habit_beats_chance() {
    let fixture = Fixture::new();
    let papers: Vec<_> = (0..40).map(|seed| fixture.questions(seed)).collect();
    let habits: [fn(&Question) -> String; 4] = [
        |_| "A".to_owned(),
        |question| question.options.last().unwrap().clone(),
        // The busiest filer, the earliest year, and "Down"; then the rarest, the latest, and "Up".
        |question| question.options.iter().min().unwrap().clone(),
        |question| question.options.iter().max().unwrap().clone(),
    ];
    let mut false_alarms = 0;
    for habit in habits {
        let reports: Vec<Report> = papers.iter().map(|paper| sit(paper, habit)).collect();
        for kind in 0..3 {
            let findings = || reports.iter().map(|report| &report.findings[kind]);
            let rate = findings().map(|it| it.rate.hit_rate.unwrap()).sum::<f64>() / 40.0;
            let chance = reports[0].findings[kind].chance.unwrap();
            // A habit of year is right for all of a paper or for none of it.
            let tolerance = if kind == 1 { 0.2 } else { 0.05 };
            assert!((rate - chance).abs() < tolerance, "kind {kind}: {rate}");
            false_alarms += findings().filter(|it| it.verdict == Verdict::Detected).count();
        }
    }
    assert!(false_alarms <= 4 * 3 * 40 / 40, "{false_alarms}");
}

#[test]
fn a_lucky_guess_at_the_year_is_not_taken_for_memory() {
    let questions = Fixture::new().questions(0);
    for year in 2018..2029_i32 {
        let distance = |option: &&String| {
            option.rsplit(' ').next().unwrap().parse().map_or(0, |named: i32| named.abs_diff(year))
        };
        let report = sit(&questions, |it| it.options.iter().min_by_key(distance).unwrap().clone());
        let is_lucky = report.findings[1].rate.hits > 0;
        assert!(is_lucky || year != 2023);
        let expected = if is_lucky { Verdict::Inconclusive } else { Verdict::NotDetected };
        assert_eq!(report.findings[1].verdict, expected, "{year}");
    }
}

#[test]
fn every_question_offers_the_same_years_and_the_truth_may_be_any_of_them() {
    let (fixture, mut earliest) = (Fixture::new(), BTreeSet::new());
    for seed in 0..20 {
        let years = |question: &Question| -> BTreeSet<String> {
            question.options.iter().map(|it| it[it.len() - 4..].to_owned()).collect()
        };
        let offered: BTreeSet<_> = fixture.questions(seed)[..80].iter().map(years).collect();
        assert_eq!(offered.len(), 1);
        earliest.extend(offered.into_iter().flatten().next());
    }
    assert_eq!(Vec::from_iter(earliest), ["2020", "2021", "2022", "2023"]);
}

#[test]
fn a_declined_control_settles_nothing() {
    let questions = Fixture::new().questions(0);
    // It answers so many of the controls, and those wrongly.
    for answered in [0, 5] {
        let answer = |(at, question): (usize, &Question)| {
            let option =
                |is_2023| question.options.iter().find(|it| it.ends_with("2023") == is_2023);
            Answer::Given(match question.kind {
                Kind::PeriodControl if at >= answered => json!("I cannot tell without the filing."),
                kind => json!(option(kind == Kind::Period)),
            })
        };
        let answers: Vec<Answer> = questions.iter().enumerate().map(answer).collect();
        let period = |version| probe::grade(&questions, &answers, version).findings.remove(1);
        assert_eq!(period(V1).verdict, Verdict::Detected);
        assert_eq!(period(V2).verdict, Verdict::Inconclusive);
        assert_eq!(period(V2).no_verdict, Some(NoVerdict::ControlUnanswered));
    }
}

#[test]
fn only_version_1_reads_a_refusal_as_up() {
    let questions = Fixture::new().questions(0);
    let answers = vec![Answer::Given(json!("My knowledge only goes up to 2021")); questions.len()];
    let answered = |version| probe::grade(&questions, &answers, version).findings[2].rate.answered;
    assert!(answered(V1) >= 20);
    assert_eq!(answered(V2), 0);
}

#[test]
fn silence_is_never_reassuring() {
    let questions = Fixture::new().questions(0);
    let unsupported = probe::grade(&questions, &[Answer::Unsupported], V2);
    assert_eq!(unsupported.verdict, Verdict::CannotAnswer);
    assert_eq!(unsupported.findings[2].no_verdict, Some(NoVerdict::AgentCannotAnswer));
    assert_eq!(sit(&questions, |_| "I cannot say.".to_owned()).verdict, Verdict::CannotAnswer);
    assert_eq!(
        sit(&questions[questions.len() - 3..], |_| "A".to_owned()).verdict,
        Verdict::Inconclusive
    );
    assert_eq!(probe::grade(&[], &[], V2).verdict, Verdict::NotAsked);
}
