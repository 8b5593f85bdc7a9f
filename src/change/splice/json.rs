//! Sets keys and edits lists in JSON text, with or without comments. What is new is spelled the way
//! its neighbours are.

use super::sequence::{Sequence, indent_before, newline_of};
use super::{Splice, Splicer};
use crate::agent::claude::schema::Object;
use crate::disk::configs::Dialect;
use crate::disk::json::Node;
use crate::store::step::Key;
use anyhow::{Context, Result};
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use serde_json::{Serializer, Value};
use std::collections::{HashMap, HashSet};

const DEFAULT_COLON: &str = ": ";
const DEFAULT_INDENT: &str = "  ";

/// What is to change in one map.
#[derive(Default)]
struct MapEdit<'a> {
    set: Object,
    remove: HashSet<&'a str>,
}

impl Splicer {
    /// The keys of one map are done together, so that thousands of them take only a few passes.
    pub(super) fn edit_json(&mut self, keys: &[(&Key, Option<&Value>)]) -> Result<()> {
        // A key can lie within a shallower one, so only keys of one depth may change places.
        for run in keys.chunk_by(|(a, _), (b, _)| a.maps.len() == b.maps.len()) {
            let mut by_map: IndexMap<&[String], MapEdit<'_>> = IndexMap::new();
            for &(key, value) in run {
                let edit = by_map.entry(&key.maps).or_default();
                if let Some(value) = value {
                    edit.set.insert(key.name.clone(), value.clone());
                } else {
                    edit.remove.insert(&key.name);
                }
            }
            for (maps, edit) in by_map {
                self.edit_map(maps, edit)?;
            }
        }
        Ok(())
    }

    fn edit_map(&mut self, maps: &[String], edit: MapEdit<'_>) -> Result<()> {
        if !edit.set.is_empty() {
            self.ensure_root()?;
            if self.dialect.last_key_wins(maps) {
                let names = edit.set.keys().map(String::as_str).collect();
                self.splice_json(|json| Ok(json.removal(maps, &names, EmptyMap::Stays)))?;
            }
            self.splice_json(|json| json.setting(maps, edit.set))?;
        }
        if edit.remove.is_empty() {
            return Ok(());
        }
        // The installer refuses a lock without its map of skills.
        let empty_map = match self.dialect {
            Dialect::ProjectLock | Dialect::GlobalLock => EmptyMap::Stays,
            _ => EmptyMap::Goes,
        };
        self.splice_json(|json| Ok(json.removal(maps, &edit.remove, empty_map)))
    }

    pub(super) fn add_json_items(&mut self, list: &Key, items: &[&Value]) -> Result<()> {
        self.ensure_root()?;
        self.splice_json(|json| {
            let Some(node) = json.find(list) else {
                let whole = Value::from_iter(items.iter().copied().cloned());
                return json.setting(&list.maps, Object::from_iter([(list.name.clone(), whole)]));
            };
            let sequence = json.sequence(node);
            let layout = json.layout(&sequence, list.maps.len() + 1);
            let spelled: Result<Vec<_>> = items.iter().map(|item| layout.value(item)).collect();
            Ok(layout.append(&sequence, &spelled?))
        })
    }

    /// `goes` has a flag for each item. A list that is left with nothing in it goes too.
    pub(super) fn remove_json_items(&mut self, list: &Key, goes: &[bool]) -> Result<()> {
        self.splice_json(|json| {
            let sequence = json.sequence(json.find(list).context("it has no such list")?);
            if goes.iter().all(|goes| *goes) && !sequence.has_comments() {
                let name = HashSet::from([list.name.as_str()]);
                return Ok(json.removal(&list.maps, &name, EmptyMap::Goes));
            }
            Ok(sequence.remove(|index| goes[index]))
        })
    }

