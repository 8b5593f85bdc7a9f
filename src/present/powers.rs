//! What a skill may do unasked, in words.

use super::facts::Fact;
use crate::env::Env;
use crate::shelf::Shelf;
use crate::shelf::powers::{Power, PowerKind};
use crate::shelf::survey::SkillAnalysis;
use crate::skill::candidate::Candidate;
use crate::words::{clip, some_of};

const COMMAND_COLUMNS: usize = 60;

impl Shelf {
    pub fn powers(&self, candidate: &Candidate, analysis: Option<&SkillAnalysis>) -> Vec<Fact> {
        self.powers_of(candidate, analysis)
            .iter()
            .map(|power| (power.label(), power.text(self.env())))
            .collect()
    }
}

impl Power {
    pub fn label(&self) -> &'static str {
        match self.kind {
            PowerKind::Grants => "Approves",
            PowerKind::Shell => "Runs",
            PowerKind::Hooks => "Hooks",
            PowerKind::Scripts => "Scripts",
        }
    }

    /// The tools, commands, hook events or files, as a list.
    pub fn items_text(&self) -> String {
        match self.kind {
            PowerKind::Grants | PowerKind::Hooks => self.items.join(", "),
            PowerKind::Shell => {
                let quote = |command: &String| format!("`{}`", clip(command, COMMAND_COLUMNS));
                self.items.iter().map(quote).collect::<Vec<_>>().join(", ")
            }
            PowerKind::Scripts => some_of(&self.items),
        }
    }

    pub fn text(&self, env: &Env) -> String {
        let mut text = self.items_text();
        if let Some(file) = &self.switched_off_in {
            let file = env.show(file);
            text += &format!(" (switched off by disableSkillShellExecution in {file})");
        }
        text
    }
}
