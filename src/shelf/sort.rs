//! The orders of the list.

use super::Row;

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
    pub const ALL: [Sort; 7] = [
        Sort::Waste,
        Sort::Cost,
        Sort::Least,
        Sort::Most,
        Sort::Never,
        Sort::Recent,
        Sort::Name,
    ];

    pub fn next(self) -> Sort {
        Sort::ALL[(self as usize + 1) % Sort::ALL.len()]
    }

    pub fn label(self) -> &'static str {
        [
            "waste",
            "cost",
            "least used",
            "most used",
            "never used",
            "recently used",
            "name",
        ][self as usize]
    }

    /// The row with the least key comes first.
    pub fn key(self, row: &Row) -> impl Ord {
        // No time is before this one, and it can be negated.
        let last = row.last.map_or(-i64::MAX, |last| last.0);
        let tokens = if self == Sort::Waste && row.is_undecided() {
            row.full.tokens
        } else {
            row.cost.tokens
        };
        let figure = match self {
            Sort::Waste | Sort::Cost => -(tokens as i64),
            Sort::Least => row.uses.total() as i64,
            Sort::Most => -(row.uses.total() as i64),
            Sort::Never => last,
            Sort::Recent => -last,
            Sort::Name => 0,
        };
        (
            self == Sort::Waste && !row.is_waste(),
            figure,
            row.collation.as_slice(),
            row.candidate.scope,
        )
    }
}