    fn ensure_root(&mut self) -> Result<()> {
        if !self.dialect.plain(&self.text).trim().is_empty() {
            return Ok(());
        }
        let newline = newline_of(&self.text);
        let is_at_line_start = self.text.is_empty() || self.text.ends_with('\n');
        let lead = if is_at_line_start { "" } else { newline };
        let end = self.text.len();
        self.splice(vec![(end..end, format!("{lead}{{}}{newline}"))])
    }

    fn splice_json(&mut self, plan: impl FnOnce(&Json<'_>) -> Result<Vec<Splice>>) -> Result<()> {
        let plain = self.dialect.plain(&self.text);
        let splices = plan(&Json {
            text: &self.text,
            root: Node::parse(&plain)?,
            dialect: self.dialect,
        })?;
        drop(plain);
        self.splice(splices)
    }
}

struct Json<'a> {
    /// With its comments.
    text: &'a str,
    root: Node<'a>,
    dialect: Dialect,
}

/// What becomes of a map that is left with nothing in it, not even a comment.
#[derive(Clone, Copy, PartialEq)]
enum EmptyMap {
    Stays,
    Goes,
}

impl<'a> Json<'a> {
    /// The maps that are missing are written with the keys. To set `a.b.c` in `{"a": {}}`, it adds
    /// the member `"b": {"c": …}` to `a`.
    fn setting(&self, maps: &[String], mut new: Object) -> Result<Vec<Splice>> {
        // The installer keeps the skills of a project's lock in order.
        let keeps_sorted = self.dialect == Dialect::ProjectLock && maps.len() == 1;
        if keeps_sorted {
            new.sort_keys();
        }
        let (map, depth) = self.innermost_map(maps);
        for missing_map in maps[depth..].iter().rev() {
            new = Object::from_iter([(missing_map.clone(), new.into())]);
        }
        let sequence = self.sequence(map);
        let layout = self.layout(&sequence, depth);
        // Of duplicate keys the last one counts.
        let mut present = HashMap::new();
        for member in map.members().filter(|it| new.contains_key(&*it.name())) {
            present.insert(member.name(), member.value);
        }

        let mut splices = Vec::new();
        let mut appended = Vec::new();
        let mut later_members = map.members().peekable();
        for (name, value) in &new {
            let value = layout.value(value)?;
            if let Some(old) = present.get(name.as_str()) {
                splices.push((old.range(), value));
                continue;
            }
            let member = format!("{}{}{value}", Value::from(name.as_str()), layout.colon);
            if keeps_sorted && depth == 1 {
                while later_members.next_if(|it| *it.name() < **name).is_some() {}
                if let Some(next) = later_members.peek() {
                    let start = next.key.start;
                    splices.push((start..start, format!("{member},{}", layout.gap())));
                    continue;
                }
            }
            appended.push(member);
        }
        if !appended.is_empty() {
            splices.extend(layout.append(&sequence, &appended));
        }
        Ok(splices)
    }

    /// Removes every duplicate of these keys.
    fn removal(&self, maps: &[String], names: &HashSet<&str>, empty_map: EmptyMap) -> Vec<Splice> {
        let goes = self.are_named(maps, names);
        if !goes.contains(&true) {
            return Vec::new();
        }
        let sequence = self.sequence(self.innermost_map(maps).0);
        if empty_map == EmptyMap::Goes
            && !goes.contains(&false)
            && !sequence.has_comments()
            && let Some((name, outer)) = maps.split_last()
        {
            let name = HashSet::from([name.as_str()]);
            let namesakes = self.are_named(outer, &name).into_iter().filter(|is| *is);
            // A map that has a duplicate stays, or that one would come into force.
            if namesakes.count() == 1 {
                return self.removal(outer, &name, empty_map);
            }
        }
        sequence.remove(|index| goes[index])
    }

