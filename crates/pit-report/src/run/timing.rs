//! What each clock showed, and when. No agent has any part in it.

use jiff::civil::Date;
use maud::{Markup, html};
use pit_run::stored::v2::{KnowableRows, Metrics, Timing};
use pit_world::Clock;

use super::cells::stroke;
use crate::chart::{Line, LineChart, Scale, histogram};
use crate::page::{Section, absent, table};
use crate::words::{Unit, count, counted, part_of};

pub(super) fn section(metrics: &Metrics) -> Section {
    let body = html! {
        p { "These figures follow from the filings and the clocks alone, whatever the agent did." }
        (knowable_rows(&metrics.knowable_rows))
        h3 { "Look-ahead" }
        (look_ahead(&metrics.timing_distribution))
    };
    Section { id: "timing", short_title: "Timing", title: "What was knowable, and when", body }
}

fn under(clock: Clock, rows: &KnowableRows) -> usize {
    match clock {
        Clock::Leaky => rows.leaky,
        Clock::Dump => rows.dump,
        Clock::Pit => rows.pit,
    }
}

fn knowable_rows(sessions: &[KnowableRows]) -> Markup {
    let dates: Vec<Date> = sessions.iter().map(|rows| rows.session_date).collect();
    let chart = |title, measure, clocks: &[Clock], less: fn(&KnowableRows) -> usize| {
        let line = |&clock: &Clock| {
            let values = sessions.iter().map(|rows| under(clock, rows) as f64 - less(rows) as f64);
            Line::named(clock.name(), stroke(clock), values.collect())
        };
        let lines: Vec<Line> = clocks.iter().map(line).collect();
        let values = lines.iter().flat_map(|line| &line.values).copied();
        let scale = Scale::spanning(Unit::Count, values.chain([0.0]));
        LineChart { title, measure, dates: &dates, scale, lines: &lines }.draw()
    };
    let earlier = [Clock::Leaky, Clock::Pit];
    html! {
        .panels.pair {
            (chart("Knowable filings", "at each bell", &Clock::ALL, |_| 0))
            (chart("Ahead of dump", "extra filings at each bell", &earlier, |rows| rows.dump))
        }
        details {
            summary { "As a table" }
            (table("Knowable filings", &["Session", "leaky", "dump", "pit"], html! {
                @for rows in sessions {
                    tr {
                        th scope="row" { (rows.session_date) }
                        @for clock in Clock::ALL { td { (count(under(clock, rows))) } }
                    }
                }
            }))
        }
    }
}

fn look_ahead(timing: &Timing) -> Markup {
    let (early, stamped) = (timing.leaky_entries_before_acceptance, timing.acceptance_stamped);
    if timing.events == 0 {
        return absent(
            html! { "No filing has an entry session under all three clocks in this window." },
        );
    }
    if stamped == 0 {
        return absent(html! {
            "No filing that all three clocks enter has an acceptance stamp, so look-ahead cannot be \
            measured. That does not mean that there is none."
        });
    }
    let (hours, sessions) = (&timing.leaky_lookahead_hours, &timing.sessions_pit_ahead_of_dump);
    html! {
        p {
            "All three clocks enter " (counted(timing.events, "filing")) " within the window. Leaky \
            enters " b { (part_of(early, stamped, "stamped filing")) } " at a bell before EDGAR had them"
            @if let Some(mean) = timing.mean_leaky_lookahead_hours {
                ": " (Unit::Ratio.figure(mean)) " hours early on average, and "
                (Unit::Ratio.figure(timing.max_leaky_lookahead_hours)) " at most"
            }
            "."
        }
        .panels.pair {
            @if early > 0 {
                (histogram("Entered early by leaky", "whole hours from bell to acceptance", hours))
            }
            (histogram("Pit against dump", "sessions gained by pit", sessions))
        }
    }
}
