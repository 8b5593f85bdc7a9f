//! A folder's entries with their kinds, for walking large trees.

use super::View;
use crate::disk::overlay::Node;
use std::path::{Path, PathBuf};
use std::{fs, io};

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
            Node::OnDisk(source) if !self.overlay.has_any_below(&located.path) => Ok(Some(source)),
            _ => Ok(None),
        }
    }
}
