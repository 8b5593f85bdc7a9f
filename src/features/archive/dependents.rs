//! What else is touched when a skill's folder goes away.

use crate::agent::outcome::Status;
use crate::change::archive;
use crate::env::parent;
use crate::features::plan::Advice;
use crate::features::plan::draft::Draft;
use crate::shelf::Row;
use crate::shelf::mentions::Guard;
use crate::shelf::survey::{Survey, SurveyedShelf};
use crate::skill::candidate::Root;
use crate::source::git::{GitError, GitStatus};
use crate::words::some_of;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

/// What git does not see of a skill now, and would see in the archive.
#[derive(Clone, Debug)]
pub enum GitExposure {
    Whole,
    Parts(Vec<String>),
    Unknown(GitError),
}

impl GitExposure {
    /// What to tell of the skill `name`, which goes into `folder`.
    pub fn note(&self, name: &str, folder: &str) -> String {
        let hidden = match self {
            GitExposure::Whole => name.to_owned(),
            GitExposure::Parts(parts) => some_of(parts.iter().map(|part| format!("{name}/{part}"))),
            GitExposure::Unknown(error) => {
                return format!(
                    "Git may track {name}, or see in {folder} a file that it ignores now: {error}."
                );
            }
        };
        format!(
            "Git does not see {hidden} now, but will in {folder}. Add that folder to .gitignore."
        )
    }
}

fn exposure(survey: &Survey, row: &Row) -> Option<GitExposure> {
    let entry = row.candidate.entry.as_ref()?;
    let archive = archive::folder(row.candidate.root.as_ref()?, row.candidate.kind);
    let here = survey.git.get(entry);
    let in_archive = survey.git.get(&archive.join(archive::PROBE));
    match (here, in_archive) {
        (Some(GitStatus::Unknown(error)), _) | (_, Some(GitStatus::Unknown(error))) => {
            Some(GitExposure::Unknown(*error))
        }
        (None | Some(GitStatus::Ignored), Some(GitStatus::Visible)) => Some(GitExposure::Whole),
        _ => match survey.exposed.get(entry)? {
            Ok(parts) => Some(GitExposure::Parts(parts.clone())),
            Err(error) => Some(GitExposure::Unknown(*error)),
        },
    }
}

/// `entry` with the links above it resolved.
fn resolved<'a>(survey: &'a Survey, entry: &'a Path) -> &'a Path {
    survey
        .resolved_entries
        .get(entry)
        .map_or(entry, PathBuf::as_path)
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
        let name = row.name();
        self.note_guards(row, together);
        self.note_dangling_links(row, entry, together);

        let folder = parent(entry);
        if let Some(sharers) = survey.sharers.get(folder) {
            let folder = self.show(folder);
            let sharers = self.show_some(sharers);
            let note = format!(
                "{folder} is the same folder as {sharers}, so other agents lose {name} too."
            );
            self.object(name, note);
        }
        if let Some(blind_spot) = survey.unread_agent_folders.first() {
            let folder = self.show(&blind_spot.path);
            let note = format!("{folder} cannot be read, and may link to {name}.");
            self.object(name, note);
        }
        if entry
            .ancestors()
            .any(|folder| survey.open_to_profiles.contains(folder))
        {
            // With dotfiles that is the rule, so it is not worth a question each time.
            self.note(format!(
                "The folder of {name} is a link that other profiles may share."
            ));
        }
        self.note_other_finders(row, entry);
        for agent in row.used_in() {
            self.object(name, format!("{name} is in use in {}.", agent.title()));
        }
        if let Some(agent) = row.unread_agent {
            let agent = agent.title();
            let note =
                format!("{name} may be in use in {agent}, whose logs have not all been read.");
            self.object(name, note);
        }
        if self.shelf.is_tracked(row) {
            let note = format!("Git tracks {name}, and will show it as deleted.");
            self.object(name, note);
        }
        if let Some(id) = &row.candidate.plugin {
            let note = format!("The folder is also the plugin {id}, which goes with it.");
            self.object(name, note);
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
            self.ask_to_move(name);
        }
    }

    /// On another agent's shelf, the user may not know who else reads this very folder.
    fn note_other_finders(&mut self, row: &Row, entry: &Path) {
        let shelf = self.shelf;
        if shelf.agent().is_main() {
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
            let name = row.name();
            let agents = some_of(agents.iter().map(|agent| agent.title()));
            self.object(name, format!("{agents} will lose {name} too."));
        }
    }

    /// Names what mentions the skill, but for the files at and below the paths that go `together` with it.
    pub fn note_guards(&mut self, row: &Row, together: &HashSet<&Path>) {
        if let Some(note) = guards_note(self.shelf, row, together) {
            self.object(row.name(), note);
        }
    }

    pub fn note_dangling_links(&mut self, row: &Row, entry: &Path, together: &HashSet<&Path>) {
        let shelf = self.shelf;
        for link in links_into(&shelf.survey, entry) {
            let leaves_too = link.ancestors().any(|folder| together.contains(folder));
            if leaves_too || self.is_vacated(link) {
                continue;
            }
            let name = row.name();
            let link = self.show(link);
            let note = format!("The link {link} leads into {name}, and will dangle.");
            self.object(name, note);
        }
    }

    /// Asks first if git may see in the archive of `root` what it ignores now.
    pub fn note_exposure_to_git(&mut self, row: &Row, root: &Root) {
        if let Some(exposure) = exposure(&self.shelf.survey, row) {
            let folder = archive::folder(root, row.candidate.kind);
            self.object(row.name(), exposure.note(row.name(), &self.show(&folder)));
        }
    }

    /// Says what speaks against moving the skill `name`, and asks.
    pub fn object(&mut self, name: &str, note: String) {
        self.note(note);
        self.ask_to_move(name);
    }

    fn ask_to_move(&mut self, name: &str) {
        self.ask(format!("Move {name} all the same?"));
    }
}

/// How many of the files that mention a skill are named.
const MAX_PLACES: usize = 10;

/// Names what guards `row`, if anything does other than the files at and below `leaving`.
pub fn guards_note(shelf: &SurveyedShelf, row: &Row, leaving: &HashSet<&Path>) -> Option<String> {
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
    let mut guards = shelf.guards(row).filter(|guard| !leaves_too(guard));
    let shown = guards.by_ref().take(MAX_PLACES);
    let mut places: Vec<String> = shown.map(|guard| guard.place(shelf)).collect();
    if places.is_empty() {
        return None;
    }
    if let more @ 1.. = guards.count() {
        places.push(format!("{more} more"));
    }
    Some(format!("{} is named by {}.", row.name(), places.join(", ")))
}

/// Whether it could be archived with nothing to say against it.
pub fn is_free_to_move(shelf: &SurveyedShelf, row: &Row) -> bool {
    let mut draft = Draft::new(shelf);
    draft.archive(std::slice::from_ref(&row.key)).is_ok() && !draft.has_remarks()
}
