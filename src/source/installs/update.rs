//! Plans the changes to a lock: an entry that is updated, or that moves to another key or lock.

use super::{InstallLock, LockEntry, current_version};
use crate::agent::claude::schema::Object;
use crate::disk::configs::Dialect;
use crate::env::{Env, leaf, parent};
use crate::source::spec::{Host, Source, redact};
use crate::store::step::{Key, Step};
use indexmap::IndexSet;
use serde_json::{Map, Value, json};
use std::path::Path;

/// What a lock is to say of one skill.
pub struct LockUpdate<'a> {
    /// The key for a new entry. One that is there keeps its own.
    pub key: &'a str,
    /// The name of the skill's folder.
    pub folder: &'a str,
    /// `None` leaves the entry's source as it is.
    pub source: Option<&'a Source>,
    /// The skill's `SKILL.md` within the source.
    pub skill_path: &'a str,
    pub hash: &'a str,
    /// Git's id for the skill's folder.
    pub tree: Option<&'a str>,
}

impl InstallLock {
    /// The steps that raise an outdated lock's version, without which a new entry would not be read.
    pub fn steps_to_renew(&self) -> Vec<Step> {
        if !self.is_outdated {
            return Vec::new();
        }
        let version = current_version(self.dialect);
        vec![self.step(Key::top("version"), Some(version.into()))]
    }

    /// The steps that make the lock say `update`.
    pub fn steps_for(&self, env: &Env, update: &LockUpdate<'_>) -> Vec<Step> {
        match self.entry(update.folder) {
            Some(entry) => {
                let value = self.updated_value(env, entry.value.clone(), update);
                self.steps_for_changed_fields(entry, &value)
            }
            None => {
                let value = self.updated_value(env, json!({}), update);
                vec![self.step(Key::within("skills", update.key), Some(value))]
            }
        }
    }

    fn updated_value(&self, env: &Env, mut value: Value, update: &LockUpdate<'_>) -> Value {
        if let Some(source) = update.source {
            let url = match source.host {
                Host::Git | Host::Gitlab => Some(source.url.as_str()),
                Host::Github | Host::Local => None,
            };
            value["source"] = self.source_name(source).into();
            set_or_remove(&mut value, "sourceUrl", url);
            set_or_remove(&mut value, "ref", source.reference.as_deref());
            value["sourceType"] = json!(source.host);
        }
        // The installer finds a folder's skill by its name.
        if value["sourceType"] != "local" || value.get("skillPath").is_some() {
            value["skillPath"] = update.skill_path.into();
        }
        if self.dialect == Dialect::ProjectLock {
            value[PROJECT_HASH] = update.hash.into();
        } else {
            value[GLOBAL_HASH] = match update.tree {
                Some(tree) if value["sourceType"] == "github" => tree.into(),
                _ => update.hash.into(),
            };
            value["updatedAt"] = env.now().rfc3339().into();
        }
        value
    }

    /// A folder is named from the lock's own, as `./pack` or `../pack`.
    fn source_name(&self, source: &Source) -> String {
        if source.host != Host::Local {
            return source.name().to_owned();
        }
        let Some(relative) = pathdiff::diff_paths(&source.url, parent(&self.file)) else {
            return source.name().to_owned();
        };
        let path = relative.to_string_lossy().replace('\\', "/");
        if path.is_empty() {
            ".".to_owned()
        } else if path == ".." || path.starts_with("../") || Path::new(&path).is_absolute() {
            path
        } else {
            format!("./{path}")
        }
    }

    /// Names only the fields that change, because another may hold credentials, which must stay out
    /// of the journal.
    fn steps_for_changed_fields(&self, entry: &LockEntry, new: &Value) -> Vec<Step> {
        let old = &entry.value;
        let fields: IndexSet<&String> = field_names(old).chain(field_names(new)).collect();
        let entry_key = Key::within("skills", &entry.key);
        let mut steps = Vec::new();
        for field in fields {
            if old.get(field) != new.get(field) {
                steps.push(self.step(entry_key.child(field), new.get(field).cloned()));
            }
        }
        steps
    }

