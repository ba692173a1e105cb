//! The layouts that only one vendor has, and symbols as vendors spell them.

use crate::cases::*;

/// Midnight in New York on each session, in Unix seconds.
fn midnight(n: usize) -> u64 {
    1_710_129_600 + 86_400 * [0, 1, 2, 3, 4, 7][n]
}

const NO_SPLITS: &str = "no table lists its splits";

fn on_the_14th(n: usize, text: &str) -> &str {
    if n == 3 { text } else { "" }
}

#[test]
fn crsp_in_its_legacy_layout() {
    for ratio in [2.0, 1.05, 0.25] {
        let row = |date: &str, n, _| {
            let (gained, factor) = ((ratio - 1.0_f64).to_string(), traded(n, ratio) / CLOSES[n]);
            format!(
                "90001,{date},ZZA,,{},{},900,{factor}",
                on_the_14th(n, &gained),
                traded(n, ratio)
            )
        };
        for factors in ["FACPR,PRC,VOL,CFACPR", "FACPR,PRC,VOL,other", "other,PRC,VOL,CFACPR"] {
            let header = format!("PERMNO,date,TICKER,DIVAMT,{factors}");
            case("crsp.csv", table(&header, row)).gives(10_400.0, &[]);
        }
    }
}

#[test]
fn crsp_in_ciz() {
    let row = |date: &str, _, close| format!("90001,ZZA,{date},{close},900,{close},{close}");
    let bare = table("PERMNO,Ticker,DlyCalDt,DlyPrc,DlyVol,DlyClose,DlyOpen", row);
    case("crsp.csv", bare.clone()).gives(10_400.0, &[NO_SPLITS]);
    case("crsp.csv", bare.replace("Ticker", "Name")).holding("90001").gives(10_400.0, &[NO_SPLITS]);
    for ratio in [3.0, 0.8] {
        let row = |date: &str, n, _| {
            let (factor, cash) = if n == 3 { (ratio, 0.25 * ratio) } else { (1.0, 0.0) };
            format!("90001,ZZA,{date},{},{factor},{cash}", traded(n, ratio))
        };
        let header = "permno,ticker,dlycaldt,dlyprc,dlyfacprc,dlyorddivamt";
        case("crsp.csv", table(header, row)).gives(10_450.0, &[]);
    }
}

#[test]
fn crsp_has_quotes_spin_offs_classes_and_reused_tickers() {
    let header = "PERMNO,date,TICKER,SHRCLS,PRC,DIVAMT,FACPR";
    let quoted = |date: &str, n, close: f64| {
        format!("1,{date},{},,{},,", if n < 4 { "ZZA" } else { "" }, -close)
    };
    case("crsp.csv", table(header, quoted)).gives(10_400.0, &[]);
    let spun_off = |date: &str, n, _| {
        let event = if n == 3 { "10.05,0.2" } else { "," };
        format!("1,{date},ZZA,,{},{event}", traded(n, 1.2))
    };
    case("crsp.csv", table(header, spun_off)).gives(10_400.0, &[]);
    let classes = |date: &str, _, close| format!("1,{date},ZZA,A,9,,\n2,{date},ZZA,B,{close},,");
    case("crsp.csv", table(header, classes)).holding("ZZA-B").gives(10_400.0, &[]);
    let reused = |date: &str, n: usize, close| format!("{},{date},ZZA,,{close},,", n / 3);
    case("crsp.csv", table(header, reused)).gives(10_400.0, &["another security on 2024-03-14"]);
}

fn flat_files(folder: &str, ratio: f64) -> Case {
    (0..6).fold(case("README.txt", ""), |case, n| {
        let (close, start) = (traded(n, ratio), midnight(n) * 1_000_000_000);
        let text =
            format!("ticker,volume,close,window_start\nZZA,900,{close},{start}\nZZa,9,1,{start}\n");
        case.and(&format!("{folder}{}.csv", DAYS[n]), text)
    })
}

#[test]
fn polygons_flat_files_and_splits() {
    flat_files("", 1.0).gives(10_400.0, &[NO_SPLITS]);
    let splits = |from, to| {
        format!("execution_date,id,split_from,split_to,ticker\n2024-03-14,E1,{from},{to},ZZA")
    };
    closes(|n| traded(n, 2.0)).and("splits.csv", splits(1, 2)).gives(10_400.0, &[]);
    flat_files("2024/03/", 1.05).and("splits.csv", splits(20, 21)).gives(10_400.0, &[]);
    flat_files("", 0.125).and("splits.csv", splits(8, 1)).gives(10_400.0, &[]);
    flat_files("", 1.0).and("2024-03-19.csv", "ticker,close\n\"").is_refused("2024-03-19.csv");
}

