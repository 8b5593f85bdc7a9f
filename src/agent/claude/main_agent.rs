//! The subagent that a whole session may run as.

use super::discovery::Reader;
use super::plugins::Plugin;
use super::settings::Settings;
use crate::skill::candidate::Candidate;
use crate::skill::document::Document;
use serde_json::Value;
use std::path::PathBuf;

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
        subagents: &[Candidate],
        plugins_on: &[&Plugin],
        reader: &Reader,
    ) -> Option<MainAgent> {
        let wanted = match settings.decide(&[AGENT]) {
            Some((name, _)) => name.as_str()?.to_owned(),
            None => plugins_on.iter().rev().find_map(|it| set_by(it, reader))?,
        };
        let loads = |subagent: &Candidate| match &subagent.plugin {
            Some(id) => plugins_on.iter().any(|plugin| plugin.id == *id),
            None => subagent.fault.is_none(),
        };
        let is_named = |it: &Candidate| it.called_name() == wanted || it.bare_name() == wanted;
        let subagent = subagents.iter().find(|it| is_named(it) && loads(it))?;

        let doc = subagent.doc.as_ref()?;
        let model = doc.words("model").into_iter().next();
        Some(MainAgent {
            path: subagent.path.clone()?,
            model: model.filter(|model| !model.eq_ignore_ascii_case("inherit")),
            has_skill_tool: has_skill_tool(doc),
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

fn has_skill_tool(doc: &Document) -> bool {
    let allowed = doc.words("tools");
    let grants = |tool: &String| tool == "*" || tool == "Skill" || tool.starts_with("Skill(");
    let is_refused = doc.words("disallowedTools").iter().any(|it| it == "Skill");
    !is_refused && (allowed.is_empty() || allowed.iter().any(grants))
}
