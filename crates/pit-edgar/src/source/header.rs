//! A filing's header, in both of its spellings: `<CIK>123` and `CENTRAL INDEX KEY: 123`.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use pit_arms::{Mark, Party};
use pit_base::{Error, Result};
use pit_input::table::quote;
use pit_release::Accession;

use super::damage::damaged;
use super::items;
use crate::claim::{Acceptance, Claim, Details, Rank};
use crate::fields;

/// A party's part in a filing. The filing is about the first party with the earliest role here.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Subject,
    Issuer,
    Filer,
    #[default]
    Other,
}

#[derive(Default)]
struct Header<'a> {
    accession: Option<Accession>,
    form: Option<&'a str>,
    filed_date: Option<Date>,
    items: Vec<&'a str>,
    parties: Vec<(Role, Party)>,
    next_role: Role,
    details: Details,
}

/// Reads the lines before a submission's first document.
pub(crate) fn parse(text: &str) -> Result<Claim> {
    let mut header = Header::default();
    for (number, line) in (1..).zip(text.lines()) {
        // The daily feed ends its lines with a bare carriage return.
        for (key, value) in line.split('\r').filter_map(key_and_value) {
            header.take(&key, value).map_err(|error| damaged(error).line(number))?;
        }
    }
    header.into_claim().map_err(damaged)
}

fn key_and_value(line: &str) -> Option<(String, &str)> {
    let line = line.trim();
    let (key, value) = match line.strip_prefix('<') {
        Some(tagged) => tagged.split_once('>')?,
        None => line.split_once(':')?,
    };
    Some((key.trim().replace('-', " "), value.trim()))
}

impl<'a> Header<'a> {
    fn take(&mut self, key: &str, value: &'a str) -> Result<()> {
        match key {
            "SEC DOCUMENT" | "IMS DOCUMENT" => {
                let date = value.rsplit_once(':').map(|(_, date)| date.trim());
                self.details.written_on = date.and_then(|date| fields::day(date).ok());
            }
            "ACCEPTANCE DATETIME" => {
                self.details.acceptance = acceptance(value)?.map(Acceptance::settled);
            }
            "PRIVATE TO PUBLIC" => self.details.private_to_public = true,
            "ACCESSION NUMBER" if self.accession.is_none() => self.accession = Some(value.parse()?),
            "TYPE" | "CONFORMED SUBMISSION TYPE" if !value.is_empty() => {
                self.form.get_or_insert(value);
            }
            "FILING DATE" | "FILED AS OF DATE" => self.filed_date = Some(fields::day(value)?),
            "PERIOD" | "CONFORMED PERIOD OF REPORT" => self.details.event_at = fields::event(value),
            "ITEMS" | "ITEM INFORMATION" => self.items.push(value),
            "GROUP MEMBERS" | "SERIES NAME" => self.details.other_names.push(value.to_owned()),
            "SUBJECT COMPANY" => self.next_role = Role::Subject,
            "ISSUER" => self.next_role = Role::Issuer,
            "FILER" | "FILED FOR" => self.next_role = Role::Filer,
            "COMPANY DATA" | "OWNER DATA" => {
                self.parties.push((std::mem::take(&mut self.next_role), Party::default()));
            }
            _ => {
                if let Some((_, party)) = self.parties.last_mut() {
                    describe(party, key, value)?;
                }
            }
        }
        Ok(())
    }

    fn into_claim(mut self) -> Result<Claim> {
        let lacks = |what| Error::new(format!("this header gives no {what}"));
        let accession = self.accession.ok_or_else(|| lacks("accession number"))?;
        let form = self.form.ok_or_else(|| lacks("form"))?;
        let filed_date = self.filed_date.ok_or_else(|| lacks("filing date"))?;
        self.parties.sort_by_key(|(role, party)| (party.cik.is_none(), *role));
        if self.parties.first().is_none_or(|(_, party)| party.cik.is_none()) {
            return Err(lacks("filer"));
        }
        self.details.parties = self.parties.into_iter().map(|(_, party)| party).collect();
        self.details.items = items::numbers(form, filed_date, self.items);
        Ok(Claim {
            accession,
            rank: Rank::Header,
            form: Some(form.into()),
            filed_date: Some(filed_date),
            listed_under: None,
            listed_on: None,
            details: Some(Box::new(self.details)),
        })
    }
}

fn describe(party: &mut Party, key: &str, value: &str) -> Result<()> {
    match key {
        "CONFORMED NAME" | "COMPANY CONFORMED NAME" => value.clone_into(&mut party.name),
        "CIK" | "CENTRAL INDEX KEY" if party.cik.is_none() && !value.is_empty() => {
            // Headers pad it to ten digits, so a shorter one has lost its end.
            if value.len() < 10 && value.starts_with('0') {
                return Err(Error::new(format!("the CIK {} is cut off", quote(value))));
            }
            party.cik = Some(fields::cik(value)?);
        }
        "FORMER CONFORMED NAME" => party.mark(Mark::Name, value),
        "IRS NUMBER" | "FILE NUMBER" | "SEC FILE NUMBER" | "FILM NUMBER" => {
            party.mark(Mark::Number, value);
        }
        "STREET1" | "STREET2" | "STREET 1" | "STREET 2" | "CITY" | "ZIP" => {
            party.mark(Mark::Address, value)
        }
        "PHONE" | "BUSINESS PHONE" => party.mark(Mark::Phone, value),
        "CLASS CONTRACT TICKER SYMBOL" => party.mark(Mark::Ticker, value),
        _ => {}
    }
    Ok(())
}

fn acceptance(value: &str) -> Result<Option<Timestamp>> {
    if value.is_empty() {
        return Ok(None);
    }
    DateTime::strptime("%Y%m%d%H%M%S", value)
        .ok()
        .filter(|at| value.len() == 14 && fields::is_plausible(at.date()))
        .map(fields::new_york_stamp)
        .ok_or_else(|| Error::new(format!("{} is not an <ACCEPTANCE-DATETIME>", quote(value))))
}
