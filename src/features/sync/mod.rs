//! Shares the shelf with other agents.
//!
//! A sync adds what is missing, and removes only what it put there and nobody has changed.

pub mod command;
mod folder;
pub mod sharing;

use super::editing::entry_path;
use super::plan::draft::Draft;
use super::plan::{Request, Summary};
use crate::agent::claude::CLAUDE;
use crate::agent::claude::discovery::{Stray, placed};
use crate::env::parent;
use crate::error::refuse;
use crate::shelf::Row;
use crate::shelf::lookup::{Selector, is_pattern};
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::skill::identity::SkillKey;
use crate::source::agents::{SyncChoice, SyncTarget, link_target};
use crate::store::decisions::Topic;
use crate::store::step::Content;
use crate::words::{count, some_of};
use anyhow::Result;
use folder::FolderContents;
use sharing::Placing;
pub use sharing::{Sharing, as_loaded_by, sharing};
use std::collections::HashSet;
use std::path::Path;

/// Which skills a sync is about, and for whom.
#[derive(Clone, Debug, Default)]
pub struct SyncRequest {
    /// If none is named, all that were found.
    pub agents: Vec<String>,
    pub scope: Scope,
    pub selection: SkillsToSync,
    /// To hold back from now on.
    pub hold: Vec<SkillKey>,
    /// To stop holding back. Such a skill joins the selection, and counts as asked for by name.
    pub release: Vec<SkillKey>,
    /// The one skill to sync now. The others stay as they are.
    pub single: Option<SkillKey>,
}

#[derive(Clone, Debug, Default)]
pub enum SkillsToSync {
    /// What was chosen the last time.
    #[default]
    Remembered,
    All,
    /// Selectors, in the form in which they are stored.
    Only(Vec<String>),
}

impl From<SyncRequest> for Request {
    fn from(request: SyncRequest) -> Request {
        Request::new(move |draft| draft.sync(&request)).about_claude()
    }
}

impl<'a> Draft<'a> {
    pub fn sync(&mut self, request: &SyncRequest) -> Result<Summary> {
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
            self.note(
                "No other agent was found. `skillshelf sync AGENT` syncs to one all the same.",
            );
        }
        for key in request.hold.iter().chain(&request.release) {
            require_synced(self.row(key)?, request.scope)?;
        }

        let mut contents = FolderContents::default();
        for agent in one_for_each_folder(&agents) {
            self.sync_folder(agent, request, &mut contents)?;
        }
        for agent in &agents {
            self.plan.agents.push((*agent).clone());
        }

