//! The other direction: Claude Code does not read `.agents/skills`, so it is given links to the
//! skills there.

use super::{Selection, SyncNote, SyncRequest};
use crate::agent::claude::CLAUDE;
use crate::agent::claude::discovery::{Stray, placed};
use crate::change::Content;
use crate::env::parent;
use crate::plan::draft::Draft;
use crate::plan::{Note, Rejection, entry_path};
use crate::shelf::lookup::Selector;
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::source::agents::link_target;
use std::path::Path;

impl<'a> Draft<'a> {
    pub(super) fn sync_to_claude(&mut self, request: &SyncRequest) -> Result<(), Rejection> {
        let shelf = self.shelf;
        let root = self.root_for(request.scope)?;
        let mut linked = 0;
        for (folder, skill) in self.shared_skills(request.scope) {
            if let Selection::Only(selectors) = &request.selection {
                let selector = Selector::any_of(
                    selectors.iter().map(String::as_str),
                    &shelf.inputs.config.groups,
                );
                if !selector.fits_name(&skill.name) {
                    continue;
                }
            }
            let name = skill.name.to_string();
            if let Some(fault) = placed(skill.clone(), name.clone(), root).fault {
                self.note_claude(SyncNote::WouldNotLoad { skill: name, fault });
                continue;
            }
            let target = link_target(folder, &entry_path(root, Kind::Skill, &name), request.scope);
            self.create_in(root, skill.clone(), Content::Link { target })?;
            linked += 1;
        }
        if linked > 0 {
            self.note_claude(SyncNote::GetsLinks(linked));
        }
        let in_project = self.shared_skills(Scope::Project).len();
        if request.scope == Scope::User && in_project > 0 {
            self.note_claude(SyncNote::MoreInProject(in_project));
        }
        Ok(())
    }

    /// Those of this scope's `.agents/skills` that Claude Code lacks there, each with its folder. One
    /// that the user has archived stays away.
    fn shared_skills(&self, scope: Scope) -> Vec<(&'a Path, &'a Candidate)> {
        let shelf = self.shelf;
        let Ok(root) = self.root_for(scope) else {
            return Vec::new();
        };
        let shared = root
            .project
            .as_ref()
            .unwrap_or(&shelf.env().home)
            .join(".agents");
        let mut skills = Vec::new();
        for (stray, skill) in shelf.survey.strays.iter() {
            let Stray::AgentsOnly(file) = stray else {
                continue;
            };
            let mut rows = shelf.named(&skill.name);
            let is_there = rows.any(|row| row.candidate.scope == scope);
            if file.starts_with(&shared) && !is_there && !shelf.has_archived(&skill.name) {
                skills.push((parent(file), skill));
            }
        }
        skills
    }

    fn note_claude(&mut self, note: SyncNote) {
        self.note(Note::Sync(CLAUDE.name().to_owned(), note));
    }
}
