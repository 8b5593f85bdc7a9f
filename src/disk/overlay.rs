//! The paths that a change would touch, laid over the real disk, and how a path resolves there.

use rustc_hash::{FxHashMap, FxHashSet};
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// As many links as Linux follows before it takes them for a loop.
const MAX_LINKS: usize = 40;

/// What would lie at a path.
#[derive(Clone, Debug)]
pub enum Occupant {
    Absent,
    /// A new folder. It holds only what the overlay puts into it.
    Folder,
    File(Arc<[u8]>),
    Link(PathBuf),
    /// Whatever lies at this path of the real disk today, with everything below it.
    OnDisk(PathBuf),
}

/// A path with no link above its last part, and what would lie there.
#[derive(Clone, Debug)]
pub struct Located {
    pub path: PathBuf,
    pub node: Occupant,
}

#[derive(Debug, Default)]
pub struct Overlay {
    /// By located path.
    nodes: FxHashMap<PathBuf, Occupant>,
    /// By located folder, the names in it that have a node at or below them.
    names: FxHashMap<PathBuf, FxHashSet<OsString>>,
    folders: Mutex<KnownFolders>,
}

/// Thousands of skills lie in a few folders, so each folder is resolved once.
#[derive(Debug, Default)]
struct KnownFolders {
    /// By their spelling, which is quicker to hash than their parts.
    by_path: FxHashMap<OsString, Located>,
    /// The located path of each folder and link on the way to them. A change elsewhere leaves them as they are.
    on_the_way: FxHashSet<PathBuf>,
}

impl Overlay {
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// What lies at `path` itself, which may be a link.
    pub fn locate(&self, path: &Path) -> io::Result<Located> {
        self.locate_within(path, MAX_LINKS)
    }

    /// What `path` leads to once every link is followed.
    pub fn follow(&self, path: &Path) -> io::Result<Located> {
        if let Some(known) = self.known_folders().by_path.get(path.as_os_str()) {
            return Ok(known.clone());
        }
        self.follow_within(path, MAX_LINKS)
    }

    pub fn has_any_below(&self, folder: &Path) -> bool {
        self.names.contains_key(folder)
    }

    /// What the overlay has directly in the located path `folder`.
    pub fn children<'a>(
        &'a self,
        folder: &'a Path,
    ) -> impl Iterator<Item = (&'a OsStr, &'a Occupant)> {
        let names = self.names.get(folder).into_iter().flatten();
        names.filter_map(|name| Some((name.as_os_str(), self.nodes.get(&folder.join(name))?)))
    }

    /// Puts `node` at a located path. Returns what the overlay had below it, by relative path, each
    /// folder before what it holds.
    pub fn replace(&mut self, path: &Path, node: Occupant) -> Vec<(PathBuf, Occupant)> {
        let mut displaced = Vec::new();
        self.take_below(path, Path::new(""), &mut displaced);
        self.nodes.insert(path.to_owned(), node);
        self.note_names(path);
        let mut known = self.known_folders();
        if known.on_the_way.contains(path) {
            *known = KnownFolders::default();
        }
        displaced
    }

    /// Moves the nodes below `folder` to `taken`, where `folder` goes by the path `relative`.
    fn take_below(&mut self, folder: &Path, relative: &Path, taken: &mut Vec<(PathBuf, Occupant)>) {
        for name in self.names.remove(folder).unwrap_or_default() {
            let inner = folder.join(&name);
            let relative = relative.join(name);
            if let Some(node) = self.nodes.remove(&inner) {
                taken.push((relative.clone(), node));
            }
            self.take_below(&inner, &relative, taken);
        }
    }

    /// Notes each part of `path` in its folder, up to the first that is there already.
    fn note_names(&mut self, path: &Path) {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return;
        };
        let names = self.names.entry(folder.to_owned()).or_default();
        if names.insert(name.to_owned()) {
            self.note_names(folder);
        }
    }

    fn locate_within(&self, path: &Path, links_left: usize) -> io::Result<Located> {
        let (Some(above), Some(last)) = (path.parent(), path.components().next_back()) else {
            return Ok(Located {
                path: path.to_owned(),
                node: Occupant::OnDisk(path.to_owned()),
            });
        };
        let folder = self.follow_folder(above, links_left)?;
        if last == Component::ParentDir {
            let outer = folder.path.parent().unwrap_or(&folder.path);
            return self.locate_within(outer, links_left);
        }
        let path = folder.path.join(last);
        let node = match (self.nodes.get(&path), folder.node) {
            (Some(node), _) => node.clone(),
            (None, Occupant::OnDisk(source)) => Occupant::OnDisk(source.join(last)),
            (None, _) => Occupant::Absent,
        };
        Ok(Located { path, node })
    }

    fn follow_within(&self, path: &Path, links_left: usize) -> io::Result<Located> {
        let mut located = self.locate_within(path, links_left)?;
        let target = match located.node.read_link() {
            Ok(target) => target,
            Err(error) => {
                // Then the disk need not be asked about anything below it.
                if error.kind() == io::ErrorKind::NotFound {
                    located.node = Occupant::Absent;
                }
                return Ok(located);
            }
        };
        if links_left == 0 {
            return Err(io::Error::other("too many levels of symbolic links"));
        }
        self.known_folders().on_the_way.insert(located.path.clone());
        // A relative link starts from where it would lie, not from where it lies today.
        let folder = located.path.parent().unwrap_or(&located.path);
        self.follow_within(&folder.join(target), links_left - 1)
    }

    fn follow_folder(&self, path: &Path, links_left: usize) -> io::Result<Located> {
        if let Some(known) = self.known_folders().by_path.get(path.as_os_str()) {
            return Ok(known.clone());
        }
        let folder = self.follow_within(path, links_left)?;
        let mut known = self.known_folders();
        known.on_the_way.insert(folder.path.clone());
        known.by_path.insert(path.into(), folder.clone());
        Ok(folder)
    }

    fn known_folders(&self) -> MutexGuard<'_, KnownFolders> {
        self.folders.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Occupant {
    /// What it holds, if it is a link.
    pub fn read_link(&self) -> io::Result<PathBuf> {
        match self {
            Occupant::Link(target) => Ok(target.clone()),
            Occupant::OnDisk(path) => std::fs::read_link(path),
            Occupant::Absent => Err(io::ErrorKind::NotFound.into()),
            Occupant::Folder | Occupant::File(_) => Err(io::ErrorKind::InvalidInput.into()),
        }
    }
}
