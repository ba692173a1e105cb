//! A small study with every kind of data, and the runs that are made of it.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use pit_base::Result;
use pit_build::Build;
use pit_episode::Config;
use pit_episode::agents::AgentChoice;
use pit_release::{Arm, Kind};
use pit_run::{Evidence, Outputs, RunOptions, Session};
use pit_world::Clock;
use serde_json::{Value, json};
use tempfile::TempDir;

const DAYS: [&str; 7] = ["01", "04", "05", "06", "07", "08", "11"];

/// QW splits on the 6th, WL pays a dividend, OS ends on the 5th, and RE was called PB until then.
const FILES: [(&str, &str); 16] = [
    ("splits.csv", "symbol,date,ratio\nQW,2024-03-06,2\nWL,2024-06-03,1:10\n"),
    (
        "splits.json",
        r#"[{"execution_date": "2024-03-06", "split_from": 1, "split_to": 2, "ticker": "QW"}]"#,
    ),
    (
        "paid.csv",
        "symbol,ex_date,pay_date,amount\nWL,2024-03-05,2024-03-07,0.5\nQW,2024-03-06,,0.1\n",
    ),
    (
        "paid.json",
        r#"[{"cash_amount": 0.5, "currency": "USD", "ex_dividend_date": "2024-03-05",
             "pay_date": "2024-03-07", "ticker": "WL"}]"#,
    ),
    (
        "tickers.csv",
        "cik,symbol,start,end,series,company\n901,QW,,,,Quillworks Inc\n906,WL,,,,Withy Looms Inc\n\
         904,OS,2020-01-02,2024-03-05,,Osier Foods\n905,PB,,2024-03-05,RE,Pollard Bank\n\
         905,RE,2024-03-06,,RE,Reed Bank\n",
    ),
    (
        "company_tickers.json",
        r#"{"0": {"cik_str": 901, "ticker": "QW", "title": "Quillworks Inc"},
            "1": {"cik_str": 904, "ticker": "OS", "title": "Osier Foods"}}"#,
    ),
    (
        "company_tickers_exchange.json",
        r#"{"fields": ["cik", "name", "ticker"], "data": [[901, "Quillworks", "QW"], [904, "Osier", "OS"]]}"#,
    ),
    ("ticker.txt", "qw\t901\nos\t904\n"),
    (
        "universe.csv",
        "symbol,start,end\nQW,,\nWL,2020-01-02,2024-03-06\nWL,2024-03-08,\nOS,,2024-03-07\n\
         PB,,2024-03-06\nRE,2024-03-06,\n",
    ),
    ("delistings.csv", "symbol,return\nOS,-0.3\nWL,\nRE,0.1\n"),
    (
        "factors.csv",
        "date,Mkt-RF,SMB,RF\n20240304,0.5,-0.2,0.02\n20240305,-1.1,0.3,0.02\n20240306,0.4,0.1,0.02\n\
         20240307,0.9,-0.6,0.02\n20240308,-0.3,0.2,0.02\n20240311,0.1,0.4,0.02\n",
    ),
    (
        "crsp.csv",
        "PERMNO,date,TICKER,SHRCLS,OPENPRC,PRC,VOL,DIVAMT,FACPR,CFACPR\n\
         1,20240301,QW,,40,41,9,,,2\n1,20240304,QW,,41,-42,9,,,2\n1,20240305,QW,,21,22,9,0.1,1,1\n\
         1,20240306,QX,,22,23,9,,,1\n2,20240301,WL,A,9,10,5,,,1\n2,20240304,WL,A,10,11,5,,,1\n\
         2,20240305,WL,A,11,12,5,,,1\n3,20240305,WL,B,7,8,5,,,1\n3,20240306,QW,,8,9,5,,,1\n",
    ),
    (
        "filings.csv",
        "accession,cik,company,form,filed_date,acceptance_at,text\n\
         0000000901-24-000001,901,Quillworks Inc,8-K,2024-03-01,2024-03-01T21:00:00Z,It raised its outlook\n\
         0000000904-24-000002,904,Osier Foods,8-K,2024-03-04,2024-03-04T13:00:00Z,It lowered its outlook\n\
         0000000905-24-000003,905,Pollard Bank,10-Q,2024-03-04,,Pollard Bank raised its outlook\n\
         0000000906-24-000004,906,Withy Looms Inc,8-K,2024-03-11,,It wove\n",
    ),
    ("news.csv", include_str!("../../../pit-build/samples/news.csv")),
    ("facts.csv", include_str!("../../../pit-build/samples/facts.csv")),
    ("vintages.csv", include_str!("../../../pit-build/samples/vintages.csv")),
];

