//! The review in words: each card's reason and evidence, and the lines of the plan.

use super::{Callable, Card, CardReason, Choice, Cleanup, Item, Line, LineSubject};
use crate::agent::AgentId;
use crate::agent::outcome::Status;
use crate::features::overview::alert::skills_and_subagents;
use crate::features::plan::effect::Effect;
use crate::shelf::callers::StateLock;
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::verdict::Fact;
use crate::shelf::{Row, Shelf};
use crate::words::{capital, count, some_of, tokens};
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use std::collections::BTreeSet;

const DROPPED_MEANS: &str =
    "Dropped: there is no room for it today. Turned down, it leaves the freed room to others.";

impl Choice {
    pub fn label(self) -> &'static str {
        match self {
            Choice::Keep => "keep",
            Choice::NameOnly => "name-only",
            Choice::UserOnly => "user-only",
            Choice::UserOnlyHere => "user-only here",
            Choice::Off => "off",
            Choice::OffHere => "off here",
            Choice::Archive => "archive",
            Choice::Remove => "remove",
            Choice::PluginOff => "plugin off",
            Choice::PluginBack => "plugin back on",
        }
    }
}

impl Card {
    /// Why it suggests what it does, or why nothing.
    pub fn why(&self, shelf: &Shelf) -> String {
        let title = &self.title;
        let agent = shelf.agent().title();
        let text = match &self.reason {
            CardReason::Unused | CardReason::UsedOnlyByOthers
                if self.suggestion == Some(Choice::Off) =>
            {
                return format!("Nothing mentions it, and {agent} has no gentler state than off.");
            }
            CardReason::Unused => {
                return format!("Nothing mentions it, and /{title} would still work.");
            }
            CardReason::StaysCallable(callable) => return callable.sentence(shelf),
            CardReason::UsedOnlyElsewhere => "It is used only in other projects.",
            CardReason::UsedOnlyByOthers => {
                "Claude Code never uses it, and the other agents keep it."
            }
            CardReason::OnlyTyped => {
                return format!("You only ever type it, and /{title} would still work.");
            }
            CardReason::StateLocked(StateLock::SharedWith(id)) => {
                return format!("No suggestion: {id} is in use and would share its state.");
            }
            CardReason::StateLocked(StateLock::Managed) => {
                "No suggestion: managed settings decide its state."
            }
            CardReason::StateLocked(StateLock::Synced) => {
                "No suggestion: it can only be changed on claude.ai."
            }
            CardReason::StateLocked(StateLock::ModCannotRun(obstacle)) => {
                return obstacle.to_owned();
            }
            CardReason::ThinEvidence => "No suggestion: the evidence is too thin.",
            CardReason::NotMissed => "It is turned down, and nobody has asked for it.",
            CardReason::PluginUnused => return self.what_goes_with_it(shelf),
            CardReason::Copied => {
                "The plugin comes back on and its copies are archived, but for any that you edited. \
                 Their uses carry over, and the rest of the plugin is turned down."
            }
        };
        text.to_owned()
    }

    fn what_goes_with_it(&self, shelf: &Shelf) -> String {
        let plugin = self.plugin.as_ref().and_then(|id| shelf.setup().plugin(id));
        let extras = plugin.map(|plugin| plugin.extras()).unwrap_or_default();
        if extras.is_empty() {
            return "None of its skills is used.".to_owned();
        }
        format!(
            "None of its skills is used, but with it go {}.",
            some_of(extras)
        )
    }

    pub fn not_offered(&self, shelf: &Shelf, choice: Choice) -> String {
        format!(
            "{} is not offered for {}. {}",
            capital(choice.label()),
            self.title,
            self.why(shelf)
        )
    }

