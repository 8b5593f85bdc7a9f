//! What lies along a route, as `app/` has read it from the disk.

use super::Placing;
use crate::agent::claude::settings::Layer;
use crate::plan::Exposure;
use crate::skill::name_field::NameEdit;
use crate::source::agents::Synced;
use crate::source::installs::{InstallLock, LockEntry};
use serde_json::Value;
use std::collections::HashMap;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Ties {
    /// Of the skill's own file. A file behind a link is never edited.
    pub name_edit: Option<NameEdit>,
    /// The links that move, and would no longer lead where they do now.
    pub links: Vec<Relink>,

    /// The folder that it really lies in, if a link leads there from within the skills folder.
    pub linked_folder: Option<PathBuf>,
    pub exposure: Option<Exposure>,
    /// The settings files that do not apply here, of the folders in which the skill loads.
    pub other_settings: Vec<Layer>,
    /// skillshelf's record of where it came from.
    pub install: Option<Value>,
    pub lock: Option<LockTie>,
    pub synced: Vec<SyncedTie>,
    /// For its file and those of its synced copies, the real path afterwards by the one before.
    pub real_files: HashMap<PathBuf, PathBuf>,
    /// The files and lines of its own that go on naming it as it was.
    pub stale_lines: Vec<(PathBuf, usize)>,
}

/// A link at its new place, and what it must hold there.
#[derive(Clone, Debug)]
pub struct Relink {
    pub path: PathBuf,
    pub target: PathBuf,
}

/// The skill's entry in a lock of the `skills` installer.
#[derive(Clone, Debug)]
pub struct LockTie {
    pub from: InstallLock,
    pub to: InstallLock,
    pub entry: LockEntry,
    /// The installer's hash of its files, if they are as the entry describes them.
    pub hash: Option<String>,
}

/// A link or copy that `sync` made of the skill, and that nobody has changed.
#[derive(Clone, Debug)]
pub struct SyncedTie {
    pub placing: Placing,
    /// What is to be recorded of it at its new place.
    pub record: Synced,
    /// What a link holds there. `None` for a copy.
    pub link: Option<PathBuf>,
    /// Of a copy's own file.
    pub name_edit: Option<NameEdit>,
}
