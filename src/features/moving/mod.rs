//! Moves or renames a skill, and takes along all that is tied to its name or its place.
//!
//! A `Relocation` is what the user asks for. Its `Route` says from where to where, and `app/` reads
//! the `Ties` along that route, which no survey holds. The two make a request.

pub mod commands;
mod files;
mod groups;
mod records;
mod remarks;
mod route;
mod sharing;
mod states;
mod ties;

use super::plan::draft::Draft;
use super::plan::{Advice, DepartureNote, Note, Question, Rejection, Summary};
use crate::agent::claude::facts::FACTS;
use crate::agent::claude::settings::State;
use crate::env::{leaf, parent};
use crate::shelf::Row;
use crate::skill::candidate::{Candidate, Scope};
use crate::skill::name_field::NameEdit;
use crate::store::step::{Content, Step};
use std::collections::HashSet;
use std::path::Path;

pub use remarks::{MoveNote, MoveRefusal, MoveSummary, SourceNote};
pub use route::{Relocation, Route};
pub use sharing::Placing;
pub use ties::{LockTie, Relink, SyncedTie, Ties};

impl<'a> Draft<'a> {
    pub fn relocate(&mut self, route: &Route, ties: &Ties) -> Result<Summary, Rejection> {
        let row = match &route.row {
            Some(key) => Some(self.row(key)?),
            None => None,
        };
        if route.from != route.to {
            self.move_entry(route, ties);
        }
        self.rewrite_name(route, ties);
        if route.from != route.to {
            self.note_shadowed_elsewhere(route);
            self.note_command_name(route);
            self.note_exposure(route, ties);
            match row {
                Some(row) => self.take_along(row, route, ties)?,
                None => self.note_arrival(route.new_root(), &route.after),
            }
        }
        Ok(Summary::Move(MoveSummary::of(route)))
    }

    fn take_along(&mut self, row: &Row, route: &Route, ties: &Ties) -> Result<(), Rejection> {
        self.carry_states(row, route, ties)?;
        self.carry_history(row, route);
        self.carry_groups(row, route);
        self.carry_focuses(row, route)?;
        self.carry_silenced_rules(route);
        self.carry_source(route, ties)?;
        self.carry_sharing(route, ties)?;
        self.carry_switches(route, ties);
        self.note_what_stays_behind(row, route);
        if route.is_rename() && !route.is_name_given {
            self.note_move(route, MoveNote::NowCalled(route.after.name.to_string()));
        }
        for (file, line) in ties.stale_lines.clone() {
            self.note_move(route, MoveNote::StaleLine { file, line });
        }
        Ok(())
    }

    fn move_entry(&mut self, route: &Route, ties: &Ties) {
        let is_alone = self.shelf.survey.lone_strays.contains(&route.from);
        if let Some(own_link) = ties.links.iter().find(|link| link.path == route.to) {
            self.trash(&route.from);
            self.create_link(&route.to, &own_link.target);
        } else if route.from.starts_with(&route.to) && is_alone {
            // `pdf/pdf`, as unpacking an archive leaves it, has to get out of its own way.
            let halfway = route
                .to
                .with_file_name(format!("{}.moving", leaf(&route.to)));
            self.move_path(&route.from, &halfway);
            self.trash(&route.to);
            self.move_path(&halfway, &route.to);
        } else {
            self.move_path(&route.from, &route.to);
            self.prune_emptied_folders(route);
        }
        for link in ties.links.iter().filter(|link| link.path != route.to) {
            self.trash(&link.path);
            self.create_link(&link.path, &link.target);
        }
        if let Some(folder) = &ties.linked_folder {
            self.note_move(route, MoveNote::LeavesLinkedFolder(folder.clone()));
            self.ask_first(route);
        }
    }

    /// The `git` of `commands/git/commit.md`, or the folder that a skill lay too deep in.
    fn prune_emptied_folders(&mut self, route: &Route) {
        let top = route.old_root().dir.join(route.before.kind.folder());
        for folder in parent(&route.from).ancestors() {
            if folder == top || !folder.starts_with(&top) {
                break;
            }
            self.push(Step::Prune {
                path: folder.to_owned(),
            });
        }
    }

    fn rewrite_name(&mut self, route: &Route, ties: &Ties) {
        let Some(stated) = route.outdated_name_field() else {
            return;
        };
        let stated = stated.to_owned();
        if let Some(edit) = &ties.name_edit {
            self.edit_name(route.new_file(), edit);
        } else if route.before.link.is_some()
            && let Some(file) = route.before.real.clone()
        {
            self.note_move(route, MoveNote::LinkedFileStays { stated, file });
        } else {
            self.note_move(route, MoveNote::NameFieldStays(stated));
        }
    }

