//! Hooks in the settings: those that Claude Code will not do without, and skillshelf's own,
//! with its status line.
//!
//! It skips a malformed hook, unless that could have refused a tool call. Then it drops the whole
//! file or plugin, so that nothing there runs unguarded.
//!
//! Claude Code may be started from a desktop or an editor, with other variables than the user's
//! shell has. So each of skillshelf's command lines says where the program and its ledger are.
//! Dotfiles may carry it to another machine, so a path starts from `$HOME` if it can, and counts
//! only where it exists.

use super::facts::FACTS;
use super::schema::{Object, has_shape};
use crate::disk::json::Node;
use crate::env::{Env, real_folder};
use regex::Regex;
use serde_json::{Value, json};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const GUARDING_EVENTS: [&str; 3] = ["PreToolUse", "PermissionRequest", "PreSkillShellCommand"];
/// The settings in which Claude Code looks for no guard, since their keys can be anything.
const FREELY_NAMED: [&str; 4] = [
    "env",
    "extraKnownMarketplaces",
    "pluginConfigs",
    "skillOverrides",
];

/// The settings that may hold a guard, and `hooks` if it is a list. The rest can be large, and is not built.
pub fn settings_with_hooks(root: Node<'_>) -> Object {
    let mut settings = Object::new();
    for member in root.members() {
        let name = member.name().into_owned();
        let is_named = |event: &&str| name == *event || member.value.text.contains(event);
        if (name == "hooks" && member.value.is_list()) || GUARDING_EVENTS.iter().any(is_named) {
            settings.insert(name, member.value.to_value());
        } else {
            // Of duplicate keys the last one counts.
            settings.shift_remove(&name);
        }
    }
    settings
}

/// The place of the first malformed guard in a map from events to hooks: `hooks.PreToolUse.0`.
pub fn guard_flaw(events: &Value) -> Option<String> {
    for event in GUARDING_EVENTS {
        match &events[event] {
            Value::Null => {}
            Value::Array(groups) => {
                if let Some(index) = groups.iter().position(|group| !is_group(group)) {
                    return Some(format!("hooks.{event}.{index}"));
                }
            }
            _ => return Some(format!("hooks.{event}")),
        }
    }
    None
}

/// A guarding event with hooks, in a map where no events belong.
pub fn misplaced_guard(map: &Value) -> Option<String> {
    GUARDING_EVENTS
        .into_iter()
        .find(|event| has_hooks(&map[*event]))
        .map(str::to_owned)
}

/// The place of a guard in a settings file that is not directly in `hooks`: `oldHooks.PreToolUse`.
pub fn stray_guard(settings: &Object) -> Option<String> {
    settings
        .iter()
        .find_map(|(key, value)| match value.as_object() {
            Some(events) if key == "hooks" => events.iter().find_map(|(event, groups)| {
                Some(format!("hooks.{event}.{}", guard_within(groups)?))
            }),
            _ if FREELY_NAMED.contains(&key.as_str()) => None,
            _ => guard_at(key, value),
        })
}

fn guard_at(key: &str, value: &Value) -> Option<String> {
    if GUARDING_EVENTS.contains(&key) && has_hooks(value) {
        return Some(key.to_owned());
    }
    Some(format!("{key}.{}", guard_within(value)?))
}

fn guard_within(value: &Value) -> Option<String> {
    if let Value::Array(items) = value {
        let mut items = items.iter().enumerate();
        return items.find_map(|(index, item)| guard_at(&index.to_string(), item));
    }
    let mut fields = value.as_object()?.iter();
    fields.find_map(|(key, inner)| guard_at(key, inner))
}

fn has_hooks(groups: &Value) -> bool {
    match groups {
        Value::Array(groups) => !groups.is_empty(),
        other => !other.is_null(),
    }
}

fn is_group(group: &Value) -> bool {
    let hooks = group["hooks"].as_array();
    group.get("matcher").is_none_or(Value::is_string)
        && hooks.is_some_and(|hooks| hooks.iter().all(is_hook))
}

fn is_hook(hook: &Value) -> bool {
    let required: &[&str] = match hook["type"].as_str() {
        Some("command") => &["command"],
        Some("prompt" | "agent") => &["prompt"],
        Some("http") => &["url"],
        Some("mcp_tool") => &["server", "tool"],
        _ => return false,
    };
    let mut optional = FACTS
        .hook_fields
        .iter()
        .filter(|(kind, _)| *kind == "any" || hook["type"] == **kind)
        .flat_map(|(_, fields)| fields);
    required.iter().all(|key| hook[key].is_string())
        && optional.all(|(key, shape)| hook.get(key).is_none_or(|value| has_shape(shape, value)))
}

pub const HOOKS: &str = "hooks";
pub const SESSION_END: &str = "SessionEnd";
pub const STATUS_LINE: &str = "statusLine";

/// The ends of the two command lines. The hook stays silent even when the program has been
/// uninstalled.
const HOOK_END: &str = " scan --hook >/dev/null 2>&1 || true # added by skillshelf setup";
const STATUS_LINE_END: &str = " status --statusline # added by skillshelf setup";
const HOOK_ARGUMENTS: &str = " scan --hook";
const STATUS_ARGUMENTS: &str = " status --statusline";
const MARK: &str = "# added by skillshelf setup";

/// The variables that choose the ledger and the config.
const VARIABLES: [&str; 5] = [
    "SKILLSHELF_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
    "SKILLSHELF_MANAGED_DIR",
];

