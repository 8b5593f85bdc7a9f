//! What Claude Code refuses in a `plugin.json`, and in a plugin's entry in a marketplace.
//!
//! One bad field keeps the whole plugin from loading. Fields that only describe the plugin, such as
//! `author` and `keywords`, may hold anything in a manifest.

use super::dependencies::Dependency;
use super::plugin::{Plugin, PluginFault, items, manifest_path};
use crate::agent::claude::hooks::{guard_flaw, misplaced_guard};
use crate::disk::View;
use serde_json::Value;

/// What a field of a manifest must hold.
#[derive(Clone, Copy, strum::Display)]
pub enum Expected {
    #[strum(to_string = "a name without spaces")]
    Name,
    #[strum(to_string = "a text")]
    Text,
    #[strum(to_string = "true or false")]
    Boolean,
    #[strum(to_string = "an object")]
    Object,
    #[strum(to_string = "a path that starts with ./, or a list of such paths")]
    Paths,
    /// As `Paths`, but `.` will do too.
    #[strum(to_string = "a path that starts with ./, or a list of such paths")]
    SkillPaths,
    #[strum(to_string = "the paths of .md files, each starting with ./")]
    MarkdownPaths,
    #[strum(to_string = "paths that start with ./, or commands that each have a source or content")]
    Commands,
    #[strum(to_string = "a path like ./hooks.json, or the hooks themselves")]
    Hooks,
    #[strum(
        to_string = "a path like ./mcp.json, or servers that each have a command, or a type and a url"
    )]
    McpServers,
    #[strum(
        to_string = "a path like ./lsp.json, or servers that each have a command and extensionToLanguage"
    )]
    LanguageServers,
    #[strum(to_string = "a path like ./monitors.json, or a list of monitors")]
    Monitors,
    #[strum(to_string = "a list of channels that each name a server")]
    Channels,
    #[strum(to_string = "a list of plugin names")]
    Dependencies,
    #[strum(to_string = "options that each have a type, a title and a description")]
    Options,
}

/// By dotted path.
const FIELDS: [(&str, Expected); 19] = [
    ("version", Expected::Text),
    ("defaultEnabled", Expected::Boolean),
    ("dependencies", Expected::Dependencies),
    ("skills", Expected::SkillPaths),
    ("commands", Expected::Commands),
    ("agents", Expected::MarkdownPaths),
    ("workflows", Expected::Paths),
    ("outputStyles", Expected::Paths),
    ("themes", Expected::Paths),
    ("experimental.themes", Expected::Paths),
    ("hooks", Expected::Hooks),
    ("mcpServers", Expected::McpServers),
    ("lspServers", Expected::LanguageServers),
    ("monitors", Expected::Monitors),
    ("experimental.monitors", Expected::Monitors),
    ("channels", Expected::Channels),
    ("userConfig", Expected::Options),
    ("settings", Expected::Object),
    ("name", Expected::Name),
];

/// What an entry with `"strict": false` may not declare if the plugin has a manifest too.
const COMPONENTS: [&str; 6] = [
    "skills",
    "commands",
    "agents",
    "hooks",
    "outputStyles",
    "themes",
];

/// The first field for which Claude Code refuses a manifest.
pub fn bad_field(manifest: &Value) -> Option<(&'static str, Expected)> {
    if manifest.get("name").is_none() {
        return Some(("name", Expected::Name));
    }
    first_bad_field(manifest)
}

/// Whether Claude Code takes what a marketplace's entry declares. If not, the plugin loads as
/// though its entry had only a name and a source.
pub fn is_valid_entry(entry: &Value) -> bool {
    first_bad_field(entry).is_none()
        && optional(entry, "strict", Value::is_boolean)
        && optional(entry, "keywords", is_list_of_text)
        && optional(entry, "tags", is_list_of_text)
}

/// The field that an entry declares although it leaves no room for a manifest.
pub fn conflicting_field(entry: &Value) -> Option<&'static str> {
    if entry["strict"] != false {
        return None;
    }
    COMPONENTS.into_iter().find(|key| entry.get(key).is_some())
}

fn first_bad_field(manifest: &Value) -> Option<(&'static str, Expected)> {
    FIELDS.into_iter().find(|(field, expected)| {
        let value = field.split('.').try_fold(manifest, |map, key| map.get(key));
        value.is_some_and(|value| !expected.accepts(value))
    })
}

impl Expected {
    fn accepts(self, value: &Value) -> bool {
        let all = |test: fn(&Value) -> bool| items(value).iter().all(test);
        match self {
            Expected::Name => value.as_str().is_some_and(is_name),
            Expected::Text => value.is_string(),
            Expected::Boolean => value.is_boolean(),
            Expected::Object => value.is_object(),
            Expected::Paths => all(|item| is_path(item, "")),
            Expected::SkillPaths => all(|item| is_path(item, "") || item == "."),
            Expected::MarkdownPaths => all(|item| is_path(item, ".md")),
            Expected::Commands => all(|item| is_path(item, "")) || is_map_of(value, is_command),
            Expected::Hooks => all(|item| is_path(item, ".json") || item.is_object()),
            Expected::McpServers => all(|item| {
                is_path(item, ".json") || is_bundle(item) || is_map_of(item, is_mcp_server)
            }),
            Expected::LanguageServers => {
                all(|item| is_path(item, ".json") || is_map_of(item, is_language_server))
            }
            Expected::Monitors => is_path(value, ".json") || (value.is_array() && all(is_monitor)),
            Expected::Channels => value.is_array() && all(|item| is_filled(&item["server"])),
            Expected::Dependencies => {
                value.is_array() && all(|item| Dependency::parse(item).is_some())
            }
            Expected::Options => are_options(value),
        }
    }
}

