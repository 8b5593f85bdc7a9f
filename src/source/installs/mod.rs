//! What was installed from where: skillshelf's own records, and the two locks of the `skills`
//! installer.

mod entry;
mod update;

pub use entry::LockEntry;
pub use update::LockUpdate;

use super::spec::Source;
use crate::agent::claude::schema;
use crate::change::Dialect;
use crate::disk;
use crate::env::Env;
use crate::error::refuse;
use crate::skill::candidate::Scope;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::{Path, PathBuf};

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
}

impl InstallRecord {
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
        let (dialect, version) = match scope {
            Scope::Project => (Dialect::ProjectLock, 1),
            _ => (Dialect::GlobalLock, 3),
        };
        let entries = read_entries(&file, version)
            .with_context(|| format!("cannot read {}", env.show(&file)))?;
        Ok(InstallLock {
            file,
            dialect,
            entries,
        })
    }

    /// The entry for the skill that is installed in a folder of this name.
    pub fn entry(&self, name: &str) -> Option<&LockEntry> {
        self.entries.iter().find(|entry| entry.name() == name)
    }
}

fn read_entries(file: &Path, version: u64) -> Result<Vec<LockEntry>> {
    let Some(text) = disk::text(file, disk::JSON_LIMIT)? else {
        return Ok(Vec::new());
    };
    let lock = schema::parse(&text).map_err(|invalid| malformed(&invalid.cause))?;
    if lock.get("version").and_then(Value::as_u64) != Some(version) {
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
        value: value.clone(),
        line: schema::line_of(&text, &["skills", key]),
    });
    Ok(entries.collect())
}

fn malformed(cause: &str) -> anyhow::Error {
    refuse(
        cause,
        "Mend the lock file, or delete it. Nothing was changed.",
    )
}
