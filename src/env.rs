//! The environment, the clock and every base path, read once and passed down.

use crate::error::refuse;
use crate::platform::{self, Platform};
use crate::time::Time;
use anyhow::{Context, Result};
use directories::{BaseDirs, ProjectDirs};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

pub type Vars = BTreeMap<String, String>;

/// All that the program knows of the process that it runs in. Nothing else reads a variable or
/// the clock, so a test or the demo can supply its own.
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
    /// Where an administrator puts settings and skills for every user.
    pub managed_dir: PathBuf,
    pub platform: Platform,
    pub config_file: PathBuf,
    /// Where skillshelf keeps its store and the archive.
    pub data_dir: PathBuf,
    /// `--add-dir`.
    pub add_dirs: Vec<PathBuf>,
    /// `--model`.
    pub model: Option<String>,
    /// `--agent`, unless it names Claude Code.
    pub agent: Option<String>,
    /// Stops the clock, for tests.
    pub frozen: Option<Time>,
    pub demo: bool,
}

impl Env {
    pub fn new(vars: Vars, cwd: &Path) -> Result<Env> {
        let cwd = real_folder(cwd)?;
        let path_in = |name: &str| Some(cwd.join(non_empty(&vars, name)?));
        let home = match path_in(platform::HOME_VARIABLE) {
            Some(home) => home,
            None => system_home()?,
        };
        let (config_dir, data_dir) = match path_in("SKILLSHELF_HOME") {
            Some(folder) => (folder.clone(), folder),
            None => {
                let dirs = ProjectDirs::from("", "", "skillshelf").ok_or_else(no_home)?;
                (dirs.config_dir().into(), dirs.data_local_dir().into())
            }
        };
        let profile = path_in("CLAUDE_CONFIG_DIR");
        Ok(Env {
            claude_json: profile.as_ref().unwrap_or(&home).join(".claude.json"),
            claude_dir: profile.unwrap_or_else(|| home.join(".claude")),
            managed_dir: path_in("SKILLSHELF_MANAGED_DIR")
                .unwrap_or_else(|| platform::MANAGED_DIR.into()),
            platform: platform::HOST,
            config_file: config_dir.join("config.toml"),
            data_dir,
            real_home: real(&home),
            home,
            cwd,
            vars,
            add_dirs: Vec::new(),
            model: None,
            agent: None,
            frozen: None,
            demo: false,
        })
    }

    /// The same user, starting in another folder and adding none.
    pub fn in_folder(&self, cwd: &Path) -> Env {
        Env {
            cwd: cwd.to_owned(),
            add_dirs: Vec::new(),
            ..self.clone()
        }
    }

    pub fn now(&self) -> Time {
        self.frozen.unwrap_or_else(|| SystemTime::now().into())
    }

    /// A variable that is set and not empty.
    pub fn var(&self, name: &str) -> Option<&str> {
        non_empty(&self.vars, name)
    }

    /// The path in a variable that is set and not empty.
    pub fn path_in(&self, name: &str) -> Option<PathBuf> {
        Some(self.cwd.join(self.var(name)?))
    }

    /// A path as it is shown: `~/.claude/skills`.
    pub fn show(&self, path: &Path) -> String {
        let in_home = path
            .strip_prefix(&self.home)
            .or_else(|_| path.strip_prefix(&self.real_home));
        match in_home {
            Ok(rest) if rest.as_os_str().is_empty() => "~".to_owned(),
            Ok(rest) => Path::new("~").join(rest).display().to_string(),
            Err(_) => path.display().to_string(),
        }
    }

    /// A path as the user wrote it: from `~`, or from the current folder.
    pub fn locate(&self, path: impl AsRef<Path>) -> PathBuf {
        self.locate_from(&self.cwd, path.as_ref())
    }

    /// A path as the user wrote it: from `~`, or from `folder`.
    pub fn locate_from(&self, folder: &Path, path: &Path) -> PathBuf {
        match path.strip_prefix("~") {
            Ok(rest) => tidy(&self.home.join(rest)),
            Err(_) => tidy(&folder.join(path)),
        }
    }

    /// A child process that sees this environment and no other.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.vars).current_dir(&self.cwd);
        command
    }
}

fn non_empty<'a>(vars: &'a Vars, name: &str) -> Option<&'a str> {
    let value = vars.get(name).map(String::as_str);
    value.filter(|value| !value.is_empty())
}

fn system_home() -> Result<PathBuf> {
    let dirs = BaseDirs::new().ok_or_else(no_home)?;
    Ok(dirs.home_dir().to_owned())
}

fn no_home() -> anyhow::Error {
    let hint = format!("Set {}.", platform::HOME_VARIABLE);
    refuse("cannot find your home folder", hint)
}

/// `path` with links resolved. Fails unless it is a folder.
pub fn real_folder(path: &Path) -> Result<PathBuf> {
    let real =
        dunce::canonicalize(path).with_context(|| format!("cannot open {}", path.display()))?;
    anyhow::ensure!(real.is_dir(), "{} is not a folder", path.display());
    Ok(real)
}

/// `path` with links resolved, as far as it exists.
pub fn real(path: &Path) -> PathBuf {
    if let Ok(resolved) = dunce::canonicalize(path) {
        return resolved;
    }
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => real(parent).join(name),
        _ => path.to_owned(),
    }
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

/// The folder that holds `path`. The root is its own parent.
pub fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// The last part of a path, without its extension.
pub fn stem(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}
