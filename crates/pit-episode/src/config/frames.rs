//! The tables of a config that were data frames in Python. Their files last only as long as the call.

use std::path::Path;

use pit_base::{Error, Result};
use pit_input::frame::{FRAME_FILE, is_frame};

use super::Config;

impl Config {
    /// The same config with a mere mark for each frame, to be kept after their files are gone.
    pub fn with_frames_as_marks(mut self) -> Self {
        self.paths_mut().filter(|path| is_frame(path)).for_each(|path| *path = FRAME_FILE.into());
        self
    }

    /// Refuses a kept config in which a frame is still only a mark.
    pub(crate) fn check_frames_are_given(&self) -> Result<()> {
        let is_mark = |path: &Path| is_frame(path) && !path.exists();
        match self.market_paths().into_iter().find(|it| it.1.as_deref().is_some_and(is_mark)) {
            Some((key, _)) => {
                Err(Error::new(format!("`{key}` was a data frame, which is not kept"))
                    .hint("name a file in its place, or give the frame again in Python"))
            }
            None => Ok(()),
        }
    }
}
