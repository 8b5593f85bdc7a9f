//! The other skills of a plugin that its copied skills name, and so must take along.

use super::detach::{self, DetachCause, DetachObstacle};
use crate::agent::claude::facts::FACTS;
use crate::agent::claude::settings::State;
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Kind;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Siblings<'a> {
    pub copied: Vec<&'a Row>,
    /// Those that are named, and would not work as copies.
    pub left_behind: Vec<DetachObstacle>,
}

impl<'a> Siblings<'a> {
    pub fn named_by(shelf: &'a SurveyedShelf, plugin: &'a str, wanted: &[&'a Row]) -> Siblings<'a> {
        let mut siblings = Siblings {
            copied: reachable(shelf, plugin, wanted),
            left_behind: Vec::new(),
        };
        // Leaving one behind can break another, which links into its folder.
        while siblings.leave_behind_what_cannot_go(shelf, plugin, wanted) {}
        siblings
    }

    /// Returns whether there was any.
    fn leave_behind_what_cannot_go(
        &mut self,
        shelf: &SurveyedShelf,
        plugin: &str,
        wanted: &[&Row],
    ) -> bool {
        let together: Vec<&Row> = wanted.iter().chain(&self.copied).copied().collect();
        let left_before = self.left_behind.len();
        for row in std::mem::take(&mut self.copied) {
            if let Some(obstacle) = detach::obstacle(shelf, plugin, row, &together) {
                self.left_behind.push(obstacle);
            } else if !is_name_free(shelf, row.candidate.name.short()) {
                self.left_behind.push(DetachObstacle {
                    skill: row.candidate.name.clone(),
                    cause: DetachCause::NameTaken,
                });
            } else {
                self.copied.push(row);
            }
        }
        self.left_behind.len() > left_before
    }
}

/// The plugin's skills that `wanted` name, those that these name, and so on.
fn reachable<'a>(shelf: &'a SurveyedShelf, plugin: &'a str, wanted: &[&'a Row]) -> Vec<&'a Row> {
    let mut unreached: FxHashMap<&str, &Row> = shelf
        .plugin_rows(plugin)
        .filter(|row| {
            row.is_from_plugin()
                && row.candidate.kind != Kind::Workflow
                && row.outcome.status.is_live()
        })
        .map(|row| (row.candidate.name.short(), row))
        .collect();
    for row in wanted {
        unreached.remove(row.candidate.name.short());
    }

    let mut reached = Vec::new();
    let mut to_read = wanted.to_vec();
    while let Some(row) = to_read.pop() {
        let Some(analysis) = shelf.analysis(&row.key) else {
            continue;
        };
        let prefix = format!("{}:", row.candidate.name.prefix().unwrap_or_default());
        for word in &analysis.references.mentions {
            let short = word.strip_prefix(&prefix).unwrap_or(word);
            if let Some(sibling) = unreached.remove(short) {
                reached.push(sibling);
                to_read.push(sibling);
            }
        }
    }
    reached.sort_by_key(|row| &row.candidate.name);
    reached
}

/// Whether a new personal skill of this name would hide nothing, and be on. A personal skill wins
/// over a project's, in every project.
pub fn is_name_free(shelf: &Shelf, name: &str) -> bool {
    let state = shelf.setup().settings.state(name);
    shelf.named(name).next().is_none()
        && shelf.elsewhere_named(name).next().is_none()
        && !FACTS.is_command(name)
        && state.is_none_or(|(state, _)| state == State::On)
}
