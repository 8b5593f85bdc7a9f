//! How an overlay answers an action.

use crate::tui::command::Command;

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
