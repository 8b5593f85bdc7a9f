//! The card of a skill that is not part of a plugin.

use super::{Card, CardReason, Choice, Priority, StateLock};
use crate::agent::claude::settings::{OVERRIDES, SettingsLevel};
use crate::plan::{Tie, default_level};
use crate::shelf::Row;
use crate::shelf::pointers::Pointer;
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::verdict::MIN_SESSIONS;
use crate::skill::candidate::Scope;
use crate::skill::identity::Identity;

/// What can be done to a skill without breaking something that works.
struct AllowedChanges {
    /// The first thing in use that names it.
    needed_by: Option<Pointer>,
    state_lock: Option<StateLock>,
    tie: Option<Tie>,
    is_own: bool,
}

impl AllowedChanges {
    fn of(shelf: &SurveyedShelf, row: &Row) -> AllowedChanges {
        AllowedChanges {
            needed_by: needed_by(shelf, row),
            state_lock: state_lock(shelf, row),
            tie: Tie::of(shelf, row),
            is_own: row.candidate.is_own(),
        }
    }

    /// Whether the model can do without it.
    fn can_hide(&self) -> bool {
        self.state_lock.is_none() && self.needed_by.is_none()
    }

    fn can_move(&self) -> bool {
        self.is_own && self.tie.is_none() && self.needed_by.is_none()
    }
}

pub fn needed_by(shelf: &SurveyedShelf, row: &Row) -> Option<Pointer> {
    let pointers = shelf.pointers(row);
    pointers.into_iter().find(|pointer| pointer.binding)
}

fn state_lock(shelf: &SurveyedShelf, row: &Row) -> Option<StateLock> {
    for other in shelf.namesakes(row) {
        let may_be_in_use =
            other.outcome.status.is_live() && other.last.is_some() && !other.is_unused_in_claude();
        if other.kept || may_be_in_use {
            return Some(StateLock::SharedWith(other.id()));
        }
    }
    let policy = shelf.setup().settings.managed(&[OVERRIDES, row.name()]);
    policy.map(|_| StateLock::Managed)
}

pub fn cards(shelf: &SurveyedShelf) -> Vec<Card> {
    let sessions_here = recent_sessions_here(shelf);
    shelf
        .rows
        .iter()
        .filter(|row| row.is_undecided() && row.candidate.plugin.is_none())
        .filter_map(|row| card(shelf, row, sessions_here))
        .collect()
}

fn recent_sessions_here(shelf: &SurveyedShelf) -> usize {
    let history = &shelf.inputs.history;
    let since = shelf.inputs.window();
    let project = shelf.setup().main_checkout();
    history
        .sessions
        .iter()
        .filter(|session| session.last >= since && history.places[session.place].project == project)
        .count()
}

fn card(shelf: &SurveyedShelf, row: &Row, sessions_here: usize) -> Option<Card> {
    let allowed;
    let reason;
    if row.is_used_only_by_others() {
        allowed = AllowedChanges::of(shelf, row);
        reason = reason_for_used_by_others(row, &allowed)?;
    } else if row.is_in_use() {
        reason = narrow_use(shelf, row, sessions_here)?;
        allowed = AllowedChanges::of(shelf, row);
        if !allowed.can_hide() {
            return None;
        }
    } else {
        allowed = AllowedChanges::of(shelf, row);
        reason = reason_for_idle(row, &allowed);
    }
    let suggestion = reason.suggestion().map(|choice| possible_for(row, choice));
    let priority = if row.is_unused() {
        Priority::Unused
    } else if suggestion.is_some() {
        Priority::Suggested
    } else {
        Priority::Other
    };
    Some(Card {
        title: row.name().to_owned(),
        keys: vec![row.key.clone()],
        plugin: None,
        copies: Vec::new(),
        choices: choices(row, &allowed, &reason),
        suggestion,
        reason,
        level: level_sparing_other_projects(shelf, row),
        priority,
        tokens: row.full.tokens,
    })
}

