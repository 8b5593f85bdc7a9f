//! Shares the shelf with other agents.
//!
//! A sync adds what is missing, and removes only what it put there and nobody has changed.

mod choice;
mod claude;
mod contents;
mod folder;
mod note;
mod sharing;

pub use note::SyncNote;
pub use sharing::{Sharing, as_loaded_by, sharing};

use super::draft::Draft;
use super::{Note, Rejection, Summary};
use crate::agent::claude::CLAUDE;
use crate::skill::candidate::{Kind, Scope};
use crate::skill::key::SkillKey;
use crate::source::agents::Agent;
use contents::FolderContents;
use std::collections::HashSet;

/// Which skills a sync is about, and for whom.
#[derive(Clone, Debug, Default)]
pub struct SyncRequest {
    /// If none is named, all that were found.
    pub agents: Vec<String>,
    pub scope: Scope,
    pub selection: Selection,
    /// To hold back from now on.
    pub hold: Vec<SkillKey>,
    /// To stop holding back. Such a skill joins the selection, and counts as asked for by name.
    pub release: Vec<SkillKey>,
    /// The one skill to sync now. The others stay as they are.
    pub single: Option<SkillKey>,
}

#[derive(Clone, Debug, Default)]
pub enum Selection {
    /// What was chosen the last time.
    #[default]
    Remembered,
    All,
    /// Selectors, in the form in which they are stored.
    Only(Vec<String>),
}

impl<'a> Draft<'a> {
    pub fn sync(&mut self, request: &SyncRequest) -> Result<Summary, Rejection> {
        self.root_for(request.scope)?;
        let mut names = request.agents.clone();
        names.retain(|name| name != CLAUDE.name());
        let is_to_claude = names.len() < request.agents.len();
        let mut agents = Vec::new();
        if is_to_claude {
            self.sync_to_claude(request)?;
        }
        if !is_to_claude || !names.is_empty() {
            agents = self.select_agents(&names, request.scope)?;
        }
        if agents.is_empty() && !is_to_claude {
            self.note(Note::NoOtherAgent);
        }
        self.require_synced_skills(&request.hold, request.scope)?;
        self.require_synced_skills(&request.release, request.scope)?;

        let mut contents = FolderContents::default();
        for agent in one_for_each_folder(&agents) {
            self.sync_folder(agent, request, &mut contents)?;
        }
        for agent in &agents {
            self.agents.push((*agent).clone());
        }

        let row = request.single.as_ref().and_then(|key| self.shelf.row(key));
        let skill = row.map(|row| row.name().to_owned());
        let mut agents: Vec<String> = agents.iter().map(|agent| agent.name.clone()).collect();
        if is_to_claude {
            agents.insert(0, CLAUDE.name().to_owned());
        }
        if request.single.is_some() && !request.hold.is_empty() {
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
    let mut read_by_others = HashSet::new();
    for agent in agents {
        let folders = agent.holdings.folders.keys();
        read_by_others.extend(folders.filter(|folder| **folder != agent.real_folder));
    }
    let mut ordered = agents.to_vec();
    ordered.sort_by_key(|agent| !read_by_others.contains(&agent.real_folder));
    let mut seen = HashSet::new();
    ordered.retain(|agent| seen.insert(&agent.real_folder));
    ordered
}
