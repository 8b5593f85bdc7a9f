//! Remembers which skills the user has chosen for an agent.

use super::contents::FolderContents;
use super::sharing::{Judge, Sharing};
use super::{Selection, SyncRequest};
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
        &mut self,
        agent: &Agent,
        request: &SyncRequest,
    ) -> Result<SyncChoice, Rejection> {
        let shelf = self.shelf;
        let before = shelf.sync_choice(agent);
        let mut choice = before.clone();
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
        if choice != before {
            self.record_choice(agent, &choice)?;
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
    ) -> Result<(), Rejection> {
        for (keys, on) in [(&request.hold, false), (&request.release, true)] {
            let mut names = HashSet::new();
            for row in self.rows(keys)? {
                let Some(Sharing::Through(folder)) = judge.standing(row, false, contents) else {
                    continue;
                };
                if agent.rules.is_none() && !on {
                    return Err(Rejection::CannotHold {
                        name: row.name().to_owned(),
                        agent: agent.name.clone(),
                        folder,
                    });
                }
                names.extend(
                    judge
                        .placement(row)
                        .map(|placement| placement.reception.name.as_str()),
                );
            }
            if let Some(rules) = agent.rules
                && !names.is_empty()
            {
                self.switch_named(rules, &names, on)?;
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
