//! Sets and removes keys and items in a file's text, and leaves every other byte as it is. This
//! file does the keys of plain JSON, and hands the rest on.

mod commented;
mod layout;
mod patch;
mod sequence;
mod toml;

pub use patch::Patch;

use super::edit::Syntax;
use super::{Dialect, Key};
use anyhow::{Result, bail};
use indexmap::IndexMap;
use jsonc_parser::ast::{self, Object, ObjectProp};
use jsonc_parser::common::Ranged;
use layout::Layout;
use serde_json::{Value, json};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// A part of the text, and what takes its place.
type Splice = (Range<usize>, String);

/// What is to change in one map.
#[derive(Default)]
struct MapEdit<'a> {
    set: Vec<(&'a str, &'a Value)>,
    remove: HashSet<&'a str>,
}

/// A text that its dialect accepts, and the patches made to it so far.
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

    /// Sets each key, or removes it if it has no value. No key may be given twice.
    ///
    /// The keys of one map are done together, so that thousands of them take only a few parses.
    pub fn edit(&mut self, keys: &[(&Key, Option<&Value>)]) -> Result<()> {
        if self.dialect.syntax() == Syntax::Toml {
            return self.edit_toml(keys);
        }
        // A key can lie within a shallower one, so only keys of one depth may change places.
        for run in keys.chunk_by(|(a, _), (b, _)| a.maps.len() == b.maps.len()) {
            let mut by_map: IndexMap<&[String], MapEdit<'_>> = IndexMap::new();
            for &(key, value) in run {
                let edit = by_map.entry(&key.maps).or_default();
                if let Some(value) = value {
                    edit.set.push((&key.name, value));
                } else {
                    edit.remove.insert(&key.name);
                }
            }
            for (maps, mut edit) in by_map {
                if self.keeps_sorted(maps.len()) {
                    edit.set.sort_by_key(|(name, _)| *name);
                }
                self.edit_map(maps, &edit)?;
            }
        }
        Ok(())
    }

    pub fn add_items(&mut self, list: &Key, items: &[&Value]) -> Result<()> {
        if self.dialect.syntax() == Syntax::Toml {
            self.add_toml_items(list, items)
        } else {
            self.add_json_items(list, items)
        }
    }

    /// Changes the item at `place` from `old` to `new`. False in JSON, where nothing needs that.
    pub fn replace_item(
        &mut self,
        list: &Key,
        place: usize,
        old: &Value,
        new: &Value,
    ) -> Result<bool> {
        if self.dialect.syntax() != Syntax::Toml {
            return Ok(false);
        }
        self.replace_toml_item(list, place, old, new)?;
        Ok(true)
    }

    /// `goes` has a flag for each item of the list.
    pub fn remove_items(&mut self, list: &Key, goes: &[bool]) -> Result<()> {
        if self.dialect.syntax() == Syntax::Toml {
            self.remove_toml_items(list, goes)
        } else {
            self.remove_json_items(list, goes)
        }
    }

    fn edit_toml(&mut self, keys: &[(&Key, Option<&Value>)]) -> Result<()> {
        for &(key, value) in keys {
            match value {
                Some(value) => self.set_toml_key(key, value)?,
                None => self.remove_toml_key(key)?,
            }
        }
        Ok(())
    }

    fn edit_map(&mut self, maps: &[String], edit: &MapEdit<'_>) -> Result<()> {
        if self.dialect.syntax() == Syntax::Json {
            self.set(maps, &edit.set)?;
            return self.remove(maps, &edit.remove);
        }
        if self.dialect.last_key_wins(maps) {
            let names = edit.set.iter().map(|(name, _)| *name).collect();
            self.remove_members(maps, &names)?;
        }
        self.set_among_comments(maps, &edit.set)?;
        self.remove_among_comments(maps, &edit.remove)
    }

    /// The installer keeps the skills of a project's lock in order.
    fn keeps_sorted(&self, depth: usize) -> bool {
        self.dialect == Dialect::ProjectLock && depth == 1
    }

    fn set(&mut self, maps: &[String], mut members: &[(&str, &Value)]) -> Result<()> {
        while !members.is_empty() {
            if self.text.is_empty() {
                self.splice(vec![(0..0, "{}\n".to_owned())])?;
            } else if self.text.trim().is_empty() {
                self.splice(vec![(0..0, "{}".to_owned())])?;
            }
            let splices = self.next_settings(maps, members)?;
            members = &members[splices.len()..];
            self.splice(splices)?;
        }
        Ok(())
    }

    /// One splice for each of the first `members`. Until the map has two members, each new one
    /// changes how the next is laid out, so only one is taken.
    ///
    /// The maps that are missing are written with the key. To set `a.b.c` in `{"a": {}}`, it adds
    /// the member `"b": {"c": …}` to `a`.
    fn next_settings(&self, maps: &[String], members: &[(&str, &Value)]) -> Result<Vec<Splice>> {
        let root = parse(&self.text)?;
        let (object, depth) = innermost_map(&root, maps);
        let layout = Layout::of(&self.text, &root, object, depth);
        let is_layout_settled = depth == maps.len() && object.properties.len() >= 2;
        let taken = if is_layout_settled { members.len() } else { 1 };
        // Of duplicate keys the last one counts.
        let present: HashMap<&str, &ObjectProp<'_>> = object
            .properties
            .iter()
            .map(|member| (member.name.as_str(), member))
            .collect();

        let mut splices = Vec::new();
        for &(mut name, value) in &members[..taken] {
            let mut value = value.clone();
            for missing_map in maps[depth..].iter().rev() {
                value = json!({ name: value });
                name = missing_map;
            }
            splices.push(match present.get(name) {
                Some(old) => (old.value.start()..old.value.end(), layout.value(&value)?),
                None => {
                    let member = layout.member(name, &value)?;
                    self.insertion(object, depth, name, &member, &layout)
                }
            });
        }
        Ok(splices)
    }

    /// Where a new member goes, and its text with the punctuation that it needs.
    fn insertion(
        &self,
        object: &Object<'_>,
        depth: usize,
        name: &str,
        member: &str,
        layout: &Layout<'_>,
    ) -> Splice {
        let members = &object.properties;
        let Some(last) = members.last() else {
            return (inside_braces(object), layout.as_only_member(member));
        };
        let gap = layout.after_comma();
        if self.keeps_sorted(depth)
            && let Some(next) = members.iter().find(|other| other.name.as_str() > name)
        {
            return (next.start()..next.start(), format!("{member},{gap}"));
        }
        (last.end()..last.end(), format!(",{gap}{member}"))
    }

    /// Removes every duplicate of these keys. In settings, a map that this leaves empty goes too.
    fn remove(&mut self, maps: &[String], names: &HashSet<&str>) -> Result<()> {
        if names.is_empty() || self.text.trim().is_empty() {
            return Ok(());
        }
        loop {
            let ranges = self.next_removals(maps, names)?;
            if ranges.is_empty() {
                return Ok(());
            }
            let splices = ranges.into_iter().map(|range| (range, String::new()));
            self.splice(splices.collect())?;
        }
    }

    fn next_removals(&self, maps: &[String], names: &HashSet<&str>) -> Result<Vec<Range<usize>>> {
        let root = parse(&self.text)?;
        let (object, depth) = innermost_map(&root, maps);
        let members = &object.properties;
        let goes = |member: &ObjectProp<'_>| names.contains(member.name.as_str());
        if depth < maps.len() || !members.iter().any(goes) {
            return Ok(Vec::new());
        }
        if members.len() == 1 {
            return Ok(vec![self.last_removal(&root, object, maps)]);
        }
        // One member stays, if only until the next round, so that each of the others has a comma.
        let stays = members.iter().position(|member| !goes(member)).unwrap_or(0);
        let mut ranges = Vec::new();
        for (index, member) in members.iter().enumerate() {
            if index < stays {
                ranges.push(member.start()..members[index + 1].start());
            } else if index > stays && goes(member) {
                ranges.push(members[index - 1].end()..member.end());
            }
        }
        Ok(ranges)
    }

    /// What goes with the only member of `object`.
    fn last_removal(
        &self,
        root: &Object<'_>,
        object: &Object<'_>,
        maps: &[String],
    ) -> Range<usize> {
        // Removing a duplicate map would bring the one before it into force.
        if self.dialect == Dialect::Settings
            && let [map] = maps
            && let Some(map_index) = find_unique_member(root, map)
        {
            return removal(root, map_index);
        }
        inside_braces(object)
    }

    /// Only for a text that holds nothing of the user's any more: the patch keeps all of it.
    pub fn replace_all(&mut self, text: &str) -> Result<()> {
        self.splice(vec![(0..self.text.len(), text.to_owned())])
    }

    /// The ranges are of the text as it is now, and must not overlap.
    fn splice(&mut self, mut splices: Vec<Splice>) -> Result<()> {
        splices.sort_by_key(|(range, _)| range.start);
        let mut patches = Vec::new();
        // The last goes first, so that no patch moves the text of the next.
        for (range, new) in splices.into_iter().rev() {
            let offset = range.start;
            let old = self.text[range].to_owned();
            patches.push(Patch { offset, old, new });
        }
        self.text = Patch::apply_all(&patches, &self.text)?;
        self.patches.append(&mut patches);
        Ok(())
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
    let value = maps.first().and_then(|name| find_member(root, name));
    let (inner, taken) = match value.map(|index| &root.properties[index].value) {
        Some(ast::Value::Object(inner)) => (inner, 1),
        Some(ast::Value::Array(list)) => {
            let place = maps.get(1).and_then(|place| place.parse::<usize>().ok());
            match place.and_then(|place| list.elements.get(place)) {
                Some(ast::Value::Object(inner)) => (inner, 2),
                _ => return (root, 0),
            }
        }
        _ => return (root, 0),
    };
    let (object, depth) = innermost_map(inner, &maps[taken..]);
    (object, taken + depth)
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
