//! Plans the write of one entry of the installer's lock, as the installer would write it.

use super::{InstallLock, LockEntry, current_version};
use crate::disk::configs::Dialect;
use crate::env::{Env, parent};
use crate::source::spec::{Host, Source};
use crate::store::step::{Key, Step};
use indexmap::IndexSet;
use serde_json::{Value, json};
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
        let key = |name: &str| Key {
            maps: Vec::new(),
            name: name.to_owned(),
        };
        vec![self.step(key("version"), Some(current_version(self.dialect).into()))]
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
            value["computedHash"] = update.hash.into();
        } else {
            value["skillFolderHash"] = match update.tree {
                Some(tree) if value["sourceType"] == "github" => tree.into(),
                _ => update.hash.into(),
            };
            value["updatedAt"] = env.now().rfc3339().into();
        }
        value
    }

    /// A folder is named from the lock's own, as `./pack` or `../pack`.
    pub(super) fn source_name(&self, source: &Source) -> String {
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
    entry
        .as_object()
        .into_iter()
        .flat_map(|fields| fields.keys())
}
