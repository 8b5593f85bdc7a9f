//! Follows the disk. An event is only a hint to read again, and each read renews the watches.

use crate::app::App;
use crate::disk::Stamp;
use crate::env::{parent, real};
use notify::{Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// What has to be read again.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stale {
    Files,
    /// `.claude.json`.
    Profile,
    /// Every transcript.
    Usage,
    /// One transcript, or a folder with some.
    Transcript(PathBuf),
}

#[derive(Clone, Copy, PartialEq)]
struct Watch {
    mode: RecursiveMode,
    /// A watch dies with its folder, so a new folder at the same path needs a new watch.
    folder_identity: i64,
}

pub struct Watcher {
    /// `None` if the system gave no watcher at all.
    system: Option<RecommendedWatcher>,
    /// Shared with the thread that handles the events.
    interests: Arc<Mutex<Interests>>,
    watches: BTreeMap<PathBuf, Watch>,
    /// False if the system refused a watch, so that only polling sees those changes.
    pub complete: bool,
}

impl Watcher {
    pub fn new(on_stale: impl Fn(Stale) + Send + 'static) -> Watcher {
        let interests: Arc<Mutex<Interests>> = Arc::default();
        let handlers_interests = interests.clone();
        let handler = move |event: notify::Result<Event>| {
            let made_stale = made_stale(&event, &lock(&handlers_interests));
            for stale in made_stale {
                on_stale(stale);
            }
        };
        // Without the mask, reading a file is an event too, and reading on each event never ends.
        let config = notify::Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(false);
        Watcher {
            system: RecommendedWatcher::new(handler, config).ok(),
            interests,
            watches: BTreeMap::new(),
            complete: false,
        }
    }

    /// Brings the watches in line with what `app` has read. Returns whether one was added, in which
    /// case something may have been missed just before.
    pub fn follow(&mut self, app: &App) -> bool {
        let Some(system) = &mut self.system else {
            return false;
        };
        let interests = interests_of(app);
        let wanted = wanted_watches(&interests);
        *lock(&self.interests) = interests;

        let alive = system.watched_paths().unwrap_or_default();
        let alive: BTreeSet<PathBuf> = alive.into_iter().map(|watch| watch.path).collect();
        self.watches.retain(|folder, watch| {
            let stays = wanted.get(folder) == Some(watch) && alive.contains(folder);
            if !stays {
                // This fails if the watch has died already.
                let _ = system.unwatch(folder);
            }
            stays
        });

        let mut added = false;
        for (folder, watch) in &wanted {
            if !self.watches.contains_key(folder) && system.watch(folder, watch.mode).is_ok() {
                self.watches.insert(folder.clone(), *watch);
                added = true;
            }
        }
        self.complete = self.watches.len() == wanted.len();
        added
    }
}

fn lock(interests: &Mutex<Interests>) -> MutexGuard<'_, Interests> {
    interests.lock().unwrap_or_else(PoisonError::into_inner)
}

fn made_stale(event: &notify::Result<Event>, interests: &Interests) -> BTreeSet<Stale> {
    let paths = match event {
        Ok(event) if !event.need_rescan() => &event.paths,
        // Events were lost, so anything may have changed.
        _ => return interests.iter().map(|(_, stale)| stale.clone()).collect(),
    };
    let mut made_stale = BTreeSet::new();
    for path in paths {
        for (interest, stale) in interests {
            let is_inside = path.starts_with(interest) && path != interest;
            if is_inside && *stale == Stale::Usage {
                made_stale.insert(Stale::Transcript(path.clone()));
            } else if is_inside || interest.starts_with(path) {
                made_stale.insert(stale.clone());
            }
        }
    }
    made_stale
}

/// The fewest watches that cover the interests.
///
/// A watch on a file dies at the first save by rename, and a missing folder cannot have one. So the
/// nearest folder above each interest is watched, and an interest that is a folder is also watched
/// as a whole tree. A folder inside such a tree needs no watch of its own.
fn wanted_watches(interests: &Interests) -> BTreeMap<PathBuf, Watch> {
    let mut trees = BTreeSet::new();
    let mut folders_above = BTreeSet::new();
    for (path, _) in interests {
        if path.is_dir() && !path.is_symlink() {
            trees.insert(path.as_path());
        }
        if let Some(folder) = path.ancestors().skip(1).find(|folder| folder.is_dir()) {
            folders_above.insert(folder);
        }
    }

    let mut watches = BTreeMap::new();
    for &folder in folders_above.union(&trees) {
        let mut outer_folders = folder.ancestors().skip(1);
        if outer_folders.any(|outer| trees.contains(outer)) {
            continue;
        }
        let Some(stamp) = Stamp::of(folder) else {
            continue;
        };
        let mode = if trees.contains(folder) {
            RecursiveMode::Recursive
        } else {
            RecursiveMode::NonRecursive
        };
        let watch = Watch {
            mode,
            folder_identity: stamp.identity,
        };
        watches.insert(folder.to_owned(), watch);
    }
    watches
}

/// Files and trees, each with what a change to it makes stale. They need not exist.
pub type Interests = BTreeSet<(PathBuf, Stale)>;

fn interests_of(app: &App) -> Interests {
    let mut interests = Interests::new();
    for path in &app.read_from() {
        add(&mut interests, path, Stale::Files);
    }
    for path in other_agents_paths(app) {
        add(&mut interests, path, Stale::Files);
    }
    add(&mut interests, &app.env.claude_json, Stale::Profile);
    for folder in app.transcript_folders() {
        match folder.format.companion(&folder.path) {
            // A database is written all the time, and must not have every folder walked.
            Some(companion) => {
                let stale = Stale::Transcript(real(&folder.path));
                add(&mut interests, &companion, stale.clone());
                add(&mut interests, &folder.path, stale);
            }
            None => add(&mut interests, &folder.path, Stale::Usage),
        }
    }
    interests
}

/// A link matters both where it lies and where it leads.
fn add(interests: &mut Interests, path: &Path, stale: Stale) {
    let name = path.file_name().unwrap_or_default();
    interests.insert((real(parent(path)).join(name), stale.clone()));
    interests.insert((real(path), stale));
}

/// They look in many places, up to the top of the disk. The poll finds one that is new.
fn other_agents_paths(app: &App) -> Vec<&Path> {
    let mut paths = Vec::new();
    for inventory in &app.inputs.inventories {
        let own_folder = inventory.agent.folder(&app.env);
        for path in inventory.folders.iter().chain(&inventory.configs) {
            if parent(path) == own_folder || path.exists() {
                paths.push(path.as_path());
            }
        }
    }
    paths
}
