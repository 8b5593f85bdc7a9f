//! The arguments that several commands take.

use crate::agent::AGENTS;
use crate::agent::claude::settings::SettingsLevel;
use crate::skill::candidate::Scope;
use clap::{Args, ValueEnum};
use std::path::PathBuf;

/// The end of a command's help.
macro_rules! example {
    ($($line:literal),+) => {
        concat!("Example:", $("\n  skillshelf ", $line),+)
    };
}
pub(crate) use example;

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// Act as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR")]
    pub directory: Option<PathBuf>,
    /// Load DIR's skills too, like Claude Code's --add-dir
    #[arg(long, global = true, value_name = "DIR")]
    pub add_dir: Vec<PathBuf>,
    /// Assume this model, as Claude Code's --model takes it
    #[arg(long, global = true, value_name = "NAME")]
    pub model: Option<String>,
    #[arg(long, global = true, value_name = "NAME", help = agent_help())]
    pub agent: Option<String>,
    /// Use a sample shelf in a temporary folder
    #[arg(long, global = true)]
    pub demo: bool,
    /// Print one JSON object
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Args, Clone, Copy, Default)]
pub struct WriteOptions {
    /// Show the steps and the cost before and after, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Answer yes to any question
    #[arg(long, short)]
    pub yes: bool,
}

#[derive(Args)]
pub struct Skills {
    /// Names, scope/name, paths, globs, @pack or @group
    #[arg(id = "skills", required = true, value_name = "SKILL")]
    pub names: Vec<String>,
    #[command(flatten)]
    pub write: WriteOptions,
}

/// A settings file that skillshelf may write.
#[derive(Clone, Copy, ValueEnum)]
pub enum SettingsFile {
    User,
    Project,
    Local,
}

impl From<SettingsFile> for SettingsLevel {
    fn from(file: SettingsFile) -> SettingsLevel {
        match file {
            SettingsFile::User => SettingsLevel::User,
            SettingsFile::Project => SettingsLevel::Project,
            SettingsFile::Local => SettingsLevel::Local,
        }
    }
}

/// A scope that skillshelf may put skills in.
#[derive(Clone, Copy, ValueEnum)]
pub enum OwnScope {
    User,
    Project,
}

impl From<OwnScope> for Scope {
    fn from(scope: OwnScope) -> Scope {
        match scope {
            OwnScope::User => Scope::User,
            OwnScope::Project => Scope::Project,
        }
    }
}

fn agent_help() -> String {
    let mut names: Vec<&str> = AGENTS.iter().map(|agent| agent.name()).collect();
    let last = names.pop().unwrap_or_default();
    format!("For {} or {last}", names.join(", "))
}

/// One word for a shell. A leading `~/` means the same whether the shell or skillshelf expands it.
pub fn shell_word(word: &str) -> String {
    match word.strip_prefix("~/") {
        Some(rest) => format!("~/{}", shell_words::quote(rest)),
        None => shell_words::quote(word).into_owned(),
    }
}
