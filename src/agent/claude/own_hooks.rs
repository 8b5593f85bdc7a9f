//! The hook and the status line that run skillshelf, as Claude Code's settings hold them.
//!
//! Claude Code may be started from a desktop or an editor, with other variables than the user's
//! shell has. So each command line sets those that decide which ledger it uses.

use crate::env::Env;
use crate::platform::HOME_VARIABLE;
use serde_json::{Value, json};
use std::path::Path;

pub const HOOKS: &str = "hooks";
pub const SESSION_END: &str = "SessionEnd";
pub const STATUS_LINE: &str = "statusLine";

/// The ends of the two command lines, by which they are known whatever comes before. The hook
/// stays silent even when the program has been uninstalled.
const HOOK_END: &str = " scan --hook >/dev/null 2>&1 || true # added by skillshelf setup";
const STATUS_LINE_END: &str = " status --statusline # added by skillshelf setup";
const STATUS_ARGUMENTS: &str = " status --statusline";

/// The starts of the command lines: the variables, and the program.
#[derive(Clone, Debug)]
pub struct OwnCommands {
    for_hook: String,
    for_status: String,
}

impl OwnCommands {
    pub fn new(env: &Env, program: &Path) -> OwnCommands {
        let mut words = vec![assignment(env, HOME_VARIABLE, Some(&env.home))];
        let pinned = |name| assignment(env, name, env.var(name).map(Path::new));
        // An empty variable counts as not set, so these also cancel what Claude Code passes on.
        words.push(pinned("SKILLSHELF_HOME"));
        if env.var("SKILLSHELF_HOME").is_none() {
            for name in ["XDG_CONFIG_HOME", "XDG_DATA_HOME"] {
                // The standard says to ignore a relative one.
                let folder = env.var(name).map(Path::new);
                words.push(assignment(env, name, folder.filter(|it| it.is_absolute())));
            }
        }
        for name in ["XDG_STATE_HOME", "SKILLSHELF_MANAGED_DIR"] {
            if env.var(name).is_some() {
                words.push(pinned(name));
            }
        }
        words.push(shell_words::quote(&program.to_string_lossy()).into_owned());

        // The status line is about the profile of its session, whichever that is.
        let for_status = words.join(" ");
        if env.var("CLAUDE_CONFIG_DIR").is_some() {
            words.insert(1, pinned("CLAUDE_CONFIG_DIR"));
        }
        OwnCommands {
            for_hook: words.join(" "),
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

/// `NAME='/a folder'`, or `NAME=`.
fn assignment(env: &Env, name: &str, folder: Option<&Path>) -> String {
    let Some(folder) = folder else {
        return format!("{name}=");
    };
    let folder = env.cwd.join(folder);
    format!("{name}={}", shell_words::quote(&folder.to_string_lossy()))
}

/// The hooks in an item of `hooks.SessionEnd`.
pub fn hooks_in(group: &Value) -> &[Value] {
    group[HOOKS].as_array().map_or(&[], Vec::as_slice)
}

pub fn is_own_hook(hook: &Value) -> bool {
    runs(hook, HOOK_END)
}

pub fn is_own_status_line(status_line: &Value) -> bool {
    runs(status_line, STATUS_LINE_END)
}

/// Whether a status line of the user's own runs skillshelf's already.
pub fn shows_status(status_line: &Value) -> bool {
    let command = status_line["command"].as_str();
    command.is_some_and(|command| command.contains(STATUS_ARGUMENTS))
}

fn runs(definition: &Value, end: &str) -> bool {
    let command = definition["command"].as_str();
    command.is_some_and(|command| command.ends_with(end))
}
