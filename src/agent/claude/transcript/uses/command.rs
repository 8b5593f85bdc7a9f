//! A prompt that may be a command, while it waits for the record that proves it.

use crate::agent::claude::transcript::records::Record;
use crate::agent::claude::transcript::reply::Reply;
use crate::time::Time;
use serde::{Deserialize, Serialize};

/// A prompt that looks like a command. It may be only text that the user typed or pasted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnconfirmedCommand {
    pub uuid: String,
    pub form: CommandForm,
    pub at: Time,
    pub line_offset: u64,
    /// So far this is prompt text, which is never stored. A later scan reads it from the line again.
    #[serde(skip)]
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum CommandForm {
    Tags,
    Slash,
}

impl UnconfirmedCommand {
    /// Takes the name from the command's own line, after a scan that stopped before its answer.
    pub fn recall_name(&mut self, line: &str) {
        let Ok(record) = serde_json::from_str::<Record<'_>>(line) else {
            return;
        };
        let blocks = record.blocks();
        let Some(prompt) = Reply::new(&record, &blocks) else {
            return;
        };
        let name = match self.form {
            CommandForm::Tags => prompt.tagged_name(),
            CommandForm::Slash => prompt.slash_name(),
        };
        self.name = name.unwrap_or_default().to_owned();
    }

    pub fn is_answered_by(&self, child: &Reply<'_>) -> bool {
        // The name could not be recalled, because the line has been changed.
        if self.name.is_empty() {
            return false;
        }
        match self.form {
            CommandForm::Tags => child.is_command_body(),
            CommandForm::Slash => child.is_command_output(),
        }
    }
}
