//! Works out how to update a folder file by file, so that what the user added never moves.

use super::{Bundle, File, MAX_BYTES, is_cache, path_from};
use crate::disk;
use crate::platform;
use anyhow::Result;
use indexmap::IndexMap;
use std::collections::HashSet;
use std::path::Path;
use walkdir::{DirEntry, WalkDir};

/// The paths are from the skill's folder.
#[derive(Clone, Debug)]
pub struct Swap {
    /// The files and folders of the copy that have to go.
    pub outgoing: Vec<String>,
    /// The files of the source that the copy then lacks.
    pub incoming: Vec<String>,
}

impl Swap {
    /// What makes `folder` hold the `latest` files and the `added` entries.
    pub fn plan(folder: &Path, added: &[String], latest: &Bundle) -> Result<Swap> {
        let mut incoming: IndexMap<&str, &File> = IndexMap::new();
        for file in &latest.files {
            incoming.insert(&file.path, file);
        }
        let added: HashSet<&str> = added.iter().map(String::as_str).collect();
        let staying = incoming.keys().chain(&added).map(|path| Path::new(*path));
        let folders: HashSet<&Path> = staying.flat_map(|path| path.ancestors().skip(1)).collect();

        let mut outgoing = Vec::new();
        let mut walk = WalkDir::new(folder)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter();
        while let Some(entry) = walk.next() {
            let entry = entry?;
            let path = path_from(folder, entry.path());
            if entry.file_type().is_dir() {
                if folders.contains(Path::new(&path)) {
                    continue;
                }
                walk.skip_current_dir();
            }
            match incoming.get(path.as_str()) {
                Some(file) if is_same(&entry, file, latest)? => {
                    incoming.swap_remove(path.as_str());
                }
                None if added.contains(path.as_str()) || is_cache(&path) => {}
                _ => outgoing.push(path),
            }
        }
        incoming.sort_keys();
        Ok(Swap {
            outgoing,
            incoming: incoming.into_keys().map(str::to_owned).collect(),
        })
    }
}

fn is_same(entry: &DirEntry, file: &File, latest: &Bundle) -> Result<bool> {
    let meta = entry.metadata()?;
    if !meta.is_file()
        || meta.len() != file.size
        || platform::is_executable(&meta) != file.executable
    {
        return Ok(false);
    }
    let new = disk::read(&latest.folder.join(&file.path), MAX_BYTES)?;
    Ok(disk::read(entry.path(), MAX_BYTES)? == new)
}
