//! The folders that the Python package sec-edgar-downloader fills, one for each filing.

use std::path::Path;

/// Whether this is the filing's main document, saved beside the full submission that holds it too.
/// Version 5 names it `primary-document`, and version 4 `filing-details`.
pub(crate) fn is_copy_of_main_document(path: &Path) -> bool {
    let stem = path.file_name().and_then(|name| name.to_str()?.split('.').next());
    matches!(stem, Some("primary-document" | "filing-details"))
        && ["full-submission.txt", "full-submission.txt.gz"]
            .iter()
            .any(|name| path.with_file_name(name).is_file())
}
