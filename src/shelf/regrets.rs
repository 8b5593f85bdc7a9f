//! The skills that were asked for after they were turned down or archived, and are still so.
//!
//! A refused call counts if it is in the window, and later than all that shows the skill to have
//! been there or to be meant to stay down: the change in the journal, a listing that offered it,
//! and the user's word. So a skill that was turned down by hand is covered too.

use super::{Row, Shelf};
use crate::agent::AgentId;
use crate::agent::claude::settings::{OVERRIDES, PLUGINS, SettingsLevel};
use crate::agent::outcome::{State, Status};
use crate::agent::reason::Reason;
use crate::agent::transcript::Who;
use crate::change::archive::Archived;
use crate::skill::candidate::{Candidate, Scope};
use crate::skill::identity::{Identity, SkillKey};
use crate::store::step::Key;
use crate::time::Time;
use crate::usage::history::{History, Use};
use crate::words::{count, some_of};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::path::Path;

#[derive(Clone, Debug)]
pub struct Regret {
    /// Of its row, or of its item in the archive.
    pub key: SkillKey,
    pub identity: Identity,
    pub agent: AgentId,
    pub name: String,
    pub obstacle: Obstacle,
    pub calls: usize,
    pub last: Time,
}

/// Why the calls were refused.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    Off,
    /// The model called it, and only the user may.
    UserOnly,
    /// The plugin with this id is off.
    PluginOff(String),
    Archived,
}

/// A skill that is down, with the refused calls that may count.
struct Suspect<'a> {
    candidate: &'a Candidate,
    name: &'a str,
    obstacle: Obstacle,
    calls: Vec<&'a Use>,
}

/// The one that was asked for last comes first.
pub(super) fn find(shelf: &Shelf) -> Vec<Regret> {
    let history = &shelf.inputs.history;
    if history.failures.is_empty() {
        return Vec::new();
    }
    let on_shelf = shelf
        .skills()
        .iter()
        .filter_map(|row| turned_down(shelf, row));
    // Of several archived copies, the newest is the one that is missed.
    let archive = shelf.inputs.archive.iter().rev();
    let in_archive = archive.filter_map(|item| archived(shelf, item));
    let mut seen = FxHashSet::default();
    let mut suspects: Vec<Suspect<'_>> = on_shelf.chain(in_archive).collect();
    suspects.retain(|suspect| seen.insert(Identity::of(suspect.candidate)));
    suspects.retain(|suspect| !suspect.calls.is_empty());

    let last_offers = last_offers(history, &suspects);
    let mut regrets = Vec::new();
    for mut suspect in suspects {
        suspect.calls.retain(|call| {
            let offered = last_offers.get(&(suspect.name, project_of(history, call.place)));
            offered.is_none_or(|offered| *offered <= call.at)
        });
        if let Some(last) = suspect.calls.iter().map(|call| call.at).max() {
            regrets.push(Regret {
                key: SkillKey::of(suspect.candidate),
                identity: Identity::of(suspect.candidate),
                agent: shelf.agent(),
                name: suspect.name.to_owned(),
                obstacle: suspect.obstacle,
                calls: suspect.calls.len(),
                last,
            });
        }
    }
    regrets.sort_by_key(|regret| Reverse(regret.last));
    regrets
}

fn turned_down<'a>(shelf: &'a Shelf, row: &'a Row) -> Option<Suspect<'a>> {
    if !shelf.agent().has_gentle_states() && row.outcome.state_file.is_some() {
        // Its config does not date a switch, but the skill was on at the model's last use.
        return Some(Suspect {
            candidate: &row.candidate,
            name: row.name(),
            obstacle: Obstacle::Off,
            calls: calls_since(shelf, &row.candidate, row.last),
        });
    }
    let (file, obstacle) = match row.outcome.reason.as_ref()? {
        Reason::Overridden { file, state } => match state {
            State::Off => (file, Obstacle::Off),
            State::UserInvocableOnly => (file, Obstacle::UserOnly),
            State::On | State::NameOnly => return None,
        },
        Reason::PluginOff { file, id } if !has_working_copy(shelf, row) => {
            (file, Obstacle::PluginOff(id.clone()))
        }
        _ => return None,
    };
    let layers = &shelf.setup().settings.layers;
    let level = layers.iter().find(|layer| layer.path == *file)?.level;
    // A policy is not the user's to take back.
    if level == SettingsLevel::Managed {
        return None;
    }

    let key = match &obstacle {
        Obstacle::PluginOff(id) => Key::within(PLUGINS, id),
        _ => Key::within(OVERRIDES, row.name()),
    };
    let since = shelf.inputs.recent_changes.key_written(file, &key);
    let mut calls = calls_since(shelf, &row.candidate, since);
    if obstacle == Obstacle::UserOnly {
        calls.retain(|call| call.who != Who::User);
    }
    if level != SettingsLevel::User {
        let here = shelf.setup().main_checkout();
        let history = &shelf.inputs.history;
        calls.retain(|call| project_of(history, call.place) == Some(&here));
    }
    Some(Suspect {
        candidate: &row.candidate,
        name: row.name(),
        obstacle,
        calls,
    })
}

