//! The columns of the shelf, for `list` and the screen alike. A new one is one entry of `COLUMNS`.

use super::row::uses;
use crate::shelf::Shelf;
use crate::shelf::pack_totals::PackTotals;
use crate::shelf::selection::ListedRow;
use crate::words::{sparkline, tokens};

pub struct ShelfColumn {
    /// Its title in `list`, if it is there.
    pub in_list: Option<&'static str>,
    pub on_screen: Option<OnScreen>,
    pub kind: ColumnKind,
    /// The shelf is that of the current folder, which the row may not be on.
    pub of_row: fn(&Shelf, &ListedRow<'_>) -> String,
    pub of_pack: fn(&PackTotals) -> String,
}

#[derive(Clone, Copy)]
pub struct OnScreen {
    pub title: &'static str,
    pub width: usize,
    /// When there is too little room, the column with the lowest goes first.
    pub priority: u8,
}

/// `Text` and `Figure` are shown as they are. To the others the screen adds what only it knows,
/// such as folds, findings and unsaved states.
#[derive(Clone, Copy, PartialEq)]
pub enum ColumnKind {
    Text,
    Figure,
    Name,
    Problem,
    Origin,
    State,
    LastUse,
    Trend,
}

const fn screen(title: &'static str, width: usize, priority: u8) -> Option<OnScreen> {
    Some(OnScreen {
        title,
        width,
        priority,
    })
}

pub const COLUMNS: &[ShelfColumn] = &[
    ShelfColumn {
        in_list: Some("Name"),
        on_screen: screen("Name", 24, 9),
        kind: ColumnKind::Name,
        of_row: |_, listed| listed.row.called_name().to_owned(),
        of_pack: |totals| totals.pack.name.clone(),
    },
    ShelfColumn {
        in_list: None,
        on_screen: screen("", 1, 5),
        kind: ColumnKind::Problem,
        of_row: |_, _| String::new(),
        of_pack: |_| String::new(),
    },
    ShelfColumn {
        in_list: Some("From"),
        on_screen: screen("From", 8, 2),
        kind: ColumnKind::Origin,
        of_row: |shelf, listed| match listed.other_project {
            Some(project) => shelf.env().show(project),
            None => listed.row.candidate.scope.as_str().to_owned(),
        },
        of_pack: |totals| {
            totals
                .scope
                .map_or("mixed", |scope| scope.as_str())
                .to_owned()
        },
    },
    ShelfColumn {
        in_list: Some("State"),
        on_screen: screen("State", 9, 8),
        kind: ColumnKind::State,
        of_row: |_, listed| listed.row.standing(),
        of_pack: |_| String::new(),
    },
    ShelfColumn {
        in_list: Some("Tokens"),
        on_screen: screen("Tokens", 6, 7),
        kind: ColumnKind::Figure,
        of_row: |_, listed| listed.row.tokens(),
        of_pack: |totals| match totals.tokens {
            0 => "–".to_owned(),
            size => tokens(size),
        },
    },
    ShelfColumn {
        in_list: Some("Here"),
        on_screen: screen("Here", 4, 3),
        kind: ColumnKind::Figure,
        of_row: |shelf, listed| match listed.other_project {
            // A row of another project's shelf has that project for its "here".
            Some(_) => uses(shelf.credits.tally(&listed.row.identity).here),
            None => uses(listed.row.uses.here),
        },
        of_pack: |totals| uses(totals.uses_here),
    },
    ShelfColumn {
        in_list: Some("Uses"),
        on_screen: screen("Uses", 4, 4),
        kind: ColumnKind::Figure,
        of_row: |_, listed| uses(listed.row.uses.total()),
        of_pack: |totals| uses(totals.uses),
    },
    ShelfColumn {
        in_list: Some("Last used"),
        on_screen: screen("Last", 9, 6),
        kind: ColumnKind::LastUse,
        of_row: |shelf, listed| listed.row.ago(shelf.now()),
        of_pack: |_| String::new(),
    },
    ShelfColumn {
        in_list: None,
        on_screen: screen("12 weeks", 12, 1),
        kind: ColumnKind::Trend,
        of_row: |_, listed| sparkline(&listed.row.uses.weeks),
        of_pack: |totals| sparkline(&totals.weeks),
    },
    ShelfColumn {
        in_list: Some(""),
        on_screen: None,
        kind: ColumnKind::Text,
        of_row: |shelf, listed| shelf.remark(listed.row),
        of_pack: |_| String::new(),
    },
];
