//! The parts of an edit that change a list's items, or text in a file of no particular syntax.

use super::{changed_since, lookup};
use crate::agent::claude::schema::{self, Object};
use crate::change::splice::Splicer;
use crate::error::refuse;
use crate::store::step::Key;
use anyhow::{Context, Result};
use memchr::{memchr, memmem, memrchr};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::HashSet;

/// The journal keeps only the item, since the list's others may hold secrets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ItemEdit {
    pub list: Key,
    pub item: Value,
    pub was_present: bool,
    pub is_present: bool,
}

impl ItemEdit {
    pub(super) fn inverse(&self) -> ItemEdit {
        ItemEdit {
            list: self.list.clone(),
            item: self.item.clone(),
            was_present: self.is_present,
            is_present: self.was_present,
        }
    }

    fn may_replace(&self, earlier: &ItemEdit) -> bool {
        let has_same_shape = match (&earlier.item, &self.item) {
            (Value::String(_), Value::String(_)) => true,
            (Value::Object(old), Value::Object(new)) => old.keys().eq(new.keys()),
            _ => false,
        };
        self.list == earlier.list && self.is_present && !earlier.is_present && has_same_shape
    }

    pub(super) fn is_in(&self, object: &Object) -> bool {
        let items = lookup(object, &self.list).and_then(Value::as_array);
        items.is_some_and(|items| items.contains(&self.item))
    }
}

/// Makes each edit both in the text and in `object`, its meaning, and notes whether its item was
/// there. If `strict`, that must be as it was noted before.
pub(super) fn splice_items(
    mut edits: &mut [ItemEdit],
    strict: bool,
    splicer: &mut Splicer,
    object: &mut Object,
) -> Result<()> {
    while let Some(start) = edits
        .windows(2)
        .position(|pair| pair[1].may_replace(&pair[0]))
    {
        let (before, rest) = edits.split_at_mut(start);
        let (pair, after) = rest.split_at_mut(2);
        add_and_remove(before, strict, splicer, object)?;
        if !replace(pair, strict, splicer, object)? {
            add_and_remove(pair, strict, splicer, object)?;
        }
        edits = after;
    }
    add_and_remove(edits, strict, splicer, object)
}

/// Writes the second edit's item over the first one's. False if that cannot be done.
fn replace(
    pair: &mut [ItemEdit],
    strict: bool,
    splicer: &mut Splicer,
    object: &mut Object,
) -> Result<bool> {
    let [old, new] = pair else {
        return Ok(false);
    };
    let mut items = items_of(object, &old.list)?;
    let is_as_noted = old.was_present && !new.was_present;
    if items.contains(&new.item) || (strict && !is_as_noted) {
        return Ok(false);
    }
    let places: Vec<usize> = (0..items.len())
        .filter(|&place| items[place] == old.item)
        .collect();
    let [place] = places[..] else {
        return Ok(false);
    };
    if !splicer.replace_item(&old.list, place, &old.item, &new.item)? {
        return Ok(false);
    }
    old.was_present = true;
    new.was_present = false;
    items[place] = new.item.clone();
    schema::assign(object, &old.list.path(), Some(Value::Array(items)));
    Ok(true)
}

fn add_and_remove(
    edits: &mut [ItemEdit],
    strict: bool,
    splicer: &mut Splicer,
    object: &mut Object,
) -> Result<()> {
    // Those in a row that do the same to one list take one parse.
    for run in edits.chunk_by_mut(|a, b| a.list == b.list && a.is_present == b.is_present) {
        let list = run[0].list.clone();
        let adds = run[0].is_present;
        let mut items = items_of(object, &list)?;
        let mut present: HashSet<&Value> = items.iter().collect();
        let mut changed = Vec::new();
        for ItemEdit {
            item, was_present, ..
        } in run
        {
            let found = present.contains(&*item);
            if strict && found != *was_present {
                return Err(changed_since(&list));
            }
            *was_present = found;
            if found == adds {
                continue;
            }
            if adds {
                present.insert(item);
            } else {
                present.remove(&*item);
            }
            changed.push(&*item);
        }
        if changed.is_empty() {
            continue;
        }

        if adds {
            splicer.add_items(&list, &changed)?;
            items.extend(changed.into_iter().cloned());
        } else {
            let goes: Vec<bool> = items.iter().map(|item| !present.contains(item)).collect();
            splicer.remove_items(&list, &goes)?;
            let kept = items.into_iter().zip(goes).filter(|(_, goes)| !goes);
            items = kept.map(|(item, _)| item).collect();
        }
        schema::assign(object, &list.path(), Some(Value::Array(items)));
    }
    Ok(())
}

fn items_of(object: &Object, list: &Key) -> Result<Vec<Value>> {
    match lookup(object, list) {
        // A list that lay in an item of another list cannot be made again.
        None if list.maps.iter().any(|map| map.parse::<usize>().is_ok()) => {
            Err(changed_since(list))
        }
        None => Ok(Vec::new()),
        Some(Value::Array(items)) => Ok(items.clone()),
        Some(_) => Err(refuse(
            format!("{} is not a list", list.path().join(".")),
            "Fix it first. Nothing was written.",
        )),
    }
}

/// Once it has run it covers whole lines, so that an undo finds them again after the user has
/// written above them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineEdit {
    pub offset: usize,
    pub old: String,
    pub new: String,
}

impl LineEdit {
    pub(super) fn inverse(&self) -> LineEdit {
        LineEdit {
            offset: self.offset,
            old: self.new.clone(),
            new: self.old.clone(),
        }
    }

    /// Where `old` is: at its offset, or else wherever it first starts a line.
    pub(super) fn find(&self, bytes: &[u8]) -> Option<usize> {
        let old = self.old.as_bytes();
        if bytes
            .get(self.offset..)
            .is_some_and(|rest| rest.starts_with(old))
        {
            return Some(self.offset);
        }
        memmem::find_iter(bytes, old).find(|&start| start == 0 || bytes[start - 1] == b'\n')
    }

    pub(super) fn apply(&mut self, bytes: &mut Vec<u8>) -> Result<()> {
        let Some(start) = self.find(bytes) else {
            return Err(refuse(
                format!("it no longer has `{}`", self.old.trim()),
                "Nothing was written.",
            ));
        };
        let end = start + self.old.len();
        let first = memrchr(b'\n', &bytes[..start]).map_or(0, |newline| newline + 1);
        let last = if self.old.ends_with('\n') {
            end
        } else {
            memchr(b'\n', &bytes[end..]).map_or(bytes.len(), |newline| end + newline + 1)
        };
        let text = |part: &[u8]| String::from_utf8(part.to_vec()).context("the line is not UTF-8");
        let before = text(&bytes[first..start])?;
        let after = text(&bytes[end..last])?;

        self.offset = first;
        self.old = format!("{before}{}{after}", self.old);
        self.new = format!("{before}{}{after}", self.new);
        bytes.splice(first..last, self.new.bytes());
        Ok(())
    }
}
