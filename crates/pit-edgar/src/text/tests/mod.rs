mod figures;
mod tables;

use pit_arms::Mark;

use super::*;
use crate::source::envelope;

fn shown(html: &str) -> String {
    html::to_text(html, &mut Party::default())
}

#[track_caller]
fn assert_shown(cases: &[(&str, &str)]) {
    for (html, expected) in cases {
        assert_eq!(shown(html), *expected, "{html}");
    }
}

#[test]
fn text_is_the_main_document_and_its_readable_ex_99() {
    let text = of(&envelope::parse(include_str!("../../../samples/submission.txt")).unwrap());
    let expected = "Quillworks, Inc. (QWLX) sold pens & ink.\n\nSales | $2,023 1\n\n\
                    EX-99.1\n\nSales rose.(1)";
    assert_eq!(text.body, expected);
    let mut author = Party::default();
    author.mark(Mark::Ticker, "QWLX");
    assert_eq!(text.author, author);
}

#[test]
fn a_form_in_xml_gives_a_line_for_each_value() {
    let text = of(&envelope::parse(include_str!("../../../samples/feed.nc")).unwrap());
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
        shown("<table><tr><td>Loss<td><td>(5<td>)<tr><td>Tax<td><td>21<td>%"),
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
    let feed = include_str!("../../../samples/feed.nc").replace("Shares>", "Sha\0res>");
    let submission = include_str!("../../../samples/submission.txt").replace("-99.1", "-99\0.1");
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

#[test]
fn plain_text_keeps_the_room_of_a_column_tag() {
    assert_eq!(plain::to_text("<S>Sales<C>120<C>95"), "   Sales   120   95");
}

#[test]
fn the_form_decides_which_exhibits_are_read() {
    let kinds = ["EX-1", "EX-10.1", "EX-13", "EX-13.1", "EX-99.1", "EX-101.INS", "GRAPHIC"];
    let sample = include_str!("../../../samples/submission.txt");
    let (header, _) = sample.split_once("<DOCUMENT>").unwrap();
    for (form, expected) in [
        ("10-K", "EX-13 EX-13.1 EX-99.1"),
        ("10-K405/A", "EX-13 EX-13.1 EX-99.1"),
        ("10KSB", "EX-13 EX-13.1 EX-99.1"),
        ("6-K", "EX-1 EX-10.1 EX-13 EX-13.1 EX-99.1"),
        ("6-K/A", "EX-1 EX-10.1 EX-13 EX-13.1 EX-99.1"),
        ("20-F", "EX-99.1"),
        ("8-K", "EX-99.1"),
    ] {
        let document =
            |kind| format!("<DOCUMENT>\n<TYPE>{kind}\n<TEXT>\nFell.\n</TEXT></DOCUMENT>");
        let documents: String = [form].into_iter().chain(kinds).map(document).collect();
        let file = header.replace("8-K", form) + &documents + "</SEC-DOCUMENT>";
        let exhibits: String = expected.split(' ').map(|it| format!("\n\n{it}\n\nFell.")).collect();
        assert_eq!(of(&envelope::parse(&file).unwrap()).body, format!("Fell.{exhibits}"), "{form}");
    }
}

#[test]
fn symbol_fonts_give_what_they_draw() {
    assert_shown(&[
        (
            r#"Yes <font face="Wingdings">o</font> No <font face="Wingdings">x</font>. Large
            <font style="font-family:Wingdings">&#254;</font> Small
            <font style="font-family:Wingdings">&#168;</font>. AT&T &amp;amp; caf&eacute;"#,
            "Yes ☐ No ☒. Large ☒ Small ☐. AT&T &amp; café",
        ),
        (
            r#"<span style="FONT-FAMILY: 'Wingdings 2', serif"><b>&#163;</b> T R</span> R"#,
            "☐ ☒ ☒ R",
        ),
        ("<span style='font: bold 10pt Wingdings'>&#xF0FD; &#253; &#159; ☐</span>", "☒ ☒ • ☐"),
        ("<font face=webdings>c a</font> <font face='Wingdings 3'>q</font>4%", "☐ ✓ ▼4%"),
        ("<font face=Symbol>&#183; &#179;5 m</font>g<font face=Symbol>&#210;", "• ≥5 μg®"),
        ("<font face=Wingdings>o<font face=Times> No</font></font>", "☐ No"),
        ("<font face=Wingdings>x</b> 410 stores", "☒ 410 stores"),
        ("<font face='Segoe UI Symbol'>x</font> <font face='Arial, Symbol'>o", "x o"),
    ]);
}

#[test]
fn the_first_of_a_repeated_attribute_counts_however_many_stand_between() {
    let others: String = (0..5000).map(|number| format!(" a{number}='>'")).collect();
    assert_eq!(shown(&format!("a<b{others} STYLE=display:none{others} style=''>b</b>c")), "ac");
    assert_eq!(shown(&format!("a<b style{others} style=display:none>b</b style=x>c")), "abc");
}

#[test]
fn what_only_looks_like_markup_is_text() {
    assert_shown(&[
        ("1 <é &é &ampé a\0b", "1 <é &é &é ab"),
        ("a<script>if (b<c) '</p>'</SCRIPT >d<!-- <p> --><?e f?>g", "adg"),
        ("a<b title='é", "a"),
    ]);
}
