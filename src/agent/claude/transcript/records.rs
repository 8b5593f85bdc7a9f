//! One line of a transcript, parsed no deeper than it has to be.

use crate::agent::transcript::lines::lossy;
use crate::skill::name::subagent_name;
use serde::Deserialize;
use serde::de::{Deserializer, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

/// Stands for the name in a call whose input has a shape that is not known, until its result shows
/// whether anything ran.
pub const UNREADABLE: &str = "/";

/// A JSON string that may hold a lone surrogate, which `str` refuses.
#[derive(Debug, Default)]
pub struct Text<'a>(Cow<'a, str>);

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Text<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Lossy;
        impl<'de> Visitor<'de> for Lossy {
            type Value = Cow<'de, str>;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("a string")
            }

            fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
                Ok(lossy(bytes))
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
                Ok(lossy(bytes).into_owned().into())
            }
        }
        deserializer.deserialize_bytes(Lossy).map(Text)
    }
}

/// Parses a part that was left raw. `None` if it is missing or has another shape.
pub fn parse_raw<'a, T: Deserialize<'a>>(raw: Option<&'a RawValue>) -> Option<T> {
    serde_json::from_str(raw?.get()).ok()
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound = "'de: 'a")]
pub struct Record<'a> {
    #[serde(rename = "type")]
    pub kind: Option<Text<'a>>,
    pub uuid: Option<Text<'a>>,
    pub parent_uuid: Option<Text<'a>>,
    pub timestamp: Option<Text<'a>>,
    pub cwd: Option<Text<'a>>,
    pub version: Option<Text<'a>>,
    pub session_id: Option<Text<'a>>,
    /// How Claude Code was started: `cli`, `sdk-cli` and so on.
    pub entrypoint: Option<Text<'a>>,
    /// The agent that the whole session runs as.
    pub agent_setting: Option<Text<'a>>,
    /// The subagent that wrote this reply.
    pub attribution_agent: Option<Text<'a>>,
    pub agent_id: Option<Text<'a>>,
    pub is_meta: Option<bool>,
    pub is_sidechain: Option<bool>,
    pub is_compact_summary: Option<bool>,
    #[serde(rename = "sourceToolUseID")]
    pub source_tool_use_id: Option<Text<'a>>,
    pub message: Option<Message<'a>>,
    pub attachment: Option<Attachment<'a>>,
    /// What was sent for an attachment. It differs from the attachment only if a mod has rewritten it.
    pub rendered: Option<&'a RawValue>,
    pub text_rewritten: Option<bool>,
    /// A system record's text.
    pub content: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
pub struct Message<'a> {
    content: Option<&'a RawValue>,
}

/// What Claude Code adds to a prompt, such as the skill listing.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound = "'de: 'a")]
pub struct Attachment<'a> {
    #[serde(rename = "type")]
    pub kind: Option<Text<'a>>,
    pub content: Option<&'a RawValue>,
    pub names: Option<&'a RawValue>,
    pub skill_count: Option<usize>,
    pub is_initial: Option<bool>,
    pub command_name: Option<Text<'a>>,
    pub identity: Option<ModelIdentity<'a>>,
    /// The subagents of a listing.
    pub added_types: Option<&'a RawValue>,
    /// The subagent that the user mentioned.
    pub agent_type: Option<&'a RawValue>,
    pub hook_event: Option<Text<'a>>,
    /// A hook's command, and what that printed.
    pub command: Option<&'a RawValue>,
    pub stdout: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound = "'de: 'a")]
pub struct ModelIdentity<'a> {
    pub model_id: Option<Text<'a>>,
}

/// A part of a message: text, a tool call or a tool's result.
#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
pub struct Block<'a> {
    #[serde(rename = "type")]
    pub kind: Option<Text<'a>>,
    pub id: Option<Text<'a>>,
    pub name: Option<Text<'a>>,
    pub input: Option<&'a RawValue>,
    pub tool_use_id: Option<Text<'a>>,
    pub is_error: Option<bool>,
    pub text: Option<Text<'a>>,
}

