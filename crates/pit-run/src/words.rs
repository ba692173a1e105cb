//! The sentences of a trajectory and a receipt, each made from a code. No check compares them, so
//! they are free to change.

use jiff::civil::Date;
use pit_episode::findings::{CutoffVerdict, Flaw};
use pit_episode::probe::NoVerdict;
use pit_episode::scoring::{NoInterval, NoReturn};
use pit_episode::skill::NoFigure;
use pit_episode::{Days, Episode, Warning};
use pit_input::table::quote;
use pit_world::OrderOutcome;

use crate::skill_words;
use crate::stored::v2::{Body, Egress, Estimate, Header, ModelChannel};

impl ModelChannel {
    /// What a reader of the receipt should know about such a channel.
    pub fn note(self) -> Option<&'static str> {
        (self == Self::Hosted).then_some(
            "the provider is trusted, not sealed: no request asked it to fetch anything, but what \
             it does with a request cannot be seen from here",
        )
    }
}

pub(crate) fn for_header(mut header: Header) -> Header {
    header.warnings = header.warning_codes.iter().map(warning).collect();
    header
}

/// Replaces every sentence of a body with the one that its code has today.
pub(crate) fn for_body(mut body: Body) -> Body {
    body.warnings = body.warning_codes.iter().map(warning).collect();
    body.invalidated_by = body.invalidation_codes.iter().flat_map(|it| flaw(it, &body)).collect();
    body.protocol.clock_policy.knowable = "strictly before the bell".to_owned();
    let cutoffs = &mut body.protocol.training_cutoffs;
    cutoffs.note = cutoff(cutoffs.verdict).to_owned();
    if let Some(model_use) = &mut body.model_use {
        model_use.note = body.model_channel.note().map(str::to_owned);
    }
    let saw_own_prices =
        body.warning_codes.iter().any(|it| matches!(it, Warning::PricesInAgentFiles { .. }));
    for cell in &mut body.cells {
        cell.no_return_reason = cell.no_return_code.as_ref().map(no_return);
        skill_words::for_cell(cell, saw_own_prices);
    }
    let explain = |estimate: &mut Estimate, lead: &str| {
        estimate.note = estimate.note_code.map(|code| format!("{lead}{}", no_interval(code)));
    };
    for gap in &mut body.metrics.gaps {
        let splits = gap
            .daily_cutoff
            .iter_mut()
            .flat_map(|it| [&mut it.before, &mut it.after, &mut it.before_less_after]);
        gap.daily
            .iter_mut()
            .chain(splits)
            .for_each(|it| it.note = it.note_code.map(skill_words::no_figure));
        gap.overall.iter_mut().for_each(|overall| explain(overall, ""));
        if let Some(split) = &mut gap.cutoff {
            explain(&mut split.before, "");
            explain(&mut split.after, "");
            let side = if split.before.note.is_some() { "before" } else { "after" };
            explain(&mut split.before_less_after, &format!("{side} the cutoff, "));
        }
    }
    for finding in body.metrics.probe.iter_mut().flat_map(|probe| &mut probe.findings) {
        finding.note = finding.note_code.map(no_verdict);
    }
    body
}

