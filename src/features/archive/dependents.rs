//! What else is touched when a skill's folder goes away.

use crate::agent::claude::precedence::Status;
use crate::change::archive;
use crate::env::parent;
use crate::features::plan::draft::Draft;
use crate::features::plan::{Advice, DepartureNote, Note, Question};
use crate::shelf::Row;
use crate::shelf::mentions::Guard;
use crate::shelf::survey::{Survey, SurveyedShelf};
use crate::skill::candidate::Root;
use crate::source::git::{GitError, GitStatus};
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

/// What git does not see of a skill now, and would see in the archive.
#[derive(Clone, Debug)]
pub enum Exposure {
    Whole,
    Parts(Vec<String>),
    Unknown(GitError),
}

fn exposure(survey: &Survey, row: &Row) -> Option<Exposure> {
    let entry = row.candidate.entry.as_ref()?;
    let archive = archive::folder(row.candidate.root.as_ref()?, row.candidate.kind);
    let here = survey.git.get(entry);
    let in_archive = survey.git.get(&archive.join(archive::PROBE));
    match (here, in_archive) {
        (Some(GitStatus::Unknown(error)), _) | (_, Some(GitStatus::Unknown(error))) => {
            Some(Exposure::Unknown(*error))
        }
        (None | Some(GitStatus::Ignored), Some(GitStatus::Visible)) => Some(Exposure::Whole),
        _ => match survey.exposed.get(entry)? {
            Ok(parts) => Some(Exposure::Parts(parts.clone())),
            Err(error) => Some(Exposure::Unknown(*error)),
        },
    }
}

/// `entry` with the links above it resolved.
fn resolved<'a>(survey: &'a Survey, entry: &'a Path) -> &'a Path {
    survey.settled.get(entry).map_or(entry, PathBuf::as_path)
}

/// The links outside `entry` that would dangle without it.
fn links_into<'a>(survey: &'a Survey, entry: &'a Path) -> impl Iterator<Item = &'a Path> {
    let resolved = resolved(survey, entry);
    let mut links: BTreeSet<&Path> = survey.links.leading_into(entry).collect();
    links.extend(survey.links.leading_into(resolved));
    links.retain(|link| !link.starts_with(entry) && !link.starts_with(resolved));
    links.into_iter()
}

impl Draft<'_> {
    /// Names what relies on `entry`, the files of `row`, and asks if anything does. The entries
    /// `together` go in the same request.
    pub fn note_dependents(&mut self, row: &Row, entry: &Path, together: &HashSet<&Path>) {
        let survey = &self.shelf.survey;
        self.note_guards(row, together);
        self.note_dangling_links(row, entry, together);

        let folder = parent(entry);
        if let Some(sharers) = survey.sharers.get(folder) {
            let note = DepartureNote::SharedFolder {
                folder: folder.to_owned(),
                sharers: sharers.clone(),
            };
            self.object(row, note);
        }
        if let Some(blind_spot) = survey.unread_agent_folders.first() {
            self.object(row, DepartureNote::LinksUnknown(blind_spot.path.clone()));
        }
        if entry
            .ancestors()
            .any(|folder| survey.open_to_profiles.contains(folder))
        {
            // With dotfiles that is the rule, so it is not worth a question each time.
            self.note(Note::Departure(
                row.name().to_owned(),
                DepartureNote::LinkedFolder,
            ));
        }
        self.note_other_finders(row, entry);
        for agent in row.used_in() {
            self.object(row, DepartureNote::UsedIn(agent));
        }
        if let Some(agent) = row.unread_agent {
            self.object(row, DepartureNote::LogsUnread(agent));
        }
        if self.shelf.is_tracked(row) {
            self.object(row, DepartureNote::TrackedByGit);
        }
        if let Some(id) = &row.candidate.plugin {
            self.object(row, DepartureNote::AlsoPlugin(id.clone()));
            self.advise(Advice::ReloadPlugins);
        }

        // The preview names the copy that takes over.
        let would_wake = |other: &Row| {
            let leaves_too = other
                .candidate
                .entry
                .as_deref()
                .is_some_and(|it| together.contains(it));
            other.outcome.status == Status::Shadowed && !leaves_too
        };
        if row.outcome.status.is_live() && self.shelf.namesakes(row).any(would_wake) {
            self.ask(Question::MoveAnyway(row.name().to_owned()));
        }
    }

    /// On another agent's shelf, the user may not know who else reads this very folder.
    fn note_other_finders(&mut self, row: &Row, entry: &Path) {
        let shelf = self.shelf;
        if shelf.inventory().is_none() {
            return;
        }
        let in_claude = shelf.claude().row_at(entry);
        let mut agents = Vec::from_iter(in_claude.map(|_| shelf.claude().agent()));
        for (agent, skill) in shelf.finders(row) {
            if skill.paths().any(|path| path.starts_with(entry)) {
                agents.push(agent);
            }
        }
        if !agents.is_empty() {
            self.object(row, DepartureNote::FoundBy(agents));
        }
    }

    /// Names what mentions the skill, but for the files at and below the paths that go `together` with it.
    pub fn note_guards(&mut self, row: &Row, together: &HashSet<&Path>) {
        let guards = guards_outside(self.shelf, row, together);
        if !guards.is_empty() {
            self.object(row, DepartureNote::Guarded(guards));
        }
    }

    pub fn note_dangling_links(&mut self, row: &Row, entry: &Path, together: &HashSet<&Path>) {
        let shelf = self.shelf;
        for link in links_into(&shelf.survey, entry) {
            let leaves_too = link.ancestors().any(|folder| together.contains(folder));
            if leaves_too || self.is_vacated(link) {
                continue;
            }
            self.object(row, DepartureNote::LinkWillDangle(link.to_owned()));
        }
    }

    /// Asks first if git may see in the archive of `root` what it ignores now.
    pub fn note_exposure_to_git(&mut self, row: &Row, root: &Root) {
        if let Some(exposure) = exposure(&self.shelf.survey, row) {
            let folder = archive::folder(root, row.candidate.kind);
            self.object(row, DepartureNote::ExposedToGit { folder, exposure });
        }
    }

    /// Says what speaks against the move, and asks.
    fn object(&mut self, row: &Row, note: DepartureNote) {
        self.note(Note::Departure(row.name().to_owned(), note));
        self.ask(Question::MoveAnyway(row.name().to_owned()));
    }
}

/// What guards `row`, other than the files at and below `leaving`.
pub fn guards_outside(shelf: &SurveyedShelf, row: &Row, leaving: &HashSet<&Path>) -> Vec<Guard> {
    let leaves_too = |guard: &Guard| {
        let Guard::Mentioned(mention) = guard else {
            return false;
        };
        let source = &mention.source;
        let owners_entry = source
            .owner
            .as_ref()
            .and_then(|owner| owner.entry.as_deref());
        let mut places = source.file.ancestors().chain(owners_entry);
        places.any(|place| leaving.contains(place))
    };
    shelf
        .guards(row)
        .filter(|guard| !leaves_too(guard))
        .collect()
}

/// Whether it could be archived with nothing to say against it.
pub fn is_free_to_move(shelf: &SurveyedShelf, row: &Row) -> bool {
    let mut draft = Draft::new(shelf);
    draft.archive(std::slice::from_ref(&row.key)).is_ok() && !draft.has_remarks()
}
