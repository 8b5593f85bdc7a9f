//! The message and the hint of each finding.
//!
//! A catalog package's findings are shown where there is no shelf, so a problem holds all that its
//! words need, but for the home folder and the clock.

mod dangling;
mod drift;
mod duplicates;
mod fields;
mod frontmatter;
mod loading;
mod plugins;
mod settings;
mod standard;
mod trust;
mod weight;

use crate::check::{Finding, Problem};
use crate::env::Env;

struct Wording {
    /// What is wrong, as a clause in lower case.
    message: String,
    /// What to do, as whole sentences.
    hint: String,
}

impl Wording {
    fn new(message: impl Into<String>, hint: impl Into<String>) -> Wording {
        Wording {
            message: message.into(),
            hint: hint.into(),
        }
    }
}

impl Finding {
    pub fn message(&self, env: &Env) -> String {
        wording(&self.problem, env).message
    }

    pub fn hint(&self, env: &Env) -> String {
        let hint = wording(&self.problem, env).hint;
        let Some(rearrangement) = &self.rearrangement else {
            return hint;
        };
        let command = rearrangement.command();
        match (&self.problem, &rearrangement.name) {
            (Problem::Duplicate(_), _) => format!("{hint} To keep both: {command}"),
            (_, Some(_)) => {
                format!("It needs a folder in the skills folder, with a name of its own: {command}")
            }
            (_, None) => format!("Put it where Claude Code looks: {command}"),
        }
    }

    /// `path:line`.
    pub fn place(&self, env: &Env) -> Option<String> {
        let path = env.show(self.path.as_ref()?);
        match self.line {
            Some(line) => Some(format!("{path}:{line}")),
            None => Some(path),
        }
    }

    /// The snippet, if it shows anything.
    pub fn excerpt(&self) -> Option<&str> {
        let snippet = self.snippet.as_deref()?;
        match snippet.trim() {
            "" | "---" => None,
            _ => Some(snippet),
        }
    }
}

/// The warning for a name in the config that is no rule's.
pub fn unknown_rule(name: &str) -> String {
    format!("the config silences {name}, which is no rule")
}

fn wording(problem: &Problem, env: &Env) -> Wording {
    match problem {
        Problem::Loading(problem) => loading::wording(problem, env),
        Problem::Plugin(problem) => plugins::wording(problem),
        Problem::Frontmatter(problem) => frontmatter::wording(problem),
        Problem::Field(problem) => fields::wording(problem),
        Problem::Weight(problem) => weight::wording(problem),
        Problem::Dangling(problem) => dangling::wording(problem),
        Problem::Duplicate(problem) => duplicates::wording(problem),
        Problem::Drift(problem) => drift::wording(problem, env),
        Problem::Settings(problem) => settings::wording(problem, env),
        Problem::Trust(problem) => trust::wording(problem),
        Problem::Standard(problem) => standard::wording(problem),
    }
}
