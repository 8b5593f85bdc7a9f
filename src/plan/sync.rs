//! Shares the shelf with other agents. It adds what is missing, and removes only what it put there and nobody changed.

use super::draft::Draft;
use crate::agent::claude::settings::{OVERRIDES, SettingsLevel};
use crate::change::{Content, Step};
use crate::env::{leaf, parent};
use crate::error::refuse;
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::{Kind, Scope};
use crate::skill::key::SkillKey;
use crate::source::agents::{Agent, Shared, Synced, Target};
use crate::store::decisions::Topic;
use crate::words::{count, some_of};
use anyhow::Result;
use std::collections::{BTreeSet, HashMap};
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
pub fn sharing(shelf: &SurveyedShelf, row: &Row, agent: &Agent) -> Option<Sharing> {
    let held = shelf.survey.holds.contains(
        &*agent
            .folder
            .join(row.candidate.name.as_str())
            .to_string_lossy(),
    );
    judge(
        shelf,
        row,
        agent,
        held,
        agent.sees_through(&row.candidate.name),
    )
}

/// For a name in a real folder, whether the sync so far puts it there or takes it away.
type Moves = HashMap<(PathBuf, String), bool>;

/// The other folder through which an agent meets a name after `moves`.
fn through<'a>(agent: &'a Agent, name: &str, moves: &Moves) -> Option<&'a PathBuf> {
    let has = |other: &&Shared| {
        moves
            .get(&(other.real_folder.clone(), name.to_owned()))
            .copied()
            .unwrap_or_else(|| other.names.contains(name))
    };
    agent.others.iter().find(has).map(|other| &other.folder)
}

/// How many skills an agent sees after `moves`.
fn count_after(agent: &Agent, moves: &Moves) -> usize {
    let names: BTreeSet<&String> = agent
        .sees
        .iter()
        .chain(moves.keys().map(|(_, name)| name))
        .collect();
    let stays = |name: &&String| {
        let is_elsewhere = agent.sees_through(name).is_some();
        let own = moves
            .get(&(agent.real_folder.clone(), (*name).clone()))
            .copied();
        own.unwrap_or(agent.sees.contains(*name) && !is_elsewhere)
            || through(agent, name, moves).is_some()
    };
    names.into_iter().filter(stays).count()
}

fn judge(
    shelf: &SurveyedShelf,
    row: &Row,
    agent: &Agent,
    held: bool,
    through: Option<&PathBuf>,
) -> Option<Sharing> {
    let candidate = &row.candidate;
    let is_shared = candidate.kind == Kind::Skill
        && candidate.fault.is_none()
        && candidate.scope == agent.scope
        && candidate.root.as_ref() == shelf.setup().root_for(agent.scope);
    let placement = shelf
        .survey
        .placements
        .get(&agent.folder.join(candidate.name.as_str()))
        .filter(|_| is_shared)?;
    // A project's own settings are about Claude Code in that project, and say nothing of other agents.
    let layers = shelf
        .setup()
        .settings
        .layers
        .iter()
        .rev()
        .filter(|layer| matches!(layer.level, SettingsLevel::User | SettingsLevel::Managed));
    let is_off = layers
        .filter_map(|layer| layer.get(&[OVERRIDES, &candidate.name]))
        .next()
        .is_some_and(|state| state == "off");
    let uncopyable = || {
        shelf
            .analysis(&row.key)?
            .bundle
            .flaw
            .as_ref()
            .map(ToString::to_string)
            .filter(|_| agent.copies)
    };
    Some(match (&placement.target, through) {
        (Target::Source, _) => Sharing::Through(agent.folder.clone()),
        (Target::Changed, _) => Sharing::Conflict("its copy was changed there, and is left alone"),
        (_, Some(folder)) => Sharing::Through(folder.clone()),
        _ if held => Sharing::Held,
        _ if is_off => Sharing::Off,
        (Target::Foreign, _) => {
            Sharing::Conflict("a conflict: it has another of that name, which is left alone")
        }
        (target, _) => agent
            .refusal(candidate)
            .map(|refusal| refusal.to_string())
            .or_else(uncopyable)
            .map_or(
                if *target == Target::Free {
                    Sharing::Missing
                } else {
                    Sharing::Synced
                },
                Sharing::Refused,
            ),
    })
}

