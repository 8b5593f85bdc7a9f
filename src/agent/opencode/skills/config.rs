//! opencode's config files, merged as it merges them.

use crate::agent::inventory::Origin;
use crate::agent::inventory::search::Search;
use crate::agent::other::OtherAgent;
use crate::disk::configs::TrailingCommas;
use crate::env::Env;
use crate::skill::candidate::Scope;
use serde_json::{Map, Value};
use std::path::{Path, PathBuf};

const FILE_NAMES: [&str; 2] = ["opencode.json", "opencode.jsonc"];

#[derive(Default)]
pub struct Config {
    /// The start folder and those above it that count as the project, nearest first.
    pub project: Vec<PathBuf>,
    /// opencode's own folders, which hold skills as well as configs.
    pub own_folders: Vec<(PathBuf, Scope)>,
    merged: Value,
    /// Weakest first.
    layers: Vec<(Origin, Value)>,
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

        let user_folder = OtherAgent::Opencode.folder(env);
        config.add_file(search, user_folder.join("config.json"));
        config.add_folder(search, &user_folder);
        if let Some(file) = env.path_in("OPENCODE_CONFIG") {
            config.add_file(search, file);
        }
        for folder in configured.iter().rev() {
            config.add_folder(search, folder);
        }

        // Among `.opencode` folders it is the farthest that wins.
        let mut folders = Vec::new();
        for &folder in configured.iter().filter(|folder| **folder != env.real_home) {
            folders.push((folder.join(".opencode"), Scope::Project));
        }
        folders.push((env.home.join(".opencode"), Scope::User));
        folders.extend(
            env.path_in("OPENCODE_CONFIG_DIR")
                .map(|dir| (dir, Scope::User)),
        );
        for (folder, _) in &folders {
            config.add_folder(search, folder);
        }
        folders.insert(0, (user_folder, Scope::User));
        config.own_folders = folders;

        if let Some(object) = search.json_in("OPENCODE_CONFIG_CONTENT") {
            config.add(Origin::Variable("OPENCODE_CONFIG_CONTENT"), object);
        }
        config.add_folder(search, &env.etc_dir.join("opencode"));
        if let Some(permission) = search.json_in("OPENCODE_PERMISSION") {
            let object = Map::from_iter([("permission".to_owned(), permission)]);
            config.add(Origin::Variable("OPENCODE_PERMISSION"), object);
        }
        config
    }

    /// The merged value at a path of keys.
    pub fn get(&self, keys: &[&str]) -> Option<&Value> {
        value_at(&self.merged, keys)
    }

    /// Where that value was set.
    pub fn origin(&self, keys: &[&str]) -> Option<&Origin> {
        let mut layers = self.layers.iter();
        let (origin, _) = layers.rfind(|(_, value)| value_at(value, keys).is_some())?;
        Some(origin)
    }

    fn add_folder(&mut self, search: &mut Search<'_>, folder: &Path) {
        for name in FILE_NAMES {
            self.add_file(search, folder.join(name));
        }
    }

    fn add_file(&mut self, search: &mut Search<'_>, file: PathBuf) {
        if let Some(object) = search.json(&file, TrailingCommas::Allowed) {
            self.add(Origin::File(file), object);
        }
    }

    fn add(&mut self, origin: Origin, mut object: Map<String, Value>) {
        spell_out_permission(&mut object);
        if let Some(Value::Object(agents)) = object.get_mut("agent") {
            for agent in agents.values_mut().filter_map(Value::as_object_mut) {
                spell_out_permission(agent);
            }
        }
        let value = Value::Object(object);
        merge(&mut self.merged, value.clone());
        self.layers.push((origin, value));
    }
}

/// Whether one of opencode's flags is on.
pub fn is_set(env: &Env, variable: &str) -> bool {
    matches!(env.var(variable), Some("1" | "true"))
}

fn value_at<'a>(value: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    keys.iter().try_fold(value, |value, key| value.get(key))
}

/// `"permission": "deny"` is short for `{"*": "deny"}`.
fn spell_out_permission(object: &mut Map<String, Value>) {
    if let Some(action) = object.get_mut("permission")
        && action.is_string()
    {
        *action = Value::Object(Map::from_iter([("*".to_owned(), action.take())]));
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
