//! opencode's config files, merged as it merges them.

use crate::agent::inventory::ConfigOrigin;
use crate::agent::inventory::search::Search;
use crate::agent::opencode::{OPENCODE, skills};
use crate::disk::View;
use crate::disk::configs::{TrailingCommas, parse_jsonc};
use crate::env::Env;
use crate::skill::candidate::Scope;
use crate::skill::pattern;
use crate::skill::yaml::{self, Yaml};
use regex::Captures;
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};

const FILE_NAMES: [&str; 2] = ["opencode.json", "opencode.jsonc"];
/// The folders of Markdown files that define its agents.
const AGENT_FOLDERS: [&str; 4] = ["agent", "agents", "mode", "modes"];
/// Ends the search of those where links make a loop.
const MAX_AGENT_DEPTH: usize = 4;

pattern!(VARIABLE, r"\{env:([^}]+)\}");

#[derive(Clone, Debug, Default)]
pub struct Config {
    /// The start folder and those above it that count as the project, nearest first.
    pub project: Vec<PathBuf>,
    /// opencode's own folders, which hold skills as well as configs.
    pub own_folders: Vec<(PathBuf, Scope)>,
    pub merged: Value,
    /// Weakest first. A file that is not there has an empty one.
    pub layers: Vec<(ConfigOrigin, Value)>,
}

impl Config {
    pub fn load(search: &mut Search<'_>) -> Config {
        let env = search.env;
        let project = search.up_to_git_root();
        let project = project.unwrap_or_else(|| env.cwd.ancestors().collect());
        let mut config = Config {
            project: project.iter().copied().map(Path::to_owned).collect(),
            ..Config::default()
        };
        let configured: &[&Path] = if is_set(env, "OPENCODE_DISABLE_PROJECT_CONFIG") {
            &[]
        } else {
            &project
        };

        let user_folder = OPENCODE.folder(env);
        config.add_file(search, user_folder.join("config.json"));
        config.add_folder(search, &user_folder);
        if let Some(file) = env.path_in("OPENCODE_CONFIG") {
            config.add_file(search, file);
        }
        for folder in configured.iter().rev() {
            config.add_folder(search, folder);
        }
        config.add_agent_files(search, &user_folder);

        // Among `.opencode` folders it is the farthest that wins.
        let mut folders = Vec::new();
        for &folder in configured.iter().filter(|folder| **folder != env.real_home) {
            folders.push((folder.join(".opencode"), Scope::Project));
        }
        folders.push((env.home.join(".opencode"), Scope::User));
        if let Some(folder) = env.path_in("OPENCODE_CONFIG_DIR") {
            folders.push((folder, Scope::User));
        }
        for (folder, _) in &folders {
            config.add_folder(search, folder);
            config.add_agent_files(search, folder);
        }
        folders.insert(0, (user_folder, Scope::User));
        config.own_folders = folders;

        if let Some(text) = env.var("OPENCODE_CONFIG_CONTENT") {
            let origin = ConfigOrigin::Variable("OPENCODE_CONFIG_CONTENT");
            config.add_text(search, origin, text);
        }
        config.add_folder(search, &OPENCODE.admin_folder(env));
        if let Some(text) = env.var("OPENCODE_PERMISSION") {
            let origin = ConfigOrigin::Variable("OPENCODE_PERMISSION");
            let parsed = parse_jsonc(text, TrailingCommas::Allowed);
            if let Some(permission) = search.or_note(&origin, parsed) {
                config.add(origin, json!({ "permission": permission }));
            }
        }
        config.add_tools();
        for (_, layer) in &config.layers {
            merge(&mut config.merged, layer.clone());
        }
        config
    }

    pub fn in_view(env: &Env, view: &View) -> Config {
        Config::load(&mut Search::new(OPENCODE, env, view))
    }

    /// The merged value at a path of keys.
    pub fn get(&self, keys: &[&str]) -> Option<&Value> {
        value_at(&self.merged, keys)
    }

    /// Where that value was set.
    pub fn origin(&self, keys: &[&str]) -> Option<&ConfigOrigin> {
        let mut layers = self.layers.iter();
        let (origin, _) = layers.rfind(|(_, value)| value_at(value, keys).is_some())?;
        Some(origin)
    }

    /// The agent that a session starts with: the one that is named, or else the first that can.
    pub fn default_agent(&self) -> &str {
        if let Some(name) = self.merged["default_agent"].as_str() {
            return name;
        }
        let agents = &self.merged["agent"];
        let can_start = |name: &&str| {
            let agent = &agents[*name];
            agent["disable"] != true && agent["hidden"] != true && agent["mode"] != "subagent"
        };
        let configured = agents.as_object().into_iter().flat_map(Map::keys);
        let mut names = ["build", "plan"]
            .into_iter()
            .chain(configured.map(String::as_str));
        names.find(can_start).unwrap_or_default()
    }

    fn add_folder(&mut self, search: &mut Search<'_>, folder: &Path) {
        for name in FILE_NAMES {
            self.add_file(search, folder.join(name));
        }
    }

    fn add_file(&mut self, search: &mut Search<'_>, file: PathBuf) {
        let text = search.config_text(&file).unwrap_or_default();
        self.add_text(search, ConfigOrigin::File(file), &text);
    }

