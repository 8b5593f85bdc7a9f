//! What an agent takes from a `SKILL.md`. Each has its own reader, in its `header.rs`.

use super::Refusal;
use super::listing::estimate_tokens;

/// Takes a file's bytes, and the name of its folder.
pub type HeaderReader = fn(&[u8], &str) -> Result<Header, Refusal>;

#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    pub name: String,
    pub description: Option<String>,
    /// The agent keeps it from the model, because the frontmatter says to.
    pub user_only: bool,
    /// The same for the user.
    pub model_only: bool,
    pub frontmatter: String,
    pub body_tokens: usize,
}

impl Header {
    pub fn new(name: String, description: Option<String>, parts: Parts<'_>) -> Header {
        Header {
            name,
            description,
            user_only: false,
            model_only: false,
            frontmatter: parts.yaml.to_owned(),
            body_tokens: estimate_tokens(parts.body),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Parts<'a> {
    /// Without the end of its last line, so a block scalar that comes last has none either.
    pub yaml: &'a str,
    pub body: &'a str,
}

/// Splits a file whose first line is a fence at the next line that is one.
pub fn split(text: &str, is_fence: impl Fn(&str) -> bool) -> Result<Parts<'_>, Refusal> {
    let mut lines = text.split_inclusive('\n');
    let Some(first) = lines.next().filter(|line| is_fence(line)) else {
        return Err(Refusal::NoFrontmatter);
    };
    let mut end = first.len();
    for line in lines {
        if is_fence(line) {
            let yaml = &text[first.len()..end];
            let yaml = yaml.strip_suffix('\n').unwrap_or(yaml);
            return Ok(Parts {
                yaml: yaml.strip_suffix('\r').unwrap_or(yaml),
                body: &text[end + line.len()..],
            });
        }
        end += line.len();
    }
    Err(Refusal::NoFrontmatter)
}

pub fn require_length(field: &'static str, length: usize, limit: usize) -> Result<(), Refusal> {
    if length <= limit {
        return Ok(());
    }
    Err(Refusal::TooLong {
        field,
        length,
        limit,
    })
}
