//! The other things that Claude Code loads and that can depend on a skill: hooks, subagents and
//! memory files.

mod hooks;
mod memory;
mod referrer;

pub use memory::memory_files;
pub use referrer::{Label, Referrer, Role};

use super::discovery::{Reader, command_files};
use super::plugins::Plugin;
use super::setup::Setup;
use crate::env::{Env, parent};
use crate::skill::candidate::{Kind, Root};
use std::path::Path;

pub const PROJECT_SETTINGS: [&str; 2] = ["settings.json", "settings.local.json"];

/// Those that load in this folder.
pub fn here(setup: &Setup, reader: &Reader) -> Vec<Referrer> {
    let env = &setup.env;
    let project = setup.project();
    let mut plugins: Vec<&Plugin> = setup.plugins.iter().collect();
    plugins.retain(|plugin| setup.is_on(plugin));
    let mut roots = setup.roots.clone();
    roots.retain(|root| root.nested.is_none());

    let mut found = Vec::new();
    for layer in &setup.settings.layers {
        // A void file's hooks come back as soon as it is mended, so its text is read and not its
        // values.
        if let Ok(values) = serde_json::from_str(&layer.text) {
            found.extend(hooks::in_json(env, project, &layer.path, &values));
        }
    }
    for plugin in &plugins {
        let file = plugin.root.join("hooks").join("hooks.json");
        found.extend(hooks::in_file(env, project, &file));
    }
    for root in &roots {
        found.extend(memory::of_root(env, root));
    }
    for root in &roots {
        found.extend(subagents(&root.dir, reader));
    }
    for plugin in &plugins {
        found.extend(subagents(&plugin.root, reader));
    }
    found
}

/// Those of another project, which can depend on the user's skills.
pub fn elsewhere(env: &Env, root: &Root, reader: &Reader) -> Vec<Referrer> {
    let project = parent(&root.dir);
    let mut in_project = Vec::new();
    for name in PROJECT_SETTINGS {
        in_project.extend(hooks::in_file(env, project, &root.dir.join(name)));
    }
    in_project.extend(subagents(&root.dir, reader));

    let mut found: Vec<Referrer> = in_project
        .into_iter()
        .map(|referrer| referrer.in_project(project))
        .collect();
    // A memory file is known by its path, which names the project already.
    found.extend(memory::of_root(env, root));
    found
}

/// The subagents of a `.claude` folder or a plugin. Their files are laid out as commands are.
fn subagents(folder: &Path, reader: &Reader) -> Vec<Referrer> {
    let mut found = Vec::new();
    for file in command_files(&folder.join("agents")) {
        let Some(doc) = reader.read(&file.entry, &file.path, Kind::Command).doc else {
            continue;
        };
        let name = doc.name.clone().unwrap_or(file.name);
        let label = Label::Subagent(name.clone());
        found.push(Referrer {
            name: Some(name),
            preloads: doc.words("skills"),
            line: doc.line_of("skills"),
            ..Referrer::new(label, &file.path, doc.text.clone())
        });
    }
    found
}
