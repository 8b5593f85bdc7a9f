//! YAML 1.2 with JavaScript's values, which is how most agents read frontmatter. The only module
//! that knows serde_yaml.

mod dialect;
mod limits;
mod reader;
mod strict;

pub use limits::Limit;
pub use strict::{parse_as_js_yaml, parse_as_libyaml, typed};

use indexmap::IndexMap;
use std::borrow::Cow;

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
    limits::check(source).map_err(Error::Limit)?;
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
