//! The orders of the list.

use super::Row;
use crate::claude::text::collate;
use std::cmp::{Ordering, Reverse};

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
    /// By name
    Name,
}

impl Sort {
    pub const ALL: [Sort; 7] =
        [Sort::Waste, Sort::Cost, Sort::Least, Sort::Most, Sort::Never, Sort::Recent, Sort::Name];

    pub fn next(self) -> Sort {
        Sort::ALL[(self as usize + 1) % Sort::ALL.len()]
    }

    pub fn label(self) -> &'static str {
        ["waste", "cost", "least used", "most used", "never used", "recently used", "name"][self as usize]
    }

    pub fn compare(self, a: &Row, b: &Row) -> Ordering {
        let size = |row: &Row| Reverse(if row.is_undecided() { row.full.tokens } else { row.cost.tokens });
        let first = match self {
            Sort::Waste => b.is_waste().cmp(&a.is_waste()).then(size(a).cmp(&size(b))),
            Sort::Cost => b.cost.tokens.cmp(&a.cost.tokens),
            Sort::Least => a.uses.total().cmp(&b.uses.total()),
            Sort::Most => b.uses.total().cmp(&a.uses.total()),
            Sort::Never => a.last.cmp(&b.last),
            Sort::Recent => b.last.cmp(&a.last),
            Sort::Name => Ordering::Equal,
        };
        first.then_with(|| collate(a.name(), b.name())).then(a.candidate.scope.cmp(&b.candidate.scope))
    }
}
