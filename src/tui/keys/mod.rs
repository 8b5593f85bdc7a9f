//! Reads the table of keys, for dispatch, the footer, the menu, the help and the manual.

mod table;
#[cfg(test)]
mod tests;

use super::action::Action;
use crate::features::review::Choice;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
pub use table::{BINDINGS, Binding, Context};

/// A key's name in the table: `j`, `space`, `ctrl-d`.
pub fn name(key: KeyEvent) -> String {
    let plain = match key.code {
        KeyCode::Char(' ') => "space".to_owned(),
        KeyCode::Char(c) => c.to_string(),
        KeyCode::PageDown => "pgdn".to_owned(),
        KeyCode::PageUp => "pgup".to_owned(),
        other => format!("{other:?}").to_lowercase(),
    };
    let control = key.modifiers.contains(KeyModifiers::CONTROL);
    let alt = key.modifiers.contains(KeyModifiers::ALT);
    match (control, alt) {
        (true, false) => format!("ctrl-{plain}"),
        (false, true) => format!("alt-{plain}"),
        // Both together is how some keyboards type a symbol.
        _ => plain,
    }
}

fn bindings_of(context: Context) -> impl Iterator<Item = &'static Binding> {
    BINDINGS
        .iter()
        .filter(move |binding| binding.context == context)
}

/// The first of `contexts` that binds the key decides.
pub fn lookup(contexts: &[Context], key: &str) -> Option<&'static Binding> {
    contexts
        .iter()
        .flat_map(|context| bindings_of(*context))
        .find(|binding| binding.keys.split_whitespace().any(|name| name == key))
}

/// The bindings that act here. One whose key an earlier context takes over is left out.
pub fn active(contexts: &[Context]) -> Vec<&'static Binding> {
    let mut shown = Vec::new();
    for (index, context) in contexts.iter().enumerate() {
        let earlier = &contexts[..index];
        for binding in bindings_of(*context) {
            if lookup(earlier, binding.first_key()).is_none() {
                shown.push(binding);
            }
        }
    }
    shown
}

/// The keys of one context, as the help lists them.
pub struct Section {
    pub context: Context,
    pub title: &'static str,
    pub bindings: Vec<&'static Binding>,
}

pub fn sections() -> Vec<Section> {
    let mut sections = Vec::new();
    for group in BINDINGS.chunk_by(|a, b| a.context == b.context) {
        let context = group[0].context;
        let Some(title) = context.title() else {
            continue;
        };
        let bindings = group
            .iter()
            .filter(|binding| !binding.help.is_empty())
            .collect();
        sections.push(Section {
            context,
            title,
            bindings,
        });
    }
    sections
}

/// The key for a choice on a card. The three ways of turning something off share one.
pub fn for_choice(choice: Choice) -> &'static str {
    let bound = match choice {
        Choice::OffHere | Choice::PluginOff => Choice::Off,
        Choice::UserOnlyHere => Choice::UserOnly,
        Choice::PluginBack => return for_action(Action::Tick),
        other => other,
    };
    for_action(Action::Choose(bound))
}

pub fn for_action(action: Action) -> &'static str {
    BINDINGS
        .iter()
        .find(|binding| binding.action == action)
        .map_or("", Binding::first_key)
}

/// Which of the `offered` choices a key means. Of two under one key, the one for this project wins.
pub fn choice_under_key_of(
    pressed: Choice,
    offered: impl Iterator<Item = Choice>,
) -> Option<Choice> {
    offered
        .filter(|choice| for_choice(*choice) == for_choice(pressed))
        .last()
}
