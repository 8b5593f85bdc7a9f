//! What makes Claude Code ignore a settings file.

use super::facts::{FACTS, Shape};
use super::hooks;
use crate::disk::json::Node;
use indexmap::IndexMap;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

pub type Object = Map<String, Value>;

/// Why a file cannot be used. It never quotes a value, because settings hold secrets.
#[derive(Clone, Debug, PartialEq)]
pub struct InvalidSettings {
    /// The parser's message, with the place in the file.
    pub cause: String,
    pub line: Option<usize>,
    /// The top-level key at fault, if the file is JSON at all.
    pub field: Option<String>,
}

impl InvalidSettings {
    /// A fault of the file as a whole, at no particular line.
    pub fn whole(cause: impl ToString) -> InvalidSettings {
        InvalidSettings {
            cause: cause.to_string(),
            line: None,
            field: None,
        }
    }

    /// What is wrong at a dotted `place`, to which `keys` lead in `text`.
    fn at(place: &str, keys: &[&str], text: &str, fault: &str) -> InvalidSettings {
        let line = line_of(text, keys);
        let cause = match line {
            Some(line) => format!("{place} at line {line} {fault}"),
            None => format!("{place} {fault}"),
        };
        let field = place.split('.').next().map(str::to_owned);
        InvalidSettings { cause, line, field }
    }
}

/// Strict JSON with an object at the top. A file with nothing in it is an empty object.
pub fn parse(text: &str) -> Result<Node<'_>, InvalidSettings> {
    if text.trim().is_empty() {
        return Ok(Node::EMPTY_OBJECT);
    }
    match Node::parse(text) {
        Ok(root) if root.is_object() => Ok(root),
        Ok(_) => Err(InvalidSettings::whole("it holds no JSON object")),
        Err(error) => Err(syntax_error(text, &error)),
    }
}

fn syntax_error(text: &str, error: &serde_json::Error) -> InvalidSettings {
    let line = error.line();
    let column = error.column();
    let message = error.to_string();
    let (before, rest) = split_at_place(text, line, column).unwrap_or_default();
    let cause = if rest.starts_with("//") || rest.starts_with("/*") {
        "a comment"
    } else if before.trim_end().ends_with(',') && rest.starts_with([']', '}']) {
        "trailing comma"
    } else {
        // serde_json offers its message only with the place appended.
        message.split(" at line ").next().unwrap_or_default()
    };
    InvalidSettings {
        cause: format!("{cause} at line {line}, column {column}"),
        line: Some(line),
        field: None,
    }
}

/// `line` and `column` count from 1.
fn split_at_place(text: &str, line: usize, column: usize) -> Option<(&str, &str)> {
    let above = text.split_inclusive('\n').take(line.checked_sub(1)?);
    let line_start: usize = above.map(str::len).sum();
    text.split_at_checked(line_start + column.checked_sub(1)?)
}

/// Every known setting whose value Claude Code refuses. `text` is what `root` was parsed from.
pub fn flaws(root: Node<'_>, text: &str) -> Vec<InvalidSettings> {
    let mut flaws = Vec::new();
    add_flaws(root, "", text, &mut flaws);
    flaws.extend(hook_flaw(root, text));
    flaws
}

/// `prefix` is the dotted path of `map`, with a dot at its end.
fn add_flaws(map: Node<'_>, prefix: &str, text: &str, flaws: &mut Vec<InvalidSettings>) {
    // Of duplicate keys the last one counts.
    let mut known = BTreeMap::new();
    for member in map.members().filter(|member| !member.name().contains('.')) {
        let dotted_keys = format!("{prefix}{}", member.name());
        if let Some(shape) = FACTS.settings.get(&dotted_keys) {
            known.insert(dotted_keys, (shape, member.value));
        }
    }
    for (dotted_keys, (shape, value)) in known {
        let Some((wanted, inner_key)) = mismatch(shape, value) else {
            add_flaws(value, &format!("{dotted_keys}."), text, flaws);
            continue;
        };
        let mut keys: Vec<&str> = dotted_keys.split('.').collect();
        keys.extend(inner_key.as_deref());
        let fault = format!("must be {}", describe(wanted));
        flaws.push(InvalidSettings::at(&keys.join("."), &keys, text, &fault));
    }
}

fn hook_flaw(root: Node<'_>, text: &str) -> Option<InvalidSettings> {
    let object = &hooks::settings_with_hooks(root);
    let events = object.get("hooks").unwrap_or(&Value::Null);
    let mut items = events.as_array().into_iter().flatten();
    let (place, fault) = if items.any(Value::is_object) {
        let fault = "must be an object, with a key for each event";
        ("hooks".to_owned(), fault)
    } else if let Some(place) = hooks::guard_flaw(events) {
        (place, "is a malformed hook that could refuse a tool call")
    } else {
        (hooks::stray_guard(object)?, "belongs directly in hooks")
    };
    let is_key = |part: &&str| part.parse::<usize>().is_err();
    let keys: Vec<&str> = place.split('.').filter(is_key).collect();
    Some(InvalidSettings::at(&place, &keys, text, fault))
}

