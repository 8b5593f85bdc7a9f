//! The files that were meant as skills and lie where Claude Code does not look, and what it takes to
//! put a skill somewhere else: a word that names it alone, and a name that is free.

use super::survey::SurveyedShelf;
use super::{Row, Shelf};
use crate::agent::claude::discovery::{Stray, is_skill_file, name_refusal};
use crate::env::{leaf, parent};
use crate::skill::candidate::{Candidate, Kind, Root};
use crate::skill::key::SkillKey;
use crate::source::repository::folder_name;
use std::path::Path;
use std::sync::Arc;

impl SurveyedShelf {
    pub fn stray(&self, key: &SkillKey) -> Option<&(Stray, Candidate)> {
        let mut strays = self.survey.strays.iter();
        strays.find(|(_, candidate)| SkillKey::of(candidate) == *key)
    }
}

impl Shelf {
    /// The root whose skills folder a stray lies in, if that is the user's to change.
    pub fn own_root_of(&self, stray: &Stray) -> Option<&Arc<Root>> {
        let (Stray::Loose(file) | Stray::TooDeep(file)) = stray else {
            return None;
        };
        let mut roots = self.setup().roots.iter();
        roots.find(|root| {
            root.scope.is_own() && file.starts_with(root.dir.join(Kind::Skill.folder()))
        })
    }

    /// The shortest of its name, its id and its path that no other row answers to.
    pub fn sole_selector(&self, row: &Row) -> String {
        let mut rivals = self.rows_going_by(&[row.name()]);
        rivals.retain(|other| other.key != row.key && other.name() == row.name());
        let looks_like_more = row.name().starts_with(['-', '@']);
        let is_glob = row.name().contains(['*', '?', '[', '{']);
        if rivals.is_empty() && !looks_like_more && !is_glob {
            return row.name().to_owned();
        }
        let shares_id = rivals.iter().any(|other| other.id() == row.id());
        match &row.candidate.entry {
            Some(entry) if shares_id || is_glob => self.env().show(entry),
            _ => row.id(),
        }
    }

    /// A name for a skill in `root` to take in place of `name`, and that nothing has. `deploy` in
    /// the project `web` gets `web-deploy`.
    pub fn free_name(&self, name: &str, root: &Root) -> String {
        let is_free = |other: &String| {
            other != name
                && self.named(other).next().is_none()
                && self.elsewhere_named(other).next().is_none()
                && !self.has_archived(other)
                && name_refusal(other, Kind::Skill, root.scope).is_none()
        };
        let owner = root.project.as_deref().map_or("my".to_owned(), leaf);
        let owned = folder_name(&format!("{owner}-{name}"));
        let numbered = (2..).map(|number| format!("{owned}-{number}"));
        let mut names = [folder_name(name), owned.clone()]
            .into_iter()
            .chain(numbered);
        names.find(is_free).expect("the numbers do not end")
    }
}

impl Candidate {
    /// The name that a stray has once it is in its place. A `SKILL.md` that lies in the skills
    /// folder itself has only that of its `name` field.
    pub fn name_in_place(&self) -> Option<String> {
        let is_bare = |file: &Path| is_skill_file(file) && self.name != leaf(parent(file));
        if !self.path.as_deref().is_some_and(is_bare) {
            return Some(self.name.to_string());
        }
        Some(folder_name(self.doc.as_ref()?.name.as_ref()?))
    }
}
