//! One run's part of a recording, which several runs may have added to.

use std::collections::BTreeSet;
use std::io::Write;
use std::os::unix::fs::FileExt;
use std::path::Path;

use fs_err::File;
use pit_base::{Error, Result};

use super::file::{Label, Line, Note, read_header, read_lines};
use crate::{Connection, ModelCall};

/// How a recording stands to a run.
pub struct Extract {
    /// The first line that is no part of the run.
    pub first_spare_line: Option<u64>,
    /// How many of the run's calls it lacks.
    pub lacking: usize,
}

impl Extract {
    /// Copies to `out` the lines that belong to a run of `models` which made `calls`, each with its
    /// cell and repeat. A recording of another model is a failed check.
    pub fn write(
        path: &Path,
        models: &[Connection],
        mut calls: BTreeSet<(String, u32, ModelCall)>,
        out: &mut dyn Write,
    ) -> Result<Self> {
        let (mut file, mut first_spare_line) = (File::open(path)?, None);
        let is_declared = |name: &str| models.iter().any(|it| it.model == name);
        let mut copy = || {
            let (header, mut place) = read_header(&mut file)?;
            if !header.declared.is_among(models) {
                return Err(Error::failed_check(header.declared.as_another()));
            }
            let mut first = vec![0; place.offset as usize];
            file.file().read_exact_at(&mut first, 0)?;
            write_line(&first, out)?;
            read_lines(&mut file, &mut place, |line, place, bytes| {
                let belongs = match line {
                    Line::Call(Label { cell, repeat, call, request }) => {
                        is_declared(&request.model) && calls.remove(&(cell, repeat, call))
                    }
                    Line::Note(Note::Declared(model)) => model.is_among(models),
                    Line::Note(Note::Lost { model, .. }) => is_declared(&model),
                };
                if !belongs {
                    first_spare_line.get_or_insert(place.line);
                    return Ok(());
                }
                write_line(bytes, out)
            })
        };
        copy().map_err(|error| error.in_file(path))?;
        Ok(Self { first_spare_line, lacking: calls.len() })
    }
}

fn write_line(line: &[u8], out: &mut dyn Write) -> Result<()> {
    out.write_all(line.trim_ascii_end())?;
    Ok(out.write_all(b"\n")?)
}
