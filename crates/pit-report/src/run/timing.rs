//! When each clock made the documents knowable. None of this depends on the agent.

use jiff::civil::Date;
use maud::{Markup, html};
use pit_run::stored::v2::{Body, KnowableRows, Timing};
use pit_world::{Clock, Leak, Policy};

use super::cells::stroke;
use super::sources::document;
use crate::chart::{Line, LineChart, Scale, histogram};
use crate::elements::{absent, table};
use crate::page::Section;
use crate::words::{Unit, count, counted, part_of};

/// The section's wording, which differs by kind of run. A pick trades a filing at the opening bell,
/// while a portfolio is only shown it, perhaps near the close.
struct Terms {
    moment: &'static str,
    enter: &'static str,
    entered: &'static str,
    gained: &'static str,
    no_events: &'static str,
}

const OF_PICKS: Terms = Terms {
    moment: "bell",
    enter: "enter",
    entered: "Entered",
    gained: "sessions gained by pit",
    no_events: "has an entry session under all three clocks in this window.",
};
const OF_PORTFOLIO: Terms = Terms {
    moment: "decision",
    enter: "show",
    entered: "Shown",
    gained: "decisions gained by pit",
    no_events: "is knowable at a decision under all three clocks in this window.",
};

pub(super) fn section(body @ Body { config, metrics, .. }: &Body) -> Section {
    let (one, has_stories) =
        (document(body), body.release.as_ref().is_some_and(|it| it.kinds.has_stories()));
    let terms = if config.is_portfolio() { &OF_PORTFOLIO } else { &OF_PICKS };
    let body = html! {
        p { "These figures follow from the " (one) "s and the clocks alone, whatever the agent did." }
        (knowable_rows(&metrics.knowable_rows, terms, one))
        h3 { "Look-ahead" }
        (look_ahead(&metrics.timing_distribution, terms, one, has_stories))
    };
    Section { id: "timing", short_title: "Timing", title: "What was knowable, and when", body }
}

fn under(clock: Clock, rows: &KnowableRows) -> usize {
    match clock.policy(Leak::Documents) {
        Policy::Leaky => rows.leaky,
        Policy::Dump => rows.dump,
        Policy::Pit => rows.pit,
    }
}

fn knowable_rows(sessions: &[KnowableRows], Terms { moment, .. }: &Terms, one: &str) -> Markup {
    let title = format!("Knowable {one}s");
    let dates: Vec<Date> = sessions.iter().map(|rows| rows.session_date).collect();
    let chart = |title: &str, measure: &str, clocks: &[Clock], less: fn(&KnowableRows) -> usize| {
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
            (chart(&title, &format!("at each {moment}"), &Clock::UNIFORM, |_| 0))
            (chart("Ahead of dump", &format!("extra {one}s at each {moment}"), &earlier, |rows| rows.dump))
        }
        details {
            summary { "As a table" }
            (table(&title, &["Session", "leaky", "dump", "pit"], html! {
                @for rows in sessions {
                    tr {
                        th scope="row" { (rows.session_date) }
                        @for clock in Clock::UNIFORM { td { (count(under(clock, rows))) } }
                    }
                }
            }))
        }
    }
}

fn look_ahead(timing: &Timing, terms: &Terms, one: &str, has_stories: bool) -> Markup {
    let (stamp, before, until) = match has_stories {
        true => ("a time stamp", "they came out", "publication"),
        false => ("an acceptance stamp", "EDGAR had them", "acceptance"),
    };
    let Terms { moment, enter, entered, gained, no_events } = terms;
    let (early, stamped) = (timing.leaky_entries_before_acceptance, timing.acceptance_stamped);
    if timing.events == 0 {
        return absent(html! { "No " (one) " " (no_events) });
    }
    if stamped == 0 {
        return absent(html! {
            "No " (one) " that all three clocks " (enter) " has " (stamp) ", so look-ahead cannot be \
            measured. That does not mean that there is none."
        });
    }
    let (hours, sessions) = (&timing.leaky_lookahead_hours, &timing.sessions_pit_ahead_of_dump);
    html! {
        p {
            "All three clocks " (enter) " " (counted(timing.events, one)) " within the window. Leaky "
            (enter) "s " b { (part_of(early, stamped, &format!("stamped {one}"))) } " at a " (moment) " before " (before)
            @if let Some(mean) = timing.mean_leaky_lookahead_hours {
                ": " (Unit::Ratio.figure(mean)) " hours early on average, and "
                (Unit::Ratio.figure(timing.max_leaky_lookahead_hours)) " at most"
            }
            "."
        }
        .panels.pair {
            @if early > 0 {
                (histogram(&format!("{entered} early by leaky"), &format!("whole hours from {moment} to {until}"), one, hours))
            }
            (histogram("Pit against dump", gained, one, sessions))
        }
    }
}
