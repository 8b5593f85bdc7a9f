//! Reads Codex's rollouts.
//!
//! A use is one skill in one turn. What the turn did with the skill may be spread over many records and files, so
//! the `rollout` parser only reports each act, and the ledger puts them together.

mod records;
mod rollout;
mod shell;
#[cfg(test)]
mod tests;
mod words;

use super::CODEX;
use crate::agent::transcript::jsonl::JsonLinesReader;
use crate::agent::transcript::lines::lossy;
use crate::agent::transcript::{ActKind, Format, Reader};
use crate::env::{Env, leaf, parent, real};
use crate::skill::candidate::SKILL_FILE;
use crate::skill::pattern;
use rollout::RolloutParser;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use shell::{Shell, Touch};
use std::path::{Path, PathBuf};

pub fn paths(env: &Env) -> Vec<PathBuf> {
    let home = CODEX.folder(env);
    vec![home.join("sessions"), home.join("archived_sessions")]
}

#[derive(Debug)]
pub struct CodexRollouts;

impl Format for CodexRollouts {
    fn agent(&self) -> &'static str {
        CODEX.name()
    }

    fn reader_version(&self) -> u32 {
        4
    }

    /// A rollout may have any ending, so that a new format is noticed.
    fn is_transcript(&self, path: &Path) -> bool {
        let name = leaf(path);
        let is_passing = name.ends_with(".lock") || name.contains(".tmp");
        let is_json = name.ends_with(".jsonl") || name.ends_with(".jsonl.zst");
        (is_json || name.starts_with("rollout-")) && !is_passing
    }

    fn reader(&self) -> Box<dyn Reader> {
        Box::<JsonLinesReader<RolloutParser>>::default()
    }
}

// `cmd: "…"` or `workdir: "…"`, with any of JavaScript's three quotes.
pattern!(
    PROPERTY,
    r#"(?s)(?-u:\b)(cmd|workdir)["']?[ \n]*:[ \n]*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`)"#
);

pattern!(
    PATCHED_FILE,
    r"\*\*\* (?:Update|Add|Delete) File: (.*SKILL\.md)"
);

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
pub fn follow_commands(tool: &str, input: &str, new_shell: impl Fn() -> Shell) -> Vec<Shell> {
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

/// The start of the listing, as a JSON string.
pub const LISTING: &str = "\"<skills_instructions>";
const ADMIN_ROOTS: [&str; 2] = ["/etc/codex/skills", "OpenAI/Codex/skills"];
const PROJECT_ROOTS: [&str; 2] = [".agents/skills", ".codex/skills"];

/// Paths with their links resolved. The same few come up in every rollout.
#[derive(Default)]
pub struct RealPaths(FxHashMap<PathBuf, PathBuf>);

impl RealPaths {
    fn of(&mut self, path: &Path) -> &Path {
        self.0.entry(path.to_owned()).or_insert_with(|| real(path))
    }
}

/// Where one session found its skills.
pub struct Surroundings<'a> {
    pub home: &'a Path,
    pub codex_home: &'a Path,
    pub cwd: Option<&'a Path>,
    /// The line with the last listing that was sent.
    pub listing: &'a [u8],
    pub real_paths: &'a mut RealPaths,
}

impl Surroundings<'_> {
    /// The folder of the skill whose `SKILL.md` was read or written, or whose script was run.
    pub fn skill_of<'t>(&mut self, touch: &'t Touch) -> Option<&'t Path> {
        if touch.kind != ActKind::Run {
            let folder = parent(&touch.path);
            if touch.path.ends_with(SKILL_FILE) && self.loads(folder) {
                return Some(folder);
            }
            return None;
        }
        let above = touch.path.ancestors().skip(1);
        let mut owners = above
            .filter(|folder| folder.ends_with("scripts"))
            .map(parent);
        owners.find(|folder| may_be_skill(folder) && self.loads(folder))
    }

    fn loads(&mut self, folder: &Path) -> bool {
        if self.is_in_root(folder) {
            return true;
        }
        let real_folder = self.real_paths.of(folder).to_owned();
        if self.is_in_root(&real_folder) {
            return true;
        }
        // A link in a root may lead here. It may also be gone by now, or keep the skill out of the listing.
        let mut skills = listed_folders(self.listing);
        if let Some(name) = real_folder.file_name() {
            skills.extend(self.roots().map(|root| root.join(name)));
        }
        let mut skills = skills.iter();
        skills.any(|skill| skill == folder || self.real_paths.of(skill) == real_folder)
    }

    fn is_in_root(&self, folder: &Path) -> bool {
        let is_root = |above: &Path| {
            PROJECT_ROOTS
                .iter()
                .chain(&ADMIN_ROOTS)
                .any(|root| above.ends_with(root))
        };
        folder.ancestors().any(is_root)
            || folder.starts_with(self.codex_home.join("skills"))
            || folder.starts_with(self.codex_home.join("plugins/cache"))
    }

    fn roots(&self) -> impl Iterator<Item = PathBuf> {
        let tops = self.cwd.into_iter().flat_map(Path::ancestors);
        let tops = tops.chain([self.home]);
        let in_tops = tops.flat_map(|top| PROJECT_ROOTS.map(|root| top.join(root)));
        in_tops.chain([self.codex_home.join("skills")])
    }
}

/// Of a folder that is gone, only its place tells.
fn may_be_skill(folder: &Path) -> bool {
    !folder.exists() || folder.join(SKILL_FILE).exists()
}

/// The skills' folders in the listing that `line` holds.
fn listed_folders(line: &[u8]) -> Vec<PathBuf> {
    let line = lossy(line);
    let Some(start) = line.find(LISTING) else {
        return Vec::new();
    };
    let mut json = serde_json::Deserializer::from_str(&line[start..]);
    let Ok(listing) = String::deserialize(&mut json) else {
        return Vec::new();
    };

    let mut roots = FxHashMap::default();
    let mut folders = Vec::new();
    for entry in listing.lines() {
        // "- `r0` = `/root`", and then "- name: text (file: r0/name/SKILL.md)".
        if let Some(alias) = entry.strip_prefix("- `")
            && let Some((alias, root)) = alias.split_once("` = `")
        {
            roots.insert(alias, Path::new(root.trim_end_matches('`')));
        } else if let Some((_, file)) = entry.rsplit_once("(file: ") {
            let file = file.trim_end_matches(')');
            let (alias, rest) = file.split_once(['/', '\\']).unwrap_or_default();
            let path = match roots.get(alias) {
                Some(root) => root.join(rest),
                None => PathBuf::from(file),
            };
            if path.as_os_str().len() <= words::MAX_PATH {
                folders.push(parent(&path).to_owned());
            }
        }
    }
    folders
}
