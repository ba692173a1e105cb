//! Opens the study of a run or a rescore, and says what bears on its result.

use pit_base::Result;
use pit_episode::{Config, Corpus, Study, Warning};
use pit_input::table::quote;
use pit_release::Release;
use pit_world::ToolsVersion;

use crate::{Observer, Progress, words};

/// Loads a config's data, and says what bears on the result before any agent runs.
pub(crate) fn open_study(
    config: Config,
    tools_version: ToolsVersion,
    observer: &Observer,
) -> Result<(Study, Vec<Warning>)> {
    let release = config.release(Release::open)?;
    let study = Study::load(config, release, tools_version)?;
    notes(&study).into_iter().map(Progress::Note).for_each(observer);
    oversights(&study.spec.config).map(Progress::Warning).for_each(observer);
    let warnings = study.warnings()?;
    warnings.iter().map(words::warning).map(Progress::Warning).for_each(observer);
    Ok((study, warnings))
}

/// What the user probably meant to count. It is no doubt about the data, so no receipt holds it.
fn oversights(config: &Config) -> impl Iterator<Item = String> {
    let unread = config.price_files().map(|files| files.unread_tables_beside()).unwrap_or_default();
    let unread = unread.into_iter().map(|(holds, path)| {
        let name = quote(&path.file_name().unwrap_or_default().to_string_lossy());
        format!("{name} lies beside the bars and is not read; `{holds}_path` would name it")
    });
    let model = config.assumptions.cost_model;
    let unused = format!("`costs` sets only rates that go unused, since `cost_model` is `{model}`");
    unread.chain(config.has_only_unused_rates().then_some(unused))
}

fn notes(study: &Study) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(Corpus { release, .. }) =
        study.corpus.as_ref().filter(|_| study.spec.kinds.has_documents())
    {
        let (rows, stamped, with_text) =
            (study.in_play().len(), study.rows_with_stamp(), study.rows_with_text());
        let [stamps, texts] = [stamped, with_text]
            .map(|count| format!("{count} ({:.1}%)", 100.0 * count as f64 / rows as f64));
        let of_rows = [
            (release.is_synthetic(), "this release is synthetic: its companies are invented"),
            (
                true,
                &format!("of the run's {rows} rows, {stamps} have a stamp and {texts} have text"),
            ),
            (stamped == 0, "with no stamps, the `pit` clock is just `dump`"),
            (
                with_text == 0 && !release.kinds().has_stories(),
                "with no text, a model can only answer from memory",
            ),
        ];
        notes.extend(of_rows.iter().filter(|(applies, _)| *applies).map(|it| it.1.to_owned()));
    }
    notes.extend(study.corpus.iter().flat_map(|corpus| &corpus.facts).map(|index| {
        let (facts, stamped) = (index.facts().len(), index.facts().with_stamp());
        format!("of the release's {facts} facts, {stamped} have a stamp, and the rest count from the end of their day")
    }));
    notes.extend(study.market.iter().flat_map(|market| &market.rebased_for).map(|symbol| {
        format!(
            "prices are rebased to 100, since the files do not give those at which {} traded; that \
             takes `price_basis: raw`, or `splits_path` and closes that are not adjusted for dividends",
            quote(symbol)
        )
    }));
    notes
}