#[test]
fn polygons_replies() {
    let at_the_close = |n| (midnight(n) + 16 * 3600) * 1000;
    let row = |_: &str, n, close| format!("900,{close},{close},{},9", at_the_close(n));
    case("ZZA.csv", table("v,o,c,t,n", row)).gives(10_400.0, &[]);
    case("ZZA.csv", table("V,O,C,T,N", row)).gives(10_400.0, &[]);
    for header in [",t,c", "Day,T,C"] {
        let wide = table(header, |date, _, close| format!("{date},9,{close}"));
        case("wide.csv", wide).holding("C").gives(10_400.0, &[]);
    }
    let grouped = |_: &str, n, close| format!("ZZA,{close},{}", at_the_close(n));
    case("all.csv", table("T,c,t", grouped)).gives(10_400.0, &[]);
    for (adjusted, ratio) in [(true, 1.0), (false, 1.1)] {
        let bars = [0, 1, 2, 3, 4, 5]
            .map(|n| serde_json::json!({"c": traded(n, ratio), "t": at_the_close(n)}));
        let mut reply = serde_json::json!({"ticker": "ZZA", "adjusted": adjusted, "results": bars});
        case("reply.json", format!("{reply:#}")).split("03-14", "1.1").gives(10_400.0, &[]);
        reply["next_url"] = "more".into();
        case("ZZA.json", reply.to_string()).is_refused("more of it is to come");
    }
}

pub(crate) fn wiki(header: &str, ratio: f64) -> Case {
    let row = |date: &str, n, _| {
        let (cash, split) = (if n == 4 { 0.25 } else { 0.0 }, if n == 3 { ratio } else { 1.0 });
        format!("ZZA,{date},{},{cash},{split}", traded(n, ratio))
    };
    case("WIKI.csv", table(header, row))
}

#[test]
fn quandls_wiki() {
    wiki("ticker,date,close,ex-dividend,split_ratio", 2.0).gives(10_450.0, &[]);
    wiki("ticker,date,close,ex-dividend,split_ratio", 0.5).gives(10_450.0, &[]);
    wiki("Ticker,Date,Close,Ex-Dividend,Split Ratio", 1.05).gives(10_450.0, &[]);
}

pub(crate) fn chart(name: &str) -> Case {
    case(name, table("time,close", |_, n, close| format!("{},{close}", midnight(n) + 34_200)))
}

#[test]
fn tradingviews_charts() {
    chart("BATS_ZZA, 1D.csv").gives(10_400.0, &[]);
    chart("NYSE_DLY_ZZA, 1D_9f4ab.csv").split("03-14", "1.05").gives(10_400.0, &[]);
    chart("NYSE_BRK.B, D (1).csv").holding("BRK-B").gives(10_400.0, &[]);
}

#[test]
fn partitions() {
    let whole = table("date,close", |date, _, close| format!("{date},{close}"));
    case("symbol=ZZA/646298-0.csv", whole.clone()).and("symbol=ZZB/0.csv", "").gives(10_400.0, &[]);
    case("year=2024/ticker=BRK%2FB/0.csv", whole).holding("BRK.B").gives(10_400.0, &[]);
    let day = |case: Case, n: usize| {
        case.and(&format!("date={}/0.csv", DAYS[n]), format!("symbol,close\nZZA,{}\n", CLOSES[n]))
    };
    (0..6).fold(case("_SUCCESS", ""), day).gives(10_400.0, &[]);
}

#[test]
fn punctuation_makes_no_second_symbol() {
    let row = |date: &str, n: usize, close| format!("{},{date},{close}", ["BRK.B", "brk-b"][n / 3]);
    let case = case("all.csv", table("symbol,date,close", row));
    for symbol in ["BRK.B", "BRK-B", "brk/b"] {
        let paying = case.clone().and("dividends.csv", "symbol,date,amount\nBRK/B,2024-03-13,0.25");
        paying.holding(symbol).gives(10_450.0, &[]);
    }
}

#[test]
fn letter_case_can_make_a_second_symbol() {
    let row = |date: &str, _, close| format!("ZpC,{date},{close}\nZPC,{date},9");
    let paid = "symbol,date,amount\nZpC,2024-03-13,0.25";
    let both = case("all.csv", table("symbol,date,close", row)).and("dividends.csv", paid);
    both.clone().holding("ZpC").gives(10_450.0, &[]);
    both.clone().holding("ZPC").gives(10_000.0, &[]);
    both.clone().holding("zpc").gives(10_000.0, &[]);
    both.holding("Zpc").is_refused("there are no prices for `Zpc`");
    let lone = case("zpc.csv", table("date,close", |date, _, close| format!("{date},{close}")));
    lone.and("dividends.csv", paid).holding("Zpc").gives(10_400.0, &[]);
}
