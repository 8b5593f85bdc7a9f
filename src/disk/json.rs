//! Finds its way through JSON text without building its values, which take up to forty times the
//! memory of their text. It accepts all that JavaScript's `JSON.parse` does.

use regex::{Captures, Regex};
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};
use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

/// Nothing that lies deeper is ever asked for, and it could overflow the stack.
const MAX_DEPTH: usize = 64;

const STRING: &str = r#""(?:[^"\\]|\\.)*""#;

// In each of these, group 1 is what is sought. The rest is matched only to step over it.
static COMMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"{STRING}|(//[^\r\n]*|/\*(?s:.*?)\*/)")));
static TRAILING_COMMA: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"{STRING}|[\[{{]\s*,|(,)\s*[\]}}]")));
static LONE_SURROGATE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\\u(?i:d[89ab]..)\\u(?i:d[c-f]..)|(\\u(?i:d[89a-f]..))|\\."));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// One value in a text that is known to be JSON.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    pub text: &'a str,
    /// Where it starts in the whole text.
    pub start: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    pub key: Node<'a>,
    pub value: Node<'a>,
}

impl<'a> Member<'a> {
    pub fn name(self) -> Cow<'a, str> {
        self.key.as_str().unwrap_or_default()
    }
}

impl<'a> Node<'a> {
    pub const EMPTY_OBJECT: Node<'static> = Node {
        text: "{}",
        start: 0,
    };

    pub fn parse(text: &'a str) -> serde_json::Result<Node<'a>> {
        let raw: &RawValue = serde_json::from_str(text)?;
        Ok(Node {
            text: raw.get(),
            start: text.len() - text.trim_start().len(),
        })
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_object(self) -> bool {
        self.text.starts_with('{')
    }

    pub fn is_list(self) -> bool {
        self.text.starts_with('[')
    }

    /// None, unless it is a list.
    pub fn items(self) -> impl Iterator<Item = Node<'a>> {
        self.children('[')
    }

    /// None, unless it is an object.
    pub fn members(self) -> impl Iterator<Item = Member<'a>> {
        let mut children = self.children('{');
        std::iter::from_fn(move || {
            let key = children.next()?;
            let value = children.next()?;
            Some(Member { key, value })
        })
    }

    /// The last member of this name, or in a list the item at this place.
    pub fn get(self, name: &str) -> Option<Node<'a>> {
        if self.is_list() {
            return self.items().nth(name.parse().ok()?);
        }
        let named = self.members().filter(|member| member.name() == name);
        Some(named.last()?.value)
    }

    /// Half of a surrogate pair becomes U+FFFD.
    pub fn as_str(self) -> Option<Cow<'a, str>> {
        let inside = self.text.strip_prefix('"')?.strip_suffix('"')?;
        if !inside.contains('\\') {
            return Some(inside.into());
        }
        if let Ok(text) = serde_json::from_str::<String>(self.text) {
            return Some(text.into());
        }
        let mended = LONE_SURROGATE.replace_all(self.text, |found: &Captures<'_>| {
            let escape = found.get(1).map_or(&found[0], |_| r"\ufffd");
            escape.to_owned()
        });
        serde_json::from_str::<String>(&mended).ok().map(Cow::Owned)
    }

    /// A number such as `1e400` becomes null. JavaScript reads it as infinity, which Claude Code
    /// does not take for a number either.
    pub fn to_value(self) -> Value {
        self.value_at_depth(0)
    }

    fn value_at_depth(self, depth: usize) -> Value {
        if let Ok(value) = serde_json::from_str(self.text) {
            return value;
        }
        if depth == MAX_DEPTH {
            return Value::Null;
        }
        let inner = |node: Node<'_>| node.value_at_depth(depth + 1);
        if self.is_object() {
            let members = self.members();
            return members.map(|it| (it.name(), inner(it.value))).collect();
        }
        if self.is_list() {
            return self.items().map(inner).collect();
        }
        self.as_str().into()
    }

    /// The values between the brackets. A member's name counts as one.
    fn children(self, bracket: char) -> impl Iterator<Item = Node<'a>> {
        let end = self.range().end;
        let mut rest = self.text.strip_prefix(bracket).unwrap_or_default();
        std::iter::from_fn(move || {
            rest = rest.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
            let start = end - rest.len();
            let mut values = Deserializer::from_str(rest).into_iter::<IgnoredAny>();
            // The closing bracket is no value, and so ends it.
            values.next()?.ok()?;
            let (text, after) = rest.split_at(values.byte_offset());
            rest = after;
            Some(Node { text, start })
        })
    }
}

/// The text with spaces in place of its comments, so that all else stays where it is.
pub fn without_comments(text: &str) -> String {
    blank_out(text, &COMMENT)
}

/// The same for trailing commas, in a text without comments.
pub fn without_trailing_commas(text: &str) -> String {
    blank_out(text, &TRAILING_COMMA)
}

fn blank_out(text: &str, pattern: &Regex) -> String {
    let mut plain = String::with_capacity(text.len());
    for found in pattern.captures_iter(text).filter_map(|it| it.get(1)) {
        plain.push_str(&text[plain.len()..found.start()]);
        let bytes = found.as_str().bytes();
        plain.extend(bytes.map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
    }
    plain.push_str(&text[plain.len()..]);
    plain
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn what_only_javascript_reads_costs_no_other_value() {
        let text = r#" {"a": [1e400, "\ud83d \ud83d\ude00 \\ud83d"], "\udc00": {"b": 2}}"#;
        let expected = json!({"a": [null, "\u{fffd} 😀 \\ud83d"], "\u{fffd}": {"b": 2}});
        assert_eq!(Node::parse(text).unwrap().to_value(), expected);
        let deep = format!("[1, {}{}]", "[".repeat(10_000), "]".repeat(10_000));
        assert_eq!(Node::parse(&deep).unwrap().to_value()[0], 1);
    }

    #[test]
    fn comments_and_trailing_commas_become_spaces_outside_strings() {
        let plain = |text| without_trailing_commas(&without_comments(text));
        assert_eq!(plain("[\"//,]\", /*é\n*/]"), "[\"//,]\"      \n  ]");
        assert_eq!(plain("[,] // a"), "[,]     ");
    }
}
