//! The kinds of file that are edited, and what makes one unfit to edit.

use crate::agent::claude::schema::{self, Object};
use crate::disk::configs::{self, Dialect, TrailingCommas};
use crate::disk::json::Node;
use crate::error::refuse;
use anyhow::Result;
use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

const BOM: &str = "\u{feff}";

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

    /// Whether the text holds no more than a new file does, not even a comment.
    pub(super) fn is_blank(self, text: &str) -> bool {
        let is_visible = |letter: &char| !letter.is_whitespace();
        let blank = self.blank().chars().filter(is_visible);
        text.chars().filter(is_visible).eq(blank)
    }

    /// A JSON text with spaces in place of what plain JSON lacks.
    pub(in crate::change) fn plain(self, text: &str) -> Cow<'_, str> {
        match self.syntax() {
            Syntax::JsonWithComments(commas) => configs::plain_json(text, commas).into(),
            _ => text.into(),
        }
    }

    /// What the file says at these paths of keys. Refuses one that its own program would not read.
    pub(super) fn read(self, text: &str, paths: &[Vec<&str>]) -> Result<Meaning> {
        let unreadable = |flaw: String| refuse(flaw, "Fix it first. Nothing was written.");
        let paths: Vec<&[&str]> = paths.iter().map(Vec::as_slice).collect();
        let mut rest = DefaultHasher::new();
        let values = match self.syntax() {
            Syntax::Json => pick(self.parse_json(text)?, &paths, &mut rest),
            Syntax::JsonWithComments(_) => {
                let plain = self.plain(text);
                let root = configs::jsonc_root(&plain).map_err(unreadable)?;
                pick(root, &paths, &mut rest)
            }
            Syntax::Toml => configs::parse_toml(text).map_err(unreadable)?,
            Syntax::Text => Object::new(),
        };
        let rest = rest.finish();
        Ok(Meaning { values, rest })
    }

    fn parse_json(self, text: &str) -> Result<Node<'_>> {
        let hint = if self == Dialect::Settings {
            "Claude Code ignores the whole file until this is fixed. Nothing was written."
        } else {
            "Fix the lock file, or delete it. Nothing was written."
        };
        let root = schema::parse(text).map_err(|invalid| refuse(invalid.cause, hint))?;
        if self == Dialect::Settings
            && let Some(invalid) = schema::flaws(root, text).into_iter().next()
        {
            return Err(refuse(invalid.cause, hint));
        }
        Ok(root)
    }
}

pub(super) struct Meaning {
    /// At least the values that were asked for.
    pub values: Object,
    /// A hash of all the others.
    pub rest: u64,
}

/// Builds only the values at `paths`, and hashes the text of the others into `rest`.
fn pick(map: Node<'_>, paths: &[&[&str]], rest: &mut DefaultHasher) -> Object {
    let mut by_name: HashMap<&str, Vec<&[&str]>> = HashMap::new();
    for (name, inner) in paths.iter().filter_map(|path| path.split_first()) {
        by_name.entry(name).or_default().push(inner);
    }
    let mut picked = Object::new();
    for member in map.members() {
        let name = member.name();
        let Some(inner_paths) = by_name.get(&*name) else {
            (member.key.text, member.value.text).hash(rest);
            continue;
        };
        let is_on_the_way = inner_paths.iter().all(|path| !path.is_empty());
        let value = if is_on_the_way && member.value.is_object() {
            pick(member.value, inner_paths, rest).into()
        } else {
            member.value.to_value()
        };
        picked.insert(name.into_owned(), value);
    }
    picked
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
