//! The list of commands, and the arguments that they share. Help, completions, the man page and
//! docs/reference/commands.md all come from these declarations and from those in `commands/`.

use super::completion;
use crate::agent::claude::settings::SettingsLevel;
use crate::features::overview::{list, listing, show, status, usage};
use crate::features::{
    arrange, check, editing, history, machines, moving, review, sources, states, sync, why,
};
use crate::skill::candidate::Scope;
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::path::PathBuf;

macro_rules! example {
    ($($line:literal),+) => {
        concat!("Example:", $("\n  skillshelf ", $line),+)
    };
}

/// See what each Claude Code skill costs and whether it is used, and turn it down
#[derive(Parser)]
#[command(name = "skillshelf", version, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub global: Global,
}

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
    /// For claude, codex, copilot, gemini or opencode
    #[arg(long, global = true, value_name = "NAME")]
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

#[derive(Subcommand)]
pub enum Command {
    /// List the skills of this folder, each with its cost and use
    #[command(after_help = example!("list --scope user --sort cost"))]
    List(list::Args),
    /// Show one skill: its status and why, its costs and its use
    #[command(after_help = example!("show project/deploy"))]
    Show(show::ShowArgs),
    /// Say why a skill does not fire, and print the command that fixes it
    #[command(after_help = example!("why deploy"))]
    Why(why::command::Args),
    /// Print the listing that the model gets at the start of a session
    #[command(after_help = example!("listing --model haiku"))]
    Listing(listing::Args),
    /// Count uses, also of skills that are gone, and name calls that keep failing
    #[command(after_help = example!("usage --json"))]
    Usage,
    /// Print the summary and the alert in one line, without a scan
    #[command(after_help = example!("status", "status --check"))]
    Status(status::Args),
    /// Turn skills down to name-only, user-only or off, or back on
    #[command(after_help = example!("set name-only brand-voice seo-audit", "set off deploy --to local"))]
    Set(states::commands::SetArgs),
    /// Turn a whole plugin on or off
    #[command(after_help = example!("plugin off papers"))]
    Plugin(states::commands::PluginArgs),
    /// Put skills away in skills.disabled, until you restore them
    #[command(after_help = example!("archive canary-overlay"))]
    Archive(Skills),
    /// Bring skills back from the archive or the trash
    #[command(after_help = example!("restore canary-overlay"))]
    Restore(Skills),
    /// Bring back the skills that were asked for after you turned them down or archived them
    #[command(after_help = example!("back", "back deploy --dismiss"))]
    Back(states::commands::BackArgs),
    /// Move skills to skillshelf's trash
    #[command(after_help = example!("remove podcast-notes --yes"))]
    Remove(Skills),
    /// Empty the trash. This cannot be undone
    #[command(after_help = example!("purge --dry-run"))]
    Purge(WriteOptions),
    /// Open a skill in $VISUAL or $EDITOR
    #[command(after_help = example!("edit deploy"))]
    Edit(editing::commands::EditArgs),
    /// Start a skill from a small template, and open it if there is a terminal
    #[command(after_help = example!("new triage --to project"))]
    New(editing::commands::NewArgs),
    /// Move a skill between you and the project, or to where Claude Code finds it
    #[command(after_help = example!("move deploy --to project", "move changelog --as-skill"))]
    Move(moving::commands::MoveArgs),
    /// Rename a skill. Its state, uses, groups and source follow
    #[command(after_help = example!("rename project/deploy web-deploy"))]
    Rename(moving::commands::RenameArgs),
    /// Plan the whole clean-up. With no terminal, print the plan; with --yes, apply it
    #[command(after_help = example!("review", "review --yes"))]
    Review(review::commands::ReviewArgs),
    /// Keep skills out of the review and the alert
    #[command(after_help = example!("keep incident-notes", "keep --lift incident-notes"))]
    Keep(states::commands::KeepArgs),
    /// Make the smallest change after which no description is dropped
    #[command(after_help = example!("fit --dry-run", "fit --except loop --yes"))]
    Fit(review::commands::FitArgs),
    /// List, make and change your own groups of skills, which @name then stands for
    #[command(after_help = example!("group", "group add web deploy 'seo-*'", "group remove web deploy"))]
    Group(arrange::commands::GroupArgs),
    /// List only these skills in this project. Your others can still be typed
    #[command(after_help = example!("focus @web deploy", "focus --used --dry-run", "focus --clear"))]
    Focus(arrange::commands::FocusArgs),
    /// List the changes, the newest first
    #[command(after_help = example!("log"))]
    Log,
    /// Take back the last change, or one from the log
    #[command(after_help = example!("undo", "undo 12"))]
    Undo(history::commands::UndoArgs),
    /// Find problems: skills that do not load, name clashes, broken links and missing files
    #[command(after_help = example!("check", "check ./my-pack --standard --strict"))]
    Check(check::command::Args),
    /// List skills that could be installed
    #[command(after_help = example!("catalog pdf --fetch"))]
    Catalog(sources::commands::CatalogArgs),
    /// Install skills from a repository or folder. With no source, restore those in skills-lock.json
    #[command(after_help = example!("install anthropics/skills --skill pdf --to project"))]
    Install(sources::commands::InstallArgs),
    /// Update skills that skillshelf or the skills installer installed
    #[command(after_help = example!("update --dry-run", "update pdf --force"))]
    Update(sources::commands::UpdateArgs),
    /// Share your skills with other agents
    #[command(after_help = example!("sync", "sync codex --hold deploy"))]
    Sync(sync::command::Args),
    /// Print your personal shelf as one TOML file, for another machine
    #[command(after_help = example!("export > shelf.toml"))]
    Export,
    /// Install the skills of an export at their versions, and take over its states, keeps and groups
    #[command(after_help = example!("import shelf.toml --dry-run"))]
    Import(machines::commands::ImportArgs),
    /// Add a hook to Claude Code that saves the usage history as each session ends, and the status line
    #[command(after_help = example!("setup", "setup --remove"))]
    Setup(machines::commands::SetupArgs),
    /// Save the usage history from the transcripts, as the hook of setup does
    #[command(after_help = example!("scan"))]
    Scan(usage::ScanArgs),
    /// Print names, descriptions and paths as Markdown, for an agent with no skill support
    #[command(after_help = example!("index > SKILLS.md"))]
    Index,
    /// Print a shell's completion script
    #[command(after_help = example!("completions zsh > ~/.zfunc/_skillshelf"))]
    Completions(completion::Args),
    /// Print the man page
    #[command(after_help = example!("man | man -l -"))]
    Man,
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
