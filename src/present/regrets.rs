//! The skills that were asked for after they were turned down or archived.

use crate::shelf::Shelf;
use crate::shelf::regrets::{Obstacle, Regret};
use crate::time::Time;
use crate::words::{count, some_of};

pub const NONE: &str = "Nothing that you turned down or archived has been asked for.";

impl Regret {
    pub fn command(&self) -> String {
        format!(
            "skillshelf back {}{}",
            shell_words::quote(&self.name),
            self.agent.flag()
        )
    }

    /// A line of `usage`.
    pub fn sentence(&self, now: Time) -> String {
        format!(
            "{} was asked for ({}, last {}), but {}. `{}` brings it back.",
            self.name,
            count(self.calls, "call"),
            self.last.ago(now),
            self.obstacle.clause(),
            self.command()
        )
    }
}

impl Obstacle {
    fn clause(&self) -> &'static str {
        match self {
            Obstacle::Off => "it is off",
            Obstacle::UserOnly => "it is user-only",
            Obstacle::PluginOff { .. } => "its plugin is off",
            Obstacle::Archived => "it is archived",
        }
    }
}

impl Shelf {
    /// The start of the alert, if there is a regret.
    pub fn regret_sentence(&self) -> Option<String> {
        match self.regrets.as_slice() {
            [] => None,
            [only] => {
                let clause = only.obstacle.clause();
                Some(format!("{} was asked for, but {clause}", only.name))
            }
            several => {
                let names = some_of(several.iter().map(|regret| &regret.name));
                Some(format!("Asked for, but turned down: {names}"))
            }
        }
    }

    /// The start of the line of `status`, if there is a regret.
    pub fn regret_status(&self) -> Option<String> {
        let subject = match self.regrets.as_slice() {
            [] => return None,
            [only] => only.name.clone(),
            several => count(several.len(), "skill"),
        };
        Some(format!(
            "{subject} asked for (run skillshelf back{})",
            self.agent().flag()
        ))
    }
}