    /// What the user needs to judge the suggestion.
    pub fn evidence(&self, shelf: &SurveyedShelf) -> Vec<Fact> {
        let sent: usize = self.rows(shelf).map(|row| row.cost.tokens).sum();
        let wanted: usize = self.rows(shelf).map(|row| row.wanted_tokens()).sum();
        let mut cost = format!("{} tokens in every session", tokens(sent));
        if wanted > sent {
            cost += &format!(" ({} with its description)", tokens(wanted));
        }
        let mut facts = vec![("Costs", cost)];
        if self.plugin.is_some() {
            facts.push((
                "Has",
                some_of(self.rows(shelf).map(|row| row.name_in_pack())),
            ));
            return facts;
        }

        for row in self.rows(shelf) {
            facts.push(("Use", shelf.verdict_in_words(row)));
            facts.push(("Last used", shelf.last_used(row)));
            facts.push(("Offered", shelf.offered(row)));
            let guards = shelf.guard_facts(shelf.guards(row));
            if guards.is_empty() {
                facts.push(("Named by", "nothing".to_owned()));
            }
            facts.extend(guards);
        }
        facts
    }
}

impl Callable {
    fn sentence(&self, shelf: &Shelf) -> String {
        let cause = match self {
            Callable::Guarded(guard) => &capital(&guard.clause(shelf)),
            Callable::Subagent => "It is a subagent",
            Callable::Bundled => &format!("It is {}'s own", shelf.agent().title()),
            Callable::CannotBeTyped => "You cannot type it",
            Callable::NeverDescribed => {
                "It never had its chance, being mostly offered without its description"
            }
        };
        format!("{cause}, so the model stays able to call it.")
    }
}

pub const PLAN_CHANGED: &str =
    "Nothing was applied: the shelf or its history has changed. This is the new plan.";

pub const NOTHING_TO_REVIEW: &str =
    "Nothing to review: every skill that costs something is in use, turned down or kept.";

impl Cleanup {
    /// `~10.4k → ~3.6k tokens a session · nothing dropped`, and that no file moves if that is so.
    pub fn headline(&self, effect: &Effect) -> String {
        let before = tokens(effect.before.session_tokens());
        let after = tokens(effect.after.session_tokens());
        let dropped = match effect.after.dropped {
            0 => "nothing".to_owned(),
            dropped => count(dropped, "description"),
        };
        let mut headline = format!("{before} → {after} tokens a session · {dropped} dropped");
        let moves = |choice| {
            matches!(
                choice,
                Choice::Archive | Choice::Remove | Choice::PluginBack
            )
        };
        if !self.items().filter_map(|item| item.choice).any(moves) {
            headline += " · no file moves";
        }
        headline
    }

