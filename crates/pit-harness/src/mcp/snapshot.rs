//! The tools of a release at one instant.

use pit_base::Result;
use pit_world::{Answer, Definition, Toolbox};
use serde_json::Value;

use super::server::Service;

impl Service for Toolbox {
    fn instructions(&self) -> String {
        format!("These tools show the documents and facts knowable at {}.", self.shown_instant())
    }

    fn definitions(&self) -> Vec<Definition> {
        Toolbox::definitions(self)
    }

    fn call(&mut self, tool: &str, arguments: &Value) -> Result<Answer> {
        Toolbox::call(self, tool, arguments)
    }
}
