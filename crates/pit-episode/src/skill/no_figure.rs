//! Why a statistic is missing.

use jiff::civil::Date;
use pit_stats::Undefined;
use serde::{Deserialize, Serialize};

/// The words for each are in pit-run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum NoFigure {
    TooFewSessions {
        sessions: usize,
        needed: usize,
    },
    /// What there is to measure clusters in too few stretches of the window.
    TooFewBlocks {
        blocks: usize,
        needed: usize,
    },
    FlatCurve,
    /// Equity was zero or less, or too large to compute with.
    EquityGone,
    /// A cell has no return.
    NoReturn,
    /// The regressors explain every return exactly.
    NothingUnexplained,
    /// A regressor never moves, or only as the others do.
    FlatYardstick,
    FactorsMissDays {
        count: usize,
        first: Date,
    },
    NoEvents,
    /// How many decisions took a position in each of two arms.
    ArmSatOut {
        first: usize,
        second: usize,
    },
}

impl From<Undefined> for NoFigure {
    fn from(undefined: Undefined) -> Self {
        match undefined {
            Undefined::TooFew { found, needed } => Self::TooFewSessions { sessions: found, needed },
            Undefined::TooFewBlocks { found, needed } => {
                Self::TooFewBlocks { blocks: found, needed }
            }
            Undefined::Flat => Self::FlatCurve,
            Undefined::Collinear => Self::FlatYardstick,
            Undefined::PerfectFit => Self::NothingUnexplained,
            Undefined::NotFinite | Undefined::UnequalLengths => Self::EquityGone,
        }
    }
}
