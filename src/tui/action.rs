//! What a key asks for, and the command that a tab or an overlay makes of it.

use super::edit::Edit;
use super::message::Message;
use super::overlay::{Overlay, Prompt};
use super::worker::jobs::{Job, MachineJob};
use crate::features::review::Choice;
use crate::skill::candidate::Scope;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    // On every tab.
    Move(Motion),
    ShowTab(Tab),
    NextTab,
    PreviousTab,
    ShowPage(Page),
    NextPage,
    PreviousPage,
    /// Enter: a pack opens or closes, and anything else opens in the detail pane.
    Open,
    /// Right: into a closed pack, or else into the detail pane.
    Expand,
    /// Left: out of the detail pane, or else the pack closes.
    Collapse,
    Back,
    Filter,
    Mark,
    MarkAll,
    Undo,
    BringBack,
    LeaveDown,
    Review,
    Fit,
    Project,
    Menu,
    Machine(MachineAction),
    Help,
    Quit,

    // On some tabs.
    Cycle,
    Toggle,
    Where,
    Archive,
    Edit,
    Remove,
    Sort,
    Keep,
    New,
    Fold,
    Why,
    Rename,
    MoveTo(Scope),
    AsSkill,
    Sync,
    Info,
    NextAgent,
    Share,
    Fix,
    Restore,
    Install,
    InstallHere,
    Fetch,
    OpenSource,
    OneSource,
    Update,
    UndoThis,
    Purge,
    Arrange(Arrange),

    // In an overlay.
    Choose(Choice),
    Cards,
    Tick,
    Accept,
}

/// What can be done to groups and to the project's focus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrange {
    AddToGroup,
    RemoveFromGroup,
    ListGroups,
    DeleteGroup,
    FocusOnTargets,
    FocusOnTyped,
    FocusOnUsed,
    FocusAgain,
    ClearFocus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Down,
    Up,
    PageDown,
    PageUp,
    Top,
    Bottom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Shelf,
    Problems,
    Archive,
    Catalog,
    History,
}

impl Tab {
    pub const ALL: [Tab; 5] = [
        Tab::Shelf,
        Tab::Problems,
        Tab::Archive,
        Tab::Catalog,
        Tab::History,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Tab::Shelf => "Shelf",
            Tab::Problems => "Problems",
            Tab::Archive => "Archive",
            Tab::Catalog => "Catalog",
            Tab::History => "History",
        }
    }
}

/// A page of the detail pane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Overview,
    Body,
    Files,
    Usage,
    Agents,
}

impl Page {
    pub fn title(self) -> &'static str {
        match self {
            Page::Overview => "Overview",
            Page::Body => "Body",
            Page::Files => "Files",
            Page::Usage => "Usage",
            Page::Agents => "Agents",
        }
    }
}

/// The tab or page after `current`. After the last comes the first.
pub fn next<T: Copy + PartialEq>(all: &[T], current: T) -> T {
    let index = all.iter().position(|item| *item == current).unwrap_or(0);
    all[(index + 1) % all.len()]
}

/// The tab or page before `current`. Before the first comes the last.
pub fn previous<T: Copy + PartialEq>(all: &[T], current: T) -> T {
    let index = all.iter().position(|item| *item == current).unwrap_or(0);
    all[(index + all.len() - 1) % all.len()]
}

pub enum Command {
    Say(Message),
    /// As if its key had been pressed.
    Act(Action),
    Open(Overlay),
    /// A job whose answer the screen waits for.
    Submit {
        job: Job,
        /// Lines to put first, should the answer be a question.
        preface: Vec<String>,
    },
    /// A job that runs in the background.
    Start(Job),
    /// A job in the background that runs git, and can be cancelled.
    Fetch(Job),
    CancelFetch,
    Edit(Box<Edit>),
}

impl Command {
    pub fn say(text: impl Into<String>) -> Command {
        Command::Say(Message::plain(text))
    }

    pub fn prompt(prompt: Prompt) -> Command {
        Command::Open(Overlay::Prompt(prompt))
    }

    pub fn submit(job: Job) -> Command {
        Command::Submit {
            job,
            preface: Vec::new(),
        }
    }

    /// Opens the editor, or says why not.
    pub fn edit(edit: Result<Edit, Message>) -> Command {
        match edit {
            Ok(edit) => Command::Edit(Box::new(edit)),
            Err(refusal) => Command::Say(refusal),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MachineAction {
    Export,
    Import,
    Setup,
    RemoveSetup,
}

const USUAL_FILE: &str = "~/skillshelf.toml";

impl MachineAction {
    pub fn command(self) -> Command {
        match self {
            MachineAction::Export => ask_for_file("Export to", |file| {
                Command::submit(Job::Machine(MachineJob::Export(file.into())))
            }),
            MachineAction::Import => ask_for_file("Import from", |file| {
                Command::Fetch(Job::Machine(MachineJob::Import(file.into())))
            }),
            MachineAction::Setup => Command::submit(Job::Machine(MachineJob::Setup)),
            MachineAction::RemoveSetup => Command::submit(Job::Machine(MachineJob::RemoveSetup)),
        }
    }
}

fn ask_for_file(label: &str, submit: fn(&str) -> Command) -> Command {
    Command::prompt(Prompt::new(label, submit).starting_with(USUAL_FILE))
}
