//! The settings files: where they are, and what is in force of each.

use crate::agent::claude::schema::{self, InvalidSettings, Object};
use crate::disk::{self, View};
use crate::env::{Env, leaf};
use crate::platform;
use crate::repo::Repo;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// From the lowest to the highest. Where two files set one key, the higher wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SettingsLevel {
    User,
    Project,
    Local,
    Managed,
}

/// One settings file, whether or not it exists.
#[derive(Clone, Debug)]
pub struct Layer {
    pub level: SettingsLevel,
    pub path: PathBuf,
    pub exists: bool,
    /// What is in force: nothing, if the file is void.
    pub values: Arc<Object>,
    pub text: Arc<str>,
    /// The first thing that is wrong with it.
    pub invalid: Option<InvalidSettings>,
}

/// What Claude Code does about an invalid settings file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consequence {
    IgnoresFile,
    IgnoresSetting,
    RefusesToStart,
}

impl Layer {
    fn load(level: SettingsLevel, path: PathBuf, view: &View) -> Layer {
        let read = view.text(&path, disk::JSON_LIMIT);
        let mut layer = Layer {
            level,
            path,
            exists: true,
            values: Arc::default(),
            text: Arc::default(),
            invalid: None,
        };
        match read {
            Ok(Some(text)) => layer.parse(&text),
            Ok(None) => layer.exists = false,
            Err(error) => layer.invalid = Some(InvalidSettings::whole(error)),
        }
        layer
    }

    fn parse(&mut self, text: &str) {
        self.text = text.into();
        let mut values = match schema::parse(text) {
            Ok(values) => values,
            Err(invalid) => {
                self.invalid = Some(invalid);
                return;
            }
        };
        let flaws = schema::flaws(&values, text);
        if self.level == SettingsLevel::Managed {
            // A managed file loses only the fields at fault.
            values.retain(|key, _| flaws.iter().all(|flaw| flaw.field.as_ref() != Some(key)));
        } else if !flaws.is_empty() {
            values.clear();
        }
        self.values = Arc::new(values);
        self.invalid = flaws.into_iter().next();
    }

    pub fn get(&self, keys: &[&str]) -> Option<&Value> {
        schema::lookup(&self.values, keys)
    }

    /// What follows if the file is invalid.
    pub fn consequence(&self) -> Consequence {
        if self.level != SettingsLevel::Managed {
            return Consequence::IgnoresFile;
        }
        match &self.invalid {
            Some(invalid) if invalid.field.is_some() => Consequence::IgnoresSetting,
            _ => Consequence::RefusesToStart,
        }
    }
}

/// Every file that Claude Code looks for, from the lowest to the highest.
pub fn load_all(env: &Env, repo: Option<&Repo>, view: &View) -> Vec<Layer> {
    let mut layers = Vec::new();
    let mut add = |level, path| layers.push(Layer::load(level, path, view));

    add(SettingsLevel::User, env.claude_dir.join("settings.json"));
    // In HOME, the project's file would be the user's again.
    let project_dir = env.cwd.join(".claude");
    if view.real(&project_dir) != view.real(&env.claude_dir) {
        add(SettingsLevel::Project, project_dir.join("settings.json"));
    }
    add(SettingsLevel::Local, local_file(&env.cwd));
    if let Some(repo) = repo
        && has_shared_local_file(env, repo)
    {
        add(SettingsLevel::Local, local_file(&repo.main));
    }
    let managed_file = env.managed_dir.join("managed-settings.json");
    add(SettingsLevel::Managed, managed_file);
    let drop_ins = view.children(&env.managed_dir.join("managed-settings.d"));
    for path in drop_ins.unwrap_or_default() {
        let name = leaf(&path);
        if name.ends_with(".json") && !name.starts_with('.') && view.is_file(&path) {
            add(SettingsLevel::Managed, path);
        }
    }
    layers
}

fn local_file(folder: &Path) -> PathBuf {
    folder.join(".claude").join("settings.local.json")
}

/// The local file of the main checkout also counts in its subfolders and worktrees, unless the
/// checkout is HOME, or it, its `.git` or its `.claude` is not known to be the user's.
fn has_shared_local_file(env: &Env, repo: &Repo) -> bool {
    let checkout = &repo.main;
    if *checkout == env.cwd || *checkout == env.real_home {
        return false;
    }
    let places = [
        checkout.clone(),
        checkout.join(".git"),
        checkout.join(".claude"),
    ];
    places.iter().all(|place| match place.metadata() {
        Ok(meta) => platform::is_mine(&meta),
        // The user will own what they create.
        Err(error) => disk::is_absent(&error),
    })
}
