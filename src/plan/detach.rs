//! Copies part of a plugin to the user's shelf, since its skills cannot be turned off one by one.

use super::draft::Draft;
use super::package::has_plugin_manifest;
use super::settings::Assignment;
use super::siblings::Siblings;
use super::{Note, PluginNote, Rejection};
use crate::agent::claude::settings::{OVERRIDES, SettingsLevel, State};
use crate::change::Content;
use crate::change::Key;
use crate::env::tidy;
use crate::shelf::Row;
use crate::shelf::survey::{SkillAnalysis, SurveyedShelf};
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::skill::identity::{Identity, Owner};
use crate::skill::key::SkillKey;
use crate::skill::name::SkillName;
use crate::source::bundle::BundleFlaw;

/// Why a plugin's skill would not work as a copy.
#[derive(Clone, Debug)]
pub struct DetachObstacle {
    pub skill: SkillName,
    pub cause: DetachCause,
}

#[derive(Clone, Debug)]
pub enum DetachCause {
    /// It is not a skill of the plugin that is being turned off.
    OtherPlugin,
    NotCopyable,
    /// A manifest can give a command any name, such as `../x`.
    UnsafeName,
    /// A manifest can hold a command's text too.
    NoFileOfItsOwn,
    /// This file of the skill refers to the plugin's folder.
    UsesPluginFolder(String),
    /// It links to this path, which would not be copied.
    LinksOutside(String),
    WholePlugin,
    Flawed(BundleFlaw),
    NameTaken,
}

impl Draft<'_> {
    /// Copies some of a plugin's skills to the user's shelf, with the siblings that they name.
    /// Returns the names of the copies that were asked for.
    pub fn detach(&mut self, id: &str, keys: &[SkillKey]) -> Result<Vec<String>, Rejection> {
        let wanted = self.rows(keys)?;
        if wanted.is_empty() {
            return Ok(Vec::new());
        }
        let siblings = Siblings::named_by(self.shelf, id, &wanted);
        let together: Vec<&Row> = wanted.iter().chain(&siblings.copied).copied().collect();
        for row in &wanted {
            if let Some(obstacle) = obstacle(self.shelf, id, row, &together) {
                return Err(Rejection::CannotDetach {
                    plugin: id.to_owned(),
                    obstacle,
                });
            }
        }
        for row in &together {
            self.copy_out(id, row)?;
        }
        for row in &siblings.copied {
            self.keep_callable_by_name(row)?;
        }

        self.note(Note::Plugin(PluginNote::CopiesStandAlone));
        if !siblings.copied.is_empty() {
            self.note(Note::Plugin(PluginNote::SiblingsCopied(short_names(
                &siblings.copied,
            ))));
        }
        for obstacle in siblings.left_behind {
            self.note(Note::Plugin(PluginNote::SiblingLeft(obstacle)));
        }
        Ok(short_names(&wanted))
    }

    /// The copy inherits the original's uses, and its keep.
    fn copy_out(&mut self, id: &str, row: &Row) -> Result<(), Rejection> {
        let name = row.candidate.name.short();
        let copy = Candidate {
            name: name.into(),
            ..Candidate::clone(&row.candidate)
        };
        let path = self.create(Scope::User, copy, content(self.shelf, row))?;
        self.name_plugin_copy(id, row, path);
        let identity = Identity {
            name: name.to_owned(),
            owner: Owner::Scope(Scope::User),
            kind: row.candidate.kind,
        };
        self.pass_on_history(row, &identity);
        Ok(())
    }

    /// A sibling is there for the skills that name it, so it needs no description in the listing.
    fn keep_callable_by_name(&mut self, row: &Row) -> Result<(), Rejection> {
        if row.is_in_use() || !row.is_undecided() {
            return Ok(());
        }
        self.assign(&Assignment {
            key: Key::within(OVERRIDES, row.candidate.name.short()),
            value: State::NameOnly.as_str().into(),
            is_default: false,
            level: SettingsLevel::User,
            level_was_named: false,
        })
    }
}

fn short_names(rows: &[&Row]) -> Vec<String> {
    rows.iter()
        .map(|row| row.candidate.name.short().to_owned())
        .collect()
}

/// A skill is its whole folder, and a command is one file.
fn content(shelf: &SurveyedShelf, row: &Row) -> Content {
    match shelf.analysis(&row.key) {
        Some(analysis) if row.candidate.kind == Kind::Skill => Content::Copy {
            from: analysis.bundle.folder.clone(),
            files: analysis.bundle.paths(),
        },
        _ => Content::File {
            from: row.candidate.path.clone().unwrap_or_default(),
        },
    }
}

/// The first thing that keeps `row` from being copied out of `plugin`. The rows that are copied
/// `together` may link to each other.
pub fn obstacle(
    shelf: &SurveyedShelf,
    plugin: &str,
    row: &Row,
    together: &[&Row],
) -> Option<DetachObstacle> {
    let cause = if row.candidate.plugin.as_deref() == Some(plugin) {
        first_cause(shelf, row, together)?
    } else {
        DetachCause::OtherPlugin
    };
    Some(DetachObstacle {
        skill: row.candidate.name.clone(),
        cause,
    })
}

fn first_cause(shelf: &SurveyedShelf, row: &Row, together: &[&Row]) -> Option<DetachCause> {
    let candidate = &row.candidate;
    let name = candidate.name.short();
    if candidate.scope != Scope::Plugin || candidate.kind == Kind::Workflow {
        return Some(DetachCause::NotCopyable);
    }
    let Some(analysis) = shelf.analysis(&row.key) else {
        return Some(DetachCause::NotCopyable);
    };
    // Each part of `git:commit` becomes a folder or a file.
    if !name.split(':').all(is_file_name) {
        return Some(DetachCause::UnsafeName);
    }
    let file = candidate.path.as_ref();
    if file.is_none_or(|file| file.ends_with("plugin.json")) {
        return Some(DetachCause::NoFileOfItsOwn);
    }
    if let Some(file) = &analysis.plugin_bound {
        return Some(DetachCause::UsesPluginFolder(file.clone()));
    }
    if let Some(path) = link_outside(analysis, together) {
        return Some(DetachCause::LinksOutside(path));
    }
    if has_plugin_manifest(analysis) {
        return Some(DetachCause::WholePlugin);
    }
    if let Some(flaw) = &analysis.bundle.flaw {
        return Some(DetachCause::Flawed(flaw.clone()));
    }
    for other in shelf.named(name) {
        if other.candidate.scope == Scope::User && other.candidate.kind == candidate.kind {
            return Some(DetachCause::NameTaken);
        }
    }
    None
}

fn is_file_name(text: &str) -> bool {
    !matches!(text, "" | "." | "..") && !text.contains(['/', '\\'])
}

/// The first link that leaves the skill's folder for a place that is not copied too.
pub(super) fn link_outside(analysis: &SkillAnalysis, together: &[&Row]) -> Option<String> {
    let references = &analysis.references;
    for link in references.files.iter().chain(&references.skill_links) {
        // A link that leads nowhere already is no worse in a copy.
        if analysis.missing.contains(link) {
            continue;
        }
        let path = tidy(link.target.as_ref());
        let path = path.to_string_lossy().replace('\\', "/");
        let leads_into =
            |other: &&Row| path.starts_with(&format!("../{}/", other.candidate.name.short()));
        if path.starts_with("../") && !together.iter().any(leads_into) {
            return Some(path);
        }
    }
    None
}
