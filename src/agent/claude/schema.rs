//! What makes Claude Code ignore a settings file.

use super::facts::FACTS;
use serde::Deserialize;
use serde_json::{Map, Value};

pub type Object = Map<String, Value>;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    Text,
    Boolean,
    Object,
    List,
    Positive,
    Fraction,
    /// A boolean or a list.
    Switch,
    OneOf(Vec<String>),
    /// An object in which each value has this shape.
    Each(Box<Shape>),
    /// An object with these keys.
    Having(Vec<String>),
}

/// Why a file cannot be used. It never quotes a value, because settings hold secrets.
#[derive(Clone, Debug, PartialEq)]
pub struct InvalidSettings {
    pub cause: String,
    pub line: Option<usize>,
    /// The top-level key at fault, if the file is JSON at all.
    pub field: Option<String>,
}

impl InvalidSettings {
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
        Err(error) => {
            let (line, column, message) = (error.line(), error.column(), error.to_string());
            let found = text
                .lines()
                .nth(line.saturating_sub(1))
                .and_then(|line| line.get(column.saturating_sub(1)..));
            let cause = match found {
                Some(rest) if rest.starts_with("//") || rest.starts_with("/*") => "a comment",
                _ => message.split(" at line ").next().unwrap_or_default(),
            };
            Err(InvalidSettings {
                cause: format!("{cause} at line {line}, column {column}"),
                line: Some(line),
                field: None,
            })
        }
    }
}

/// Every known setting whose value Claude Code refuses.
pub fn flaws(object: &Object, text: &str) -> Vec<InvalidSettings> {
    let flaw = |(path, shape): (&String, &Shape)| {
        let mut keys = path.split('.');
        let field = keys.next()?;
        let (inner, wanted) =
            shape.refuses(keys.try_fold(object.get(field)?, |value, key| value.get(key))?)?;
        let mut keys: Vec<&str> = path.split('.').collect();
        keys.extend(inner);
        let line = line_of(text, &keys);
        let place = line
            .map(|line| format!(" at line {line}"))
            .unwrap_or_default();
        Some(InvalidSettings {
            cause: format!("{}{place} must be {wanted}", keys.join(".")),
            line,
            field: Some(field.to_owned()),
        })
    };
    FACTS.settings.iter().filter_map(flaw).collect()
}

/// The line on which a nested key is written.
pub fn line_of(text: &str, keys: &[&str]) -> Option<usize> {
    let offset = keys.iter().try_fold(0, |from, key| {
        Some(from + text[from..].find(&Value::from(*key).to_string())?)
    })?;
    Some(text[..offset].matches('\n').count() + 1)
}

/// Sets or removes a nested key, creating the maps on the way.
pub fn assign(object: &mut Object, keys: &[&str], value: Option<Value>) {
    match (keys, value) {
        ([], _) => {}
        ([key], Some(value)) => drop(object.insert((*key).to_owned(), value)),
        ([key], None) => drop(object.shift_remove(*key)),
        ([map, rest @ ..], value) => {
            if let Value::Object(inner) = object.entry(*map).or_insert_with(|| Object::new().into())
            {
                assign(inner, rest, value);
            }
        }
    }
}

impl Shape {
    /// The inner key at fault, if any, and what was wanted.
    fn refuses<'a>(&self, value: &'a Value) -> Option<(Option<&'a str>, String)> {
        let number = value.as_f64().unwrap_or(f64::NAN);
        let (fits, wanted) = match self {
            Shape::Text => (value.is_string(), "a string".to_owned()),
            Shape::Boolean => (value.is_boolean(), "true or false".to_owned()),
            Shape::Switch => (
                value.is_boolean() || value.is_array(),
                "true or false".to_owned(),
            ),
            Shape::List => (value.is_array(), "a list".to_owned()),
            Shape::Positive => (
                number >= 1.0 && number.fract() == 0.0,
                "a whole number above 0".to_owned(),
            ),
            Shape::Fraction => (
                number > 0.0 && number <= 1.0,
                "a number above 0 and at most 1".to_owned(),
            ),
            Shape::OneOf(choices) => (
                choices.iter().any(|choice| value == choice),
                format!("one of {}", choices.join(", ")),
            ),
            Shape::Having(keys) => (
                keys.iter().all(|key| value.get(key).is_some()),
                format!("an object with {}", keys.join(" and ")),
            ),
            Shape::Each(shape) if value.is_object() => {
                return value
                    .as_object()?
                    .iter()
                    .find_map(|(key, value)| Some((Some(key.as_str()), shape.refuses(value)?.1)));
            }
            Shape::Object | Shape::Each(_) => (value.is_object(), "an object".to_owned()),
        };
        (!fits).then_some((None, wanted))
    }
}
