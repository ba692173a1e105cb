//! What a run tells its caller while it works.

/// Something to show the user. None of it reaches a hashed file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Progress {
    /// A fact about the run's data that bears on how to read its result.
    Note(String),
    /// Something that is probably not what the user wants.
    Warning(String),
    /// More of the run's requests to the agent are done.
    Advanced {
        /// Decisions made and probe questions answered so far.
        done: u64,
        total: u64,
        /// Tokens that the model has used so far.
        tokens: u64,
    },
}

/// Hears of a run's [`Progress`], from any thread.
pub type Observer<'a> = dyn Fn(Progress) + Sync + 'a;
