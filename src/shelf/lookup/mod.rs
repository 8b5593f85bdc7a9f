//! Finds what the user named: `deploy`, `project/deploy`, a path, a glob, or an `@name`.

mod patterns;
mod refusals;
mod selector;

use super::{Row, Shelf};
use crate::agent::claude::facts::FACTS;
use crate::agent::claude::plugins::Plugin;
use crate::change::archive::Archived;
use crate::env::{leaf, parent};
use crate::error::refuse;
use crate::skill::candidate::{Candidate, Scope};
use crate::skill::identity::SkillKey;
use crate::skill::name::SUBAGENT_PREFIX;
use crate::words::{count, some_of};
use anyhow::Result;
pub use patterns::expand;
use refusals::suggestion;
pub use refusals::{empty_pattern, nearest, unmatched};
pub use selector::{Group, Membership, Selector, is_pattern, literal, pack_word};
use std::path::Path;

/// What to do when a bare name fits several copies.
#[derive(Clone, Copy, PartialEq)]
pub enum Copies {
    /// Take the one that runs.
    Winner,
    /// Refuse: the request is about one copy's files.
    Distinguish,
}

/// Looks skills up on a shelf and in its archive.
#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    pub shelf: &'a Shelf,
    /// Whether two paths lead to one folder. Only the disk knows, so the caller says.
    pub is_same_folder: fn(&Path, &Path) -> bool,
}

impl<'a> Lookup<'a> {
    /// The one skill that `query` stands for.
    pub fn find(self, query: &str, copies: Copies) -> Result<&'a Row> {
        let found = if self.is_pattern(query) {
            let rows = self.shelf.rows_of_pattern(query)?;
            if rows.iter().any(|row| row.name() != rows[0].name()) {
                let skills = count(rows.len(), "skill");
                let names = some_of(rows.iter().map(|row| row.name()));
                let message = format!("{query} matches {skills}, and this takes one");
                return Err(refuse(message, format!("Name one of {names}.")));
            }
            rows
        } else {
            self.matching_rows(query)
        };
        let Some(&first) = found.first() else {
            return Err(refusals::unknown_skill(self.shelf, query));
        };
        // A bundled skill has no files, so it never makes a name ambiguous.
        let with_files: Vec<&Row> = found
            .iter()
            .copied()
            .filter(|row| row.candidate.scope != Scope::Bundled)
            .collect();
        let names_differ = with_files
            .iter()
            .any(|row| row.name() != with_files[0].name());
        // In some agents no copy wins.
        let running = with_files.iter().filter(|row| row.outcome.status.is_live());
        let is_open = !self.shelf.agent().has_one_winner() && running.count() > 1;
        if names_differ || is_open || (copies == Copies::Distinguish && with_files.len() > 1) {
            let candidates = with_files.iter().map(|row| &*row.candidate);
            return Err(refusals::ambiguous_skill(self.shelf, query, candidates));
        }