/// What the release is built from.
pub(crate) const SOURCES: [&str; 4] = ["filings.csv", "news.csv", "facts.csv", "vintages.csv"];

fn bars() -> String {
    let mut table = "date,symbol,open,high,low,close,volume\n".to_owned();
    for (day, number) in DAYS.iter().zip(0..) {
        let quillworks = if number < 3 { 80 } else { 40 };
        let listed = [("QW", quillworks), ("WL", 25), ("RE", 12), ("OS", 7)];
        for (symbol, level) in listed.into_iter().take(if number < 3 { 4 } else { 3 }) {
            let open = f64::from(level) + f64::from(number * level % 3) / 4.0;
            let (high, low, close) = (open + 0.5, open - 0.5, open + 0.25);
            table += &format!("2024-03-{day},{symbol},{open},{high},{low},{close},1000\n");
        }
    }
    table
}

/// Verifying a run and making its page take ten times as long as stepping through it. This is
/// prime, so that it keeps step with no other rotation of the cases.
const THOROUGH_EVERY: u32 = 7;

pub(crate) struct Study {
    folder: TempDir,
    checks: Cell<u32>,
}

impl Study {
    pub(crate) fn new() -> Self {
        let study = Self { folder: tempfile::tempdir().unwrap(), checks: Cell::new(0) };
        for (name, text) in FILES.into_iter().chain([("bars.csv", bars().as_str())]) {
            fs_err::write(study.path(name), text).unwrap();
        }
        study.build().unwrap();
        study
    }

    pub(crate) fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    pub(crate) fn build(&self) -> Result<()> {
        let build = Build {
            inputs: SOURCES.map(|name| self.path(name)).into(),
            out: self.path("release"),
            arms: Some(Arm::BUILT_IN.map(str::to_owned).into()),
            kind: Some(Kind::News),
            timezone: Some("America/New_York".to_owned()),
            tickers: Some(self.path("tickers.csv")),
            ..Build::default()
        };
        build.run(&()).map(drop)
    }

    /// The keys of a config with all the data that this kind of decision can have.
    pub(crate) fn keys(&self, decision: &str) -> Value {
        let mut keys = json!({
            "decision": decision, "clocks": ["pit"], "start": "2024-03-04", "lookback_days": 3,
            "bundle_path": self.path("release"), "bars_path": self.path("bars.csv"),
            "splits_path": self.path("splits.csv"), "dividends_path": self.path("paid.csv"),
            "tickers_path": self.path("tickers.csv"), "factors_path": self.path("factors.csv"),
            "delisting_returns_path": self.path("delistings.csv"), "delisting_return": -1,
            "benchmark_symbol": "WL", "costs": {"borrow_rate": 0.03},
        });
        match decision {
            "picks" => keys["hold_sessions"] = json!(2),
            _ => keys["universe_path"] = json!(self.path("universe.csv")),
        }
        keys
    }

    /// Runs an agent into the folder `out`, which gets no page.
    pub(crate) fn run(&self, keys: &Value, agent: AgentChoice, out: &str) -> Result<PathBuf> {
        let (options, out) = (RunOptions { agent, ..RunOptions::default() }, self.path(out));
        fs_err::remove_dir_all(&out).ok();
        let outputs = Outputs::new(None, None, Some(out.clone()));
        pit_run::run(Config::from_value(keys)?, &options, &outputs, &|_| ()).map(|_| out)
    }

    /// Whether this case is one of those that get the slow checks too.
    pub(crate) fn is_thorough(&self) -> bool {
        self.checks.replace(self.checks.get() + 1).is_multiple_of(THOROUGH_EVERY)
    }

