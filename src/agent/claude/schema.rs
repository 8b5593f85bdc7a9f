//! What makes Claude Code ignore a settings file.

use super::facts::{FACTS, Shape};
use super::hooks;
use serde_json::{Map, Value};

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
}

/// Strict JSON with an object at the top. A file with nothing in it is an empty object.
pub fn parse(text: &str) -> Result<Object, InvalidSettings> {
    if text.trim().is_empty() {
        return Ok(Object::new());
    }
    match serde_json::from_str(text) {
        Ok(Value::Object(object)) => Ok(object),
        Ok(_) => Err(InvalidSettings::whole("it holds no JSON object")),
        Err(error) => Err(syntax_error(text, &error)),
    }
}

fn syntax_error(text: &str, error: &serde_json::Error) -> InvalidSettings {
    let line = error.line();
    let column = error.column();
    let message = error.to_string();
    let cause = if starts_comment(text, line, column) {
        "a comment"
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
fn starts_comment(text: &str, line: usize, column: usize) -> bool {
    text.lines()
        .nth(line.saturating_sub(1))
        .and_then(|line| line.get(column.saturating_sub(1)..))
        .is_some_and(|rest| rest.starts_with("//") || rest.starts_with("/*"))
}

/// Every known setting whose value Claude Code refuses. `text` is what `object` was parsed from.
pub fn flaws(object: &Object, text: &str) -> Vec<InvalidSettings> {
    let mut flaws = Vec::new();
    for (dotted_keys, shape) in &FACTS.settings {
        let mut keys: Vec<&str> = dotted_keys.split('.').collect();
        let Some(mismatch) = lookup(object, &keys).and_then(|value| mismatch(shape, value)) else {
            continue;
        };
        keys.extend(mismatch.inner_key);
        let setting = keys.join(".");
        let wanted = describe(mismatch.wanted);
        let line = line_of(text, &keys);
        let cause = match line {
            Some(line) => format!("{setting} at line {line} must be {wanted}"),
            None => format!("{setting} must be {wanted}"),
        };
        let field = Some(keys[0].to_owned());
        flaws.push(InvalidSettings { cause, line, field });
    }
    flaws.extend(hook_flaw(object, text));
    flaws
}

fn hook_flaw(object: &Object, text: &str) -> Option<InvalidSettings> {
    let events = object.get("hooks").unwrap_or(&Value::Null);
    let is_list_of_hooks = events
        .as_array()
        .is_some_and(|items| items.iter().any(Value::is_object));
    let (place, fault) = if is_list_of_hooks {
        (
            "hooks".to_owned(),
            "must be an object, with a key for each event",
        )
    } else if let Some(place) = hooks::guard_flaw(events) {
        (place, "is a malformed hook that could refuse a tool call")
    } else {
        (hooks::stray_guard(object)?, "belongs directly in hooks")
    };
    let keys: Vec<&str> = place
        .split('.')
        .filter(|key| key.parse::<usize>().is_err())
        .collect();
    let line = line_of(text, &keys);
    let cause = match line {
        Some(line) => format!("{place} at line {line} {fault}"),
        None => format!("{place} {fault}"),
    };
    let field = place.split('.').next().map(str::to_owned);
    Some(InvalidSettings { cause, line, field })
}

pub fn has_shape(shape: &Shape, value: &Value) -> bool {
    mismatch(shape, value).is_none()
}

struct Mismatch<'a> {
    /// The key at fault, in an object whose values must all have one shape.
    inner_key: Option<&'a str>,
    wanted: &'a Shape,
}

fn mismatch<'a>(shape: &'a Shape, value: &'a Value) -> Option<Mismatch<'a>> {
    if !fits(shape, value) {
        return Some(Mismatch {
            inner_key: None,
            wanted: shape,
        });
    }
    let Shape::Each(inner_shape) = shape else {
        return None;
    };
    for (key, inner_value) in value.as_object()? {
        if let Some(inner) = mismatch(inner_shape, inner_value) {
            return Some(Mismatch {
                inner_key: Some(key),
                wanted: inner.wanted,
            });
        }
    }
    None
}

/// Whether the value itself has the shape. What it holds is not looked at.
fn fits(shape: &Shape, value: &Value) -> bool {
    match shape {
        Shape::Text => value.is_string(),
        Shape::Boolean => value.is_boolean(),
        Shape::Switch => value.is_boolean() || value.is_array(),
        Shape::SwitchOrObject => value.is_boolean() || value.is_object(),
        Shape::List => value.is_array(),
        Shape::Texts => value
            .as_array()
            .is_some_and(|items| items.iter().all(Value::is_string)),
        Shape::Url => value.as_str().is_some_and(has_scheme),
        Shape::Number => value.is_number(),
        Shape::AboveZero => value.as_f64().is_some_and(|n| n > 0.0),
        Shape::Object | Shape::Each(_) => value.is_object(),
        Shape::Positive => value.as_f64().is_some_and(|n| n >= 1.0 && n.fract() == 0.0),
        Shape::Fraction => value.as_f64().is_some_and(|n| n > 0.0 && n <= 1.0),
        Shape::OneOf(choices) => choices.iter().any(|choice| value == choice),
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
