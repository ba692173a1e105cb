//! A whole run that the client steps: the tools, and `submit_decision`.

use pit_base::Result;
use pit_base::terminal::tell;
use pit_episode::decision::SUBMIT;
use pit_run::{Session, Transition};
use pit_world::{Answer, Definition};
use serde_json::{Value, json};

use super::server::Service;
use crate::console::Console;

pub(crate) struct SteppedSession {
    pub(crate) session: Session,
    pub(crate) console: Console,
}

impl Service for SteppedSession {
    fn instructions(&self) -> String {
        let prompt = &self.session.prompt().text;
        format!(
            "Give each decision to {SUBMIT}, which answers with the next prompt. This one is: {prompt}"
        )
    }

    fn definitions(&self) -> Vec<Definition> {
        [self.session.definitions(), vec![self.session.submit_tool()]].concat()
    }

    fn call(&mut self, tool: &str, arguments: &Value) -> Result<Answer> {
        if self.session.has_ended() {
            return Ok(Answer::invalid(&self.session.prompt().text));
        }
        if tool != SUBMIT {
            return self.session.call(tool, arguments);
        }
        let observer = |progress| self.console.show(progress);
        let stepped = self.session.config().decision.submitted(arguments).and_then(|decision| {
            self.session.step(decision.clone(), &observer).map_err(|error| error.cause().to_owned())
        });
        let Transition { reward, terminated, equity, unfilled } = match stepped {
            Ok(transition) => transition,
            Err(fault) => return Ok(Answer::invalid(&format!("{fault}; nothing has changed"))),
        };
        // Some clients kill their server, so the files do not wait for it to end.
        if terminated {
            self.publish()?;
        }
        let (prompt, unfilled) = (self.session.prompt(), Value::from_iter(unfilled));
        let next = json!({
            "prompt": prompt.text, "facts": prompt.facts, "reward": reward, "terminated": terminated,
            "info": {"equity": equity, "unfilled": unfilled},
        });
        Ok(Answer::new(&next, Vec::new()))
    }

    /// A client that only looked leaves nothing, since clients start their servers just to list tools.
    fn end(&mut self) -> Result<()> {
        if self.session.has_decided() && !self.session.has_ended() {
            self.publish()
        } else {
            Ok(())
        }
    }
}

impl SteppedSession {
    fn publish(&self) -> Result<()> {
        let receipt = crate::publish_session(&self.session, &|it| self.console.show(it))?;
        receipt.iter().for_each(tell);
        Ok(())
    }
}
