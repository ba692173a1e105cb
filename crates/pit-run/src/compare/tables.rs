//! The table of runs for a spreadsheet, a README, a paper and a terminal. Users' text stays text in each.

use pit_base::terminal::one_line;
use pit_input::table::{CsvWriter, Field};

use super::RunFigures;

/// Its key, its heading, its value, and how a reader sees that.
type Figure = (&'static str, &'static str, fn(&RunFigures) -> Option<f64>, fn(f64) -> String);

const FIGURES: [Figure; 8] = [
    ("total_return", "Return", |run| run.total_return, percent),
    ("sharpe", "Sharpe", |run| run.sharpe, |it| decimals(it, 2)),
    ("max_drawdown", "Drawdown", |run| run.max_drawdown, percent),
    ("exposure", "Exposure", |run| run.exposure, percent),
    ("alpha_yearly", "Alpha", |run| run.alpha_yearly, percent),
    ("alpha_t", "t", |run| run.alpha_t, |it| decimals(it, 2)),
    ("placebo_p", "Placebo p", |run| run.placebo_p, |it| decimals(it, 4)),
    ("deflated_sharpe", "Deflated Sharpe", |run| run.deflated_sharpe, |it| decimals(it, 3)),
];
/// The run and its agent come before the figures.
const FIRST_FIGURE: usize = 2;

pub(super) fn csv(runs: &[RunFigures]) -> String {
    let keys = FIGURES.map(|(key, ..)| key);
    let header =
        [&["name", "agent", "model", "run_id"][..], &keys, &["verdict", "cautions", "notes"]];
    let mut table = CsvWriter::new(&header.concat());
    for run in runs {
        let names = [Some(&run.name), Some(&run.agent), run.model.as_ref(), Some(&run.run_id)];
        let names = names.map(|name| Field::from(name.map(String::as_str)));
        let figures =
            FIGURES.map(|(_, _, value, _)| value(run).map(pit_base::canonical::round).into());
        let remarks = [verdict(run), run.cautions.join("; "), run.notes.join("; ")];
        table.row(names.into_iter().chain(figures).chain(remarks.map(|it| it.as_str().into())));
    }
    table.into_string()
}

pub(super) fn markdown(runs: &[RunFigures]) -> String {
    let escape = |c: char| if c.is_ascii_punctuation() { format!("\\{c}") } else { c.into() };
    let mut rows = rows(runs, |text| text.chars().map(escape).collect(), str::to_owned);
    let rule = (0..rows[0].len()).map(|at| if is_figure(at) { "---:" } else { "---" }.to_owned());
    rows.insert(1, rule.collect());
    rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect()
}

pub(super) fn latex(runs: &[RunFigures]) -> String {
    let figure = |text: &str| text.replace('-', "$-$").replace('%', "\\%");
    let rows = rows(runs, |text| text.chars().map(latex_character).collect(), figure);
    let columns: String =
        (0..rows[0].len()).map(|at| if is_figure(at) { 'r' } else { 'l' }).collect();
    let lines: Vec<String> = rows.iter().map(|row| row.join(" & ") + " \\\\\n").collect();
    format!(
        "% Needs \\usepackage{{booktabs}}.\n\\begin{{tabular}}{{{columns}}}\n\\toprule\n{}\\midrule\n{}\
         \\bottomrule\n\\end{{tabular}}\n",
        lines[0],
        lines[1..].concat()
    )
}

fn latex_character(c: char) -> String {
    match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        '`' => "\\textasciigrave{}".into(),
        // These would be read as arguments of the row before.
        '[' | '(' | '*' => format!("{{{c}}}"),
        // Two of these would join into another sign.
        '-' | '\'' | ',' | '"' => format!("{c}{{}}"),
        _ => c.into(),
    }
}

pub(super) fn plain(runs: &[RunFigures]) -> String {
    let rows = rows(runs, |text| pit_base::clip(text, 40).to_owned(), str::to_owned);
    let width = |at: usize| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let aligned = |(at, text): (usize, &String)| match widths[at] {
        width if is_figure(at) => format!("  {text:>width$}"),
        width => format!("  {text:<width$}"),
    };
    let line = |row: &Vec<String>| row.iter().enumerate().map(aligned).collect::<String>();
    rows.iter().map(|row| line(row).trim_end().to_owned() + "\n").collect()
}

/// The headings and then each run, with users' text and the figures spelled for one format.
fn rows(
    runs: &[RunFigures],
    text: impl Fn(&str) -> String,
    figure: impl Fn(&str) -> String,
) -> Vec<Vec<String>> {
    let has_cautions = runs.iter().any(|run| !run.cautions.is_empty());
    let headings = ["Run", "Agent"].into_iter().chain(FIGURES.map(|(_, heading, ..)| heading));
    let headings = headings.chain(["Verdict"]).chain(has_cautions.then_some("Cautions"));
    let row = |run: &RunFigures| {
        let names = [&run.name, &run.agent].map(|name| text(&one_line(name)));
        let figures =
            FIGURES.map(|(_, _, value, spell)| figure(&value(run).map_or("n/a".into(), spell)));
        let cautions: Vec<_> = run.caution_codes.iter().map(|it| it.words().0).collect();
        let remarks =
            [Some(verdict(run).replace('_', " ")), has_cautions.then(|| cautions.join(", "))];
        names.into_iter().chain(figures).chain(remarks.into_iter().flatten()).collect()
    };
    [headings.map(str::to_owned).collect()].into_iter().chain(runs.iter().map(row)).collect()
}

fn is_figure(column: usize) -> bool {
    (FIRST_FIGURE..FIRST_FIGURE + FIGURES.len()).contains(&column)
}

fn verdict(run: &RunFigures) -> String {
    run.verdict.map(|verdict| verdict.to_string()).unwrap_or_default()
}

fn percent(share: f64) -> String {
    decimals(100.0 * share, 1) + "%"
}

/// What rounds to zero has no sign.
fn decimals(value: f64, places: usize) -> String {
    let digits = format!("{:.places$}", value.abs());
    let is_negative = value < 0.0 && digits.contains(|digit| matches!(digit, '1'..='9'));
    if is_negative { format!("-{digits}") } else { digits }
}
