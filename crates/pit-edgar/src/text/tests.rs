use pit_arms::Mark;

use super::*;
use crate::source::envelope;

fn shown(html: &str) -> String {
    html::to_text(html, &mut Party::default())
}

#[test]
fn text_is_the_main_document_and_its_readable_ex_99() {
    let text = of(&envelope::parse(include_str!("../../samples/submission.txt")).unwrap());
    let expected = "Quillworks, Inc. (QWLX) sold pens & ink.\n\nSales | $2,023 1\n\n\
                    EX-99.1\n\nSales rose.(1)";
    assert_eq!(text.body, expected);
    let mut author = Party::default();
    author.mark(Mark::Ticker, "QWLX");
    assert_eq!(text.author, author);
}

#[test]
fn a_form_in_xml_gives_a_line_for_each_value() {
    let text = of(&envelope::parse(include_str!("../../samples/feed.nc")).unwrap());
    let expected = "issuerTradingSymbol: WTHY\ntransactionShares: 1000\n\
                    remarks: Bought & held\nfootnote: 1 < 2";
    assert_eq!(text.body, expected);
}

#[test]
fn markup_neither_splits_nor_joins_words() {
    assert_eq!(shown("Qu<b>ill</b>&#8203;wo&shy;rks&nbsp; Inc"), "Quillworks Inc");
    assert_eq!(
        shown("May 1<sup>st</sup><br>Fig<span style='padding-left:9pt'>2"),
        "May 1st\nFig 2"
    );
    assert_eq!(
        shown("<table><tr><td>Loss<td><td>(5<td>)<tr><td>Tax<td>21<td>%"),
        "Loss | (5)\nTax | 21%"
    );
    assert_eq!(shown("<pre>a   b\n c</pre>"), "a   b\n c");
    assert_eq!(shown("&#147;5 < 6&#148;"), "“5 < 6”");
}

#[test]
fn what_is_hidden_ends_where_a_browser_ends_it() {
    for html in [
        "<p style='DISPLAY: none'>no<p>yes",
        "<div style='display:none'><div>no</div>no</div>yes",
        "<table><tr><td style='display:none'>no<td>yes</table>",
        "<head><title>no<body>yes",
        "<title/><script>if (a<b) no()</script><img style='display:none'>yes",
    ] {
        assert_eq!(shown(html), "yes", "{html}");
    }
}

#[test]
fn control_characters_reach_no_text() {
    let feed = include_str!("../../samples/feed.nc").replace("Shares>", "Sha\0res>");
    let submission = include_str!("../../samples/submission.txt").replace("-99.1", "-99\0.1");
    for (file, expected) in [(feed, "transactionShares: 1000"), (submission, "EX-99.1\n")] {
        assert!(of(&envelope::parse(&file).unwrap()).body.contains(expected));
    }
}

#[test]
fn deep_nesting_needs_no_stack() {
    assert_eq!(shown(&("<font>".repeat(20_000) + "deep")), "deep");
}

#[test]
fn plain_text_keeps_its_columns_and_its_comparisons() {
    let table = "<TABLE>\r\n<S>   <C>\r\nRate   <5%  \r\n\r\n\r\n</TABLE>\r\n<PAGE> 2\r\nEnd";
    assert_eq!(plain::to_text(table), "Rate   <5%\n\nEnd");
}
