//! The paths that a change would touch, laid over the real disk, and how a path resolves there.

use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// As many links as Linux follows before it takes them for a loop.
const MAX_LINKS: usize = 40;

/// What would lie at a path.
#[derive(Clone, Debug)]
pub enum Node {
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
    pub node: Node,
}

#[derive(Debug, Default)]
pub struct Overlay {
    /// By located path. Paths sort part by part, so those below a folder follow it.
    nodes: BTreeMap<PathBuf, Node>,
    folders: Mutex<KnownFolders>,
}

/// Thousands of skills lie in a few folders, so each folder is resolved once.
#[derive(Debug, Default)]
struct KnownFolders {
    by_path: FxHashMap<PathBuf, Located>,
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
        self.follow_within(path, MAX_LINKS)
    }

    /// What the overlay has below the located path `folder`, at any depth.
    pub fn below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = (&'a PathBuf, &'a Node)> {
        self.nodes
            .range(folder.to_owned()..)
            .take_while(move |(path, _)| path.starts_with(folder))
            .filter(move |(path, _)| *path != folder)
    }

    /// Puts `node` at a located path. Returns what the overlay had below it, by relative path.
    pub fn replace(&mut self, path: &Path, node: Node) -> Vec<(PathBuf, Node)> {
        let inner: Vec<PathBuf> = self.below(path).map(|(inner, _)| inner.clone()).collect();
        let mut displaced = Vec::new();
        for inner in inner {
            if let Some(node) = self.nodes.remove(&inner)
                && let Ok(relative) = inner.strip_prefix(path)
            {
                displaced.push((relative.to_owned(), node));
            }
        }
        self.nodes.insert(path.to_owned(), node);
        let mut known = self.known_folders();
        if known.on_the_way.contains(path) {
            *known = KnownFolders::default();
        }
        displaced
    }

    fn locate_within(&self, path: &Path, links_left: usize) -> io::Result<Located> {
        let (Some(above), Some(last)) = (path.parent(), path.components().next_back()) else {
            return Ok(Located {
                path: path.to_owned(),
                node: Node::OnDisk(path.to_owned()),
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
            (None, Node::OnDisk(source)) => Node::OnDisk(source.join(last)),
            (None, _) => Node::Absent,
        };
        Ok(Located { path, node })
    }

    fn follow_within(&self, path: &Path, links_left: usize) -> io::Result<Located> {
        let located = self.locate_within(path, links_left)?;
        let Some(target) = located.node.link_target() else {
            return Ok(located);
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
        if let Some(known) = self.known_folders().by_path.get(path) {
            return Ok(known.clone());
        }
        let folder = self.follow_within(path, links_left)?;
        let mut known = self.known_folders();
        known.on_the_way.insert(folder.path.clone());
        known.by_path.insert(path.to_owned(), folder.clone());
        Ok(folder)
    }

    fn known_folders(&self) -> MutexGuard<'_, KnownFolders> {
        self.folders.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Node {
    /// What it holds, if it is a link.
    pub fn link_target(&self) -> Option<PathBuf> {
        match self {
            Node::Link(target) => Some(target.clone()),
            Node::OnDisk(path) => std::fs::read_link(path).ok(),
            Node::Absent | Node::Folder | Node::File(_) => None,
        }
    }
}
