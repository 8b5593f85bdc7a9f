//! Answers a shell's Tab: commands and flags, and the names of skills, packs and groups.
//!
//! The script from `completions` runs skillshelf with `VARIABLE` set and the words typed so far.

use super::commands::parser;
use crate::app::App;
use crate::env::{Env, Vars};
use crate::features::command::Session;
use crate::features::command::args::example;
use crate::features::command::output::Output;
use crate::shelf::Shelf;
use crate::words::is_command;
use anyhow::{Context, Result};
use clap::{Arg, Command};
use clap_complete::engine::{ArgValueCompleter, PathCompleter, ValueCompleter};
use clap_complete::env::Shells;
use clap_complete::{CompleteEnv, CompletionCandidate, Shell};
use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

pub const VARIABLE: &str = "SKILLSHELF_COMPLETE";

/// What an argument names.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Skill,
    SkillOrPath,
    Archived,
    Group,
    Plugin,
}

#[derive(Clone)]
struct Names {
    vars: Vars,
    subject: Subject,
}

/// If a shell is asking, this answers and exits.
pub fn answer_shell(vars: &Vars) {
    let command = || with_names(parser(), vars);
    CompleteEnv::with_factory(command).var(VARIABLE).complete();
}

/// An argument says what it takes by its name in the help, so a new command needs nothing here.
fn with_names(command: Command, vars: &Vars) -> Command {
    let is_restore = command.get_name() == "restore";
    let complete = |arg: Arg| {
        let value_name = arg.get_value_names().and_then(<[_]>::first);
        let subject = match value_name.map(|name| name.as_str()) {
            Some("SKILL") if is_restore => Subject::Archived,
            Some("SKILL") => Subject::Skill,
            Some("SKILL|PATH") => Subject::SkillOrPath,
            Some("GROUP") => Subject::Group,
            Some("PLUGIN") => Subject::Plugin,
            _ => return arg,
        };
        let vars = vars.clone();
        arg.add(ArgValueCompleter::new(Names { vars, subject }))
    };
    command
        .mut_args(complete)
        .mut_subcommands(|command| with_names(command, vars))
}

impl ValueCompleter for Names {
    fn complete(&self, current: &OsStr) -> Vec<CompletionCandidate> {
        let typed = current.to_string_lossy();
        // An error would garble the line that is being typed. The command itself will report it.
        let mut names = self
            .load()
            .map(|shelf| self.on(&shelf, &typed))
            .unwrap_or_default();
        names.retain(|name| name.starts_with(&*typed) && is_plain_word(name));
        let mut candidates: Vec<_> = names.into_iter().map(CompletionCandidate::new).collect();
        if self.subject == Subject::SkillOrPath {
            candidates.extend(PathCompleter::any().complete(current));
        }
        candidates
    }
}

impl Names {
    /// It reads no transcript, and writes nothing.
    fn load(&self) -> anyhow::Result<Shelf> {
        let words: Vec<OsString> = std::env::args_os().collect();
        let given = words.windows(2).rfind(|pair| pair[0] == "-C");
        let directory = given.map_or(PathBuf::from("."), |pair| PathBuf::from(&pair[1]));
        Ok(App::open(Env::new(self.vars.clone(), &directory)?)?.shelf())
    }

    fn on(&self, shelf: &Shelf, typed: &str) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        match self.subject {
            Subject::Skill | Subject::SkillOrPath => {
                names.extend(shelf.group_and_pack_words());
                for row in &shelf.rows {
                    // `project/deploy` would double the list for those who do not ask for it.
                    names.insert(if typed.contains('/') {
                        row.id()
                    } else {
                        row.name().to_owned()
                    });
                }
            }
            Subject::Archived => {
                let archive = shelf.inputs.archive.iter();
                names.extend(archive.map(|item| item.candidate.name.to_string()));
                names.extend(shelf.archived_group_and_pack_words());
            }
            Subject::Group => names.extend(shelf.inputs.config.groups.keys().cloned()),
            Subject::Plugin => names.extend(
                shelf
                    .setup()
                    .plugins
                    .iter()
                    .map(|plugin| plugin.name.clone()),
            ),
        }
        names
    }
}

/// Not every shell quotes what it inserts, and a skill's name may come from anyone.
fn is_plain_word(name: &str) -> bool {
    shell_words::quote(name) == name && !name.contains(is_command) && !name.contains(['!', '{'])
}

const PROGRAM: &str = "skillshelf";

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = example!("completions zsh > ~/.zfunc/_skillshelf"))]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(_: &Session, args: Args) -> Result<Output> {
    let shells = Shells::builtins();
    let name = args.shell.to_string();
    let completer = shells
        .completer(&name)
        .with_context(|| format!("there is no completion for {name}"))?;
    let mut script = Vec::new();
    completer.write_registration(VARIABLE, PROGRAM, PROGRAM, PROGRAM, &mut script)?;
    let ending = match args.shell {
        Shell::Bash => include_str!("../../assets/completion.bash"),
        Shell::Zsh => include_str!("../../assets/completion.zsh"),
        _ => "",
    };
    Output::verbatim(&(String::from_utf8(script)? + ending))
}
