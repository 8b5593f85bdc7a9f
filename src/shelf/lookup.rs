//! Finds what the user named: `deploy`, `project/deploy`, or a path.

use super::{Row, Shelf};
use crate::agent::claude::facts::FACTS;
use crate::agent::claude::plugins::Plugin;
use crate::change::archive::Archived;
use crate::env::{leaf, parent, real};
use crate::error::refuse;
use crate::skill::candidate::{Candidate, Scope};
use crate::skill::key::SkillKey;
use crate::words::some_of;
use anyhow::Result;
use std::path::Path;

/// What to do when a bare name fits several copies.
#[derive(Clone, Copy, PartialEq)]
pub enum Copies {
    /// Take the one that runs.
    Winner,
    /// Refuse: the request is about one copy's files.
    Distinguish,
}

impl Shelf {
    pub fn find(&self, query: &str, copies: Copies) -> Result<&Row> {
        let by = |fits: &dyn Fn(&Row) -> bool| {
            Some(self.rows.iter().filter(|row| fits(row)).collect::<Vec<_>>())
                .filter(|found| !found.is_empty())
        };
        let name = query.strip_prefix('/').unwrap_or(query);
        let found = by(&|row| row.name() == query || row.id() == query)
            .or_else(|| by(&|row| self.is_at(&row.candidate, query)))
            .or_else(|| by(&|row| row.name() == name || row.outcome.alias.as_deref() == Some(name)))
            .or_else(|| {
                by(&|row| {
                    row.candidate.scope == Scope::Plugin
                        && row
                            .name()
                            .split_once(':')
                            .is_some_and(|(_, short)| short == name)
                })
            })
            .ok_or_else(|| self.unknown(query))?;
        let rivals: Vec<&Row> = found
            .iter()
            .copied()
            .filter(|row| row.candidate.scope != Scope::Bundled)
            .collect();
        let several_names = rivals.iter().any(|row| row.name() != rivals[0].name());
        if rivals.len() > 1 && (copies == Copies::Distinguish || several_names) {
            return Err(self.ambiguous(query, rivals.iter().map(|row| &*row.candidate)));
        }
        let runs = found.iter().find(|row| {
            row.outcome.status.is_live() && (copies == Copies::Winner || rivals.is_empty())
        });
        Ok(runs.or(rivals.first()).copied().unwrap_or(found[0]))
    }

    /// The keys of the rows that `queries` name, each once.
    pub fn keys(&self, queries: &[String], copies: Copies) -> Result<Vec<SkillKey>> {
        distinct(
            queries
                .iter()
                .map(|query| Ok(self.find(query, copies)?.key.clone())),
        )
    }

    pub fn archived_keys(&self, queries: &[String]) -> Result<Vec<SkillKey>> {
        distinct(
            queries
                .iter()
                .map(|query| Ok(SkillKey::of(&self.find_archived(query)?.candidate))),
        )
    }

    /// On the shelf, or else in the archive.
    pub fn removable_keys(&self, queries: &[String]) -> Result<Vec<SkillKey>> {
        let archived = |query: &str| {
            self.find_archived(query)
                .ok()
                .filter(|_| self.find(query, Copies::Winner).is_err())
                .map(|item| SkillKey::of(&item.candidate))
        };
        distinct(queries.iter().map(|query| {
            archived(query).map_or_else(
                || Ok(self.find(query, Copies::Distinguish)?.key.clone()),
                Ok,
            )
        }))
    }

    /// The skills of one plugin, named with or without its prefix.
    pub fn plugin_keys(&self, id: &str, queries: &[String]) -> Result<Vec<SkillKey>> {
        let prefix = self.setup().plugin(id).map_or(id, |plugin| &plugin.name);
        let full = |query: &String| {
            if query.starts_with(&format!("{prefix}:")) {
                query.clone()
            } else {
                format!("{prefix}:{query}")
            }
        };
        self.keys(
            &queries.iter().map(full).collect::<Vec<_>>(),
            Copies::Winner,
        )
    }

    fn find_archived(&self, query: &str) -> Result<&Archived> {
        let archive = &self.inputs.archive;
        let by = |fits: &dyn Fn(&Archived) -> bool| {
            Some(archive.iter().filter(|item| fits(item)).collect::<Vec<_>>())
                .filter(|found| !found.is_empty())
        };
        let named = |item: &Archived, name: &str| {
            query == name || query == format!("{}/{name}", item.candidate.scope.as_str())
        };
        let found =
            by(&|item| named(item, &item.candidate.name) || named(item, &leaf(&item.entry)))
                .or_else(|| by(&|item| self.is_at(&item.candidate, query)));
        match found.as_deref() {
            Some([one]) => Ok(one),
            Some(several) => {
                Err(self.ambiguous(query, several.iter().map(|item| &*item.candidate)))
            }
            None => Err(not_found(
                format!("nothing named {query} is in the archive"),
                query,
                archive.iter().map(|item| item.candidate.name.as_str()),
                "list --archived",
            )),
        }
    }

