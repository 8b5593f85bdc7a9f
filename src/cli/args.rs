//! The list of commands. Help, completions, the man page and docs/reference/commands.md all come
//! from these declarations and from each feature's own arguments.

use super::completion;
use crate::features::command::args::{Global, Skills, WriteOptions};
use crate::features::overview::{list, listing, show, status};
use crate::features::{
    arrange, check, editing, history, machines, moving, review, sources, states, sync, why,
};
use clap::{Parser, Subcommand};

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
    Scan(machines::commands::ScanArgs),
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