impl Draft<'_> {
    pub fn sync(
        &mut self,
        names: &[String],
        scope: Scope,
        hold: &[SkillKey],
        release: &[SkillKey],
        only: Option<&SkillKey>,
    ) -> Result<String> {
        let (shelf, survey) = (self.shelf, &self.shelf.survey);
        self.root_for(scope)?;
        let known = || survey.agents.iter().filter(|agent| agent.scope == scope);
        if let Some(name) = names
            .iter()
            .find(|name| known().all(|agent| agent.name != **name))
        {
            let all = known()
                .map(|agent| agent.name.as_str())
                .collect::<Vec<_>>()
                .join(", ");
            return Err(refuse(
                format!("no agent is named {name}"),
                format!("Known are {all}. The config can add one."),
            ));
        }
        let agents: Vec<&Agent> = known().filter(|agent| agent.is_selected(names)).collect();
        self.notes.extend(
            agents.is_empty().then(|| {
                "No other agent was found. Name one to sync to it all the same.".to_owned()
            }),
        );
        if let Some(row) = self
            .rows(&[hold, release].concat())?
            .into_iter()
            .find(|row| row.candidate.kind != Kind::Skill || row.candidate.scope != scope)
        {
            return Err(refuse(
                format!(
                    "{} is not one of the {} skills that are synced",
                    row.id(),
                    scope.as_str()
                ),
                "--to says whose skills are meant. Nothing was changed.",
            ));
        }
        // A folder that other agents read goes first, because what it gets they do not need.
        let mut in_turn = agents.clone();
        in_turn.sort_by_key(|agent| {
            !agents
                .iter()
                .flat_map(|reader| &reader.others)
                .any(|other| other.real_folder == agent.real_folder)
        });
        let (mut moves, mut done) = (Moves::new(), BTreeSet::new());
        for agent in in_turn
            .into_iter()
            .filter(|agent| done.insert(&agent.real_folder))
        {
            self.sync_folder(agent, hold, release, only, &mut moves)?;
        }
        for (agent, sees) in agents
            .iter()
            .map(|agent| (agent, count_after(agent, &moves)))
        {
            if sees > agent.budget {
                let (name, sees, budget) = (&agent.name, count(sees, "skill"), agent.budget);
                self.note(format!(
                    "{name} has {sees}, past its budget of {budget}. Some can be held back."
                ));
            }
        }
        let what = only
            .and_then(|key| shelf.row(key))
            .map_or("skills", Row::name);
        let agents = some_of(agents.iter().map(|agent| &agent.name));
        Ok(if only.is_some() && !hold.is_empty() {
            format!("hold {what} back from {agents}")
        } else {
            format!("sync {what} to {agents}")
        })
    }

    fn sync_folder(
        &mut self,
        agent: &Agent,
        hold: &[SkillKey],
        release: &[SkillKey],
        only: Option<&SkillKey>,
        moves: &mut Moves,
    ) -> Result<()> {
        let (shelf, survey) = (self.shelf, &self.shelf.survey);
        let (mut wanted, mut added, mut seen, mut obstacles) = (Vec::new(), 0, 0, Vec::new());
        for row in shelf
            .rows
            .iter()
            .filter(|row| only.is_none_or(|only| *only == row.key))
        {
            let (name, path) = (
                &row.candidate.name,
                agent.folder.join(row.candidate.name.as_str()),
            );
            let key = path.to_string_lossy().into_owned();
            let held = hold.contains(&row.key)
                || (survey.holds.contains(&key) && !release.contains(&row.key));
            let Some(standing) = judge(shelf, row, agent, held, through(agent, name, moves)) else {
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
                self.steps.push(Step::Record {
                    topic: Topic::Hold,
                    key,
                    value: held.then_some(true.into()),
                });
            }
            match standing {
                Sharing::Missing | Sharing::Synced => {
                    added += usize::from(standing == Sharing::Missing);
                    self.place(agent, row, &path)?;
                    moves.insert((agent.real_folder.clone(), name.to_string()), true);
                    wanted.push(path);
                }
                Sharing::Refused(_) | Sharing::Conflict(_) => obstacles.push(format!(
                    "{}, {}: {}.",
                    agent.name,
                    row.name(),
                    standing.tell(shelf)
                )),
                Sharing::Through(_) => seen += 1,
                Sharing::Held | Sharing::Off => {}
            }
        }
        if only.is_none() {
            let way = if agent.copies { "copies" } else { "links" };
            self.notes.extend((added > 0).then(|| {
                format!(
                    "{} gets {}, as {way}.",
                    agent.name,
                    count(added, "more skill")
                )
            }));
            self.notes.extend((seen > 0).then(|| {
                format!(
                    "{} finds {} by itself, in a folder that it reads.",
                    agent.name,
                    count(seen, "skill")
                )
            }));
        }
        self.notes.extend(obstacles);
        let is_meant = |path: &Path| {
            only.is_none_or(|key| {
                shelf
                    .row(key)
                    .is_some_and(|row| row.candidate.name == leaf(path))
            })
        };
        for (path, placement) in &survey.placements {
            let is_ours =
                parent(path) == agent.folder && matches!(placement.target, Target::Ours(_));
            if is_ours && is_meant(path) && !wanted.contains(path) {
                self.steps.extend([
                    Step::Trash { path: path.clone() },
                    Step::Record {
                        topic: Topic::Sync,
                        key: path.to_string_lossy().into_owned(),
                        value: None,
                    },
                ]);
                moves.insert((agent.real_folder.clone(), leaf(path)), false);
            }
        }
        Ok(())
    }

    /// Links or copies the skill to `path`, unless it is there as it should be.
    fn place(&mut self, agent: &Agent, row: &Row, path: &Path) -> Result<()> {
        let (placement, source) = (
            &self.shelf.survey.placements[path],
            super::own_entry(row, "sync")?,
        );
        let record = Synced {
            source: source.to_owned(),
            hash: placement.hash.clone(),
        };
        match &placement.target {
            Target::Ours(was) if *was == record => return Ok(()),
            Target::Ours(_) => self.steps.push(Step::Trash {
                path: path.to_owned(),
            }),
            _ => {}
        }
        let content = match self.shelf.analysis(&row.key).filter(|_| agent.copies) {
            Some(analysis) => Content::Copy {
                from: source.to_owned(),
                files: analysis.bundle.paths(),
            },
            None => Content::Link {
                target: placement.link.clone(),
            },
        };
        self.steps.push(Step::Create {
            path: path.to_owned(),
            content,
        });
        self.steps.push(Step::Record {
            topic: Topic::Sync,
            key: path.to_string_lossy().into_owned(),
            value: Some(serde_json::to_value(record)?),
        });
        Ok(())
    }
}
