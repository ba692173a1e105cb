//! What look-ahead in each source was worth to this agent, side by side.

use maud::html;
use pit_run::stored::v2::{Body, Gap};

use super::estimate::{row, scale};
use super::sources::mistake;
use crate::chart::intervals;
use crate::elements::table;
use crate::page::Section;
use crate::words::{Unit, clip};

/// `None` unless the run has `pit` and the leaky clock of some source.
pub(super) fn section(body: &Body) -> Option<Section> {
    let (_, Gap { within: arm, .. }) = body.leaks().next()?;
    let daily = body.leaks().filter_map(|(leak, gap)| {
        let it = gap.daily.as_ref()?;
        Some(row(html! { (leak) }, it.mean, it.interval, it.note.as_deref()))
    });
    let daily: Vec<_> = daily.collect();
    let body = html! {
        p {
            "Each of these clocks makes the usual mistake with one source, and is pit for the \
            others. So its gain over pit, in the arm " (clip(arm, 40)) ", is what that one leak is \
            worth to this agent. The gains need not add up to that of all leaks at once."
        }
        (table("Leaks", &["Source", "With the leak", "Under pit", "Gain"], html! {
            @for (leak, gap) in body.leaks() {
                tr {
                    th scope="row" { (leak) small { (mistake(leak, body)) } }
                    td { (Unit::Return.figure(body.mean_return(arm, &gap.first))) }
                    td { (Unit::Return.figure(body.mean_return(arm, &gap.second))) }
                    td { b { (Unit::Return.figure(body.gain(gap))) } }
                }
            }
        }))
        p { "By the day, with a 95% interval. A filled point marks one that leaves out zero." }
        (intervals(&daily, &scale(&daily), "basis points a day"))
    };
    Some(Section { id: "leaks", short_title: "Leaks", title: "Each leak by itself", body })
}
