//! Shares the shelf with other agents.
//!
//! A sync adds what is missing, and removes only what it put there and nobody has changed.

mod contents;
mod folder;
mod sharing;

pub use sharing::{Sharing, sharing};

use super::draft::Draft;
use super::{Note, Rejection, Summary, SyncNote};
use crate::skill::candidate::{Kind, Scope};
use crate::skill::key::SkillKey;
use crate::source::agents::Agent;
use contents::FolderContents;
use std::collections::HashSet;

/// Which skills a sync is about.
#[derive(Clone, Copy)]
pub struct SyncSelection<'a> {
    pub scope: Scope,
    /// To hold back from now on.
    pub hold: &'a [SkillKey],
    /// To stop holding back.
    pub release: &'a [SkillKey],
    /// The one skill to sync, in place of all.
    pub only: Option<&'a SkillKey>,
}

impl<'a> Draft<'a> {
    pub fn sync(
        &mut self,
        agent_names: &[String],
        selection: SyncSelection<'_>,
    ) -> Result<Summary, Rejection> {
        self.root_for(selection.scope)?;
        let agents = self.select_agents(agent_names, selection.scope)?;
        if agents.is_empty() {
            self.note(Note::NoOtherAgent);
        }
        self.require_synced_skills(selection.hold, selection.scope)?;
        self.require_synced_skills(selection.release, selection.scope)?;

        let mut contents = FolderContents::default();
        for agent in one_for_each_folder(&agents) {
            self.sync_folder(agent, selection, &mut contents)?;
        }
        for agent in &agents {
            let skills = contents.count_seen(agent);
            let budget = agent.budget;
            if skills > budget {
                self.note_sync(agent, SyncNote::OverBudget { skills, budget });
            }
        }

        let row = selection.only.and_then(|key| self.shelf.row(key));
        let skill = row.map(|row| row.name().to_owned());
        let agents = agents.iter().map(|agent| agent.name.clone()).collect();
        if selection.only.is_some() && !selection.hold.is_empty() {
            Ok(Summary::HoldBack { skill, agents })
        } else {
            Ok(Summary::Sync { skill, agents })
        }
    }

    /// The agents with these names, or all that were found if none is named.
    fn select_agents(&self, names: &[String], scope: Scope) -> Result<Vec<&'a Agent>, Rejection> {
        let all = self.shelf.survey.agents.iter();
        let mut agents: Vec<&Agent> = all.filter(|agent| agent.scope == scope).collect();
        for name in names {
            if !agents.iter().any(|agent| agent.name == *name) {
                return Err(Rejection::UnknownAgent {
                    name: name.clone(),
                    known: agents.iter().map(|agent| agent.name.clone()).collect(),
                });
            }
        }
        agents.retain(|agent| agent.is_selected(names));
        Ok(agents)
    }

    fn require_synced_skills(&self, keys: &[SkillKey], scope: Scope) -> Result<(), Rejection> {
        for row in self.rows(keys)? {
            if row.candidate.kind != Kind::Skill || row.candidate.scope != scope {
                let id = row.id();
                return Err(Rejection::NotSynced { id, scope });
            }
        }
        Ok(())
    }

    fn note_sync(&mut self, agent: &Agent, note: SyncNote) {
        self.note(Note::Sync(agent.name.clone(), note));
    }
}

/// One agent for each real folder. A folder that other agents read too comes first, because what
/// it gets they do not need.
fn one_for_each_folder<'a>(agents: &[&'a Agent]) -> Vec<&'a Agent> {
    let read_by_others: HashSet<_> = agents
        .iter()
        .flat_map(|agent| &agent.others)
        .map(|other| &other.real_folder)
        .collect();
    let mut ordered = agents.to_vec();
    ordered.sort_by_key(|agent| !read_by_others.contains(&agent.real_folder));
    let mut seen = HashSet::new();
    ordered.retain(|agent| seen.insert(&agent.real_folder));
    ordered
}
