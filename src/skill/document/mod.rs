//! One `SKILL.md` or command file, parsed and measured once.

use super::frontmatter::{self, Frontmatter};
use super::text::{self, clean, trim};
use super::tokens::Counts;
use super::yaml::Yaml;
use std::sync::OnceLock;

#[derive(Debug)]
pub struct Document {
    pub text: String,
    pub front: Frontmatter,
    pub utf16: bool,
    /// The `name` field.
    pub name: Option<String>,
    /// The `description` field, or else the first line of the body.
    pub description: String,
    pub has_description: bool,
    pub when_to_use: String,
    /// The description and `when_to_use` as the listing has them, before the cap.
    pub summary: Measured,
    pub hidden_from_model: bool,
    pub user_invocable: bool,
    /// The patterns that the skill waits for. Empty if it does not wait.
    pub paths: Vec<String>,
    body_counts: OnceLock<Counts>,
}

#[derive(Clone, Debug, Default)]
pub struct Measured {
    pub text: String,
    pub units: usize,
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
    /// `untitled` is the description of a file that has no text. The error names a limit that the file is past.
    pub fn parse(bytes: &[u8], untitled: &str) -> Result<Document, &'static str> {
        let text = encoding_rs::UTF_8
            .decode_with_bom_removal(bytes)
            .0
            .into_owned();
        let front = frontmatter::read(&text)?;
        let field = |key: &str| front.fields.get(key);
        let stated = field("description")
            .and_then(Yaml::scalar)
            .map(|text| trim(&text).to_owned())
            .filter(|text| !text.is_empty());
        let has_description = stated.is_some();
        let description = stated
            .or_else(|| first_line(&text[front.body_start..]))
            .unwrap_or_else(|| untitled.to_owned());
        let when_to_use = field("when_to_use")
            .map(|value| value.text().into_owned())
            .unwrap_or_default();
        Ok(Document {
            utf16: bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff"),
            name: field("name")
                .map(|name| name.text().into_owned())
                .filter(|name| !name.is_empty()),
            summary: summary(&description, &when_to_use),
            hidden_from_model: field("disable-model-invocation")
                .is_some_and(|value| boolean(value) == Some(true)),
            user_invocable: field("user-invocable")
                .is_none_or(|value| boolean(value) == Some(true)),
            paths: field("paths").map(patterns).unwrap_or_default(),
            body_counts: OnceLock::new(),
            description,
            has_description,
            when_to_use,
            front,
            text,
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

    /// The line, from 1, of an offset into `text`.
    pub fn line_at(&self, offset: usize) -> usize {
        memchr::memchr_iter(b'\n', &self.text.as_bytes()[..offset]).count() + 1
    }

    /// The line that holds a top-level key.
    pub fn line_of(&self, key: &str) -> Option<usize> {
        let holds = |line: &str| {
            line.strip_prefix(key)
                .is_some_and(|rest| rest.trim_start().starts_with(':'))
        };
        Some(self.line_at(self.front.source.start) + self.front_text().lines().position(holds)?)
    }
}

pub fn summary(description: &str, when_to_use: &str) -> Measured {
    Measured::new(match when_to_use {
        "" => clean(description),
        _ => format!("{} - {}", clean(description), clean(when_to_use)),
    })
}

/// `None` for a value that is neither true nor false, which Claude Code takes as false.
pub fn boolean(value: &Yaml) -> Option<bool> {
    match trim(&value.scalar()?).to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

fn first_line(body: &str) -> Option<String> {
    let line = body.split('\n').map(trim).find(|line| !line.is_empty())?;
    let title = line.trim_start_matches('#');
    let line = if title.starts_with(text::is_space) && !title.contains('\r') {
        trim(title)
    } else {
        line
    };
    Some(match text::first_units(line, 97) {
        // Half of a surrogate pair is cleaned to a space.
        (start, half) if text::units(line) > 100 => {
            format!("{start}{}...", if half { " " } else { "" })
        }
        _ => line.to_owned(),
    })
}

fn patterns(value: &Yaml) -> Vec<String> {
    let mut patterns = Vec::new();
    for list in value.strings() {
        let mut depth = 0_usize;
        let separator = |c: char| {
            depth = (depth + usize::from(c == '{')).saturating_sub(usize::from(c == '}'));
            c == ',' && depth == 0
        };
        patterns.extend(
            list.split(separator)
                .map(trim)
                .filter(|pattern| !pattern.is_empty())
                .map(str::to_owned),
        );
    }
    let matches_all = |pattern: &String| {
        let stem = pattern.strip_suffix("/**").unwrap_or(pattern);
        let choices = stem
            .strip_prefix('{')
            .and_then(|rest| rest.strip_suffix('}'))
            .unwrap_or(stem);
        choices
            .split(',')
            .all(|choice| matches!(trim(choice), "" | "**"))
    };
    if patterns.iter().all(matches_all) {
        Vec::new()
    } else {
        patterns
    }
}

#[cfg(test)]
mod tests;
