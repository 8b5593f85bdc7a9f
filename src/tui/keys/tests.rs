//! One key has one meaning, on every screen.

use super::{BINDINGS, lookup};
use crate::features::review::Choice;
use crate::tui::action::Action;
use std::collections::HashMap;

/// Screens have actions of their own for what is one thing to the user. This gives its usual name.
fn meaning(action: Action) -> Action {
    match action {
        // Go ahead with what is in front of you.
        Action::Open => Action::Accept,
        // Change the setting on this line.
        Action::Share | Action::Tick => Action::Cycle,
        // Leave where you are, and change nothing.
        Action::Quit => Action::Back,
        Action::UndoThis => Action::Undo,
        Action::Choose(Choice::Archive) => Action::Archive,
        Action::Choose(Choice::Remove) => Action::Remove,
        Action::Choose(Choice::Off) => Action::Toggle,
        Action::Choose(Choice::Keep) => Action::Keep,
        other => other,
    }
}

#[test]
fn no_key_has_two_meanings() {
    let mut first_use = HashMap::new();
    for binding in BINDINGS {
        for key in binding.keys.split_whitespace() {
            let first = *first_use.entry(key).or_insert(binding);
            assert_eq!(
                meaning(binding.action),
                meaning(first.action),
                "{key} in {:?} and in {:?}",
                binding.context,
                first.context
            );
        }
    }
}

#[test]
fn no_key_is_bound_twice_in_one_place() {
    for binding in BINDINGS {
        for key in binding.keys.split_whitespace() {
            let found = lookup(&[binding.context], key).unwrap();
            assert_eq!(found.action, binding.action, "{key}");
        }
    }
}
