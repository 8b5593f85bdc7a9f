//! Sets and removes keys and items in a file's text, and leaves every other byte as it is.

mod json;
mod sequence;
mod toml;

use super::edit::Syntax;
use crate::disk::configs::Dialect;
use crate::store::step::Key;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::VecDeque;
use std::ops::Range;

/// A part of the text, and what takes its place.
type Splice = (Range<usize>, String);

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
    pub fn edit(&mut self, keys: &[(&Key, Option<&Value>)]) -> Result<()> {
        if self.dialect.syntax() == Syntax::Toml {
            self.edit_toml(keys)
        } else {
            self.edit_json(keys)
        }
    }

    pub fn add_items(&mut self, list: &Key, items: &[&Value]) -> Result<()> {
        if self.dialect.syntax() == Syntax::Toml {
            self.add_toml_items(list, items)
        } else {
            self.add_json_items(list, items)
        }
    }

    /// `goes` has a flag for each item of the list.
    pub fn remove_items(&mut self, list: &Key, goes: &[bool]) -> Result<()> {
        if self.dialect.syntax() == Syntax::Toml {
            self.remove_toml_items(list, goes)
        } else {
            self.remove_json_items(list, goes)
        }
    }

    /// Only for a text that holds nothing of the user's any more: the patch keeps all of it.
    pub fn replace_all(&mut self, text: &str) -> Result<()> {
        self.splice(vec![(0..self.text.len(), text.to_owned())])
    }

    /// The ranges are of the text as it is now, and must not overlap.
    fn splice(&mut self, mut splices: Vec<Splice>) -> Result<()> {
        splices.sort_by_key(|(range, _)| range.start);
        let mut text = String::with_capacity(self.text.len());
        let mut copied = 0;
        for (range, new) in splices {
            let between = self.text.get(copied..range.start);
            text.push_str(between.context("two edits overlap")?);
            let offset = text.len();
            text.push_str(&new);
            copied = range.end;
            let old = self.text[range].to_owned();
            self.patches.push(Patch { offset, old, new });
        }
        text.push_str(&self.text[copied..]);
        self.text = text;
        Ok(())
    }
}

const MISFIT: &str = "the journal does not fit the file";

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

    /// The patches that make `new` of `old`. They hold only the lines that differ.
    pub fn between(old: &str, new: &str) -> Vec<Patch> {
        let old: Vec<&str> = old.split_inclusive('\n').collect();
        let new: Vec<&str> = new.split_inclusive('\n').collect();
        let mut patches = Vec::new();
        let mut offset = 0;
        for op in similar::capture_diff_slices(similar::Algorithm::Myers, &old, &new) {
            let old = old[op.old_range()].concat();
            let new = new[op.new_range()].concat();
            let end = offset + new.len();
            if old != new {
                patches.push(Patch { offset, old, new });
            }
            offset = end;
        }
        patches
    }

    /// Applies each patch to the result of those before it.
    ///
    /// The text is held in two parts, split where the last patch ended. So a patch costs only its
    /// distance from the last, and thousands in a row take one pass, forwards or backwards.
    pub fn apply_all(patches: &[Patch], text: &str) -> Result<String> {
        let mut head = Vec::new();
        let mut tail: VecDeque<u8> = text.bytes().collect();
        for patch in patches {
            while head.len() > patch.offset
                && let Some(byte) = head.pop()
            {
                tail.push_front(byte);
            }
            let distance = patch.offset - head.len();
            ensure!(distance + patch.old.len() <= tail.len(), MISFIT);
            head.extend(tail.drain(..distance));
            ensure!(tail.drain(..patch.old.len()).eq(patch.old.bytes()), MISFIT);
            head.extend(patch.new.bytes());
        }
        head.extend(tail);
        Ok(String::from_utf8(head)?)
    }
}
