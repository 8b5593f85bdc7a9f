//! Builds a `Yaml` in which the last duplicate key wins, `<<` merges and tags are ignored.
//!
//! serde_yaml's own `Value` refuses duplicate keys, and expands aliases without a bound.

use super::{Error, Fields, Flaw, Limit, MAX_DEPTH, MAX_EXPANDED_BYTES, Yaml, dialect};
use serde::de::{self, DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};
use std::cell::Cell;
use std::fmt;

/// What each value counts towards `MAX_EXPANDED_BYTES`, besides its text.
const BYTES_PER_VALUE: usize = 16;

pub fn read(source: &str) -> Result<Yaml, Error> {
    let progress = Progress::default();
    let reader = Reader {
        depth: 0,
        progress: &progress,
    };
    let value = reader.deserialize(serde_yaml::Deserializer::from_str(source));
    value.map_err(|error| match progress.passed_limit.get() {
        Some(limit) => Error::Limit(limit),
        None => classify(&error),
    })
}

/// serde_yaml gives the kind of an error only in its message.
pub fn classify(error: &serde_yaml::Error) -> Error {
    let report = error.to_string();
    if report.contains("repetition limit") {
        return Error::Limit(Limit::Aliases);
    }
    let message = report.split(" at line ").next().unwrap_or_default();
    let flaw = Flaw {
        message: message.to_owned(),
        line: error.location().map_or(1, |location| location.line()),
    };
    if message.contains("anchor") {
        Error::UnknownAnchor(flaw)
    } else {
        Error::Syntax(flaw)
    }
}

/// Shared by the readers of all values of one text.
#[derive(Default)]
struct Progress {
    expanded_bytes: Cell<usize>,
    /// Kept here because serde's errors carry only text.
    passed_limit: Cell<Option<Limit>>,
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    depth: usize,
    progress: &'a Progress,
}

impl Reader<'_> {
    fn nested(self) -> Self {
        Reader {
            depth: self.depth + 1,
            ..self
        }
    }

    fn count(self, bytes: usize) {
        self.progress.expanded_bytes.update(|total| total + bytes);
    }

    fn passed_limit(self) -> Option<Limit> {
        if self.depth > MAX_DEPTH {
            Some(Limit::Depth)
        } else if self.progress.expanded_bytes.get() > MAX_EXPANDED_BYTES {
            Some(Limit::Aliases)
        } else {
            None
        }
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Yaml;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Yaml, D::Error> {
        self.count(BYTES_PER_VALUE);
        if let Some(limit) = self.passed_limit() {
            self.progress.passed_limit.set(Some(limit));
            return Err(de::Error::custom("over a limit"));
        }
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_numbers {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E>(self, value: $type) -> Result<Yaml, E> {
            Ok(Yaml::Number(value as f64))
        }
    )*};
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Yaml;

    visit_numbers!(visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64);

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Yaml, E> {
        Ok(Yaml::Null)
    }

    fn visit_none<E>(self) -> Result<Yaml, E> {
        Ok(Yaml::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Yaml, E> {
        Ok(Yaml::Bool(value))
    }

    fn visit_str<E>(self, text: &str) -> Result<Yaml, E> {
        self.count(text.len());
        Ok(Yaml::Text(dialect::undisguise(text)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Yaml, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(self.nested())? {
            items.push(item);
        }
        Ok(Yaml::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Yaml, A::Error> {
        let mut fields = Fields::new();
        while let Some((key, value)) = access.next_entry_seed(self.nested(), self.nested())? {
            let key = key.text();
            if key == "<<" && matches!(value, Yaml::Map(_) | Yaml::List(_)) {
                merge(&mut fields, value);
            } else {
                fields.insert(key.into_owned(), value);
            }
        }
        Ok(Yaml::Map(fields))
    }

    /// serde_yaml hands over `!tag value` as an enum's variant.
    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<Yaml, A::Error> {
        let (_tag, value) = access.variant::<String>()?;
        value.newtype_variant_seed(self)
    }
}

/// Adds the fields of a map, or of a list of maps, that are not there yet.
fn merge(fields: &mut Fields, from: Yaml) {
    match from {
        Yaml::Map(more) => {
            for (key, value) in more {
                fields.entry(key).or_insert(value);
            }
        }
        Yaml::List(maps) => {
            for map in maps {
                merge(fields, map);
            }
        }
        _ => {}
    }
}
