//! Users' settings and tables, and vendors' market data, read as people really save and type them.

pub mod delisting_returns;
pub mod equity_curve;
pub mod factors;
pub mod frame;
pub mod gzip;
pub mod lenient;
pub mod prices;
pub mod securities;
pub mod settings;
mod spans;
pub mod symbol;
pub mod table;
pub mod tickers;
pub mod universe;
