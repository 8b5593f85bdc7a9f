//! The parts of Claude Code's setup: its model, its budget, and what it loads besides skills.

use crate::agent::claude::plugins::Plugin;
use crate::words::{count, some_of};

impl Plugin {
    /// `2 hooks (SessionStart and Stop)` and the like, for whatever it has besides skills.
    pub fn extras(&self) -> Vec<String> {
        let mut extras = Vec::new();
        for (names, noun) in [
            (&self.hooks, "hook"),
            (&self.agents, "subagent"),
            (&self.servers, "server"),
        ] {
            if !names.is_empty() {
                extras.push(format!("{} ({})", count(names.len(), noun), some_of(names)));
            }
        }
        extras
    }
}
