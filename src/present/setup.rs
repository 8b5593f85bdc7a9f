//! The parts of Claude Code's setup: its model, its budget, and what it loads besides skills.

use crate::agent::claude::budget::{BUDGET_VAR, BudgetSource};
use crate::agent::claude::model::ModelSource;
use crate::agent::claude::plugins::Plugin;
use crate::env::Env;
use crate::words::{count, some_of};
use std::fmt;

impl ModelSource {
    pub fn text(&self, env: &Env) -> String {
        match self {
            ModelSource::Flag => "from --model".to_owned(),
            ModelSource::Variable(name) => format!("from {name}"),
            ModelSource::Policy(path) => format!("the default that {} allows", env.show(path)),
            ModelSource::Sessions => "from your recent sessions".to_owned(),
            ModelSource::File(path) => format!("from {}", env.show(path)),
            ModelSource::Default => "the default".to_owned(),
        }
    }
}

/// `1% of a 200K window`.
impl fmt::Display for BudgetSource {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let BudgetSource::Share {
            fraction,
            window_tokens,
        } = *self
        else {
            return write!(out, "set by {BUDGET_VAR}");
        };
        let percent = (fraction * 1e6).round() / 1e4;
        if window_tokens == 1e6 {
            write!(out, "{percent}% of a 1M window")
        } else {
            write!(out, "{percent}% of a {}K window", window_tokens / 1e3)
        }
    }
}

impl Plugin {
    /// `2 hooks (SessionStart and Stop)` and the like, for whatever it has besides skills and subagents.
    pub fn extras(&self) -> Vec<String> {
        let mut extras = Vec::new();
        for (names, noun) in [(&self.hooks, "hook"), (&self.servers, "server")] {
            if !names.is_empty() {
                extras.push(format!("{} ({})", count(names.len(), noun), some_of(names)));
            }
        }
        extras
    }
}
