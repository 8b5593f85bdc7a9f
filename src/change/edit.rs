//! An edit of one JSON file that can be reversed: to the byte if nobody has written since, and key by key otherwise.

use super::Key;
use super::splice::{Patch, Splicer};
use crate::agent::claude::schema::{self, Object};
use crate::disk;
use crate::error::refuse;
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::PathBuf;

const BOM: &str = "\u{feff}";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dialect {
    Settings,
    ProjectLock,
    GlobalLock,
}

impl Dialect {
    /// What a new file starts as.
    fn blank(self) -> &'static str {
        match self {
            Dialect::Settings => "{}\n",
            Dialect::ProjectLock => "{\n  \"version\": 1,\n  \"skills\": {}\n}\n",
            Dialect::GlobalLock => "{\n  \"version\": 3,\n  \"skills\": {}\n}\n",
        }
    }

    fn parse(self, text: &str) -> Result<Object> {
        let hint = match self {
            Dialect::Settings => {
                "Claude Code ignores the whole file until this is fixed. Nothing was written."
            }
            _ => "Mend the lock file, or delete it. Nothing was written.",
        };
        let object = schema::parse(text).map_err(|invalid| refuse(invalid.cause, hint))?;
        match schema::flaws(&object, text)
            .into_iter()
            .next()
            .filter(|_| self == Dialect::Settings)
        {
            Some(invalid) => Err(refuse(invalid.cause, hint)),
            None => Ok(object),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyEdit {
    pub key: Key,
    pub before: Option<Value>,
    pub after: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub file: PathBuf,
    pub dialect: Dialect,
    pub keys: Vec<KeyEdit>,
    /// Whether it is refused unless each key still has its `before` value, as an undo is.
    #[serde(skip)]
    pub strict: bool,
    /// What was written, once that is known.
    pub exact: Option<Exact>,
}

/// The digests of the file before and after (`None` for no file), and the way from one to the other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exact {
    before: Option<String>,
    after: Option<String>,
    patches: Vec<Patch>,
}

impl Edit {
    pub fn inverse(&self) -> Edit {
        let key = |edit: &KeyEdit| KeyEdit {
            key: edit.key.clone(),
            before: edit.after.clone(),
            after: edit.before.clone(),
        };
        let exact = |exact: &Exact| Exact {
            before: exact.after.clone(),
            after: exact.before.clone(),
            patches: exact.patches.iter().rev().map(Patch::inverse).collect(),
        };
        Edit {
            file: self.file.clone(),
            dialect: self.dialect,
            keys: self.keys.iter().rev().map(key).collect(),
            strict: true,
            exact: self.exact.as_ref().map(exact),
        }
    }

    pub fn creates_file(&self) -> bool {
        self.exact
            .as_ref()
            .is_some_and(|exact| exact.before.is_none() && exact.after.is_some())
    }

    /// Drops the keys that no longer have their `before` value, so that a rollback leaves them alone.
    /// False if one of them does not have its `after` value either, and so was set by someone else.
    pub fn keep_untouched(&mut self, current: Option<&[u8]>) -> Result<bool> {
        let object = self.dialect.parse(decode(current)?.1.unwrap_or_default())?;
        let dropped: Vec<KeyEdit> = self
            .keys
            .extract_if(.., |edit| {
                lookup(&object, &edit.key) != edit.before.as_ref()
            })
            .collect();
        self.exact = self.exact.take().filter(|_| dropped.is_empty());
        Ok(dropped
            .iter()
            .all(|edit| lookup(&object, &edit.key) == edit.after.as_ref()))
    }

    /// Works out what the file holding `current` becomes, and notes how. `None` is no file.
    /// A file that is `ours`, because skillshelf created it, goes again when nothing is left in it.
    pub fn run(&mut self, current: Option<&[u8]>, ours: bool) -> Result<Option<Vec<u8>>> {
        let (bom, text) = decode(current)?;
        let start = text.unwrap_or(self.dialect.blank());
        let mut wanted = self.dialect.parse(start)?;
        let mut splicer = Splicer {
            text: start.to_owned(),
            patches: Vec::new(),
            sorted: self.dialect == Dialect::ProjectLock,
        };
        let before = current.map(disk::digest);
        // A file that has since become a link is the user's, and deleting its target would leave it dangling.
        let fits = |exact: &&Exact| {
            exact.before == before && (exact.after.is_some() || !self.file.is_symlink())
        };
        if let Some(exact) = self
            .exact
            .as_ref()
            .filter(|exact| self.strict && fits(exact))
        {
            ensure!(
                exact
                    .patches
                    .iter()
                    .all(|patch| patch.apply(&mut splicer.text).is_some()),
                "the journal does not fit the file"
            );
            return Ok(exact
                .after
                .is_some()
                .then(|| format!("{bom}{}", splicer.text).into_bytes()));
        }
        for edit in &mut self.keys {
            let found = lookup(&wanted, &edit.key).cloned();
            if self.strict && found != edit.before {
                let message = format!("{} has been changed since", edit.key.path().join("."));
                return Err(refuse(
                    message,
                    "Nothing was written. Undo the later change first, or set it as you want it.",
                ));
            }
            edit.before = found;
            match &edit.after {
                after if *after == edit.before => continue,
                Some(value) => splicer.set(&edit.key, value)?,
                None => splicer.remove(&edit.key, self.dialect == Dialect::Settings)?,
            }
            schema::assign(&mut wanted, &edit.key.path(), edit.after.clone());
        }
        // The bytes must mean what was asked, and nothing else.
        let result = self.dialect.parse(&splicer.text)?;
        let filled = |object: &Object| {
            object
                .iter()
                .filter(|(_, value)| value.as_object().is_none_or(|map| !map.is_empty()))
                .map(|(key, value)| (key.clone(), value.clone()))
                .collect::<Object>()
        };
        ensure!(
            filled(&result) == filled(&wanted),
            "the edit would have changed something else"
        );
        ensure!(
            splicer.text.len() as u64 <= disk::JSON_LIMIT,
            "it would pass the limit of 16 MB"
        );
        let goes = (ours || current.is_none())
            && bom.is_empty()
            && result == self.dialect.parse(self.dialect.blank())?;
        if goes {
            // An undo starts from the blank, so the patches must end there.
            splicer.reset(self.dialect.blank());
        }
        let after = (!goes).then(|| format!("{bom}{}", splicer.text).into_bytes());
        self.exact = Some(Exact {
            before,
            after: after.as_deref().map(disk::digest),
            patches: splicer.patches,
        });
        Ok(after)
    }
}

/// The byte order mark, if any, and the text after it.
fn decode(bytes: Option<&[u8]>) -> Result<(&'static str, Option<&str>)> {
    let Some(bytes) = bytes else {
        return Ok(("", None));
    };
    match str::from_utf8(bytes) {
        Ok(text) => Ok(text
            .strip_prefix(BOM)
            .map_or(("", Some(text)), |text| (BOM, Some(text)))),
        Err(error) => {
            let line = bytes[..error.valid_up_to()]
                .iter()
                .filter(|byte| **byte == b'\n')
                .count()
                + 1;
            let found = encoding_rs::Encoding::for_bom(bytes)
                .filter(|(encoding, _)| *encoding != encoding_rs::UTF_8);
            let cause = found.map_or_else(
                || format!("line {line} is not UTF-8"),
                |(encoding, _)| format!("it is in {}", encoding.name()),
            );
            Err(refuse(cause, "Save it as UTF-8. Nothing was written."))
        }
    }
}

fn lookup<'a>(object: &'a Object, key: &Key) -> Option<&'a Value> {
    key.maps
        .iter()
        .try_fold(object, |object, map| object.get(map)?.as_object())?
        .get(&key.name)
}
