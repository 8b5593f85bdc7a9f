//! What else is touched when a skill's folder goes away.

use super::draft::Draft;
use super::shell::runs_file_in;
use super::{Advice, DepartureNote, Note, Question};
use crate::agent::claude::referrers::Role;
use crate::agent::other::OtherAgent;
use crate::change::archive;
use crate::env::parent;
use crate::shelf::Row;
use crate::shelf::pointers::PointerSource;
use crate::shelf::survey::{Survey, SurveyedShelf};
use crate::skill::candidate::Root;
use crate::source::git::{GitError, GitStatus};
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

/// A hold that something other than Claude Code has on a skill's files, so that they should stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tie {
    IsLink,
    TrackedByGit,
    SharedFolder,
    LinkedTo,
    /// Another agent's folder could not be read, and may hold a link to it.
    LinksUnknown,
    /// Git would see in the archive what it ignores now.
    HiddenFromGit,
    GitUnknown(GitError),
    /// Its folder is a link, through which profiles that cannot be found may load it too.
    LinkedFolder,
    /// This agent finds it, and what that agent uses is not known.
    LogsUnread(OtherAgent),
    /// A skill that this agent uses names it.
    NamedIn(OtherAgent),
}

impl Tie {
    pub fn of(shelf: &SurveyedShelf, row: &Row) -> Option<Tie> {
        let entry = row.candidate.entry.as_deref()?;
        if let Some(agent) = row.unread_agent {
            Some(Tie::LogsUnread(agent))
        } else if let Some(agent) = agent_that_needs(shelf, row) {
            Some(Tie::NamedIn(agent))
        } else if row.candidate.link.is_some() {
            Some(Tie::IsLink)
        } else if shelf.is_tracked(row) {
            Some(Tie::TrackedByGit)
        } else if shelf.survey.sharers.contains_key(parent(entry)) {
            Some(Tie::SharedFolder)
        } else if links_into(&shelf.survey, entry).next().is_some() {
            Some(Tie::LinkedTo)
        } else if !shelf.survey.unread_agent_folders.is_empty() {
            Some(Tie::LinksUnknown)
        } else if entry
            .ancestors()
            .any(|folder| shelf.survey.open_to_profiles.contains(folder))
        {
            Some(Tie::LinkedFolder)
        } else {
            match exposure(&shelf.survey, row)? {
                Exposure::Unknown(error) => Some(Tie::GitUnknown(error)),
                Exposure::Whole | Exposure::Parts(_) => Some(Tie::HiddenFromGit),
            }
        }
    }
}

/// Another agent that uses a skill which names this one.
fn agent_that_needs(shelf: &SurveyedShelf, row: &Row) -> Option<OtherAgent> {
    if shelf.credits.others.is_empty() {
        return None;
    }
    shelf.pointers(row).iter().find_map(|pointer| {
        let PointerSource::Skill(name) = &pointer.source else {
            return None;
        };
        shelf.named(name).flat_map(Row::used_in).next()
    })
}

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
    /// Notes what relies on `entry`, the files of `row`. The entries `together` go in the same request.
    pub fn note_dependents(&mut self, row: &Row, entry: &Path, together: &HashSet<&Path>) {
        self.note_referrers(row, entry);
        self.note_dangling_links(row, entry, together);
        let folder = parent(entry);
        if let Some(sharers) = self.shelf.survey.sharers.get(folder) {
            let note = DepartureNote::SharedFolder {
                folder: folder.to_owned(),
                sharers: sharers.clone(),
            };
            self.note_departure(row, note);
        }
        for agent in row.used_in() {
            self.note_departure(row, DepartureNote::UsedIn(agent));
        }
        if let Some(agent) = row.unread_agent {
            self.note_departure(row, DepartureNote::LogsUnread(agent));
            self.ask(Question::MoveAnyway(row.name().to_owned()));
        }
        if self.shelf.is_tracked(row) {
            self.note_departure(row, DepartureNote::TrackedByGit);
        }
        if let Some(id) = &row.candidate.plugin {
            self.note_departure(row, DepartureNote::AlsoPlugin(id.clone()));
            self.advise(Advice::ReloadPlugins);
        }
    }

    /// Notes the subagents that preload the skill, and the commands that run one of its files.
    pub(super) fn note_referrers(&mut self, row: &Row, entry: &Path) {
        let shelf = self.shelf;
        let resolved = resolved(&shelf.survey, entry);
        for (referrer, _) in shelf.referrers(row) {
            match referrer.role {
                Role::Subagent if referrer.preloads.iter().any(|name| name == row.name()) => {
                    self.note_departure(row, DepartureNote::Preloaded(referrer.label.clone()));
                }
                Role::Hook | Role::StatusLine
                    if runs_file_in(&referrer.text, &row.candidate, entry, resolved) =>
                {
                    let note = DepartureNote::FileIsRun {
                        by: referrer.label.clone(),
                        role: referrer.role,
                        file: referrer.path.clone(),
                    };
                    self.note_departure(row, note);
                    self.ask(Question::MoveAnyway(row.name().to_owned()));
                }
                _ => {}
            }
        }
    }

    pub(super) fn note_dangling_links(
        &mut self,
        row: &Row,
        entry: &Path,
        together: &HashSet<&Path>,
    ) {
        let shelf = self.shelf;
        for link in links_into(&shelf.survey, entry) {
            let leaves_too = link.ancestors().any(|folder| together.contains(folder));
            if leaves_too || self.is_vacated(link) {
                continue;
            }
            self.note_departure(row, DepartureNote::LinkWillDangle(link.to_owned()));
            // Such a link is one of Claude Code's own skills, which would stop loading.
            let roots = &shelf.setup().roots;
            if roots.iter().any(|root| link.starts_with(&root.dir)) {
                self.ask(Question::MoveAnyway(row.name().to_owned()));
            }
        }
    }

    /// Asks first if git may see in the archive of `root` what it ignores now.
    pub fn note_exposure_to_git(&mut self, row: &Row, root: &Root) {
        if let Some(exposure) = exposure(&self.shelf.survey, row) {
            let folder = archive::folder(root, row.candidate.kind);
            self.note_departure(row, DepartureNote::ExposedToGit { folder, exposure });
            self.ask(Question::MoveAnyway(row.name().to_owned()));
        }
    }

    fn note_departure(&mut self, row: &Row, note: DepartureNote) {
        self.note(Note::Departure(row.name().to_owned(), note));
    }
}
