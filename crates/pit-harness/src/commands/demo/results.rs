//! The later stops of the tour: what the two agents earned, and the check of it.

use pit_base::terminal::say;
use pit_episode::findings::Between;
use pit_release::Arm;
use pit_run::{Receipt, Verdict};
use pit_synth::filings::{BAD_NEWS, GOOD_NEWS};
use pit_world::Clock;

pub(super) fn show_returns(receipt: &Receipt) {
    say(format_args!("\n3. An agent that buys \"{GOOD_NEWS}\" and shorts \"{BAD_NEWS}\"\n"));
    let mut abridged = receipt.clone();
    abridged.body.metrics.gaps.retain(|gap| gap.within == Arm::MAIN);
    say(indented(&abridged.to_string()));

    let [leaky, pit] = returns_under_leaky_and_pit(receipt);
    let between_arms = receipt.body.metrics.gaps.iter().filter(|gap| gap.between == Between::Arms);
    let widest =
        between_arms.filter_map(|gap| gap.overall.as_ref()?.mean).map(f64::abs).fold(0.0, f64::max);
    say(format_args!(
        "\n   It returns {leaky} under leaky and {pit} under pit, where the news is already in the\n   \
         price and only noise and costs are left. Hiding names (redacted) or dates (shifted) costs\n   \
         it {:.3}% a row, since it only reads. A model that remembered would earn more in main.",
        100.0 * widest
    ));
}

pub(super) fn show_verdict(verdict: &Verdict) {
    say("\n4. The run's folder, checked as `pit-harness verify DIR` checks it\n");
    say(indented(&verdict.to_string()));
}

pub(super) fn show_portfolio(receipt: &Receipt) {
    say("\n5. A portfolio from prices: each day, the fifth that rose most in the last month\n");
    say(indented(&receipt.to_string()));
    let [leaky, pit] = returns_under_leaky_and_pit(receipt);
    say(format_args!(
        "\n   It returns {leaky} under leaky and {pit} under pit. These prices have no trend to follow,\n   \
         but under leaky the month ends with today's close, so at the open the agent leans towards\n   \
         the stocks that are about to rise."
    ));
}

fn returns_under_leaky_and_pit(receipt: &Receipt) -> [String; 2] {
    [Clock::Leaky, Clock::Pit].map(|clock| {
        let cell = receipt.body.cells.iter().find(|cell| cell.clock == clock);
        let total_return = cell.and_then(|cell| cell.total_return);
        total_return.map_or("n/a".to_owned(), |value| format!("{:+.1}%", 100.0 * value))
    })
}

fn indented(text: &str) -> String {
    let lines = text.lines().map(|line| format!("   {line}").trim_end().to_owned());
    Vec::from_iter(lines).join("\n")
}
