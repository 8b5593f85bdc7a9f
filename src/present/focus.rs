//! A project's focus, as the header and the commands word it.

use crate::agent::claude::settings::State;
use crate::shelf::focus::{FocusReport, Wanted};
use crate::words::{count, some_of};

impl Wanted {
    /// `@web and deploy`.
    pub fn text(&self) -> String {
        const USED: &str = "what is used here";
        match (self.selectors.is_empty(), self.used) {
            (true, _) => USED.to_owned(),
            (false, true) => format!("{}, and {USED}", some_of(&self.selectors)),
            (false, false) => some_of(&self.selectors),
        }
    }

    /// The command that sets this focus.
    pub fn command(&self) -> String {
        let mut words = vec!["skillshelf", "focus"];
        if self.used {
            words.push("--used");
        }
        words.extend(self.selectors.iter().map(String::as_str));
        shell_words::join(words)
    }
}

impl FocusReport {
    /// `Focus on @web · 40 skills user-only here`.
    pub fn sentence(&self) -> String {
        if !self.agent.has_state(State::UserInvocableOnly) {
            return format!(
                "Focus on {} · {} off here",
                self.wanted.text(),
                count(self.off.len(), "skill")
            );
        }
        let sets = what_it_sets(
            self.user_only.len(),
            self.name_only.len(),
            &self.plugins_off,
        );
        format!("Focus on {} · {sets}", self.wanted.text())
    }

    pub fn newer_sentence(&self) -> Option<String> {
        let verb = match self.newer.len() {
            0 => return None,
            1 => "is",
            _ => "are",
        };
        Some(format!(
            "{} {verb} outside it",
            count(self.newer.len(), "newer skill")
        ))
    }

    /// For a command.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![format!("{}.", self.sentence())];
        if let Some(newer) = self.newer_sentence() {
            let command = self.wanted.command() + &self.agent.flag();
            lines.push(format!(
                "{newer}: {}. `{command}` brings it up to date.",
                some_of(&self.newer)
            ));
        }
        lines
    }
}

/// `40 skills user-only and 3 name-only here`.
pub fn what_it_sets(user_only: usize, name_only: usize, plugins: &[String]) -> String {
    let mut parts = vec![format!("{} user-only", count(user_only, "skill"))];
    if name_only > 0 {
        parts.push(format!("{name_only} name-only"));
    }
    if !plugins.is_empty() {
        parts.push(format!("{} off", count(plugins.len(), "plugin")));
    }
    format!("{} here", some_of(parts))
}
