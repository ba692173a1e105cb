//! The first stops of the tour: what each clock shows, with no agent.

use std::sync::Arc;

use jiff::Timestamp;
use pit_base::terminal::say;
use pit_base::{Error, Result};
use pit_calendar::{in_new_york, nyse};
use pit_release::{Release, Selection};
use pit_run::Receipt;
use pit_synth::filings::{GOOD_NEWS, Generated, Planted};
use pit_world::{Clock, Leak, Policy, World};
use serde_json::json;

const SESSIONS_SHOWN: usize = 5;

/// Asks each clock, at the bell of its filed date, for the best news that came after a close.
pub(super) fn show_three_answers(generated: &Generated) -> Result<()> {
    let accepted_after_close = |Planted { row, .. }: &Planted| {
        let close = nyse::closing_bell(row.times.filed_date);
        row.times.acceptance_at.filter(|&at| at > close && nyse::is_session(row.times.filed_date))
    };
    let (accepted, Planted { row, jump, .. }) = (generated.filings.iter())
        .filter_map(|filing| Some((accepted_after_close(filing)?, filing)))
        .max_by(|(_, a), (_, b)| a.jump.total_cmp(&b.jump))
        .filter(|(_, filing)| filing.jump > 0.0)
        .ok_or_else(|| Error::new("no good news came after a close").hint("try another --seed"))?;
    let bell = nyse::opening_bell(row.times.filed_date);
    say(format_args!(
        "\n1. One filing, one bell, three answers\n\n   \
         {} (synthetic) {GOOD_NEWS}, and its stock jumped {:.1}%.\n   \
         EDGAR accepted the {} at {}.\n   \
         An agent asks to read it that morning, at {}:\n",
        row.company,
        100.0 * jump,
        row.form,
        wall_time(accepted),
        wall_time(bell),
    ));

    let day = Some(row.times.index_date);
    let selection = Selection { start: day, end: day, ..Selection::default() };
    let bundle = Release::open(&generated.release)?.load(&selection)?;
    for clock in Clock::UNIFORM {
        let tools = World::new(Arc::clone(bundle.main()), clock).toolbox(bell);
        let refusal = tools.call("pit_read", &json!({"row_key": row.row_key}))?.refusal;
        let answer = refusal.map_or(json!("the full text"), |refusal| json!(refusal));
        let rule = match clock.policy(Leak::Documents) {
            Policy::Leaky => "known from 00:00 UTC on its date, as in a join on dates",
            Policy::Dump => "known once its day has ended",
            Policy::Pit => "known from its acceptance",
        };
        say(format_args!("   {clock:<6} {:<17} {rule}", answer.as_str().unwrap_or_default()));
    }
    Ok(())
}

pub(super) fn show_knowable_rows(receipt: &Receipt) {
    let metrics = &receipt.body.metrics;
    say("\n2. Rows knowable at each opening bell\n\n   session      leaky   dump    pit");
    let last = metrics.knowable_rows.len() - 1;
    for (index, at) in metrics.knowable_rows.iter().enumerate() {
        if index < SESSIONS_SHOWN || index == last {
            say(format_args!(
                "   {}  {:>6} {:>6} {:>6}",
                at.session_date, at.leaky, at.dump, at.pit
            ));
        } else if index == SESSIONS_SHOWN {
            say("   ...");
        }
    }
    let timing = &metrics.timing_distribution;
    say(format_args!(
        "\n   Under leaky, {} of {} filings can be traded before they exist.",
        timing.leaky_entries_before_acceptance, timing.events
    ));
}

fn wall_time(instant: Timestamp) -> String {
    in_new_york(instant).strftime("%H:%M New York time on %Y-%m-%d").to_string()
}
