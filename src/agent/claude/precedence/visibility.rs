//! Who may call a skill: its state in `skillOverrides`, and what its own frontmatter says.

use super::outcome::{Outcome, Status};
use crate::agent::claude::reason::Reason;
use crate::agent::claude::settings::{Layer, Settings, SettingsLevel, State};
use crate::agent::claude::setup::Setup;
use crate::skill::candidate::{Candidate, Scope};

/// Records the state, and lowers the status to the strictest of the state and the frontmatter.
pub fn apply(setup: &Setup, candidate: &Candidate, outcome: &mut Outcome) {
    if let Some((state, layer)) = find_override(&setup.settings, candidate, &outcome.name) {
        outcome.state = state;
        outcome.state_file = Some(layer.path.clone());
        // By itself, Claude Code ignores the state of a plugin's skill.
        let needs_mod = candidate.scope == Scope::Plugin;
        if let Some(status) = status_under(state, outcome.status)
            && (!needs_mod || setup.is_mod_running())
        {
            outcome.is_trimmed_by_mod =
                needs_mod && status != Status::Off && hidden_from_model(candidate).is_none();
            let file = layer.path.clone();
            outcome.demote(status, Reason::Overridden { state, file });
        }
    }
    if outcome.status.in_listing()
        && let Some(reason) = hidden_from_model(candidate)
    {
        outcome.demote(Status::Manual, reason);
    }
    let bundled = candidate.bundled.as_ref();
    if outcome.status == Status::Listed && bundled.is_some_and(|bundled| bundled.is_name_only) {
        outcome.demote(Status::NameOnly, Reason::RecordedByName);
    }
}

/// `name` is the name that the skill answers to, which a clash may have qualified.
fn find_override<'a>(
    settings: &'a Settings,
    candidate: &Candidate,
    name: &str,
) -> Option<(State, &'a Layer)> {
    let by_name = settings
        .state(name)
        .or_else(|| settings.state(&candidate.name));
    if by_name.is_some() {
        return by_name;
    }
    // Only a managed file can reach a bundled skill by its alias.
    let alias = candidate.bundled.as_ref()?.alias.as_ref()?;
    settings
        .state(alias)
        .filter(|(_, layer)| layer.level == SettingsLevel::Managed)
}

/// The status that `state` gives a skill. `None` if it leaves `current` as it is.
fn status_under(state: State, current: Status) -> Option<Status> {
    match (state, current) {
        (State::Off, Status::Listed | Status::Dormant) => Some(Status::Off),
        (State::UserInvocableOnly, Status::Listed) => Some(Status::Manual),
        (State::NameOnly, Status::Listed) => Some(Status::NameOnly),
        _ => None,
    }
}

/// Why the model is not told of a skill, whatever its state.
fn hidden_from_model(candidate: &Candidate) -> Option<Reason> {
    if candidate.hidden_from_model() {
        return Some(match candidate.bundled {
            Some(_) => Reason::NotOffered,
            None => Reason::ModelInvocationDisabled,
        });
    }
    let doc = candidate.doc.as_ref()?;
    if candidate.scope == Scope::Plugin && !doc.has_description && doc.when_to_use.is_empty() {
        return Some(Reason::NoDescription);
    }
    None
}
