//! The command line. Help, completions, the man page and docs/commands.md all come from here.

use crate::agent::claude::settings::{SettingsLevel, State};
use crate::shelf::sort::Sort;
use crate::skill::candidate::Scope;
use clap::builder::PossibleValue;
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::path::PathBuf;

macro_rules! example {
    ($($line:literal),+) => {
        concat!("Example:", $("\n  skillshelf ", $line),+)
    };
}

/// See what each Claude Code skill costs and whether it is used, then turn it down, archive it or edit it
///
/// With no command it opens the screen, or prints the list if stdout is no terminal.
/// A skill is named as `deploy`, as `project/deploy`, or by its path.
#[derive(Parser)]
#[command(name = "skillshelf", version, max_term_width = 100, after_help = example!("--demo", "list --unused"))]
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
    /// Load the skills of DIR too, as Claude Code's --add-dir does
    #[arg(long, global = true, value_name = "DIR")]
    pub add_dir: Vec<PathBuf>,
    /// Assume this model, as Claude Code's --model takes it
    #[arg(long, global = true, value_name = "NAME")]
    pub model: Option<String>,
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
    /// Names, scope/name or paths
    #[arg(required = true, value_name = "SKILL")]
    pub skills: Vec<String>,
    #[command(flatten)]
    pub write_options: WriteOptions,
}

#[derive(Args, Default)]
pub struct List {
    /// Add the project skills of every other project in the history
    #[arg(long)]
    pub all: bool,
    /// Only the unused
    #[arg(long)]
    pub unused: bool,
    /// Only those that you said to keep
    #[arg(long)]
    pub kept: bool,
    /// The archive, in place of the shelf
    #[arg(long)]
    pub archived: bool,
    /// Only this scope
    #[arg(long, value_name = "S")]
    pub scope: Option<Scope>,
    /// The order
    #[arg(long, value_name = "KEY", default_value = "waste")]
    pub sort: Sort,
}

#[derive(Args)]
pub struct Check {
    /// Packs or skills to check on their own, in place of the shelf
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Add the rules of the Agent Skills standard
    #[arg(long)]
    pub standard: bool,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    /// Another place in which a pack's routes may resolve
    #[arg(long, value_name = "DIR", requires = "paths")]
    pub external_root: Vec<PathBuf>,
    /// A source folder to compare the shelf with
    #[arg(long, value_name = "DIR", conflicts_with = "paths")]
    pub source: Vec<PathBuf>,
    /// Apply the fixes that are mechanical and sure, as one change
    #[arg(long)]
    pub fix: bool,
    /// List the rules
    #[arg(long, exclusive = true)]
    pub rules: bool,
    #[command(flatten)]
    pub write_options: WriteOptions,
}

