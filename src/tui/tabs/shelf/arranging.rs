//! The Shelf tab's actions on groups, on the project's focus, and on a skill's name and place.

use super::{ShelfItem, ShelfTab};
use crate::features::check::{Finding, Rearrangement};
use crate::features::moving::Relocation;
use crate::features::plan::Request;
use crate::features::plan::targets::Operation;
use crate::shelf::focus::Wanted;
use crate::shelf::lookup::{literal, pack_word};
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::{Kind, Scope};
use crate::skill::identity::SkillKey;
use crate::tui::action::{Action, Arrange, Command};
use crate::tui::message::Message;
use crate::tui::overlay::Prompt;
use crate::words::{count, some_of};
use indexmap::IndexSet;

impl ShelfTab {
    pub(super) fn can_arrange(&self, action: Arrange) -> bool {
        let shelf = self.shelf();
        match action {
            Arrange::AddToGroup | Arrange::FocusOnTargets => !self.target_rows().is_empty(),
            Arrange::RemoveFromGroup => !self.groups_of_targets().is_empty(),
            Arrange::ListGroups | Arrange::DeleteGroup => !shelf.inputs.config.groups.is_empty(),
            Arrange::FocusOnTyped => true,
            Arrange::FocusOnUsed => shelf.rows.iter().any(|row| row.uses.here > 0),
            Arrange::FocusAgain => shelf
                .focus_report()
                .is_some_and(|report| !report.newer.is_empty()),
            Arrange::ClearFocus => shelf.focus().is_some(),
        }
    }

    pub(super) fn arrange(&self, action: Arrange) -> Option<Command> {
        let shelf = self.shelf();
        Some(match action {
            Arrange::AddToGroup => self.ask_for_group_to_join(),
            Arrange::RemoveFromGroup => self.ask_for_group_to_leave(),
            Arrange::ListGroups => Command::Say(list_groups(shelf)),
            Arrange::DeleteGroup => {
                let known = some_of(shelf.inputs.config.groups.keys());
                let label = format!("Group to delete ({known})");
                Command::prompt(Prompt::new(label, |group| {
                    let group = group.to_owned();
                    Command::confirm(Request::new(move |draft| draft.delete_group(&group)))
                }))
            }
            Arrange::FocusOnTargets => focus(self.target_selectors(), false),
            Arrange::FocusOnTyped => self.ask_for_focus(),
            Arrange::FocusOnUsed => focus(Vec::new(), true),
            Arrange::FocusAgain => {
                let Wanted { selectors, used } = shelf.focus()?.wanted.clone();
                focus(selectors, used)
            }
            Arrange::ClearFocus => Command::confirm(Request::new(|draft| draft.clear_focus())),
        })
    }

    fn ask_for_group_to_join(&self) -> Command {
        let selectors = self.target_selectors();
        let known = &self.shelf().inputs.config.groups;
        let mut label = format!("Group for {}", count(self.target_rows().len(), "skill"));
        if !known.is_empty() {
            label += &format!(" (you have {})", some_of(known.keys()));
        }
        Command::prompt(Prompt::new(label, move |group| {
            let group = group.to_owned();
            let selectors = selectors.clone();
            Command::confirm(Request::new(move |draft| {
                draft.add_to_group(&group, &selectors)
            }))
        }))
    }

    fn ask_for_group_to_leave(&self) -> Command {
        let selectors = self.target_selectors();
        let leave = move |group: &str| {
            let group = group.to_owned();
            let selectors = selectors.clone();
            Command::confirm(Request::new(move |draft| {
                draft.remove_from_group(&group, &selectors)
            }))
        };
        let groups = self.groups_of_targets();
        if groups.len() == 1 {
            return leave(groups[0]);
        }
        let label = format!("Take out of which group ({})", some_of(groups));
        Command::prompt(Prompt::new(label, leave))
    }

