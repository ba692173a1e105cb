//! `docs/commands.md`, from the help of each command and flag.

use clap::builder::StyledStr;
use clap::{Arg, Command, CommandFactory};
use pit_harness::CommandLine;

use crate::table;

/// Where the manual says more of a command.
fn further_reading(command: &str) -> &'static str {
    match command {
        "fetch" => "[EDGAR](edgar.md)",
        "build" => "[EDGAR](edgar.md), [news](news.md), [facts](facts.md) and [tables](tables.md)",
        "bundle" => "[releases](releases.md)",
        "run" => {
            "[the config](config.md), [runs](runs.md), [agents](agents.md) and \
             [recordings](recordings.md)"
        }
        "verify" => "[a run's folder](folders.md) and [what a receipt does not prove](limits.md)",
        "report" => "[reports](report.md)",
        "compare" => "[comparing runs](compare.md)",
        "export" => "[exporting a run](export.md)",
        "mcp" => "[stepping a run](stepping.md) and [the tools](tools.md)",
        "backtest" | "sweep" | "diagnose" => "[backtests](backtests.md)",
        "task" => "[the Harbor task](harbor-task.md)",
        _ => "",
    }
}

pub(crate) fn blocks() -> Vec<String> {
    let mut program = CommandLine::command().disable_help_subcommand(true);
    program.build();
    let index = shown(&program).map(|command| {
        let name = command.get_name();
        [format!("[`{name}`](#{name})"), sentences(command.get_about())]
    });
    let mut blocks = vec![include_str!("commands_opening.txt").to_owned()];
    blocks.push(table(["Command", "What it does"], index));
    shown(&program).for_each(|command| describe(command, &mut blocks));
    blocks
}

fn shown(parent: &Command) -> impl Iterator<Item = &Command> {
    parent.get_subcommands().filter(|command| !command.is_hide_set())
}

fn describe(command: &Command, blocks: &mut Vec<String>) {
    let words = Vec::from_iter(command.get_bin_name().unwrap_or_default().split(' ').skip(1));
    let name = words.join(" ");
    blocks.push(format!("#{} `{name}`", "#".repeat(words.len())));
    blocks.push(sentences(command.get_long_about().or(command.get_about())).replace("\n\n", " "));
    if !further_reading(&name).is_empty() {
        blocks.push(format!("See also {}.", further_reading(&name)));
    }
    if command.has_subcommands() {
        return shown(command).for_each(|inner| describe(inner, blocks));
    }
    let usage = command.clone().render_usage().to_string();
    blocks.push(format!("```text\n{}\n```", usage.trim_start_matches("Usage: ")));
    let arguments = command.get_arguments().filter(|it| it.get_id() != "help" && !it.is_hide_set());
    blocks.push(table(["Argument", "Default", "Meaning"], arguments.map(row)));
}

fn row(argument: &Arg) -> [String; 3] {
    let mut meaning = sentences(argument.get_long_help().or(argument.get_help()));
    assert!(!meaning.is_empty(), "{argument} has no help");
    let mut default = argument.get_default_values().first().map(|it| it.display().to_string());
    // A default that is applied after parsing is written into the help, as clap would write it.
    if let Some((before, rest)) = meaning.split_once(" [default: ")
        && let Some((value, after)) = rest.split_once(']')
    {
        default = Some(value.to_owned());
        meaning = format!("{before}{}", after.trim_start_matches('.'));
    }
    let default = match default.filter(|_| argument.get_action().takes_values()) {
        _ if argument.is_required_set() => "Required".to_owned(),
        Some(all) if all == "all" => "All".to_owned(),
        value => value.map_or(String::new(), |value| format!("`{value}`")),
    };
    let choices = argument.get_possible_values();
    if !choices.is_empty() {
        let names = Vec::from_iter(choices.iter().map(|it| format!("`{}`", it.get_name())));
        if !names.iter().all(|name| meaning.contains(name)) {
            meaning += &format!(" Give {}.", names.join(" or "));
        }
    }
    [format!("`{argument}`"), default, meaning]
}

/// Clap takes the full stop off a help of one paragraph.
fn sentences(help: Option<&StyledStr>) -> String {
    help.map_or(String::new(), |help| format!("{}.", help.to_string().trim_end_matches('.')))
}
