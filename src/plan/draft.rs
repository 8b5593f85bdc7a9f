//! A change in the making: its steps, and a copy of the setup on which each has been played.

use super::Plan;
use crate::agent::claude::setup::Setup;
use crate::change::{Change, Step};
use crate::error::refuse;
use crate::shelf::Row;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::key::SkillKey;
use anyhow::Result;
use indexmap::IndexSet;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub const RELOAD_SKILLS: &str = "In a running Claude Code, type /reload-skills.";
pub const RELOAD_PLUGINS: &str = "In a running Claude Code, type /reload-plugins.";
pub const TOKENS_LATER: &str = "A running Claude Code obeys at once, but gets the tokens back only after /compact or a restart.";

pub struct Draft<'a> {
    pub shelf: &'a SurveyedShelf,
    pub setup: Setup,
    /// Where a skill or command lies after the steps so far.
    pub taken: HashSet<PathBuf>,
    pub steps: Vec<Step>,
    pub notes: IndexSet<String>,
    pub question: Option<String>,
    pub advice: IndexSet<&'static str>,
    pub to_edit: Option<PathBuf>,
}

impl<'a> Draft<'a> {
    pub fn new(shelf: &'a SurveyedShelf) -> Draft<'a> {
        Draft {
            shelf,
            setup: shelf.setup().clone(),
            taken: shelf
                .rows
                .iter()
                .filter_map(|row| row.candidate.entry.clone())
                .collect(),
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

    pub fn finish(self, summary: String) -> Plan {
        Plan {
            change: Change {
                summary,
                steps: self.steps,
                project: self.setup.main_checkout(),
            },

            notes: self.notes.into_iter().collect(),
            question: self.question,
            advice: self.advice.into_iter().collect(),
            draft: self.to_edit,
        }
    }
}
