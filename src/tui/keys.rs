//! The one table of keys. It drives dispatch, the footer, the help and docs/keys.md.

use crate::plan::review::Choice;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Down,
    Up,
    PageDown,
    PageUp,
    Top,
    Bottom,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Move(Motion),
    Tab(usize),
    NextTab,
    PreviousTab,
    Page(super::screen::Page),
    Open,
    Back,
    NextPage,
    PreviousPage,
    Filter,
    Mark,
    MarkAll,
    Undo,
    Review,
    Fit,
    Project,
    Help,
    Quit,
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
    CopyOut,
    Sync,
    Info,
    Share,
    Fix,
    Restore,
    Install,
    InstallHere,
    Fetch,
    Update,
    UndoThis,
    Purge,
    Choose(Choice),
    Skip,
    Previous,
    Strike,
    Accept,
    Decline,
}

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
    Deck,
    Summary,
    Fit,
    Question,
    Picker,
    Reading,
    Typing,
}

impl Context {
    /// Its heading in the help. Those with none explain themselves in the footer.
    pub fn title(self) -> Option<&'static str> {
        Some(match self {
            Context::Shelf => "Shelf",
            Context::Tabs => "Every tab",
            Context::Moving => "Moving",
            Context::Agents => "Agents page",
            Context::Problems => "Problems",
            Context::Archive => "Archive",
            Context::Catalog => "Catalog",
            Context::History => "History",
            Context::Deck => "Review deck",
            Context::Fit => "Fit",
            _ => return None,
        })
    }
}

pub struct Binding {
    pub context: Context,
    /// Their names, with spaces between.
    pub keys: &'static str,
    pub action: Action,
    /// Its word in the footer, if it is shown there.
    pub footer: &'static str,
    pub help: &'static str,
}

macro_rules! table {
    ($($context:ident { $($keys:literal $action:expr, $footer:literal, $help:literal;)* })*) => {
        &[$($(Binding { context: Context::$context, keys: $keys, action: $action, footer: $footer, help: $help },)*)*]
    };
}

use Action::*;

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
        "n" New, "", "start a new skill";
        "z" Fold, "", "fold the list by plugin";
        "c" CopyOut, "", "copy a plugin's skill out, and turn the plugin off";
        "S" Sync, "", "sync your skills to other agents";
        "i" Info, "", "show the model, the budget and the history's reach";
    }
    Tabs {
        "u" Undo, "undo", "undo the latest change";
        "enter l right" Open, "look", "open the detail pane";
        "/" Filter, "filter", "filter: words, scope:user, is:unused, is:kept";
        "m" Mark, "mark", "mark, to act on several as one change";
        "M" MarkAll, "", "mark all that match";
        "esc h left" Back, "", "go back, or clear the filter or the marks";
        "]" NextPage, "", "next page of the detail pane";
        "[" PreviousPage, "", "previous page";
        "r" Review, "", "review the wasteful skills, card by card";
        "f" Fit, "", "fit the listing into the budget";
        "p" Project, "", "switch to another project";
        "tab" NextTab, "", "next tab; 1 to 5 go straight to one";
        "backtab" PreviousTab, "", "";
        "1" Tab(0), "", "";
        "2" Tab(1), "", "";
        "3" Tab(2), "", "";
        "4" Tab(3), "", "";
        "5" Tab(4), "", "";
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
        "esc enter" Back, "back", "";
        "]" NextPage, "page", "";
    }
    Agents {
        "space" Share, "give or hold back", "give the skill to this agent, or hold it back";
    }
    Problems {
        "enter e" Edit, "edit", "open the editor at that line";
        "x" Fix, "fix", "apply the fix, where there is a sure one";
        "l" Open, "look", "";
    }
    Archive {
        "a" Restore, "restore", "restore";
        "d" Remove, "remove", "remove to the trash";
    }
    Catalog {
        "i" Install, "install", "install for you";
        "I" InstallHere, "to project", "install in this project";
        "F" Fetch, "fetch", "fetch the git sources; esc cancels";
        "U" Update, "update", "update the installed skills";
    }
    History {
        "u" UndoThis, "undo this", "undo the change under the cursor";
        "P" Purge, "empty trash", "empty the trash for good";
    }
    Deck {
        "enter" Accept, "take suggestion", "take the suggestion, or skip if there is none";
        "k" Choose(Choice::Keep), "", "keep";
        "n" Choose(Choice::NameOnly), "", "name-only";
        "u" Choose(Choice::UserOnly), "", "user-only";
        "o" Choose(Choice::Off), "", "off; off here; or the plugin off";
        "a" Choose(Choice::Archive), "", "archive";
        "d" Choose(Choice::Remove), "", "remove; asks first";
        "c" Choose(Choice::CopyUsed), "", "copy a plugin's used skills, and turn it off";
        "s space right" Skip, "skip", "skip";
        "b left" Previous, "back", "back one card";
        "e" Edit, "edit", "edit";
        "esc q" Back, "leave", "leave; asks whether to apply what was decided";
    }
    Summary {
        "enter y" Accept, "apply", "";
        "b left" Previous, "back", "";
        "n" Decline, "discard", "";
        "esc q" Back, "", "";
    }
    Fit {
        "enter" Accept, "apply", "apply the lines as one change";
        "space x" Strike, "tick or untick", "strike a line out, or put it back";
        "esc q" Back, "cancel", "cancel";
    }
    Question {
        "y enter" Accept, "yes", "";
        "n esc q" Back, "no", "";
    }
    Picker {
        "enter" Accept, "switch", "";
        "esc q p" Back, "cancel", "";
    }
    Reading {
        "esc enter q ? i" Back, "close", "";
    }
    Typing {
        "enter" Accept, "done", "";
        "esc" Back, "cancel", "";
        "down" Move(Motion::Down), "", "";
        "up" Move(Motion::Up), "", "";
    }
};

