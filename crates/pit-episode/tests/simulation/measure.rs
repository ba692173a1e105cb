//! Runs every agent in one world, and holds the findings against the truth.

use pit_episode::findings::Methods;
use pit_episode::skill::{Skill, Verdict, daily_returns};
use pit_episode::{CellResult, Findings};
use pit_stats::step_down;
use pit_world::Clock;

use crate::agents::{Agent, Plan};
use crate::rates::{Promise, Rates};
use crate::world::World;

const COMPARED: usize = 20;
const RESAMPLES: usize = 399;
const UNSKILLED: [Agent; 5] =
    [Agent::OneStock, Agent::Cash, Agent::HighBeta, Agent::AlwaysLong, Agent::Random];

pub(crate) fn findings(world: &World, rates: &mut Rates) {
    let random = &mut world.random("agents");
    let [one_stock, cash, high_beta, long, guesser] = UNSKILLED.map(|it| world.plan(it, random));
    for plans in [[&one_stock, &cash], [&high_beta, &long], [&world.skilled, &guesser]] {
        pair(world, plans, rates);
    }
}

pub(crate) fn comparisons(world: &World, rates: &mut Rates) {
    let random = &mut world.random("agents");
    let agents = UNSKILLED.into_iter().chain([Agent::Random; COMPARED - 1]);
    let cells = agents.map(|agent| world.run(&world.plan(agent, random), Clock::Pit));
    let series = Vec::from_iter(cells.map(|cell| returns(world, &cell)));
    // Only the random agents have one expected return. The others' differ by their betas.
    let fields = [("random", &series[series.len() - COMPARED..]), ("mixed", &series[..COMPARED])];
    for (field, series) in fields {
        let pairs = step_down::all_pairs(series, RESAMPLES, random).unwrap();
        let differs = pairs.iter().any(|pair| pair.p_adjusted <= 0.05);
        rates.add(Promise::FalseAlarm, format!("any difference, {field}"), Some(differs));
    }
}

fn returns(world: &World, cell: &CellResult) -> Vec<f64> {
    daily_returns(&cell.score, &world.study.spec.config).unwrap()
}

/// Two agents stand in for one under two clocks, which here show the same, so that there is a gap.
fn pair(world: &World, [first, second]: [&Plan; 2], rates: &mut Rates) {
    let cells = vec![world.run(first, Clock::Pit), world.run(second, Clock::Dump)];
    let found = Findings::derive(&world.study, cells, None, 0, Methods::V2).unwrap();
    for (plan, skill) in [first, second].into_iter().zip(&found.skills) {
        cell(world, plan, skill.as_ref().unwrap(), rates);
    }
    let (gap, names) = (&found.gaps[0], format!("{:?} less {:?}", first.agent, second.agent));
    let truth = world.daily_return(first) - world.daily_return(second);
    let interval = gap.daily.as_ref().unwrap().overall.interval();
    rates.add_interval(format!("daily gap, {names}"), interval, truth);
    if let Some(per_row) = &gap.per_row {
        let truth = world.return_per_row(first) - world.return_per_row(second);
        rates.add_interval(format!("gap per row, {names}"), per_row.overall.interval, truth);
    }
    if first.agent == Agent::Skilled {
        rates.add_skilled_returns(&returns(world, &found.cells[0]));
    }
}

fn cell(world: &World, plan: &Plan, skill: &Skill, rates: &mut Rates) {
    let agent = plan.agent;
    let promise = if agent == Agent::Skilled { Promise::Power } else { Promise::FalseAlarm };
    rates.add(promise, format!("evidence, {agent:?}"), Some(skill.verdict() == Verdict::Evidence));
    for event in skill.events.iter().filter(|_| agent != Agent::Cash).flat_map(|it| &it.after_entry)
    {
        let (sessions, truth) = (event.sessions, world.event_return(plan, event.sessions));
        rates.add_interval(format!("events at {sessions:2}, {agent:?}"), event.interval, truth);
    }
}
