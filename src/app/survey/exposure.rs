//! Finds the files that git ignores in a skill, and would see if the skill were archived.

use crate::app::App;
use crate::change::archive;
use crate::disk;
use crate::env::leaf;
use crate::skill::candidate::Kind;
use crate::source::git::{self, GitError, GitStatus};
use std::collections::HashMap;
use std::path::PathBuf;

/// A part of a skill that git ignores by a rule that the skill would leave behind.
struct IgnoredHere {
    entry: PathBuf,
    part: String,
    /// Where it would lie in the archive. For a folder, this is a file in it.
    archived: PathBuf,
}

impl App {
    /// By the skill's entry. A skill with nothing to expose is left out.
    pub(super) fn exposed_by_archiving(
        &self,
        statuses: &HashMap<PathBuf, GitStatus>,
    ) -> HashMap<PathBuf, Result<Vec<String>, GitError>> {
        let destinations = self.destinations_in_sight(statuses);
        let entries: Vec<PathBuf> = destinations.keys().cloned().collect();
        let mut exposed = HashMap::new();
        let mut at_risk = Vec::new();
        for (entry, ignored) in git::ignored_within(&self.env, &entries) {
            match ignored {
                Ok(ignored) => {
                    for (part, archived) in ignored.parts_at_risk(&destinations[&entry]) {
                        let entry = entry.clone();
                        at_risk.push(IgnoredHere {
                            entry,
                            part,
                            archived,
                        });
                    }
                }
                Err(error) => _ = exposed.insert(entry, Err(error)),
            }
        }

        let paths: Vec<PathBuf> = at_risk.iter().map(|part| part.archived.clone()).collect();
        let in_archive = git::statuses(&self.env, &paths);
        for ignored in at_risk {
            match in_archive.get(&ignored.archived) {
                Some(GitStatus::Visible) => {
                    if let Ok(parts) = exposed.entry(ignored.entry).or_insert(Ok(Vec::new())) {
                        parts.push(ignored.part);
                    }
                }
                Some(GitStatus::Unknown(error)) => _ = exposed.insert(ignored.entry, Err(*error)),
                _ => {}
            }
        }
        exposed
    }

    /// Where each skill's folder would go, if git looks into that archive.
    fn destinations_in_sight(
        &self,
        statuses: &HashMap<PathBuf, GitStatus>,
    ) -> HashMap<PathBuf, PathBuf> {
        let mut destinations = HashMap::new();
        for skill in self.own_candidates() {
            let (Some(entry), Some(root)) = (&skill.entry, &skill.root) else {
                continue;
            };
            let archive = archive::folder(root, skill.kind);
            let is_in_sight =
                statuses.get(&archive.join(archive::PROBE)) == Some(&GitStatus::Visible);
            let is_folder = skill.kind == Kind::Skill && skill.link.is_none();
            // Git does not look into another repository.
            if is_in_sight && is_folder && !disk::taken(&entry.join(".git")) {
                let name = format!("{}-{}", archive::PROBE, leaf(entry));
                destinations.insert(entry.clone(), archive.join(name));
            }
        }
        destinations
    }
}
