//! What can lie over the tabs. While one is open, it gets every action.

pub mod cleanup;
pub mod menu;
pub mod projects;
pub mod prompt;
pub mod question;
pub mod reader;
pub mod response;
pub mod why;

use super::action::Action;
use super::keys::Context;
use crate::features::plan::Request;
use crate::features::plan::preview::Preview;
use crate::shelf::survey::SurveyedShelf;
use anyhow::Result;
use cleanup::CleanupSheet;
use menu::Menu;
use projects::ProjectPicker;
use prompt::Prompt;
use question::Question;
use reader::Reader;
use response::Response;
use tui_input::InputRequest;
use why::Why;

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