    /// `{env:NAME}` is replaced before the text is parsed, so it may stand outside a string too.
    fn add_text(&mut self, search: &mut Search<'_>, origin: ConfigOrigin, text: &str) {
        let env = search.env;
        let value_of = |found: &Captures<'_>| env.var(&found[1]).unwrap_or_default().to_owned();
        let text = VARIABLE.replace_all(text, value_of);
        let parsed = parse_jsonc(&text, TrailingCommas::Allowed);
        if let Some(object) = search.or_note(&origin, parsed) {
            self.add(origin, object.into());
        }
    }

    /// An agent is named by its frontmatter, or else by its path, such as `team/build`.
    fn add_agent_files(&mut self, search: &mut Search<'_>, folder: &Path) {
        for top in AGENT_FOLDERS.map(|name| folder.join(name)) {
            for file in markdown_files(search, &top, MAX_AGENT_DEPTH) {
                let text = search.config_text(&file).unwrap_or_default();
                let origin = ConfigOrigin::File(file.clone());
                let agent = match skills::yaml_of(&text).map(skills::parse_or_repair) {
                    Some(Ok(fields @ Yaml::Map(_))) => to_json(fields),
                    Some(Err(yaml::Error::Limit(limit))) => {
                        search.note_unread(&origin, limit);
                        continue;
                    }
                    // opencode passes over such a file too.
                    _ => continue,
                };
                let inside = file.strip_prefix(&top).unwrap_or(&file).with_extension("");
                let stem = inside.to_string_lossy().replace('\\', "/");
                let name = agent["name"].as_str().unwrap_or(&stem).to_owned();
                self.add(origin, json!({ "agent": { name: agent } }));
            }
        }
    }

    fn add(&mut self, origin: ConfigOrigin, mut layer: Value) {
        spell_out_permission(&mut layer);
        for key in ["agent", "mode"] {
            let agents = layer.get_mut(key).and_then(Value::as_object_mut);
            for agent in agents.into_iter().flat_map(Map::values_mut) {
                spell_out_permission(agent);
                if let Some(mut permission) = tools_as_permission(agent) {
                    let stated = agent.get("permission").cloned().unwrap_or(json!({}));
                    merge(&mut permission, stated);
                    agent["permission"] = permission;
                }
            }
        }
        if let Some(places) = layer["skills"].as_array() {
            let is_url = |place: &&Value| place.as_str().is_some_and(|text| text.contains("://"));
            let (urls, paths): (Vec<&Value>, Vec<&Value>) = places.iter().partition(is_url);
            layer["skills"] = json!({ "paths": paths, "urls": urls });
        }
        self.layers.push((origin, layer));
    }

    /// `tools` is weaker than the `permission` of any file.
    fn add_tools(&mut self) {
        let mut weakest = Vec::new();
        for (origin, layer) in &self.layers {
            if let Some(permission) = tools_as_permission(layer) {
                weakest.push((origin.clone(), json!({ "permission": permission })));
            }
        }
        self.layers.splice(..0, weakest);
    }
}

/// Whether one of opencode's flags is on.
pub fn is_set(env: &Env, variable: &str) -> bool {
    let value = env.var(variable).unwrap_or_default();
    value == "1" || value.eq_ignore_ascii_case("true")
}

fn markdown_files(search: &mut Search<'_>, folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in search.children(folder) {
        if path.extension().is_some_and(|ending| ending == "md") {
            files.push(path);
        } else if depth > 0 && search.view.is_dir(&path) {
            files.extend(markdown_files(search, &path, depth - 1));
        }
    }
    files
}

fn value_at<'a>(value: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    keys.iter().try_fold(value, |value, key| value.get(key))
}

/// `"permission": "deny"` is short for `{"*": "deny"}`.
fn spell_out_permission(holder: &mut Value) {
    if let Some(action) = holder.get_mut("permission")
        && action.is_string()
    {
        *action = json!({ "*": action });
    }
}

/// `"tools": {"skill": false}` is the older spelling of `"permission": {"skill": "deny"}`.
fn tools_as_permission(holder: &Value) -> Option<Value> {
    let mut permission = Map::new();
    for (tool, is_on) in holder["tools"].as_object()? {
        let action = if *is_on == false { "deny" } else { "allow" };
        permission.insert(tool.clone(), action.into());
    }
    Some(permission.into())
}

/// No list or number of an agent's has a say about skills.
fn to_json(yaml: Yaml) -> Value {
    match yaml {
        Yaml::Bool(value) => value.into(),
        Yaml::Text(text) => text.into(),
        Yaml::Map(fields) => {
            let fields = fields.into_iter();
            fields.map(|(key, value)| (key, to_json(value))).collect()
        }
        Yaml::Null | Yaml::Number(_) | Yaml::List(_) => Value::Null,
    }
}

/// Objects are merged, and a key that both have keeps its earlier place. Anything else is replaced.
fn merge(weaker: &mut Value, stronger: Value) {
    match (weaker, stronger) {
        (Value::Object(weaker), Value::Object(stronger)) => {
            for (key, value) in stronger {
                merge(weaker.entry(key).or_insert(Value::Null), value);
            }
        }
        (weaker, stronger) => *weaker = stronger,
    }
}
