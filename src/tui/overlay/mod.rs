//! What can lie over the tabs. While one is open, it gets every action.

pub mod cleanup;
pub mod menu;
pub mod question;

use super::action::{Action, Command};
use super::keys::Context;
use super::list::Scroll;
use cleanup::CleanupSheet;
use menu::{Menu, ProjectPicker, Why};
use question::Question;
use tui_input::{Input, InputRequest};

pub enum Overlay {
    Question(Box<Question>),
    Help(Scroll),
    Info(Scroll),
    Why(Box<Why>),
    Projects(ProjectPicker),
    Menu(Menu),
    Prompt(Prompt),

    Cleanup(Box<CleanupSheet>),
}

impl Overlay {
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
            Overlay::Help(scroll) | Overlay::Info(scroll) => scroll_or_close(scroll, action),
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
}

/// Whether the overlay stays open, and what the screen is to do besides.
pub enum Response {
    Stay,
    StayAnd(Command),
    Close,
    CloseAnd(Command),
    /// It closes, but comes back as it is if the command's job fails, so that a refusal loses none
    /// of the user's work.
    CloseUnlessRefused(Command),
}

/// For an overlay that is only read: a motion scrolls it, and anything else closes it.
fn scroll_or_close(scroll: &mut Scroll, action: Action) -> Response {
    let Action::Move(motion) = action else {
        return Response::Close;
    };
    scroll.step(motion);
    Response::Stay
}

pub struct Prompt {
    /// What is asked for, such as `New user skill`.
    pub label: String,
    pub input: Input,
    submit: Box<dyn Fn(&str) -> Command + Send>,
}

impl Prompt {
    /// On Enter, `submit` gets the text, trimmed and never empty.
    pub fn new(
        label: impl Into<String>,
        submit: impl Fn(&str) -> Command + Send + 'static,
    ) -> Prompt {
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
            Action::Move(_) => Response::Stay,
            Action::Accept if !text.is_empty() => Response::CloseAnd((self.submit)(text)),
            _ => Response::Close,
        }
    }
}
