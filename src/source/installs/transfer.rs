//! Plans the move of a lock's entry to another key, or into the other lock.

use super::{InstallLock, LockEntry};
use crate::disk::configs::Dialect;
use crate::env::{Env, leaf, parent};
use crate::source::spec::redact;
use crate::store::step::{Key, Step};
use serde_json::{Map, Value};
use std::path::Path;

/// skillshelf's own field: what a renamed skill is called in its source, where `skillPath` does not
/// tell. The installer keeps the fields that it does not know.
const RENAMED_FROM: &str = "renamedFrom";
const PROJECT_HASH: &str = "computedHash";
const GLOBAL_HASH: &str = "skillFolderHash";
/// A project's lock has none, so that it does not change with every install.
const DATES: [&str; 2] = ["installedAt", "updatedAt"];

pub struct LockTransfer<'a> {
    pub entry: &'a LockEntry,
    pub to: &'a InstallLock,
    pub new_name: Option<&'a str>,
    /// What the skill's `name` field has said so far.
    pub stated_name: Option<&'a str>,
    /// The installer's hash of the files. A project's lock has no use for git's id of them.
    pub hash: Option<&'a str>,
}

impl LockEntry {
    /// What the skill is called in its source, which a rename here does not change.
    pub fn name_in_source(&self) -> String {
        if let Some(name) = self.value[RENAMED_FROM].as_str() {
            return name.to_owned();
        }
        self.folder_in_source().unwrap_or_else(|| self.name())
    }

    fn folder_in_source(&self) -> Option<String> {
        let folder = leaf(parent(Path::new(self.skill_path()?)));
        (!folder.is_empty()).then_some(folder)
    }

    /// Such an entry must stay out of the journal, and out of a lock that others get.
    pub fn has_credentials(&self) -> bool {
        let values = self.value.as_object().into_iter().flat_map(Map::values);
        values
            .filter_map(Value::as_str)
            .any(|text| redact(text) != text)
    }
}

impl InstallLock {
    pub fn steps_to_transfer(&self, env: &Env, transfer: &LockTransfer<'_>) -> Vec<Step> {
        let LockTransfer { entry, to, .. } = transfer;
        let mut fields = entry.value.as_object().cloned().unwrap_or_default();
        if let Some(new_name) = transfer.new_name {
            remember_name(&mut fields, transfer, new_name);
        }
        if self.dialect != to.dialect {
            translate(&mut fields, env, transfer);
        }
        if self.file != to.file
            && entry.value["sourceType"] == "local"
            && let Ok(source) = entry.source(env, self)
        {
            let folder = match to.dialect {
                Dialect::ProjectLock => to.source_name(&source),
                _ => source.url,
            };
            fields.shift_remove("sourceUrl");
            fields.insert("source".to_owned(), folder.into());
        }

        let new_key = transfer.new_name.unwrap_or(&entry.key);
        let mut steps = to.steps_to_renew();
        steps.push(to.step(Key::within("skills", new_key), Some(fields.into())));
        steps.push(self.step(Key::within("skills", &entry.key), None));
        steps
    }
}

fn remember_name(fields: &mut Map<String, Value>, transfer: &LockTransfer<'_>, new_name: &str) {
    let entry = transfer.entry;
    let in_source = entry.folder_in_source();
    let was_renamed = fields.contains_key(RENAMED_FROM)
        || in_source.as_ref().is_some_and(|it| *it != entry.name());
    let original = if was_renamed {
        entry.name_in_source()
    } else {
        transfer.stated_name.unwrap_or(&entry.key).to_owned()
    };
    if original == new_name || Some(&original) == in_source.as_ref() {
        fields.shift_remove(RENAMED_FROM);
    } else {
        fields.insert(RENAMED_FROM.to_owned(), original.into());
    }
}

/// The two locks name the hash differently, and only the global one has dates.
fn translate(fields: &mut Map<String, Value>, env: &Env, transfer: &LockTransfer<'_>) {
    let recorded = transfer.entry.hash().unwrap_or_default();
    if transfer.to.dialect == Dialect::ProjectLock {
        for field in DATES.into_iter().chain([GLOBAL_HASH]) {
            fields.shift_remove(field);
        }
        let hash = transfer.hash.unwrap_or(recorded);
        fields.insert(PROJECT_HASH.to_owned(), hash.into());
    } else {
        fields.shift_remove(PROJECT_HASH);
        fields.insert(GLOBAL_HASH.to_owned(), recorded.into());
        for field in DATES {
            fields.insert(field.to_owned(), env.now().rfc3339().into());
        }
    }
}
