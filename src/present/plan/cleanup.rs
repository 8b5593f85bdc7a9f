//! The lines of the clean-up plan, and its headline.

use crate::agent::other::OtherAgent;
use crate::plan::effect::Effect;
use crate::plan::review::{Card, Choice, Cleanup, Item, Line, LineSubject};
use crate::shelf::{Row, Shelf};
use crate::words::{count, some_of, tokens};
use indexmap::{IndexMap, IndexSet};
use std::collections::BTreeSet;

/// Said where the lines add up to more than the saving.
pub const SIZES_IN_FULL: &str =
    "Sizes include dropped descriptions, so their sum is more than the saving.";
pub const NOTHING_TO_REVIEW: &str =
    "Nothing to review: every skill that costs something is in use, turned down or kept.";

impl Effect {
    /// `~10.4k → ~3.6k tokens a session · every description fits`.
    pub fn headline(&self) -> String {
        let fate = match self.after.dropped {
            0 => "every description fits".to_owned(),
            dropped => format!("{} dropped", count(dropped, "description")),
        };
        format!(
            "{} → {} tokens a session · {fate}",
            tokens(self.before.session_tokens()),
            tokens(self.after.session_tokens())
        )
    }
}

impl Cleanup {
    /// What each kind of choice in the plan means, for a reader who has not met it.
    pub fn legend(&self) -> Vec<String> {
        meanings(self.items())
    }
}

impl Line {
    pub fn tick(&self) -> &'static str {
        if self.is_wholly_ticked() {
            "[x]"
        } else if self.is_ticked() {
            "[-]"
        } else {
            "[ ]"
        }
    }

    pub fn title(&self, shelf: &Shelf) -> String {
        match &self.subject {
            LineSubject::Plugin(id) => shelf
                .setup()
                .plugin(id)
                .map_or(id, |plugin| &plugin.name)
                .clone(),
            LineSubject::Pack(name) => name.clone(),
            LineSubject::Loose => "loose".to_owned(),
            LineSubject::UsedElsewhere => "elsewhere".to_owned(),
            LineSubject::OnlyTyped => "only typed".to_owned(),
            LineSubject::OtherAgents => "other agents".to_owned(),
            LineSubject::LogsUnread => "logs unread".to_owned(),
            LineSubject::Undecided => "undecided".to_owned(),
            LineSubject::Others(lines) => format!("{lines} more"),
        }
    }

    /// What the line is about, and what happens to it.
    pub fn text(&self, shelf: &Shelf) -> String {
        let skills = self.items.len();
        let about = match (&self.subject, self.items.as_slice()) {
            (LineSubject::Plugin(_), [item]) => return item.plugin_text(shelf),
            (LineSubject::UsedElsewhere, _) => {
                format!("{skills} used only in {}", self.projects(shelf))
            }
            (LineSubject::OnlyTyped, _) => format!("{skills} that the model never calls"),
            (LineSubject::OtherAgents, _) => {
                format!("{skills} used only in {}", self.agents(shelf))
            }
            (LineSubject::LogsUnread, _) => format!("{skills} that Claude Code does not use"),
            (LineSubject::Undecided, _) => format!("{skills} that cannot be judged yet"),
            (LineSubject::Others(_), _) => format!("{skills} in small packs"),
            _ => format!("{skills} unused"),
        };
        if !self.is_ticked() {
            return about;
        }
        format!("{about}: {}", self.choices())
    }

    /// More about the line than its text has room for.
    pub fn explanation(&self, shelf: &Shelf) -> Vec<String> {
        match (&self.subject, self.items.as_slice()) {
            (LineSubject::Plugin(_), [item]) => vec![item.card.why(shelf)],
            _ => meanings(self.items.iter()),
        }
    }

    /// `user-only`, or `25 archive, 29 name-only`.
    fn choices(&self) -> String {
        let mut counts: IndexMap<&str, usize> = IndexMap::new();
        for item in &self.items {
            *counts.entry(item.label()).or_default() += 1;
        }
        if let Some((label, _)) = counts.first()
            && counts.len() == 1
        {
            return (*label).to_owned();
        }
        let parts: Vec<String> = counts
            .iter()
            .map(|(label, skills)| format!("{skills} {label}"))
            .collect();
        parts.join(", ")
    }

    /// The other agents that use the line's skills.
    fn agents(&self, shelf: &Shelf) -> String {
        let rows = self.items.iter().flat_map(|item| item.card.rows(shelf));
        let agents: BTreeSet<OtherAgent> = rows.flat_map(Row::used_in).collect();
        some_of(agents.into_iter().map(OtherAgent::title))
    }

    /// The projects in which the line's skills are used.
    fn projects(&self, shelf: &Shelf) -> String {
        let rows = self.items.iter().flat_map(|item| item.card.rows(shelf));
        let folders = rows.flat_map(|row| row.uses.projects.keys());
        let mut names: IndexSet<String> = folders.map(|folder| crate::env::leaf(folder)).collect();
        if names.is_empty() || names.len() > 2 {
            return "other projects".to_owned();
        }
        names.sort();
        some_of(names)
    }
}

impl Item {
    pub fn tick(&self) -> &'static str {
        if self.choice.is_some() { "[x]" } else { "[ ]" }
    }

    pub fn label(&self) -> &'static str {
        self.choice.map_or("as is", Choice::label)
    }

    fn plugin_text(&self, shelf: &Shelf) -> String {
        let card = &self.card;
        let wanted = card.wanted_rows(shelf).count();
        let why = if card.wanted_rows(shelf).all(Row::is_in_use) {
            "in use"
        } else {
            "that you need"
        };
        match self.choice {
            Some(Choice::CopyUsed) => format!("keep the {wanted} {why}, and turn the plugin off"),
            Some(Choice::PluginOff) => {
                format!("{}: turn the plugin off", unused_share(shelf, card))
            }
            Some(_) => "keep the plugin, and leave it out of reviews".to_owned(),
            None => match card.objection(shelf) {
                Some(objection) => format!("{}, but {objection}", unused_share(shelf, card)),
                None => unused_share(shelf, card),
            },
        }
    }
}

/// `12 unused`, or `9 of 10 unused`.
fn unused_share(shelf: &Shelf, card: &Card) -> String {
    let all = card.keys.len();
    match card.rows(shelf).filter(|row| row.is_unused()).count() {
        0 => count(all, "skill"),
        unused if unused == all => format!("{all} unused"),
        unused => format!("{unused} of {all} unused"),
    }
}

fn meanings<'a>(items: impl Iterator<Item = &'a Item>) -> Vec<String> {
    let mut meanings = IndexSet::new();
    for choice in items.filter_map(|item| item.choice) {
        meanings.extend(meaning(choice));
    }
    meanings.into_iter().map(str::to_owned).collect()
}

fn meaning(choice: Choice) -> Option<&'static str> {
    match choice {
        Choice::NameOnly => Some("Name-only: the model sees the name, and can still call it."),
        Choice::UserOnly | Choice::UserOnlyHere => {
            Some("User-only: hidden from the model, and you can still type it.")
        }
        Choice::Off | Choice::OffHere => Some("Off: nobody can run it, and its files stay."),
        Choice::Archive => Some("Archive: its folder moves aside, and one key restores it."),
        Choice::Keep => Some("Keep: it stays on, and out of later reviews."),
        Choice::Remove | Choice::PluginOff | Choice::CopyUsed => None,
    }
}
