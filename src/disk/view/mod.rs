//! The disk as it is, or as a change would leave it.

#[cfg(all(test, unix))]
mod tests;

use super::overlay::{Located, Occupant, Overlay};
use super::{JSON_LIMIT, Stamp, is_absent};
use crate::time::Time;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// What discovery reads through. The default is the disk as it is.
///
/// A rehearsal plays a change on a view, in memory. Running the same discovery over that view is
/// the preview, so a preview cannot differ from the result. Paths must be absolute.
#[derive(Debug, Default)]
pub struct View {
    overlay: Overlay,
}

/// What is known of a file or folder. One that is not written yet has no stamp and no time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Meta {
    pub is_dir: bool,
    pub is_file: bool,
    pub is_link: bool,
    pub stamp: Option<Stamp>,
    pub modified: Option<Time>,
    /// When it was created, where the file system records that.
    pub born: Option<Time>,
}

impl From<fs::Metadata> for Meta {
    fn from(meta: fs::Metadata) -> Meta {
        Meta {
            is_dir: meta.is_dir(),
            is_file: meta.is_file(),
            is_link: meta.is_symlink(),
            stamp: Some(Stamp::from(&meta)),
            modified: meta.modified().ok().map(Time::from),
            born: meta.created().ok().map(Time::from),
        }
    }
}

/// Reading.
impl View {
    /// Follows links.
    pub fn metadata(&self, path: &Path) -> io::Result<Meta> {
        if self.overlay.is_empty() {
            return Ok(fs::metadata(path)?.into());
        }
        let own = self.own_metadata(path)?;
        if !own.is_link {
            return Ok(own);
        }
        self.own_metadata(&self.overlay.follow(path)?.path)
    }

    /// Of `path` itself, which may be a link.
    pub fn own_metadata(&self, path: &Path) -> io::Result<Meta> {
        let mut meta = Meta::default();
        match self.locate(path)? {
            Occupant::OnDisk(path) => meta = path.symlink_metadata()?.into(),
            Occupant::Folder => meta.is_dir = true,
            Occupant::File(_) => meta.is_file = true,
            Occupant::Link(_) => meta.is_link = true,
            Occupant::Absent => return Err(io::ErrorKind::NotFound.into()),
        }
        Ok(meta)
    }

    /// Whether no change has been played on it.
    pub fn is_the_disk(&self) -> bool {
        self.overlay.is_empty()
    }

    /// Whether `path`, with all below it, is what lies at `real_path` on the disk.
    pub fn is_untouched(&self, path: &Path, real_path: &Path) -> bool {
        let Ok(Located {
            path,
            node: Occupant::OnDisk(source),
        }) = self.overlay.locate(path)
        else {
            return false;
        };
        source == path && path == real_path && !self.overlay.has_any_below(&path)
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.metadata(path).is_ok()
    }

    pub fn is_dir(&self, path: &Path) -> bool {
        self.metadata(path).is_ok_and(|meta| meta.is_dir)
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.metadata(path).is_ok_and(|meta| meta.is_file)
    }

    /// Whether anything is there, a dangling link included.
    pub fn taken(&self, path: &Path) -> bool {
        self.own_metadata(path).is_ok()
    }

    /// What `path` holds, if it is a link.
    pub fn read_link(&self, path: &Path) -> Option<PathBuf> {
        self.locate(path).ok()?.read_link().ok()
    }

    pub fn is_link(&self, path: &Path) -> bool {
        self.read_link(path).is_some()
    }

    /// Where on the disk the file at `path` is now. `None` if it is not there yet.
    pub fn origin(&self, path: &Path) -> Option<PathBuf> {
        match self.follow(path) {
            Ok(Occupant::OnDisk(origin)) => Some(origin),
            _ => None,
        }
    }

