//! A line of text that the user types in the footer, such as a name.

use super::response::Response;
use crate::tui::action::Action;
use crate::tui::command::Command;
use tui_input::Input;

pub struct Prompt {
    /// What is asked for, such as `New user skill`.
    pub label: String,
    pub input: Input,
    submit: Box<dyn Fn(&str) -> Command>,
}

impl Prompt {
    /// On Enter, `submit` gets the text, trimmed and never empty.
    pub fn new(label: impl Into<String>, submit: impl Fn(&str) -> Command + 'static) -> Prompt {
        Prompt {
            label: label.into(),
            input: Input::default(),
            submit: Box::new(submit),
        }
    }

    /// Fills the field with text to edit.
    pub fn starting_with(self, text: &str) -> Prompt {
        let input = Input::from(text);
        Prompt { input, ..self }
    }

    pub fn act(&self, action: Action) -> Response {
        let text = self.input.value().trim();
        match action {
            Action::Move(_) => Response::STAY,
            Action::Accept if !text.is_empty() => Response::close_and((self.submit)(text)),
            _ => Response::CLOSE,
        }
    }
}
