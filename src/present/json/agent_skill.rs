//! The JSON of `list` and `show` with `--agent`, and the `agents` field of any skill.

use super::usage::UsesJson;
use super::{FactJson, PathJson, TimeJson};
use crate::agent::AgentId;
use crate::agent::claude::settings::State;
use crate::agent::inventory::{AgentSkill, AgentStatus, Origin};
use crate::shelf::agent::{AgentRow, AgentShelf};
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::{Kind, Scope};
use serde::Serialize;
use std::collections::BTreeMap;

/// By each agent's name.
pub(super) type AgentsJson = BTreeMap<&'static str, InAgentJson>;

#[derive(Serialize)]
pub(super) struct InAgentJson {
    status: &'static str,
    reason: Option<String>,
    listing_tokens: usize,
    uses: UsesJson,
    name: String,
    uses_complete: bool,
}

pub(super) fn agents(shelf: &Shelf, finders: Vec<(AgentId, &AgentSkill)>) -> AgentsJson {
    let mut agents = AgentsJson::new();
    for (agent, skill) in finders {
        let uses = shelf.uses_in(agent, skill.real.as_deref(), &skill.name);
        let json = InAgentJson {
            status: skill.status.as_str(),
            reason: skill.reason(shelf.env()),
            listing_tokens: skill.cost.tokens,
            uses: UsesJson::new(&uses, uses.last),
            name: skill.name.clone(),
            uses_complete: shelf.log_state(agent).is_complete(),
        };
        agents.insert(agent.name(), json);
    }
    agents
}

fn in_claude(shelf: &Shelf, row: &Row) -> InAgentJson {
    let reason = row.outcome.reason.as_ref();
    InAgentJson {
        status: row.outcome.status.as_str(),
        reason: reason.map(|reason| reason.text(shelf.env())),
        listing_tokens: row.cost.tokens,
        uses: UsesJson::new(&row.uses, row.last),
        name: row.name().to_owned(),
        uses_complete: true,
    }
}

#[derive(Serialize)]
pub struct AgentSkillJson<'a> {
    id: String,
    name: &'a str,
    scope: Scope,
    kind: Kind,
    project: Option<PathJson<'a>>,
    path: Option<PathJson<'a>>,
    description: Option<&'a str>,
    state: State,
    status: &'static str,
    reason: Option<String>,
    unused: bool,
    listing_width: usize,
    listing_tokens: usize,
    body_tokens: Option<usize>,
    uses: UsesJson,
    verdict: &'static str,
    kept: bool,
    alias: Option<&'a str>,
    plugin: Option<&'a str>,
    pack: Option<&'a str>,
    groups: &'a [String],
    link: Option<PathJson<'a>>,
    state_file: Option<PathJson<'a>>,
    offered: OfferedJson,
    agents: AgentsJson,
    also_at: Vec<PathJson<'a>>,
    uses_complete: bool,
}

/// The other agents' listings are not read from their logs.
#[derive(Default, Serialize)]
struct OfferedJson {
    sessions: usize,
    described: usize,
    first: Option<TimeJson>,
}

impl<'a> AgentSkillJson<'a> {
    pub fn new(shelf: &'a AgentShelf, row: &'a AgentRow) -> AgentSkillJson<'a> {
        let skill = &row.skill;
        let mut agents = agents(&shelf.shelf, shelf.other_finders(row));
        if let Some(claude) = shelf.claude_row(row) {
            agents.insert("claude", in_claude(&shelf.shelf, claude));
        }
        let (state, state_file) = match &skill.status {
            AgentStatus::Off(switch) => match &switch.origin {
                Origin::File(file) => (State::Off, Some(PathJson(file))),
                Origin::Variable(_) => (State::Off, None),
            },
            _ => (State::On, None),
        };
        AgentSkillJson {
            id: row.id(),
            name: row.name(),
            scope: skill.scope,
            kind: skill.kind,
            project: shelf.project_of(row).map(PathJson),
            path: skill.path.as_deref().map(PathJson),
            description: skill.description(),
            state,
            status: skill.status.as_str(),
            reason: skill.reason(shelf.env()),
            unused: row.is_unused(),
            listing_width: skill.cost.size,
            listing_tokens: skill.cost.tokens,
            body_tokens: skill.header.as_ref().map(|header| header.body_tokens),
            uses: UsesJson::new(&row.uses, row.uses.last),
            verdict: row.verdict.label(),
            kept: row.kept,
            alias: None,
            plugin: skill.plugin.as_deref(),
            pack: row.pack.as_ref().map(|pack| pack.name.as_str()),
            groups: &row.groups,
            link: skill.link.as_deref().map(PathJson),
            state_file,
            offered: OfferedJson::default(),
            agents,
            also_at: skill.also_at.iter().map(|path| PathJson(path)).collect(),
            uses_complete: shelf.shelf.log_state(shelf.agent()).is_complete(),
        }
    }
}

#[derive(Serialize)]
pub struct AgentShowJson<'a> {
    #[serde(flatten)]
    skill: AgentSkillJson<'a>,
    user_can_call: bool,
    model_can_call: bool,
    frontmatter: Option<&'a str>,
    files: &'a [String],
    weeks: &'a [usize],
    projects: Vec<ProjectUsesJson<'a>>,
    facts: Vec<FactJson>,
    text: Option<&'a str>,
}

#[derive(Serialize)]
struct ProjectUsesJson<'a> {
    project: PathJson<'a>,
    uses: usize,
}

impl<'a> AgentShowJson<'a> {
    pub fn new(shelf: &'a AgentShelf, row: &'a AgentRow, files: &'a [String]) -> AgentShowJson<'a> {
        let skill = &row.skill;
        let mut projects = Vec::new();
        for (project, &uses) in &row.uses.projects {
            let project = PathJson(project);
            projects.push(ProjectUsesJson { project, uses });
        }
        AgentShowJson {
            skill: AgentSkillJson::new(shelf, row),
            user_can_call: shelf.inventory.user_can_call(skill),
            model_can_call: skill.model_can_call(),
            frontmatter: skill.header.as_ref().map(|header| &*header.frontmatter),
            files,
            weeks: &row.uses.weeks,
            projects,
            facts: shelf.facts(row).into_iter().map(Into::into).collect(),
            text: skill.text.as_deref(),
        }
    }
}