    /// A plugin's id, from that id, its entry's name or its skills' prefix.
    pub fn find_plugin(&self, query: &str) -> Result<String> {
        let plugins = &self.setup().plugins;
        let fits = |plugin: &&Plugin| {
            plugin.id == query || plugin.name == query || plugin.id.split('@').next() == Some(query)
        };
        let built_in = FACTS
            .bundled
            .iter()
            .find(|bundled| bundled.name == query || bundled.plugin.as_deref() == Some(query))
            .and_then(|bundled| bundled.plugin.clone());
        match plugins.iter().filter(fits).collect::<Vec<_>>().as_slice() {
            [] => built_in.ok_or_else(|| {
                not_found(
                    format!("no plugin is named {query}"),
                    query,
                    plugins.iter().map(|plugin| plugin.name.as_str()),
                    "list --scope plugin",
                )
            }),
            [one] => Ok(one.id.clone()),
            several => Err(refuse(
                format!(
                    "{query} fits {}",
                    some_of(several.iter().map(|plugin| &plugin.id))
                ),
                "Name one with its marketplace.",
            )),
        }
    }

    fn is_at(&self, candidate: &Candidate, query: &str) -> bool {
        let asked = self.env().locate(query);
        // The last part may be a link, and means the link itself.
        let settled = |path: &Path| real(parent(path)).join(leaf(path));
        let is_entry = |entry: &Path, asked: &Path| {
            entry.file_name() == asked.file_name() && settled(entry) == settled(asked)
        };
        let is_file = candidate
            .path
            .as_ref()
            .is_some_and(|path| path.file_name() == asked.file_name());
        candidate.entry.as_ref().is_some_and(|entry| {
            is_entry(entry, &asked) || (is_file && is_entry(entry, parent(&asked)))
        })
    }

    fn ambiguous<'a>(
        &self,
        query: &str,
        copies: impl Iterator<Item = &'a Candidate>,
    ) -> anyhow::Error {
        let line = |copy: &Candidate| {
            format!(
                "\n  {}/{}  {}",
                copy.scope.as_str(),
                copy.name,
                copy.entry
                    .as_ref()
                    .map(|entry| self.env().show(entry))
                    .unwrap_or_default()
            )
        };
        refuse(
            format!(
                "{query} fits more than one:{}",
                copies.map(line).collect::<String>()
            ),
            "Name one by scope/name, or by its path.",
        )
    }

    fn unknown(&self, query: &str) -> anyhow::Error {
        let message = format!("no skill here is named {query}");
        if self
            .inputs
            .archive
            .iter()
            .any(|item| item.candidate.name == query)
        {
            return refuse(
                message,
                format!("It is archived. `skillshelf restore {query}` brings it back."),
            );
        }
        match self
            .inputs
            .elsewhere
            .iter()
            .find(|other| other.name == query)
            .and_then(|other| other.project())
        {
            Some(project) => refuse(
                message,
                format!(
                    "Another project has it: add -C {}.",
                    self.env().show(project)
                ),
            ),
            None => not_found(
                message,
                query.rsplit('/').next().unwrap_or(query),
                self.rows.iter().map(Row::name),
                "list",
            ),
        }
    }
}

fn distinct(keys: impl Iterator<Item = Result<SkillKey>>) -> Result<Vec<SkillKey>> {
    Ok(keys
        .collect::<Result<indexmap::IndexSet<SkillKey>>>()?
        .into_iter()
        .collect())
}

fn not_found<'a>(
    message: String,
    query: &str,
    known: impl Iterator<Item = &'a str>,
    command: &str,
) -> anyhow::Error {
    match nearest(query, known).as_slice() {
        [] => refuse(
            message,
            format!("`skillshelf {command}` shows what there is."),
        ),
        near => refuse(message, format!("Did you mean {}?", near.join(" or "))),
    }
}

/// Up to three names that are close to `query`, the closest first.
pub fn nearest<'a>(query: &str, known: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let query = query.to_lowercase();
    let likeness = |name: &str| {
        strsim::normalized_damerau_levenshtein(&query, &name.to_lowercase()).max(
            if query.len() > 2 && name.contains(&query) {
                0.6
            } else {
                0.0
            },
        )
    };
    let mut near: Vec<(f64, &str)> = known
        .map(|name| (likeness(name), name))
        .filter(|(likeness, _)| *likeness >= 0.6)
        .collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    near.dedup();
    near.into_iter().take(3).map(|(_, name)| name).collect()
}