        let row = request.single.as_ref().and_then(|key| self.shelf.row(key));
        let skill = row.map_or("skills", Row::name);
        let mut agents: Vec<String> = agents.iter().map(|agent| agent.name.clone()).collect();
        if is_to_claude {
            agents.insert(0, CLAUDE.name().to_owned());
        }
        let agents = some_of(agents);
        if request.single.is_some() && !request.hold.is_empty() {
            let object = format!("{skill} back from {agents}");
            Ok(Summary::new("hold", "held", object))
        } else {
            let object = format!("{skill} to {agents}");
            Ok(Summary::new("sync", "synced", object))
        }
    }

    /// The agents with these names, or all that were found if none is named.
    fn select_agents(&self, names: &[String], scope: Scope) -> Result<Vec<&'a SyncTarget>> {
        let all = self.shelf.survey.agents.iter();
        let mut agents: Vec<&SyncTarget> = all.filter(|agent| agent.scope == scope).collect();
        for name in names {
            if !agents.iter().any(|agent| agent.name == *name) {
                let known: Vec<&str> = agents.iter().map(|agent| agent.name.as_str()).collect();
                let hint = format!("Known are {}. The config can add one.", known.join(", "));
                return Err(refuse(format!("no agent is named {name}"), hint));
            }
        }
        agents.retain(|agent| agent.is_selected(names));
        Ok(agents)
    }

    /// Returns the choice as the request leaves it.
    fn update_choice(&self, agent: &SyncTarget, request: &SyncRequest) -> Result<SyncChoice> {
        let shelf = self.shelf;
        let mut choice = shelf.sync_choice(agent);
        let mut named = self.rows(&request.release)?;
        match &request.selection {
            SkillsToSync::Remembered => {}
            SkillsToSync::All => choice.only = None,
            SkillsToSync::Only(selectors) => {
                choice.only = Some(selectors.clone());
                for name in selectors.iter().filter(|selector| !is_pattern(selector)) {
                    named.extend(shelf.named(name));
                }
            }
        }

        let placing = Placing::new(shelf, agent, choice.clone());
        for row in named {
            let name = row.candidate.name.to_string();
            if placing
                .placement(row)
                .is_some_and(|placement| placement.reception.opens_to_model)
            {
                choice.named.insert(name.clone());
            }
            if let Some(selectors) = &mut choice.only
                && !placing.is_chosen(row)
            {
                selectors.push(name);
            }
        }
        Ok(choice)
    }

    /// What the agent finds by itself, only its own switch can hold back.
    fn switch_found(
        &mut self,
        agent: &SyncTarget,
        placing: &Placing<'_>,
        request: &SyncRequest,
        contents: &FolderContents,
        choice: &mut SyncChoice,
    ) -> Result<()> {
        let mut held = HashSet::new();
        let mut released = HashSet::new();
        for row in self.rows(&[&request.hold[..], &request.release].concat())? {
            let (Some(Sharing::Through(folder)), Some(placement)) = (
                placing.standing(row, false, contents),
                placing.placement(row),
            ) else {
                continue;
            };
            let is_to_hold = request.hold.contains(&row.key);
            let Some(rules) = agent.rules else {
                if !is_to_hold {
                    continue;
                }
                let name = row.name();
                let folder = self.show(&folder);
                return Err(refuse(
                    format!(
                        "cannot hold {name} back: {} reads {folder} by itself",
                        agent.name
                    ),
                    "Turn it off in that agent. Nothing was changed.",
                ));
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
                let agent = &agent.name;
                self.note(format!(
                    "{agent}, {name}: it is off in that agent's own config, and stays so. \
                     `skillshelf set on {name} --agent {agent}` turns it on."
                ));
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

    pub fn record_choice(&mut self, agent: &SyncTarget, choice: &SyncChoice) -> Result<()> {
        let folder = agent.folder.to_string_lossy();
        self.set_record(Topic::SyncChoice, folder, choice.to_record()?);
        Ok(())
    }

    fn sync_to_claude(&mut self, request: &SyncRequest) -> Result<()> {
        let shelf = self.shelf;
        let root = self.root_for(request.scope)?;
        let agent = CLAUDE.name();
        let mut linked = 0;
        for (folder, skill) in self.shared_skills(request.scope) {
            if let SkillsToSync::Only(selectors) = &request.selection {
                let selector = Selector::any_of(
                    selectors.iter().map(String::as_str),
                    &shelf.inputs.config.groups,
                );
                if !selector.fits_name(&skill.name) {
                    continue;
                }
            }
            let name = skill.name.to_string();
            if let Some(fault) = placed(skill.clone(), name.clone(), root).fault {
                let reason = fault.reason();
                self.note(format!("{agent}, {name}: it would not load, as {reason}."));
                continue;
            }
            let target = link_target(folder, &entry_path(root, Kind::Skill, &name), request.scope);
            self.create_in(root, skill.clone(), Content::Link { target })?;
            linked += 1;
        }
        if linked > 0 {
            let skills = count(linked, "more skill");
            self.note(format!("{agent} gets {skills}, as links."));
        }
        let in_project = self.shared_skills(Scope::Project).len();
        if request.scope == Scope::User && in_project > 0 {
            self.note(format!("This project's .agents/skills has {} that {agent} lacks. `skillshelf sync {agent} --to project` links those.", count(in_project, "skill")));
        }
        Ok(())
    }

    /// Those of this scope's `.agents/skills` that Claude Code lacks there, each with its folder. One
    /// that the user has archived stays away.
    fn shared_skills(&self, scope: Scope) -> Vec<(&'a Path, &'a Candidate)> {
        let shelf = self.shelf;
        let Ok(root) = self.root_for(scope) else {
            return Vec::new();
        };
        let shared = root
            .project
            .as_ref()
            .unwrap_or(&shelf.env().home)
            .join(".agents");
        let mut skills = Vec::new();
        for (stray, skill) in shelf.survey.strays.iter() {
            let Stray::AgentsOnly(file) = stray else {
                continue;
            };
            let mut rows = shelf.named(&skill.name);
            let is_there = rows.any(|row| row.candidate.scope == scope);
            if file.starts_with(&shared) && !is_there && !shelf.has_archived(&skill.name) {
                skills.push((parent(file), skill));
            }
        }
        skills
    }
}

/// One agent for each real folder. A folder that other agents read too comes first, because what
/// it gets they do not need.
fn one_for_each_folder<'a>(agents: &[&'a SyncTarget]) -> Vec<&'a SyncTarget> {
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

/// Holds a skill back from an agent that has it, or gives it to one that lacks it.
/// `None` where that is not in skillshelf's hands.
pub fn toggle(row: &Row, agent: &SyncTarget, current: &Sharing) -> Option<Request> {
    let mut hold = Vec::new();
    let mut release = Vec::new();
    match current {
        Sharing::Synced => hold.push(row.key.clone()),
        Sharing::Missing | Sharing::Held | Sharing::NotChosen | Sharing::UserOnly => {
            release.push(row.key.clone())
        }
        _ => return None,
    }
    let request = SyncRequest {
        agents: vec![agent.name.clone()],
        scope: agent.scope,
        selection: SkillsToSync::Remembered,
        hold,
        release,
        single: Some(row.key.clone()),
    };
    Some(request.into())
}

fn require_synced(row: &Row, scope: Scope) -> Result<()> {
    if row.candidate.kind == Kind::Skill && row.candidate.scope == scope {
        return Ok(());
    }
    Err(refuse(
        format!(
            "{} is not one of the {} skills that are synced",
            row.id(),
            scope.as_str()
        ),
        "--to says whose skills are meant. Nothing was changed.",
    ))
}
