//! Finds the skills that globs, packs and groups stand for.

use super::selector::{Selector, glob_fits, is_pattern, literal, pack_word};
use super::{Copies, Lookup, refusals};
use crate::change::archive::Archived;
use crate::config::Groups;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Candidate;
use crate::skill::identity::SkillKey;
use anyhow::Result;
use globset::GlobMatcher;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// A row that the user has asked for.
#[derive(Clone, Copy)]
pub struct Pick<'a> {
    pub row: &'a Row,
    /// Whether it was named by itself, and not only as one of many.
    pub is_named: bool,
}

impl<'a> Lookup<'a> {
    /// Whether `query` is to be read as a glob or an `@name`. A skill of that very name comes first.
    pub fn is_pattern(self, query: &str) -> bool {
        is_pattern(query) && self.matching_rows(query).is_empty()
    }

    /// The rows that `queries` stand for, each once. Fails if one of them fits nothing.
    pub fn pick(self, queries: &[String], copies: Copies) -> Result<Vec<Pick<'a>>> {
        let mut picks = IndexMap::new();
        for query in queries {
            if self.is_pattern(query) {
                for row in self.shelf.rows_of_pattern(query)? {
                    let is_named = false;
                    picks.entry(&row.key).or_insert(Pick { row, is_named });
                }
            } else if let rows @ [_, _, ..] = &self.matching_rows(query)[..]
                && copies == Copies::Winner
                && !self.shelf.agent().has_one_winner()
            {
                // Another agent may switch the copies of a name one by one, so each is picked.
                for &row in rows {
                    let is_named = true;
                    picks.insert(&row.key, Pick { row, is_named });
                }
            } else {
                let row = self.find(query, copies)?;
                let is_named = true;
                picks.insert(&row.key, Pick { row, is_named });
            }
        }
        Ok(picks.into_values().collect())
    }

    /// The archived skills that `queries` stand for, or all if there is no query.
    pub fn archived(self, queries: &[String]) -> Result<Vec<&'a Archived>> {
        let archive = &self.shelf.inputs.archive;
        if queries.is_empty() {
            return Ok(archive.iter().collect());
        }
        let mut items = IndexMap::new();
        for query in queries {
            let mut found = self.matching_archived(query);
            found.extend(self.shelf.select_archived(&self.shelf.selector(query)));
            if found.is_empty() {
                let names = archive.iter().map(|item| item.candidate.name.as_str());
                return Err(refusals::unmatched(query, "archived skill", names));
            }
            items.extend(found.into_iter().map(|item| (&item.entry, item)));
        }
        Ok(items.into_values().collect())
    }

    /// `queries` in a form that can be stored: a path or a short name becomes the skill's name.
    /// Fails if one of them fits nothing.
    pub fn lasting_selectors(self, queries: &[String]) -> Result<Vec<String>> {
        let mut selectors = Vec::new();
        for query in queries {
            if self.is_pattern(query) {
                self.shelf.rows_of_pattern(query)?;
                selectors.push(query.clone());
                continue;
            }
            let row = self.find(query, Copies::Winner)?;
            if *query == row.id() {
                selectors.push(literal(&row.id()));
            } else {
                selectors.push(literal(row.name()));
            }
        }
        Ok(selectors)
    }
}

impl Shelf {
    pub fn selector(&self, query: &str) -> Selector {
        Selector::new(query, &self.inputs.config.groups)
    }

    /// The rows that `selector` stands for, in the shelf's order. What it names in vain is passed over.
    pub fn select(&self, selector: &Selector) -> Vec<&Row> {
        let mut rows = Vec::new();
        for name in &selector.names {
            rows.extend(self.lookup().matching_rows(name));
        }
        for glob in &selector.globs {
            rows.extend(self.rows_of_glob(glob));
        }
        // A skill also answers to Claude Code's name for it, so that one group serves every agent.
        if let Some(claude) = &self.inputs.claude {
            let keys = claude.select_keys(selector);
            let is_selected = |row: &&Row| {
                let in_claude = self.inputs.claude_row(&row.candidate);
                in_claude.is_some_and(|row| keys.contains(&row.key))
            };
            rows.extend(self.rows.iter().filter(is_selected));
        }
        if selector.has_packs() {
            let is_in_pack = |row: &&Row| {
                row.pack
                    .as_ref()
                    .is_some_and(|pack| selector.has_pack(pack))
            };
            rows.extend(self.rows.iter().filter(is_in_pack));
        }
        let positions = rows.iter().filter_map(|row| self.position(&row.key));
        let in_order = BTreeSet::from_iter(positions).into_iter();
        in_order.map(|position| &self.rows[position]).collect()
    }