    /// A personal skill comes before every project's.
    fn note_shadowed_elsewhere(&mut self, route: &Route) {
        let is_new_to_others = route.is_rename() || route.changes_root() || route.row.is_none();
        if route.after.scope != Scope::User || !is_new_to_others {
            return;
        }
        let namesakes = self.shelf.elsewhere_named(&route.after.name);
        let projects: Vec<_> = namesakes
            .filter_map(|other| other.project())
            .map(Path::to_owned)
            .collect();
        if !projects.is_empty() {
            self.note_move(route, MoveNote::ClashesElsewhere(projects));
            self.ask_first(route);
        }
    }

    fn note_command_name(&mut self, route: &Route) {
        if route.is_rename() && FACTS.is_command(&route.after.name) {
            self.note_move(route, MoveNote::IsCommandName(route.after.name.to_string()));
            self.ask_first(route);
        }
    }

    fn note_exposure(&mut self, route: &Route, ties: &Ties) {
        if let Some(exposure) = ties.exposure.clone() {
            let folder = route.new_entry().to_owned();
            let note = DepartureNote::ExposedToGit { folder, exposure };
            self.note(Note::Departure(route.before.name.to_string(), note));
            self.ask_first(route);
        }
    }

    /// Notes what relies on the skill's old place, and cannot follow it.
    fn note_what_stays_behind(&mut self, row: &Row, route: &Route) {
        let shelf = self.shelf;
        self.note_guards(row, &HashSet::new());
        self.note_dangling_links(row, &route.from, &HashSet::new());
        if shelf.is_tracked(row) {
            self.note_move(route, MoveNote::TrackedByGit);
            self.ask(Question::MoveAnyway(row.name().to_owned()));
        }
        if let Some(sharers) = shelf.survey.sharers.get(parent(&route.from)) {
            self.note_move(route, MoveNote::SharedFolder(sharers.clone()));
        }
        if row.candidate.plugin.is_some() {
            self.advise(Advice::ReloadPlugins);
        }
        if !route.changes_root() {
            return;
        }
        let hidden = self.hidden_by_first_folder(route.new_root(), route.after.kind);
        if !hidden.is_empty() {
            self.note_move(route, MoveNote::HidesMainCheckout(hidden));
            self.ask_first(route);
        }
        if let Some(project) = route.after.main_checkout() {
            let used_in = row.uses.projects.keys().map(|folder| folder.to_path_buf());
            let others: Vec<_> = used_in.filter(|folder| folder != project).collect();
            if !others.is_empty() {
                self.note_move(route, MoveNote::UsedElsewhere(others));
            }
            if let Some(file) = &route.before.real
                && route.before.link.is_some()
                && !file.starts_with(project)
            {
                self.note_move(route, MoveNote::LinkLeavesProject(parent(file).to_owned()));
            }
            let is_out_of_focus = shelf
                .focus()
                .is_some_and(|focus| focus.skills.contains_key(row.name()));
            if is_out_of_focus && row.outcome.state == State::UserInvocableOnly {
                self.note_move(route, MoveNote::StillOutOfFocus);
            }
        }
        if let Some(analysis) = shelf.analysis(&row.key)
            && route.before.link.is_none()
            && let Some(file) = analysis.references.first_outside()
        {
            self.note_move(route, MoveNote::RefersOutside(file.target.clone()));
        }
    }

    /// The skills of this name that stay: here, in other projects and in the archive.
    fn others_named(&self, name: &str, route: &Route) -> Vec<&'a Candidate> {
        let shelf = self.shelf;
        let archived = shelf.inputs.archive.iter().map(|item| &*item.candidate);
        let mut others: Vec<_> = shelf.named(name).map(|row| &*row.candidate).collect();
        others.extend(shelf.elsewhere_named(name));
        others.extend(archived.filter(|other| other.name == name));
        others.retain(|other| other.entry != route.before.entry);
        others
    }

    fn move_path(&mut self, from: &Path, to: &Path) {
        self.push(Step::Move {
            from: from.to_owned(),
            to: to.to_owned(),
        });
    }

    fn create_link(&mut self, path: &Path, target: &Path) {
        self.push(Step::Create {
            path: path.to_owned(),
            content: Content::Link {
                target: target.to_owned(),
            },
        });
    }

    pub(super) fn edit_name(&mut self, file: &Path, edit: &NameEdit) {
        self.push(Step::Text {
            file: file.to_owned(),
            offset: edit.offset,
            old: edit.old.clone(),
            new: edit.new.clone(),
        });
    }

    fn note_move(&mut self, route: &Route, note: MoveNote) {
        self.note(Note::Move(route.before.name.to_string(), note));
    }

    fn ask_first(&mut self, route: &Route) {
        self.ask(Question::MoveAnyway(route.before.name.to_string()));
    }
}
