//! Whether a result is skill. `docs/skill.md` defines each figure.

mod alpha;
mod baselines;
mod daily;
mod events;
mod figures;
mod no_figure;

pub use alpha::{Alpha, FactorModel};
pub(crate) use baselines::Yardsticks;
pub use baselines::{Baseline, BaselineKind};
pub use daily::daily_returns;
pub use events::{EventReturn, Events};
pub use figures::{Skill, Verdict, detectable_ratio};
pub use no_figure::NoFigure;
