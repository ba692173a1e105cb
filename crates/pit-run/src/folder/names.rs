//! The names that a run takes for itself in its folder. Every other file there is the user's.

use pit_guard::{SourceCopy, leads_down};

pub const RECEIPT: &str = "receipt.json";
pub const TRAJECTORY: &str = "trajectory.jsonl";
pub const RECORDING: &str = "trajectory.recording.jsonl";
pub const CONFIG: &str = "pit-config.json";
pub const PAGE: &str = "report.html";
pub const AGENT: &str = "pit-agent.json";
pub const DIGESTS: &str = "pit-digests.json";
pub const EQUITY: &str = "equity.csv";
pub const PICKS: &str = "picks.csv";
pub const TRADES: &str = "trades.csv";
pub(crate) const POSITIONS: &str = "positions.csv";

/// The name in the folder of a file of the agent's copy.
pub(crate) fn of_agent_file(path: &str) -> String {
    format!("{}/{path}", SourceCopy::FOLDER)
}

/// Whether a folder's digests may list this, and so whether a run may move or remove it.
pub(crate) fn is_of_a_run(name: &str) -> bool {
    [RECEIPT, TRAJECTORY, RECORDING, CONFIG, PAGE, AGENT, EQUITY, PICKS, TRADES, POSITIONS]
        .contains(&name)
        || name.strip_prefix(&of_agent_file("")).is_some_and(leads_down)
}
