//! Which skills `list` shows, and which `index` offers.

use super::{Row, Shelf};
use crate::agent::claude::precedence::Status;
use crate::change::archive::Archived;
use crate::skill::candidate::Scope;
use crate::skill::document::Document;
use std::collections::{BTreeSet, HashSet};
use std::path::Path;

/// Each field that is set narrows the list.
pub struct Selection {
    pub scope: Option<Scope>,
    pub only_unused: bool,
    pub only_kept: bool,
    pub only_new: bool,
}

impl Selection {
    pub fn includes(&self, row: &Row) -> bool {
        self.includes_scope(row.candidate.scope)
            && (row.is_waste() || !self.only_unused)
            && (row.is_new || !self.only_new)
            && (row.kept || !self.only_kept)
    }

    /// An archived skill is neither unused nor kept, so only the scope counts.
    pub fn includes_archived(&self, item: &Archived) -> bool {
        self.includes_scope(item.candidate.scope)
    }

    fn includes_scope(&self, scope: Scope) -> bool {
        self.scope.is_none_or(|wanted| wanted == scope)
    }
}

/// A row with the shelf that it is on, in a list that spans projects.
pub struct ListedRow<'a> {
    pub shelf: &'a Shelf,
    pub row: &'a Row,
    /// Its project, if it is not on this folder's shelf.
    pub other_project: Option<&'a Path>,
}

/// A skill as an agent with no skill support is told of it.
pub struct IndexEntry<'a> {
    pub name: &'a str,
    pub path: &'a Path,
    pub doc: &'a Document,
}

impl Shelf {
    /// The other projects in the history that have skills of their own.
    pub fn other_projects(&self) -> BTreeSet<&Path> {
        let skills = self.inputs.elsewhere.iter();
        skills.filter_map(|skill| skill.project()).collect()
    }

    /// This shelf's rows, and then the rows that only the shelves of `other_projects` have.
    ///
    /// Each shelf repeats the user's skills, and nested projects repeat those of the project around
    /// them. Every skill is listed once, from the first shelf that has it.
    pub fn rows_with<'a>(&'a self, others: &'a [Shelf]) -> Vec<ListedRow<'a>> {
        let own_rows = self.rows.iter().map(|row| ListedRow {
            shelf: self,
            row,
            other_project: None,
        });
        let mut rows: Vec<_> = own_rows.collect();
        let elsewhere = self.inputs.elsewhere.iter();
        let mut not_yet_listed: HashSet<_> = elsewhere.map(|skill| &skill.path).collect();
        for shelf in others {
            for row in shelf.skills() {
                if not_yet_listed.remove(&row.candidate.path) {
                    rows.push(ListedRow {
                        shelf,
                        row,
                        other_project: row.candidate.project(),
                    });
                }
            }
        }
        rows
    }

    /// The skills to offer to other models. What the user keeps from Claude Code's model is kept
    /// from them too.
    pub fn index(&self) -> Vec<IndexEntry<'_>> {
        let mut entries = Vec::new();
        for row in self.skills() {
            let candidate = &row.candidate;
            let (Some(path), Some(doc)) = (&candidate.path, &candidate.doc) else {
                continue;
            };
            let is_offered = match row.outcome.status {
                Status::Dormant => !candidate.hidden_from_model(),
                status => status.in_listing(),
            };
            if is_offered {
                let name = row.name();
                entries.push(IndexEntry { name, path, doc });
            }
        }
        entries
    }
}
