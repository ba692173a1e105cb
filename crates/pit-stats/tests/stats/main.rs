//! This prints the simulations' tables in full:
//! `COVERAGE_SEEDS=2000 cargo test --release -p pit-stats --test stats -- --nocapture`.

mod coverage;
mod degenerate;
mod false_alarms;
mod oracles;