/// The fields of a tool's input that say what is called.
#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct ToolInput<'a> {
    pub subagent_type: Option<Text<'a>>,
    pub server: Option<Text<'a>>,
    /// Of a workflow.
    name: Option<Text<'a>>,
    skill: Option<Text<'a>>,
    /// In older releases: the name, then any arguments.
    command: Option<Text<'a>>,
}

/// The strings in a raw part that is one, or a list of them.
pub fn texts(raw: Option<&RawValue>) -> Vec<Text<'_>> {
    if raw.is_some_and(|raw| raw.get().starts_with('"')) {
        return Vec::from_iter(parse_raw(raw));
    }
    parse_raw(raw).unwrap_or_default()
}

impl<'a> Record<'a> {
    /// What the model was sent in place of the attachment's own text, if a mod has rewritten that.
    pub fn rewritten_text(&self) -> Option<Text<'a>> {
        #[derive(Deserialize)]
        #[serde(bound = "'de: 'a")]
        struct Part<'a> {
            content: Text<'a>,
        }

        if self.text_rewritten != Some(true) {
            return None;
        }
        let parts: Vec<Part<'a>> = parse_raw(self.rendered)?;
        Some(parts.into_iter().next()?.content)
    }

    /// The message's blocks. A plain string is one block of text.
    pub fn blocks(&self) -> Vec<Block<'a>> {
        let content = match &self.message {
            Some(message) => message.content,
            None => self.content,
        };
        if content.is_some_and(|raw| raw.get().starts_with('"')) {
            return vec![Block {
                text: parse_raw(content),
                ..Block::default()
            }];
        }
        parse_raw(content).unwrap_or_default()
    }
}

impl Attachment<'_> {
    pub fn model(&self) -> Option<&str> {
        self.identity.as_ref()?.model_id.as_deref()
    }

    /// The name that a headless run was asked for and did not know.
    pub fn unknown_command(&self) -> Option<&str> {
        if self.kind.as_deref() != Some("unknown_command_fallback") {
            return None;
        }
        self.command_name.as_deref()
    }

    /// Whether it is a whole listing, and not the skills that were added during a session.
    pub fn is_initial_listing(&self) -> bool {
        self.kind.as_deref() == Some("skill_listing") && self.is_initial != Some(false)
    }

    pub fn count_agrees_with(&self, entries: usize) -> bool {
        self.skill_count.is_none_or(|count| count == entries)
    }
}

impl<'a> Block<'a> {
    pub fn is_tool_result(&self) -> bool {
        self.kind.as_deref() == Some("tool_result")
    }

    /// The tool's name, if this block is a call of one.
    pub fn tool(&self) -> Option<&str> {
        if self.kind.as_deref() != Some("tool_use") {
            return None;
        }
        self.name.as_deref()
    }

    pub fn tool_input(&self) -> Option<ToolInput<'a>> {
        parse_raw(self.input)
    }

    /// The workflow's name, if this block starts a saved one.
    pub fn called_workflow(&self) -> Option<String> {
        if self.tool() != Some("Workflow") {
            return None;
        }
        Some(self.tool_input()?.name?.trim().to_owned())
    }

    /// What this block calls, if it is a call of a skill or of a subagent that it names.
    pub fn callee(&self) -> Option<String> {
        let name = match self.tool()? {
            "Skill" | "SlashCommand" => self.called_skill(),
            "Agent" | "Task" => match self.tool_input() {
                Some(input) => Some(subagent_name(&input.subagent_type?)),
                None => None,
            },
            _ => return None,
        };
        let name = name.filter(|name| !name.is_empty());
        Some(name.unwrap_or_else(|| UNREADABLE.to_owned()))
    }

    fn called_skill(&self) -> Option<String> {
        let input = self.tool_input()?;
        let name = match &input.skill {
            Some(skill) => skill.trim(),
            None => input.command.as_deref()?.split_whitespace().next()?,
        };
        Some(name.trim_start_matches('/').to_owned())
    }
}
