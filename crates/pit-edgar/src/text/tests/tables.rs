//! Each cell stays under its heading.

use super::{assert_shown, shown};

/// Rows of cells parted by `;`. A cell that starts with `2*` spans two columns.
fn table(rows: &[&str]) -> String {
    let cell = |cell: &str| {
        let (span, text) = cell.split_once('*').unwrap_or(("1", cell));
        format!("<td colspan={span}>{text}</td>")
    };
    let row = |row: &&str| format!("<tr>{}</tr>", row.split(';').map(cell).collect::<String>());
    format!("<table>{}</table>", rows.iter().map(row).collect::<String>())
}

#[track_caller]
fn assert_lines(rows: &[&str], lines: &[&str]) {
    assert_eq!(shown(&table(rows)), lines.join("\n"));
}

#[test]
fn a_blank_cell_keeps_its_column() {
    assert_lines(
        &[";3*2023;3*2022", "Net loss;$;(41;);$;17;", "Impairment;;;;;9;", "Gain on sale;;9;;;;"],
        &["| 2023 | 2022", "Net loss | $(41) | $17", "Impairment | | 9", "Gain on sale | 9 |"],
    );
    assert_lines(
        &["Exhibit;Filed;Furnished", "Lease;X;\u{a0}", "Letter;<p>\u{200b}</p>;X"],
        &["Exhibit | Filed | Furnished", "Lease | X |", "Letter | | X"],
    );
}

#[test]
fn spacers_and_indents_make_no_columns() {
    assert_lines(
        &[
            "3*;7*Year",
            "3*;3*2023;;3*2022",
            "3*Costs:",
            ";2*Fuel;$;5;;;$;6;",
            ";;Share;2*;;;2*(2.5;)%",
            "3*Margin;2*21;%;;3*",
        ],
        &[
            "| Year |",
            "| 2023 | 2022",
            "Costs:",
            "Fuel | $5 | $6",
            "Share | | (2.5)%",
            "Margin | 21% |",
        ],
    );
}

#[test]
fn what_stands_in_the_column_of_a_currency_belongs_to_its_figures() {
    assert_lines(
        &[";2023;;2022;", "Sales;US$;5;€;6", "Tax;—;;;1"],
        &["| 2023 | 2022", "Sales | US$5 | €6", "Tax | — | 1"],
    );
}

#[test]
fn a_sign_that_heads_a_column_stays_a_heading() {
    assert_lines(&[";$;2023;%", "Sales;4;50;8"], &["| $ | 2023 | %", "Sales | 4 | 50 | 8"]);
}

#[test]
fn a_wrapped_cell_breaks_no_row() {
    assert_lines(
        &[";Three<br>months;<p>Six</p><p>months</p>", "Sales<br>Costs;10<br>7;20<br>15"],
        &["| Three months | Six months", "Sales Costs | 10 7 | 20 15"],
    );
}

#[test]
fn a_signature_keeps_its_lines_and_no_blanks() {
    assert_lines(
        &["Date: May 1;By:;/s/ Ann Lee", ";;Ann Lee<br>President"],
        &["Date: May 1 | By: | /s/ Ann Lee", "Ann Lee\nPresident"],
    );
}

#[test]
fn columns_hold_in_any_markup() {
    let css = |role, inner: &str| format!("<div style='display:table{role}'>{inner}</div>");
    let css_row = |cells: [&str; 3]| css("-row", &cells.map(|it| css("-cell", it)).concat());
    for html in [
        "<table><tr><th>a<th>b<th>c<tr><td>d<td><td>1",
        "<table><td>a<td>b<td>c<tr><td>d</td><td/><td>1</table>",
        "<table><tr><td>a<td>b<td>c<tr><td>d<td style='display:none'>0<td><td>1",
        "<table><tr><td>a<td>b<td>c<tr><td>d<td style='visibility:hidden'>0<td>1",
        "<table><tr><td>a<td rowspan=2>b<td>c<tr><td>d<td>1",
        "<div><font><table><tr><td>a</div><td>b</font><td>c<tr><td>d<td><td>1",
        "<table><tr><td><td><table><tr><td>a<td>b<td>c<tr><td>d<td><td>1</table></table>",
        &css("", &(css_row(["a", "b", "c"]) + &css_row(["d", "", "1"]))),
    ] {
        assert_shown(&[(html, "a | b | c\nd | | 1")]);
    }
}

#[test]
fn absurd_tables_keep_their_figures_in_a_text_of_like_size() {
    let nested = "<table><tr><td>7<td>".repeat(5_000);
    let sparse =
        format!("<table>{}{}", "<td>7".repeat(2_500), "<tr><td colspan=999><td>7".repeat(2_500));
    let spanned = format!("<table>{}", "<tr><td rowspan=99999999 colspan=99999999>7".repeat(5_000));
    let unclosed = format!("<table><tr>{}", format!("<td>{}7", "<b>".repeat(300)).repeat(50));
    for (html, figures) in [(nested, 5_000), (sparse, 5_000), (spanned, 5_000), (unclosed, 50)] {
        let text = shown(&html);
        assert!(text.len() < html.len());
        assert_eq!(text.split_whitespace().filter(|word| *word == "7").count(), figures);
    }
}
