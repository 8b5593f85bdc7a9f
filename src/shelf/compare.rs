//! Holds the predicted listing against the newest one that Claude Code sent in this project.

use super::Shelf;
use crate::agent::claude::budget::DEFAULT_CAP;
use crate::agent::claude::recorded_listing::RecordedEntry;
use crate::time::Time;
use crate::words::{count, some_of};
use std::collections::HashMap;

#[derive(Clone, Debug)]
pub struct Comparison {
    pub session: Time,
    /// Differences that nothing since that session explains.
    pub differences: Vec<String>,
    /// How many entries differ because of something that has changed since.
    pub explained: usize,
}

impl Comparison {
    pub fn of(shelf: &Shelf) -> Option<Comparison> {
        let (inputs, history, setup) = (&shelf.inputs, &shelf.inputs.history, shelf.setup());
        let main_checkout = setup.main_checkout();
        let here = history.sessions.iter().filter(|session| {
            session.own && history.places[session.place].project == main_checkout
        });
        // A session in another folder of the project has other roots and settings, so one from this folder is preferred.
        let (session, listed) = here
            .filter_map(|session| Some((session, session.listed.as_ref()?)))
            .max_by_key(|(session, listed)| {
                (
                    history.places[session.place].cwd == setup.env.cwd,
                    listed.at,
                )
            })?;
        let mut sent: HashMap<&str, RecordedEntry<'_>> = history.listings[listed.listing]
            .entries()
            .map(|entry| (entry.name, entry))
            .collect();
        let after = |time: Option<Time>| time > Some(listed.at);
        let rearranged =
            after(inputs.changed) || history.places[session.place].cwd != setup.env.cwd;
        let edited = |row: &super::Row| after(row.candidate.modified) || after(row.candidate.born);
        let other_model = session
            .model
            .as_deref()
            .is_some_and(|model| model != shelf.listing.budget.model);
        // Which descriptions fit depends on all the others, and on each use.
        let reshuffled = rearranged
            || other_model
            || shelf.rows.iter().any(edited)
            || setup
                .profile
                .counters
                .values()
                .any(|counter| after(Some(counter.last)));
        let own_cap = shelf.listing.budget.cap != DEFAULT_CAP;
        let mut found: Vec<(bool, String)> = Vec::new();
        for entry in &shelf.listing.entries {
            let (row, width) = (&shelf.rows[entry.candidate], entry.cost().width);
            let name = row.name();
            found.extend(match sent.remove(name) {
                None => Some((rearranged || edited(row), format!("{name} was not listed"))),
                Some(was) if was.described != entry.described => Some((
                    reshuffled,
                    format!(
                        "{name} had {} description",
                        if was.described { "its" } else { "no" }
                    ),
                )),
                Some(was) if was.width != width => Some((
                    edited(row) || ((was.capped || own_cap) && rearranged),
                    format!("{name} took {} chars, not {width}", was.width),
                )),
                Some(_) => None,
            });
        }
        let mut extra: Vec<&str> = sent.into_keys().collect();
        extra.sort_unstable();
        let hidden_since = |name: &str| {
            shelf
                .rows
                .iter()
                .any(|row| row.name() == name && edited(row))
        };
        found.extend(extra.into_iter().map(|name| {
            (
                rearranged || hidden_since(name),
                format!("{name} was listed too"),
            )
        }));
        let explained = found.iter().filter(|(explained, _)| *explained).count();
        Some(Comparison {
            session: listed.at,
            differences: found
                .into_iter()
                .filter(|(explained, _)| !explained)
                .map(|(_, text)| text)
                .collect(),
            explained,
        })
    }

    pub fn sentence(&self, now: Time) -> String {
        let day = self.session.day(now);
        match (self.differences.is_empty(), self.explained) {
            (true, 0) => format!("matches the session of {day}"),
            (true, changed) => format!(
                "matches the session of {day}, apart from {} since",
                count(changed, "change")
            ),
            (false, _) => format!(
                "differs from the session of {day}: {}",
                some_of(&self.differences)
            ),
        }
    }
}
