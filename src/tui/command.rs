//! What a tab or an overlay wants done. It returns one of these, and the screen carries it out.

use super::action::Action;
use super::edit::Edit;
use super::message::Message;
use super::overlay::Overlay;
use super::overlay::prompt::Prompt;
use super::worker::jobs::Job;

pub enum Command {
    Say(Message),
    /// As if its key had been pressed.
    Act(Action),
    Open(Overlay),
    /// A job whose answer the screen waits for.
    Submit {
        job: Job,
        /// Lines to put first, should the answer be a question.
        preface: Vec<String>,
    },
    /// A job that runs in the background.
    Start(Job),
    /// A job in the background that runs git, and can be cancelled.
    Fetch(Job),
    CancelFetch,
    Edit(Box<Edit>),
}

impl Command {
    pub fn say(text: impl Into<String>) -> Command {
        Command::Say(Message::plain(text))
    }

    pub fn prompt(prompt: Prompt) -> Command {
        Command::Open(Overlay::Prompt(prompt))
    }

    pub fn submit(job: Job) -> Command {
        Command::Submit {
            job,
            preface: Vec::new(),
        }
    }

    /// Opens the editor, or says why not.
    pub fn edit(edit: Result<Edit, Message>) -> Command {
        match edit {
            Ok(edit) => Command::Edit(Box::new(edit)),
            Err(refusal) => Command::Say(refusal),
        }
    }
}
