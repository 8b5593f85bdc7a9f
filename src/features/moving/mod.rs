//! Moves or renames a skill, and takes along all that is tied to its name or its place.
//!
//! A `Relocation` is what the user asks for. Its `Route` says from where to where, and the `Ties`
//! are what lies along that route, which no survey holds. The two make a request.

pub mod commands;
mod files;
mod groups;
mod records;

mod route;
mod sharing;
mod states;
mod ties;

use super::plan::draft::Draft;
use super::plan::{Advice, Summary};
use crate::agent::claude::facts::FACTS;
use crate::agent::outcome::State;
use crate::env::{leaf, parent};
use crate::shelf::Row;
use crate::skill::candidate::{Candidate, Scope};
use crate::skill::name_field::NameEdit;
use crate::store::step::{Content, Step};
use crate::words::some_of;
use anyhow::Result;
pub use route::{Relocation, Route};
pub use sharing::Placing;
use std::collections::HashSet;
use std::path::Path;
pub use ties::{Relink, SyncedTie, Ties};

impl<'a> Draft<'a> {
    pub fn relocate(&mut self, route: &Route, ties: &Ties) -> Result<Summary> {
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
        self.plan.renamed = Some((route.before.name.clone(), route.after.name.clone()));
        self.plan.moved_to = Some(route.new_entry().to_owned());
        Ok(self.summary_of(route))
    }

    fn summary_of(&self, route: &Route) -> Summary {
        let name = &route.before.name;
        let entry = self.show(route.new_entry());
        if route.before.kind != route.after.kind {
            let object = format!("the command {name} into the skill {entry}");
            Summary::new("turn", "turned", object)
        } else if route.is_name_given && route.row.is_some() {
            let object = format!("{name} to {}", route.after.name);
            Summary::new("rename", "renamed", object)
        } else {
            Summary::new("move", "moved", format!("{name} to {entry}"))
        }
    }

    fn take_along(&mut self, row: &Row, route: &Route, ties: &Ties) -> Result<()> {
        self.carry_states(row, route, ties)?;
        self.carry_history(row, route);
        self.carry_groups(row, route);
        self.carry_focuses(row, route)?;
        self.carry_silenced_rules(route);
        self.carry_source(route, ties)?;
        self.carry_sharing(route, ties)?;
        self.carry_switches(route, ties);
        self.note_what_stays_behind(row, route);
        let name = &route.before.name;
        if route.is_rename() && !route.is_name_given {
            self.note(format!(
                "A folder's name should have no colon, so /{name} is now /{}.",
                route.after.name
            ));
        }
        for (file, line) in &ties.stale_lines {
            self.note(format!(
                "{name} is still mentioned as it was by a file of its own ({}:{line}).",
                self.show(file)
            ));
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
            let name = &route.before.name;
            let folder = self.show(folder);
            let note = format!("{name} really lies in {folder}, and is taken out of there.");
            self.object(name, note);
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

        if let Some(edit) = &ties.name_edit {
            self.edit_name(route.new_file(), edit);
        } else if route.before.link.is_some()
            && let Some(file) = &route.before.real
        {
            self.note(format!("Only the link is renamed. Others may share {}, so its name field still says {stated}.", self.show(file)));
        } else {
            self.note(format!("Its name field still says {stated}: it is written in a way that cannot be changed safely."));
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
            let note = format!(
                "There is a skill of that name in {} too, and only one of them will run there.",
                self.show_some(&projects)
            );
            self.object(&route.before.name, note);
        }
    }

    fn note_command_name(&mut self, route: &Route) {
        if route.is_rename() && FACTS.is_command(&route.after.name) {
            let note = format!(
                "/{} is one of Claude Code's own commands, and only one of the two will run.",
                route.after.name
            );
            self.object(&route.before.name, note);
        }
    }

    fn note_exposure(&mut self, route: &Route, ties: &Ties) {
        if let Some(exposure) = &ties.exposure {
            let name = &route.before.name;
            self.object(name, exposure.note(name, &self.show(route.new_entry())));
        }
    }

    /// Notes what relies on the skill's old place, and cannot follow it.
    fn note_what_stays_behind(&mut self, row: &Row, route: &Route) {
        let shelf = self.shelf;
        let name = &route.before.name;
        self.note_guards(row, &HashSet::new());
        self.note_dangling_links(row, &route.from, &HashSet::new());
        if shelf.is_tracked(row) {
            let note = format!("Git tracks {name}, so there is a change to commit.");
            self.object(row.name(), note);
        }
        if let Some(sharers) = shelf.survey.sharers.get(parent(&route.from)) {
            self.note(format!(
                "Its folder is the same as {}, so other agents see this change too.",
                self.show_some(sharers)
            ));
        }
        if row.candidate.plugin.is_some() {
            self.advise(Advice::ReloadPlugins);
        }
        if !route.changes_root() {
            return;
        }
        let hidden = self.hidden_by_first_folder(route.new_root(), route.after.kind);
        if !hidden.is_empty() {
            let note = format!(
                "With a folder of its own, this worktree no longer gets the main checkout's {}.",
                some_of(hidden)
            );
            self.object(name, note);
        }
        if let Some(project) = route.after.main_checkout() {
            let used_in = row.uses.projects.keys().map(|folder| folder.to_path_buf());
            let others: Vec<_> = used_in.filter(|folder| folder != project).collect();
            if !others.is_empty() {
                self.note(format!(
                    "{name} was also used in {}, where it will not load.",
                    self.show_some(&others)
                ));
            }
            if let Some(file) = &route.before.real
                && route.before.link.is_some()
                && !file.starts_with(project)
            {
                self.note(format!(
                    "{name} is a link to {}, outside the project, so a clone will not have it.",
                    self.show(parent(file))
                ));
            }
            let is_out_of_focus = shelf
                .focus()
                .is_some_and(|focus| focus.skills.contains_key(row.name()));
            if is_out_of_focus && row.outcome.state == State::UserInvocableOnly {
                self.note(format!(
                    "{name} is still user-only by this project's focus, until you run that again."
                ));
            }
        }
        if let Some(analysis) = shelf.analysis(&row.key)
            && route.before.link.is_none()
            && let Some(file) = analysis.references.first_outside()
        {
            self.note(format!(
                "{name} refers to {}, which does not move with it.",
                file.target
            ));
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
}
