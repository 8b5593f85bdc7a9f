//! The review: which skills get a card, what each card offers, and the choice that it suggests.

mod cleanup;
mod evidence;
mod plugin;
mod reason;
mod skill;

pub use cleanup::{Cleanup, Item, Line, LineSubject};
pub use evidence::{CardEvidence, Subject};
pub use plugin::{cards as plugin_cards, outside_pointers};
pub use reason::{CardReason, Protection, StateLock};

use super::{Batch, Request};
use crate::agent::claude::settings::{SettingsLevel, State};
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::{Row, Shelf};
use crate::skill::key::SkillKey;
use serde::Serialize;
use std::cmp::Reverse;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Choice {
    Keep,
    NameOnly,
    #[serde(rename = "user-invocable-only")]
    UserOnly,
    #[serde(rename = "user-invocable-only-here")]
    UserOnlyHere,
    Off,
    OffHere,
    Archive,
    Remove,
    PluginOff,
    /// Copy a plugin's used skills to the user's shelf, and turn the plugin off.
    CopyUsed,
}

/// One decision, about a skill or a whole plugin.
#[derive(Clone, Debug)]
pub struct Card {
    pub title: String,
    /// One row, or all of a plugin's.
    pub keys: Vec<SkillKey>,
    pub plugin: Option<String>,
    /// The plugin's skills that are in use, kept, or named by something outside it that is.
    copies: Vec<SkillKey>,
    /// Only choices that break nothing in use.
    pub choices: Vec<Choice>,
    pub suggestion: Option<Choice>,
    /// Why that is suggested, or why nothing is.
    pub reason: CardReason,
    /// Where a state goes, if not to the default level.
    level: Option<SettingsLevel>,
    priority: Priority,
    /// What the descriptions in question cost in full.
    pub tokens: usize,
}

/// The order in which cards are dealt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    Unused,
    Suggested,
    Other,
}

/// The most wasteful first.
pub fn cards(shelf: &SurveyedShelf) -> Vec<Card> {
    let mut cards = skill::cards(shelf);
    cards.extend(plugin::cards(shelf));
    cards.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));
    cards
}

/// All the decisions of a review as one change.
pub fn request<'a>(shelf: &Shelf, decisions: impl Iterator<Item = (&'a Card, Choice)>) -> Request {
    Request::All {
        batch: Batch::Review,
        requests: decisions
            .map(|(card, choice)| card.request(shelf, choice))
            .collect(),
    }
}

impl Card {
    pub fn rows<'a>(&'a self, shelf: &'a Shelf) -> impl Iterator<Item = &'a Row> {
        self.keys.iter().filter_map(|key| shelf.row(key))
    }

    /// Of a plugin's card, the skills that would be copied out.
    pub fn wanted_rows<'a>(&'a self, shelf: &'a Shelf) -> impl Iterator<Item = &'a Row> {
        self.copies.iter().filter_map(|key| shelf.row(key))
    }

    pub fn request(&self, shelf: &Shelf, choice: Choice) -> Request {
        let keys = self.keys.clone();
        match choice {
            Choice::Keep => Request::Keep { keys, lift: false },
            Choice::NameOnly => set_state(keys, State::NameOnly, self.level),
            Choice::UserOnly => set_state(keys, State::UserInvocableOnly, self.level),
            Choice::UserOnlyHere => {
                set_state(keys, State::UserInvocableOnly, Some(SettingsLevel::Local))
            }
            Choice::Off => set_state(keys, State::Off, self.level),
            Choice::OffHere => set_state(keys, State::Off, Some(SettingsLevel::Local)),
            Choice::Archive => Request::Archive(keys),
            Choice::Remove => Request::Remove(keys),
            Choice::PluginOff | Choice::CopyUsed => {
                let wanted = self.wanted_rows(shelf);
                Request::Plugin {
                    id: self.plugin.clone().unwrap_or_default(),
                    on: false,
                    to: None,
                    keep: wanted.map(|row| row.key.clone()).collect(),
                }
            }
        }
    }

    fn sort_key(&self) -> (Priority, Reverse<usize>, &str) {
        (self.priority, Reverse(self.tokens), &self.title)
    }
}

fn set_state(keys: Vec<SkillKey>, state: State, to: Option<SettingsLevel>) -> Request {
    Request::State { keys, state, to }
}
