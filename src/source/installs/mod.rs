//! What was installed from where: skillshelf's own records, and the two locks of the `skills`
//! installer.

mod entry;
mod transfer;
mod update;

use super::bundle::Bundle;
use super::repository::folder_name;
use super::spec::Source;
use crate::agent::claude::schema;
use crate::disk;
use crate::disk::configs::Dialect;
use crate::env::Env;
use crate::error::refuse;
use crate::skill::candidate::Scope;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::{Path, PathBuf};

pub use entry::LockEntry;
pub use transfer::LockTransfer;
pub use update::LockUpdate;

/// skillshelf's own record of where a skill came from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InstallRecord {
    pub source: String,
    pub reference: Option<String>,
    /// The skill's `SKILL.md` within the source.
    pub skill_path: String,
    pub commit: Option<String>,
    /// Of the copy that was installed.
    pub hash: String,
    /// The files of that copy. The first release did not record them.
    pub files: Option<Vec<String>>,
    /// The id of the plugin that it was copied out of. Then `source` is that id too, and
    /// `skill_path` is its name in the plugin.
    pub plugin: Option<String>,
}

impl InstallRecord {
    /// For a copy of the skill or command `name`, without its prefix, of the plugin with this id.
    pub fn of_plugin_copy(
        plugin: &str,
        name: &str,
        hash: String,
        bundle: &Bundle,
    ) -> InstallRecord {
        InstallRecord {
            source: plugin.to_owned(),
            reference: None,
            skill_path: name.to_owned(),
            commit: None,
            hash,
            files: Some(bundle.names()),
            plugin: Some(plugin.to_owned()),
        }
    }

    pub fn origin(&self, env: &Env) -> Result<Source> {
        let source = Source::parse(&self.source, env, &env.cwd)?;
        source.with_reference(self.reference.clone())
    }
}

/// A lock file of the `skills` installer.
#[derive(Clone, Debug)]
pub struct InstallLock {
    pub file: PathBuf,
    pub dialect: Dialect,
    pub entries: Vec<LockEntry>,
    /// It is in an older format, which the installer reads as empty.
    is_outdated: bool,
}

impl InstallLock {
    /// The project's `skills-lock.json`, or the user's global lock.
    pub fn file(env: &Env, scope: Scope, project: &Path) -> PathBuf {
        if scope == Scope::Project {
            return project.join("skills-lock.json");
        }
        let folder = match env.var("XDG_STATE_HOME") {
            Some(state) => Path::new(state).join("skills"),
            None => env.home.join(".agents"),
        };
        folder.join(".skill-lock.json")
    }

    /// A lock that is absent has no entries.
    pub fn load(env: &Env, scope: Scope, project: &Path) -> Result<InstallLock> {
        let file = InstallLock::file(env, scope, project);
        let dialect = match scope {
            Scope::Project => Dialect::ProjectLock,
            _ => Dialect::GlobalLock,
        };
        let entries = read_entries(&file, current_version(dialect))
            .with_context(|| format!("cannot read {}", env.show(&file)))?;
        let mut lock = InstallLock {
            file,
            dialect,
            is_outdated: entries.is_none(),
            entries: entries.unwrap_or_default(),
        };
        let agent_folders = match scope {
            Scope::Project => [project.join(".claude"), project.join(".agents")],
            _ => [env.claude_dir.clone(), env.home.join(".agents")],
        };
        for entry in &mut lock.entries {
            entry.find_folder(&agent_folders);
        }
        Ok(lock)
    }

    /// The entry for the skill that is installed in a folder of this name.
    pub fn entry(&self, name: &str) -> Option<&LockEntry> {
        self.entries.iter().find(|entry| entry.folder == name)
    }
}

fn current_version(dialect: Dialect) -> u64 {
    if dialect == Dialect::ProjectLock {
        1
    } else {
        3
    }
}

/// `None` if the lock is older than `version`.
fn read_entries(file: &Path, version: u64) -> Result<Option<Vec<LockEntry>>> {
    let Some(text) = disk::text(file, disk::JSON_LIMIT)? else {
        return Ok(Some(Vec::new()));
    };
    let lock = schema::parse(&text).map_err(|invalid| malformed(&invalid.cause))?;
    let lock = lock.to_value();
    let stated = lock.get("version").and_then(Value::as_u64);
    if stated.is_some_and(|stated| stated < version) {
        return Ok(None);
    }
    if stated != Some(version) {
        return Err(malformed(&format!(
            "it is not version {version} of the format"
        )));
    }
    let skills = match lock.get("skills") {
        Some(Value::Object(skills)) if skills.values().all(Value::is_object) => skills,
        _ => return Err(malformed("its `skills` is not a map of entries")),
    };
    let entries = skills.iter().map(|(key, value)| LockEntry {
        key: key.clone(),
        folder: folder_name(key),
        value: value.clone(),
        line: schema::line_of(&text, &["skills", key]),
    });
    Ok(Some(entries.collect()))
}

fn malformed(cause: &str) -> anyhow::Error {
    refuse(
        cause,
        "Fix the lock file, or delete it. Nothing was changed.",
    )
}