/// Whether a plugin's skill lives on as a copy on the user's shelf.
fn has_working_copy(shelf: &Shelf, row: &Row) -> bool {
    let mut namesakes = shelf.named(row.candidate.name.short());
    namesakes.any(|copy| copy.candidate.scope == Scope::User && copy.outcome.status.is_live())
}

fn archived<'a>(shelf: &'a Shelf, item: &'a Archived) -> Option<Suspect<'a>> {
    let mut namesakes = shelf.named(&item.candidate.name);
    if item.put_back || namesakes.any(|row| row.outcome.status == Status::Listed) {
        return None;
    }
    let since = shelf.inputs.recent_changes.moved_to(&item.entry);
    let mut calls = calls_since(shelf, &item.candidate, since);
    if since.is_none()
        && let Some(date) = &item.date
    {
        calls.retain(|call| call.at.date() >= *date);
    }
    Some(Suspect {
        candidate: &item.candidate,
        name: &item.candidate.name,
        obstacle: Obstacle::Archived,
        calls,
    })
}

/// The refused calls that would work with the skill back. `since` is when it went, if that is known.
fn calls_since<'a>(shelf: &'a Shelf, candidate: &Candidate, since: Option<Time>) -> Vec<&'a Use> {
    let identity = Identity::of(candidate);
    let mut calls: Vec<&Use> = match shelf.credits.tallies.get(&identity) {
        Some(tally) => tally.failed.iter().collect(),
        // Another agent's failed calls name no folder.
        None if !shelf.agent().is_main() => {
            let failures = shelf.inputs.history.failures.iter();
            failures
                .filter(|call| *call.name == *candidate.name)
                .collect()
        }
        None => return Vec::new(),
    };
    let left_down = shelf.inputs.left_down.get(&identity.to_string()).copied();
    let start = since.unwrap_or_default().max(shelf.inputs.window());
    calls.retain(|call| call.at >= start && Some(call.at) > left_down);
    calls.retain(|call| match call.who {
        Who::User => candidate.user_invocable(),
        Who::Model | Who::Preloaded => !candidate.hidden_from_model(),
    });
    calls
}

fn project_of(history: &History, place: Option<usize>) -> Option<&Path> {
    Some(&history.places[place?].project)
}

/// When the model was last offered each suspect, in each project. Only the listings since the first
/// of the calls are read.
fn last_offers<'a>(
    history: &'a History,
    suspects: &[Suspect<'a>],
) -> FxHashMap<(&'a str, Option<&'a Path>), Time> {
    let mut offers = FxHashMap::default();
    let calls = suspects.iter().flat_map(|suspect| &suspect.calls);
    let Some(first_call) = calls.map(|call| call.at).min() else {
        return offers;
    };
    let mut last_sent = FxHashMap::default();
    for session in history.sessions.iter().filter(|session| session.in_profile) {
        if let Some(listed) = &session.listed
            && listed.at > first_call
        {
            let project = project_of(history, Some(session.place));
            let last = last_sent
                .entry((listed.listing, project))
                .or_insert(listed.at);
            *last = listed.at.max(*last);
        }
    }
    let names: FxHashSet<&str> = suspects.iter().map(|suspect| suspect.name).collect();
    for ((listing, project), sent) in last_sent {
        for entry in history.listings[listing].entries() {
            if names.contains(entry.name) {
                let last = offers.entry((entry.name, project)).or_insert(sent);
                *last = sent.max(*last);
            }
        }
    }
    offers
}

pub const NONE: &str = "Nothing that you turned down or archived has been asked for.";

impl Regret {
    pub fn command(&self) -> String {
        format!(
            "skillshelf back {}{}",
            shell_words::quote(&self.name),
            self.agent.flag()
        )
    }

    /// A line of `usage`.
    pub fn sentence(&self, now: Time) -> String {
        format!(
            "{} was asked for ({}, last {}), but {}. `{}` brings it back.",
            self.name,
            count(self.calls, "call"),
            self.last.ago(now),
            self.obstacle.clause(),
            self.command()
        )
    }
}

impl Obstacle {
    fn clause(&self) -> &'static str {
        match self {
            Obstacle::Off => "it is off",
            Obstacle::UserOnly => "it is user-only",
            Obstacle::PluginOff { .. } => "its plugin is off",
            Obstacle::Archived => "it is archived",
        }
    }
}

impl Shelf {
    /// The start of the alert, if there is a regret.
    pub fn regret_sentence(&self) -> Option<String> {
        match self.regrets.as_slice() {
            [] => None,
            [only] => {
                let clause = only.obstacle.clause();
                Some(format!("{} was asked for, but {clause}", only.name))
            }
            several => {
                let names = some_of(several.iter().map(|regret| &regret.name));
                Some(format!("Asked for, but turned down: {names}"))
            }
        }
    }

    /// The start of the line of `status`, if there is a regret.
    pub fn regret_status(&self) -> Option<String> {
        let subject = match self.regrets.as_slice() {
            [] => return None,
            [only] => only.name.clone(),
            several => count(several.len(), "skill"),
        };
        Some(format!(
            "{subject} asked for (run skillshelf back{})",
            self.agent().flag()
        ))
    }
}
