//! Files that have no name, and so cannot be read by an agent or outlive a run that is killed.

use std::fs::File;
use std::io::{BufWriter, Seek};
use std::path::Path;

use pit_base::{Error, NamedWriter, Result};

/// Its errors name its folder, which tells the user what disk is full.
pub(crate) type ScratchFile = NamedWriter<BufWriter<File>>;

pub(crate) fn scratch_file(folder: &Path) -> Result<ScratchFile> {
    let file = tempfile::tempfile_in(folder).map_err(|it| Error::cannot_write(folder, &it))?;
    Ok(NamedWriter::new(BufWriter::with_capacity(1 << 16, file), folder))
}

/// The file, ready to be read from its start.
pub(crate) fn finish_writing(file: ScratchFile) -> Result<File> {
    let mut file = file.finish()?.into_parts().0;
    file.rewind()?;
    Ok(file)
}
