//! Tables for what would otherwise be a scan of the whole shelf, once for each skill in a request.

use super::lookup::Membership;
use super::{Row, Shelf};
use crate::change::archive::Archived;
use crate::skill::candidate::Candidate;
use crate::skill::identity::SkillKey;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// Each value is a position in the rows, the archive or the other projects' skills.
#[derive(Debug, Default)]
pub(super) struct Index {
    rows_by_word: Words,
    rows_by_plugin: Words,
    row_by_entry: FxHashMap<PathBuf, usize>,
    archived_by_word: Words,
    archived_by_key: FxHashMap<SkillKey, usize>,
    archived_by_entry: FxHashMap<PathBuf, usize>,
    elsewhere_by_name: Words,
    /// Filled later, since it is found with the other tables.
    membership: OnceLock<Membership>,
}

#[derive(Debug, Default)]
struct Words(FxHashMap<String, Vec<usize>>);

impl Words {
    fn add(&mut self, word: &str, position: usize) {
        self.0.entry(word.to_owned()).or_default().push(position);
    }

    /// Under the names that a skill has by itself, and under the last part of its path.
    fn add_skill(&mut self, candidate: &Candidate, position: usize) {
        self.add(&candidate.name, position);
        self.add(candidate.name.short(), position);
        if let Some(name) = candidate.entry.as_deref().and_then(Path::file_name) {
            self.add(&name.to_string_lossy(), position);
        }
    }

    /// The `items` that have any of `words`, in their order and each once.
    fn find<'a, T>(&self, words: &[&str], items: &'a [T]) -> Vec<&'a T> {
        let lists = words.iter().filter_map(|word| self.0.get(*word));
        let mut positions: Vec<usize> = lists.flatten().copied().collect();
        positions.sort_unstable();
        positions.dedup();
        positions.into_iter().map(|at| &items[at]).collect()
    }
}

impl Index {
    fn of(shelf: &Shelf) -> Index {
        let mut index = Index::default();
        for (position, row) in shelf.rows.iter().enumerate() {
            index.add_row(row, position);
        }
        for (position, item) in shelf.inputs.archive.iter().enumerate() {
            index.archived_by_word.add_skill(&item.candidate, position);
            let key = SkillKey::of(&item.candidate);
            index.archived_by_key.entry(key).or_insert(position);
            index.archived_by_entry.insert(item.entry.clone(), position);
        }
        for (position, other) in shelf.inputs.elsewhere.iter().enumerate() {
            index.elsewhere_by_name.add(&other.name, position);
        }
        index
    }

    fn add_row(&mut self, row: &Row, position: usize) {
        self.rows_by_word.add_skill(&row.candidate, position);
        self.rows_by_word.add(row.name(), position);
        if let Some(alias) = &row.outcome.alias {
            self.rows_by_word.add(alias, position);
        }
        if let Some(id) = &row.candidate.plugin {
            self.rows_by_plugin.add(id, position);
        }
        if let Some(entry) = &row.candidate.entry {
            self.row_by_entry.entry(entry.clone()).or_insert(position);
        }
    }
}

impl Shelf {
    /// The first frame needs none of this, so it is built when it is first asked for.
    fn tables(&self) -> &Index {
        self.tables.get_or_init(|| Index::of(self))
    }

    pub(super) fn membership(&self) -> &OnceLock<Membership> {
        &self.tables().membership
    }

    /// The rows that have one of `words` as a name, alias or short name, or as their entry's name.
    pub(super) fn rows_going_by(&self, words: &[&str]) -> Vec<&Row> {
        self.tables().rows_by_word.find(words, &self.rows)
    }

    pub(super) fn archived_going_by(&self, words: &[&str]) -> Vec<&Archived> {
        let archive = &self.inputs.archive;
        self.tables().archived_by_word.find(words, archive)
    }

    pub fn plugin_rows<'a>(&'a self, id: &str) -> impl Iterator<Item = &'a Row> + use<'a> {
        let rows = self.tables().rows_by_plugin.find(&[id], &self.rows);
        rows.into_iter()
    }

    /// The row whose folder, file or link is at `entry`.
    pub fn row_at(&self, entry: &Path) -> Option<&Row> {
        Some(&self.rows[*self.tables().row_by_entry.get(entry)?])
    }

    pub fn archived(&self, key: &SkillKey) -> Option<&Archived> {
        Some(&self.inputs.archive[*self.tables().archived_by_key.get(key)?])
    }

    pub fn archived_at(&self, entry: &Path) -> Option<&Archived> {
        Some(&self.inputs.archive[*self.tables().archived_by_entry.get(entry)?])
    }

    /// Whether the archive holds a skill of this name.
    pub fn has_archived(&self, name: &str) -> bool {
        let items = self.archived_going_by(&[name]);
        items.iter().any(|item| item.candidate.name == name)
    }

    /// The other projects' skills and commands of this name.
    pub fn elsewhere_named<'a>(
        &'a self,
        name: &str,
    ) -> impl Iterator<Item = &'a Candidate> + use<'a> {
        let by_name = &self.tables().elsewhere_by_name;
        let found = by_name.find(&[name], &self.inputs.elsewhere);
        found.into_iter().map(AsRef::as_ref)
    }
}
