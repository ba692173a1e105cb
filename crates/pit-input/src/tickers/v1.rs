//! A ticker map as 0.1.0 read it. This identifies the file of an old receipt, and gives no figure.

use std::path::Path;

use pit_base::Result;

use super::Tickers;
use super::read::Purpose;
use crate::spans::DateColumns;

const DATE_COLUMNS: DateColumns = DateColumns {
    start: &["start", "start_date", "from", "valid_from"],
    end: &["end", "end_date", "to", "valid_to"],
};

/// It knew fewer names for the dates, and took no notice of letter case.
pub fn read(path: &Path) -> Result<Tickers> {
    let mut tickers = Tickers::read_with(path, &DATE_COLUMNS, Purpose::Version1)?;
    tickers.spells.values_mut().flatten().for_each(|it| it.symbol = it.symbol.to_uppercase());
    Ok(tickers)
}
