//! Daily and quarterly indexes: master, xbrl, form, company and crawler.

use std::collections::BTreeMap;

use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_calendar::edgar::is_business_day;
use pit_input::table::quote;
use pit_release::{Accession, IndexDay};

use super::damage::{cut_off, damaged};
use crate::claim::{BadRow, Claim, Rank, Rows};
use crate::fields;

/// One index file.
#[derive(Debug)]
pub(crate) struct Index {
    pub(crate) rows: Rows,
    /// The days for which it lists every filing in its scope.
    pub(crate) days: Vec<(Date, IndexDay)>,
    pub(crate) xbrl_only: bool,
    /// EDGAR ends every index with a line break; one without was edited, or cut at a line's end.
    pub(crate) ends_in_mid_line: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Layout {
    Piped,
    FormFirst,
    CompanyFirst,
}

/// What stands above the rule of dashes.
struct Heading {
    daily: bool,
    xbrl_only: bool,
    last_received: Date,
    layout: Layout,
    lines: usize,
}

pub(crate) fn parse(text: &str) -> Result<Index> {
    let heading = Heading::parse(text)?;
    let lines: Vec<(u64, &str)> = (1..)
        .zip(text.lines())
        .skip(heading.lines)
        .filter(|(_, line)| !line.trim().is_empty())
        .collect();
    let ends_in_mid_line = !text.ends_with('\n');
    if ends_in_mid_line && has_lost_its_end(&lines) {
        return Err(cut_off("index").line(text.lines().count() as u64));
    }

    let column = second_column(heading.layout, &lines);
    let listed_on = heading.daily.then_some(heading.last_received);
    let read = |&(number, line): &(u64, &str)| {
        let fields = split_line(line, heading.layout, column);
        let not_a_line = || Error::new(format!("{} is not a line of an index", quote(line)));
        fields.ok_or_else(not_a_line).and_then(|it| claim(it, listed_on)).map_err(|error| BadRow {
            error: damaged(error).line(number),
            accession: fields.and_then(|[.., path]| accession(path).ok()),
            // In a line that has lost a field, another may stand in the form's place.
            form: fields
                .filter(|[cik, _, _, date, _]| {
                    fields::cik(cik).is_ok() && date.starts_with(|c: char| c.is_ascii_digit())
                })
                .map(|[_, _, form, ..]| form.into()),
            day: fields.and_then(|[.., date, _]| fields::day(date).ok()).max(listed_on),
        })
    };
    if let Some(last) = lines.last().filter(|last| ends_in_mid_line && read(last).is_err()) {
        return Err(cut_off("index").line(last.0));
    }
    let mut rows = Rows::default();
    rows.extend(lines.iter().map(read));
    let days = match listed_on {
        Some(day) => vec![(day, if lines.is_empty() { IndexDay::Empty } else { IndexDay::Rows })],
        None => days_of_quarter(&heading, &rows.claims),
    };
    Ok(Index { rows, days, xbrl_only: heading.xbrl_only, ends_in_mid_line })
}

/// As [`parse`], for a reader that can do without no line.
pub(crate) fn parse_whole(text: &str) -> Result<Index> {
    let index = parse(text)?;
    match index.rows.bad.first() {
        Some(bad) => Err(bad.error.clone()),
        None => Ok(index),
    }
}

impl Heading {
    fn parse(text: &str) -> Result<Self> {
        const MOST_LINES: usize = 30;
        let lines: Vec<&str> = text.lines().take(MOST_LINES).map(str::trim).collect();
        let Some(rule) = lines.iter().position(|line| line.starts_with("-----")) else {
            return Err(if lines.len() < MOST_LINES {
                cut_off("index")
            } else {
                damaged(Error::new("no rule of dashes ends this index's heading"))
            });
        };
        let lines = &lines[..rule];
        let value = |key| lines.iter().find_map(|line| line.strip_prefix(key)).unwrap_or("");
        let description = value("Description:");
        let received =
            value("Last Data Received:").split_whitespace().collect::<Vec<_>>().join(" ");
        let last_received = ["%B %d, %Y", "%b %d, %Y"]
            .iter()
            .find_map(|format| Date::strptime(format, &received).ok())
            .filter(|day| fields::is_plausible(*day))
            .ok_or_else(|| {
                let cause = format!("`Last Data Received` is {}, not a date", quote(&received));
                damaged(Error::new(cause))
            })?;
        let layouts = [
            ("CIK|", Layout::Piped),
            ("Form Type", Layout::FormFirst),
            ("Company Name", Layout::CompanyFirst),
        ];
        let (_, layout) = layouts
            .into_iter()
            .find(|(first_column, _)| lines.iter().any(|line| line.starts_with(first_column)))
            .ok_or_else(|| damaged(Error::new("this index does not name its columns")))?;
        Ok(Self {
            daily: description.contains("Daily"),
            xbrl_only: description.contains("XBRL"),
            last_received,
            layout,
            lines: rule + 1,
        })
    }
}

/// Whether a file with no final line break was cut where its last line still reads well: in the
/// rule of dashes, or in the spaces that pad each line to one width.
fn has_lost_its_end(lines: &[(u64, &str)]) -> bool {
    match lines {
        [] => true,
        [.., (_, before), (_, last)] => {
            before.ends_with(' ') && last.chars().count() < before.chars().count()
        }
        [_] => false,
    }
}

/// Where most lines start their second field. The heading cannot say: it wraps, and it has not
/// always moved with the columns.
fn second_column(layout: Layout, lines: &[(u64, &str)]) -> usize {
    const SAMPLE: usize = 500;
    let start = |line: &str| {
        let (names, ..) = split_fixed(line)?;
        let gap = match layout {
            Layout::Piped => None,
            Layout::FormFirst => names.find("  "),
            Layout::CompanyFirst => names.rfind("  "),
        }?;
        Some(names[..names.len() - names[gap..].trim_start().len()].chars().count())
    };
    let mut votes = BTreeMap::<usize, usize>::new();
    for column in lines.iter().take(SAMPLE).filter_map(|(_, line)| start(line)) {
        *votes.entry(column).or_default() += 1;
    }
    let usual = if layout == Layout::FormFirst { 12 } else { 62 };
    votes.into_iter().rev().max_by_key(|(_, votes)| *votes).map_or(usual, |(column, _)| column)
}

/// A line's CIK, company, form, date and path. `column` counts characters.
fn split_line(line: &str, layout: Layout, column: usize) -> Option<[&str; 5]> {
    let column = match layout == Layout::Piped || line.is_ascii() {
        true => column,
        false => line.char_indices().nth(column).map_or(column, |(byte, _)| byte),
    };
    let split = || match layout {
        Layout::Piped => {
            // A company's name may itself hold a `|`, so the fields are taken from both ends.
            let (cik, rest) = line.split_once('|')?;
            let mut from_end = rest.rsplitn(4, '|');
            let (path, date, form) = (from_end.next()?, from_end.next()?, from_end.next()?);
            Some([cik, from_end.next()?, form, date, path])
        }
        Layout::FormFirst => {
            let (names, cik, date, path) = split_fixed(line)?;
            let (form, company) = names.split_at_checked(end_of_form(names, column))?;
            Some([cik, company, form, date, path])
        }
        Layout::CompanyFirst => {
            let (names, cik, date, path) = split_fixed(line)?;
            let past_long_name = names.rfind("  ").filter(|gap| gap + 2 >= column);
            let (company, form) = names.split_at_checked(past_long_name.unwrap_or(column))?;
            Some([cik, company, form, date, path])
        }
    };
    split().map(|fields| fields.map(str::trim)).filter(|[_, _, form, ..]| !form.is_empty())
}

fn accession(path: &str) -> Result<Accession> {
    let file_name = path.rsplit('/').next().unwrap_or(path);
    [".txt", "-index.htm", "-index.html"]
        .iter()
        .find_map(|ending| file_name.strip_suffix(ending))
        .ok_or_else(|| Error::new(format!("{} is not the path of a filing", quote(path))))?
        .parse()
}

fn claim([cik, company, form, date, path]: [&str; 5], listed_on: Option<Date>) -> Result<Claim> {
    Ok(Claim {
        accession: accession(path)?,
        rank: Rank::Index,
        form: Some(form.into()),
        filed_date: Some(fields::day(date)?),
        listed_under: Some((fields::cik(cik)?, company.into())),
        listed_on,
        details: None,
    })
}

/// Splits a fixed-width line into form and company together, CIK, date and path. Only the first
/// can hold spaces.
fn split_fixed(line: &str) -> Option<(&str, &str, &str, &str)> {
    let (rest, path) = line.trim_end().rsplit_once(' ')?;
    let (rest, date) = rest.trim_end().rsplit_once(' ')?;
    let (names, cik) = rest.trim_end().rsplit_once(' ')?;
    Some((names.trim_end(), cik, date, path))
}

/// Two spaces end a form, unless it fills its column and leaves no room for them.
fn end_of_form(names: &str, column: usize) -> usize {
    const LONGEST_FORM: usize = 20;
    let gap = names.find("  ").unwrap_or(names.len());
    let breaks_at_column = names.get(..column).is_some_and(|form| form.ends_with(' '));
    if gap <= column || (gap <= LONGEST_FORM && !breaks_at_column) { gap } else { column }
}

/// The business days of the quarter up to the last data received, and any other day in it that has
/// filings. The rows say which quarter it is, since a rebuilt index may bear a later date.
fn days_of_quarter(heading: &Heading, claims: &[Claim]) -> Vec<(Date, IndexDay)> {
    let mut filed: Vec<Date> = claims.iter().filter_map(|claim| claim.filed_date).collect();
    filed.sort_unstable();
    let middle = filed.get(filed.len() / 2).copied().unwrap_or(heading.last_received);
    let first_month = (middle.month() - 1) / 3 * 3 + 1;
    let first = jiff::civil::date(middle.year(), first_month, 1);
    let last = jiff::civil::date(middle.year(), first_month + 2, 1).last_of_month();
    pit_calendar::days(first, last.min(heading.last_received))
        .filter_map(|day| match filed.binary_search(&day) {
            Ok(_) => Some((day, IndexDay::Rows)),
            Err(_) => is_business_day(day).then_some((day, IndexDay::Empty)),
        })
        .collect()
}
