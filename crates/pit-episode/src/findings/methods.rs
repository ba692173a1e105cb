//! Which statistics a receipt has.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Methods {
    /// Those of 0.1.0: gaps per row alone, with intervals from a block bootstrap.
    V1,
    V2,
}