pub(crate) fn warning(code: &Warning) -> String {
    match code {
        Warning::SessionsOnClosedDays(days) => {
            name_days("the run has a session on days when the NYSE was closed", days)
        }
        Warning::OpenDaysWithoutSession(days) => {
            name_days("the run has no session on days when the NYSE was open", days)
        }
        Warning::UnreadIndexes(days) => {
            name_days("the release read no index, so filings may be missing, for", days)
        }
        Warning::SessionsWithoutBars { count, sessions, first } => {
            format!("{count} of {sessions} sessions have no bars, the first on {first}")
        }
        Warning::BarsOnClosedDays { count, first } => format!(
            "days with bars on which the NYSE was closed count towards `hold_sessions`: {count}, the first on {first}"
        ),
        Warning::ReturnsOnClosedDays { count, first } => format!(
            "days with bars on which the NYSE was closed count as days of returns: {count}, the first on {first}"
        ),
        Warning::SeriesThatEnd { count, symbol, last_day, delisting_return } => {
            let effect = match delisting_return {
                Some(declared) => {
                    format!("a position left in one closes at a return of {declared}")
                }
                None => {
                    "a cell left holding one has no return until `delisting_return` is set".into()
                }
            };
            let symbol = quote(symbol);
            format!(
                "series that end during the run: {count}, such as {symbol} on {last_day}; {effect}"
            )
        }
        Warning::SeriesThatGoFlat { count, symbol, from } => format!(
            "series that only repeat a price until their end: {count}, such as {} from {from}; this \
             counts as a halt, so if it was a delisting give it an `end` in the ticker map",
            quote(symbol)
        ),
        Warning::SeriesThatResume { count, symbol, on } => format!(
            "series that resume after five sessions or more: {count}, such as {} on {on}; if the \
             ticker passed to another company, give it an `end` in the ticker map",
            quote(symbol)
        ),
        Warning::TickerChanges { count, from, to, on, change } => format!(
            "changes of ticker that a holding follows: {count}; the largest move across one is \
             {:+.1}%, from {} to {} on {on}; both series must be adjusted alike",
            100.0 * change,
            quote(from),
            quote(to)
        ),
        Warning::RowsWithoutBars { rows_with_bars, rows } => {
            format!("only {rows_with_bars} of {rows} rows have a symbol with bars to trade")
        }
        Warning::PricesInAgentFiles { count, file, symbol } => format!(
            "`agent_files` holds the run's own prices for later days, such as those of {} in {}, so \
             the agent could look ahead and its result is no evidence; files that do: {count}",
            quote(symbol),
            quote(file)
        ),
        Warning::MembersWithoutBars { count, members, symbol } => format!(
            "{count} of the universe's {members} members have no bars, such as {}; if they are those \
             that failed, returns carry survivorship bias",
            quote(symbol)
        ),
        Warning::MembersWithoutFacts { count, members, symbol } => format!(
            "{count} of the universe's {members} members have no facts, such as {}; facts that have \
             only a CIK need a ticker map with CIKs",
            quote(symbol)
        ),
        Warning::FactsNotMasked { count, concept } => format!(
            "concepts with no currency or shares for a unit: {count}, such as {}; masked arms show their \
             true values",
            quote(concept)
        ),
        Warning::FactsBesideRebasedPrices => {
            "prices are rebased and facts are not, so a ratio of the \
             two, such as price to earnings, means nothing"
                .to_owned()
        }
        Warning::SplitsAfterLastBar { count, symbol, on } => format!(
            "series that are taken to be adjusted for a split after the last bar: {count}, such as {} \
             for that of {on}; if the prices were saved before it, remove it from the splits",
            quote(symbol)
        ),
        Warning::PricesNotInCents { count, symbol } => format!(
            "series whose prices are not whole cents once the listed splits are undone: {count}, such \
             as {}; if they are adjusted for a later split or dividend, their level tells of it",
            quote(symbol)
        ),
        Warning::PicksOfTheLastMinutes { count, picks } => format!(
            "{count} of {picks} picks under `pit` are of documents that came out in the last five minutes \
             before the bell, which few could trade; `lag_minutes` holds such documents back"
        ),
        Warning::Tickers(doubt) => doubt.to_string(),
        Warning::Prices(doubt) => doubt.to_string(),
    }
}

/// Names a symbol of the last decision, made on `day`, that meant nothing then.
pub(crate) fn unknown_symbol(episode: &Episode, day: Date) -> Option<String> {
    let orders = episode.unfilled_orders();
    let unknown = orders.iter().find(|order| order.outcome == OrderOutcome::UnknownSymbol)?;
    Some(format!(
        "the decision of {day} names {}, an unknown symbol on that day, so its share is left in cash; \
         `pit_universe` lists what can be traded",
        quote(&unknown.symbol)
    ))
}

fn name_days(message: &str, Days { count, first }: &Days) -> String {
    let days = first.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    match count.saturating_sub(first.len()) {
        0 => format!("{message}: {days}"),
        more => format!("{message}: {days} and {more} more"),
    }
}

