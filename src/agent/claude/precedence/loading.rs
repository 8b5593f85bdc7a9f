//! What keeps a candidate from loading at the start of a session, whatever other skills there are.

use super::outcome::Status;
use crate::agent::claude::plugins::{Origin, Plugin, PluginFault};
use crate::agent::claude::reason::Reason;
use crate::agent::claude::settings::{NO_BUNDLED, PLUGINS, PLUGINS_ONLY};
use crate::agent::claude::setup::Setup;
use crate::agent::claude::workflows;
use crate::skill::bundled::Bundled;
use crate::skill::candidate::{Candidate, Kind, Scope};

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
        let fault = plugin?.fault.clone()?;
        let status = match fault {
            PluginFault::Replaced(_) => Status::Shadowed,
            _ if fault.is_defect() => Status::Broken,
            _ => Status::Off,
        };
        return Some((status, Reason::PluginFault(fault)));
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
        let reason = plugin_off(setup, plugin);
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
        || plugin.is_some_and(|plugin| plugin.origin == Origin::SkillsFolder);
    if is_personal && let Some(layer) = setup.settings.plugins_only(candidate.kind) {
        return Some(Reason::Setting {
            key: PLUGINS_ONLY,
            file: layer.path.clone(),
        });
    }
    bundled_off(setup, bundled?)
}

fn plugin_off(setup: &Setup, plugin: &Plugin) -> Reason {
    let id = plugin.id.clone();
    match setup.settings.decide(&[PLUGINS, &plugin.id]) {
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
        let (enabled, layer) = setup.settings.decide(&[PLUGINS, id])?;
        if enabled.as_bool() != Some(false) {
            return None;
        }
        return Some(Reason::PluginOff {
            id: id.clone(),
            file: layer.path.clone(),
        });
    }
    if bundled.needs_workflows
        && let Some(reason) = workflows::switched_off(&setup.env, &setup.settings)
    {
        return Some(reason);
    }
    if let Some(layer) = setup.settings.flag(NO_BUNDLED) {
        return Some(Reason::Setting {
            key: NO_BUNDLED,
            file: layer.path.clone(),
        });
    }
    if let Some(reason) = off_by_variable(setup, "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS") {
        return Some(reason);
    }
    off_by_variable(setup, bundled.off_with.as_deref()?)
}

fn off_by_variable(setup: &Setup, name: &str) -> Option<Reason> {
    if !setup.settings.var_is_on(&setup.env, name) {
        return None;
    }
    Some(Reason::Variable(name.to_owned()))
}

/// What a skill waits for before it loads.
fn waiting(setup: &Setup, candidate: &Candidate) -> Option<Reason> {
    if candidate.scope == Scope::Synced && !setup.record.synced.contains(candidate.name.as_str()) {
        return Some(Reason::Synced);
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
