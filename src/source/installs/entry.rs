//! Reads one entry of the installer's lock.

use super::InstallLock;
use crate::disk;
use crate::env::{Env, parent};
use crate::skill::candidate::SKILL_FILE;
use crate::source::repository::installers_folder_name;
use crate::source::spec::Source;
use crate::time::Time;
use anyhow::{Context, Result, bail};
use serde_json::Value;
use std::path::PathBuf;

/// The values of `sourceType` that skillshelf can fetch.
const FETCHABLE_TYPES: [&str; 4] = ["github", "gitlab", "git", "local"];

#[derive(Clone, Debug)]
pub struct LockEntry {
    pub key: String,
    pub(super) folder: String,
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
    pub(super) fn find_folder(&mut self, agent_folders: &[PathBuf]) {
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