    fn ask_for_focus(&self) -> Command {
        let shelf = self.items.shelf.clone();
        let label = "Focus on (names, globs, @pack, @group)";
        Command::prompt(Prompt::new(label, move |text| {
            let words: Vec<String> = text.split_whitespace().map(str::to_owned).collect();
            match shelf.lookup().lasting_selectors(&words) {
                Ok(selectors) => focus(selectors, false),
                Err(error) => Command::Say(Message::error(&error)),
            }
        }))
    }

    /// The marked skills by name, or what is under the cursor. A pack is named as one, so that it
    /// takes in the skills that it gains later.
    fn target_selectors(&self) -> Vec<String> {
        let rows = self.target_rows();
        if !self.list.has_marks()
            && let Some(ShelfItem::Pack(totals)) = self.selected()
        {
            let word = format!("@{}", pack_word(&totals.pack.name));
            // A group, or another pack, may have its name.
            let meant = self.shelf().select(&self.shelf().selector(&word));
            let is_in_pack = |row: &&Row| row.pack.as_ref() == Some(&totals.pack);
            if meant.len() == rows.len() && meant.iter().all(is_in_pack) {
                return vec![word];
            }
        }
        let names: IndexSet<&str> = rows.into_iter().map(Row::name).collect();
        names.into_iter().map(literal).collect()
    }

    fn groups_of_targets(&self) -> IndexSet<&String> {
        let rows = self.target_rows().into_iter();
        rows.flat_map(|row| self.shelf().groups_of(row)).collect()
    }
}

fn list_groups(shelf: &Shelf) -> Message {
    let groups = shelf.groups().into_iter();
    let sizes: Vec<String> = groups
        .map(|group| format!("@{} ({})", group.name, group.skills.len()))
        .collect();
    let hint = "The filter shows a group's skills: press / and type its name with the @.";
    Message::plain(format!("Your groups: {}.", sizes.join(", "))).with_notes(vec![hint.to_owned()])
}

fn focus(selectors: Vec<String>, used: bool) -> Command {
    let wanted = Wanted { selectors, used };
    Command::confirm(Request::new(move |draft| draft.focus(&wanted)))
}

/// Whether `action` is a move or a rename that would change this row.
pub fn applies(action: Action, row: &Row) -> bool {
    let candidate = &row.candidate;
    let changes_it = match action {
        Action::MoveTo(scope) => candidate.scope != scope || candidate.nested().is_some(),
        Action::AsSkill => candidate.kind == Kind::Command,
        _ => true,
    };
    changes_it && Operation::Move.check(row).is_ok()
}

pub fn move_to(row: &Row, scope: Scope) -> Command {
    let relocation = Relocation {
        to: Some(scope),
        ..Relocation::of(row.key.clone())
    };
    submit(relocation, None)
}

pub fn as_skill(row: &Row) -> Command {
    let relocation = Relocation {
        as_skill: true,
        ..Relocation::of(row.key.clone())
    };
    submit(relocation, None)
}

pub fn rename(row: &Row) -> Command {
    ask_for_name(&row.id(), row.key.clone(), &row.candidate.name, None)
}

pub fn mend(finding: &Finding, rearrangement: &Rearrangement) -> Command {
    let key = rearrangement.key.clone();
    let diff = finding.diff.clone();
    match &rearrangement.name {
        Some(name) => ask_for_name(&rearrangement.selector, key, name, diff),
        None => submit(Relocation::of(key), diff),
    }
}

fn ask_for_name(subject: &str, key: SkillKey, start: &str, diff: Option<String>) -> Command {
    let prompt = Prompt::new(format!("New name for {subject}"), move |name| {
        submit(Relocation::rename(key.clone(), name), diff.clone())
    });
    Command::prompt(prompt.starting_with(start))
}

fn submit(relocation: Relocation, diff: Option<String>) -> Command {
    Command::submit(move |worker| worker.relocate(&relocation, diff.as_deref()))
}
