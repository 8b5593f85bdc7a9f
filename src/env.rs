//! The environment, the clock and every base path, read once and passed down.

use crate::error::refuse;
use crate::platform;
use crate::time::Time;
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

pub type Vars = BTreeMap<String, String>;

#[derive(Clone, Debug)]
pub struct Env {
    pub vars: Vars,
    pub home: PathBuf,
    /// `home` with links resolved, to compare with `cwd`.
    pub real_home: PathBuf,
    /// Where Claude Code would be started, with links resolved.
    pub cwd: PathBuf,
    /// `~/.claude`, or `CLAUDE_CONFIG_DIR`.
    pub claude_dir: PathBuf,
    pub claude_json: PathBuf,
    pub managed_dir: PathBuf,
    pub config_file: PathBuf,
    pub data_dir: PathBuf,
    pub add_dirs: Vec<PathBuf>,
    pub model: Option<String>,
    /// Stops the clock, for tests.
    pub frozen: Option<Time>,
    pub demo: bool,
}

impl Env {
    pub fn new(vars: Vars, cwd: &Path) -> Result<Env> {
        let cwd = real_folder(cwd)?;
        let path = |name: &str| {
            vars.get(name)
                .filter(|value| !value.is_empty())
                .map(|value| cwd.join(value))
        };
        let homeless = || refuse("cannot find your home folder", "Set HOME.");
        let home = path("HOME")
            .or_else(|| Some(directories::BaseDirs::new()?.home_dir().into()))
            .ok_or_else(homeless)?;
        let (config_dir, data_dir) = match path("SKILLSHELF_HOME") {
            Some(own) => (own.clone(), own),
            None => {
                let dirs =
                    directories::ProjectDirs::from("", "", "skillshelf").ok_or_else(homeless)?;
                (dirs.config_dir().into(), dirs.data_local_dir().into())
            }
        };
        let profile = path("CLAUDE_CONFIG_DIR");
        Ok(Env {
            claude_json: profile.as_ref().unwrap_or(&home).join(".claude.json"),
            claude_dir: profile.unwrap_or_else(|| home.join(".claude")),
            managed_dir: path("SKILLSHELF_MANAGED_DIR")
                .unwrap_or_else(|| platform::MANAGED_DIR.into()),
            config_file: config_dir.join("config.toml"),
            data_dir,
            real_home: real(&home),
            home,
            cwd,
            vars,
            add_dirs: Vec::new(),
            model: None,
            frozen: None,
            demo: false,
        })
    }

    pub fn now(&self) -> Time {
        self.frozen.unwrap_or_else(|| SystemTime::now().into())
    }

    /// A variable that is set and not empty.
    pub fn var(&self, name: &str) -> Option<&str> {
        self.vars
            .get(name)
            .map(String::as_str)
            .filter(|value| !value.is_empty())
    }

    /// A path as it is shown: `~/.claude/skills`.
    pub fn show(&self, path: &Path) -> String {
        match path
            .strip_prefix(&self.home)
            .or_else(|_| path.strip_prefix(&self.real_home))
        {
            Ok(rest) if rest.as_os_str().is_empty() => "~".to_owned(),
            Ok(rest) => Path::new("~").join(rest).display().to_string(),
            Err(_) => path.display().to_string(),
        }
    }

    /// A path as the user wrote it: from `~`, or from the current folder.
    pub fn locate(&self, path: impl AsRef<Path>) -> PathBuf {
        self.locate_from(&self.cwd, path.as_ref())
    }

    pub fn locate_from(&self, folder: &Path, path: &Path) -> PathBuf {
        tidy(
            &path
                .strip_prefix("~")
                .map_or_else(|_| folder.join(path), |rest| self.home.join(rest)),
        )
    }

    /// A child process that sees this environment and no other.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.vars).current_dir(&self.cwd);
        command
    }
}

pub fn real_folder(path: &Path) -> Result<PathBuf> {
    let real =
        dunce::canonicalize(path).with_context(|| format!("cannot open {}", path.display()))?;
    anyhow::ensure!(real.is_dir(), "{} is not a folder", path.display());
    Ok(real)
}

/// `path` with links resolved, as far as it exists.
pub fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => real(parent).join(name),
        _ => path.to_owned(),
    })
}

/// `path` without `.` and `..`, and without a look at the disk.
pub fn tidy(path: &Path) -> PathBuf {
    path_clean::clean(path)
}

/// The last part of a path, as text.
pub fn leaf(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

pub fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
