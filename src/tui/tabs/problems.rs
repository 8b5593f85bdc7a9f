//! The Problems tab: the findings of the latest check.

use super::shelf::arranging;
use crate::features::check::{self, Finding, Severity};
use crate::shelf::Shelf;
use crate::skill::identity::SkillKey;
use crate::tui::action::{Action, Command};
use crate::tui::edit::FileToEdit;
use crate::tui::list::{List, ListEntry};
use crate::words::count;
use std::collections::HashMap;

#[derive(Default)]
pub struct ProblemsTab {
    pub list: List,
    /// By skill, the gravest first. `None` until the first check has finished.
    findings: Option<Vec<Finding>>,

    /// For each row that has an error or a warning, the graver of them.
    gravest: HashMap<SkillKey, Severity>,
}

impl ProblemsTab {
    pub fn set_findings(&mut self, findings: Vec<Finding>) {
        self.gravest.clear();
        for finding in &findings {
            if finding.level == Severity::Note {
                continue;
            }
            if let Some(key) = &finding.key {
                self.gravest.entry(key.clone()).or_insert(finding.level);
            }
        }

        self.findings = Some(findings);
        self.refill();
    }

    pub(super) fn refill(&mut self) {
        let filter = self.list.filter();
        let mut entries = Vec::new();
        for (index, finding) in self.findings().iter().enumerate() {
            let rule = finding.rule.name();
            let message = &finding.message;
            let skill = finding.skill.as_deref().unwrap_or_default();
            let text = format!("{} {rule} {message}", finding.level);
            entries.push(ListEntry {
                key: format!("{rule} {:?} {message}", finding.path).into(),
                index,
                rank: filter.rank(finding.key.as_ref(), skill, &text),
            });
        }
        self.list.fill(entries);
    }

    pub fn is_loaded(&self) -> bool {
        self.findings.is_some()
    }

    /// The findings so far. No findings means no problems only if `is_loaded`.
    pub fn findings(&self) -> &[Finding] {
        self.findings.as_deref().unwrap_or_default()
    }

    /// Whether the row above is about the same skill. A filter puts the rows in another order.
    pub fn continues_group(&self, index: usize) -> bool {
        if index == 0 || self.list.is_filtered() {
            return false;
        }
        let findings = self.findings();
        findings[index].path == findings[index - 1].path
    }

    pub fn note_count(&self) -> usize {
        let is_note = |finding: &&Finding| finding.level == Severity::Note;
        self.findings().iter().filter(is_note).count()
    }

    /// The number of errors and warnings.
    pub fn problem_count(&self) -> usize {
        self.findings().len() - self.note_count()
    }

    pub fn gravest_of(&self, key: &SkillKey) -> Option<Severity> {
        self.gravest.get(key).copied()
    }

    pub fn selected(&self) -> Option<&Finding> {
        self.findings().get(self.list.selected()?)
    }

    pub fn act(&self, action: Action, shelf: &Shelf) -> Option<Command> {
        match action {
            Action::Edit => Some(FileToEdit::of_finding(self.selected()?, shelf)),
            Action::Fix => Some(self.fix()),
            _ => None,
        }
    }

    fn fix(&self) -> Command {
        if !self.is_loaded() {
            return Command::say("The check is still running.");
        }
        let targets = self.list.targets();
        let fixes: Vec<_> = targets
            .iter()
            .filter_map(|index| self.findings()[*index].fix.clone())
            .collect();
        if !fixes.is_empty() {
            return self.list.make(check::fix_request(fixes));
        }
        if let [index] = targets[..]
            && let finding = &self.findings()[index]
            && let Some(rearrangement) = &finding.rearrangement
        {
            return arranging::mend(finding, rearrangement);
        }
        let subject = if targets.len() > 1 {
            count(targets.len(), "finding")
        } else {
            "this".to_owned()
        };
        Command::say(format!(
            "There is no sure fix for {subject}. Press e to open the file."
        ))
    }
}