    pub fn select_archived(&self, selector: &Selector) -> Vec<&Archived> {
        let archive = self.inputs.archive.iter();
        archive
            .filter(|item| self.fits_off_shelf(selector, &item.candidate))
            .collect()
    }

    /// The keys of what it stands for, on the shelf and in the archive.
    pub fn select_keys(&self, selector: &Selector) -> FxHashSet<SkillKey> {
        let rows = self.select(selector).into_iter();
        let mut keys: FxHashSet<SkillKey> = rows.map(|row| row.key.clone()).collect();
        let archived = self.select_archived(selector).into_iter();
        keys.extend(archived.map(|item| SkillKey::of(&item.candidate)));
        keys
    }

    /// For a skill in the archive or the trash.
    pub fn fits_off_shelf(&self, selector: &Selector, candidate: &Candidate) -> bool {
        let origin = self.inputs.origins.get(&SkillKey::of(candidate));
        selector.fits_candidate(candidate, origin.map(AsRef::as_ref))
    }

    /// Never empty.
    pub fn rows_of_pattern(&self, query: &str) -> Result<Vec<&Row>> {
        let rows = self.select(&self.selector(query));
        if rows.is_empty() {
            return Err(refusals::empty_pattern(self, query));
        }
        Ok(rows)
    }

    /// As with a name, a plugin's prefix may be left out where nothing fits without it.
    fn rows_of_glob(&self, glob: &GlobMatcher) -> Vec<&Row> {
        let fits = |row: &&Row| glob_fits(glob, row.candidate.scope.as_str(), row.name());
        let rows: Vec<&Row> = self.rows.iter().filter(fits).collect();
        if !rows.is_empty() {
            return rows;
        }
        let fits_short =
            |row: &&Row| row.is_from_plugin() && glob.is_match(row.candidate.name.short());
        self.skills().iter().filter(fits_short).collect()
    }

    /// Looks up without the disk, so a path fits only as it is spelled.
    pub fn lookup(&self) -> Lookup<'_> {
        Lookup {
            shelf: self,
            is_same_folder: |a, b| a == b,
        }
    }

    /// `@name` for each group and each pack that has something in the archive.
    pub fn archived_group_and_pack_words(&self) -> BTreeSet<String> {
        let mut words = self.group_and_pack_words();
        let origins = self.inputs.origins.values();
        words.extend(origins.map(|pack| format!("@{}", pack_word(&pack.name))));
        words.retain(|word| !self.select_archived(&self.selector(word)).is_empty());
        words
    }

    /// `@name` for each group and each pack.
    pub fn group_and_pack_words(&self) -> BTreeSet<String> {
        let groups = self.inputs.config.groups.keys().cloned();
        let packs = self.rows.iter().filter_map(|row| row.pack.as_ref());
        let packs = packs.map(|pack| pack_word(&pack.name));
        groups.chain(packs).map(|name| format!("@{name}")).collect()
    }
}

/// `queries`, with each pattern replaced by the `known` names that it fits. This is for skills that
/// are not installed yet, and `what` is one of them in the error.
pub fn expand(
    queries: &[String],
    known: &[&str],
    groups: &Groups,
    what: &str,
) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for query in queries {
        // To the `skills` installer, and so to `install`, a lone star is the same as no name.
        if !is_pattern(query) || query == "*" {
            names.push(query.clone());
            continue;
        }
        let selector = Selector::new(query, groups);
        let found: Vec<_> = known
            .iter()
            .filter(|name| selector.fits_name(name))
            .collect();
        if found.is_empty() {
            return Err(refusals::unmatched(query, what, known.iter().copied()));
        }
        names.extend(found.into_iter().map(|name| (*name).to_owned()));
    }
    Ok(names)
}
