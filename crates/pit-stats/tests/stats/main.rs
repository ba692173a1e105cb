mod coverage;
mod degenerate;
mod false_alarms;
mod oracles;
mod simulation;
