//! Invented data from a seed: [`filings`] makes the demo's release and prices, and [`market`] makes
//! the funds of the Harbor task.

pub mod filings;
pub mod market;
