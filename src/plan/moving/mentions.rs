//! Lists what still has a skill's old name in it. A rename rewrites none of that.

use super::{MoveNote, Route};
use crate::agent::claude::referrers::Role;
use crate::plan::draft::Draft;
use crate::shelf::Row;
use crate::shelf::pointers::PointerSource;
use crate::skill::document::Document;
use crate::skill::references;
use serde_json::Value;

impl Draft<'_> {
    pub(super) fn note_mentions(&mut self, row: &Row, route: &Route) {
        if !route.is_name_given {
            self.note_move(route, MoveNote::NowCalled(route.after.name.to_string()));
        }
        let mut notes = self.mentions_by_referrers(row);
        notes.extend(self.mentions_by_skills(row, route));
        notes.extend(self.mentions_in_permissions(row));
        for note in notes {
            self.note_move(route, note);
        }
    }

    fn mentions_by_referrers(&self, row: &Row) -> Vec<MoveNote> {
        let mut notes = Vec::new();
        for (referrer, words) in self.shelf.referrers(row) {
            let is_preloaded = referrer.preloads.iter().any(|name| row.answers_to(name));
            if !is_preloaded && !old_names(row).any(|name| words.contains(name)) {
                continue;
            }
            let line = match referrer.role {
                Role::Subagent if is_preloaded => referrer.line,
                Role::Memory => first_line(&referrer.text, row),
                // The text of these is not that of their file.
                Role::Subagent | Role::Hook | Role::StatusLine => None,
            };
            notes.push(MoveNote::Mentioned {
                by: PointerSource::Referrer(referrer.label.clone()),
                file: Some(referrer.path.clone()),
                line,
            });
        }
        for blind_spot in &self.shelf.survey.unread_referrers {
            notes.push(MoveNote::Mentioned {
                by: PointerSource::Unread(blind_spot.path.clone()),
                file: None,
                line: None,
            });
        }
        notes
    }

    /// Its own text counts too: it may tell the reader to type its name, or run a script by its path.
    fn mentions_by_skills(&self, row: &Row, route: &Route) -> Vec<MoveNote> {
        let here = self.shelf.rows.iter().map(|other| &other.candidate);
        let mut skills: Vec<_> = here.collect();
        if row.candidate.project().is_none() {
            skills.extend(self.shelf.inputs.elsewhere.iter());
        }
        let mut notes = Vec::new();
        for skill in skills {
            let is_itself = skill.path == row.candidate.path;
            // A namesake speaks of itself.
            let is_namesake = !is_itself && skill.name.short() == row.name();
            if !is_namesake
                && let Some(doc) = &skill.doc
                && let Some(line) = line_in_skill(doc, row)
            {
                let skill = if is_itself { &route.after } else { skill };
                notes.push(MoveNote::Mentioned {
                    by: PointerSource::Skill(skill.name.to_string()),
                    file: skill.path.clone(),
                    line: Some(line),
                });
            }
        }
        notes
    }

    /// A rule that denies it has a note of its own.
    fn mentions_in_permissions(&self, row: &Row) -> Vec<MoveNote> {
        let mut notes = Vec::new();
        for layer in &self.shelf.setup().settings.layers {
            let lists = ["allow", "ask"].map(|list| layer.get(&["permissions", list]));
            let rules = lists.into_iter().flatten().filter_map(Value::as_array);
            for rule in rules.flatten().filter_map(Value::as_str) {
                if rule.starts_with("Skill(") && mentions(&rule.replace(":*", ""), row) {
                    notes.push(MoveNote::MentionedInRule {
                        rule: rule.to_owned(),
                        file: layer.path.clone(),
                    });
                }
            }
        }
        notes
    }
}

/// Its `name` field may have given it a second one.
fn old_names(row: &Row) -> impl Iterator<Item = &str> {
    [row.name()].into_iter().chain(row.outcome.alias.as_deref())
}

fn mentions(text: &str, row: &Row) -> bool {
    old_names(row).any(|name| text.contains(name) && references::mentions(text).contains(name))
}

fn line_in_skill(doc: &Document, row: &Row) -> Option<usize> {
    if !old_names(row).any(|name| doc.text.contains(name)) {
        return None;
    }
    let name_field = doc.line_of("name");
    let mut lines = (1..).zip(doc.text.lines());
    let (number, _) =
        lines.find(|(number, line)| Some(*number) != name_field && mentions(line, row))?;
    Some(number)
}

fn first_line(memory: &str, row: &Row) -> Option<usize> {
    let names_it =
        |line: &str| old_names(row).any(|name| references::memory_mentions(line).contains(name));
    Some(memory.lines().position(names_it)? + 1)
}