    /// `path` with every link resolved. Fails if it leads to nothing.
    pub fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        if self.overlay.is_empty() {
            return dunce::canonicalize(path);
        }
        self.metadata(path)?;
        Ok(self.overlay.follow(path)?.path)
    }

    /// `path` with links resolved, as far as it exists.
    pub fn real(&self, path: &Path) -> PathBuf {
        if let Ok(canonical) = self.canonical(path) {
            return canonical;
        }
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => self.real(folder).join(name),
            _ => path.to_owned(),
        }
    }

    /// What a folder holds, in byte order. A folder that is not there holds nothing.
    pub fn children(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut names = BTreeSet::new();
        if let Occupant::OnDisk(source) = self.follow(folder)? {
            match fs::read_dir(source) {
                Ok(entries) => {
                    for entry in entries {
                        names.insert(entry?.file_name());
                    }
                }
                Err(error) if is_absent(&error) => {}
                Err(error) => return Err(error),
            }
        }
        if !self.overlay.is_empty() {
            let located = self.overlay.follow(folder)?.path;
            for (name, node) in self.overlay.children(&located) {
                match node {
                    Occupant::Absent => names.remove(name),
                    _ => names.insert(name.to_owned()),
                };
            }
        }
        Ok(names.into_iter().map(|name| folder.join(name)).collect())
    }

    /// As `children`, but in the order in which the file system gives them.
    pub fn children_as_stored(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut children = self.children(folder)?;
        if children.len() > 1
            && let Occupant::OnDisk(source) = self.follow(folder)?
            && source.is_dir()
        {
            let mut places = HashMap::new();
            for (place, entry) in fs::read_dir(source)?.enumerate() {
                places.insert(folder.join(entry?.file_name()), place);
            }
            children.sort_by_cached_key(|child| places.get(child).copied());
        }
        Ok(children)
    }

    /// A regular file of at most `limit` bytes.
    pub fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        match self.follow(path)? {
            Occupant::OnDisk(path) => super::read(&path, limit),
            Occupant::File(bytes) => {
                super::require_size(bytes.len() as u64, limit)?;
                Ok(bytes.to_vec())
            }
            Occupant::Folder => Err(super::not_a_file()),
            Occupant::Absent | Occupant::Link(_) => Err(io::ErrorKind::NotFound.into()),
        }
    }

    /// `read`, without a second look at a file whose metadata has just been taken.
    pub fn read_known(&self, path: &Path, meta: &Meta, limit: u64) -> io::Result<Vec<u8>> {
        match meta.stamp {
            Some(stamp) if meta.is_file && self.is_the_disk() => {
                super::read_regular(path, stamp.size as u64, limit)
            }
            _ => self.read(path, limit),
        }
    }

    /// A file's text, decoded by its byte order mark. `None` if there is no such file.
    pub fn text(&self, path: &Path, limit: u64) -> io::Result<Option<String>> {
        match self.read(path, limit) {
            Ok(bytes) => Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())),
            Err(error) if is_absent(&error) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// A JSON file, or `None` if there is none.
    pub fn json<T: serde::de::DeserializeOwned>(&self, path: &Path) -> anyhow::Result<Option<T>> {
        let Some(text) = self.text(path, JSON_LIMIT)? else {
            return Ok(None);
        };
        serde_json::from_str(&text).map(Some).or_else(|error| {
            // JavaScript reads more than serde_json does.
            let value = super::json::Node::parse(&text)?.to_value();
            Ok(Some(serde_json::from_value(value).map_err(|_| error)?))
        })
    }

    /// With nothing laid over the disk, the system resolves the path, which is much quicker.
    fn locate(&self, path: &Path) -> io::Result<Occupant> {
        if self.overlay.is_empty() {
            return Ok(Occupant::OnDisk(path.to_owned()));
        }
        Ok(self.overlay.locate(path)?.node)
    }

    fn follow(&self, path: &Path) -> io::Result<Occupant> {
        if self.overlay.is_empty() {
            return Ok(Occupant::OnDisk(path.to_owned()));
        }
        Ok(self.overlay.follow(path)?.node)
    }
}

/// Playing a change. Nothing here touches the disk.
impl View {
    /// Makes a folder, and those above it, unless they are there.
    pub fn make_folder(&mut self, path: &Path) -> io::Result<()> {
        if self.taken(path) {
            return Ok(());
        }
        self.put(path, Occupant::Folder)
    }

    /// Writes a file. As on the disk, writing to a link writes its target.
    pub fn write(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let target = self.overlay.follow(path)?.path;
        self.put(&target, Occupant::File(bytes.into()))
    }

    pub fn link(&mut self, path: &Path, target: &Path) -> io::Result<()> {
        self.put(path, Occupant::Link(target.to_owned()))
    }

    /// Puts a copy of the file that `from` leads to at `to`.
    pub fn copy_file(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        // New content is prepared before any step runs, so it comes from the disk as it is.
        self.put(to, Occupant::OnDisk(dunce::canonicalize(from)?))
    }

    /// Takes away a file, a link, or a folder with all that it holds.
    pub fn remove(&mut self, path: &Path) -> io::Result<()> {
        let located = self.overlay.locate(path)?;
        self.overlay.replace(&located.path, Occupant::Absent);
        Ok(())
    }

    /// Moves a file, a link, or a folder with all that it holds.
    pub fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        let Located { path, node } = self.overlay.locate(from)?;
        let contents = self.overlay.replace(&path, Occupant::Absent);
        self.put(to, node)?;
        let arrived = self.overlay.locate(to)?.path;
        for (relative, node) in contents {
            self.overlay.replace(&arrived.join(relative), node);
        }
        Ok(())
    }

    fn put(&mut self, path: &Path, node: Occupant) -> io::Result<()> {
        if let Some(folder) = path.parent() {
            self.make_folder(folder)?;
        }
        let located = self.overlay.locate(path)?;
        self.overlay.replace(&located.path, node);
        Ok(())
    }
}

pub struct FolderEntry {
    pub path: PathBuf,
    pub is_link: bool,
    /// With links followed.
    pub is_dir: bool,
}

impl View {
    /// What a folder holds, in byte order.
    pub fn entries(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        let Some(source) = self.untouched(folder)? else {
            let describe = |path: PathBuf| FolderEntry {
                is_link: self.is_link(&path),
                is_dir: self.is_dir(&path),
                path,
            };
            return Ok(self.children(folder)?.into_iter().map(describe).collect());
        };
        // The system gives the kinds with the names, which saves two calls for each.
        let mut entries = Vec::new();
        for entry in fs::read_dir(source)? {
            let entry = entry?;
            let kind = entry.file_type()?;
            let path = folder.join(entry.file_name());
            entries.push(FolderEntry {
                is_link: kind.is_symlink(),
                is_dir: kind.is_dir() || (kind.is_symlink() && self.is_dir(&path)),
                path,
            });
        }
        entries.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        Ok(entries)
    }

    /// Where a folder is on the disk, if no change has been played on what it holds.
    fn untouched(&self, folder: &Path) -> io::Result<Option<PathBuf>> {
        if self.overlay.is_empty() {
            return Ok(Some(folder.to_owned()));
        }
        let located = self.overlay.follow(folder)?;
        match located.node {
            Occupant::OnDisk(source) if !self.overlay.has_any_below(&located.path) => {
                Ok(Some(source))
            }
            _ => Ok(None),
        }
    }
}
