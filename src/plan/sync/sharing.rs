//! How one agent stands with one skill.

use crate::agent::claude::settings::{OVERRIDES, SettingsLevel, State};
use crate::shelf::Row;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::Kind;
use crate::source::agents::{Agent, AgentRefusal, Target};
use crate::source::bundle::BundleFlaw;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub enum Sharing {
    /// The agent reads this folder, where the skill is already.
    Through(PathBuf),
    Synced,
    Missing,
    /// The user has held it back from this agent.
    Held,
    Off,
    Refused(AgentRefusal),
    /// The agent needs a copy, and the skill's folder cannot be copied.
    Uncopyable(BundleFlaw),
    /// skillshelf put a copy there, and someone has changed it.
    CopyChanged,
    /// Something else has its name there.
    NameTaken,
}

/// `None` for a row that is not for this agent's folder.
pub fn sharing(shelf: &SurveyedShelf, row: &Row, agent: &Agent) -> Option<Sharing> {
    let name = row.candidate.name.as_str();
    let path = agent.folder.join(name);
    let circumstances = Circumstances {
        is_held: shelf.survey.holds.contains(&*path.to_string_lossy()),
        seen_through: agent.sees_through(name),
    };
    circumstances.sharing(shelf, row, agent)
}

/// The two facts behind a `Sharing` that a sync changes as it goes.
pub(super) struct Circumstances<'a> {
    pub is_held: bool,
    /// Another of the agent's folders that has a skill of this name.
    pub seen_through: Option<&'a PathBuf>,
}

impl Circumstances<'_> {
    pub fn sharing(&self, shelf: &SurveyedShelf, row: &Row, agent: &Agent) -> Option<Sharing> {
        if !is_shareable(shelf, row, agent) {
            return None;
        }
        let path = agent.folder.join(row.candidate.name.as_str());
        let placement = shelf.survey.placements.get(&path)?;
        let target = &placement.target;
        let sharing = if *target == Target::Source {
            Sharing::Through(agent.folder.clone())
        } else if *target == Target::Changed {
            Sharing::CopyChanged
        } else if let Some(folder) = self.seen_through {
            Sharing::Through(folder.clone())
        } else if self.is_held {
            Sharing::Held
        } else if is_off_everywhere(shelf, row) {
            Sharing::Off
        } else if *target == Target::Foreign {
            Sharing::NameTaken
        } else if let Some(refusal) = agent.refusal(&row.candidate) {
            Sharing::Refused(refusal)
        } else if let Some(copy) = &placement.copy
            && let Some(flaw) = &copy.bundle.flaw
        {
            Sharing::Uncopyable(flaw.clone())
        } else if *target == Target::Free {
            Sharing::Missing
        } else {
            Sharing::Synced
        };
        Some(sharing)
    }
}

/// Only skills that load from the main folder of the agent's scope are shared.
fn is_shareable(shelf: &SurveyedShelf, row: &Row, agent: &Agent) -> bool {
    let candidate = &row.candidate;
    candidate.kind == Kind::Skill
        && candidate.fault.is_none()
        && candidate.scope == agent.scope
        && candidate.root.as_ref() == shelf.setup().root_for(agent.scope)
}

/// A project's settings do not count: they are about Claude Code in that project, and say nothing
/// of other agents.
fn is_off_everywhere(shelf: &SurveyedShelf, row: &Row) -> bool {
    let layers = shelf.setup().settings.layers.iter().rev();
    layers
        .filter(|layer| matches!(layer.level, SettingsLevel::User | SettingsLevel::Managed))
        .find_map(|layer| layer.get(&[OVERRIDES, &row.candidate.name]))
        .is_some_and(|state| state == State::Off.as_str())
}
