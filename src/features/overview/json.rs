//! The JSON of `list`, `show` and `edit`.

use super::usage::UsesJson;
use crate::agent::outcome::{State, Status};
use crate::change::archive::Archived;
use crate::features::command::json::{FactJson, PathJson, TimeJson};
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::{Kind, Scope};
use crate::skill::identity::Identity;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
#[serde(untagged)]
pub enum ListJson<T> {
    Skills { skills: Vec<T> },
    Subagents { subagents: Vec<T> },
}

impl<T> ListJson<T> {
    pub fn new(rows: Vec<T>, are_subagents: bool) -> ListJson<T> {
        if are_subagents {
            return ListJson::Subagents { subagents: rows };
        }
        ListJson::Skills { skills: rows }
    }
}

/// The fields that a skill has both on the shelf and in the archive.
#[derive(Serialize)]
struct CommonJson<'a> {
    id: String,
    name: &'a str,
    scope: Scope,
    kind: Kind,
    project: Option<PathJson<'a>>,
    path: Option<PathJson<'a>>,
    description: Option<&'a str>,
    state: State,
    status: Status,
    reason: Option<String>,
    unused: bool,
    listing_width: usize,
    listing_tokens: usize,
    body_tokens: Option<usize>,
    uses: UsesJson,
}

#[derive(Serialize)]
pub struct SkillJson<'a> {
    #[serde(flatten)]
    common: CommonJson<'a>,
    verdict: &'static str,
    kept: bool,
    alias: Option<&'a str>,
    plugin: Option<&'a str>,
    pack: Option<&'a str>,
    groups: Vec<String>,
    link: Option<PathJson<'a>>,
    state_file: Option<PathJson<'a>>,
    offered: OfferedJson,
    agents: AgentsJson,
    #[serde(flatten)]
    in_agent: Option<InAgentJson<'a>>,
}

/// What `--agent` adds.
#[derive(Serialize)]
struct InAgentJson<'a> {
    also_at: Vec<PathJson<'a>>,
    uses_complete: bool,
}

#[derive(Serialize)]
struct OfferedJson {
    sessions: usize,
    described: usize,
    first: Option<TimeJson>,
}

impl<'a> SkillJson<'a> {
    pub fn new(shelf: &'a Shelf, row: &'a Row) -> SkillJson<'a> {
        let candidate = &row.candidate;
        let outcome = &row.outcome;
        // Only Claude Code takes the first line of the body for a missing description.
        let doc = candidate.doc.as_ref();
        let doc = doc.filter(|doc| doc.has_description || shelf.agent().is_main());
        let common = CommonJson {
            id: row.id(),
            name: row.called_name(),
            scope: candidate.scope,
            kind: candidate.kind,
            project: candidate.project().map(PathJson),
            path: candidate.path.as_deref().map(PathJson),
            description: doc.map(|doc| doc.description.as_str()),
            state: outcome.state,
            status: outcome.status,
            reason: reason(shelf, row),
            unused: row.is_waste(),
            listing_width: row.cost.width,
            listing_tokens: row.cost.tokens,
            body_tokens: shelf.body_tokens(candidate),
            uses: UsesJson::new(&row.uses, row.last),
        };
        SkillJson {
            common,
            verdict: row.verdict.label(),
            kept: row.kept,
            alias: outcome.alias.as_deref(),
            plugin: candidate.plugin.as_deref(),
            pack: row.pack.as_ref().map(|pack| pack.name.as_str()),
            groups: shelf.groups_of(row).to_vec(),
            link: candidate.link.as_deref().map(PathJson),
            state_file: outcome.state_file.as_deref().map(PathJson),
            offered: OfferedJson {
                sessions: row.offer.sessions,
                described: row.offer.described,
                first: row.offer.first.map(TimeJson),
            },
            agents: agents(shelf, row),
            in_agent: shelf.agent_skill(row).map(|skill| InAgentJson {
                also_at: PathJson::all(&skill.also_at),
                uses_complete: row.are_uses_known,
            }),
        }
    }
}

