//! Workflows: the scripts in `workflows/`, which are listed and called like commands.
//!
//! They come from the user, the project and plugins, and never from a managed or added folder.

use super::cleaning::clean;
use super::discovery::{self, Reader};
use super::plugins::Plugin;
use super::settings::Settings;
use crate::agent::reason::Reason;
use crate::env::{Env, leaf};
use crate::skill::candidate::{Candidate, Fault, Kind, Root, Scope};
use indexmap::{IndexMap, IndexSet};
use serde_json::Value;
use std::path::Path;
use std::sync::Arc;

const DISABLE_SETTING: &str = "disableWorkflows";
const ENABLE_SETTING: &str = "enableWorkflows";
const DISABLE_VARIABLE: &str = "CLAUDE_CODE_DISABLE_WORKFLOWS";
const ENABLE_VARIABLE: &str = "CLAUDE_CODE_WORKFLOWS";

/// The user's and the project's workflows by name. Of one name the first wins: the nearest
/// project's, which is the other way round from skills.
pub fn in_roots(roots: &[Arc<Root>], reader: &Reader) -> Vec<Candidate> {
    let mut found = Vec::new();
    for scope in [Scope::Project, Scope::User] {
        for root in roots {
            if root.scope != scope || !root.holds(Kind::Workflow) {
                continue;
            }
            let folder = root.dir.join(Kind::Workflow.folder());
            for workflow in in_folder(&folder, reader) {
                let name = workflow.name.to_string();
                found.push(discovery::placed(workflow, name, root));
            }
        }
    }
    discovery::sort_by_name(&mut found);
    found
}

/// A plugin's workflows, without its prefix. The manifest's `workflows` replaces the folder.
pub fn in_plugin(plugin: &Plugin, reader: &Reader) -> Vec<Candidate> {
    let mut found = Vec::new();
    for place in IndexSet::<_>::from_iter(plugin.places_of(Kind::Workflow)) {
        if !reader.view().is_file(&place) {
            found.extend(scripts_in(&place, reader));
        } else if is_script(&place) {
            found.push(read_workflow(&place, reader));
        }
    }
    for workflow in &mut found {
        if clean(&workflow.name) != *workflow.name {
            workflow.fault = Some(Fault::Name(discovery::HIDDEN_IN_NAME.to_owned()));
        }
    }
    last_of_each_name_first(found)
}

/// The workflows in one `workflows` folder.
pub fn in_folder(folder: &Path, reader: &Reader) -> Vec<Candidate> {
    last_of_each_name_first(scripts_in(folder, reader))
}

/// Claude Code does not sort them, so their order is the file system's.
fn scripts_in(folder: &Path, reader: &Reader) -> Vec<Candidate> {
    let view = reader.view();
    // A folder that cannot be listed is among the setup's blind spots.
    let files = view.children_as_stored(folder).unwrap_or_default();
    files
        .iter()
        .filter(|file| is_script(file) && !view.is_dir(file))
        .map(|file| read_workflow(file, reader))
        .collect()
}

fn is_script(file: &Path) -> bool {
    leaf(file).ends_with(".js")
}

/// A workflow goes by the name in its `meta`, and one that does not load by its file's.
fn read_workflow(file: &Path, reader: &Reader) -> Candidate {
    let mut workflow = reader.read(file, file, Kind::Workflow);
    let stated = workflow.doc.as_ref().and_then(|doc| doc.name.clone());
    let name = stated.unwrap_or_else(|| leaf(file).trim_end_matches(".js").to_owned());
    workflow.name = name.into();
    workflow
}

/// A script that is read later replaces an earlier one of its name, and takes over its place.
fn last_of_each_name_first(found: Vec<Candidate>) -> Vec<Candidate> {
    let mut by_name: IndexMap<(String, bool), Vec<Candidate>> = IndexMap::new();
    for workflow in found {
        let key = (workflow.name.to_string(), workflow.fault.is_none());
        by_name.entry(key).or_default().insert(0, workflow);
    }
    by_name.into_values().flatten().collect()
}

/// What turns all workflows off, if anything does.
pub fn switched_off(env: &Env, settings: &Settings) -> Option<Reason> {
    if let Some(layer) = settings.flag(DISABLE_SETTING) {
        return Some(Reason::setting(env, DISABLE_SETTING, layer));
    }
    if let Some((Value::Bool(false), layer)) = settings.decide(&[ENABLE_SETTING]) {
        let text = format!("{ENABLE_SETTING} is false in {}", env.show(&layer.path));
        return Some(Reason::Other(text));
    }
    if settings.var_is_on(env, DISABLE_VARIABLE) {
        return Some(Reason::variable(DISABLE_VARIABLE));
    }
    let value = settings.var(env, ENABLE_VARIABLE)?;
    if ["0", "false", "no", "off"].contains(&value.trim().to_lowercase().as_str()) {
        return Some(Reason::variable(&format!("{ENABLE_VARIABLE}={value}")));
    }
    None
}