impl Binding {
    pub fn key(&self) -> &'static str {
        self.keys.split(' ').next().unwrap_or_default()
    }
}

/// `j`, `space`, `ctrl-d`.
pub fn name(key: KeyEvent) -> String {
    let plain = match key.code {
        KeyCode::Char(' ') => "space".to_owned(),
        KeyCode::Char(c) => c.to_string(),
        KeyCode::PageDown => "pgdn".to_owned(),
        KeyCode::PageUp => "pgup".to_owned(),
        other => format!("{other:?}").to_lowercase(),
    };
    match (
        key.modifiers.contains(KeyModifiers::CONTROL),
        key.modifiers.contains(KeyModifiers::ALT),
    ) {
        (true, false) => format!("ctrl-{plain}"),
        (false, true) => format!("alt-{plain}"),
        // Both together is how some keyboards type a symbol.
        _ => plain,
    }
}

/// The first of `contexts` that binds the key decides.
pub fn lookup(contexts: &[Context], key: &str) -> Option<&'static Binding> {
    contexts.iter().find_map(|context| {
        BINDINGS.iter().find(|binding| {
            binding.context == *context && binding.keys.split(' ').any(|name| name == key)
        })
    })
}

/// What the footer shows: the keys that act here.
pub fn footer(contexts: &[Context]) -> impl Iterator<Item = &'static Binding> {
    let of = |context: &Context| {
        BINDINGS.iter().filter({
            let context = *context;
            move |binding| binding.context == context && !binding.footer.is_empty()
        })
    };
    contexts.iter().flat_map(of).filter(|binding| {
        lookup(contexts, binding.key()).is_some_and(|found| std::ptr::eq(found, *binding))
    })
}

/// The help's sections, each a title and its keys.
pub fn sections() -> impl Iterator<Item = (&'static str, Vec<&'static Binding>)> {
    let section = |bindings: &'static [Binding]| {
        Some((
            bindings[0].context.title()?,
            bindings
                .iter()
                .filter(|binding| !binding.help.is_empty())
                .collect(),
        ))
    };
    BINDINGS
        .chunk_by(|a, b| a.context == b.context)
        .filter_map(section)
}

/// The key for a choice on a card. The three ways of turning something off share one.
pub fn for_choice(choice: Choice) -> &'static str {
    let bound = if matches!(choice, Choice::OffHere | Choice::PluginOff) {
        Choice::Off
    } else {
        choice
    };
    BINDINGS
        .iter()
        .find(|binding| binding.action == Choose(bound))
        .map_or("", Binding::key)
}
