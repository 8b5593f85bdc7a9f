//! YAML as Claude Code's parser reads it. The only module that knows serde_yaml.

use indexmap::IndexMap;
use regex::{Captures, Regex};
use serde::de::{self, DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};
use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;
use std::sync::LazyLock;

const MAX_BYTES: usize = 64 << 10;
const MAX_DEPTH: usize = 64;
const MAX_ALIASES: usize = 100;
/// What aliases may expand to. Each value counts its bytes and 16 more.
const MAX_EXPANDED: usize = 4 << 20;
const TOO_DEEP: &str = "its frontmatter is nested deeper than the limit of 64";
const TOO_MANY_ALIASES: &str =
    "its frontmatter has more than the limit of 100 aliases, or they expand past 4 MB";

/// libyaml refuses control characters and takes some others for line ends, where Claude Code sees
/// plain text. They cross the parser in this private-use plane.
const STAND_IN: u32 = 0x10_0000;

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
    /// `line` counts from 1, within the text that was parsed.
    Syntax {
        message: String,
        line: usize,
    },
    Limit(&'static str),
}

impl Yaml {
    /// JavaScript's `String(value)`, except that null is empty.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Yaml::Null => "".into(),
            Yaml::Bool(value) => value.to_string().into(),
            Yaml::Number(value) => ryu_js::Buffer::new().format(*value).to_owned().into(),
            Yaml::Text(text) => text.into(),
            Yaml::List(items) => items
                .iter()
                .map(Yaml::text)
                .collect::<Vec<_>>()
                .join(",")
                .into(),
            Yaml::Map(_) => "[object Object]".into(),
        }
    }

    pub fn scalar(&self) -> Option<Cow<'_, str>> {
        matches!(self, Yaml::Bool(_) | Yaml::Number(_) | Yaml::Text(_)).then(|| self.text())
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

pub fn parse(source: &str) -> Result<Yaml, Error> {
    check_limits(source)?;
    let source: String = source.chars().map(stand_in).collect();
    let value = read(&source).or_else(|error| read(&join_surrogates(&source).ok_or(error)?))?;
    match unindented_continuation(&source) {
        Some(line) => Err(Error::Syntax {
            message: "a quoted or bracketed value goes on without an indent".into(),
            line,
        }),
        None => Ok(value),
    }
}

fn read(source: &str) -> Result<Yaml, Error> {
    let (spent, limit) = (Cell::new(0), Cell::new(None));
    let reader = Reader {
        depth: 0,
        spent: &spent,
        limit: &limit,
    };
    reader
        .deserialize(serde_yaml::Deserializer::from_str(source))
        .map_err(|error| {
            let (message, line) = (
                error.to_string(),
                error.location().map_or(1, |at| at.line()),
            );
            match limit.get().or(message
                .contains("repetition limit")
                .then_some(TOO_MANY_ALIASES))
            {
                Some(limit) => Error::Limit(limit),
                None => Error::Syntax {
                    message: message.split(" at line ").next().unwrap_or_default().into(),
                    line,
                },
            }
        })
}

