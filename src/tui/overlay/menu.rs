//! The action menu: what can be done here, searched by its words in the table of keys.

use super::response::Response;
use crate::tui::action::Action;
use crate::tui::command::Command;
use crate::tui::cursor::Cursor;
use crate::tui::keys::Binding;
use tui_input::{Input, InputRequest};

pub struct Menu {
    pub query: Input,
    pub cursor: Cursor,
    bindings: Vec<&'static Binding>,
}

impl Menu {
    /// The actions that have no key come first, since this is the only way to them.
    pub fn new(mut bindings: Vec<&'static Binding>) -> Menu {
        bindings.sort_by_key(|binding| binding.has_key());
        Menu {
            query: Input::default(),
            cursor: Cursor::default(),
            bindings,
        }
    }

    /// The actions whose line holds every word of the query. The earlier in its line, the better.
    pub fn matches(&self) -> Vec<&'static Binding> {
        let query = self.query.value().to_lowercase();
        let mut found = Vec::new();
        for &binding in &self.bindings {
            if let Some(offset) = match_offset(binding.help, &query) {
                found.push((offset, binding));
            }
        }
        found.sort_by_key(|(offset, _)| *offset);
        found.into_iter().map(|(_, binding)| binding).collect()
    }

    pub fn type_in(&mut self, request: InputRequest) {
        let change = self.query.handle(request);
        if change.is_some_and(|change| change.value) {
            self.cursor.index = 0;
        }
    }

    pub fn act(&mut self, action: Action) -> Response {
        let matches = self.matches();
        match action {
            Action::Move(motion) => {
                self.cursor.step(motion, matches.len());
                Response::STAY
            }
            Action::Accept => match matches.get(self.cursor.index) {
                Some(binding) => Response::close_and(Command::Act(binding.action)),
                None => Response::STAY,
            },
            _ => Response::CLOSE,
        }
    }
}

/// The sum of the places of the query's words in `line`, or `None` if one is not in it.
fn match_offset(line: &str, query: &str) -> Option<usize> {
    let line = line.to_lowercase();
    query.split_whitespace().map(|word| line.find(word)).sum()
}