    /// What each kind of choice in the plan means, for a reader who has not met it.
    pub fn legend(&self, shelf: &Shelf) -> Vec<String> {
        let mut legend = meanings(self.items());
        if self.lines.iter().any(|line| line.is_dropped(shelf)) {
            legend.push(DROPPED_MEANS.to_owned());
        }
        legend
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

    pub fn title(&self) -> String {
        self.subject.to_string()
    }

    pub fn size(&self, shelf: &Shelf) -> String {
        size(self.tokens(shelf), self.is_dropped(shelf))
    }

    fn is_dropped(&self, shelf: &Shelf) -> bool {
        self.tokens(shelf) == 0 && self.items.iter().any(|item| item.is_dropped(shelf))
    }

    /// What the line is about, and what happens to it.
    pub fn text(&self, shelf: &Shelf) -> String {
        let number = self.items.len();
        let agent = shelf.agent().title();
        let about = match &self.subject {
            LineSubject::UsedElsewhere => format!("{number} used only in {}", self.projects(shelf)),
            LineSubject::OnlyTyped => format!("{number} that the model never calls"),
            LineSubject::OtherAgents => format!("{number} used only in {}", self.agents(shelf)),
            LineSubject::LogsUnread => format!("{number} that {agent} does not use"),
            LineSubject::LeftOn => {
                format!("{number} that {agent} does not use, but may need and could only turn off")
            }
            LineSubject::Undecided => format!("{number} that cannot be judged yet"),
            LineSubject::Locked => format!("{number} unused that cannot be turned down"),
            LineSubject::NotMissed => format!("{number} turned down, and not missed"),
            LineSubject::UnusedPlugins => {
                return format!("turn off {}, of which nothing is used", self.plugins(shelf));
            }
            LineSubject::Copies => {
                return format!(
                    "turn {} back on, and archive the copies",
                    self.plugins(shelf)
                );
            }
            LineSubject::Others(_) => format!("{number} in small packs"),
            LineSubject::Pack(_) | LineSubject::Loose => {
                match self.rows(shelf).filter(|row| row.is_subagent()).count() {
                    0 => format!("{number} unused"),
                    subagents => format!(
                        "{} unused",
                        skills_and_subagents(number - subagents, subagents)
                    ),
                }
            }
        };
        if !self.is_ticked() {
            return about;
        }
        if !shelf.agent().has_gentle_states()
            && self
                .items
                .iter()
                .all(|item| item.choice == Some(Choice::Off))
        {
            return format!("{about}: turn off in {agent}");
        }
        format!("{about}: {}", self.choices())
    }

    fn plugins(&self, shelf: &Shelf) -> String {
        let ids = self
            .items
            .iter()
            .filter_map(|item| item.card.plugin.as_deref());
        let names: Vec<&str> = ids
            .filter_map(|id| Some(shelf.setup().plugin(id)?.name.as_str()))
            .collect();
        match names[..] {
            [_] | [_, _] => some_of(names),
            _ => count(names.len(), "plugin"),
        }
    }

    /// More about the line than its text has room for.
    pub fn explanation(&self, shelf: &Shelf) -> Vec<String> {
        let first = &self.items[0].card;
        match self.subject {
            LineSubject::Locked | LineSubject::Copies => return vec![first.why(shelf)],
            LineSubject::UnusedPlugins => {
                return vec!["A plugin's hooks and servers go off with it.".to_owned()];
            }
            _ => {}
        }
        let mut lines = meanings(self.items.iter());
        if self.is_dropped(shelf) {
            lines.push(DROPPED_MEANS.to_owned());
        }
        if self.is_ticked() && first.rows(shelf).any(Row::is_from_plugin) {
            lines.push("The plugin stays on, with its hooks.".to_owned());
        }
        lines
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
        let part = |(label, skills)| format!("{skills} {label}");
        counts.iter().map(part).join(", ")
    }

    /// The other agents that use the line's skills.
    fn agents(&self, shelf: &Shelf) -> String {
        let agents: BTreeSet<AgentId> = self.rows(shelf).flat_map(Row::used_in).collect();
        some_of(agents.into_iter().map(|agent| agent.title()))
    }

    /// The projects in which the line's skills are used.
    fn projects(&self, shelf: &Shelf) -> String {
        let folders = self.rows(shelf).flat_map(|row| row.uses.projects.keys());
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

    pub fn size(&self, shelf: &Shelf) -> String {
        size(self.tokens(shelf), self.is_dropped(shelf))
    }

    /// To turn down a dropped description saves nothing at once.
    fn is_dropped(&self, shelf: &Shelf) -> bool {
        let mut rows = self.card.rows(shelf);
        self.tokens(shelf) == 0 && rows.any(|row| row.outcome.status == Status::Dropped)
    }
}

/// A `~0` would read as the cost of the skills, or as a tick that is pointless.
fn size(saving: usize, is_dropped: bool) -> String {
    match saving {
        0 if is_dropped => "dropped".to_owned(),
        0 => String::new(),
        _ => tokens(saving),
    }
}

fn meanings<'a>(items: impl Iterator<Item = &'a Item>) -> Vec<String> {
    let meanings = items.filter_map(|item| meaning(item.choice?));
    meanings.unique().map(str::to_owned).collect()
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
        Choice::Remove | Choice::PluginOff | Choice::PluginBack => None,
    }
}
