//! A command's notes, warnings and progress, on stderr.

use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};
use pit_base::terminal::tell;
use pit_edgar::Progress as Stages;
use pit_run::Progress;

/// A progress bar, drawn only on a terminal, that messages print above. It is cleared when dropped.
pub(crate) struct Console(ProgressBar);

impl Console {
    pub(crate) fn new() -> Self {
        let style = ProgressStyle::with_template(
            "{prefix} {wide_bar} {human_pos}/{human_len}, {eta} left{msg}",
        )
        .expect("the template is valid");
        Self(ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear))
    }

    pub(crate) fn show(&self, progress: Progress) {
        match progress {
            Progress::Note(text) => self.print("note", &text),
            Progress::Warning(text) => self.print("warning", &text),
            Progress::Advanced { done, total, tokens } => {
                if tokens > 0 {
                    self.0.set_message(format!(", {} tokens", HumanCount(tokens)));
                }
                if self.0.length().is_none() {
                    self.begin("deciding", total as usize);
                }
                self.0.set_position(done);
            }
        }
    }

    fn print(&self, level: &str, text: &str) {
        let print = || tell(format_args!("{level}: {text}"));
        match self.0.length() {
            Some(_) => self.0.suspend(print),
            None => print(),
        }
    }
}

impl Stages for Console {
    fn begin(&self, stage: &'static str, steps: usize) {
        self.0.reset();
        self.0.set_length(steps as u64);
        self.0.set_prefix(stage);
    }

    fn advance(&self) {
        self.0.inc(1);
    }

    fn warn(&self, warning: &str) {
        self.print("warning", warning);
    }
}