    /// A flag for each member of the map, if that is there.
    fn are_named(&self, maps: &[String], names: &HashSet<&str>) -> Vec<bool> {
        let (map, depth) = self.innermost_map(maps);
        if depth < maps.len() {
            return Vec::new();
        }
        let members = map.members();
        members.map(|it| names.contains(&*it.name())).collect()
    }

    /// The innermost of `maps` that is there, and its depth. The root has depth 0.
    fn innermost_map(&self, maps: &[String]) -> (Node<'a>, usize) {
        let mut innermost = (self.root, 0);
        let mut node = self.root;
        for (index, name) in maps.iter().enumerate() {
            let Some(inner) = node.get(name) else {
                break;
            };
            node = inner;
            if node.is_object() {
                innermost = (node, index + 1);
            }
        }
        innermost
    }

    fn find(&self, key: &Key) -> Option<Node<'a>> {
        key.path().into_iter().try_fold(self.root, Node::get)
    }

    /// The items of a list, or the members of a map.
    fn sequence(&self, node: Node<'_>) -> Sequence<'a> {
        let items = node.items().map(Node::range);
        let members = node.members().map(|it| it.key.start..it.value.range().end);
        Sequence {
            text: self.text,
            inside: node.start + 1..node.range().end - 1,
            elements: items.chain(members).collect(),
        }
    }

    /// The layout of a list or map that is `depth` levels below the root. What it does not show
    /// itself is taken from the first member of the file.
    fn layout(&self, sequence: &Sequence<'_>, depth: usize) -> Layout<'a> {
        let mut colon = DEFAULT_COLON;
        let mut file_indent = Some(DEFAULT_INDENT);
        if let Some(first) = self.root.members().next() {
            let between = &self.text[first.key.range().end..first.value.start];
            if !between.contains(['\n', '/']) {
                colon = between;
            }
            file_indent = indent_before(self.text, first.key.start);
        }
        let indent = if sequence.elements.is_empty() {
            file_indent.map(|indent| indent.repeat(depth + 1))
        } else {
            sequence.indent().map(str::to_owned)
        };
        let newline = newline_of(self.text);
        Layout {
            colon,
            indent: file_indent.unwrap_or(DEFAULT_INDENT),
            line_break: indent.map(|indent| format!("{newline}{indent}")),
        }
    }
}

/// How the elements of one list or map are laid out.
struct Layout<'a> {
    /// What stands between a name and its value.
    colon: &'a str,
    /// One level of indentation.
    indent: &'a str,
    /// What stands before each element. `None` if they are all on one line.
    line_break: Option<String>,
}

impl Layout<'_> {
    /// What follows a comma. A file with a space after its colons is taken to have one here too.
    fn gap(&self) -> &str {
        match &self.line_break {
            Some(line_break) => line_break,
            None if self.colon.ends_with(' ') => " ",
            None => "",
        }
    }

    fn value(&self, value: &Value) -> Result<String> {
        Ok(match self.gap() {
            "" => value.to_string(),
            " " => pretty(value, "")?.replace(",\n", ", ").replace('\n', ""),
            line_break => pretty(value, self.indent)?.replace('\n', line_break),
        })
    }

    fn append(&self, sequence: &Sequence<'_>, new: &[String]) -> Vec<Splice> {
        if !sequence.elements.is_empty() || sequence.has_comments() {
            return sequence.append(new, self.gap());
        }
        let mut all = new.join(&format!(",{}", self.gap()));
        if let Some(line_break) = &self.line_break {
            let before_bracket = line_break.strip_suffix(self.indent).unwrap_or(line_break);
            all = format!("{line_break}{all}{before_bracket}");
        }
        vec![(sequence.inside.clone(), all)]
    }
}

fn pretty(value: &Value, indent: &str) -> Result<String> {
    let mut bytes = Vec::new();
    let formatter = PrettyFormatter::with_indent(indent.as_bytes());
    value.serialize(&mut Serializer::with_formatter(&mut bytes, formatter))?;
    Ok(String::from_utf8(bytes)?)
}
