//! The one table of keys.

use crate::features::review::Choice;
use crate::skill::candidate::Scope;
use crate::tui::action::Action::{self, *};
use crate::tui::action::Arrange::*;
use crate::tui::action::{Motion, Tab};

/// A place that has keys of its own. Several apply at once, such as a tab, every tab, and moving.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    Shelf,

    Tabs,
    Moving,
    Detail,
    Agents,
    Problems,
    Archive,
    Catalog,
    History,
    Plan,
    /// A skill within an open line of the plan.
    PlanSkill,
    PlanLine,
    Card,
    /// A card, or a skill in the plan.
    Choosing,
    Question,
    Picker,
    Menu,
    /// A checklist whose cause has a fix.
    Mending,
    Reading,
    Typing,
}

impl Context {
    pub fn of_tab(tab: Tab) -> Context {
        match tab {
            Tab::Shelf => Context::Shelf,
            Tab::Problems => Context::Problems,
            Tab::Archive => Context::Archive,
            Tab::Catalog => Context::Catalog,
            Tab::History => Context::History,
        }
    }

    /// Its heading in the help. Those with none explain themselves in the footer.
    pub fn title(self) -> Option<&'static str> {
        match self {
            Context::Shelf => Some("Shelf"),

            Context::Tabs => Some("Every tab"),
            Context::Moving => Some("Moving"),
            Context::Agents => Some("Agents page"),
            Context::Problems => Some("Problems"),
            Context::Archive => Some("Archive"),
            Context::Catalog => Some("Catalog"),
            Context::History => Some("History"),
            Context::Plan => Some("Review and fit"),
            Context::Card => Some("Card by card"),
            Context::Choosing => Some("A skill in the review"),
            Context::PlanSkill
            | Context::PlanLine
            | Context::Detail
            | Context::Question
            | Context::Picker
            | Context::Mending
            | Context::Menu
            | Context::Reading
            | Context::Typing => None,
        }
    }
}

pub struct Binding {
    pub context: Context,
    /// Their names, with spaces between. Empty if it is reached only through the menu.
    pub keys: &'static str,
    pub action: Action,
    /// Its word in the footer. Empty if it is not shown there.
    pub footer: &'static str,
    /// Its line in the help and the menu. Empty if it is not shown there.
    pub help: &'static str,
}

impl Binding {
    pub fn has_key(&self) -> bool {
        !self.keys.is_empty()
    }

    pub fn first_key(&self) -> &'static str {
        self.keys.split(' ').next().unwrap_or_default()
    }

    /// Its own keys, or else the one that opens the menu.
    pub fn keys_to_press(&self) -> &'static str {
        if self.has_key() { self.keys } else { ":" }
    }
}

/// Keeps each binding on one line: `"keys" Action, "footer", "help";`
macro_rules! table {
    ($($context:ident { $($keys:literal $action:expr, $footer:literal, $help:literal;)* })*) => {
        &[$($(Binding {
            context: Context::$context,
            keys: $keys,
            action: $action,
            footer: $footer,
            help: $help,
        },)*)*]
    };
}

