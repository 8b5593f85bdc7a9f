//! Sets or removes one key in JSON text, and leaves every other byte as it is.

mod layout;

use super::{Dialect, Key};
use anyhow::{Result, bail, ensure};
use jsonc_parser::ast::{self, Object};
use jsonc_parser::common::Ranged;
use layout::Layout;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::ops::Range;

/// At a byte offset, `old` gave way to `new`. Neither holds more than the changed key and the
/// punctuation around it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    #[serde(rename = "at")]
    offset: usize,
    old: String,
    new: String,
}

impl Patch {
    pub fn inverse(&self) -> Patch {
        Patch {
            offset: self.offset,
            old: self.new.clone(),
            new: self.old.clone(),
        }
    }

    pub fn apply(&self, text: &mut String) -> Result<()> {
        let range = self.offset..self.offset + self.old.len();
        ensure!(
            text.get(range.clone()) == Some(self.old.as_str()),
            "the journal does not fit the file"
        );
        text.replace_range(range, &self.new);
        Ok(())
    }
}

/// Valid JSON with an object at the top, or nothing at all, and the patches made to it so far.
pub struct Splicer {
    pub text: String,
    pub patches: Vec<Patch>,
    dialect: Dialect,
}

impl Splicer {
    pub fn new(text: &str, dialect: Dialect) -> Splicer {
        Splicer {
            text: text.to_owned(),
            patches: Vec::new(),
            dialect,
        }
    }

    /// The maps that are missing are written with the key. To set `a.b.c` in `{"a": {}}`, it adds
    /// the member `"b": {"c": …}` to `a`.
    pub fn set(&mut self, key: &Key, value: &Value) -> Result<()> {
        if self.text.is_empty() {
            self.replace(0..0, "{}\n".to_owned());
        } else if self.text.trim().is_empty() {
            self.replace(0..0, "{}".to_owned());
        }
        let root = parse(&self.text)?;
        let (object, depth) = innermost_map(&root, &key.maps);
        let path = key.path();
        let name = path[depth];
        let mut value = value.clone();
        for inner_name in path[depth + 1..].iter().rev() {
            value = json!({ *inner_name: value });
        }

        let layout = Layout::of(&self.text, &root, object, depth);
        let (range, new) = match find_member(object, name) {
            Some(index) => {
                let old = &object.properties[index].value;
                (old.start()..old.end(), layout.value(&value)?)
            }
            None => {
                let member = layout.member(name, &value)?;
                self.insertion(object, depth, name, &member, &layout)
            }
        };
        self.replace(range, new);
        Ok(())
    }

    /// Where a new member goes, and its text with the punctuation that it needs.
    fn insertion(
        &self,
        object: &Object<'_>,
        depth: usize,
        name: &str,
        member: &str,
        layout: &Layout<'_>,
    ) -> (Range<usize>, String) {
        let members = &object.properties;
        let Some(last) = members.last() else {
            return (inside_braces(object), layout.as_only_member(member));
        };
        let gap = layout.after_comma();
        // The installer keeps the skills of a project's lock in order.
        let is_sorted = self.dialect == Dialect::ProjectLock && depth == 1;
        if is_sorted && let Some(next) = members.iter().find(|other| other.name.as_str() > name) {
            return (next.start()..next.start(), format!("{member},{gap}"));
        }
        (last.end()..last.end(), format!(",{gap}{member}"))
    }

    /// Removes every duplicate of the key. In settings, a map that this leaves empty goes too.
    pub fn remove(&mut self, key: &Key) -> Result<()> {
        while let Some(range) = self.next_removal(key)? {
            self.replace(range, String::new());
        }
        Ok(())
    }

    fn next_removal(&self, key: &Key) -> Result<Option<Range<usize>>> {
        if self.text.trim().is_empty() {
            return Ok(None);
        }
        let root = parse(&self.text)?;
        let (object, depth) = innermost_map(&root, &key.maps);
        if depth < key.maps.len() {
            return Ok(None);
        }
        let Some(index) = find_member(object, &key.name) else {
            return Ok(None);
        };
        // Removing a duplicate map would bring the one before it into force.
        if self.dialect == Dialect::Settings
            && object.properties.len() == 1
            && let [map] = key.maps.as_slice()
            && let Some(map_index) = find_unique_member(&root, map)
        {
            return Ok(Some(removal(&root, map_index)));
        }
        Ok(Some(removal(object, index)))
    }

    /// Only for a text that holds nothing of the user's any more: the patch keeps all of it.
    pub fn replace_all(&mut self, text: &str) {
        self.replace(0..self.text.len(), text.to_owned());
    }

    fn replace(&mut self, range: Range<usize>, new: String) {
        let offset = range.start;
        let old = self.text[range.clone()].to_owned();
        self.text.replace_range(range, &new);
        self.patches.push(Patch { offset, old, new });
    }
}

fn parse(text: &str) -> Result<Object<'_>> {
    // The parser's error could quote the file, so it is dropped.
    if let Ok(parsed) = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default())
        && let Some(ast::Value::Object(root)) = parsed.value
    {
        return Ok(root);
    }
    bail!("it holds no JSON object that can be edited")
}

/// The innermost of `maps` that is there, and its depth. The root has depth 0.
fn innermost_map<'a, 'text>(
    root: &'a Object<'text>,
    maps: &[String],
) -> (&'a Object<'text>, usize) {
    let mut object = root;
    for (depth, name) in maps.iter().enumerate() {
        let value = find_member(object, name).map(|index| &object.properties[index].value);
        match value {
            Some(ast::Value::Object(inner)) => object = inner,
            _ => return (object, depth),
        }
    }
    (object, maps.len())
}

/// Of duplicate keys the last one counts.
fn find_member(object: &Object<'_>, name: &str) -> Option<usize> {
    object
        .properties
        .iter()
        .rposition(|member| member.name.as_str() == name)
}

fn find_unique_member(object: &Object<'_>, name: &str) -> Option<usize> {
    let index = find_member(object, name)?;
    let earlier = &object.properties[..index];
    if earlier.iter().any(|member| member.name.as_str() == name) {
        return None;
    }
    Some(index)
}

/// A member with one comma: the exact reverse of an insertion.
fn removal(object: &Object<'_>, index: usize) -> Range<usize> {
    let members = &object.properties;
    if members.len() == 1 {
        inside_braces(object)
    } else if index == 0 {
        members[0].start()..members[1].start()
    } else {
        members[index - 1].end()..members[index].end()
    }
}

fn inside_braces(object: &Object<'_>) -> Range<usize> {
    object.start() + 1..object.end() - 1
}
