//! The `env` of a config: variables for the user's own agent. A value may be a secret, so no message
//! repeats one and a run's files hold only digests.

use std::collections::BTreeMap;

use pit_base::{Digest, Error, Result};
use pit_guard::SHORTEST_SECRET;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub struct Env(BTreeMap<String, Variable>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Variable {
    Given(String),
    Recorded { sha256: Digest },
}

impl Env {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The same names, with a digest in place of each value.
    #[must_use]
    pub fn recorded(&self) -> Self {
        let digests = self.0.iter().map(|(name, variable)| match variable {
            Variable::Given(value) => {
                (name.clone(), Variable::Recorded { sha256: Digest::of(value) })
            }
            recorded => (name.clone(), recorded.clone()),
        });
        Self(digests.collect())
    }

    /// The same names, each with the value of this process's variable, which must have its digest.
    pub fn with_values_from_environment(&self) -> Result<Self> {
        let variables = self.recorded().0.into_iter().map(|(name, recorded)| {
            let is_same = |it: &String| recorded == Variable::Recorded { sha256: Digest::of(it) };
            let value = std::env::var(&name).ok().filter(is_same).ok_or_else(|| {
                Error::new(format!(
                    "the agent had `env.{name}`, of which a run keeps only a digest"
                ))
                .hint(format!("set the variable {name} to the same value"))
            })?;
            Ok((name, Variable::Given(value)))
        });
        variables.collect::<Result<_>>().map(Self)
    }

    pub(crate) fn values(&self) -> Result<BTreeMap<String, String>> {
        let values = self.0.iter().map(|(name, variable)| match variable {
            Variable::Given(value) => Ok((name.clone(), value.clone())),
            Variable::Recorded { .. } => Err(Error::new(format!(
                "`env.{name}` is only the digest that a run keeps of a value"
            ))
            .hint("write the value in its place")),
        });
        values.collect()
    }

    /// A text with each variable's name in place of its value.
    pub(crate) fn masked(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, (name, variable)| match variable {
            Variable::Given(value) if value.len() >= SHORTEST_SECRET => {
                text.replace(value, &format!("${name}"))
            }
            _ => text,
        })
    }

    /// This is apart from reading, so that a stored config opens after the guard has gained a variable.
    pub(super) fn check(&self) -> Result<()> {
        let is_given = |variable: &Variable| matches!(variable, Variable::Given(_));
        match self.0.iter().find(|(name, it)| is_given(it) && pit_guard::sets_variable(name)) {
            Some((name, _)) => {
                Err(Error::new(format!("`env` cannot set `{name}`, which the guard sets"))
                    .hint("remove it"))
            }
            None => Ok(()),
        }
    }
}

impl TryFrom<Value> for Env {
    type Error = String;

    fn try_from(given: Value) -> Result<Self, String> {
        let Value::Object(entries) = given else {
            return Err(r#"write names and values, as in {"NAME": "value"}"#.into());
        };
        let variables = entries.into_iter().map(|(name, value)| {
            let is_name = name.starts_with(|c: char| !c.is_ascii_digit())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            if !is_name {
                return Err(
                    "a name may have only letters, digits and `_`, and no digit first".into()
                );
            }
            let variable = match value {
                Value::String(text) if text.contains('\0') => None,
                // A decimal would lose its spelling: YAML reads version 3.10 as 3.1.
                Value::Number(number) if number.is_f64() => None,
                Value::Number(_) | Value::Bool(_) => Some(Variable::Given(value.to_string())),
                Value::Null | Value::Array(_) => None,
                _ => serde_json::from_value(value).ok(),
            };
            let fault = || format!("the value of `{name}` must be text; put it in quotes");
            Ok((name.clone(), variable.ok_or_else(fault)?))
        });
        variables.collect::<Result<_, String>>().map(Self)
    }
}
