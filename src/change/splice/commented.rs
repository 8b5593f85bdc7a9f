//! Edits of JSON that must step around comments, and those of its lists.

use super::layout::Layout;
use super::sequence::{Sequence, newline_of};
use super::{Splice, Splicer, find_member, innermost_map, inside_braces, parse};
use crate::change::Key;
use anyhow::{Result, bail};
use jsonc_parser::ast::{self, Array, Object};
use jsonc_parser::common::Ranged;
use serde_json::{Value, json};
use std::collections::HashSet;

impl Splicer {
    pub(super) fn set_among_comments(
        &mut self,
        maps: &[String],
        members: &[(&str, &Value)],
    ) -> Result<()> {
        if members.is_empty() {
            return Ok(());
        }
        self.ensure_root()?;
        let root = parse(&self.text)?;
        let (object, depth) = innermost_map(&root, maps);
        let layout = Layout::of(&self.text, &root, object, depth);

        // The maps that are missing are written with their members, as one member.
        let mut nested = Value::from_iter(
            members
                .iter()
                .map(|(name, value)| (*name, (*value).clone())),
        );
        for missing_map in maps[depth..].iter().rev() {
            nested = json!({ missing_map: nested });
        }
        let mut splices = Vec::new();
        let mut added = Vec::new();
        for (name, value) in nested.as_object().into_iter().flatten() {
            match find_member(object, name) {
                Some(index) => {
                    let old = &object.properties[index].value;
                    splices.push((old.start()..old.end(), layout.value(value)?));
                }
                None => added.push(layout.member(name, value)?),
            }
        }
        let sequence = members_of(&self.text, object);
        if sequence.elements.is_empty() && !sequence.has_comments() {
            let all = added.join(&layout.between_members());
            splices.push((inside_braces(object), layout.as_only_member(&all)));
        } else if !added.is_empty() {
            splices.extend(sequence.append(&added));
        }
        self.splice(splices)
    }

    /// A map that this leaves with nothing in it, not even a comment, goes too.
    pub(super) fn remove_among_comments(
        &mut self,
        maps: &[String],
        names: &HashSet<&str>,
    ) -> Result<()> {
        if names.is_empty() || !self.has_root() {
            return Ok(());
        }
        let root = parse(&self.text)?;
        let (object, depth) = innermost_map(&root, maps);
        let goes = |index: usize| names.contains(object.properties[index].name.as_str());
        let count = object.properties.len();
        if depth < maps.len() || !(0..count).any(goes) {
            return Ok(());
        }
        let sequence = members_of(&self.text, object);
        let ends_empty = (0..count).all(goes) && !sequence.has_comments();
        if ends_empty
            && let Some((name, outer)) = maps.split_last()
            && self.may_drop_map(&root, outer, name)
        {
            return self.remove_among_comments(outer, &HashSet::from([name.as_str()]));
        }
        self.remove_members(maps, names)
    }

    /// Leaves the map where it is, even if it ends up empty.
    pub(super) fn remove_members(&mut self, maps: &[String], names: &HashSet<&str>) -> Result<()> {
        if !self.has_root() {
            return Ok(());
        }
        let root = parse(&self.text)?;
        let (object, depth) = innermost_map(&root, maps);
        if depth < maps.len() {
            return Ok(());
        }
        let goes = |index: usize| names.contains(object.properties[index].name.as_str());
        let splices = members_of(&self.text, object).remove(goes);
        self.splice(splices)
    }

    /// Not if it has a duplicate, which the user may want to keep.
    fn may_drop_map(&self, root: &Object<'_>, outer: &[String], name: &str) -> bool {
        let (object, _) = innermost_map(root, outer);
        let members = object.properties.iter();
        members
            .filter(|member| member.name.as_str() == name)
            .count()
            == 1
    }

    pub(super) fn add_json_items(&mut self, list: &Key, items: &[&Value]) -> Result<()> {
        self.ensure_root()?;
        let root = parse(&self.text)?;
        let Some(array) = find_list(&root, list)? else {
            let whole = Value::from_iter(items.iter().copied().cloned());
            return self.set_among_comments(&list.maps, &[(&list.name, &whole)]);
        };
        let sequence = items_of(&self.text, array);
        let layout = Layout::of(&self.text, &root, &root, 0);
        let mut spelled = Vec::new();
        for item in items {
            spelled.push(layout.item(item, sequence.indent())?);
        }
        let splices = sequence.append(&spelled);
        self.splice(splices)
    }

    /// `goes` has a flag for each item. A list that is left with nothing in it goes too.
    pub(super) fn remove_json_items(&mut self, list: &Key, goes: &[bool]) -> Result<()> {
        let root = parse(&self.text)?;
        let Some(array) = find_list(&root, list)? else {
            return Ok(());
        };
        let sequence = items_of(&self.text, array);
        if goes.iter().all(|goes| *goes) && !sequence.has_comments() {
            return self.remove_among_comments(&list.maps, &HashSet::from([list.name.as_str()]));
        }
        let splices = sequence.remove(|index| goes[index]);
        self.splice(splices)
    }

    /// The text has been parsed, so it has an object unless it is only comments and white space.
    fn has_root(&self) -> bool {
        parse(&self.text).is_ok()
    }

    fn ensure_root(&mut self) -> Result<()> {
        if self.has_root() {
            return Ok(());
        }
        let newline = newline_of(&self.text);
        let is_at_line_start = self.text.is_empty() || self.text.ends_with('\n');
        let lead = if is_at_line_start { "" } else { newline };
        let end = self.text.len();
        let root: Splice = (end..end, format!("{lead}{{}}{newline}"));
        self.splice(vec![root])
    }
}

fn find_list<'a, 'text>(root: &'a Object<'text>, list: &Key) -> Result<Option<&'a Array<'text>>> {
    let (object, depth) = innermost_map(root, &list.maps);
    if depth < list.maps.len() {
        return Ok(None);
    }
    let Some(index) = find_member(object, &list.name) else {
        return Ok(None);
    };
    match &object.properties[index].value {
        ast::Value::Array(array) => Ok(Some(array)),
        _ => bail!("{} is not a list", list.path().join(".")),
    }
}

fn members_of<'a>(text: &'a str, object: &Object<'_>) -> Sequence<'a> {
    let members = object.properties.iter();
    Sequence {
        text,
        inside: inside_braces(object),
        elements: members.map(|member| member.start()..member.end()).collect(),
    }
}

fn items_of<'a>(text: &'a str, array: &Array<'_>) -> Sequence<'a> {
    let items = array.elements.iter();
    Sequence {
        text,
        inside: array.start() + 1..array.end() - 1,
        elements: items.map(|item| item.start()..item.end()).collect(),
    }
}