#[derive(Serialize)]
pub struct ArchivedJson<'a> {
    #[serde(flatten)]
    common: CommonJson<'a>,
    archived: Option<&'a str>,
    origin: PathJson<'a>,
    put_back: bool,
}

impl<'a> ArchivedJson<'a> {
    pub fn new(shelf: &Shelf, item: &'a Archived) -> ArchivedJson<'a> {
        let candidate = &item.candidate;
        let tally = shelf.credits.tally(&Identity::of(candidate));
        let setting = shelf.setup().settings.state(&candidate.name);
        let common = CommonJson {
            id: format!("{}/{}", candidate.scope.as_str(), candidate.name),
            name: candidate.called_name(),
            scope: candidate.scope,
            kind: candidate.kind,
            project: candidate.project().map(PathJson),
            path: candidate.path.as_deref().map(PathJson),
            description: candidate.doc.as_ref().map(|doc| doc.description.as_str()),
            state: setting.map_or(State::On, |(state, _)| state),
            status: Status::Off,
            reason: Some(item.reason()),
            unused: false,
            listing_width: 0,
            listing_tokens: 0,
            body_tokens: shelf.body_tokens(candidate),
            uses: UsesJson::new(&tally, tally.last),
        };
        ArchivedJson {
            common,
            archived: item.date.as_deref(),
            origin: PathJson(&item.origin),
            put_back: item.put_back,
        }
    }
}

fn reason(shelf: &Shelf, row: &Row) -> Option<String> {
    Some(row.outcome.reason.as_ref()?.text(shelf.env()))
}

#[derive(Serialize)]
pub struct ShowJson<'a> {
    #[serde(flatten)]
    skill: SkillJson<'a>,
    user_can_call: bool,
    model_can_call: bool,
    frontmatter: Option<&'a str>,
    files: &'a [&'a str],
    weeks: &'a [usize],
    projects: Vec<ProjectUsesJson<'a>>,
    facts: Vec<FactJson>,
    /// With `--agent`, its entry, or null if none is sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<Option<&'a str>>,
}

#[derive(Serialize)]
struct ProjectUsesJson<'a> {
    project: PathJson<'a>,
    uses: usize,
}

impl<'a> ShowJson<'a> {
    pub fn new(shelf: &'a SurveyedShelf, row: &'a Row, files: &'a [&'a str]) -> ShowJson<'a> {
        let callers = shelf.callers(row);
        let projects = row.uses.projects.iter();
        let projects = projects.map(|(project, &uses)| ProjectUsesJson {
            project: PathJson(project),
            uses,
        });
        ShowJson {
            skill: SkillJson::new(shelf, row),
            user_can_call: callers.user.is_ok(),
            model_can_call: callers.model.is_ok(),
            frontmatter: row.candidate.doc.as_ref().map(|doc| doc.front_text()),
            files,
            weeks: &row.uses.weeks,
            projects: projects.collect(),
            text: shelf.agent_skill(row).map(|skill| skill.text.as_deref()),
            facts: shelf.all_facts(row).into_iter().map(Into::into).collect(),
        }
    }
}

/// By each agent's name.
pub type AgentsJson = BTreeMap<&'static str, AgentShareJson>;

#[derive(Serialize)]
pub struct AgentShareJson {
    status: &'static str,
    reason: Option<String>,
    listing_tokens: usize,
    uses: UsesJson,
    name: String,
    uses_complete: bool,
}

pub fn agents(shelf: &Shelf, row: &Row) -> AgentsJson {
    let mut agents = AgentsJson::new();
    if let Some(row) = shelf.inputs.claude_row(&row.candidate) {
        let json = AgentShareJson {
            status: row.outcome.status.as_str(),
            reason: reason(shelf, row),
            listing_tokens: row.cost.tokens,
            uses: UsesJson::new(&row.uses, row.last),
            name: row.name().to_owned(),
            uses_complete: true,
        };
        agents.insert(row.agent.name(), json);
    }
    for (agent, skill) in shelf.finders(row) {
        let uses = shelf.uses_in(agent, skill.real.as_deref(), &skill.name);
        let json = AgentShareJson {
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
