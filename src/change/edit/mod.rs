//! An edit of one file that can be reversed: to the byte if nobody has written since, and key
//! by key otherwise.

mod dialect;
mod items;

use super::Extent;
use super::splice::{Patch, Splicer};
use crate::agent::claude::schema::{self, Object};
use crate::disk;
use crate::disk::configs::Dialect;
use crate::error::refuse;
use crate::store::step::{Key, Step};
use anyhow::{Result, ensure};
pub use dialect::Syntax;
use dialect::{Decoded, Meaning};
use encoding_rs::mem::{decode_latin1, encode_latin1_lossy};
use items::{ItemEdit, LineEdit};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::HashSet;
use std::path::PathBuf;

/// The journal stores this. It holds the changed keys and never the file, which may have secrets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub file: PathBuf,
    dialect: Dialect,
    pub keys: Vec<KeyEdit>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<ItemEdit>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<LineEdit>,
    /// Whether it is refused unless each key still has its `before` value, as an undo is.
    #[serde(skip)]
    strict: bool,
    /// What was written, once that is known.
    exact: Option<ByteEdit>,
}

/// `None` is a key that is not there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyEdit {
    pub key: Key,
    pub before: Option<Value>,
    pub after: Option<Value>,
}

/// The digests of the file before and after (`None` for no file), and the way from one to the
/// other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ByteEdit {
    before: Option<String>,
    after: Option<String>,
    patches: Vec<Patch>,
}

/// Who created a file. One of skillshelf's goes again when nothing is left in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Creator {
    User,
    Skillshelf,
}

impl Edit {
    pub(super) fn new(file: PathBuf, dialect: Dialect) -> Edit {
        Edit {
            file,
            dialect,
            keys: Vec::new(),
            items: Vec::new(),
            lines: Vec::new(),
            strict: false,
            exact: None,
        }
    }

    /// What the user's editor has made of a file. `None` is no file. It may be in any encoding, so
    /// the patches spell each byte as one letter.
    pub fn by_hand(file: PathBuf, before: Option<&[u8]>, after: Option<&[u8]>) -> Edit {
        let old = decode_latin1(before.unwrap_or_default());
        let new = decode_latin1(after.unwrap_or_default());
        let mut edit = Edit::new(file, Dialect::Text);
        edit.exact = Some(ByteEdit {
            before: before.map(disk::digest),
            after: after.map(disk::digest),
            patches: Patch::between(&old, &new),
        });
        edit
    }

    pub fn is_by_hand(&self) -> bool {
        self.dialect == Dialect::Text && self.exact.is_some()
    }

    /// Has it set a key, or remove it.
    pub(super) fn set(&mut self, key: Key, value: Option<Value>) {
        self.keys.push(KeyEdit {
            key,
            before: None,
            after: value,
        });
    }

    /// Has it add an item to a list, or take it out.
    pub(super) fn set_item(&mut self, list: Key, item: Value, is_present: bool) {
        self.items.push(ItemEdit {
            list,
            item,
            was_present: false,
            is_present,
        });
    }

    pub(super) fn replace(&mut self, offset: usize, old: String, new: String) {
        self.lines.push(LineEdit { offset, old, new });
    }

    /// Keeps only the last word on each key.
    pub(super) fn drop_overruled_keys(&mut self) {
        let mut seen = HashSet::new();
        self.keys.reverse();
        self.keys.retain(|edit| seen.insert(edit.key.clone()));
        self.keys.reverse();
    }

    pub(super) fn inverse(&self) -> Edit {
        Edit {
            file: self.file.clone(),
            dialect: self.dialect,
            keys: self.keys.iter().rev().map(KeyEdit::inverse).collect(),
            items: self.items.iter().rev().map(ItemEdit::inverse).collect(),
            lines: self.lines.iter().rev().map(LineEdit::inverse).collect(),
            strict: true,
            exact: self.exact.as_ref().map(ByteEdit::inverse),
        }
    }

    /// The steps that put back the entries which it took out of a project's lock, by their keys.
    pub fn lock_entries_taken_out(&self) -> impl Iterator<Item = (&str, Step)> {
        let is_lock = self.dialect == Dialect::ProjectLock;
        let keys = self.keys.iter();
        let taken_out =
            keys.filter(move |it| is_lock && it.key.maps == ["skills"] && it.after.is_none());
        taken_out.map(|edit| {
            let step = Step::Key {
                file: self.file.clone(),
                dialect: self.dialect,
                key: edit.key.clone(),
                value: edit.before.clone(),
            };
            (edit.key.name.as_str(), step)
        })
    }

