//! Users' settings and tables, and vendors' market data, read as people really save and type them.

pub mod equity_curve;
pub mod lenient;
pub mod prices;
pub mod settings;
pub mod symbol;
pub mod table;
pub mod tickers;