/// Refuses, before the parser sees it, what would make the parser slow.
fn check_limits(source: &str) -> Result<(), Error> {
    if source.len() > MAX_BYTES {
        return Err(Error::Limit("its frontmatter is over the limit of 64 KB"));
    }
    let mut depth = 0_usize;
    for byte in source.bytes() {
        match byte {
            b'[' | b'{' if depth == MAX_DEPTH => return Err(Error::Limit(TOO_DEEP)),
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    let marked = |mark: char| {
        let words = source.split(|c: char| c.is_whitespace() || "[]{},".contains(c));
        words
            .filter_map(move |word| word.strip_prefix(mark))
            .filter(|name| !name.is_empty())
    };
    let anchors: std::collections::HashSet<&str> = marked('&').collect();
    if marked('*').filter(|name| anchors.contains(name)).count() > MAX_ALIASES {
        return Err(Error::Limit(TOO_MANY_ALIASES));
    }
    Ok(())
}

fn stand_in(c: char) -> char {
    let awkward = (c.is_control() && !"\n\r\t".contains(c))
        || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}');
    if awkward {
        char::from_u32(STAND_IN + c as u32).unwrap_or(c)
    } else {
        c
    }
}

fn original(c: char) -> char {
    let restored = (c as u32).checked_sub(STAND_IN).and_then(char::from_u32);
    restored
        .filter(|restored| stand_in(*restored) == c)
        .unwrap_or(c)
}

/// Rewrites JSON's `\ud83d\ude00`, which libyaml refuses, as one escape.
fn join_surrogates(source: &str) -> Option<String> {
    static PAIR: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\\u([dD][89abAB][0-9a-fA-F]{2})\\u([dD][c-fC-F][0-9a-fA-F]{2})")
            .expect("valid")
    });
    let join = |pair: &Captures<'_>| {
        String::from_utf16_lossy(
            &[1, 2].map(|half| u16::from_str_radix(&pair[half], 16).unwrap_or(0)),
        )
    };
    source
        .contains("\\u")
        .then(|| PAIR.replace_all(source, join).into_owned())
}

/// libyaml lets a quoted or bracketed value go on at column 0. YAML 1.2 does not.
fn unindented_continuation(source: &str) -> Option<usize> {
    let lines: Vec<&str> = source.lines().collect();
    let continues = |line: &&&str| line.is_empty() || line.starts_with([' ', '\t', ']', '}', '#']);
    lines.iter().enumerate().find_map(|(at, line)| {
        let (key, value) = line.split_once(": ")?;
        let value = value.trim();
        let closer = match value
            .chars()
            .next()
            .filter(|_| key.starts_with(char::is_alphanumeric))?
        {
            quote @ ('"' | '\'') => quote,
            '[' => ']',
            '{' => '}',
            _ => return None,
        };
        if value.len() > 1 && value.ends_with(closer) {
            return None;
        }
        let end = at + 1 + lines[at + 1..].iter().take_while(continues).count();
        let alone = read(&lines[at..end].join("\n"));
        matches!(alone, Err(Error::Syntax { message, .. }) if !message.contains("anchor"))
            .then_some(end + 1)
    })
}

/// Builds a value in which the last duplicate key wins, `<<` merges and tags are ignored.
#[derive(Clone, Copy)]
struct Reader<'a> {
    depth: usize,
    spent: &'a Cell<usize>,
    limit: &'a Cell<Option<&'static str>>,
}

impl Reader<'_> {
    fn inner(self) -> Self {
        Reader {
            depth: self.depth + 1,
            ..self
        }
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Yaml;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Yaml, D::Error> {
        self.spent.set(self.spent.get() + 16);
        if self.depth > MAX_DEPTH || self.spent.get() > MAX_EXPANDED {
            self.limit.set(Some(if self.depth > MAX_DEPTH {
                TOO_DEEP
            } else {
                TOO_MANY_ALIASES
            }));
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
        self.spent.set(self.spent.get() + text.len());
        Ok(Yaml::Text(text.chars().map(original).collect()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Yaml, A::Error> {
        std::iter::from_fn(|| items.next_element_seed(self.inner()).transpose())
            .collect::<Result<_, _>>()
            .map(Yaml::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Yaml, A::Error> {
        let mut fields = Fields::new();
        while let Some((key, value)) = entries.next_entry_seed(self.inner(), self.inner())? {
            match (key.text(), value) {
                (key, value @ (Yaml::Map(_) | Yaml::List(_))) if key == "<<" => {
                    merge(&mut fields, value)
                }
                (key, value) => drop(fields.insert(key.into_owned(), value)),
            }
        }
        Ok(Yaml::Map(fields))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<Yaml, A::Error> {
        tagged.variant::<String>()?.1.newtype_variant_seed(self)
    }
}

fn merge(fields: &mut Fields, from: Yaml) {
    match from {
        Yaml::Map(more) => {
            for (key, value) in more {
                fields.entry(key).or_insert(value);
            }
        }
        Yaml::List(maps) => maps.into_iter().for_each(|map| merge(fields, map)),
        _ => {}
    }
}
