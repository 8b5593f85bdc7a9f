//! Where each stored path lies now that the home has moved.

use super::Location;
use crate::change::Op;
use crate::change::journal::JournalEntry;
use crate::env::Env;
use crate::store::decisions::Topic;
use serde_json::Value;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub struct PathMap<'a> {
    env: &'a Env,
    former: &'a Location,
    /// The projects in the journal, at their former paths.
    projects: HashSet<PathBuf>,
}

impl<'a> PathMap<'a> {
    pub fn new(env: &'a Env, former: &'a Location, entries: &[JournalEntry]) -> PathMap<'a> {
        let projects = entries.iter().filter_map(|entry| entry.project.clone());
        PathMap {
            env,
            former,
            projects: projects
                .filter(|project| !former.homes.contains(project))
                .collect(),
        }
    }

    /// A path outside the home and the data folder stays as it is.
    pub fn path(&self, path: &Path) -> PathBuf {
        if let Ok(rest) = path.strip_prefix(self.former.data_dir.join("trash")) {
            return self.env.data_dir.join("trash").join(rest);
        }
        let mut folders = path.ancestors();
        if folders.any(|folder| self.projects.contains(folder)) {
            return self.resolved_path(path);
        }
        self.moved_to(&self.env.home, path)
    }

    /// For a path in a project. Those are stored with links resolved, and the profile's are not.
    pub fn resolved_path(&self, path: &Path) -> PathBuf {
        self.moved_to(&self.env.real_home, path)
    }

    fn moved_to(&self, home: &Path, path: &Path) -> PathBuf {
        // One home may lie inside another, and then the innermost counts.
        let homes = self.former.homes.iter();
        let rest = homes
            .filter_map(|former| path.strip_prefix(former).ok())
            .min_by_key(|rest| rest.as_os_str().len());
        match rest {
            Some(rest) => home.iter().chain(rest).collect(),
            None => path.to_owned(),
        }
    }

    fn text(&self, path: &str) -> String {
        self.path(path.as_ref()).to_string_lossy().into_owned()
    }

    /// A skill's identity starts with its project, if it has one. What follows is no path.
    fn identity(&self, identity: &str) -> String {
        for former in &self.former.homes {
            if let Some(rest) = identity.strip_prefix(&*former.to_string_lossy())
                && rest.starts_with(std::path::is_separator)
            {
                return format!("{}{rest}", self.env.real_home.display());
            }
        }
        identity.to_owned()
    }

    pub fn update_op(&self, op: &mut Op) {
        match op {
            Op::Edit(edit) => edit.file = self.path(&edit.file),
            Op::Move { from, to, .. } => {
                *from = self.path(from);
                *to = self.path(to);
            }
            Op::MakeFolder(path) | Op::DropFolder(path) => *path = self.path(path),
            Op::Record {
                topic,
                key,
                before,
                after,
            } => {
                *key = self.record_key(*topic, key);
                for value in before.iter_mut().chain(after) {
                    self.update_record(*topic, value);
                }
            }
        }
    }

    pub fn record_key(&self, topic: Topic, key: &str) -> String {
        match topic {
            Topic::Keep | Topic::LeftDown | Topic::Formerly => self.identity(key),
            Topic::Focus
            | Topic::Install
            | Topic::Sync
            | Topic::SyncChoice
            | Topic::Hold
            | Topic::Reviewed
            | Topic::Created => self.text(key),
        }
    }

    pub fn update_record(&self, topic: Topic, value: &mut Value) {
        match topic {
            Topic::Install => self.update_install(value),
            Topic::Sync => self.update_sync(value),
            Topic::Formerly => self.update_predecessors(value),
            Topic::Focus
            | Topic::Keep
            | Topic::SyncChoice
            | Topic::Hold
            | Topic::Reviewed
            | Topic::Created
            | Topic::LeftDown => {}
        }
    }

    fn update_predecessors(&self, record: &mut Value) {
        let Value::Array(predecessors) = record else {
            return;
        };
        for predecessor in predecessors {
            if let Some(Value::String(identity)) = predecessor.get_mut("identity") {
                *identity = self.identity(identity);
            }
        }
    }

    /// The source may be a folder or a repository in the home.
    fn update_install(&self, record: &mut Value) {
        let Some(Value::String(source)) = record.get_mut("source") else {
            return;
        };
        if let Some(folder) = source.strip_prefix("file://") {
            *source = format!("file://{}", self.text(folder));
        } else {
            *source = self.text(source);
        }
    }

    /// A link on the disk still leads to the old home. The record notes that, so that the next sync
    /// knows the link for its own, and replaces it.
    fn update_sync(&self, record: &mut Value) {
        let Some(source) = record["source"].as_str().map(str::to_owned) else {
            return;
        };
        record["source"] = self.text(&source).into();
        let is_link = record["hash"].is_null();
        if is_link && record["former_source"].is_null() && record["source"] != source {
            record["former_source"] = source.into();
        }
    }
}
