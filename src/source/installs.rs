//! What was installed from where: skillshelf's own records, and the two locks of the `skills` installer.

use super::repository::folder_name;
use super::spec::{Host, Source};
use crate::agent::claude::schema::{self, Object};
use crate::change::{Dialect, Key, Step};
use crate::disk;
use crate::env::{Env, parent};
use crate::error::refuse;
use crate::skill::candidate::Scope;
use crate::time::Time;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InstallRecord {
    pub source: String,
    pub reference: Option<String>,
    /// The skill's `SKILL.md` within the source.
    pub skill_path: String,
    pub commit: Option<String>,
    /// Of the copy that was installed.
    pub hash: String,
}

impl InstallRecord {
    pub fn origin(&self, env: &Env) -> Result<Source> {
        Source::parse(&self.source, env, &env.cwd)?.with_reference(self.reference.clone())
    }
}

#[derive(Clone, Debug)]
pub struct InstallLock {
    pub file: PathBuf,
    pub dialect: Dialect,
    pub entries: Vec<LockEntry>,
}

#[derive(Clone, Debug)]
pub struct LockEntry {
    pub key: String,
    pub value: Value,
    pub line: Option<usize>,
}

pub struct LockUpdate<'a> {
    pub key: &'a str,
    pub source: Option<&'a Source>,
    pub skill_path: &'a str,
    pub hash: &'a str,
    pub tree: Option<&'a str>,
}

impl InstallLock {
    /// The project's `skills-lock.json`, or the user's global lock.
    pub fn file(env: &Env, scope: Scope, project: &Path) -> PathBuf {
        match (scope, env.var("XDG_STATE_HOME")) {
            (Scope::Project, _) => project.join("skills-lock.json"),
            (_, Some(state)) => Path::new(state).join("skills").join(".skill-lock.json"),
            (_, None) => env.home.join(".agents").join(".skill-lock.json"),
        }
    }

    /// A lock that is absent has no entries.
    pub fn load(env: &Env, scope: Scope, project: &Path) -> Result<InstallLock> {
        let file = InstallLock::file(env, scope, project);
        let (dialect, version) = if scope == Scope::Project {
            (Dialect::ProjectLock, 1)
        } else {
            (Dialect::GlobalLock, 3)
        };
        let read = || {
            let Some(text) = disk::text(&file, disk::JSON_LIMIT)? else {
                return Ok(Vec::new());
            };
            let wrong = |cause: String| {
                refuse(
                    cause,
                    "Mend the lock file, or delete it. Nothing was changed.",
                )
            };
            let object: Object = schema::parse(&text).map_err(|invalid| wrong(invalid.cause))?;
            if object.get("version").is_none_or(|found| *found != version) {
                return Err(wrong(format!("it is not version {version} of the format")));
            }
            let skills = object
                .get("skills")
                .and_then(Value::as_object)
                .filter(|skills| skills.values().all(Value::is_object));
            let entry = |(key, value): (&String, &Value)| LockEntry {
                line: schema::line_of(&text, &["skills", key]),
                key: key.clone(),
                value: value.clone(),
            };
            Ok(skills
                .ok_or_else(|| wrong("its `skills` is not a map of entries".to_owned()))?
                .iter()
                .map(entry)
                .collect())
        };
        let entries = read().with_context(|| format!("cannot read {}", env.show(&file)))?;
        Ok(InstallLock {
            file,
            dialect,
            entries,
        })
    }

    pub fn entry(&self, name: &str) -> Option<&LockEntry> {
        self.entries.iter().find(|entry| entry.name() == name)
    }

