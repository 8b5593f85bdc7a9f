//! Which candidates load at all, and who may call each: by trust, state and frontmatter.
//!
//! With `~/code/app` trusted and `~/code` not, the workflows of `~/code` do not load. Its skills
//! and commands do, unless they would take an alias from a trusted skill.

use crate::agent::claude::plugins::{Plugin, PluginFault, PluginOrigin};
use crate::agent::claude::settings::{
    Layer, NO_BUNDLED, PLUGINS, PLUGINS_ONLY, Settings, SettingsLevel,
};
use crate::agent::claude::workflows;
use crate::agent::outcome::{Outcome, State, Status};
use crate::agent::reason::Reason;
use crate::agent::setup::Setup;
use crate::skill::candidate::{Bundled, Candidate, Kind, Scope};
use std::collections::HashSet;
use std::path::Path;

/// The first thing that keeps `candidate` from loading. `None` if it loads.
pub fn obstacle(setup: &Setup, candidate: &Candidate) -> Option<(Status, Reason)> {
    if let Some(fault) = &candidate.fault {
        return Some((Status::Broken, Reason::Fault(fault.clone())));
    }
    let plugin = setup.plugin_of(candidate);
    if let Some(reason) = turned_off(setup, candidate, plugin) {
        return Some((Status::Off, reason));
    }
    if candidate.scope == Scope::Plugin {
        let fault = plugin?.fault.as_ref()?;
        let status = match fault {
            PluginFault::Replaced(_) => Status::Shadowed,
            _ if fault.is_defect() => Status::Broken,
            _ => Status::Off,
        };
        let reason = Reason::Other(format!("the plugin does not load: {fault}"));
        return Some((status, reason));
    }
    let reason = waiting(setup, candidate)?;
    Some((Status::Dormant, reason))
}

/// As `obstacle`. The switches for Claude Code's own skills leave its own subagents alone.
pub fn subagent_obstacle(setup: &Setup, subagent: &Candidate) -> Option<(Status, Reason)> {
    let Some(bundled) = &subagent.bundled else {
        return obstacle(setup, subagent);
    };
    let switches = [
        "CLAUDE_CODE_SIMPLE",
        "CLAUDE_AGENT_SDK_DISABLE_BUILTIN_AGENTS",
    ];
    let mut variables = switches.into_iter().chain(bundled.off_with.as_deref());
    let reason = variables.find_map(|name| off_by_variable(setup, name))?;
    Some((Status::Off, reason))
}

fn turned_off(setup: &Setup, candidate: &Candidate, plugin: Option<&Plugin>) -> Option<Reason> {
    if let Some(reason) = off_by_variable(setup, "CLAUDE_CODE_SIMPLE") {
        return Some(reason);
    }
    // Of the recorded entries, only those that stood among the bundled skills go as they do.
    let bundled = candidate
        .bundled
        .as_ref()
        .filter(|bundled| candidate.scope == Scope::Bundled || !bundled.droppable);
    if bundled.is_none()
        && let Some(reason) = off_by_variable(setup, "CLAUDE_CODE_SAFE_MODE")
    {
        return Some(reason);
    }
    if let Some(plugin) = plugin
        && !setup.is_on(plugin)
    {
        let reason = plugin_off(setup, &plugin.id);
        // The skill at the top of a plugin in a skills folder goes only if a setting says so.
        if candidate.scope == Scope::Plugin || matches!(reason, Reason::PluginOff { .. }) {
            return Some(reason);
        }
    }
    // The policy that allows only plugins leaves workflows alone.
    if candidate.kind == Kind::Workflow {
        return workflows::switched_off(&setup.env, &setup.settings);
    }
    if candidate.scope == Scope::Managed && candidate.kind == Kind::Skill {
        return off_by_variable(setup, "CLAUDE_CODE_DISABLE_POLICY_SKILLS");
    }
    // A plugin in a skills folder is the user's own, and the policy takes it as such.
    let is_personal = candidate.root.is_some()
        || plugin.is_some_and(|plugin| plugin.origin == PluginOrigin::SkillsFolder);
    if is_personal && let Some(layer) = setup.settings.plugins_only(candidate.kind) {
        return Some(Reason::setting(&setup.env, PLUGINS_ONLY, layer));
    }
    bundled_off(setup, bundled?)
}

fn plugin_off(setup: &Setup, id: &str) -> Reason {
    let id = id.to_owned();
    match setup.settings.decide(&[PLUGINS, &id]) {
        Some((_, layer)) => Reason::PluginOff {
            id,
            file: layer.path.clone(),
        },
        None => Reason::PluginNotEnabled { id },
    }
}

