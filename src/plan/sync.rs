//! Shares the shelf with other agents. It adds what is missing, and removes only what it put there and nobody changed.

use super::draft::Draft;
use crate::change::{Content, Step};
use crate::claude::candidate::{Kind, Scope};
use crate::claude::settings::{Level, OVERRIDES};
use crate::env::{leaf, parent};
use crate::error::refuse;
use crate::shelf::{Row, Shelf};
use crate::source::agents::{Agent, Synced, Target};
use crate::store::decisions::Topic;
use crate::words::{count, some_of};
use anyhow::Result;
use std::path::{Path, PathBuf};

/// How one agent stands with one skill.
#[derive(Clone, Debug, PartialEq)]
pub enum Sharing {
    /// It reads this folder, where the skill is already.
    Through(PathBuf),
    Synced,
    Missing,
    Held,
    Off,
    Refused(String),
    /// Something else has that name, or the copy was changed.
    Conflict(&'static str),
}

impl Sharing {
    pub fn tell(&self, shelf: &Shelf) -> String {
        match self {
            Sharing::Through(folder) => format!("sees it in {}", shelf.env().show(folder)),
            Sharing::Synced => "has it".to_owned(),
            Sharing::Missing => "does not have it".to_owned(),
            Sharing::Held => "held back".to_owned(),
            Sharing::Off => "not synced while it is off".to_owned(),
            Sharing::Refused(why) => format!("would refuse it: {why}"),
            Sharing::Conflict(why) => (*why).to_owned(),
        }
    }
}

/// `None` for a row that is not for this agent's folder.
pub fn sharing(shelf: &Shelf, row: &Row, agent: &Agent) -> Option<Sharing> {
    let held = shelf.inputs.survey.holds.contains(&*agent.folder.join(&row.candidate.name).to_string_lossy());
    judge(shelf, row, agent, held)
}

fn judge(shelf: &Shelf, row: &Row, agent: &Agent, held: bool) -> Option<Sharing> {
    let candidate = &row.candidate;
    let is_shared = candidate.kind == Kind::Skill
        && candidate.fault.is_none()
        && candidate.root.as_ref() == shelf.setup().root_for(agent.scope);
    let placement = shelf.inputs.survey.placements.get(&agent.folder.join(&candidate.name)).filter(|_| is_shared)?;
    // A project's own settings are about Claude Code in that project, and say nothing of other agents.
    let layers =
        shelf.setup().settings.layers.iter().rev().filter(|layer| matches!(layer.level, Level::User | Level::Managed));
    let is_off =
        layers.filter_map(|layer| layer.get(&[OVERRIDES, &candidate.name])).next().is_some_and(|state| state == "off");
    let uncopyable = || shelf.study(&row.key)?.bundle.flaw.clone().filter(|_| agent.copies);
    Some(match (&placement.target, &placement.through) {
        (Target::Source, _) => Sharing::Through(agent.folder.clone()),
        (Target::Changed, _) => Sharing::Conflict("its copy was changed there, and is left alone"),
        (_, Some(folder)) => Sharing::Through(folder.clone()),
        _ if held => Sharing::Held,
        _ if is_off => Sharing::Off,
        (Target::Foreign, _) => Sharing::Conflict("a conflict: it has another of that name, which is left alone"),
        (target, _) => agent
            .refusal(candidate)
            .or_else(uncopyable)
            .map_or(if *target == Target::Free { Sharing::Missing } else { Sharing::Synced }, Sharing::Refused),
    })
}

impl Draft<'_> {
    pub fn sync(
        &mut self,
        names: &[String],
        scope: Scope,
        hold: &[String],
        release: &[String],
        only: Option<&str>,
    ) -> Result<String> {
        let (shelf, survey) = (self.shelf, &self.shelf.inputs.survey);
        self.root_for(scope)?;
        let known = || survey.agents.iter().filter(|agent| agent.scope == scope);
        if let Some(name) = names.iter().find(|name| known().all(|agent| agent.name != **name)) {
            let all = known().map(|agent| agent.name.as_str()).collect::<Vec<_>>().join(", ");
            return Err(refuse(
                format!("no agent is named {name}"),
                format!("Known are {all}. The config can add one."),
            ));
        }
        let agents: Vec<&Agent> = known().filter(|agent| agent.is_meant(names)).collect();
        self.notes.extend(
            agents.is_empty().then(|| "No other agent was found. Name one to sync to it all the same.".to_owned()),
        );
        for agent in &agents {
            let mut sees = agent.sees.clone();
            let mut wanted: Vec<PathBuf> = Vec::new();
            for row in shelf.rows.iter().filter(|row| only.is_none_or(|only| only == row.key)) {
                let path = agent.folder.join(&row.candidate.name);
                let key = path.to_string_lossy().into_owned();
                let held = hold.contains(&row.key) || (survey.holds.contains(&key) && !release.contains(&row.key));
                let Some(standing) = judge(shelf, row, agent, held).filter(|_| !self.is_provided(agent, row)) else {
                    continue;
                };
                if let (true, Sharing::Through(folder)) = (hold.contains(&row.key), &standing) {
                    return Err(refuse(
                        format!(
                            "cannot hold {} back: {} reads {} by itself",
                            row.name(),
                            agent.name,
                            self.show(folder)
                        ),
                        "Turn it off in that agent. Nothing was changed.",
                    ));
                }
                if held != survey.holds.contains(&key) {
                    self.steps.push(Step::Record { topic: Topic::Hold, key, value: held.then_some(true.into()) });
                }
                match standing {
                    Sharing::Missing | Sharing::Synced => {
                        self.place(agent, row, &path)?;
                        sees.insert(row.candidate.name.clone());
                        wanted.push(path);
                    }
                    Sharing::Refused(_) | Sharing::Conflict(_) => {
                        self.note(format!("{}, {}: {}.", agent.name, row.name(), standing.tell(shelf)))
                    }
                    _ => {}
                }
            }
            let concerned = |path: &Path| {
                parent(path) == agent.folder
                    && only.and_then(|key| shelf.row(key)).is_none_or(|row| leaf(path) == row.candidate.name)
            };
            for (path, placement) in
                survey.placements.iter().filter(|(path, _)| concerned(path) && !wanted.contains(path))
            {
                if matches!(placement.target, Target::Ours(_)) {
                    self.steps.extend([
                        Step::Trash { path: path.clone() },
                        Step::Record { topic: Topic::Sync, key: path.to_string_lossy().into_owned(), value: None },
                    ]);
                    sees.retain(|name| placement.through.is_some() || *name != leaf(path));
                }
            }
            if sees.len() > agent.budget {
                self.note(format!(
                    "{} has {}, past its budget of {}. Hold some back with --hold.",
                    agent.name,
                    count(sees.len(), "skill"),
                    agent.budget
                ));
            }
        }
        let what = only.and_then(|key| shelf.row(key)).map_or("skills", Row::name);
        let agents = some_of(agents.iter().map(|agent| &agent.name));
        Ok(if only.is_some() && !hold.is_empty() {
            format!("hold {what} back from {agents}")
        } else {
            format!("sync {what} to {agents}")
        })
    }

