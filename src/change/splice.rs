//! Sets or removes one key in JSON text, and leaves every other byte as it is.

use super::Key;
use anyhow::{Context, Result};
use jsonc_parser::ast::{self, Object};
use jsonc_parser::common::Ranged;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::ops::Range;

/// At byte `at`, `old` gave way to `new`. Neither holds more than the changed key and the punctuation around it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    at: usize,
    old: String,
    new: String,
}

impl Patch {
    pub fn inverse(&self) -> Patch {
        Patch {
            at: self.at,
            old: self.new.clone(),
            new: self.old.clone(),
        }
    }

    pub fn apply(&self, text: &mut String) -> Option<()> {
        let range = self.at..self.at + self.old.len();
        (text.get(range.clone())? == self.old).then(|| text.replace_range(range, &self.new))
    }
}

/// Valid JSON with an object at the top, or nothing at all, and the patches made to it so far.
pub struct Splicer {
    pub text: String,
    pub patches: Vec<Patch>,
    /// Whether a new key goes in sorted order, and not at the end.
    pub sorted: bool,
}

impl Splicer {
    pub fn set(&mut self, key: &Key, value: &Value) -> Result<()> {
        if self.text.trim().is_empty() {
            self.replace(
                0..0,
                if self.text.is_empty() { "{}\n" } else { "{}" }.to_owned(),
            );
        }
        let root = root(&self.text)?;
        let (path, (object, entered)) = (key.path(), descend(&root, &key.maps));
        // The maps that are missing are written with it.
        let (depth, name) = (entered + 1, path[entered]);
        let value = path[depth..].iter().rfold(
            value.clone(),
            |value, name| serde_json::json!({ *name: value }),
        );
        let style = Style::of(&self.text, &root, object, depth);
        // Of duplicate keys the last one counts.
        let (range, new) = match last(object, name) {
            Some(at) => (span(&object.properties[at].value), style.value(&value)?),
            None => insertion(
                &self.text,
                object,
                name,
                &format!(
                    "{}{}{}",
                    Value::from(name),
                    style.colon,
                    style.value(&value)?
                ),
                &style,
                self.sorted && depth == 2,
            ),
        };
        self.replace(range, new);
        Ok(())
    }

    /// Removes every duplicate of the key. With `prune`, a map that this leaves empty goes too.
    pub fn remove(&mut self, key: &Key, prune: bool) -> Result<()> {
        while !self.text.trim().is_empty() {
            let root = root(&self.text)?;
            let (object, entered) = descend(&root, &key.maps);
            let Some(at) = last(object, &key.name).filter(|_| entered == key.maps.len()) else {
                break;
            };
            let mut maps = (0..root.properties.len())
                .filter(|at| key.maps == [root.properties[*at].name.as_str()]);
            let range = match (maps.next(), maps.next()) {
                // Removing a duplicate map would bring the one before it into force.
                (Some(map), None) if prune && object.properties.len() == 1 => removal(&root, map),
                _ => removal(object, at),
            };
            self.replace(range, String::new());
        }
        Ok(())
    }

    /// Replaces all of a text that holds nothing of the user's any more.
    pub fn reset(&mut self, text: &str) {
        self.replace(0..self.text.len(), text.to_owned());
    }

    fn replace(&mut self, range: Range<usize>, new: String) {
        self.patches.push(Patch {
            at: range.start,
            old: self.text[range.clone()].to_owned(),
            new: new.clone(),
        });
        self.text.replace_range(range, &new);
    }
}

fn root(text: &str) -> Result<Object<'_>> {
    // The parser's error could quote the file, so it is dropped.
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()).ok();
    let object = parsed.and_then(|parsed| {
        if let ast::Value::Object(object) = parsed.value? {
            Some(object)
        } else {
            None
        }
    });
    object.context("it holds no JSON object that can be edited")
}

