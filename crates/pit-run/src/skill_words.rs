//! The sentences about a cell's skill and its artefacts. Like all words, they are made from codes.

use pit_episode::scoring::Artefact;
use pit_episode::skill::{BaselineKind, NoFigure, Verdict};
use pit_release::Arm;

use crate::stored::v2::{Alpha, CellResult, Skill};

pub(crate) fn for_cell(cell: &mut CellResult, saw_own_prices: bool) {
    cell.artefacts = cell.artefact_codes.iter().map(artefact).collect();
    let Some(skill) = &mut cell.skill else { return };
    for alpha in [&mut skill.regression]
        .into_iter()
        .chain(skill.factors.iter_mut().map(|it| &mut it.regression))
    {
        alpha.note = alpha.note_code.map(no_figure);
    }
    for event in skill
        .events
        .iter_mut()
        .flat_map(|it| it.after_entry.iter_mut().chain([&mut it.before_entry]))
    {
        event.note = event.note_code.map(no_figure);
    }
    let is_decoy = cell.arm == Arm::DECOY;
    let lead = match skill.verdict {
        Verdict::Evidence if !cell.reachable => {
            "This beats luck, but on a clock that nobody could trade"
        }
        Verdict::Evidence if saw_own_prices => {
            "This beats luck, but the agent had the later prices"
        }
        Verdict::Evidence if is_decoy => {
            "There is evidence of memory, since the agent was shown no true direction (a tilt by \
             volatility would need none)"
        }
        Verdict::NoEvidence if is_decoy => "There is no evidence of memory",
        Verdict::TooShort if is_decoy => "The window is too short to tell memory from luck",
        Verdict::Evidence => "There is evidence of skill",
        Verdict::NoEvidence => "There is no evidence of skill",
        Verdict::TooShort => "The window is too short to tell skill from luck",
    };
    skill.sentence = format!("{lead}: {}{}.", grounds(skill), reach(skill));
}

fn grounds(skill: &Skill) -> String {
    let figure = |it: &Alpha| {
        let (yearly, t) = it.alpha_yearly.zip(it.alpha_t)?;
        Some(format!("{:+.1}% a year (t = {t:.2})", 100.0 * yearly))
    };
    let Some(alpha) = figure(&skill.regression) else {
        return skill.regression.note.clone().unwrap_or_default();
    };
    let baseline = match skill.against {
        BaselineKind::Benchmark => "the benchmark",
        BaselineKind::EqualWeight => "the equally weighted universe",
    };
    let factors = skill.factors.as_ref().map(|factors| match figure(&factors.regression) {
        Some(alpha) => format!(" and over the factors {alpha}"),
        None => format!(" ({})", factors.regression.note.as_deref().unwrap_or_default()),
    });
    let placebo = skill.placebo_p.map(|p| format!(", and the placebo test gives p = {p:.4}"));
    format!(
        "alpha over {baseline} is {alpha}{}{}",
        factors.unwrap_or_default(),
        placebo.unwrap_or_default()
    )
}

fn reach(Skill { verdict, sessions, detectable_ratio, .. }: &Skill) -> String {
    match detectable_ratio.filter(|_| *verdict != Verdict::Evidence) {
        Some(ratio) => {
            format!("; {sessions} sessions can detect an information ratio of {ratio:.1} or more")
        }
        None => String::new(),
    }
}

pub(crate) fn no_figure(code: NoFigure) -> String {
    match code {
        NoFigure::TooFewSessions { sessions, needed } => {
            format!(
                "{sessions} sessions are too few for an estimate of its error, which takes {needed}"
            )
        }
        NoFigure::ArmSatOut { first, second } => format!(
            "the agent took a position at {first} decisions in the first arm and at {second} in the \
             second; one that looks for a true name or date finds none there, which is no evidence of memory"
        ),
        NoFigure::TooFewBlocks { blocks, needed } => format!(
            "it all falls in {blocks} effective blocks of sessions, and an interval takes {needed}"
        ),
        NoFigure::FlatCurve => "the curve is flat".into(),
        NoFigure::EquityGone => {
            "equity fell to zero or below, so daily returns mean nothing".into()
        }
        NoFigure::NoReturn => "a cell has no return".into(),
        NoFigure::NothingUnexplained => "the returns follow the baseline's exactly".into(),
        NoFigure::FlatYardstick => {
            "what it would be measured against is flat, or repeats itself".into()
        }
        NoFigure::FactorsMissDays { count, first } => {
            format!("the factor file misses {count} of the days, the first on {first}")
        }
        NoFigure::NoEvents => "no pick has prices for so long".into(),
    }
}

fn artefact(code: &Artefact) -> String {
    let percent = |share: f64| format!("{:+.1}%", 100.0 * share);
    match *code {
        Artefact::Delistings { positions, return_at_zero, return_at_total_loss } => format!(
            "positions that were delisted: {positions}; the total return is {} if each got its last \
             close, and {} if each was a total loss",
            percent(return_at_zero),
            percent(return_at_total_loss)
        ),
        Artefact::StaleOpens { entries, share } => format!(
            "{:.0}% of {entries} entries were at an open that equals the last close; if the vendor \
             copied it, they traded before the night's news",
            100.0 * share
        ),
        Artefact::UntradedPicks { picks, return_with_cash } => format!(
            "picks with no price gave their weight to the others: {picks}; with their share left in \
             cash the total return is {}",
            percent(return_with_cash)
        ),
    }
}
