//! The help: every key, and what the states mean.

use super::boxes;
use crate::tui::action::Action;
use crate::tui::draw::panel;
use crate::tui::draw::text::{Lines, facts, sections, span, wrap};
use crate::tui::draw::theme::{BOLD, PLAIN, Theme};
use crate::tui::keys::{self, Section};
use crate::tui::overlay::reader::Reader;
use crate::tui::screen::Screen;
use crate::words::cell;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;

const KEYS_WIDTH: usize = 15;
/// In line with the meanings of the states below.
const MAIN_KEY_WIDTH: usize = 11;
/// The help starts with these, in a few words each. The table of keys has the keys.
const MAIN_ACTIONS: [(Action, &str); 10] = [
    (Action::Open, "look at a skill, or into a pack"),
    (Action::Cycle, "turn it down: on, name-only, user-only, off"),
    (Action::Archive, "archive it"),
    (Action::Edit, "edit it"),
    (Action::Undo, "undo"),
    (Action::Review, "review: the whole clean-up as one plan"),
    (Action::Filter, "filter the list"),
    (Action::Mark, "mark several"),
    (Action::Menu, "search for any other action"),
    (Action::Quit, "quit"),
];
const STATES: [(&str, &str); 5] = [
    ("on", "the model sees its name and description"),
    (
        "name-only",
        "the model sees only its name, and can still call it",
    ),
    ("user-only", "only you can call it, and it costs nothing"),
    ("off", "nobody can call it"),
    (
        "dropped",
        "it is on, but its description did not fit the budget",
    ),
];

/// After the main keys and the states, those of the open tab come first.
pub fn draw(reader: &Reader, screen: &Screen, theme: &Theme, frame: &mut Frame<'_>, area: Rect) {
    let width = boxes::dialog_width(area);
    let mut key_sections = keys::sections();
    if !screen.has_other_agents() {
        for section in &mut key_sections {
            section
                .bindings
                .retain(|binding| binding.action != Action::NextAgent);
        }
    }
    key_sections.sort_by_key(|section| section.context != screen.tab_context());
    let mut parts = vec![main_lines(theme, width), state_lines(width)];
    for section in &key_sections {
        parts.push(key_lines(section, theme, width));
    }
    let lines = sections(parts);
    let inner = boxes::dialog("Keys", lines.len(), theme, frame, area);
    panel::draw_scrolled(frame, inner, &lines, &reader.scroll);
}

fn main_lines(theme: &Theme, width: usize) -> Lines {
    let mut lines = Lines::new();
    for (action, words) in MAIN_ACTIONS {
        let key = span(cell(keys::for_action(action), MAIN_KEY_WIDTH), theme.key());
        lines.extend(wrap(key, &[span(words, PLAIN)], width));
    }
    lines
}

fn key_lines(section: &Section, theme: &Theme, width: usize) -> Lines {
    let mut lines = vec![Line::from(span(section.title, BOLD))];
    for binding in &section.bindings {
        let keys = span(cell(binding.keys_to_press(), KEYS_WIDTH), theme.key());
        lines.extend(wrap(keys, &[span(binding.help, PLAIN)], width));
    }
    lines
}

fn state_lines(width: usize) -> Lines {
    let meanings = STATES.map(|(state, meaning)| (state, meaning.to_owned()));
    let mut lines = vec![Line::from(span("States", BOLD))];
    lines.extend(facts(meanings, width));
    lines
}
