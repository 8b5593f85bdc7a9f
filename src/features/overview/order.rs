//! Which skills a list shows, and in which order.

use crate::shelf::pack::PackTotals;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Scope;
use crate::time::Time;
use std::collections::{BTreeSet, HashSet};
use std::path::Path;

/// A row with the shelf that it is on, in a list that spans projects.
pub struct ListedRow<'a> {
    pub shelf: &'a Shelf,
    pub row: &'a Row,
    /// Its project, if it is not on this folder's shelf.
    pub other_project: Option<&'a Path>,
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
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Sort {
    /// Unused skills first, by the size of the full entry
    #[default]
    Waste,
    /// The dearest entry first
    Cost,
    /// The fewest uses first
    #[value(alias = "least-used")]
    Least,
    /// The most uses first
    #[value(alias = "most-used")]
    Most,
    /// Never used first, then the longest ago
    #[value(alias = "never-used")]
    Never,
    /// The latest use first
    #[value(aliases = ["recently", "recently-used"])]
    Recent,
    /// The latest to arrive first
    #[value(alias = "new")]
    Arrival,
    /// By name
    Name,
}

/// The least key comes first. The fields are compared in their order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct SortKey<'a> {
    comes_after_waste: bool,
    figure: i64,
    name: &'a [u8],
    scope: Option<Scope>,
}

impl Sort {
    pub fn key(self, row: &Row) -> SortKey<'_> {
        SortKey {
            comes_after_waste: self == Sort::Waste && !row.is_waste(),
            figure: self.figure(
                self.tokens(row),
                row.uses.total(),
                row.last,
                Some(row.evidence.since),
            ),
            name: row.collation(),
            scope: Some(row.candidate.scope),
        }
    }

    /// A pack stands among the skills as one skill with its totals would.
    pub fn pack_key(self, totals: &PackTotals) -> SortKey<'_> {
        SortKey {
            comes_after_waste: self == Sort::Waste && totals.waste == 0,
            figure: self.figure(totals.tokens, totals.uses, totals.last, totals.arrived),
            name: &totals.collation,
            scope: totals.scope,
        }
    }

    /// The size of a row, as this order sees it.
    fn tokens(self, row: &Row) -> usize {
        match self {
            // A dropped description costs nothing now, but takes its room back as soon as it can.
            Sort::Waste => row.wanted_tokens(),
            _ => row.cost.tokens,
        }
    }

    /// What this order sorts by, negated where the greatest comes first.
    fn figure(self, tokens: usize, uses: usize, last: Option<Time>, arrived: Option<Time>) -> i64 {
        // No time is before this one, and it can be negated.
        const NEVER: i64 = -i64::MAX;
        let last_use = last.map_or(NEVER, |last| last.0);
        match self {
            Sort::Waste | Sort::Cost => -(tokens as i64),
            Sort::Least => uses as i64,
            Sort::Most => -(uses as i64),
            Sort::Never => last_use,
            Sort::Recent => -last_use,
            Sort::Arrival => -arrived.map_or(NEVER, |at| at.0),
            Sort::Name => 0,
        }
    }
}
