//! Users' settings and tables, read as people really save and type them.

pub mod settings;
pub mod table;
