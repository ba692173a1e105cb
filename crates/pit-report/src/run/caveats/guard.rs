//! Notes on how the agent was confined. None may claim more than the guard did.

use pit_guard::Isolation;
use pit_run::stored::v2::Body;

use crate::notes::Note;
use crate::notes::Severity::{Caution, Fault, Sound};
use crate::run::sources::leaked_prices;
use crate::words::{message, names};

pub(super) fn leak(body: &Body) -> Option<Note> {
    let headline = "The agent was given later prices, so do not use this run's figures.";
    leaked_prices(body).map(|warning| Fault.note(headline, message(warning) + "."))
}

pub(super) fn isolation(body: &Body) -> Note {
    match body.network.isolation {
        Isolation::Builtin => Sound.note(
            "Isolation: builtin.",
            "The agent is part of the harness, so there was no outside code to guard.",
        ),
        Isolation::Kernel => kernel(body),
        Isolation::External => Caution.note(
            "Isolation: external.",
            "The agent ran outside the guard, so nothing kept it from the network or the data's files.",
        ),
        Isolation::Interpreter => Caution.note(
            "Isolation: interpreter only.",
            "Python's audit hooks catch accidents. Native code can get past them unseen.",
        ),
    }
}

fn kernel(body: &Body) -> Note {
    let model = if body.model_use.is_some() { ", but for its model," } else { "" };
    let (standing, data) = match leaked_prices(body) {
        Some(_) => (Caution, "but not from a copy of the prices"),
        None if body.config.agent_files.is_empty() => (Sound, "and from the run's data files"),
        // The search for a copy can miss one.
        None => (Sound, "and from the run's data files, unless agent_files held a copy"),
    };
    let detail = format!(
        "The operating system kept the agent from the network{model} {data}. It could read its \
         own code and the installed packages."
    );
    standing.note("Isolation: kernel.", detail)
}

pub(super) fn agent_files(body: &Body) -> Option<Note> {
    let files = &body.config.agent_files;
    // A built-in agent opens no file, and an external one can open any.
    let is_guarded = matches!(body.network.isolation, Isolation::Kernel | Isolation::Interpreter);
    (is_guarded && !files.is_empty()).then(|| {
        Caution.note(
            "The agent could read its agent_files:",
            format!(
                "{}. No clock applies to them, so they may tell of later events.",
                names(files)
            ),
        )
    })
}

pub(super) fn hosted_model(body: &Body) -> Option<Note> {
    body.model_channel.note().map(|it| Caution.note("The model is hosted:", format!("{it}.")))
}

pub(super) fn pickle(body: &Body) -> Option<Note> {
    body.agent.pickled.then(|| {
        Caution.note(
            "The agent came as a pickle.",
            "A pickle can carry in data that no one can review, future prices included.",
        )
    })
}
