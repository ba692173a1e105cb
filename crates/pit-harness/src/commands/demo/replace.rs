//! What the demo may replace.

use std::path::Path;

use pit_base::{Error, Result};
use pit_episode::Config;
use pit_input::settings;
use pit_release::Release;
use pit_run::Receipt;
use pit_run::names::{CONFIG as KEPT_CONFIG, RECEIPT};
use pit_run::stored::v2;
use pit_synth::filings::Recipe;

use super::folder::{
    CONFIG, FILES, PICKS_AGENT, PORTFOLIO_AGENT, PORTFOLIO_CONFIG, PORTFOLIO_RUN, RELEASE,
    config_text, portfolio_config_text,
};

/// The demo replaces an earlier demo, but no file of the user's, edited config or agent's run.
pub(super) fn refuse_to_replace_users_work(out: &Path, recipe: &Recipe) -> Result<()> {
    let is_demos_folder = Release::open(&out.join(RELEASE)).is_ok_and(|it| it.is_synthetic());
    let is_demos = |name: &str| {
        let text = || fs_err::read_to_string(out.join(name)).unwrap_or_default();
        is_demos_folder
            && match name {
                CONFIG => text() == config_text(recipe),
                PORTFOLIO_CONFIG => text() == portfolio_config_text(recipe),
                RECEIPT => run_in(out).is_some_and(|run| run.agent.name == PICKS_AGENT),
                KEPT_CONFIG => keeps_no_other_config(out, &config_text(recipe)),
                PORTFOLIO_RUN => {
                    is_demos_portfolio_run(out)
                        && keeps_no_other_config(&out.join(name), &portfolio_config_text(recipe))
                }
                _ => true,
            }
    };
    let mut names = FILES.iter().flat_map(|(names, _)| *names);
    match names.find(|name| out.join(name).exists() && !is_demos(name)) {
        Some(name) => {
            Err(Error::new("the demo would replace this, which is not as a demo left it")
                .in_file(out.join(name))
                .hint("name another folder with --out"))
        }
        None => Ok(()),
    }
}

/// The configs are held together as a receipt records them, since the demo's folder may have moved.
fn keeps_no_other_config(folder: &Path, text: &str) -> bool {
    let recorded = |config: Result<Config>| config.ok().map(|it| v2::Config::from(&it));
    let (kept, own) = (folder.join(KEPT_CONFIG), settings::parse(text));
    !kept.exists()
        || recorded(Config::read(&kept)) == recorded(own.and_then(|keys| Config::from_value(&keys)))
}

fn run_in(folder: &Path) -> Option<v2::Body> {
    let text = fs_err::read_to_string(folder.join(RECEIPT)).ok()?;
    Some(serde_json::from_str::<Receipt>(&text).ok()?.body)
}

fn is_demos_portfolio_run(out: &Path) -> bool {
    let folder = out.join(PORTFOLIO_RUN);
    let Some(run) = run_in(&folder) else {
        return fs_err::read_dir(folder).is_ok_and(|mut files| files.next().is_none());
    };
    // A user may well have run `momentum` too, under a config of their own.
    let recorded = v2::Config { bundle_format: None, ..run.config };
    run.agent.name == PORTFOLIO_AGENT
        && Config::read(&out.join(PORTFOLIO_CONFIG)).is_ok_and(|it| recorded == (&it).into())
}
