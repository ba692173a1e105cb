//! Downloads the companyfacts JSON of some companies.

use std::collections::BTreeSet;
use std::path::PathBuf;

use pit_base::{Error, Result, atomic};

use super::server::{Server, claim_folder};
use crate::source::company_facts;
use crate::{Progress, fields};

#[derive(Debug)]
pub struct FetchFacts {
    /// As the user typed them.
    pub ciks: Vec<String>,
    pub out: PathBuf,
    pub server: Server,
}

impl FetchFacts {
    /// Gives a short report.
    pub fn run(&self, progress: &dyn Progress) -> Result<String> {
        let cik = |typed: &String| {
            fields::cik(typed.trim().trim_start_matches("CIK")).map_err(|error| {
                error.hint("give each company's number, as in --facts 320193,789019")
            })
        };
        let ciks = self.ciks.iter().map(cik).collect::<Result<BTreeSet<u64>>>()?;
        let client = self.server.client("https://data.sec.gov", progress)?;
        let _lock = claim_folder(&self.out)?;
        let (mut downloaded, mut here, mut absent) = (0, 0, 0);
        progress.begin("facts", ciks.len());
        for &cik in &ciks {
            let name = format!("CIK{cik:010}.json");
            let file = self.out.join("facts").join(&name);
            let check = |_, text: &str| match company_facts::parse(text, &mut |_| Ok(()))? == cik {
                true => Ok(()),
                false => Err(Error::new("these are another company's facts")),
            };
            if file.exists() {
                here += 1;
            } else if let Some(bytes) =
                client.get(&format!("api/xbrl/companyfacts/{name}"), check)?
            {
                atomic::write(&file, bytes)?;
                downloaded += 1;
            } else {
                progress.warn(&format!("the server has no facts for the CIK {cik}"));
                absent += 1;
            }
            progress.advance();
        }
        if absent == ciks.len() {
            return Err(Error::new("the server has facts for none of these companies")
                .hint("check the CIKs"));
        }
        let fates =
            [(downloaded, "downloaded"), (here, "here already"), (absent, "not on the server")];
        let fates = fates
            .iter()
            .filter(|it| it.0 > 0)
            .map(|(count, fate)| format!("\n{count:>9}   {fate}"));
        Ok(format!("{:>9} companies' facts{}", ciks.len(), String::from_iter(fates)))
    }
}
