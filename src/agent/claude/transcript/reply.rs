//! What the text of a user or system record says about skills: a command, a result or a refusal.

use super::records::{Block, Record};
use crate::time::Time;
use serde::{Deserialize, Serialize};

const BASE_PREFIX: &str = "Base directory for this skill: ";
/// The starts of the notes that stand in for a body that is loaded already.
const REPEAT_NOTES: [&str; 2] = ["Skill /", "(Re-invocation"];

/// A user or system record that has text: a prompt, or what Claude Code adds to the conversation.
pub struct Reply<'a> {
    /// Empty if the record has none.
    pub uuid: &'a str,
    pub parent: Option<&'a str>,
    /// The tool call that brought this record about.
    pub source_tool_id: Option<&'a str>,
    /// The skill's folder, which a skill's body starts by naming.
    pub base: Option<&'a str>,
    /// Whether Claude Code wrote it for the model only, as it does a skill's body.
    pub is_meta: bool,
    is_user: bool,
    has_agent_id: bool,
    /// The first block of text.
    text: &'a str,
}

impl<'a> Reply<'a> {
    /// `None` if none of the record's `blocks` is text.
    pub fn new(record: &'a Record<'_>, blocks: &'a [Block<'_>]) -> Option<Reply<'a>> {
        let mut texts = blocks.iter().filter_map(|block| block.text.as_deref());
        let text = texts.next()?;
        Some(Reply {
            uuid: record.uuid.as_deref().unwrap_or_default(),
            parent: record.parent_uuid.as_deref(),
            source_tool_id: record.source_tool_use_id.as_deref(),
            base: stated_base(text).or_else(|| texts.find_map(stated_base)),
            is_meta: record.is_meta == Some(true),
            is_user: record.kind.as_deref() == Some("user"),
            has_agent_id: record.agent_id.is_some(),
            text,
        })
    }

    /// `deploy`, for `<command-message>…</command-message><command-name>/deploy</command-name>`.
    /// With the tags the other way round, it is a built-in command or a skill that was off.
    pub fn tagged_name(&self) -> Option<&'a str> {
        if !self.is_user || !self.text.starts_with("<command-message>") {
            return None;
        }
        let name = between(self.text, "<command-name>", "</command-name>")?;
        Some(name.trim().trim_start_matches('/'))
    }

    /// `deploy`, for the prompt `/deploy now`. A prompt that starts with a path has none.
    pub fn slash_name(&self) -> Option<&'a str> {
        if !self.is_user || self.is_meta {
            return None;
        }
        let rest = self.text.strip_prefix('/')?;
        let word = rest.split(char::is_whitespace).next()?;
        if word.contains('/') {
            return None;
        }
        Some(word)
    }

    /// Whether it can be the body of a skill that the user typed.
    fn is_command_body(&self) -> bool {
        self.is_user && self.is_meta && !self.text.starts_with("<local-command-")
    }

    fn is_command_output(&self) -> bool {
        self.text.starts_with("<local-command-stdout>")
    }

    pub fn refusal(&self) -> Option<Refusal<'a>> {
        let refusal = Refusal::in_note(self.text)?;
        // A prompt that quotes the note does not vouch for the name in it.
        if let Refusal::Off(name) = refusal
            && self.is_user
        {
            return Some(Refusal::Unknown(name));
        }
        Some(refusal)
    }

    pub fn is_fork_refusal(&self) -> bool {
        self.text.contains("can only be invoked by Claude")
    }

    /// The real name of a forked skill, which may have been typed by an alias.
    pub fn forked_name(&self) -> Option<&'a str> {
        between(self.text, "\"skillName\":\"", "\"")
    }

    pub fn is_preload(&self) -> bool {
        self.text.contains("<skill-format>")
    }

    pub fn is_repeat_note(&self) -> bool {
        REPEAT_NOTES.iter().any(|note| self.text.starts_with(note))
    }

    pub fn opens_subagent(&self) -> bool {
        self.parent.is_none() && self.has_agent_id
    }
}

fn stated_base(text: &str) -> Option<&str> {
    let line = text.strip_prefix(BASE_PREFIX)?.lines().next()?;
    Some(line.trim_end())
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(start)?;
    let (inside, _) = rest.split_once(end)?;
    Some(inside)
}

/// How the note on an unknown name starts, in the current release and in older ones.
const UNKNOWN_NOTES: [&str; 3] = [
    "Unknown command: ",
    "Unknown skill: ",
    "Unknown slash command: ",
];

pub enum Refusal<'a> {
    /// The skill of this name is off.
    Off(&'a str),
    /// Nothing has this name. An archived skill is refused so, and so is one whose plugin is off.
    Unknown(&'a str),
}

impl<'a> Refusal<'a> {
    /// Reads a note that Claude Code wrote for the user.
    fn in_note(text: &'a str) -> Option<Refusal<'a>> {
        let text = text.strip_prefix("<local-command-stdout>").unwrap_or(text);
        if let Some(rest) = text.strip_prefix("Skill \"") {
            let (name, _) = rest.split_once("\" is disabled via skillOverrides")?;
            return Some(Refusal::Off(name));
        }
        let rest = UNKNOWN_NOTES
            .iter()
            .find_map(|note| text.strip_prefix(note))?;
        let word = rest.split([' ', '\n', '<']).next()?;
        // A full stop comes before a suggestion.
        let name = word.trim_start_matches('/').trim_end_matches('.');
        Some(Refusal::Unknown(name))
    }
}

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
