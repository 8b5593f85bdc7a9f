//! What a name leads to, when a skill, a subagent or a memory file refers to it.

use crate::agent::claude::facts::FACTS;
use crate::agent::claude::precedence::Status;
use crate::shelf::Row;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::Fault;
use std::collections::HashMap;

/// What a name turns out to be. Of several things with one name, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    Absent,
    Archived,
    Off,
    There,
}

/// Every name that something on the shelf answers to.
#[derive(Default)]
pub(super) struct KnownNames(HashMap<String, Presence>);

impl KnownNames {
    pub fn of(shelf: &SurveyedShelf) -> KnownNames {
        let mut names = KnownNames::default();
        for item in shelf.inputs.archive.iter() {
            names.add(&item.candidate.name, Presence::Archived);
        }
        for row in shelf.skills() {
            names.add_row(row);
        }

        // A route can lead to a subagent or a whole plugin too, unless a skill has that name.
        let subagents = shelf
            .subagents()
            .iter()
            .map(|row| row.candidate.bare_name());
        let plugins = shelf
            .setup()
            .plugins
            .iter()
            .map(|plugin| plugin.name.as_str());
        for name in subagents.chain(plugins) {
            names.0.entry(name.to_owned()).or_insert(Presence::There);
        }
        names
    }

    fn add_row(&mut self, row: &Row) {
        let candidate = &row.candidate;
        if row.is_from_plugin()
            && let Some(prefix) = candidate.name.prefix()
        {
            self.add(&format!("{prefix}:"), Presence::There);
        }
        let presence = match row.outcome.status {
            // One that cannot be seen has a finding of its own, and is not known to be gone.
            Status::Broken if candidate.fault.as_ref().is_some_and(is_unread) => Presence::There,
            Status::Broken => return,
            Status::Off => Presence::Off,
            _ => Presence::There,
        };
        let alias = candidate.wanted_alias();
        for name in [row.name(), &candidate.name]
            .into_iter()
            .chain(alias.as_deref())
        {
            self.add(name, presence);
            let short = candidate.name.without_prefix(name);
            // A plugin's `help` that is off does not take /help away.
            if short != name && !FACTS.is_command(short) {
                self.add(short, presence);
            }
        }
    }

    fn add(&mut self, name: &str, presence: Presence) {
        let known = self.0.entry(name.to_owned()).or_insert(presence);
        *known = presence.max(*known);
    }

    pub fn presence(&self, name: &str) -> Presence {
        if let Some(&presence) = self.0.get(name) {
            return presence;
        }
        // `kit:x` may be a plugin's subagent, or a skill that was copied out of its plugin.
        if let Some((_, rest)) = name.split_once(':')
            && let Some(&presence) = self.0.get(rest)
        {
            return presence;
        }
        if FACTS.is_command(name) {
            Presence::There
        } else {
            Presence::Absent
        }
    }
}

fn is_unread(fault: &Fault) -> bool {
    matches!(fault, Fault::Unreadable(_) | Fault::LinkAsText(_))
}