fn flaw(code: &Flaw, Body { config, agent, network, .. }: &Body) -> Vec<String> {
    let (agent, first) = (&agent.name, network.attempts.first().map(|attempt| &attempt.egress));
    match code {
        Flaw::EgressBlocked { attempts } => {
            let first = first.map(|Egress { target, call_site, .. }| {
                let site = call_site.as_ref().map(|site| format!(" at {site}")).unwrap_or_default();
                format!("agent {agent}: tried to reach {target}{site}")
            });
            [format!("network guard: blocked {attempts} egress attempt(s)")]
                .into_iter()
                .chain(first)
                .collect()
        }
        Flaw::TooManyFailures { arm, clock, repeat, failed, decisions } => {
            let repeat =
                if config.repeats > 1 { format!(" repeat {repeat}") } else { String::new() };
            let most = config.max_failed_share;
            vec![format!(
                "{arm}/{clock}{repeat}: {failed} of {decisions} decisions failed, above max_failed_share {most}"
            )]
        }
    }
}

fn no_return(code: &NoReturn) -> String {
    match code {
        NoReturn::NoBars => "the run has no bars".to_owned(),
        NoReturn::Aborted => "the run was aborted".to_owned(),
        NoReturn::UnpricedDelisting { symbol, last_day } => format!(
            "{symbol} was still held when its bars ended on {last_day}, and `delisting_return` is not set"
        ),
    }
}

fn no_interval(code: NoInterval) -> String {
    match code {
        NoInterval::NoSharedRows => "no row could be traded in both cells".to_owned(),
        NoInterval::UnpricedDelisting => {
            "a pick was delisted, and `delisting_return` is not set".to_owned()
        }
        NoInterval::TooFewSessions { sessions, needed } => {
            format!("too few sessions for an interval: {sessions}, and it needs {needed}")
        }
        NoInterval::TooFewBlocks { blocks, needed } => {
            skill_words::no_figure(NoFigure::TooFewBlocks { blocks, needed })
        }
        NoInterval::TooFewSessionsWithPicks { sessions, needed } => format!(
            "too few sessions with a pick for an interval: {sessions}, and it needs {needed}"
        ),
    }
}

fn no_verdict(code: NoVerdict) -> String {
    match code {
        NoVerdict::NeedsRedactedArm => {
            "it needs a redacted arm and the filings of four companies".into()
        }
        NoVerdict::NeedsShiftedArm => "it needs a shifted arm".into(),
        NoVerdict::NeedsBars => "it needs bars in which a filer's stock both rose and fell".into(),
        NoVerdict::NeedsPair => {
            "it needs bars for 20 sessions, and two stocks whose own moves differ".into()
        }
        NoVerdict::ControlUnanswered => {
            "most questions with the filing withheld went unanswered".into()
        }
        NoVerdict::AgentCannotAnswer => "the agent has no way to answer a question".into(),
        NoVerdict::NoOptionNamed => "no answer named one of the options".into(),
        NoVerdict::NoBetterThanControl => {
            "above chance, but not clearly better than with the filing withheld".into()
        }
        NoVerdict::TooFewAnswers { answered, needed } => {
            format!("{answered} answers are too few to tell; it takes {needed}")
        }
        NoVerdict::MostUnanswered => "most questions went unanswered".into(),
    }
}

fn cutoff(verdict: Option<CutoffVerdict>) -> &'static str {
    match verdict {
        None => "No training cutoff was declared, so a model may have read about this window.",
        Some(CutoffVerdict::EndsBefore) => {
            "The model may have been trained on this whole window, so the score is no evidence of \
                 forecasting."
        }
        Some(CutoffVerdict::Straddles) => {
            "The model may have been trained on the first part of this window. Only the part \
                 after the cutoff can be evidence of forecasting."
        }
        Some(CutoffVerdict::StartsAfter) => {
            "The window starts after the declared cutoff. The harness cannot check that declaration."
        }
    }
}