fn is_name(name: &str) -> bool {
    !name.is_empty() && !name.contains(|c: char| c == ' ' || c.is_control())
}

fn is_path(value: &Value, ending: &str) -> bool {
    let path = value.as_str().unwrap_or_default();
    path.starts_with("./") && path.ends_with(ending)
}

/// A packed MCP server, in the plugin or at an address.
fn is_bundle(value: &Value) -> bool {
    let place = value.as_str().unwrap_or_default();
    (place.starts_with("./") || place.contains("://"))
        && (place.ends_with(".mcpb") || place.ends_with(".dxt"))
}

fn is_command(command: &Value) -> bool {
    let has_source = command.get("source").is_some();
    has_source != is_filled(&command["content"])
        && optional(command, "source", |source| is_path(source, ""))
        && optional(command, "allowedTools", is_list_of_text)
        && ["description", "argumentHint", "model"]
            .into_iter()
            .all(|key| optional(command, key, Value::is_string))
}

fn is_mcp_server(server: &Value) -> bool {
    let is_map_of_text = |map: &Value| is_map_of(map, Value::is_string);
    match server["type"].as_str() {
        None | Some("stdio") => {
            is_filled(&server["command"])
                && optional(server, "args", is_list_of_text)
                && optional(server, "env", is_map_of_text)
        }
        Some("http" | "streamable-http" | "sse" | "ws") => {
            server["url"].is_string() && optional(server, "headers", is_map_of_text)
        }
        Some(other) => matches!(other, "sdk" | "sse-ide" | "ws-ide" | "claudeai-proxy"),
    }
}

/// Arguments belong in `args`, so only an absolute command may hold a space.
fn is_language_server(server: &Value) -> bool {
    let command = server["command"].as_str().unwrap_or_default();
    let languages = server["extensionToLanguage"].as_object();
    !command.is_empty()
        && (command.starts_with('/') || !command.contains(' '))
        && languages.is_some_and(|languages| !languages.is_empty())
}

fn is_monitor(monitor: &Value) -> bool {
    ["name", "command", "description"]
        .into_iter()
        .all(|key| is_filled(&monitor[key]))
}

fn are_options(options: &Value) -> bool {
    let Value::Object(options) = options else {
        return false;
    };
    options
        .iter()
        .all(|(name, option)| is_identifier(name) && is_option(option))
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn is_option(option: &Value) -> bool {
    const TYPES: [&str; 5] = ["string", "number", "boolean", "directory", "file"];
    const KEYS: [&str; 10] = [
        "type",
        "title",
        "description",
        "required",
        "default",
        "multiple",
        "sensitive",
        "min",
        "max",
        "options",
    ];
    let Value::Object(fields) = option else {
        return false;
    };
    TYPES.iter().any(|name| option["type"] == *name)
        && option["title"].is_string()
        && ["required", "multiple", "sensitive"]
            .into_iter()
            .all(|key| optional(option, key, Value::is_boolean))
        && option["description"].is_string()
        && fields.keys().all(|key| KEYS.contains(&key.as_str()))
}

fn optional(map: &Value, key: &str, test: impl Fn(&Value) -> bool) -> bool {
    map.get(key).is_none_or(test)
}

fn is_map_of(value: &Value, test: fn(&Value) -> bool) -> bool {
    value.as_object().is_some_and(|map| map.values().all(test))
}

fn is_list_of_text(value: &Value) -> bool {
    value.is_array() && items(value).iter().all(Value::is_string)
}

fn is_filled(value: &Value) -> bool {
    value.as_str().is_some_and(|text| !text.is_empty())
}

/// A malformed hook that could refuse a tool call.
pub fn bad_hook(plugin: &Plugin, view: &View) -> Option<PluginFault> {
    let declared = &plugin.manifest["hooks"];
    if let Some(place) = items(declared).iter().find_map(inline_flaw) {
        let file = manifest_path(&plugin.root);
        return Some(PluginFault::BadHook { file, place });
    }
    let mut files = vec![plugin.root.join("hooks").join("hooks.json")];
    files.extend(plugin.resolve_paths(declared));
    for file in files {
        // Claude Code passes over a file that is not JSON, and loads the rest of the plugin.
        let Ok(Some(content)) = view.json::<Value>(&file) else {
            continue;
        };
        if let Some(place) = misplaced_guard(&content).or_else(|| guard_flaw(&content["hooks"])) {
            return Some(PluginFault::BadHook { file, place });
        }
    }
    None
}

/// In a manifest the events stand directly in `hooks`, and not in a second `hooks` as in a file.
fn inline_flaw(events: &Value) -> Option<String> {
    if let Some(place) = guard_flaw(events) {
        return Some(place);
    }
    misplaced_guard(&events["hooks"]).map(|event| format!("hooks.hooks.{event}"))
}