/// User-only saves as much as off and can still be typed, unless the skill is closed to the user.
fn possible_for(row: &Row, choice: Choice) -> Choice {
    if row.candidate.user_invocable() {
        return choice;
    }
    // `sync` takes a skill that is off away from the other agents.
    let may_be_needed = row.is_used_only_by_others() || row.unread_agent.is_some();
    match choice {
        Choice::UserOnly if may_be_needed => Choice::NameOnly,
        Choice::UserOnly => Choice::Off,
        Choice::UserOnlyHere => Choice::OffHere,
        other => other,
    }
}

/// A skill in use gets a card only if the model, in this project, is known not to need it.
fn narrow_use(shelf: &SurveyedShelf, row: &Row, sessions_here: usize) -> Option<CardReason> {
    let uses = &row.uses;
    let lack = row.evidence.lack(shelf.covered, shelf.inputs.window());
    // A use that only Claude Code's counter knows says nothing of who ran it, or where.
    let has_unrecorded_use = row.last != uses.last;
    if lack.is_some() || has_unrecorded_use || row.offer.mostly_undescribed() {
        return None;
    }
    if row.candidate.scope == Scope::User && sessions_here >= MIN_SESSIONS {
        let here = shelf.setup().main_checkout();
        if !uses
            .projects
            .keys()
            .any(|project| project.starts_with(&here))
        {
            return Some(CardReason::UsedOnlyElsewhere);
        }
    }
    if uses.user == uses.total() && row.candidate.user_invocable() {
        return Some(CardReason::OnlyTyped);
    }
    None
}

/// `None` unless Claude Code is known to do without it, and its state there can change.
fn reason_for_used_by_others(row: &Row, allowed: &AllowedChanges) -> Option<CardReason> {
    if !row.is_unused_in_claude() || allowed.state_lock.is_some() {
        return None;
    }
    match &allowed.needed_by {
        Some(pointer) => Some(CardReason::Needed(pointer.clone())),
        None => Some(CardReason::UsedOnlyByOthers),
    }
}

fn reason_for_idle(row: &Row, allowed: &AllowedChanges) -> CardReason {
    if !row.is_unused_in_claude() {
        return CardReason::ThinEvidence;
    }
    let never_described = row.offer.mostly_undescribed();
    if let Some(lock) = &allowed.state_lock {
        if allowed.can_move() && !never_described {
            return CardReason::OtherCopyWorks;
        }
        return CardReason::StateLocked(lock.clone());
    }
    if let Some(pointer) = &allowed.needed_by {
        CardReason::Needed(pointer.clone())
    } else if never_described {
        CardReason::NeverDescribed
    } else if !allowed.is_own {
        CardReason::NotArchivable
    } else if let Some(tie) = allowed.tie {
        CardReason::Tied(tie)
    } else {
        CardReason::SafeToArchive
    }
}

/// From the gentlest to the harshest.
fn choices(row: &Row, allowed: &AllowedChanges, reason: &CardReason) -> Vec<Choice> {
    let mut choices = vec![Choice::Keep];
    if allowed.state_lock.is_none() {
        choices.push(Choice::NameOnly);
    }
    if allowed.can_hide() && row.candidate.user_invocable() {
        choices.push(Choice::UserOnly);
    }
    if matches!(reason, CardReason::UsedOnlyElsewhere) {
        if row.candidate.user_invocable() {
            choices.push(Choice::UserOnlyHere);
        }
        choices.push(Choice::OffHere);
    }
    if row.is_in_use() {
        return choices;
    }
    if allowed.can_hide() {
        choices.push(Choice::Off);
    }
    if allowed.can_move() {
        choices.extend([Choice::Archive, Choice::Remove]);
    }
    choices
}

/// The local level, if a state in the user's settings would reach a copy that another project uses.
fn level_sparing_other_projects(shelf: &SurveyedShelf, row: &Row) -> Option<SettingsLevel> {
    if default_level(shelf, row) != SettingsLevel::User {
        return None;
    }
    for other in shelf.elsewhere_named(row.name()) {
        if shelf.credits.tally(&Identity::of(other)).total() > 0 {
            return Some(SettingsLevel::Local);
        }
    }
    None
}