    /// Whether this change already puts the skill where the agent looks, for an agent that shares a folder with it.
    fn is_provided(&self, agent: &Agent, row: &Row) -> bool {
        let creates = |folder: &PathBuf| {
            self.steps.iter().any(|step| matches!(step, Step::Create { path, .. } if parent(path) == folder && leaf(path) == row.candidate.name))
        };
        agent.also_reads.iter().chain([&agent.folder]).any(creates)
    }

    /// Links or copies the skill to `path`, unless it is there as it should be.
    fn place(&mut self, agent: &Agent, row: &Row, path: &Path) -> Result<()> {
        let (placement, source) = (&self.shelf.inputs.survey.placements[path], super::own_entry(row, "sync")?);
        let record = Synced { source: source.to_owned(), hash: placement.hash.clone() };
        match &placement.target {
            Target::Ours(was) if *was == record => return Ok(()),
            Target::Ours(_) => self.steps.push(Step::Trash { path: path.to_owned() }),
            _ => {}
        }
        let content = match self.shelf.study(&row.key).filter(|_| agent.copies) {
            Some(study) => Content::Copy { from: source.to_owned(), files: study.bundle.paths() },
            None => Content::Link { target: placement.link.clone() },
        };
        self.steps.push(Step::Create { path: path.to_owned(), content });
        self.steps.push(Step::Record {
            topic: Topic::Sync,
            key: path.to_string_lossy().into_owned(),
            value: Some(serde_json::to_value(record)?),
        });
        Ok(())
    }
}
