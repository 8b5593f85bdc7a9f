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
    /// The order that the sort key on the screen goes to from this one.
    pub fn next(self) -> Sort {
        match self {
            Sort::Waste => Sort::Cost,
            Sort::Cost => Sort::Least,
            Sort::Least => Sort::Most,
            Sort::Most => Sort::Never,
            Sort::Never => Sort::Recent,
            Sort::Recent => Sort::Name,
            Sort::Name => Sort::Waste,
        }
    }

    /// The row with the least key comes first. Ties go by name, then by scope.
    pub fn key(self, row: &Row) -> impl Ord {
        let comes_after_waste = self == Sort::Waste && !row.is_waste();
        (
            comes_after_waste,
            self.figure(row),
            row.collation.as_slice(),
            row.candidate.scope,
        )
    }

    /// What this order sorts by, negated where the greatest comes first.
    fn figure(self, row: &Row) -> i64 {
        // No time is before this one, and it can be negated.
        const NEVER: i64 = -i64::MAX;
        let last_use = row.last.map_or(NEVER, |last| last.0);
        match self {
            // A dropped description costs nothing now, but takes its room back as soon as it can.
            Sort::Waste if row.is_undecided() => -(row.full.tokens as i64),
            Sort::Waste | Sort::Cost => -(row.cost.tokens as i64),
            Sort::Least => row.uses.total() as i64,
            Sort::Most => -(row.uses.total() as i64),
            Sort::Never => last_use,
            Sort::Recent => -last_use,
            Sort::Name => 0,
        }
    }
}
