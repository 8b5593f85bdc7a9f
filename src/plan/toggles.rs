//! Requests that flip something, and so depend on how it stands now.

use super::{Request, Selection, Sharing, SyncRequest};
use crate::agent::claude::settings::{SettingsLevel, State};
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Scope;
use crate::source::agents::Agent;

/// The two ways to step from one state to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateStep {
    /// Through all four states in turn.
    Cycle,
    /// To off, or from off to on.
    OnOff,
}

impl StateStep {
    pub fn after(self, current: State) -> State {
        match self {
            StateStep::Cycle => current.next(),
            StateStep::OnOff if current == State::Off => State::On,
            StateStep::OnOff => State::Off,
        }
    }
}

/// Switches the plugin, if all of `rows` are of one plugin.
pub fn plugin(shelf: &Shelf, rows: &[&Row], to: Option<SettingsLevel>) -> Option<Request> {
    let id = rows.first()?.candidate.plugin.as_ref()?;
    let belongs = |row: &&Row| {
        row.candidate.scope == Scope::Plugin && row.candidate.plugin.as_ref() == Some(id)
    };
    if !rows.iter().all(belongs) {
        return None;
    }
    let plugin = shelf.setup().plugin(id)?;
    Some(Request::Plugin {
        id: plugin.id.clone(),
        on: !shelf.setup().is_on(plugin),
        to,
    })
}

/// Keeps all of `rows`, or stops keeping them if all are kept already.
pub fn keep(rows: &[&Row]) -> Request {
    Request::Keep {
        keys: rows.iter().map(|row| row.key.clone()).collect(),
        lift: rows.iter().all(|row| row.kept),
    }
}

/// Holds a skill back from an agent that has it, or gives it to one that lacks it.
/// `None` where that is not in skillshelf's hands.
pub fn sharing(row: &Row, agent: &Agent, current: &Sharing) -> Option<Request> {
    let mut hold = Vec::new();
    let mut release = Vec::new();
    match current {
        Sharing::Synced => hold.push(row.key.clone()),
        Sharing::Missing | Sharing::Held | Sharing::NotChosen | Sharing::UserOnly => {
            release.push(row.key.clone())
        }
        _ => return None,
    }
    Some(Request::Sync(SyncRequest {
        agents: vec![agent.name.clone()],
        scope: agent.scope,
        selection: Selection::Remembered,
        hold,
        release,
        single: Some(row.key.clone()),
    }))
}
