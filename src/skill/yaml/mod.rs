//! YAML 1.2 with JavaScript's values, which is how most agents read frontmatter. The only module
//! that knows serde_yaml.

mod dialect;
mod reader;

use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use std::borrow::Cow;
use std::collections::HashSet;

#[derive(Clone, Debug, PartialEq)]
pub enum Yaml {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Yaml>),
    Map(Fields),
}

pub type Fields = IndexMap<String, Yaml>;

#[derive(Clone, Debug, PartialEq)]
pub enum Error {
    Syntax(Flaw),
    /// An alias such as `*name`, with no `&name` before it.
    UnknownAnchor(Flaw),
    Limit(Limit),
}

/// Where and why a text is not YAML.
#[derive(Clone, Debug, PartialEq)]
pub struct Flaw {
    /// In the parser's words.
    pub message: String,
    /// From 1.
    pub line: usize,
}

pub fn parse(source: &str) -> Result<Yaml, Error> {
    let value = parse_at_any_indent(source)?;
    if let Some(line) = dialect::unindented_continuation(&dialect::disguise(source)) {
        let message = "a quoted or bracketed value goes on without an indent".to_owned();
        return Err(Error::Syntax(Flaw { message, line }));
    }
    Ok(value)
}

/// Like `parse`, but a quoted or bracketed value may go on at column 0.
fn parse_at_any_indent(source: &str) -> Result<Yaml, Error> {
    check_limits(source).map_err(Error::Limit)?;
    let source = dialect::disguise(source);
    reader::read(&source).or_else(|error| match dialect::join_surrogates(&source) {
        Some(joined) => reader::read(&joined),
        None => Err(error),
    })
}

impl Yaml {
    /// JavaScript's `String(value)`, except that null is empty.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Yaml::Null => "".into(),
            Yaml::Bool(value) => value.to_string().into(),
            Yaml::Number(value) => ryu_js::Buffer::new().format(*value).to_owned().into(),
            Yaml::Text(text) => text.into(),
            Yaml::List(items) => {
                let texts: Vec<_> = items.iter().map(Yaml::text).collect();
                texts.join(",").into()
            }
            Yaml::Map(_) => "[object Object]".into(),
        }
    }

    /// The text of a single value.
    pub fn scalar(&self) -> Option<Cow<'_, str>> {
        match self {
            Yaml::Bool(_) | Yaml::Number(_) | Yaml::Text(_) => Some(self.text()),
            Yaml::Null | Yaml::List(_) | Yaml::Map(_) => None,
        }
    }

    /// The texts of a list, or one text as a list of one.
    pub fn strings(&self) -> Vec<&str> {
        match self {
            Yaml::Text(text) => vec![text],
            Yaml::List(items) => items.iter().flat_map(Yaml::strings).collect(),
            _ => Vec::new(),
        }
    }
}

/// As Codex reads it: straight into a struct, with the parser that is used here.
pub fn typed<T: DeserializeOwned>(source: &str) -> Result<T, Error> {
    check_limits(source).map_err(Error::Limit)?;
    serde_yaml::from_str(source).map_err(|error| reader::classify(&error))
}

/// As Copilot CLI reads it: with the parser that is used here, and no key may come twice.
pub fn parse_as_libyaml(source: &str) -> Result<Yaml, Error> {
    check_limits(source).map_err(Error::Limit)?;
    // First, because it bounds what aliases expand to.
    let value = reader::read(source)?;
    typed::<serde_yaml::Value>(source)?;
    Ok(value)
}

/// As Gemini CLI and opencode read it. The last line is taken to have an end, and no key may come
/// twice.
pub fn parse_as_js_yaml(source: &str) -> Result<Yaml, Error> {
    let value = parse_at_any_indent(&format!("{source}\n"))?;
    // All else that serde_yaml refuses has been made up for.
    match typed::<serde_yaml::Value>(source) {
        Err(Error::Syntax(flaw)) if flaw.message.contains("duplicate entry") => {
            Err(Error::Syntax(flaw))
        }
        _ => Ok(value),
    }
}

const MAX_BYTES: usize = 64 << 10;
pub const MAX_DEPTH: usize = 64;
const MAX_ALIASES: usize = 100;
/// What aliases may expand to.
pub const MAX_EXPANDED_BYTES: usize = 4 << 20;

/// The limit that a frontmatter is past.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Limit {
    #[strum(to_string = "its frontmatter is over the limit of 64 KB")]
    Size,
    #[strum(to_string = "its frontmatter is nested deeper than the limit of 64")]
    Depth,
    #[strum(
        to_string = "its frontmatter has more than the limit of 100 aliases, or they expand past 4 MB"
    )]
    Aliases,
}

/// Refuses, before the parser sees it, what would make the parser slow.
pub fn check_limits(source: &str) -> Result<(), Limit> {
    if source.len() > MAX_BYTES {
        return Err(Limit::Size);
    }
    let mut depth = 0_usize;
    for byte in source.bytes() {
        match byte {
            b'[' | b'{' if depth == MAX_DEPTH => return Err(Limit::Depth),
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    if !source.contains('&') || !source.contains('*') {
        return Ok(());
    }
    // `*stress*` in a description names no anchor, so it does not count.
    let anchors: HashSet<&str> = names_after('&', source).collect();
    let aliases = names_after('*', source).filter(|name| anchors.contains(name));
    if aliases.count() > MAX_ALIASES {
        return Err(Limit::Aliases);
    }
    Ok(())
}

fn names_after(mark: char, source: &str) -> impl Iterator<Item = &str> {
    source
        .split(|c: char| c.is_whitespace() || "[]{},".contains(c))
        .filter_map(move |word| word.strip_prefix(mark))
        .filter(|name| !name.is_empty())
}
