//! A scratch machine for one test: `home/`, a project in `app/`, `managed/`, and skillshelf's
//! own folder `own/`.
//!
//! Paths are given from its root, and `~` stands for `home/.claude`.

#![allow(
    dead_code,
    unused_imports,
    reason = "the unit tests and the command tests each use a part"
)]

mod git;
mod logs;
mod session;
mod skills;

use chrono::{DateTime, SecondsFormat, TimeDelta, Utc};
pub use logs::{Log, OPENCODE_DB};
use serde_json::{Value, json};
pub use session::Session;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub struct Home {
    pub root: PathBuf,
    pub now: DateTime<Utc>,
    /// The whole environment of whatever is run.
    pub vars: BTreeMap<String, String>,
    serial: Cell<usize>,
    _folder: tempfile::TempDir,
}

impl Home {
    pub fn new() -> Home {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        let inside = |name: &str| root.join(name).display().to_string();
        let vars = BTreeMap::from([
            ("HOME".into(), inside("home")),
            ("USERPROFILE".into(), inside("home")),
            ("SKILLSHELF_HOME".into(), inside("own")),
            ("SKILLSHELF_MANAGED_DIR".into(), inside("managed")),
            ("SKILLSHELF_ETC_DIR".into(), inside("etc")),
            ("PATH".into(), "/usr/local/bin:/usr/bin:/bin".into()),
            ("TZ".into(), "UTC".into()),
            ("GIT_CONFIG_NOSYSTEM".into(), "1".into()),
        ]);
        let home = Home {
            root,
            now: Utc::now(),
            vars,
            serial: Cell::new(0),
            _folder: folder,
        };
        home.folder("home")
            .write("app/.git/HEAD", "ref: refs/heads/main\n");
        home
    }

    pub fn var(mut self, name: &str, value: &str) -> Home {
        self.vars.insert(name.into(), value.into());
        self
    }

    pub fn path(&self, path: &str) -> PathBuf {
        match path.strip_prefix('~') {
            Some(rest) => self.root.join(format!("home/.claude{rest}")),
            None => self.root.join(path),
        }
    }

    /// `path` as text, for a file's contents or an argument.
    pub fn at(&self, path: &str) -> String {
        self.path(path).display().to_string()
    }

    pub fn folder(&self, path: &str) -> &Home {
        fs::create_dir_all(self.path(path)).unwrap();
        self
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Home {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
        self
    }

    pub fn append(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Home {
        let mut file = fs::File::options()
            .append(true)
            .open(self.path(path))
            .unwrap();
        std::io::Write::write_all(&mut file, bytes.as_ref()).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// A JSON file, or null if there is none.
    pub fn parsed(&self, path: &str) -> Value {
        if self.has(path) {
            serde_json::from_str(&self.read(path)).unwrap()
        } else {
            Value::Null
        }
    }

    /// Whether the disk takes `a` and `A` for one name, as on macOS.
    pub fn ignores_case(&self) -> bool {
        self.has("APP")
    }

    /// Whether anything is there, a dangling link included.
    pub fn has(&self, path: &str) -> bool {
        self.path(path).symlink_metadata().is_ok()
    }

    #[cfg(unix)]
    pub fn link(&self, path: &str, target: impl AsRef<Path>) -> &Home {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
        self
    }

    #[cfg(unix)]
    pub fn chmod(&self, path: &str, mode: u32) -> &Home {
        fs::set_permissions(
            self.path(path),
            std::os::unix::fs::PermissionsExt::from_mode(mode),
        )
        .unwrap();
        self
    }

    /// Changes one part of a JSON file, which need not exist.
    pub fn edit_json(&self, path: &str, edit: impl FnOnce(&mut Value)) -> &Home {
        let mut value = if self.has(path) {
            serde_json::from_str(&self.read(path)).unwrap()
        } else {
            json!({})
        };
        edit(&mut value);
        self.write(path, format!("{value:#}\n"))
    }

    pub fn days_ago(&self, days: f64) -> String {
        (self.now - TimeDelta::milliseconds((days * 86_400_000.0) as i64))
            .to_rfc3339_opts(SecondsFormat::Millis, true)
    }

    /// Every file, folder and link except skillshelf's own, to compare before and after.
    pub fn tree(&self) -> BTreeMap<String, String> {
        let own = self.path("own");
        let walk = walkdir::WalkDir::new(&self.root).into_iter();
        let mut tree = BTreeMap::new();
        for entry in walk.filter_entry(|entry| entry.path() != own) {
            let entry = entry.unwrap();
            let path = entry.path().strip_prefix(&self.root).unwrap();
            tree.insert(path.display().to_string(), describe(&entry));
        }
        tree
    }

    /// A new id, for a session or a record.
    pub fn id(&self) -> String {
        format!("id-{:06}", self.serial.replace(self.serial.get() + 1))
    }
}

/// A link's target, or a file's mode and bytes.
fn describe(entry: &walkdir::DirEntry) -> String {
    if let Ok(target) = fs::read_link(entry.path()) {
        return format!("-> {}", target.display());
    }
    if !entry.file_type().is_file() {
        return String::new();
    }
    let permissions = entry.metadata().unwrap().permissions();
    let bytes = fs::read(entry.path()).unwrap();
    format!("{permissions:?} {}", bytes.escape_ascii())
}
