//! A table that came from Python as a data frame, and has a file only while it is in use.

use std::path::Path;

/// The name of that file. A receipt and a kept config have it in place of a path.
pub const FRAME_FILE: &str = "<frame>";

pub fn is_frame(path: &Path) -> bool {
    path.ends_with(FRAME_FILE)
}
