//! Copies part of a plugin to the user's shelf, since its skills cannot be turned off one by one.

use super::draft::Draft;
use super::install::is_plugin;
use crate::change::Content;
use crate::env::tidy;
use crate::error::refuse;
use crate::shelf::Row;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::skill::key::SkillKey;
use crate::words::some_of;
use anyhow::Result;

impl Draft<'_> {
    /// Copies some of a plugin's skills to the user's shelf. Returns a clause for the summary.
    pub fn detach(&mut self, id: &str, keys: &[SkillKey]) -> Result<String> {
        let rows = self.rows(keys)?;
        for row in &rows {
            let stranger = (row.candidate.plugin.as_deref() != Some(id))
                .then(|| format!("{} is not one of its skills", row.name()));
            if let Some(why) = stranger.or_else(|| detach_obstacle(self.shelf, row, &rows)) {
                return Err(refuse(
                    format!("cannot copy from {id}: {why}"),
                    "Nothing was changed.",
                ));
            }
            let content = match (self.shelf.analysis(&row.key), row.candidate.path.clone()) {
                (Some(analysis), _) if row.candidate.kind == Kind::Skill => Content::Copy {
                    from: analysis.bundle.folder.clone(),
                    files: analysis.bundle.paths(),
                },
                (_, from) => Content::File {
                    from: from.unwrap_or_default(),
                },
            };
            self.create(
                Scope::User,
                Candidate {
                    name: short_name(row).into(),
                    ..Candidate::clone(&row.candidate)
                },
                content,
            )?;
        }
        if rows.is_empty() {
            return Ok(String::new());
        }
        self.note(
            "The copies no longer update with the plugin, and are called without its prefix."
                .to_owned(),
        );
        Ok(format!(
            ", keeping {}",
            some_of(rows.iter().map(|row| short_name(row)))
        ))
    }
}

fn short_name(row: &Row) -> &str {
    row.candidate.name.short()
}

/// Why a plugin's skill would not work as a copy. Those that go `together` may link to each other.
pub fn detach_obstacle(shelf: &SurveyedShelf, row: &Row, together: &[&Row]) -> Option<String> {
    let name = row.name();
    let Some(analysis) = shelf
        .analysis(&row.key)
        .filter(|_| row.candidate.scope == Scope::Plugin)
    else {
        return Some(format!("{name} cannot be copied"));
    };
    // A manifest can give a command any name, and hold its text too.
    if short_name(row)
        .split(':')
        .any(|part| matches!(part, "" | "." | "..") || part.contains(['/', '\\']))
    {
        return Some(format!("{} is no name for a file", short_name(row)));
    }
    if row
        .candidate
        .path
        .as_ref()
        .is_none_or(|path| path.ends_with("plugin.json"))
    {
        return Some(format!("{name} has no file of its own"));
    }
    let is_copied = |path: &str| {
        together
            .iter()
            .any(|other| path.starts_with(&format!("../{}/", short_name(other))))
    };
    let files = analysis
        .references
        .files
        .iter()
        .chain(&analysis.references.skill_links);
    let outside = files
        .map(|file| {
            tidy(file.target.as_ref())
                .to_string_lossy()
                .replace('\\', "/")
        })
        .find(|path| path.starts_with("../") && !is_copied(path));
    let is_taken = shelf.named(short_name(row)).any(|other| {
        other.candidate.scope == Scope::User && other.candidate.kind == row.candidate.kind
    });
    (analysis
        .plugin_bound
        .as_ref()
        .map(|file| format!("{name} needs the plugin's other files ({file} uses its folder)")))
    .or_else(|| outside.map(|path| format!("{name} needs the plugin's other files ({path})")))
    .or_else(|| is_plugin(analysis).then(|| format!("{name} is the plugin's whole folder")))
    .or_else(|| {
        analysis
            .bundle
            .flaw
            .as_ref()
            .map(|flaw| format!("in {name}, {flaw}"))
    })
    .or_else(|| is_taken.then(|| format!("you have a skill named {} already", short_name(row))))
}
