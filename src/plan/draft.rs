//! A change in the making: its steps, and a copy of the setup on which each has been played.

use super::Plan;
use super::effect::Effect;
use crate::agent::claude::listing::Listing;
use crate::agent::claude::precedence::Status;
use crate::agent::claude::setup::Setup;
use crate::change::{Change, Step};
use crate::error::refuse;
use crate::shelf::Row;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::key::SkillKey;
use anyhow::Result;
use indexmap::IndexSet;
use std::path::{Path, PathBuf};

pub const RELOAD_SKILLS: &str = "In a running Claude Code, type /reload-skills.";
pub const RELOAD_PLUGINS: &str = "In a running Claude Code, type /reload-plugins.";
pub const TOKENS_LATER: &str = "A running Claude Code obeys at once, but gets the tokens back only after /compact or a restart.";

pub struct Draft<'a> {
    pub shelf: &'a SurveyedShelf,
    pub setup: Setup,
    pub steps: Vec<Step>,
    pub notes: IndexSet<String>,
    pub question: Option<String>,
    pub advice: IndexSet<&'static str>,
    pub to_edit: Option<PathBuf>,
}

impl<'a> Draft<'a> {
    pub fn new(shelf: &'a SurveyedShelf, setup: Setup) -> Draft<'a> {
        Draft {
            shelf,
            setup,
            steps: Vec::new(),
            notes: IndexSet::new(),
            question: None,
            advice: IndexSet::new(),
            to_edit: None,
        }
    }

    pub fn rows(&self, keys: &[SkillKey]) -> Result<Vec<&'a Row>> {
        let gone = |key: &SkillKey| {
            refuse(
                format!(
                    "{} is no longer on the shelf",
                    self.show(key.as_str().as_ref())
                ),
                "Nothing was changed.",
            )
        };
        keys.iter()
            .map(|key| self.shelf.row(key).ok_or_else(|| gone(key)))
            .collect()
    }

    pub fn show(&self, path: &Path) -> String {
        self.shelf.env().show(path)
    }

    pub fn note(&mut self, note: String) {
        self.notes.insert(note);
    }

    pub fn ask(&mut self, question: String) {
        self.question.get_or_insert(question);
    }

    pub fn finish(mut self, summary: String) -> Plan {
        let after = Listing::of(&self.setup, self.shelf.now());
        for (candidate, outcome) in self
            .setup
            .candidates
            .iter()
            .zip(&after.outcomes)
            .filter(|(_, outcome)| outcome.status.is_live())
        {
            if self
                .shelf
                .row(&SkillKey::of(candidate))
                .is_some_and(|row| row.outcome.status == Status::Shadowed)
            {
                self.notes.insert(format!(
                    "{}/{} was shadowed, and now takes over.",
                    candidate.scope.as_str(),
                    outcome.name
                ));
            }
        }
        let effect = Effect::between(&self.shelf.listing, &after);
        if effect.is_gain() && !self.advice.contains(RELOAD_PLUGINS) {
            self.advice.insert(TOKENS_LATER);
        }
        Plan {
            change: Change {
                summary,
                steps: self.steps,
                project: self.setup.main_checkout(),
            },
            effect,
            notes: self.notes.into_iter().collect(),
            question: self.question,
            advice: self.advice.into_iter().collect(),
            draft: self.to_edit,
        }
    }
}