/// The innermost of `maps` that is there, and how many lead to it.
fn descend<'a, 'b>(root: &'b Object<'a>, maps: &[String]) -> (&'b Object<'a>, usize) {
    let inner = |(object, entered): &(&'b Object<'a>, usize)| {
        Some((
            object.properties[last(object, maps.get(*entered)?)?]
                .value
                .as_object()?,
            entered + 1,
        ))
    };
    std::iter::successors(Some((root, 0)), inner)
        .last()
        .unwrap_or((root, 0))
}

fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

fn last(object: &Object<'_>, name: &str) -> Option<usize> {
    object
        .properties
        .iter()
        .rposition(|member| member.name.as_str() == name)
}

/// The exact reverse of `insertion`.
fn removal(object: &Object<'_>, at: usize) -> Range<usize> {
    let members = &object.properties;
    match at.checked_sub(1) {
        Some(previous) => members[previous].end()..members[at].end(),
        None if members.len() > 1 => members[0].start()..members[1].start(),
        None => object.start() + 1..object.end() - 1,
    }
}

fn insertion(
    text: &str,
    object: &Object<'_>,
    name: &str,
    member: &str,
    style: &Style<'_>,
    sorted: bool,
) -> (Range<usize>, String) {
    let members = &object.properties;
    let Some(last) = members.last() else {
        return (
            object.start() + 1..object.end() - 1,
            format!("{}{member}{}", style.open, style.close),
        );
    };
    let gap = match members.len() {
        1 if !style.open.contains('\n') => style.space,
        _ => blank_before(text, last.start()),
    };
    match members
        .iter()
        .find(|other| sorted && other.name.as_str() > name)
    {
        Some(next) => (next.start()..next.start(), format!("{member},{gap}")),
        None => (last.end()..last.end(), format!(",{gap}{member}")),
    }
}

fn blank_before(text: &str, at: usize) -> &str {
    &text[text[..at].trim_end().len()..at]
}

/// How the members of one object are laid out.
struct Style<'a> {
    colon: &'a str,
    /// What follows a comma on one line.
    space: &'a str,
    unit: &'a str,
    /// What comes before a member, and before the closing brace.
    open: String,
    close: String,
}

impl<'a> Style<'a> {
    fn of(text: &'a str, root: &Object<'_>, object: &Object<'_>, depth: usize) -> Style<'a> {
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let first = root.properties.first();
        let indent = |member: &ast::ObjectProp<'_>| {
            blank_before(text, member.start())
                .rsplit_once('\n')
                .map(|(_, indent)| indent)
        };
        let colon = first
            .map(|member| &text[member.name.end()..member.value.start()])
            .filter(|colon| !colon.contains('\n'))
            .unwrap_or(": ");
        let unit = first.map_or(Some("  "), indent);
        let own = object
            .properties
            .last()
            .map_or(unit.map(|unit| unit.repeat(depth)), |member| {
                indent(member).map(str::to_owned)
            });
        let unit = unit.unwrap_or("  ");
        let (open, close) = own
            .map(|own| {
                (
                    format!("{newline}{own}"),
                    format!("{newline}{}", unit.repeat(depth - 1)),
                )
            })
            .unwrap_or_default();
        Style {
            colon,
            space: if colon.ends_with(' ') { " " } else { "" },
            unit,
            open,
            close,
        }
    }

    fn value(&self, value: &Value) -> Result<String> {
        let mut bytes = Vec::new();
        let unit = if self.open.is_empty() { "" } else { self.unit };
        value.serialize(&mut serde_json::Serializer::with_formatter(
            &mut bytes,
            serde_json::ser::PrettyFormatter::with_indent(unit.as_bytes()),
        ))?;
        let pretty = String::from_utf8(bytes)?;
        Ok(match (self.open.is_empty(), self.space) {
            (true, "") => value.to_string(),
            (true, _) => pretty.replace(",\n", ", ").replace('\n', ""),
            (false, _) => pretty.replace('\n', &self.open),
        })
    }
}