    pub fn step(&self, key: Key, value: Option<Value>) -> Step {
        Step::Key {
            file: self.file.clone(),
            dialect: self.dialect,
            key,
            value,
        }
    }
}

fn set_or_remove(entry: &mut Value, field: &str, text: Option<&str>) {
    if let Some(text) = text {
        entry[field] = text.into();
    } else if let Some(fields) = entry.as_object_mut() {
        fields.shift_remove(field);
    }
}

fn field_names(entry: &Value) -> impl Iterator<Item = &String> {
    entry.as_object().into_iter().flat_map(Map::keys)
}

/// skillshelf's own field: what a renamed skill is called in its source, where `skillPath` does not
/// tell. The installer keeps the fields that it does not know.
const RENAMED_FROM: &str = "renamedFrom";
const PROJECT_HASH: &str = "computedHash";
const GLOBAL_HASH: &str = "skillFolderHash";
/// A project's lock has none, so that it does not change with every install.
const DATES: [&str; 2] = ["installedAt", "updatedAt"];

/// A skill's entry on its way to another key, to another lock, or both.
#[derive(Clone, Debug)]
pub struct LockTransfer {
    pub from: InstallLock,
    pub to: InstallLock,
    pub entry: LockEntry,
    /// The installer's hash of the files, if they are as the entry describes them. A project's lock
    /// has no use for git's id of them.
    pub hash: Option<String>,
}

impl LockTransfer {
    /// `stated_name` is what the skill's `name` field has said so far.
    pub fn steps(&self, env: &Env, new_name: Option<&str>, stated_name: Option<&str>) -> Vec<Step> {
        let LockTransfer {
            from, to, entry, ..
        } = self;
        let mut fields = entry.value.as_object().cloned().unwrap_or_default();
        if let Some(new_name) = new_name {
            self.remember_name(&mut fields, new_name, stated_name);
        }
        if from.dialect != to.dialect {
            self.translate(&mut fields, env);
        }
        if from.file != to.file
            && entry.value["sourceType"] == "local"
            && let Ok(source) = entry.source(env, from)
        {
            let folder = match to.dialect {
                Dialect::ProjectLock => to.source_name(&source),
                _ => source.url,
            };
            fields.shift_remove("sourceUrl");
            fields.insert("source".to_owned(), folder.into());
        }
        let new_key = new_name.unwrap_or(&entry.key);
        let mut steps = to.steps_to_renew();
        steps.push(to.step(Key::within("skills", new_key), Some(fields.into())));
        steps.push(from.step(Key::within("skills", &entry.key), None));
        steps
    }

    fn remember_name(&self, fields: &mut Object, new_name: &str, stated_name: Option<&str>) {
        let entry = &self.entry;
        let in_source = entry.folder_in_source();
        let was_renamed = fields.contains_key(RENAMED_FROM)
            || in_source.as_ref().is_some_and(|it| *it != entry.name());
        let original = if was_renamed {
            entry.name_in_source()
        } else {
            stated_name.unwrap_or(&entry.key).to_owned()
        };
        if original == new_name || Some(&original) == in_source.as_ref() {
            fields.shift_remove(RENAMED_FROM);
        } else {
            fields.insert(RENAMED_FROM.to_owned(), original.into());
        }
    }

    /// The two locks name the hash differently, and only the global one has dates.
    fn translate(&self, fields: &mut Object, env: &Env) {
        let recorded = self.entry.hash().unwrap_or_default();
        if self.to.dialect == Dialect::ProjectLock {
            for field in DATES.into_iter().chain([GLOBAL_HASH]) {
                fields.shift_remove(field);
            }
            let hash = self.hash.as_deref().unwrap_or(recorded);
            fields.insert(PROJECT_HASH.to_owned(), hash.into());
        } else {
            fields.shift_remove(PROJECT_HASH);
            fields.insert(GLOBAL_HASH.to_owned(), recorded.into());
            for field in DATES {
                fields.insert(field.to_owned(), env.now().rfc3339().into());
            }
        }
    }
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
