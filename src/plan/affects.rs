//! What else is touched when a skill's folder goes away.

use super::draft::{Draft, RELOAD_PLUGINS};
use crate::agent::claude::referrers::Role;
use crate::change::archive;
use crate::env::parent;
use crate::shelf::Row;
use crate::shelf::survey::Survey;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::Root;
use crate::source::git::GitStatus;
use crate::words::some_of;
use std::path::{Path, PathBuf};

/// An entry as it was found, and with the links above it resolved.
fn places<'a>(survey: &'a Survey, entry: &'a Path) -> [&'a Path; 2] {
    [
        entry,
        survey
            .settled
            .get(entry)
            .map_or(entry, |path| path.as_path()),
    ]
}

/// The links outside `entry` that would dangle without it.
fn links_into<'a>(survey: &'a Survey, entry: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
    let is_inside = move |path: &PathBuf| {
        places(survey, entry)
            .iter()
            .any(|place| path.starts_with(place))
    };
    survey
        .links
        .iter()
        .filter(move |(link, hops)| !is_inside(link) && hops.iter().any(is_inside))
        .map(|(link, _)| link)
}

/// The links that would dangle without this skill's files.
pub fn dangling<'a>(shelf: &'a SurveyedShelf, row: &'a Row) -> Vec<&'a PathBuf> {
    row.candidate
        .entry
        .iter()
        .flat_map(|entry| links_into(&shelf.survey, entry))
        .collect()
}

/// Why a skill's files should stay where they are: something other than Claude Code has a hold on them.
pub fn tie(shelf: &SurveyedShelf, row: &Row) -> Option<&'static str> {
    let (survey, entry) = (&shelf.survey, row.candidate.entry.as_deref()?);
    let ties = [
        (row.candidate.link.is_some(), "it is a link"),
        (shelf.is_tracked(row), "git tracks it"),
        (
            survey.sharers.contains_key(parent(entry)),
            "other agents read its folder",
        ),
        (
            links_into(survey, entry).next().is_some(),
            "a link leads into it",
        ),
    ];
    ties.into_iter()
        .find_map(|(holds, why)| holds.then_some(why))
}

impl Draft<'_> {
    /// `together` are the rows that go in the same change.
    pub fn tell_what_depends_on(&mut self, row: &Row, together: &[&Row]) {
        let (shelf, name) = (self.shelf, row.name());
        let (survey, Some(entry)) = (&shelf.survey, row.candidate.entry.as_deref()) else {
            return;
        };
        let places = places(survey, entry);
        let question = || format!("Move {name} all the same?");
        for (referrer, _) in shelf.referrers(row) {
            let consequence = match referrer.role {
                Role::Subagent if referrer.preloads.iter().any(|preloaded| preloaded == name) => {
                    self.note(format!(
                        "{name} is preloaded by {}.",
                        referrer.label.text(shelf.env())
                    ));
                    continue;
                }
                Role::Hook => " A hook whose script is gone can block every prompt.",
                Role::StatusLine => "",
                _ => continue,
            };
            if self.runs_from(&referrer.text, row, &places) {
                self.note(format!(
                    "A file in {name} is run by {} in {}.{consequence}",
                    referrer.label.text(shelf.env()),
                    self.show(&referrer.path)
                ));
                self.ask(question());
            }
        }
        let goes_too = |link: &Path| {
            together
                .iter()
                .filter_map(|row| row.candidate.entry.as_ref())
                .any(|entry| link.starts_with(entry))
        };
        for link in dangling(shelf, row)
            .into_iter()
            .filter(|link| !goes_too(link))
        {
            self.note(format!(
                "The link {} leads into {name}, and will dangle.",
                self.show(link)
            ));
            if shelf
                .setup()
                .roots
                .iter()
                .any(|root| link.starts_with(&root.dir))
            {
                self.ask(question());
            }
        }
        if let Some(sharers) = survey.sharers.get(parent(entry)) {
            let sharers = some_of(sharers.iter().map(|folder| self.show(folder)));
            self.note(format!(
                "{} is the same folder as {sharers}, so other agents lose {name} too.",
                self.show(parent(entry))
            ));
        }
        if shelf.is_tracked(row) {
            self.note(format!("Git tracks {name}, and will show it as deleted."));
        }
        if let Some(id) = &row.candidate.plugin {
            self.note(format!(
                "The folder is also the plugin {id}, which goes with it."
            ));
            self.advice.insert(RELOAD_PLUGINS);
        }
    }

    pub fn warn_of_exposure(&mut self, row: &Row, root: &Root) {
        let (git, holder) = (
            &self.shelf.survey.git,
            archive::folder(root, row.candidate.kind),
        );
        let was = row
            .candidate
            .entry
            .as_ref()
            .and_then(|entry| git.get(entry));
        if was != Some(&GitStatus::Visible)
            && was != Some(&GitStatus::Tracked)
            && git.get(&holder.join(archive::PROBE)) == Some(&GitStatus::Visible)
        {
            self.note(format!(
                "Git does not see {} now, but will in {}. Add that folder to .gitignore.",
                row.name(),
                self.show(&holder)
            ));
        }
    }

    /// Whether a shell command names a path in one of `places`.
    fn runs_from(&self, command: &str, row: &Row, places: &[&Path]) -> bool {
        let ends_word = |c: char| c.is_whitespace() || ";&|(<>=".contains(c);
        // Whatever comes before each mention of `path`.
        let before = |path: &Path| {
            let path = path.to_string_lossy().into_owned();
            let ends_there = |at: &usize| {
                !command[at + path.len()..]
                    .starts_with(|c: char| c.is_alphanumeric() || "-_.".contains(c))
            };
            command
                .match_indices(&path)
                .map(|(at, _)| at)
                .filter(ends_there)
                .map(|at| command[..at].rsplit(ends_word).next().unwrap_or_default())
                .collect::<Vec<_>>()
        };
        let tail = row
            .candidate
            .root
            .as_ref()
            .and_then(|root| places[0].strip_prefix(&root.dir).ok());
        // A relative path starts in the project. Behind an unknown variable it could be any copy.
        let is_this_copy = |lead: &&str| {
            lead.contains(['$', ')', '}', '`'])
                || (row.candidate.project().is_some() && matches!(*lead, ".claude/" | "./.claude/"))
        };
        places.iter().any(|place| !before(place).is_empty())
            || tail.is_some_and(|tail| before(tail).iter().any(is_this_copy))
    }
}
