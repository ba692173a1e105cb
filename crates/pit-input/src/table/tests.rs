use std::io::Write;

use jiff::civil::date;
use pit_base::Result;

use super::cells::MAX_COLUMNS;
use super::*;

const KNOWN: [&str; 3] = ["date", "symbol", "close"];

fn table(bytes: impl Into<Vec<u8>>) -> Result<Table> {
    Table::from_bytes("t.csv", bytes.into(), &KNOWN)
}

fn column_of(cells: &[&str], separator: char) -> Table {
    let rows: String = cells.iter().map(|cell| format!("x{separator}\"{cell}\"\n")).collect();
    table(format!("symbol{separator}close\n{rows}")).unwrap()
}

fn numbers(cells: &[&str], separator: char) -> Result<Vec<f64>> {
    let numbers = column_of(cells, separator).require(&["close"])?.numbers()?;
    Ok(numbers.into_iter().flatten().collect())
}

fn moments(cells: &[&str]) -> Result<Vec<Moment>> {
    Ok(column_of(cells, ',').require(&["close"])?.moments()?.into_iter().flatten().collect())
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, expected: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn every_way_of_saving_gives_the_clean_table() {
    let clean = "date,close\n2024-01-30,1234.5\n2024-01-31,0.371\n";
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(clean.as_bytes()).unwrap();
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        clean,
        "\u{feff}DATE, Close \r\n\r\n2024-01-30, 1234.5\r\n,\r\n2024-01-31,0.371",
        "date,close\r2024-01-30,1234.5\r2024-01-31,0.371\r",
        "sep=;\nKurse, täglich;\nSymbol;SPY\n;\nDate;Close;;\n30.01.2024;1.234,50;;\n31.01.2024;0,371",
        "\tdate\tclose\n\t1/30/24\t$1,234.50\n\t1/31/24\t$0.371\n\nSource: a vendor\n",
        "date|close\n20240130|1 234.5\ndate|close\n20240131|3.71E-01\n",
        "{\"date\":\"2024-01-30\",\"close\":1234.5}\n\n{\"close\":0.371,\"date\":1706659200000,\"x\":[1]}",
        "[{\"Date\":\"2024-01-30\",\"Close\":1234.5},\n{\"Date\":\"2024-01-31\",\"Close\":\"0.371\"}]",
    ];
    for bytes in texts.map(Vec::from).into_iter().chain([gzip.finish().unwrap(), utf16]) {
        let shown = String::from_utf8_lossy(&bytes).into_owned();
        let table = table(bytes).expect(&shown);
        let dates = table.require(&["day", "date"]).unwrap().dates().unwrap();
        assert_eq!(dates, [Some(date(2024, 1, 30)), Some(date(2024, 1, 31))], "{shown}");
        let closes = table.require(&["close"]).unwrap().numbers().unwrap();
        assert_eq!(closes, [Some(1234.5), Some(0.371)], "{shown}");
    }
}

#[test]
fn numbers_in_usual_spellings() {
    let cells = ["(1,000.5)", "-$2", "$-3", "−4", "59.89M", "1'000", "12,34,567", "null", "5 USD"];
    let expected = [-1000.5, -2.0, -3.0, -4.0, 59_890_000.0, 1000.0, 1_234_567.0, 5.0];
    assert_eq!(numbers(&cells, ',').unwrap(), expected);
    for bad in ["inf", "1e999", "1,23,4", "12%", "--5", "1.2.3", "$", ".", "1e"] {
        assert_refused(numbers(&[bad], ','), "is not a number");
    }
}

#[test]
fn the_decimal_mark_is_judged_by_the_column_then_the_table() {
    assert_eq!(numbers(&["1,234", "0,5"], ';').unwrap(), [1.234, 0.5]);
    assert_eq!(numbers(&["1,234", "0.5"], ';').unwrap(), [1234.0, 0.5]);
    assert_eq!(numbers(&["1.234", "2,5"], ';').unwrap(), [1234.0, 2.5]);
    assert_eq!(numbers(&["1.234"], ',').unwrap(), [1.234]);
    let helped = table("open;close\n0,5;1,234\n").unwrap();
    assert_eq!(helped.require(&["close"]).unwrap().numbers().unwrap(), [Some(1.234)]);
    for (cell, separator) in [("1,234", ','), ("1,234", ';'), ("1.234", ';')] {
        assert_refused(numbers(&[cell], separator), "decimal mark or a thousands mark");
    }
    assert_refused(numbers(&["0.5", "0,5"], ';'), "line 3: `close` is `0,5`, which has another");
}

