//! What can lie over the tabs. While one is open, it gets every action.

pub mod cleanup;
pub mod menu;
pub mod question;

use super::action::{Action, Command};
use super::keys::Context;
use super::list::Scroll;
use crate::features::plan::Request;
use crate::features::plan::preview::Preview;
use crate::shelf::survey::SurveyedShelf;
use anyhow::Result;
use cleanup::CleanupSheet;
use menu::{Menu, ProjectPicker, Why};
use question::Question;
use tui_input::{Input, InputRequest};

pub enum Overlay {
    Question(Box<Question>),
    Help(Reader),
    Info(Reader),
    Why(Box<Why>),
    Projects(ProjectPicker),
    Menu(Menu),
    Prompt(Prompt),

    Cleanup(Box<CleanupSheet>),
}

impl Overlay {
    pub fn question(question: Question) -> Overlay {
        Overlay::Question(Box::new(question))
    }

    /// The contexts whose keys act now, the most particular first.
    pub fn contexts(&self) -> &'static [Context] {
        match self {
            Overlay::Question(_) => &[Context::Question, Context::Moving],
            Overlay::Help(_) | Overlay::Info(_) => &[Context::Reading, Context::Moving],
            Overlay::Projects(_) => &[Context::Picker, Context::Moving],
            Overlay::Menu(_) => &[Context::Menu],
            Overlay::Prompt(_) => &[Context::Typing],
            Overlay::Why(why) => why.contexts(),

            Overlay::Cleanup(sheet) => sheet.contexts(),
        }
    }

    pub fn act(&mut self, action: Action) -> Response {
        match self {
            Overlay::Question(question) => question.act(action),
            Overlay::Help(reader) | Overlay::Info(reader) => reader.act(action),
            Overlay::Projects(picker) => picker.act(action),
            Overlay::Menu(menu) => menu.act(action),
            Overlay::Prompt(prompt) => prompt.act(action),
            Overlay::Why(why) => why.act(action),

            Overlay::Cleanup(sheet) => sheet.act(action),
        }
    }

    /// Types into the overlay's field, if it has one.
    pub fn type_in(&mut self, request: InputRequest) {
        match self {
            Overlay::Menu(menu) => menu.type_in(request),
            Overlay::Prompt(prompt) => {
                prompt.input.handle(request);
            }
            _ => {}
        }
    }

    /// The request whose effect the overlay shows, if that has changed since it was last taken.
    pub fn take_preview_request(&mut self) -> Option<Request> {
        match self {
            Overlay::Cleanup(sheet) => sheet.take_preview_request(),
            _ => None,
        }
    }

    pub fn set_shelf(&mut self, shelf: &SurveyedShelf) {
        if let Overlay::Cleanup(sheet) = self {
            sheet.set_shelf(shelf.clone());
        }
    }

    pub fn set_preview(&mut self, preview: Result<Box<Preview>>) {
        if let Overlay::Cleanup(sheet) = self {
            sheet.set_preview(preview);
        }
    }
}

pub enum Response {
    /// It stays open.
    Stay(Option<Command>),
    Close(Option<Command>),
    /// It closes, but comes back as it is if the command's job fails, so that a refusal loses none
    /// of the user's work.
    CloseUnlessRefused(Command),
}

impl Response {
    pub const STAY: Response = Response::Stay(None);
    pub const CLOSE: Response = Response::Close(None);

    pub fn stay_and(command: Command) -> Response {
        Response::Stay(Some(command))
    }

    pub fn close_and(command: Command) -> Response {
        Response::Close(Some(command))
    }
}

#[derive(Default)]
pub struct Reader {
    pub scroll: Scroll,
}

impl Reader {
    pub fn act(&mut self, action: Action) -> Response {
        let Action::Move(motion) = action else {
            return Response::CLOSE;
        };
        self.scroll.step(motion);
        Response::STAY
    }
}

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
