//! One cell that is stepped from outside. A clone goes on by itself.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::civil::Date;
use pit_base::atomic::folder_of;
use pit_base::{Error, Result, canonical};
use pit_episode::decision::Decision;
use pit_episode::{Cell, Config, Episode, Prompt, Study};
use pit_release::Release;
use pit_world::{Answer, Clock, Definition, ToolsVersion};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use yoke::{Yoke, Yokeable};

use super::script::{self, Step};
use crate::drivers::Answers;
use crate::opening::open_study;
use crate::publish::Publisher;
use crate::stored::v2::Data;
use crate::{Observer, Outputs, Progress, Receipt, words};

#[derive(Clone, Yokeable)]
struct Borrowed<'a>(Episode<'a>);

#[derive(Clone)]
pub struct Session {
    episode: Yoke<Borrowed<'static>, Arc<Study>>,
    /// Its tool calls are among them only if it has `outputs`.
    steps: Vec<Arc<Step>>,
    outputs: Option<Outputs>,
    /// What the agent was last told.
    prompt: Prompt,
    equity: Option<f64>,
    saw_unknown_symbol: bool,
}

/// What a decision led to. It holds nothing that is not knowable at the next.
pub struct Transition {
    pub reward: f64,
    /// Whether that was the last decision.
    pub terminated: bool,
    pub equity: Option<f64>,
    /// The picks that were rejected or the orders that were not filled whole, each with its reason.
    pub unfilled: Vec<(String, String)>,
}

/// A session as plain data.
#[derive(Serialize, Deserialize)]
struct Saved {
    config: Value,
    /// The file that the config was read from, which no output may replace.
    config_file: Option<PathBuf>,
    data: Data,
    out: Option<PathBuf>,
    steps: Vec<Arc<Step>>,
}

impl Saved {
    fn parse(text: &str) -> Result<Self> {
        serde_json::from_str(text)
            .map_err(|error| Error::new(format!("this is no saved episode: {error}")))
    }
}

impl Session {
    /// Loads a config's data for one of its cells. With `out`, the session can be published there.
    pub fn open(
        config: Config,
        arm: &str,
        clock: Clock,
        out: Option<&Path>,
        observer: &Observer,
    ) -> Result<Self> {
        // The harness starts no agent and calls no model here.
        let (arms, clocks, env) = (vec![arm.to_lowercase()], vec![clock], Default::default());
        let config = Config {
            arms,
            clocks,
            repeats: 1,
            probe: false,
            env,
            ..config.with_unreachable_models()
        };
        config.check()?;
        // The working folder may change, and a copy may go to another process.
        let config = config.with_absolute_paths()?;
        let outputs =
            out.map(std::path::absolute).transpose()?.map(|it| Outputs::new(None, None, Some(it)));
        if let Some(outputs) = &outputs {
            outputs.check(&config, None)?;
            // Its clones share the folder, so it is held only while one of them is published.
            Publisher::begin(outputs, None, observer)?;
        }
        Self::start(Arc::new(open_study(config, ToolsVersion::default(), observer)?.0), outputs)
    }

    fn start(study: Arc<Study>, outputs: Option<Outputs>) -> Result<Self> {
        let episode: Yoke<Borrowed, _> = Yoke::try_attach_to_cart(study, |study| {
            Episode::new(study, only_cell(study)).map(Borrowed)
        })?;
        let (_, prompt) = episode.get().0.observe().expect("a study has a session");
        let equity = episode.get().0.equity();
        Ok(Self { episode, steps: Vec::new(), outputs, prompt, equity, saw_unknown_symbol: false })
    }

    /// A new episode on the same data, over this window and under this seed.
    pub fn restart(&self, start: Option<Date>, end: Option<Date>, seed: u64) -> Result<Self> {
        let (study, config) = (self.episode.backing_cart(), self.config());
        let is_same = (start, end, seed) == (config.start, config.end, config.seed);
        let study = if is_same { study.clone() } else { Arc::new(study.vary(start, end, seed)?) };
        Ok(Self {
            saw_unknown_symbol: self.saw_unknown_symbol,
            ..Self::start(study, self.outputs.clone())?
        })
    }

    pub fn config(&self) -> &Config {
        &self.study().spec.config
    }

    /// The tool by which a model gives its decision.
    pub fn submit_tool(&self) -> Definition {
        self.config().decision.submit_tool(self.study().spec.kinds)
    }

    pub fn outputs(&self) -> Option<&Outputs> {
        self.outputs.as_ref()
    }

    pub fn prompt(&self) -> &Prompt {
        &self.prompt
    }

    pub fn equity(&self) -> Option<f64> {
        self.equity
    }

    pub fn definitions(&self) -> Vec<Definition> {
        self.episode.get().0.definitions()
    }

    pub fn has_decided(&self) -> bool {
        self.steps.iter().any(|step| matches!(**step, Step::Decide(_)))
    }

