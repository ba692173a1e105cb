//! When in a session an order fills.

/// The two moments of a session at which an order can fill: its open and its close.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Auction {
    Open,
    Close,
}