    pub(super) fn creates_file(&self) -> bool {
        self.exact
            .as_ref()
            .is_some_and(|exact| exact.before.is_none() && exact.after.is_some())
    }

    /// Drops the keys that no longer have their `before` value, so that a rollback leaves them
    /// alone. It is partial if one of them lacks its `after` value too: someone else has set it.
    pub(super) fn drop_changed_keys(&mut self, current: Option<&[u8]>) -> Result<Extent> {
        if self.dialect == Dialect::Text {
            return Ok(self.drop_changed_lines(current.unwrap_or_default()));
        }
        let file = Decoded::from_bytes(current.unwrap_or_default())?;
        let object = self.read(file.text)?.values;
        let mut extent = Extent::Whole;
        for edit in std::mem::take(&mut self.keys) {
            let found = lookup(&object, &edit.key);
            if found == edit.before.as_ref() {
                self.keys.push(edit);
                continue;
            }
            self.exact = None;
            if found != edit.after.as_ref() {
                extent = Extent::Partial;
            }
        }
        // If the file is as the edit left it, all its items are too.
        let digest = current.map(disk::digest);
        if self.exact_undo_of(digest.as_deref()).is_none() {
            self.items
                .retain(|edit| edit.is_in(&object) == edit.was_present);
        }
        Ok(extent)
    }

    fn drop_changed_lines(&mut self, current: &[u8]) -> Extent {
        // An edit by hand that was never written leaves nothing to take back.
        let digest = Some(disk::digest(current));
        self.exact.take_if(|by_hand| by_hand.after == digest);
        let is_lost = |edit: &LineEdit| {
            edit.find(current)
                .or(edit.inverse().find(current))
                .is_none()
        };
        let extent = if self.lines.iter().any(is_lost) {
            Extent::Partial
        } else {
            Extent::Whole
        };
        self.lines.retain(|edit| edit.find(current).is_some());
        extent
    }

    /// Works out what the file holding `current` becomes, and notes how. `None` is no file.
    pub(super) fn run(
        &mut self,
        current: Option<&[u8]>,
        creator: Creator,
    ) -> Result<Option<Vec<u8>>> {
        if self.dialect == Dialect::Text {
            return self.replace_lines(current);
        }
        let blank = self.dialect.blank();
        let file = Decoded::from_bytes(current.unwrap_or(blank.as_bytes()))?;
        let mut wanted = self.read(file.text)?;
        let before = current.map(disk::digest);
        if let Some(exact) = self.exact_undo_of(before.as_deref()) {
            return exact.replay(&file);
        }

        let mut splicer = Splicer::new(file.text, self.dialect);
        // An undo takes the steps back in the reverse order.
        if self.strict {
            items::splice_items(&mut self.items, true, &mut splicer, &mut wanted.values)?;
            self.splice_keys(&mut splicer, &mut wanted.values)?;
        } else {
            self.splice_keys(&mut splicer, &mut wanted.values)?;
            items::splice_items(&mut self.items, false, &mut splicer, &mut wanted.values)?;
        }
        let result = self.read(&splicer.text)?;
        // The bytes must mean what was asked, and nothing else.
        if result.rest != wanted.rest
            || without_empty(&result.values) != without_empty(&wanted.values)
        {
            return Err(self.misfit(&self.read(file.text)?.values));
        }
        ensure!(
            splicer.text.len() as u64 <= disk::JSON_LIMIT,
            "it would pass the limit of 16 MB"
        );

        // A deleted file could not get its byte order mark back from the patches.
        let may_delete =
            (creator == Creator::Skillshelf || current.is_none()) && file.bom.is_empty();
        let new = if may_delete && self.dialect.is_blank(&splicer.text) {
            // An undo starts from the blank, so the patches must end there.
            splicer.replace_all(blank)?;
            None
        } else {
            Some(file.encode(&splicer.text))
        };
        self.exact = Some(ByteEdit {
            before,
            after: new.as_deref().map(disk::digest),
            patches: splicer.patches,
        });
        Ok(new)
    }

    /// The keys and the lists that it changes.
    fn targets(&self) -> impl Iterator<Item = &Key> {
        let keys = self.keys.iter().map(|edit| &edit.key);
        keys.chain(self.items.iter().map(|edit| &edit.list))
    }

    fn read(&self, text: &str) -> Result<Meaning> {
        let paths: Vec<Vec<&str>> = self.targets().map(Key::path).collect();
        self.dialect.read(text, &paths)
    }