/// All that `setup` writes before an end, and what 0.2.0 wrote. Anything more is the user's.
static OWN_START: LazyLock<Regex> = LazyLock::new(|| {
    let path = r#"(?:"\$HOME"/)?(?:'[^']*'|\\'|[^ \n'"\\;&|<>()$`])*"#;
    let name = format!(
        "(?:HOME|USERPROFILE|CLAUDE_CONFIG_DIR|{})",
        VARIABLES.join("|")
    );
    let export = format!(r"\[ -d {path} \] && export {name}={path}; ");
    let program = format!(r#""\$\(command -v {path} \|\| echo skillshelf\)""#);
    let former = format!("(?:{name}={path} )+{path}");
    Regex::new(&format!("^(?:(?:{export})*{program}|{former})$")).expect("the pattern is valid")
});

/// The starts of the command lines: the variables, and the program.
#[derive(Clone, Debug)]
pub struct OwnCommands {
    for_hook: String,
    for_status: String,
}

impl OwnCommands {
    pub fn new(env: &Env, program: &Path) -> OwnCommands {
        let mut for_status: String = VARIABLES.iter().map(|name| export(env, name)).collect();
        let program = shell_path(env, program);
        for_status.push_str(&format!(r#""$(command -v {program} || echo skillshelf)""#));
        OwnCommands {
            // The status line is about the profile of its session, whichever that is.
            for_hook: format!("{}{for_status}", export(env, "CLAUDE_CONFIG_DIR")),
            for_status,
        }
    }

    /// An item of `hooks.SessionEnd`.
    pub fn hook_group(&self) -> Value {
        let command = format!("{}{HOOK_END}", self.for_hook);
        json!({ HOOKS: [{ "type": "command", "command": command }] })
    }

    /// The value of `statusLine.command`.
    pub fn status_line(&self) -> String {
        format!("{}{STATUS_LINE_END}", self.for_status)
    }

    /// What to run from a status line of the user's own. It lacks the mark of skillshelf's.
    pub fn status_command(&self) -> String {
        format!("{}{STATUS_ARGUMENTS}", self.for_status)
    }
}

/// The command that sets a variable as it is now. Empty if it is not set.
fn export(env: &Env, name: &str) -> String {
    let Some(value) = env.var(name) else {
        return String::new();
    };
    // The standard says to ignore a relative one.
    if name.starts_with("XDG_") && Path::new(value).is_relative() {
        return String::new();
    }
    let folder = shell_path(env, &env.cwd.join(value));
    format!("[ -d {folder} ] && export {name}={folder}; ")
}

/// `"$HOME"/'a folder'`, or `'/a folder'`.
fn shell_path(env: &Env, path: &Path) -> String {
    let quoted = |path: &Path| shell_words::quote(&path.to_string_lossy()).into_owned();
    for home in [&env.home, &env.real_home] {
        if let Ok(rest) = path.strip_prefix(home) {
            return format!(r#""$HOME"/{}"#, quoted(rest));
        }
    }
    quoted(path)
}

/// The hooks in an item of `hooks.SessionEnd`.
pub fn hooks_in(group: &Value) -> &[Value] {
    group[HOOKS].as_array().map_or(&[], Vec::as_slice)
}

/// Whether its command is as `setup` wrote it.
pub fn is_own(definition: &Value) -> bool {
    let command = command_of(definition);
    let start = command
        .strip_suffix(HOOK_END)
        .or(command.strip_suffix(STATUS_LINE_END));
    start.is_some_and(|start| OWN_START.is_match(start))
}

/// Whether `setup` wrote its command, and the user has changed it since.
pub fn is_extended(definition: &Value) -> bool {
    command_of(definition).contains(MARK) && !is_own(definition)
}

/// Whether a hook of the user's own runs skillshelf's already.
pub fn runs_scan(hook: &Value) -> bool {
    command_of(hook).contains(HOOK_ARGUMENTS) && !is_own(hook)
}

/// Whether a status line of the user's own runs skillshelf's already.
pub fn shows_status(status_line: &Value) -> bool {
    command_of(status_line).contains(STATUS_ARGUMENTS)
}

fn command_of(definition: &Value) -> &str {
    definition["command"].as_str().unwrap_or_default()
}

/// Far more than Claude Code tells its status line about the session.
const STATUS_INPUT_LIMIT: u64 = 1 << 20;

/// Makes `env` that of the session which `input` describes. What is missing there, or cannot be
/// read, stays as it is: a status line has nowhere to complain.
pub fn apply_status_input(input: impl Read, env: &mut Env) {
    // Only the first value is read, so that a pipe which stays open holds nothing up.
    let mut values =
        serde_json::Deserializer::from_reader(input.take(STATUS_INPUT_LIMIT)).into_iter::<Value>();
    let Some(Ok(session)) = values.next() else {
        return;
    };
    let workspace = &session["workspace"];
    // The skills are those of the folder that the session started in, wherever it has gone since.
    let folders = [
        &workspace["project_dir"],
        &workspace["current_dir"],
        &session["cwd"],
    ];
    if let Some(folder) = folders.into_iter().find_map(existing_folder) {
        env.cwd = folder;
    }
    let added = workspace["added_dirs"].as_array().into_iter().flatten();
    env.add_dirs.extend(added.filter_map(existing_folder));

    let model = session["model"]["id"].as_str().filter(|id| !id.is_empty());
    if env.model.is_none() {
        env.model = model.map(str::to_owned);
    }
}

fn existing_folder(path: &Value) -> Option<PathBuf> {
    real_folder(Path::new(path.as_str()?)).ok()
}