#[test]
fn dates_in_usual_spellings() {
    let spellings = "2024-03-05|2024/3/5|20240305|Mar 5, 2024|5-MAR-24|Tuesday, March 5th, 2024|\
                     05.03.2024|45356|2024-03-05 00:00:00+09:00|2024-Mar-05|5. March 2024";
    for spelling in spellings.split('|') {
        assert_eq!(moments(&[spelling]).expect(spelling)[0].date, date(2024, 3, 5), "{spelling}");
    }
    for bad in ["2024-02-30", "2024-03", "0024-03-05", "5 2024", "2024-03-05 25:00", "202403051200"]
    {
        assert_refused(moments(&[bad]), "is not a date");
    }
}

#[test]
fn the_order_of_day_and_month_is_judged_by_the_column() {
    assert_eq!(moments(&["01/02/2024", "13/02/2024"]).unwrap()[0].date, date(2024, 2, 1));
    assert_eq!(moments(&["01/02/2024", "02/13/2024"]).unwrap()[0].date, date(2024, 1, 2));
    assert_refused(moments(&["01/02/2024", "2024-02-13"]), "day-first or month-first");
    assert_refused(moments(&["13/02/2024", "02/13/2024"]), "orders day and month unlike");
}

#[test]
fn two_digit_years_are_not_taken_for_days() {
    assert_refused(moments(&["23-03-09", "23-03-10"]), "begin with a two-digit year");
    assert_eq!(moments(&["13-03-23", "14-03-23"]).unwrap()[0].date, date(2023, 3, 13));
}

#[test]
fn a_time_keeps_its_zone_or_its_lack_of_one() {
    let zoned = "2023-03-10T22:23:03Z|2023-03-10 17:23:03-05:00|3/10/2023 5:23:03 PM EST|\
                 2023-03-10T22:23:03.000+0000|10 Mar 2023 22:23:03 GMT|1678486983";
    for spelling in zoned.split('|') {
        let instant = moments(&[spelling, "12/31/2023"]).expect(spelling)[0].instant();
        assert_eq!(instant.unwrap().to_string(), "2023-03-10T22:23:03Z", "{spelling}");
    }
    let bare = moments(&["20230310172303", "2023-03-10 12:05 am", "2023-03-10"]).unwrap();
    assert!(bare.iter().all(|moment| moment.instant().is_none()));
    let walls: Vec<_> = bare.iter().map(|moment| moment.wall_time()).collect();
    let day = date(2023, 3, 10);
    assert_eq!(walls, [Some(day.at(17, 23, 3, 0)), Some(day.at(0, 5, 0, 0)), None]);
}

#[test]
fn errors_name_the_file_and_the_line() {
    let text = "Title\r\n\r\nsymbol,close\r\n\"a\r\nb\",1\r\n\r\n\r\nc,oops\r\n";
    let numbers = table(text).unwrap().require(&["close"]).unwrap().numbers();
    assert_refused(numbers, "t.csv, line 8: `close` is `oops`, which is not a number");
    assert_refused(table("date,close\n2024-01-31,1,5\n"), "line 2: this row has 3 cells");
    assert_refused(table("date,symbol\n1,\"A\n2,B\n"), "line 2: a quote opens");
    assert_refused(table("{\"a\":1}\n{\"a\":\n"), "line 2: this is not a JSON object");
    assert_refused(
        table("date,close,volume\n1,25.5,9\n2,2"),
        "line 3: the file ends in the middle",
    );
    assert_refused(table(""), "there is no header");
    assert_refused(table(*b"PK\x03\x04\0\0"), "save a workbook's sheet as CSV");
    assert_refused(table("PAR1 cut short"), "cannot read this Parquet file");
    assert_refused(table(format!("date{}", ",x".repeat(MAX_COLUMNS))), "20,000 columns");
    let twice = table("Close,close\n").unwrap();
    assert_refused(twice.column(&["close"]).map(|_| ()), "two columns are named `close`");
}

#[test]
fn written_text_is_never_a_formula() {
    let mut csv = CsvWriter::new(&["text", "number"]);
    for text in ["=A1", " +1", "-1", "@x", "\tx", "a,\"b\""] {
        csv.row([text.into(), None::<f64>.into()]);
    }
    csv.row(["ok".into(), (-0.1 - 0.2).into()]);
    let rows = "'=A1,\n' +1,\n'-1,\n'@x,\n'\tx,\n\"a,\"\"b\"\"\",\nok,-0.30000000000000004\n";
    assert_eq!(csv.into_string(), format!("text,number\n{rows}"));
}
