//! Files that have no name, and so cannot be read by an agent or outlive a run that is killed.

use std::fs::File;
use std::io::{BufWriter, Seek, Write};
use std::path::Path;

use pit_base::{Error, Result};

pub(crate) fn scratch_file(folder: &Path) -> Result<BufWriter<File>> {
    let file = tempfile::tempfile_in(folder)
        .map_err(|error| Error::new(format!("cannot write here: {error}")).in_file(folder))?;
    Ok(BufWriter::with_capacity(1 << 16, file))
}

/// The file, ready to be read from its start.
pub(crate) fn finish_writing(mut file: BufWriter<File>) -> Result<File> {
    file.flush()?;
    file.rewind()?;
    Ok(file.into_parts().0)
}
