//! One `SKILL.md` or command file, parsed and measured once.

#[cfg(test)]
mod tests;

use super::frontmatter::{self, Frontmatter};
use super::text::{self, trim};
use super::tokens::Counts;
use super::workflow::{self, MetaFlaw};
use super::yaml::{Limit, Yaml};
use std::sync::OnceLock;

/// A longer first line of the body is cut when it stands in for the description.
const MAX_FIRST_LINE_UNITS: usize = 100;
const ELLIPSIS: &str = "...";

/// A file's text, and the fields that are asked for on every load.
///
/// Where agents differ, these fields hold Claude Code's reading. `front` has them as written.
#[derive(Debug, Default)]
pub struct Document {
    /// The file as UTF-8, with invalid bytes replaced and no byte order mark.
    pub text: String,
    pub front: Frontmatter,
    /// The file is UTF-16, so `text` is garbage.
    pub utf16: bool,
    /// The `name` field.
    pub name: Option<String>,
    /// The `description` field, or else the first line of the body.
    pub description: String,
    pub has_description: bool,
    pub when_to_use: String,
    pub hidden_from_model: bool,
    pub user_invocable: bool,
    /// The patterns that the skill waits for. Empty if it does not wait.
    pub paths: Vec<String>,
    /// Claude Code's text for the listing. Its module fills this in; it is kept here so that an
    /// unchanged file is cleaned and measured only once.
    pub cached_summary: OnceLock<Measured>,
    body_counts: OnceLock<Counts>,
}

/// A text with its size in each of the units that limits are set in.
#[derive(Clone, Debug, Default)]
pub struct Measured {
    pub text: String,
    /// UTF-16 units.
    pub units: usize,
    /// Display columns.
    pub width: usize,
    pub counts: Counts,
}

impl Measured {
    pub fn new(text: String) -> Measured {
        Measured {
            units: text::units(&text),
            width: text::width(&text),
            counts: Counts::of(&text),
            text,
        }
    }
}

impl Document {
    /// The target, if the whole file is the path of another: a link that git checked out as text.
    pub fn link_as_text(&self) -> Option<&str> {
        let text = self.text.trim_end();
        if !text.ends_with(".md") || text.starts_with('@') || text.contains(char::is_control) {
            return None;
        }
        let is_path = crate::disk::starts_as_path(text) && !text.starts_with('/');
        (is_path || !text.contains(' ')).then_some(text)
    }

    /// `untitled` is the description of a file that has no text.
    pub fn parse(bytes: &[u8], untitled: &str) -> Result<Document, Limit> {
        let (text, _had_errors) = encoding_rs::UTF_8.decode_with_bom_removal(bytes);
        let front = frontmatter::read(&text)?;
        let field = |key: &str| front.fields.get(key);

        let stated = field("description").and_then(stated_description);
        let has_description = stated.is_some();
        let description = stated
            .or_else(|| first_line(&text[front.body_start..]))
            .unwrap_or_else(|| untitled.to_owned());
        let when_to_use = field("when_to_use").and_then(non_empty).unwrap_or_default();
        Ok(Document {
            utf16: bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff"),
            name: field("name").and_then(non_empty),
            hidden_from_model: field("disable-model-invocation").is_some_and(is_true),
            user_invocable: field("user-invocable").is_none_or(is_true),
            paths: field("paths").map_or_else(Vec::new, frontmatter::path_patterns),
            cached_summary: OnceLock::new(),
            body_counts: OnceLock::new(),
            description,
            has_description,
            when_to_use,
            front,
            text: text.into_owned(),
        })
    }

    /// A workflow's script. It has no frontmatter, and no body that the model would be sent.
    pub fn of_workflow(bytes: &[u8]) -> Result<Document, MetaFlaw> {
        let (text, _had_errors) = encoding_rs::UTF_8.decode_with_bom_removal(bytes);
        let meta = workflow::meta(&text)?;
        Ok(Document {
            front: Frontmatter {
                body_start: text.len(),
                ..Frontmatter::default()
            },
            text: text.into_owned(),
            name: Some(meta.name),
            description: meta.description,
            has_description: true,
            when_to_use: meta.when_to_use,
            user_invocable: true,
            ..Document::default()
        })
    }

    pub fn body(&self) -> &str {
        &self.text[self.front.body_start..]
    }

    pub fn body_counts(&self) -> Counts {
        *self.body_counts.get_or_init(|| Counts::of(self.body()))
    }

    pub fn front_text(&self) -> &str {
        &self.text[self.front.source.clone()]
    }

    pub fn field(&self, key: &str) -> Option<&Yaml> {
        self.front.fields.get(key)
    }

    /// A field as a list of words. Empty if it is absent.
    pub fn words(&self, key: &str) -> Vec<String> {
        self.field(key).map(frontmatter::words).unwrap_or_default()
    }

    /// The line, from 1, of an offset into `text`.
    pub fn line_at(&self, offset: usize) -> usize {
        memchr::memchr_iter(b'\n', &self.text.as_bytes()[..offset]).count() + 1
    }

    /// The line that holds a top-level key.
    pub fn line_of(&self, key: &str) -> Option<usize> {
        let mut lines = self.front_text().lines();
        let index = lines.position(|line| starts_with_key(line, key))?;
        Some(self.line_at(self.front.source.start) + index)
    }
}

fn starts_with_key(line: &str, key: &str) -> bool {
    line.strip_prefix(key)
        .is_some_and(|rest| rest.trim_start().starts_with(':'))
}

fn is_true(value: &Yaml) -> bool {
    frontmatter::boolean(value) == Some(true)
}

fn non_empty(value: &Yaml) -> Option<String> {
    let text = value.text();
    if text.is_empty() {
        return None;
    }
    Some(text.into_owned())
}

/// A list, a map and blank text are no description.
fn stated_description(value: &Yaml) -> Option<String> {
    let text = value.scalar()?;
    match trim(&text) {
        "" => None,
        trimmed => Some(trimmed.to_owned()),
    }
}

fn first_line(body: &str) -> Option<String> {
    let line = body.split('\n').map(trim).find(|line| !line.is_empty())?;
    let line = without_heading_marks(line);
    if text::units(line) <= MAX_FIRST_LINE_UNITS {
        return Some(line.to_owned());
    }
    let cut = text::first_units(line, MAX_FIRST_LINE_UNITS - ELLIPSIS.len());
    // Half of a surrogate pair is cleaned to a space.
    let half = if cut.splits_pair { " " } else { "" };
    Some(format!("{}{half}{ELLIPSIS}", cut.kept))
}

/// `## Title` loses its marks, and `#hashtag` does not.
fn without_heading_marks(line: &str) -> &str {
    let title = line.trim_start_matches('#');
    if title.starts_with(text::is_space) && !title.contains('\r') {
        trim(title)
    } else {
        line
    }
}