    /// Whether a run can be made of these keys. If it can, its figures must be sound.
    pub(crate) fn runs(&self, keys: &Value) -> bool {
        let open = |config| Session::open(config, Arm::MAIN, Clock::Pit, None, &|_| ());
        let Ok(mut session) = Config::from_value(keys).and_then(open) else { return false };
        let is_of_picks = keys["decision"] == "picks";
        while !session.has_ended() {
            let decision = match is_of_picks {
                true => json!(session.call("pit_list", &json!({})).unwrap().row_keys),
                false => {
                    let fields = json!({"fields": ["close", "total_return"]});
                    session.call("pit_bars", &fields).unwrap();
                    by_symbol()
                }
            };
            assert!(session.step(decision, &|_| ()).unwrap().reward.is_finite());
        }
        if self.is_thorough() {
            let agent = if is_of_picks { AgentChoice::Stub } else { AgentChoice::Random };
            match self.run(keys, agent, "out") {
                Ok(out) => assert_sound(&out),
                Err(error) => assert!(!error.is_failed_check(), "{error}"),
            }
        }
        true
    }
}

/// Weights or scores.
pub(crate) fn by_symbol() -> Value {
    json!({"QW": 0.5, "wl": -0.25, "OS": -0.5, "PB": 0.25, "RE": null})
}

/// The folder is verified, and no figure of its tables or its page is NaN or infinite.
pub(crate) fn assert_sound(folder: &Path) {
    let curves = fs_err::read_to_string(folder.join(pit_run::names::EQUITY)).unwrap();
    let verdict = pit_harness::verify_folder(folder, Evidence::default(), None, &|_| ()).unwrap();
    assert!(verdict.is_ok(), "{verdict}");
    let evidence = pit_run::evidence_in(folder, Evidence::default()).unwrap();
    let page = pit_report::Page::of_run(&folder.join(pit_run::names::RECEIPT), evidence, |_| ());
    let text = curves + &page.unwrap().into_string();
    for word in [",NaN\n", ",inf\n", ",-inf\n", "NaN%", "inf%", ">inf<", "$inf", "$NaN"] {
        assert!(!text.contains(word), "{word}");
    }
}

/// A call of each tool, with every argument that it takes.
pub(crate) fn tool_calls() -> Vec<(&'static str, Value)> {
    let (start, end) = ("2024-03-01", "2024-03-08");
    let fields = ["open", "high", "low", "close", "volume", "total_return"];
    let concepts = ["net_income", "Assets", "JOBS"];
    vec![
        ("pit_list", json!({"limit": 2, "forms": ["8-K", "NEWS"], "start": start, "end": end})),
        ("pit_list", json!({"symbol": "QW", "new_only": false})),
        ("pit_list", json!({"company": "Osier", "cursor": "1"})),
        ("pit_search", json!({"query": "raised outlook order", "limit": 5, "symbol": "QW"})),
        ("pit_read", json!({"row_key": "row_0000000000000000", "page": 1})),
        ("pit_coverage", json!({})),
        ("pit_bars", json!({"symbols": ["QW", "PB"], "sessions": 3, "fields": &fields[..4]})),
        ("pit_bars", json!({"fields": &fields[3..], "start": start, "end": end})),
        ("pit_universe", json!({})),
        ("pit_portfolio", json!({})),
        (
            "pit_facts",
            json!({"symbol": "QW", "concepts": concepts, "period": "quarter", "limit": 4}),
        ),
        ("pit_facts", json!({"symbol": "QW", "revisions": true})),
        ("pit_facts", json!({"concepts": ["JOBS"]})),
    ]
}

/// Steps through a session, and at each bell calls every tool and reads every row that is named.
pub(crate) fn look_at_everything(session: &mut Session) -> Result<()> {
    while !session.has_ended() {
        for (tool, arguments) in tool_calls() {
            for row_key in session.call(tool, &arguments)?.row_keys {
                session.call("pit_read", &json!({"row_key": row_key}))?;
            }
        }
        session.step(json!({"QW": 0.5}), &|_| ())?;
    }
    Ok(())
}
