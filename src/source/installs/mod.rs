//! What was installed from where: skillshelf's own records, and the two locks of the `skills`
//! installer.

mod update;

use super::repository::{folder_name, installers_folder_name};
use super::spec::Source;
use crate::agent::claude::schema;
use crate::disk;
use crate::disk::configs::Dialect;
use crate::env::{Env, parent};
use crate::error::refuse;
use crate::skill::candidate::{SKILL_FILE, Scope};
use crate::time::Time;
use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::{Path, PathBuf};
pub use update::{LockTransfer, LockUpdate};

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

/// The values of `sourceType` that skillshelf can fetch.
const FETCHABLE_TYPES: [&str; 4] = ["github", "gitlab", "git", "local"];

#[derive(Clone, Debug)]
pub struct LockEntry {
    pub key: String,
    folder: String,
    /// A JSON object, kept whole because the installer has fields that skillshelf does not know.
    pub value: Value,
    pub line: Option<usize>,
}

impl LockEntry {
    /// The name of the folder that the skill is installed in.
    pub fn name(&self) -> String {
        self.folder.clone()
    }

    /// The installer puts `Café` in `caf`, and skillshelf in `café`. Takes the installer's name if
    /// only that is there, in the `skills` of one of these folders.
    fn find_folder(&mut self, agent_folders: &[PathBuf]) {
        let installers_name = installers_folder_name(&self.key);
        if installers_name == self.folder {
            return;
        }
        let holds_it = |name: &str| {
            agent_folders.iter().any(|folder| {
                let file = folder.join("skills").join(name).join(SKILL_FILE);
                let text = disk::text(&file, disk::JSON_LIMIT);
                matches!(text, Ok(Some(text)) if text.contains(&self.key))
            })
        };
        if !holds_it(&self.folder) && holds_it(&installers_name) {
            self.folder = installers_name;
        }
    }

    /// A project's lock and the global one each have their own field for it.
    pub fn hash(&self) -> Option<&str> {
        self.field("computedHash").or(self.field("skillFolderHash"))
    }

    pub fn installed(&self) -> Option<Time> {
        Time::parse(self.field("installedAt")?)
    }

    pub fn skill_path(&self) -> Option<&str> {
        self.field("skillPath")
    }

    /// Its `sourceType`, if that is one that only the installer can fetch.
    pub fn foreign_type(&self) -> Option<&str> {
        self.field("sourceType")
            .filter(|kind| !FETCHABLE_TYPES.contains(kind))
    }

    pub fn source(&self, env: &Env, lock: &InstallLock) -> Result<Source> {
        if let Some(kind) = self.foreign_type() {
            bail!("skillshelf cannot fetch a source of type {kind}");
        }
        let base = parent(&lock.file);
        let stated = self.field("sourceUrl").or(self.field("source"));
        let stated = stated.context("its lock entry names no source")?;
        let spec = match self.field("sourceType") {
            Some("local") => {
                let folder = env.locate_from(base, stated.as_ref());
                folder.to_string_lossy().into_owned()
            }
            Some("gitlab") if !stated.contains(':') => format!("gitlab:{stated}"),
            // This is not on GitHub, although it looks like the short form for it.
            Some("git") if !is_url_or_path(stated) => bail!("its lock entry has no sourceUrl"),
            _ => stated.to_owned(),
        };
        let reference = self.field("ref").map(str::to_owned);
        Source::parse(&spec, env, base)?.with_reference(reference)
    }

    /// An empty field counts as a missing one.
    fn field(&self, name: &str) -> Option<&str> {
        self.value[name].as_str().filter(|text| !text.is_empty())
    }
}

fn is_url_or_path(spec: &str) -> bool {
    spec.contains([':', '\\']) || spec.starts_with(['/', '.'])
}