fn bundled_off(setup: &Setup, bundled: &Bundled) -> Option<Reason> {
    // A built-in plugin is on by default, and answers only to its own switch.
    if let Some(id) = &bundled.plugin {
        let (enabled, _) = setup.settings.decide(&[PLUGINS, id])?;
        return (*enabled == false).then(|| plugin_off(setup, id));
    }
    if bundled.needs_workflows
        && let Some(reason) = workflows::switched_off(&setup.env, &setup.settings)
    {
        return Some(reason);
    }
    if let Some(layer) = setup.settings.flag(NO_BUNDLED) {
        return Some(Reason::setting(&setup.env, NO_BUNDLED, layer));
    }
    if let Some(reason) = off_by_variable(setup, "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS") {
        return Some(reason);
    }
    off_by_variable(setup, bundled.off_with.as_deref()?)
}

fn off_by_variable(setup: &Setup, name: &str) -> Option<Reason> {
    let is_on = setup.settings.var_is_on(&setup.env, name);
    is_on.then(|| Reason::variable(name))
}

/// What a skill waits for before it loads.
fn waiting(setup: &Setup, candidate: &Candidate) -> Option<Reason> {
    if candidate.scope == Scope::Synced && !setup.record.synced.contains(candidate.name.as_str()) {
        // Whether it is listed depends on the account.
        let text = "synced from claude.ai; unverified, so it is left out of the cost";
        return Some(Reason::Other(text.to_owned()));
    }
    if let Some(folder) = candidate.nested() {
        return Some(Reason::WaitsForFolder(folder.to_owned()));
    }
    let doc = candidate.doc.as_ref()?;
    if candidate.kind == Kind::Skill && !doc.paths.is_empty() {
        return Some(Reason::WaitsForPaths(doc.paths.clone()));
    }
    None
}

pub fn hold_back(setup: &Setup, outcomes: &mut [Outcome]) {
    let Some(trusted) = highest_trusted(setup) else {
        return;
    };
    let mut aliases = HashSet::new();
    for (candidate, outcome) in setup.candidates.iter().zip(&*outcomes) {
        let is_trusted = candidate.root.is_some()
            && candidate.scope != Scope::Added
            && folder_above(trusted, candidate).is_none();
        if is_trusted && outcome.status == Status::Listed {
            aliases.extend(candidate.wanted_alias());
        }
    }
    for (candidate, outcome) in setup.candidates.iter().zip(outcomes) {
        let Some(folder) = folder_above(trusted, candidate) else {
            continue;
        };
        let takes_alias = aliases.contains(candidate.name.as_str())
            || candidate
                .wanted_alias()
                .is_some_and(|alias| aliases.contains(&alias));
        if outcome.status == Status::Listed && (candidate.kind == Kind::Workflow || takes_alias) {
            let folder = setup.env.show(folder);
            let reason = Reason::Other(format!("Claude Code has not been told to trust {folder}"));
            outcome.demote(Status::Off, reason);
        }
    }
}

/// Trust reaches down, but not into a repository. Where there is none yet, nothing is held back.
fn highest_trusted(setup: &Setup) -> Option<&Path> {
    let mut folders: Vec<&Path> = setup.env.cwd.ancestors().collect();
    if let Some(repo) = &setup.repo {
        if setup.profile.trusts(&repo.main) {
            return None;
        }
        folders.retain(|folder| folder.starts_with(&repo.root));
    }
    folders
        .into_iter()
        .rfind(|folder| setup.profile.trusts(folder))
}

fn folder_above<'a>(trusted: &Path, candidate: &'a Candidate) -> Option<&'a Path> {
    let folder = candidate.project()?;
    let is_above =
        candidate.scope == Scope::Project && folder != trusted && trusted.starts_with(folder);
    is_above.then_some(folder)
}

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
        let reason = Reason::Other("your latest sessions were sent only its name".to_owned());
        outcome.demote(Status::NameOnly, reason);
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
            Some(_) => Reason::Other("Claude Code does not offer it to the model".to_owned()),
            None => Reason::ModelInvocationDisabled,
        });
    }
    let doc = candidate.doc.as_ref()?;
    if candidate.scope == Scope::Plugin && !doc.has_description && doc.when_to_use.is_empty() {
        return Some(Reason::NoDescription);
    }
    None
}
