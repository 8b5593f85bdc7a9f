//! What a key or a click can mean, and the tabs and pages that it can lead to.

use super::machine::MachineAction;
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
