//! Opens a file in the user's editor.

use crate::env::{Env, leaf};
use crate::error::refuse;
use crate::platform;
use anyhow::Result;
use std::io::IsTerminal;
use std::path::Path;

const HINT: &str = "VISUAL or EDITOR names the editor, such as \"code --wait\".";

/// Waits until the editor has closed. The line is passed only to editors whose way of taking it is known.
pub fn open(env: &Env, file: &Path, line: Option<usize>) -> Result<()> {
    // With no terminal the default editor would wait for ever.
    let default = std::io::stdin()
        .is_terminal()
        .then_some(platform::DEFAULT_EDITOR);
    let setting = env.var("VISUAL").or(env.var("EDITOR")).or(default);
    let setting =
        setting.ok_or_else(|| refuse("no editor is set, and there is no terminal", HINT))?;
    let words = platform::split_command(setting).unwrap_or_default();
    let (program, arguments) = words.split_first().ok_or_else(|| {
        refuse(
            format!("cannot make a command of the editor setting {setting}"),
            HINT,
        )
    })?;
    let mut command = env.command(program);
    command.args(arguments);
    let at = |line: usize| format!("{}:{line}", file.display());
    match (leaf(program.as_ref()).trim_end_matches(".exe"), line) {
        (
            "vi" | "vim" | "nvim" | "gvim" | "nano" | "pico" | "emacs" | "emacsclient" | "micro"
            | "kak" | "joe" | "mg" | "gedit" | "editor",
            Some(line),
        ) => command.arg(format!("+{line}")).arg(file),
        ("code" | "code-insiders" | "codium" | "cursor" | "windsurf", Some(line)) => {
            command.args(["--goto", &at(line)])
        }
        ("hx" | "helix" | "subl" | "zed", Some(line)) => command.arg(at(line)),
        _ => command.arg(file),
    };
    let status = command
        .status()
        .map_err(|error| refuse(format!("cannot start the editor {program}: {error}"), HINT))?;
    anyhow::ensure!(status.success(), "the editor {program} ended with {status}");
    Ok(())
}