    /// Why the edit does not come out as asked in a file that means `object`.
    fn misfit(&self, object: &Object) -> anyhow::Error {
        for key in self.targets() {
            let mut map = Some(object);
            for (depth, name) in key.maps.iter().enumerate() {
                let value = map.and_then(|map| map.get(name));
                if value.is_some_and(|value| !value.is_object()) {
                    return refuse(
                        format!("{} is not an object", key.maps[..=depth].join(".")),
                        "Fix it first. Nothing was written.",
                    );
                }
                map = value.and_then(Value::as_object);
            }
        }
        anyhow::anyhow!("the edit would have changed something else")
    }

    fn replace_lines(&mut self, current: Option<&[u8]>) -> Result<Option<Vec<u8>>> {
        if let Some(by_hand) = &self.exact {
            return by_hand.replay_by_hand(current);
        }
        let mut bytes = current.unwrap_or_default().to_vec();
        for edit in &mut self.lines {
            edit.apply(&mut bytes)?;
        }
        Ok(current.map(|_| bytes))
    }

    /// The patches that give back the old bytes, if this is an undo and the file with this digest
    /// is just as the change left it.
    fn exact_undo_of(&self, digest: Option<&str>) -> Option<&ByteEdit> {
        let exact = self.exact.as_ref()?;
        if !self.strict || exact.before.as_deref() != digest {
            return None;
        }
        // A file that has since become a link is the user's, and deleting its target would leave it
        // dangling.
        if exact.after.is_none() && self.file.is_symlink() {
            return None;
        }
        Some(exact)
    }

    /// Changes each key both in the text and in `object`, its meaning, and notes what it held.
    fn splice_keys(&mut self, splicer: &mut Splicer, object: &mut Object) -> Result<()> {
        let mut changed = Vec::new();
        for edit in &mut self.keys {
            let found = lookup(object, &edit.key).cloned();
            // A key that has been taken back already is as an undo wants it.
            if self.strict && found != edit.before && found != edit.after {
                return Err(changed_since(&edit.key));
            }
            edit.before = found;
            let moves_last = edit.after.is_some() && self.dialect.last_key_wins(&edit.key.maps);
            if edit.after == edit.before && !moves_last {
                continue;
            }
            schema::assign(object, &edit.key.path(), edit.after.clone());
            changed.push((&edit.key, edit.after.as_ref()));
        }
        splicer.edit(&changed)
    }
}

impl KeyEdit {
    fn inverse(&self) -> KeyEdit {
        KeyEdit {
            key: self.key.clone(),
            before: self.after.clone(),
            after: self.before.clone(),
        }
    }
}

impl ByteEdit {
    fn inverse(&self) -> ByteEdit {
        ByteEdit {
            before: self.after.clone(),
            after: self.before.clone(),
            patches: self.patches.iter().rev().map(Patch::inverse).collect(),
        }
    }

    fn replay_by_hand(&self, current: Option<&[u8]>) -> Result<Option<Vec<u8>>> {
        if current.map(disk::digest) != self.before {
            return Err(refuse("it has been edited since", "Nothing was written."));
        }
        if self.after.is_none() {
            return Ok(None);
        }
        let old = decode_latin1(current.unwrap_or_default());
        let new = Patch::apply_all(&self.patches, &old)?;
        Ok(Some(encode_latin1_lossy(&new).into_owned()))
    }

    fn replay(&self, file: &Decoded<'_>) -> Result<Option<Vec<u8>>> {
        let text = Patch::apply_all(&self.patches, file.text)?;
        if self.after.is_none() {
            return Ok(None);
        }
        Ok(Some(file.encode(&text)))
    }
}

fn lookup<'a>(object: &'a Object, key: &Key) -> Option<&'a Value> {
    schema::lookup(object, &key.path())
}

fn changed_since(key: &Key) -> anyhow::Error {
    refuse(
        format!("{} has been changed since", key.path().join(".")),
        "Nothing was written. Undo the later change first, or set it as you want it.",
    )
}

/// An empty map or list means the same as none, and the splicer may have removed it.
fn without_empty(object: &Object) -> Object {
    let mut kept = Object::new();
    for (name, value) in object {
        let value = match value {
            Value::Object(inner) => Value::Object(without_empty(inner)),
            other => other.clone(),
        };
        let is_empty_map = value.as_object().is_some_and(Object::is_empty);
        let is_empty_list = value.as_array().is_some_and(Vec::is_empty);
        if !is_empty_map && !is_empty_list {
            kept.insert(name.clone(), value);
        }
    }
    kept
}