        let with_files = with_files.first().copied();
        let running = found
            .iter()
            .copied()
            .find(|row| row.outcome.status.is_live());
        let preferred = match copies {
            Copies::Winner => running.or(with_files),
            Copies::Distinguish => with_files.or(running),
        };
        Ok(preferred.unwrap_or(first))
    }

    /// The rows that fit the most exact reading of `query` that any row fits.
    fn matching_rows(self, query: &str) -> Vec<&'a Row> {
        let typed = query
            .strip_prefix(['/', self.shelf.agent().call_sign()])
            .unwrap_or(query);
        let path = self.shelf.env().locate(query);
        let readings: [&dyn Fn(&Row) -> bool; 5] = [
            &|row| row.name() == query || row.id() == query,
            &|row| self.is_at(&row.candidate, &path),
            &|row| row.answers_to(typed),
            &|row| {
                !row.is_subagent() && row.is_from_plugin() && row.candidate.name.short() == typed
            },
            &|row| {
                row.is_subagent()
                    && query.strip_prefix(SUBAGENT_PREFIX) == Some(row.candidate.bare_name())
            },
        ];
        let possible = self.shelf.rows_going_by(&words_in(query, &path));
        for fits in readings {
            let found: Vec<&Row> = possible.iter().copied().filter(|row| fits(row)).collect();
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    /// The keys of the rows that `queries` stand for, each once.
    pub fn keys(self, queries: &[String], copies: Copies) -> Result<Vec<SkillKey>> {
        let picks = self.pick(queries, copies)?;
        Ok(picks.iter().map(|pick| pick.row.key.clone()).collect())
    }

    pub fn archived_key(self, query: &str) -> Result<SkillKey> {
        Ok(SkillKey::of(&self.find_archived(query)?.candidate))
    }

    /// What `query` stands for in the archive, if it fits nothing on the shelf.
    pub fn keys_only_archived(self, query: &str) -> Result<Vec<SkillKey>> {
        if !self.matching_rows(query).is_empty() {
            return Ok(Vec::new());
        }
        if !self.matching_archived(query).is_empty() {
            return Ok(vec![self.archived_key(query)?]);
        }
        let selector = self.shelf.selector(query);
        if !self.shelf.select(&selector).is_empty() {
            return Ok(Vec::new());
        }
        let items = self.shelf.select_archived(&selector);
        Ok(items
            .iter()
            .map(|item| SkillKey::of(&item.candidate))
            .collect())
    }

    /// The place in `trash` of what `query` names, unless the archive has that name. `trash` has the
    /// last removed first, and of several from one place that one is meant.
    pub fn find_removed(self, query: &str, trash: &[&Archived]) -> Result<Option<usize>> {
        if !self.matching_archived(query).is_empty() {
            return Ok(None);
        }
        let path = self.shelf.env().locate(query);
        let fits = |item: &Archived| {
            names_archived(query, item) || item.origin == path || self.is_at(&item.candidate, &path)
        };
        let Some(newest) = trash.iter().position(|item| fits(item)) else {
            return Ok(None);
        };
        let found: Vec<&Archived> = trash.iter().copied().filter(|item| fits(item)).collect();
        if found.iter().any(|item| item.origin != trash[newest].origin) {
            let candidates = found.iter().map(|item| &*item.candidate);
            return Err(refusals::ambiguous_skill(self.shelf, query, candidates));
        }
        Ok(Some(newest))
    }

    pub fn matching_archived(self, query: &str) -> Vec<&'a Archived> {
        let path = self.shelf.env().locate(query);
        let mut found = self.shelf.archived_going_by(&words_in(query, &path));
        if found.iter().any(|item| names_archived(query, item)) {
            found.retain(|item| names_archived(query, item));
        } else {
            found.retain(|item| self.is_at(&item.candidate, &path));
        }
        found
    }

    fn find_archived(self, query: &str) -> Result<&'a Archived> {
        let found = self.matching_archived(query);
        match found[..] {
            [] => {
                let archive = self.shelf.inputs.archive.iter();
                let known = archive.map(|item| item.candidate.name.as_str());
                let message = format!("nothing named {query} is in the archive or the trash");
                Err(refuse(message, suggestion(query, known, "list --archived")))
            }
            [item] => Ok(item),
            _ => {
                let candidates = found.iter().map(|item| &*item.candidate);
                Err(refusals::ambiguous_skill(self.shelf, query, candidates))
            }
        }
    }

    /// Whether `path` is the skill's entry, or the Markdown file in it.
    fn is_at(self, candidate: &Candidate, path: &Path) -> bool {
        let Some(entry) = &candidate.entry else {
            return false;
        };
        // The last part may be a link, and means the link itself.
        let is_entry = |path: &Path| {
            entry.file_name() == path.file_name()
                && (self.is_same_folder)(parent(entry), parent(path))
        };
        let file = candidate.path.as_deref();
        let names_file = file.is_some_and(|file| file.file_name() == path.file_name());
        is_entry(path) || (names_file && is_entry(parent(path)))
    }
}

impl Shelf {
    /// A plugin's id, from that id, its entry's name or its skills' prefix.
    pub fn find_plugin(&self, query: &str) -> Result<String> {
        let query = query.strip_prefix('@').unwrap_or(query);
        let plugins = &self.setup().plugins;
        let found: Vec<&Plugin> = plugins
            .iter()
            .filter(|plugin| names_plugin(query, plugin))
            .collect();
        match found[..] {
            [] => built_in_plugin(query).ok_or_else(|| {
                let known = plugins.iter().map(|plugin| plugin.name.as_str());
                let hint = suggestion(query, known, "list --scope plugin");
                refuse(format!("no plugin is named {query}"), hint)
            }),
            [plugin] => Ok(plugin.id.clone()),
            _ => {
                let ids = some_of(found.iter().map(|plugin| &plugin.id));
                let hint = "Name one with its marketplace.";
                Err(refuse(format!("{query} fits {ids}"), hint))
            }
        }
    }
}

fn names_plugin(query: &str, plugin: &Plugin) -> bool {
    plugin.id == query || plugin.name == query || plugin.id.split('@').next() == Some(query)
}

/// The id of the switch that governs one of Claude Code's own skills.
fn built_in_plugin(query: &str) -> Option<String> {
    let bundled = FACTS
        .bundled
        .iter()
        .find(|bundled| bundled.name == query || bundled.plugin.as_deref() == Some(query))?;
    bundled.plugin.clone()
}

/// The parts of a query by which a skill may go. Each skill that fits it goes by one of them.
fn words_in<'a>(query: &'a str, path: &'a Path) -> Vec<&'a str> {
    let mut words = vec![query];
    // `/deploy` and `project/deploy`.
    words.extend(query.split_once('/').map(|(_, name)| name));
    words.extend(query.strip_prefix('$'));
    // A path names a skill's entry, or the file in it.
    for entry in [path, parent(path)] {
        words.extend(entry.file_name().and_then(|name| name.to_str()));
    }
    words
}

/// An archived skill goes by its own name and by that of its entry, each with or without its scope.
fn names_archived(query: &str, item: &Archived) -> bool {
    let scope = item.candidate.scope.as_str();
    let is_named = |name: &str| query == name || query == format!("{scope}/{name}");
    is_named(&item.candidate.name) || is_named(&leaf(&item.entry))
}
