//! Spells a new member of a JSON object the way its neighbours are spelled.

use super::sequence::newline_of;
use anyhow::Result;
use jsonc_parser::ast::{Object, ObjectProp};
use jsonc_parser::common::Ranged;
use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use serde_json::{Serializer, Value};

const DEFAULT_COLON: &str = ": ";
const DEFAULT_INDENT: &str = "  ";

/// How the members of one object are laid out.
pub struct Layout<'a> {
    /// What stands between a name and its value.
    colon: &'a str,
    /// `None` if the members are all on one line.
    lines: Option<Lines<'a>>,
    /// The white space before the last member, if it follows another or starts a line.
    gap: Option<&'a str>,
}

/// The white space of an object with each member on a line of its own.
struct Lines<'a> {
    /// One level of indentation.
    indent: &'a str,
    before_member: String,
    before_closing_brace: String,
}

impl<'a> Layout<'a> {
    /// The layout of `object`, which is `depth` levels below `root`. What it does not show itself
    /// is taken from the first member of the file.
    pub fn of(text: &'a str, root: &Object<'_>, object: &Object<'_>, depth: usize) -> Layout<'a> {
        let mut colon = DEFAULT_COLON;
        if let Some(first) = root.properties.first() {
            let between = &text[first.name.end()..first.value.start()];
            if !between.contains(['\n', '/']) {
                colon = between;
            }
        }
        let lines = Lines::of(text, root, object, depth);
        let gap = match object.properties.as_slice() {
            [] => None,
            [_] if lines.is_none() => None,
            [.., last] => Some(space_before(text, last)),
        };
        Layout { colon, lines, gap }
    }

    pub fn after_comma(&self) -> &'a str {
        match self.gap {
            Some(gap) => gap,
            None if self.is_spaced() => " ",
            None => "",
        }
    }

    /// What separates new members of an object that has none yet.
    pub fn between_members(&self) -> String {
        match &self.lines {
            Some(lines) => format!(",{}", lines.before_member),
            None => format!(",{}", self.after_comma()),
        }
    }

    /// An item of a list whose items start their lines with `indent`, or share a line.
    pub fn item(&self, value: &Value, indent: Option<&str>) -> Result<String> {
        let (Some(lines), Some(indent)) = (&self.lines, indent) else {
            return Ok(value.to_string());
        };
        let newline = lines.before_member.trim_end_matches([' ', '\t']);
        Ok(pretty(value, lines.indent)?.replace('\n', &format!("{newline}{indent}")))
    }

    /// All that stands between the braces, in an object with just this member.
    pub fn as_only_member(&self, member: &str) -> String {
        match &self.lines {
            Some(lines) => format!(
                "{}{member}{}",
                lines.before_member, lines.before_closing_brace
            ),
            None => member.to_owned(),
        }
    }

    pub fn member(&self, name: &str, value: &Value) -> Result<String> {
        let quoted_name = Value::from(name);
        Ok(format!("{quoted_name}{}{}", self.colon, self.value(value)?))
    }

    pub fn value(&self, value: &Value) -> Result<String> {
        Ok(match &self.lines {
            Some(lines) => pretty(value, lines.indent)?.replace('\n', &lines.before_member),
            None if self.is_spaced() => pretty(value, "")?.replace(",\n", ", ").replace('\n', ""),
            None => value.to_string(),
        })
    }

    /// A file with a space after its colons is taken to have one after its commas.
    fn is_spaced(&self) -> bool {
        self.colon.ends_with(' ')
    }
}

impl<'a> Lines<'a> {
    fn of(
        text: &'a str,
        root: &Object<'_>,
        object: &Object<'_>,
        depth: usize,
    ) -> Option<Lines<'a>> {
        let file_indent = match root.properties.first() {
            Some(first) => indent_of(text, first),
            None => Some(DEFAULT_INDENT),
        };
        let member_indent = match object.properties.last() {
            Some(last) => indent_of(text, last)?.to_owned(),
            None => file_indent?.repeat(depth + 1),
        };
        let indent = file_indent.unwrap_or(DEFAULT_INDENT);
        let newline = newline_of(text);
        Some(Lines {
            indent,
            before_member: format!("{newline}{member_indent}"),
            before_closing_brace: format!("{newline}{}", indent.repeat(depth)),
        })
    }
}

/// `None` if the member does not start a line.
fn indent_of<'a>(text: &'a str, member: &ObjectProp<'_>) -> Option<&'a str> {
    let (_, indent) = space_before(text, member).rsplit_once('\n')?;
    Some(indent)
}

fn space_before<'a>(text: &'a str, member: &ObjectProp<'_>) -> &'a str {
    let before = &text[..member.start()];
    &before[before.trim_end().len()..]
}

fn pretty(value: &Value, indent: &str) -> Result<String> {
    let mut bytes = Vec::new();
    let formatter = PrettyFormatter::with_indent(indent.as_bytes());
    value.serialize(&mut Serializer::with_formatter(&mut bytes, formatter))?;
    Ok(String::from_utf8(bytes)?)
}
