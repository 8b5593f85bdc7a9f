//! Opens a file in the user's editor, and journals what that makes of it.

use super::App;
use crate::change::{Change, Edit, Writer};
use crate::disk;
use crate::env::{Env, leaf};
use crate::error::refuse;
use crate::platform;
use anyhow::{Context, Result, ensure};
use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::Path;

const HINT: &str = "VISUAL or EDITOR names the editor, such as \"code --wait\".";

/// How a visit to the editor ended. One that fails may have saved the file first.
pub struct Outcome {
    /// `None` if the file is as it was.
    pub edit: Option<Edit>,
    pub result: Result<()>,
}

impl App {
    /// Puts an edit into the journal, so that it can be undone. Returns the change's id.
    pub fn record_edit(&self, writer: &mut Writer<'_>, edit: Edit) -> Result<i64> {
        let mut skills = self.inputs.setup.candidates.iter();
        let name = match skills.find(|skill| skill.path.as_ref() == Some(&edit.file)) {
            Some(skill) => skill.name.to_string(),
            None => self.env.show(&edit.file),
        };
        let change = Change {
            summary: format!("edit {name}"),
            project: self.inputs.setup.main_checkout(),
            ..Change::default()
        };
        Ok(writer.record(&change, edit)?.id)
    }
}

/// Waits until the editor has closed.
pub fn open(env: &Env, file: &Path, line: Option<usize>) -> Result<Outcome> {
    let before = read(env, file)?;
    let result = run(env, file, line);
    let after = read(env, file)?;
    let mut edit = None;
    if after != before {
        edit = Some(Edit::by_hand(
            file.to_owned(),
            before.as_deref(),
            after.as_deref(),
        ));
    }
    Ok(Outcome { edit, result })
}

fn read(env: &Env, file: &Path) -> Result<Option<Vec<u8>>> {
    match disk::read(file, disk::JSON_LIMIT) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if disk::is_absent(&error) => Ok(None),
        Err(error) => Err(error).with_context(|| format!("cannot read {}", env.show(file))),
    }
}

fn run(env: &Env, file: &Path, line: Option<usize>) -> Result<()> {
    let setting = editor_setting(env)?;
    let words = platform::split_command(setting).unwrap_or_default();
    let Some((program, arguments)) = words.split_first() else {
        let message = format!("cannot make a command of the editor setting {setting}");
        return Err(refuse(message, HINT));
    };
    let status = env
        .command(&executable(env, program))
        .args(arguments)
        .args(file_arguments(program, file, line))
        .status()
        .map_err(|error| refuse(format!("cannot start the editor {program}: {error}"), HINT))?;
    ensure!(status.success(), "the editor {program} ended with {status}");
    Ok(())
}

/// `PATHEXT` is set on Windows, where `code` stands for `code.cmd`.
fn executable(env: &Env, program: &str) -> String {
    if let Some(extensions) = env.var("PATHEXT")
        && let Some(path) = env.var("PATH")
        && let Some(file) = platform::find_with_extension(program, path, extensions)
    {
        return file.to_string_lossy().into_owned();
    }
    program.to_owned()
}

fn editor_setting(env: &Env) -> Result<&str> {
    if let Some(setting) = env.var("VISUAL").or(env.var("EDITOR")) {
        return Ok(setting);
    }
    // With no terminal the default editor would wait for ever.
    if !std::io::stdin().is_terminal() {
        return Err(refuse("no editor is set, and there is no terminal", HINT));
    }
    Ok(platform::DEFAULT_EDITOR)
}

/// The line is passed only to editors whose way of taking it is known.
fn file_arguments(program: &str, file: &Path, line: Option<usize>) -> Vec<OsString> {
    let Some(line) = line else {
        return vec![file.into()];
    };
    let file_and_line = format!("{}:{line}", file.display());
    let name = leaf(program.as_ref()).to_lowercase();
    match name.trim_end_matches(".exe").trim_end_matches(".cmd") {
        "vi" | "vim" | "nvim" | "gvim" | "nano" | "pico" | "emacs" | "emacsclient" | "micro"
        | "kak" | "joe" | "mg" | "gedit" | "editor" => {
            vec![format!("+{line}").into(), file.into()]
        }
        "code" | "code-insiders" | "codium" | "cursor" | "windsurf" => {
            vec!["--goto".into(), file_and_line.into()]
        }
        "hx" | "helix" | "subl" | "zed" => vec![file_and_line.into()],
        _ => vec![file.into()],
    }
}
