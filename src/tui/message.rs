//! The message above the footer, which is shown until the next key.

use crate::env::Env;
use crate::features::plan::preview::{Preview, UndoPreview};
use crate::features::plan::{Advice, Plan};
use crate::words::capital;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Good,
    Plain,
    Bad,
}

#[derive(Clone)]
pub struct Message {
    pub tone: Tone,
    pub text: String,
    /// Further lines, in fainter print.
    pub notes: Vec<String>,
}

impl Message {
    fn new(tone: Tone, text: impl Into<String>) -> Message {
        Message {
            tone,
            text: text.into(),
            notes: Vec::new(),
        }
    }

    pub fn good(text: impl Into<String>) -> Message {
        Message::new(Tone::Good, text)
    }

    pub fn plain(text: impl Into<String>) -> Message {
        Message::new(Tone::Plain, text)
    }

    pub fn bad(text: impl Into<String>) -> Message {
        Message::new(Tone::Bad, text)
    }

    pub fn error(error: &anyhow::Error) -> Message {
        let mut message = Message::bad(capital(&format!("{error:#}")));
        if let Some(hint) = crate::error::hint(error) {
            message.notes.push(hint.to_owned());
        }
        message
    }

    pub fn with_notes(self, notes: Vec<String>) -> Message {
        Message { notes, ..self }
    }
}

#[derive(Default)]
pub struct MessageBar {
    pub message: Option<Message>,
    /// Whether the user has been told when the tokens come back.
    has_explained_tokens: bool,
}

impl MessageBar {
    pub fn show(&mut self, message: Message) {
        self.message = Some(message);
    }

    /// Adds a warning below the message, which it must not push out of sight.
    pub fn warn(&mut self, warning: &str) {
        match &mut self.message {
            Some(message) => message.notes.push(capital(warning)),
            None => self.show(Message::bad(capital(warning))),
        }
    }

    pub fn show_applied(&mut self, preview: &Preview, env: &Env) {
        let plan = &preview.plan;
        if plan.change.steps.is_empty() {
            self.show(Message::plain("Nothing to change.").with_notes(plan.notes.clone()));
        } else {
            self.show_with_advice(format!("{}. u undoes it.", preview.outcome(env)), plan);
        }
    }

    pub fn show_undone(&mut self, undo: &UndoPreview) {
        let effect = undo.preview.effect.sentence();
        let text = format!("Undone: {} ({effect}).", undo.target.summary);
        self.show_with_advice(text, &undo.preview.plan);
    }

    /// What to run next is said each time, and what is only good to know is said once.
    fn show_with_advice(&mut self, text: String, plan: &Plan) {
        let mut notes = plan.notes.clone();
        for advice in &plan.advice {
            if *advice == Advice::TokensLater {
                if self.has_explained_tokens {
                    continue;
                }
                self.has_explained_tokens = true;
            }
            notes.push(advice.to_string());
        }
        self.show(Message::good(text).with_notes(notes));
    }
}
