//! `group`: lists, makes and changes the groups in the config.

use crate::app::lookup::lookup;
use crate::cli::args::WriteOptions;
use crate::cli::output::Column::{Left, Right};
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::plan::{ArrangeRequest, Request};
use crate::present::json::arrange::GroupsJson;
use crate::shelf::Shelf;
use crate::shelf::lookup::{Copies, Group, literal};
use crate::words::{some_of, thousands, tokens};
use anyhow::Result;
use clap::Subcommand;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    edit: Option<Edit>,
}

#[derive(Subcommand)]
enum Edit {
    /// Put skills into a group, which is made if it is new
    Add {
        /// The group
        #[arg(value_name = "GROUP")]
        name: String,
        /// Names, globs, @pack or @group. A glob or a pack also takes in skills that come later
        #[arg(required = true, value_name = "SKILL")]
        selectors: Vec<String>,
        #[command(flatten)]
        write: WriteOptions,
    },
    /// Take skills out of a group, or delete the group. The skills themselves stay
    Remove {
        /// The group
        #[arg(value_name = "GROUP")]
        name: String,
        /// What to take out. With none, the group is deleted
        #[arg(value_name = "SKILL")]
        selectors: Vec<String>,
        #[command(flatten)]
        write: WriteOptions,
    },
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    match args.edit {
        None => list(session),
        Some(Edit::Add {
            name,
            selectors,
            write,
        }) => session.change(write, |shelf| {
            let selectors = lookup(shelf).lasting_selectors(&selectors)?;
            Ok(Request::Arrange(ArrangeRequest::AddToGroup {
                group: name,
                selectors,
            }))
        }),
        Some(Edit::Remove {
            name,
            selectors,
            write,
        }) => session.change(write, |shelf| {
            Ok(Request::Arrange(removal(shelf, name, selectors)))
        }),
    }
}

/// A member may name a skill that is not here, so a selector that fits nothing is no error yet.
fn removal(shelf: &Shelf, group: String, mut selectors: Vec<String>) -> ArrangeRequest {
    if selectors.is_empty() {
        return ArrangeRequest::DeleteGroup(group);
    }
    let members = shelf
        .inputs
        .config
        .groups
        .get(group.trim_start_matches('@'));
    for selector in &mut selectors {
        // Only the disk knows where a path through a link leads.
        let needs_disk = shelf.lookup().find(selector, Copies::Winner).is_err();
        if needs_disk && let Ok(row) = lookup(shelf).find(selector, Copies::Winner) {
            *selector = row.id();
        }
        if !lookup(shelf).is_pattern(selector) && !members.is_some_and(|it| it.contains(selector)) {
            *selector = literal(selector);
        }
    }
    ArrangeRequest::RemoveFromGroup { group, selectors }
}

fn list(session: &Session) -> Result<Output> {
    let shelf = session.scan()?.shelf();
    let groups = shelf.groups();
    let mut out = Output::default();
    if groups.is_empty() {
        out.line("There is no group yet. `skillshelf group add NAME SKILL…` makes one.");
    } else {
        let columns = [
            Left("Group"),
            Right("Skills"),
            Right("Tokens"),
            Left("Holds"),
        ];
        out.table(columns, groups.iter().map(cells));
    }
    for group in &groups {
        if !group.missing.is_empty() {
            out.line(format!(
                "In {}, but not here: {}.",
                group.name,
                some_of(&group.missing)
            ));
        }
    }
    out.with_json(GroupsJson::new(&groups))
}

fn cells(group: &Group<'_>) -> [String; 4] {
    [
        group.name.to_owned(),
        thousands(group.rows.len()),
        tokens(group.rows.iter().map(|row| row.cost.tokens).sum()),
        group.members.join(", "),
    ]
}