pub static BINDINGS: &[Binding] = table! {
    Shelf {
        "space" Cycle, "state", "cycle on, name-only, user-only and off";
        "o" Toggle, "", "turn on or off";
        "a" Archive, "archive", "archive";
        "e" Edit, "edit", "edit in $VISUAL or $EDITOR";
        "w" Where, "", "save states everywhere, or for this project only";
        "s" Sort, "", "sort another way";
        "d" Remove, "", "remove to the trash";
        "K" Keep, "", "keep out of review and alert, or stop keeping";
        "+" New, "", "start a new skill";
        "z" Fold, "", "fold the list by pack, or show it flat";

        "S" Sync, "", "sync your skills, or the marked ones, to other agents";
        "v" NextAgent, "", "view the shelf as the next agent has it";
        "W" Why, "", "why it does not fire, and what fixes that";
        "" Rename, "", "rename; its state, uses and groups follow";
        "" MoveTo(Scope::Project), "", "move it to this project";
        "" MoveTo(Scope::User), "", "move it to your own skills, for every project";
        "" AsSkill, "", "turn the command into a skill";
        "i" Info, "", "show the model, the budget and the history's reach";
        "" Arrange(AddToGroup), "", "group: put this, or what is marked, into a group";
        "" Arrange(RemoveFromGroup), "", "group: take this, or what is marked, out of a group";
        "" Arrange(ListGroups), "", "group: list your groups";
        "" Arrange(DeleteGroup), "", "group: delete a group; its skills stay";
        "" Arrange(FocusAgain), "", "focus again, to turn down the newer skills too";
        "" Arrange(FocusOnTargets), "", "focus this project on this, or on what is marked";
        "" Arrange(FocusOnUsed), "", "focus this project on the skills used here";
        "" Arrange(FocusOnTyped), "", "focus this project on names, @packs or @groups that you type";
        "" Arrange(ClearFocus), "", "focus: clear it, and list all your skills here again";
    }
    Tabs {
        "u" Undo, "undo", "undo the latest change";
        "enter" Open, "open", "open or close a pack, or open the detail pane";
        "right l" Expand, "", "go into a pack, or into the detail pane";
        "left h" Collapse, "", "come out of the detail pane, or close the pack";
        "/" Filter, "filter", "filter: words, seo-*, @group, scope:user, is:unused";
        ":" Menu, "", "search all that can be done here; some actions are only there";
        "m" Mark, "", "mark, to act on several as one change";
        "M" MarkAll, "", "mark all that match";
        "esc" Back, "", "go back, or clear the filter or the marks";
        "]" NextPage, "", "next page of the detail pane";
        "[" PreviousPage, "", "previous page";
        "r" Review, "", "review: the whole clean-up as one plan";
        "f" Fit, "", "the same, with only what makes the listing fit";
        "b" BringBack, "", "bring back what was asked for since you turned it down";
        "B" LeaveDown, "", "leave that down, and end its alert";
        "p" Project, "", "switch to another project";
        "tab" NextTab, "", "next tab; 1 to 5 go straight to one";
        "backtab" PreviousTab, "", "";
        "1" ShowTab(Tab::Shelf), "", "";
        "2" ShowTab(Tab::Problems), "", "";
        "3" ShowTab(Tab::Archive), "", "";
        "4" ShowTab(Tab::Catalog), "", "";
        "5" ShowTab(Tab::History), "", "";
        "" Export, "", "export your shelf to a file, for another machine";
        "" Import, "", "import a shelf that was exported";
        "" Setup, "", "setup: add the history hook and the status line";
        "" RemoveSetup, "", "take out the hook and the status line";
        "?" Help, "help", "this help";
        "q" Quit, "", "quit";
    }
    Moving {
        "j down" Move(Motion::Down), "", "down; the wheel and a click work too";
        "k up" Move(Motion::Up), "", "up";
        "pgdn ctrl-d" Move(Motion::PageDown), "", "a page down";
        "pgup ctrl-u" Move(Motion::PageUp), "", "a page up";
        "g home" Move(Motion::Top), "", "to the top";
        "G end" Move(Motion::Bottom), "", "to the bottom";
    }
    Detail {
        "esc" Back, "back", "";
        "enter" Open, "", "";
        "]" NextPage, "page", "";
    }
    Agents {
        "space" Share, "on or off", "turn the skill on or off in this agent";
    }
    Problems {
        "e" Edit, "edit", "open the editor at that line";
        "x" Fix, "fix", "apply the fix, or offer the move or rename that fixes it";
    }
    Archive {
        "R" Restore, "restore", "restore";
        "d" Remove, "remove", "remove to the trash";
    }
    Catalog {
        "I" Install, "install", "install for you";
        "H" InstallHere, "install here", "install here, in this project";
        "F" Fetch, "fetch", "fetch the git sources; esc cancels";
        "O" OpenSource, "", "open any source: owner/repo, a git URL or a folder";
        "" OneSource, "", "show only the source of this skill; esc shows all";
        "U" Update, "update", "update the installed skills";
    }
    History {
        "u" UndoThis, "undo this", "undo the change under the cursor, or one part of it: enter opens those";
        "P" Purge, "empty trash", "empty the trash for good";
    }
    PlanSkill {
        "space" Tick, "next choice", "";
        "left h" Collapse, "close", "";
        "right l" Expand, "", "";
    }
    Plan {
        "enter" Accept, "apply", "apply what is ticked, as one change";
        "space" Tick, "tick", "tick or untick a line; on a skill, its next choice";
        "right l" Expand, "its skills", "open a line to its skills";
        "left h" Collapse, "", "close it";
        "C" Cards, "card by card", "go through the skills one by one";
        "esc q" Back, "leave", "leave, and change nothing";
    }
        PlanLine {
        "a" Choose(Choice::Archive), "archive instead", "";
    }
    Card {
        "enter" Accept, "next", "go on, with the choice that is highlighted";
        "right l" Expand, "", "";
        "space" Tick, "next choice", "the next choice, and after the last, none";
        "left h" Collapse, "back", "back one card";
        "esc q" Back, "to the plan", "back to the plan, with what you chose";
    }
    Choosing {
        "K" Choose(Choice::Keep), "", "keep";
        "N" Choose(Choice::NameOnly), "", "name-only";
        "T" Choose(Choice::UserOnly), "", "user-only, so that it can only be typed";
        "o" Choose(Choice::Off), "", "off; off here; or the plugin off";
        "a" Choose(Choice::Archive), "", "archive; on a line, all that nothing refers to";
        "d" Choose(Choice::Remove), "", "remove; asks before it is applied";

        "e" Edit, "", "edit";
    }
        Question {
        "y enter" Accept, "yes", "";
        "n esc q" Back, "no", "";
    }
    Picker {
        "enter" Accept, "switch", "";
        "esc q" Back, "cancel", "";
    }
    Menu {
        "enter" Accept, "run", "";
        "esc" Back, "close", "";
        "down ctrl-n" Move(Motion::Down), "", "";
        "up ctrl-p" Move(Motion::Up), "", "";
        "pgdn" Move(Motion::PageDown), "", "";
        "pgup" Move(Motion::PageUp), "", "";
    }
    Mending {
        "x" Fix, "fix", "";
    }
    Reading {
        "esc q" Back, "close", "";
    }
    Typing {
        "enter" Accept, "done", "";
        "esc" Back, "cancel", "";
        "down" Move(Motion::Down), "", "";
        "up" Move(Motion::Up), "", "";
    }
};
