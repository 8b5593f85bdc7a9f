//! The kinds of file that are edited, and what makes one unfit to edit.

use crate::agent::claude::schema::{self, Object};
use crate::disk::configs::{self, TrailingCommas};
use crate::error::refuse;
use anyhow::Result;
use serde::{Deserialize, Serialize};

const BOM: &str = "\u{feff}";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dialect {
    /// One of Claude Code's settings files.
    Settings,
    /// The installer's `skills-lock.json`.
    ProjectLock,
    /// The installer's `.skill-lock.json`.
    GlobalLock,
    /// skillshelf's own `config.toml`.
    Config,
    CodexConfig,
    CopilotSettings,
    GeminiSettings,
    OpencodeConfig,
    /// Any file, of which only lines are replaced.
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Json,
    JsonWithComments(TrailingCommas),
    Toml,
    Text,
}

impl Dialect {
    pub(in crate::change) fn syntax(self) -> Syntax {
        match self {
            Dialect::Settings | Dialect::ProjectLock | Dialect::GlobalLock => Syntax::Json,
            Dialect::Config | Dialect::CodexConfig => Syntax::Toml,
            Dialect::GeminiSettings => Syntax::JsonWithComments(TrailingCommas::Refused),
            Dialect::CopilotSettings | Dialect::OpencodeConfig => {
                Syntax::JsonWithComments(TrailingCommas::Allowed)
            }
            Dialect::Text => Syntax::Text,
        }
    }

    /// opencode goes by the last of its skill patterns that matches, so one that is set goes last.
    pub(in crate::change) fn last_key_wins(self, maps: &[String]) -> bool {
        self == Dialect::OpencodeConfig && maps.last().is_some_and(|map| map == "skill")
    }

    /// What a new file starts as.
    pub(super) fn blank(self) -> &'static str {
        match self {
            Dialect::ProjectLock => "{\n  \"version\": 1,\n  \"skills\": {}\n}\n",
            Dialect::GlobalLock => "{\n  \"version\": 3,\n  \"skills\": {}\n}\n",
            Dialect::Config | Dialect::CodexConfig | Dialect::Text => "",
            Dialect::Settings
            | Dialect::CopilotSettings
            | Dialect::GeminiSettings
            | Dialect::OpencodeConfig => "{}\n",
        }
    }

    /// Whether a text that means no more than the blank may still hold a comment.
    pub(super) fn may_have_comment(self, text: &str) -> bool {
        self.syntax() != Syntax::Json && text.contains(['#', '/'])
    }

    /// Refuses a file that its own program would not read.
    pub(super) fn parse(self, text: &str) -> Result<Object> {
        let parsed = match self.syntax() {
            Syntax::Json => return self.parse_json(text),
            Syntax::JsonWithComments(commas) => configs::parse_jsonc(text, commas),
            Syntax::Toml => configs::parse_toml(text),
            Syntax::Text => Ok(Object::new()),
        };
        parsed.map_err(|flaw| refuse(flaw.to_string(), "Fix it first. Nothing was written."))
    }

    fn parse_json(self, text: &str) -> Result<Object> {
        let hint = if self == Dialect::Settings {
            "Claude Code ignores the whole file until this is fixed. Nothing was written."
        } else {
            "Fix the lock file, or delete it. Nothing was written."
        };
        let object = schema::parse(text).map_err(|invalid| refuse(invalid.cause, hint))?;
        if self == Dialect::Settings
            && let Some(invalid) = schema::flaws(&object, text).into_iter().next()
        {
            return Err(refuse(invalid.cause, hint));
        }
        Ok(object)
    }
}

/// A file's text, apart from its byte order mark, which an edit keeps.
pub(super) struct Decoded<'a> {
    /// Empty if there is none.
    pub bom: &'static str,
    pub text: &'a str,
}

impl<'a> Decoded<'a> {
    /// Refuses anything but UTF-8.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Decoded<'a>> {
        let text = str::from_utf8(bytes).map_err(|error| not_utf8(bytes, error.valid_up_to()))?;
        Ok(match text.strip_prefix(BOM) {
            Some(text) => Decoded { bom: BOM, text },
            None => Decoded { bom: "", text },
        })
    }

    /// The bytes of this file with another text.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        format!("{}{text}", self.bom).into_bytes()
    }
}

fn not_utf8(bytes: &[u8], valid_length: usize) -> anyhow::Error {
    let cause = match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, _)) if encoding != encoding_rs::UTF_8 => {
            format!("it is in {}", encoding.name())
        }
        _ => {
            let line = 1 + memchr::memchr_iter(b'\n', &bytes[..valid_length]).count();
            format!("line {line} is not UTF-8")
        }
    };
    refuse(cause, "Save it as UTF-8. Nothing was written.")
}
