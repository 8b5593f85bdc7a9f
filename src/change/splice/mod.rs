//! Sets and removes keys and items in a file's text, and leaves every other byte as it is.

mod json;
mod patch;
mod sequence;
mod toml;

use super::edit::Syntax;
use crate::disk::configs::Dialect;
use crate::store::step::Key;
use anyhow::{Context, Result};
use serde_json::Value;
use std::ops::Range;

pub use patch::Patch;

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
