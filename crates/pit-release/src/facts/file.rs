//! `facts.parquet`. It holds true values once, and a run masks them for each arm.

use std::io::Write;
use std::sync::{Arc, LazyLock};

use jiff::Timestamp;
use jiff::civil::Date;
use parquet::schema::types::TypePtr;
use pit_base::Result;

use super::table::{Fact, Facts, Series, Stamp, Subject};
use crate::parquet::{Column, GroupWriter, Packing, columns, for_each_group};
use crate::release::DataFile;

const GROUP_ROWS: usize = 1 << 16;

/// The columns, named as in a user's table, so that the file can be given to `build` again.
static SCHEMA: LazyLock<TypePtr> = LazyLock::new(|| {
    use columns::declare;
    columns::schema(&[
        declare::<Option<u64>>("cik"),
        declare::<Option<String>>("symbol"),
        declare::<String>("concept"),
        declare::<String>("unit"),
        declare::<Option<Date>>("period_start"),
        declare::<Date>("period_end"),
        declare::<f64>("value"),
        declare::<Date>("filed_date"),
        declare::<Option<Timestamp>>("available_at"),
        declare::<Option<String>>("accession"),
    ])
});

/// Writes facts, which must come in the order of [`Facts`].
pub(crate) struct FactsWriter<W: Write + Send>(GroupWriter<W>);

impl<W: Write + Send> FactsWriter<W> {
    pub(crate) fn new(out: W) -> parquet::errors::Result<Self> {
        GroupWriter::new(out, &SCHEMA, Packing::QUICK).map(Self)
    }

    pub(crate) fn push(&mut self, series: &Series, fact: &Fact) -> parquet::errors::Result<()> {
        let (Series { subject, concept, unit }, rest) = (series, &mut self.0.next_row());
        columns::push(rest, subject.cik);
        columns::push(rest, subject.symbol.as_deref().map(str::to_owned));
        columns::push(rest, concept.to_string());
        columns::push(rest, unit.to_string());
        columns::push(rest, fact.start);
        columns::push(rest, fact.end);
        columns::push(rest, fact.value);
        columns::push(rest, fact.filed_date);
        columns::push(rest, fact.available_at.map(Stamp::instant));
        columns::push(rest, fact.accession.map(|it| it.to_string()));
        if self.0.rows() == GROUP_ROWS { self.0.write_group() } else { Ok(()) }
    }

    pub(crate) fn finish(self) -> parquet::errors::Result<W> {
        self.0.finish()
    }
}

pub(crate) fn read(file: DataFile, expected: usize) -> Result<Facts> {
    let (mut facts, mut series) = (Facts::default(), Series::default());
    for_each_group(file.clone(), &SCHEMA, |columns, rows| {
        (0..rows).try_for_each(|_| {
            let fact = next(&mut &mut columns[..], &mut series)?;
            facts.push(&series, fact).then_some(())
        })
    })?;
    file.check_rows(facts.len(), expected).map(|()| facts)
}

/// The next fact, and in `series` its series. `None` in a damaged file.
fn next(rest: &mut &mut [Column], series: &mut Series) -> Option<Fact> {
    fn renew(text: &mut Arc<str>, next: String) {
        if **text != next {
            *text = next.into();
        }
    }
    let (cik, symbol): (_, Option<String>) = (columns::pop(rest)?, columns::pop(rest)?);
    if (series.subject.cik, series.subject.symbol.as_deref()) != (cik, symbol.as_deref()) {
        series.subject = Subject { cik, symbol: symbol.map(Into::into) };
    }
    renew(&mut series.concept, columns::pop(rest)?);
    renew(&mut series.unit, columns::pop(rest)?);
    Some(Fact {
        start: columns::pop(rest)?,
        end: columns::pop(rest)?,
        value: columns::pop(rest)?,
        filed_date: columns::pop(rest)?,
        available_at: columns::pop::<Option<Timestamp>>(rest)?.and_then(Stamp::new),
        accession: columns::pop::<Option<String>>(rest)?.and_then(|it| it.parse().ok()),
    })
}