    pub fn has_ended(&self) -> bool {
        self.episode.get().0.session().is_none()
    }

    pub fn call(&mut self, tool: &str, arguments: &Value) -> Result<Answer> {
        self.today()?;
        let (tool, arguments) = (tool.to_owned(), canonical::as_recorded(arguments));
        let (answer, step) = self.episode.with_mut_return(move |Borrowed(episode)| {
            (episode.call(&tool, &arguments), Step::Call { tool, arguments })
        });
        self.steps.extend((answer.is_ok() && self.outputs.is_some()).then(|| Arc::new(step)));
        answer
    }

    /// Carries out what the agent returned. If that is malformed, nothing changes.
    pub fn step(&mut self, returned: Value, observer: &Observer) -> Result<Transition> {
        let today = self.today()?;
        let decision = self.study().spec.read_decision(&returned).map_err(|fault| {
            Error::new(format!("this decision is malformed: {fault}"))
                .hint("nothing has changed; decide again")
        })?;
        let rejected = self.episode.with_mut_return(move |Borrowed(episode)| {
            let rejected = episode.decide(Ok(&decision));
            let Decision::Picks(picks) = decision else { return Vec::new() };
            rejected
                .into_iter()
                .map(|it| (picks[it].row_key.clone(), "not_knowable".to_owned()))
                .collect()
        });
        self.steps.push(Arc::new(Step::Decide(returned)));

        let Borrowed(episode) = self.episode.get();
        if !self.saw_unknown_symbol
            && let Some(warning) = words::unknown_symbol(episode, today)
        {
            self.saw_unknown_symbol = true;
            observer(Progress::Warning(warning));
        }
        let (before, next) =
            (std::mem::replace(&mut self.equity, episode.equity()), episode.observe());
        let terminated = next.is_none();
        self.prompt =
            next.map_or(Prompt { text: ENDED.to_owned(), facts: self.prompt.facts }, |it| it.1);
        let orders =
            episode.unfilled_orders().into_iter().map(|it| (it.symbol, it.outcome.to_string()));
        // Once equity is gone, a return on it means nothing.
        let change =
            before.filter(|it| *it > 0.0).zip(self.equity).map(|(before, now)| now / before - 1.0);
        let unfilled = rejected.into_iter().chain(orders).collect();
        Ok(Transition { reward: change.unwrap_or(0.0), terminated, equity: self.equity, unfilled })
    }

    /// Writes the trajectory, the receipt and the tables. A decision that was not made has failed.
    pub fn publish(&self, outputs: &Outputs, observer: &Observer) -> Result<Receipt> {
        let (study, folder) = (self.study(), folder_of(&outputs.trajectory));
        outputs.check(self.config(), None)?;
        let publisher = Publisher::begin(outputs, None, observer)?;
        let trajectory = script::trajectory(study, only_cell(study), &self.steps, folder)?;
        publisher.publish(study, trajectory, &outputs.trajectory, Answers::Trust)
    }

    /// All that [`load`](Self::load) needs besides the data, as JSON.
    pub fn save(&self) -> String {
        let (data, out) =
            ((&self.study().spec.data).into(), self.outputs().and_then(|it| it.folder.clone()));
        let (config, config_file) = (json!(self.config()), self.config().file.clone());
        json!(Saved { config, config_file, data, out, steps: self.steps.clone() }).to_string()
    }

    /// A saved session, with its data loaded again.
    pub fn load(saved: &str) -> Result<Self> {
        let Saved { config, config_file, out, .. } = Saved::parse(saved)?;
        let config = Config { file: config_file, ..Config::from_value(&config)? };
        let release = config.release(Release::open)?;
        let study = Study::load(config, release, ToolsVersion::default())?;
        Self::start(Arc::new(study), out.map(|it| Outputs::new(None, None, Some(it))))?
            .restore(saved)
    }

    /// A saved session on this one's data, with every step done again.
    pub fn restore(&self, saved: &str) -> Result<Self> {
        let Saved { config, data, steps, .. } = Saved::parse(saved)?;
        let Config { start, end, seed, .. } = Config::from_value(&config)?;
        let mut session = self.restart(start, end, seed)?;
        if data != (&session.study().spec.data).into() {
            return Err(Error::new("the data has changed since this episode was saved"));
        }
        for step in &steps {
            if let Step::Decide(returned) = &**step {
                session.step(returned.clone(), &|_| ())?;
            }
        }
        Ok(Self { steps, ..session })
    }

    fn study(&self) -> &Study {
        self.episode.backing_cart()
    }

    fn today(&self) -> Result<Date> {
        let ended = || Error::new("the episode has ended").hint("start another, as `reset` does");
        self.episode.get().0.session().ok_or_else(ended)
    }
}

const ENDED: &str = "That was the last decision. The run has ended.";

fn only_cell(study: &Study) -> Cell {
    study.spec.cells().next().expect("a config has an arm and a clock")
}
