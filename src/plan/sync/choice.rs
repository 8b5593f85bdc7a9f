//! Remembers which skills the user has chosen for an agent.

use super::contents::FolderContents;
use super::sharing::{Judge, Sharing};
use super::{Selection, SyncNote, SyncRequest};
use crate::change::Step;
use crate::plan::Rejection;
use crate::plan::draft::Draft;
use crate::shelf::lookup::is_pattern;
use crate::source::agents::{Agent, SyncChoice};
use crate::store::decisions::Topic;
use std::collections::HashSet;

impl Draft<'_> {
    /// Returns the choice as the request leaves it.
    pub(super) fn update_choice(
        &self,
        agent: &Agent,
        request: &SyncRequest,
    ) -> Result<SyncChoice, Rejection> {
        let shelf = self.shelf;
        let mut choice = shelf.sync_choice(agent);
        let mut named = self.rows(&request.release)?;
        match &request.selection {
            Selection::Remembered => {}
            Selection::All => choice.only = None,
            Selection::Only(selectors) => {
                choice.only = Some(selectors.clone());
                for name in selectors.iter().filter(|selector| !is_pattern(selector)) {
                    named.extend(shelf.named(name));
                }
            }
        }

        let judge = Judge::new(shelf, agent, choice.clone());
        for row in named {
            let name = row.candidate.name.to_string();
            if judge
                .placement(row)
                .is_some_and(|placement| placement.reception.opens_to_model)
            {
                choice.named.insert(name.clone());
            }
            if let Some(selectors) = &mut choice.only
                && !judge.is_chosen(row)
            {
                selectors.push(name);
            }
        }
        Ok(choice)
    }

    /// What the agent finds by itself, only its own switch can hold back.
    pub(super) fn switch_found(
        &mut self,
        agent: &Agent,
        judge: &Judge<'_>,
        request: &SyncRequest,
        contents: &FolderContents,
        choice: &mut SyncChoice,
    ) -> Result<(), Rejection> {
        let mut held = HashSet::new();
        let mut released = HashSet::new();
        for row in self.rows(&[&request.hold[..], &request.release].concat())? {
            let (Some(Sharing::Through(folder)), Some(placement)) =
                (judge.standing(row, false, contents), judge.placement(row))
            else {
                continue;
            };
            let is_to_hold = request.hold.contains(&row.key);
            let Some(rules) = agent.rules else {
                if !is_to_hold {
                    continue;
                }
                return Err(Rejection::CannotHold {
                    name: row.name().to_owned(),
                    agent: agent.name.clone(),
                    folder,
                });
            };
            let name = placement.reception.name.as_str();
            let is_off = self.is_off_in(rules, name);
            if is_to_hold {
                held.insert(name);
                if !is_off {
                    choice.switched_off.insert(row.candidate.name.to_string());
                }
            } else if choice.switched_off.remove(row.candidate.name.as_str()) {
                released.insert(name);
            } else if is_off {
                self.note_sync(agent, SyncNote::StaysOff(name.to_owned()));
            }
        }
        if let Some(rules) = agent.rules {
            self.unswitch_named(rules, &released);
            if !held.is_empty() {
                self.switch_off_named(rules, &held)?;
            }
        }
        Ok(())
    }

    pub fn record_choice(&mut self, agent: &Agent, choice: &SyncChoice) -> Result<(), Rejection> {
        self.push(Step::Record {
            topic: Topic::SyncChoice,
            key: agent.folder.to_string_lossy().into_owned(),
            value: choice.to_record()?,
        });
        Ok(())
    }
}
