//! What a key asks for, and the command that a tab or an overlay makes of it.

use super::edit::FileToEdit;
use super::message::Message;
use super::overlay::{Overlay, Prompt};
use super::worker::jobs::{Confirmation, Job};
use crate::features::plan::Request;
use crate::features::review::Choice;
use crate::skill::candidate::Scope;
use crate::tui::worker::Worker;
use anyhow::Result;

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
    Export,
    Import,
    Setup,
    RemoveSetup,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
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
}

/// A page of the detail pane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
pub enum Page {
    #[default]
    Overview,
    Body,
    Files,
    Usage,
    Agents,
}

/// The tab, page or order after `current`. After the last comes the first.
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
    Submit(Job),
    /// A job that runs in the background.
    Start(Job),
    /// A job in the background that runs git, and can be cancelled.
    Fetch(Job),
    CancelFetch,
    Edit(Box<FileToEdit>),
}

impl Command {
    pub fn say(text: impl Into<String>) -> Command {
        Command::Say(Message::plain(text))
    }

    pub fn prompt(prompt: Prompt) -> Command {
        Command::Open(Overlay::Prompt(prompt))
    }

    pub fn submit(work: impl FnOnce(&mut Worker) -> Result<()> + Send + 'static) -> Command {
        Command::Submit(Job::new(work))
    }

    /// Makes a change, and asks first only if its plan has a question.
    pub fn make(request: Request) -> Command {
        Command::make_with(request, Confirmation::Plain, Vec::new())
    }

    /// Shows the effect of a change, and asks.
    pub fn confirm(request: Request) -> Command {
        Command::make_with(request, Confirmation::Confirm, Vec::new())
    }

    /// Should it come to a question, that starts with the lines of `preface`.
    pub fn make_with(request: Request, how: Confirmation, preface: Vec<String>) -> Command {
        Command::submit(move |worker| worker.make(&request, how, preface))
    }
}
