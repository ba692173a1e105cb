//! Markup neither joins two numbers nor splits one.

use super::assert_shown;

#[test]
fn a_raised_or_lowered_mark_stands_apart() {
    assert_shown(&[
        (
            r#"$1.25<sup>2</sup>, on 410<font style="vertical-align:super;font-size:6pt">3</font>
            stores and $88<span style="position:relative;top:-4pt;vertical-align:baseline">1</span>
            million. Notes pay 7<sup>1</sup>/<sub>2</sub>%."#,
            "$1.25 2, on 410 3 stores and $88 1 million. Notes pay 7 1/2%.",
        ),
        ("52<font style=' position:relative; bottom:4.25pt'>4</font>", "52 4"),
        ("52<FONT STYLE='VERTICAL-ALIGN: text-top'>4</FONT>", "52 4"),
        ("52<span style='vertical-align:.33em'><a>1</a><a>2</a></span>", "52 12"),
        ("<sup>1</sup>2023 and <sup>2</sup>.5", "1 2023 and 2 .5"),
        (
            "in 2023.<sup>4</sup> 9<sup>(1)</sup> 5<sub>2</sub> CO<sub>2</sub>",
            "in 2023. 4 9(1) 5 2 CO2",
        ),
    ]);
}

#[test]
fn a_gap_made_by_style_is_a_space() {
    for style in [
        "padding-left:0.25in",
        "margin-right:.5em",
        "padding:0 6px",
        "margin:0 0 0 9pt !important",
        "display:inline-block;width:36pt",
        "display:inline-flex;min-width:3.3%",
        "display:inline-block;text-indent:18pt",
        "position:relative;left:12pt",
        "float:right",
    ] {
        assert_shown(&[(&format!("120<span style='{style}'></span>95"), "120 95")]);
    }
    assert_shown(&[
        ("<div style='display:flex'><span>120</span><span>95</span></div>", "120 95"),
        ("120<span style='position:absolute;right:0'>95</span>", "120 95"),
        ("120<img src=space.gif width=20>95", "120 95"),
        ("120<span style='visibility:hidden'>00</span>95", "120 95"),
        ("120<span style='display:block'>95</span>7", "120\n95\n7"),
    ]);
}

#[test]
fn pinned_pieces_make_lines() {
    let pinned = |tag, top, text| {
        format!("<{tag} style='position:absolute;left:10px;top:{top}'>{text}</{tag}>")
    };
    let page = |pieces: &[(&'static str, &'static str, &'static str)]| {
        let pieces: String =
            pieces.iter().map(|&(tag, top, text)| pinned(tag, top, text)).collect();
        format!("<div style='position:relative'>{pieces}</div>")
    };
    let sales = [("div", "10px", "Revenue"), ("div", "10px", "310"), ("div", "10px", "275")];
    let costs = [("span", "30px", "Costs"), ("span", "30px", "120"), ("span", "30px", "95")];
    let uneven = [("p", "90.4pt", "Tax"), ("font", "91.1pt", "12"), ("font", "1.5in", "7")];
    assert_shown(&[
        (&page(&[sales, costs].concat()), "Revenue 310 275\nCosts 120 95"),
        (&page(&uneven), "Tax 12\n7"),
        (&(page(&costs) + &page(&costs)), "Costs 120 95\nCosts 120 95"),
    ]);
}

#[test]
fn inline_markup_splits_no_number() {
    assert_shown(&[
        (
            r#"<div>The <div style="display:inline;"><font>S</font><font>afe </font></div><div
            style="display: inline; font-weight:bold">H</div><div style="display:inline">arbor</div>
            trial earned $<div style="display:inline">4.7</div> million.</div>"#,
            "The Safe Harbor trial earned $4.7 million.",
        ),
        ("<p>$1,<DIV STYLE='DISPLAY: INLINE !important'>234</DIV>.5</p>", "$1,234.5"),
        ("$<div style='display:inline-block'><p style='display:inline'>4</p>.7</div>m", "$4.7m"),
        ("<span>1,2</span><ix:nonFraction><span>34</span></ix:nonFraction>", "1,234"),
        ("1<span style='margin-left:0.2pt;padding:4pt 0;position:relative;top:0'>2", "12"),
        ("1<span style='min-width:fit-content;margin-right:-2pt'>2</span>3", "123"),
        ("(31.99<font style='position:absolute;'>)</font>", "(31.99)"),
        ("1<span style='display:none;padding:9pt'>0</span>2", "12"),
    ]);
}