#[derive(Subcommand)]
pub enum Command {
    /// List every skill found for this folder, with its cost and use
    #[command(after_help = example!("list --scope user --sort cost"))]
    List(List),
    /// Show one skill: its status and why, its costs and its use
    #[command(after_help = example!("show project/deploy"))]
    Show {
        /// A name, scope/name or path
        skill: String,
    },
    /// Print the listing that the model gets at the start of a session
    #[command(after_help = example!("listing --model haiku"))]
    Listing,
    /// Count uses, also of skills that are gone, and name calls that keep failing
    #[command(after_help = example!("usage --json"))]
    Usage,
    /// Print the summary and the alert in one line, without a scan
    #[command(after_help = example!("status"))]
    Status,
    /// Set the state of skills, in skillOverrides
    #[command(after_help = example!("set name-only brand-voice seo-audit", "set off deploy --to local"))]
    Set {
        /// What the model, and you, get of them
        state: State,
        #[command(flatten)]
        skills: Skills,
        /// The settings file. By default local for a project's skill or where the project decides now, else user
        #[arg(long)]
        to: Option<Layer>,
    },
    /// Turn a whole plugin on or off
    #[command(after_help = example!("plugin off papers --keep pdf"))]
    Plugin {
        /// Its new state
        switch: Switch,
        /// Its name, or name@marketplace
        plugin: String,
        /// The settings file. By default local where the project decides now, else user
        #[arg(long)]
        to: Option<Layer>,
        /// With off, copy this skill of the plugin to your own shelf
        #[arg(long, value_name = "SKILL")]
        keep: Vec<String>,
        #[command(flatten)]
        write_options: WriteOptions,
    },
    /// Move skills to the dated skills.disabled folder
    #[command(after_help = example!("archive canary-overlay"))]
    Archive(Skills),
    /// Bring skills back from the archive
    #[command(after_help = example!("restore canary-overlay"))]
    Restore(Skills),
    /// Move skills to skillshelf's trash
    #[command(after_help = example!("remove podcast-notes --yes"))]
    Remove(Skills),
    /// Empty the trash. This cannot be undone
    #[command(after_help = example!("purge --dry-run"))]
    Purge(WriteOptions),
    /// Open a skill in $VISUAL or $EDITOR
    #[command(after_help = example!("edit deploy"))]
    Edit {
        /// A name, scope/name or path
        skill: String,
        #[command(flatten)]
        write_options: WriteOptions,
    },
    /// Start a skill from a small template, and open it if there is a terminal
    #[command(after_help = example!("new triage --to project"))]
    New {
        /// The folder's name
        name: String,
        /// Whose skill it is
        #[arg(long, default_value = "user")]
        to: Owner,
        #[command(flatten)]
        write_options: WriteOptions,
    },
    /// Go through the wasteful skills card by card. With no terminal, print the cards; with --yes, take every suggestion
    #[command(after_help = example!("review", "review --json"))]
    Review(WriteOptions),
    /// Keep skills out of the review and the alert
    #[command(after_help = example!("keep incident-notes", "keep --lift incident-notes"))]
    Keep {
        /// Stop keeping them
        #[arg(long)]
        lift: bool,
        #[command(flatten)]
        skills: Skills,
    },
    /// Make the gentlest change after which no description is dropped
    #[command(after_help = example!("fit --dry-run", "fit --except loop --yes"))]
    Fit {
        /// Fit into N chars, in place of the model's budget
        #[arg(long, value_name = "N")]
        budget: Option<usize>,
        /// Strike out the line for this skill
        #[arg(long, value_name = "SKILL")]
        except: Vec<String>,
        /// If that is not enough, raise skillListingBudgetFraction too
        #[arg(long)]
        raise: bool,
        #[command(flatten)]
        write_options: WriteOptions,
    },
    /// List the changes, the newest first
    #[command(after_help = example!("log"))]
    Log,
    /// Take back a change
    #[command(after_help = example!("undo", "undo 12"))]
    Undo {
        /// An id from log. By default the latest change to this profile or project
        id: Option<i64>,
        #[command(flatten)]
        write_options: WriteOptions,
    },
    /// Find why a skill does not fire, and what has rotted
    #[command(after_help = example!("check", "check ./my-pack --standard --strict"))]
    Check(Check),
    /// List skills that could be installed
    #[command(after_help = example!("catalog pdf --fetch"))]
    Catalog {
        /// Words to look for in names and descriptions
        query: Vec<String>,
        /// Fetch the git sources first
        #[arg(long)]
        fetch: bool,
    },
    /// Install skills from a repository or folder. With no source, restore those in skills-lock.json
    #[command(after_help = example!("install anthropics/skills --skill pdf --to project"))]
    Install {
        /// owner/repo, owner/repo/path, …@skill, …#ref, github:…, gitlab:…, a git URL or a folder
        source: Option<String>,
        /// Only this skill. By default all
        #[arg(long, value_name = "NAME")]
        skill: Vec<String>,
        /// Whose skills they are. By default the user's
        #[arg(long)]
        to: Option<Owner>,
        #[command(flatten)]
        write_options: WriteOptions,
    },
    /// Update skills that skillshelf or the skills installer installed
    #[command(after_help = example!("update --dry-run", "update pdf --force"))]
    Update {
        /// By default all
        #[arg(value_name = "SKILL")]
        skills: Vec<String>,
        /// Replace skills that you have edited too
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        write_options: WriteOptions,
    },
    /// Share your skills with other agents
    #[command(after_help = example!("sync", "sync codex --hold deploy"))]
    Sync {
        /// By default all that are found on this machine
        #[arg(value_name = "AGENT")]
        agents: Vec<String>,
        /// Whose skills to share
        #[arg(long, default_value = "user")]
        to: Owner,
        /// Hold this skill back from these agents
        #[arg(long, value_name = "SKILL")]
        hold: Vec<String>,
        /// Stop holding this skill back
        #[arg(long, value_name = "SKILL")]
        release: Vec<String>,
        #[command(flatten)]
        write_options: WriteOptions,
    },
    /// Print names, descriptions and paths as Markdown, for an agent with no skill support
    #[command(after_help = example!("index > SKILLS.md"))]
    Index,
    /// Print a shell's completion script
    #[command(after_help = example!("completions zsh > ~/.zfunc/_skillshelf"))]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    #[command(after_help = example!("man | man -l -"))]
    Man,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Layer {
    User,
    Project,
    Local,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Owner {
    User,
    Project,
}

impl From<Layer> for SettingsLevel {
    fn from(layer: Layer) -> SettingsLevel {
        [
            SettingsLevel::User,
            SettingsLevel::Project,
            SettingsLevel::Local,
        ][layer as usize]
    }
}

impl From<Owner> for Scope {
    fn from(owner: Owner) -> Scope {
        [Scope::User, Scope::Project][owner as usize]
    }
}

impl ValueEnum for State {
    fn value_variants<'a>() -> &'a [State] {
        &State::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.as_str()).alias(self.label()))
    }
}
