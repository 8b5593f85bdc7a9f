//! The subagent that the `agent` setting puts in charge of the whole session.

use super::discovery::{Reader, command_files_in};
use super::plugins::Plugin;
use super::settings::Settings;
use crate::skill::candidate::{Kind, Root, Scope};
use crate::skill::document::Document;
use serde_json::Value;
use std::path::PathBuf;
use std::sync::Arc;

const AGENT: &str = "agent";

#[derive(Clone, Debug)]
pub struct MainAgent {
    pub path: PathBuf,
    pub model: Option<String>,
    /// Without the Skill tool, a session is sent no listing.
    pub has_skill_tool: bool,
}

impl MainAgent {
    /// `None` if none is set, or if it has no file, as Claude Code's own have not.
    pub fn find(
        settings: &Settings,
        roots: &[Arc<Root>],
        plugins: &[Plugin],
        reader: &Reader,
    ) -> Option<MainAgent> {
        let mut plugins: Vec<&Plugin> = plugins.iter().collect();
        plugins.retain(|plugin| plugin.is_on(settings) && plugin.fault.is_none());
        let wanted = match settings.decide(&[AGENT]) {
            Some((name, _)) => name.as_str()?.to_owned(),
            None => plugins.iter().rev().find_map(|it| set_by(it, reader))?,
        };

        // Unlike a skill, a project's subagent wins over the user's.
        let mut roots = roots.to_vec();
        roots.retain(|root| root.nested.is_none());
        roots.sort_by_key(|root| root.scope == Scope::User);
        for root in roots {
            if let Some(agent) = named(&wanted, root.dir.join("agents"), reader) {
                return Some(agent);
            }
        }
        plugins.iter().find_map(|plugin| {
            let prefix = format!("{}:", plugin.name);
            let name = wanted.strip_prefix(&prefix).unwrap_or(&wanted);
            let mut folders = plugin.resolve_paths(&plugin.manifest["agents"]);
            folders.push(plugin.root.join("agents"));
            folders.into_iter().find_map(|it| named(name, it, reader))
        })
    }
}

/// A plugin can bring the setting with it.
fn set_by(plugin: &Plugin, reader: &Reader) -> Option<String> {
    // Claude Code passes over a file that it cannot read, too.
    let in_file = reader.view().json(&plugin.root.join("settings.json"));
    let settings: Value = match in_file {
        Ok(Some(settings)) => settings,
        _ => plugin.manifest["settings"].clone(),
    };
    Some(settings[AGENT].as_str()?.to_owned())
}

/// `place` is a folder of subagents, or the file of one.
fn named(name: &str, place: PathBuf, reader: &Reader) -> Option<MainAgent> {
    let paths = if reader.view().is_file(&place) {
        vec![place]
    } else {
        let files = command_files_in(reader.view(), &place);
        files.into_iter().map(|file| file.path).collect()
    };
    paths.into_iter().find_map(|path| {
        let doc = reader.read(&path, &path, Kind::Command).doc?;
        let is_named = match &doc.name {
            Some(own_name) => own_name == name,
            None => path.file_stem()? == name,
        };
        if !is_named {
            return None;
        }
        let model = doc.words("model").into_iter().next();
        Some(MainAgent {
            path,
            model: model.filter(|model| !model.eq_ignore_ascii_case("inherit")),
            has_skill_tool: has_skill_tool(&doc),
        })
    })
}

fn has_skill_tool(doc: &Document) -> bool {
    let allowed = doc.words("tools");
    let grants = |tool: &String| tool == "*" || tool == "Skill" || tool.starts_with("Skill(");
    let is_refused = doc.words("disallowedTools").iter().any(|it| it == "Skill");
    !is_refused && (allowed.is_empty() || allowed.iter().any(grants))
}
