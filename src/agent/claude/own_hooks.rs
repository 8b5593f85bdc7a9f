//! The hook and the status line that run skillshelf, as Claude Code's settings hold them.
//!
//! Claude Code may be started from a desktop or an editor, with other variables than the user's
//! shell has. So each command line says where the program and its ledger are. Dotfiles may carry it
//! to another machine, so a path starts from `$HOME` if it can, and counts only where it exists.

use crate::env::Env;
use regex::Regex;
use serde_json::{Value, json};
use std::path::Path;
use std::sync::LazyLock;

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