    /// The steps that make the entry for `key` true of a skill. Of an entry that is there they name only the fields
    /// that change, because another may hold credentials, which must stay out of the journal.
    pub fn steps_for(&self, env: &Env, update: &LockUpdate<'_>) -> Vec<Step> {
        let LockUpdate {
            key,
            source,
            skill_path,
            hash,
            tree,
        } = *update;
        let known = self.entry(&folder_name(key));
        let mut value = known.map_or_else(|| json!({}), |entry| entry.value.clone());
        if let (Some(source), Some(fields)) = (source, value.as_object_mut()) {
            let relative = pathdiff::diff_paths(&source.url, parent(&self.file))
                .filter(|_| source.host == Host::Local);
            let name = match relative.map(|path| path.to_string_lossy().replace('\\', "/")) {
                None => source.name().to_owned(),
                Some(path) if path.is_empty() => ".".to_owned(),
                Some(path)
                    if path.split('/').next() == Some("..") || Path::new(&path).is_absolute() =>
                {
                    path
                }
                Some(path) => format!("./{path}"),
            };
            let url = matches!(source.host, Host::Git | Host::Gitlab).then(|| source.url.clone());
            for (field, stated) in [
                ("source", json!(name)),
                ("sourceUrl", json!(url)),
                ("ref", json!(source.reference)),
                ("sourceType", json!(source.host)),
            ] {
                schema::assign(
                    fields,
                    &[field],
                    Some(stated).filter(|stated| !stated.is_null()),
                );
            }
        }
        // The installer finds a folder's skill by its name.
        if value["sourceType"] != "local" || value.get("skillPath").is_some() {
            value["skillPath"] = skill_path.into();
        }
        if self.dialect == Dialect::ProjectLock {
            value["computedHash"] = hash.into();
        } else {
            let tree = tree.filter(|_| value["sourceType"] == "github");
            value["skillFolderHash"] = tree.unwrap_or(hash).into();
            value["updatedAt"] = env.now().rfc3339().into();
        }
        let step = |key: Key, value: Option<Value>| Step::Key {
            file: self.file.clone(),
            dialect: self.dialect,
            key,
            value,
        };
        let Some(known) = known else {
            return vec![step(Key::within("skills", key), Some(value))];
        };
        let fields: indexmap::IndexSet<&String> = [&known.value, &value]
            .into_iter()
            .filter_map(Value::as_object)
            .flat_map(|entry| entry.keys())
            .collect();
        let changed = fields
            .into_iter()
            .filter(|field| known.value.get(field) != value.get(field));
        changed
            .map(|field| {
                step(
                    Key::within("skills", &known.key).child(field),
                    value.get(field).cloned(),
                )
            })
            .collect()
    }
}

impl LockEntry {
    pub fn name(&self) -> String {
        folder_name(&self.key)
    }

    pub fn hash(&self) -> Option<&str> {
        self.text("computedHash").or(self.text("skillFolderHash"))
    }

    pub fn installed(&self) -> Option<Time> {
        Time::parse(self.text("installedAt")?)
    }

    pub fn skill_path(&self) -> Option<&str> {
        self.text("skillPath")
    }

    /// Its `sourceType`, if that is one that only the installer can fetch.
    pub fn foreign_type(&self) -> Option<&str> {
        self.text("sourceType")
            .filter(|kind| !["github", "gitlab", "git", "local"].contains(kind))
    }

    pub fn source(&self, env: &Env, lock: &InstallLock) -> Result<Source> {
        if let Some(kind) = self.foreign_type() {
            anyhow::bail!("skillshelf cannot fetch a source of type {kind}");
        }
        let spec = self
            .text("sourceUrl")
            .or(self.text("source"))
            .context("its lock entry names no source")?;
        let spec = match self.text("sourceType") {
            Some("local") => env
                .locate_from(parent(&lock.file), spec.as_ref())
                .to_string_lossy()
                .into_owned(),
            Some("gitlab") if !spec.contains(':') => format!("gitlab:{spec}"),
            // This is not on GitHub, although it looks like the short form for it.
            Some("git") if !spec.contains([':', '\\']) && !spec.starts_with(['/', '.']) => {
                anyhow::bail!("its lock entry has no sourceUrl")
            }
            _ => spec.to_owned(),
        };
        Source::parse(&spec, env, parent(&lock.file))?
            .with_reference(self.text("ref").map(str::to_owned))
    }

    fn text(&self, field: &str) -> Option<&str> {
        self.value[field].as_str().filter(|text| !text.is_empty())
    }
}
