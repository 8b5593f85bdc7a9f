//! The orders of the list.

use super::Row;

use super::pack_totals::PackTotals;
use crate::skill::candidate::Scope;
use crate::time::Time;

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
    /// The order that the sort key on the screen goes to from this one.
    pub fn next(self) -> Sort {
        match self {
            Sort::Waste => Sort::Cost,
            Sort::Cost => Sort::Least,
            Sort::Least => Sort::Most,
            Sort::Most => Sort::Never,
            Sort::Never => Sort::Recent,
            Sort::Recent => Sort::Arrival,
            Sort::Arrival => Sort::Name,
            Sort::Name => Sort::Waste,
        }
    }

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
