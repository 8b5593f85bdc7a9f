//! What Gemini CLI's settings say about skills and chats, and whether it trusts the start folder.

use crate::agent::gemini::GEMINI;
use crate::agent::inventory::search::Search;
use crate::agent::inventory::{OffSwitch, SwitchRule};
use crate::disk::configs::TrailingCommas;
use crate::env::{Env, parent};
use crate::platform;
use crate::skill::pattern;
use indexmap::IndexMap;
use regex::Captures;
use serde::Deserialize;
use serde_json::{Map, Value};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

const SETTINGS_FILE: &str = "settings.json";

pattern!(VARIABLE, r"\$(\w+)|\$\{(\w+)(?::-([^}]*))?\}");

#[derive(Default)]
pub struct Settings {
    pub is_trusted: bool,
    /// Each file's `general.sessionRetention`.
    pub retentions: Vec<Value>,
    /// `tools.sandbox`: a flag, a program's name, or an object with both.
    pub sandbox: Value,
    /// The file that turns all skills off.
    all_off: Option<PathBuf>,
    /// By name in lower case. The files' lists are joined, so none can turn a skill back on.
    disabled: HashMap<String, OffSwitch>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
struct File {
    skills: Skills,
    security: Security,
    // A wrong value in these draws only a warning, and must not void the rest.
    general: Value,
    tools: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
struct Skills {
    enabled: Option<bool>,
    disabled: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
struct Security {
    folder_trust: FolderTrust,
}

#[derive(Default, Deserialize)]
#[serde(expecting = "an object")]
struct FolderTrust {
    enabled: Option<bool>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
enum TrustLevel {
    TrustFolder,
    TrustParent,
    DoNotTrust,
}

impl Settings {
    pub fn load(search: &mut Search<'_>) -> Settings {
        let env = search.env;
        let system = env.path_in("GEMINI_CLI_SYSTEM_SETTINGS_PATH");
        let system = system.unwrap_or_else(|| GEMINI.admin_folder(env).join(SETTINGS_FILE));
        let defaults = env.path_in("GEMINI_CLI_SYSTEM_DEFAULTS_PATH");
        let defaults = defaults.unwrap_or_else(|| system.with_file_name("system-defaults.json"));
        let user = GEMINI.folder(env).join(SETTINGS_FILE);

        // Weakest first. The project's comes after the user's, but only the others decide on trust.
        let mut files = vec![
            read_system_file(search, defaults),
            read(search, user),
            read_system_file(search, system),
        ];
        let mut strongest_first = files.iter().rev();
        let asks = strongest_first.find_map(|(_, file)| file.security.folder_trust.enabled);
        let mut settings = Settings {
            is_trusted: is_trusted(search, asks.unwrap_or(true)),
            ..Settings::default()
        };
        search.distrusts_project = !settings.is_trusted;
        if settings.is_trusted {
            files.insert(2, read(search, env.cwd.join(".gemini").join(SETTINGS_FILE)));
        }

        for (path, file) in files {
            settings
                .retentions
                .push(file.general["sessionRetention"].clone());
            if let Some(sandbox) = file.tools.get("sandbox") {
                settings.sandbox = sandbox.clone();
            }
            if let Some(is_on) = file.skills.enabled {
                settings.all_off = (!is_on).then(|| path.clone());
            }
            for name in file.skills.disabled {
                let entry = settings.disabled.entry(name.to_lowercase());
                entry.or_insert(OffSwitch::in_file(&path, SwitchRule::Name));
            }
        }
        settings
    }

    pub fn turning_off(&self, name: &str) -> Option<OffSwitch> {
        match &self.all_off {
            Some(file) => Some(OffSwitch::in_file(file, SwitchRule::AllSkills)),
            None => self.disabled.get(&name.to_lowercase()).cloned(),
        }
    }
}

/// Gemini CLI ignores one that anybody but an administrator could have changed or replaced.
fn read_system_file(search: &mut Search<'_>, path: PathBuf) -> (PathBuf, File) {
    let real = search.view.real(&path);
    let mut places = path.ancestors().chain(real.ancestors());
    if places.all(platform::is_administrators) {
        read(search, path)
    } else {
        (path, File::default())
    }
}

fn read(search: &mut Search<'_>, path: PathBuf) -> (PathBuf, File) {
    let env = search.env;
    let respell = |object: Map<String, Value>| respelled(env, "", object.into());
    let file = search.respelled_json(&path, TrailingCommas::Refused, respell);
    search.require_encoding(&path, |bytes| {
        encoding_rs::Encoding::for_bom(bytes).is_none()
    });
    (path, file.unwrap_or_default())
}

/// Any text may name variables, a flag or a count may be a text, and one name may stand for a list.
fn respelled(env: &Env, key: &str, value: Value) -> Value {
    match value {
        Value::Object(object) => {
            let respell = |(key, value): (String, Value)| {
                let value = respelled(env, &key, value);
                (key, value)
            };
            object.into_iter().map(respell).collect()
        }
        Value::Array(items) => items
            .into_iter()
            .map(|item| respelled(env, "", item))
            .collect(),
        Value::String(text) => {
            let text = with_variables(env, &text);
            match key {
                "enabled" | "maxCount" => text.to_lowercase().parse().unwrap_or(text.into()),
                "disabled" => vec![text].into(),
                _ => text.into(),
            }
        }
        other => other,
    }
}

/// `$NAME`, `${NAME}` and `${NAME:-default}`. One that has no value stays as it is written.
fn with_variables(env: &Env, text: &str) -> String {
    let value_of = |found: &Captures<'_>| {
        let name = found
            .get(1)
            .or(found.get(2))
            .map_or("", |name| name.as_str());
        let default = found.get(3).map_or(&found[0], |default| default.as_str());
        env.var(name).unwrap_or(default).to_owned()
    };
    VARIABLE.replace_all(text, value_of).into_owned()
}

fn is_trusted(search: &mut Search<'_>, asks_for_trust: bool) -> bool {
    let env = search.env;
    let told = env.var("GEMINI_CLI_TRUST_WORKSPACE");
    if told == Some("false") || env.var("GEMINI_RESTRICTED_MODE") == Some("true") {
        return false;
    }
    if told == Some("true") || !asks_for_trust {
        return true;
    }
    let file = env.path_in("GEMINI_CLI_TRUSTED_FOLDERS_PATH");
    let file = file.unwrap_or_else(|| GEMINI.folder(env).join("trustedFolders.json"));
    let rules: Option<IndexMap<String, TrustLevel>> = search.json(&file, TrailingCommas::Refused);
    let covers_start = |path: &str, level: &TrustLevel| {
        let folder = match level {
            TrustLevel::TrustParent => parent(Path::new(path)),
            TrustLevel::TrustFolder | TrustLevel::DoNotTrust => Path::new(path),
        };
        env.cwd.starts_with(search.view.real(folder))
    };
    // The rule with the longest path decides.
    let rules = rules.iter().flatten().rev();
    let covering = rules.filter(|(path, level)| covers_start(path, level));
    let deciding = covering.max_by_key(|(path, _)| path.len());
    deciding.is_some_and(|(_, level)| *level != TrustLevel::DoNotTrust)
}