pub fn has_shape(shape: &Shape, value: &Value) -> bool {
    Node::parse(&value.to_string()).is_ok_and(|node| mismatch(shape, node).is_none())
}

/// The shape that `value` lacks. In an object whose values must all have one shape, it comes with
/// the key at fault.
fn mismatch<'a>(shape: &'a Shape, value: Node<'_>) -> Option<(&'a Shape, Option<String>)> {
    if !fits(shape, value) {
        return Some((shape, None));
    }
    let Shape::Each(inner_shape) = shape else {
        return None;
    };
    let mut at_fault = IndexMap::new();
    for member in value.members() {
        match mismatch(inner_shape, member.value) {
            Some((wanted, _)) => at_fault.insert(member.name(), wanted),
            // Of duplicate keys the last one counts.
            None => at_fault.swap_remove(&member.name()),
        };
    }
    let (key, wanted) = at_fault.into_iter().next()?;
    Some((wanted, Some(key.into_owned())))
}

/// Whether the value itself has the shape. The values of an object are not looked at.
fn fits(shape: &Shape, value: Node<'_>) -> bool {
    let is_boolean = matches!(value.text, "true" | "false");
    let text = value.as_str();
    let number = value.text.parse::<f64>().ok().filter(|n| n.is_finite());
    match shape {
        Shape::Text => text.is_some(),
        Shape::Boolean => is_boolean,
        Shape::Switch => is_boolean || value.is_list(),
        Shape::SwitchOrObject => is_boolean || value.is_object(),
        Shape::List => value.is_list(),
        Shape::Texts => value.is_list() && value.items().all(|item| item.as_str().is_some()),
        Shape::Url => text.is_some_and(|url| has_scheme(&url)),
        Shape::Number => number.is_some(),
        Shape::AboveZero => number.is_some_and(|n| n > 0.0),
        Shape::Object | Shape::Each(_) => value.is_object(),
        Shape::Positive => number.is_some_and(|n| n >= 1.0 && n.fract() == 0.0),
        Shape::Fraction => number.is_some_and(|n| n > 0.0 && n <= 1.0),
        Shape::OneOf(choices) => text.is_some_and(|text| choices.iter().any(|it| *it == text)),
        Shape::Having(keys) => keys.iter().all(|key| value.get(key).is_some()),
    }
}

fn has_scheme(url: &str) -> bool {
    let is_scheme_letter = |letter: char| letter.is_ascii_alphanumeric() || "+-.".contains(letter);
    url.trim()
        .split_once(':')
        .is_some_and(|(scheme, _)| !scheme.is_empty() && scheme.chars().all(is_scheme_letter))
}

fn describe(shape: &Shape) -> String {
    match shape {
        Shape::Text => "a string".to_owned(),
        Shape::Boolean | Shape::Switch => "true or false".to_owned(),
        Shape::SwitchOrObject => "true, false or an object".to_owned(),
        Shape::List => "a list".to_owned(),
        Shape::Texts => "a list of strings".to_owned(),
        Shape::Url => "a URL".to_owned(),
        Shape::Number => "a number".to_owned(),
        Shape::AboveZero => "a number above 0".to_owned(),
        Shape::Object | Shape::Each(_) => "an object".to_owned(),
        Shape::Positive => "a whole number above 0".to_owned(),
        Shape::Fraction => "a number above 0 and at most 1".to_owned(),
        Shape::OneOf(choices) => format!("one of {}", choices.join(", ")),
        Shape::Having(keys) => format!("an object with {}", keys.join(" and ")),
    }
}

/// The value of a nested key. In a list, the key is the place of an item.
pub fn lookup<'a>(object: &'a Object, keys: &[&str]) -> Option<&'a Value> {
    let (first, rest) = keys.split_first()?;
    let mut value = object.get(*first)?;
    for key in rest {
        value = match value {
            Value::Array(items) => items.get(key.parse::<usize>().ok()?)?,
            _ => value.get(key)?,
        };
    }
    Some(value)
}

/// The line on which a nested key is written.
pub fn line_of(text: &str, keys: &[&str]) -> Option<usize> {
    let mut offset = 0;
    for key in keys {
        let quoted = Value::from(*key).to_string();
        offset += text[offset..].find(&quoted)?;
    }
    Some(text[..offset].matches('\n').count() + 1)
}

/// Sets or removes a nested key, creating the maps on the way.
pub fn assign(object: &mut Object, keys: &[&str], value: Option<Value>) {
    let Some((&key, inner_keys)) = keys.split_first() else {
        return;
    };
    if inner_keys.is_empty() {
        match value {
            Some(value) => object.insert(key.to_owned(), value),
            // Keeping the order would make thousands of removals quadratic.
            None => object.swap_remove(key),
        };
        return;
    }
    let inner = object.entry(key).or_insert_with(|| Object::new().into());
    if let Value::Object(inner) = inner {
        assign(inner, inner_keys, value);
    } else if let Ok(place) = inner_keys[0].parse::<usize>()
        && let Some(Value::Object(item)) = inner.get_mut(place)
    {
        assign(item, &inner_keys[1..], value);
    }
}
