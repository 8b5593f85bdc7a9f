//! Finds the commands and patches in a tool call: in its arguments, or in the JavaScript that makes the real calls.

use super::shell::Shell;
use crate::agent::transcript::ActKind;
use regex::Regex;
use serde::Deserialize;
use std::sync::LazyLock;

/// `cmd: "…"` or `workdir: "…"`, with any of JavaScript's three quotes.
static PROPERTY: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?s)(?-u:\b)(cmd|workdir)["']?[ \n]*:[ \n]*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`)"#;
    Regex::new(pattern).expect("the pattern is valid")
});

static PATCHED_FILE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\*\*\* (?:Update|Add|Delete) File: (.*SKILL\.md)").expect("the pattern is valid")
});

/// A line for a shell, or a program and its arguments.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Command {
    Line(String),
    Words(Vec<String>),
}

impl Command {
    pub fn run_in(&self, shell: &mut Shell) {
        match self {
            Command::Line(line) => shell.run_line(line),
            Command::Words(words) => shell.run(words),
        }
    }
}

#[derive(Deserialize)]
struct Arguments {
    #[serde(alias = "command")]
    cmd: Command,
    workdir: Option<String>,
}

/// One shell for each command that `tool` was given in `input`, after it has followed that command.
pub fn follow(tool: &str, input: &str, new_shell: impl Fn() -> Shell) -> Vec<Shell> {
    let mut commands = Vec::new();
    match tool {
        // The model writes the arguments, and a call with bad ones is not run.
        "exec_command" | "shell" | "shell_command" => commands.extend(serde_json::from_str(input)),
        "exec" => commands.extend(input.split("exec_command(").flat_map(commands_in_script)),
        "apply_patch" => {}
        _ => return Vec::new(),
    }

    let mut shells = Vec::new();
    for Arguments { cmd, workdir } in commands {
        let mut shell = new_shell();
        if let Some(workdir) = workdir {
            shell.change_folder(&workdir);
        }
        cmd.run_in(&mut shell);
        shells.push(shell);
    }
    if input.contains("*** ") {
        let mut shell = new_shell();
        // Unless the input is the patch, the patch is in a string.
        let mut patch = input.to_owned();
        if !input.starts_with("***") {
            patch = patch.replace(r"\\", "/").replace(r"\n", "\n");
        }
        for patched in PATCHED_FILE.captures_iter(&patch) {
            shell.touch(ActKind::Edit, &patched[1]);
        }
        shells.push(shell);
    }
    shells
}

/// Only those that are written out. One that the script puts together is known from its `CommandExecution`.
fn commands_in_script(script: &str) -> Vec<Arguments> {
    let mut lines = Vec::new();
    let mut workdir = None;
    for property in PROPERTY.captures_iter(script) {
        let value = string_value(&property[2]);
        if &property[1] == "cmd" {
            lines.push(value);
        } else {
            workdir = Some(value);
        }
    }
    let with_workdir = |line| Arguments {
        cmd: Command::Line(line),
        workdir: workdir.clone(),
    };
    lines.into_iter().map(with_workdir).collect()
}

/// The text of a JavaScript string, given with its quotes.
fn string_value(literal: &str) -> String {
    if let Ok(text) = serde_json::from_str(literal) {
        return text;
    }
    let mut text = String::new();
    let mut letters = literal[1..literal.len() - 1].chars();
    while let Some(letter) = letters.next() {
        if letter != '\\' {
            text.push(letter);
            continue;
        }
        match letters.next() {
            Some('n') => text.push('\n'),
            Some('t') => text.push('\t'),
            escaped => text.extend(escaped),
        }
    }
    text
}
