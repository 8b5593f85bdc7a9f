//! `group` and `focus`.

use crate::features::command::Session;
use crate::features::command::args::{WriteOptions, example};
use crate::features::command::lookup::lookup;
use crate::features::command::output::Column::{Left, Right};
use crate::features::command::output::Output;
use crate::features::plan::Request;
use crate::shelf::Shelf;
use crate::shelf::focus::{FocusReport, Wanted};
use crate::shelf::lookup::{Copies, Group, literal};
use crate::words::{some_of, thousands, tokens};
use anyhow::Result;
use clap::Subcommand;
use serde::Serialize;

/// List, make and change your own groups of skills, which @name then stands for
#[derive(clap::Args)]
#[command(after_help = example!("group", "group add web deploy 'seo-*'", "group remove web deploy"))]
pub struct GroupArgs {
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

pub fn group(session: &Session, args: GroupArgs) -> Result<Output> {
    match args.edit {
        None => list_groups(session),
        Some(Edit::Add {
            name,
            selectors,
            write,
        }) => session.change(write, |_, shelf| {
            let selectors = lookup(shelf).lasting_selectors(&selectors)?;
            Ok(Request::new(move |draft| {
                draft.add_to_group(&name, &selectors)
            }))
        }),
        Some(Edit::Remove {
            name,
            selectors,
            write,
        }) => session.change(write, |_, shelf| Ok(removal(shelf, name, selectors))),
    }
}

/// A member may name a skill that is not here, so a selector that fits nothing is no error yet.
fn removal(shelf: &Shelf, group: String, mut selectors: Vec<String>) -> Request {
    if selectors.is_empty() {
        return Request::new(move |draft| draft.delete_group(&group));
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
    Request::new(move |draft| draft.remove_from_group(&group, &selectors))
}

fn list_groups(session: &Session) -> Result<Output> {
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
    out.with_json(GroupsJson { groups })
}

fn cells(group: &Group<'_>) -> [String; 4] {
    [
        group.name.to_owned(),
        thousands(group.skills.len()),
        tokens(group.tokens),
        group.members.join(", "),
    ]
}

/// List only these skills in this project. Your others can still be typed
#[derive(clap::Args)]
#[command(after_help = example!("focus @web deploy", "focus --used --dry-run", "focus --clear"))]
pub struct FocusArgs {
    /// Names, globs, @pack or @group. With none and no flag, it shows the focus
    #[arg(value_name = "SKILL")]
    selectors: Vec<String>,
    /// Select the skills that have been used in this project
    #[arg(long)]
    used: bool,
    /// Take back what focus has set here
    #[arg(long, conflicts_with_all = ["selectors", "used"])]
    clear: bool,
    #[command(flatten)]
    write: WriteOptions,
}

pub fn focus(session: &Session, args: FocusArgs) -> Result<Output> {
    if args.clear {
        return session.change(args.write, |_, _| {
            Ok(Request::new(|draft| draft.clear_focus()))
        });
    }
    if args.selectors.is_empty() && !args.used {
        return show_focus(session, args.write);
    }
    session.change(args.write, |_, shelf| {
        let wanted = Wanted {
            selectors: lookup(shelf).lasting_selectors(&args.selectors)?,
            used: args.used,
        };
        Ok(Request::new(move |draft| draft.focus(&wanted)))
    })
}

fn show_focus(session: &Session, write: WriteOptions) -> Result<Output> {
    let report = session.scan_for(write)?.shelf().focus_report();
    let mut out = Output::default();
    match &report {
        Some(report) => out.lines(report.lines()),
        None => out.line(
            "This project has no focus. `skillshelf focus SKILL…` or `focus --used` sets one.",
        ),
    }
    out.with_json(FocusJson { focus: report })
}

#[derive(Serialize)]
struct GroupsJson<'a> {
    groups: Vec<Group<'a>>,
}

#[derive(Serialize)]
struct FocusJson {
    focus: Option<FocusReport>,
}
