//! Moving and renaming from the screen: on the Shelf tab, and as the fix of a finding.

use super::action::Action;
use super::command::Command;
use super::overlay::prompt::Prompt;
use super::worker::jobs::Job;
use crate::features::check::{Finding, Rearrangement};
use crate::features::moving::Relocation;
use crate::features::plan::targets::Operation;
use crate::shelf::Row;
use crate::skill::candidate::{Kind, Scope};
use crate::skill::key::SkillKey;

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
    Command::submit(Job::Move { relocation, diff })
}
