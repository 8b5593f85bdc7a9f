//! What a copy of a skill lacks: what may be secret, and what its source could not deliver.

use super::{Bundle, File};
use crate::disk;
use crate::env::real;
use crate::source::git::{GitError, Ignored};
use std::path::Path;

const LFS_POINTER_START: &[u8] = b"version https://git-lfs.github.com/spec/";
const MAX_LFS_POINTER_BYTES: u64 = 1024;

/// The paths are from the skill's folder.
#[derive(Clone, Debug, PartialEq)]
pub enum Omission {
    Ignored(Vec<String>),
    /// Git could not say what it ignores, so the files that only their owner can read stay behind.
    Private {
        error: GitError,
        paths: Vec<String>,
    },
    DeadLinks(Vec<String>),
    LfsPointers(Vec<String>),
    Submodules(Vec<String>),
}

impl Bundle {
    /// Lists what a copy of `folder` gets, given what git ignores there. That is `None` outside a
    /// repository.
    pub fn for_copy(folder: &Path, ignored: Option<&Result<Ignored, GitError>>) -> Bundle {
        let paths: Vec<String> = match ignored {
            None => return Bundle::read(folder),
            Some(Ok(Ignored::Parts(parts))) => parts.iter().map(|part| part.path.clone()).collect(),
            // Git does not tell the secrets from the rest here, so the modes have to.
            Some(Ok(Ignored::Whole) | Err(_)) => private_files(folder),
        };
        let mut bundle = Bundle::read_without(folder, &paths);
        let paths = bundle.withhold_links_into(paths);
        if let Some(&Err(error)) = ignored {
            bundle.withheld = Some(Omission::Private { error, paths });
        } else if !paths.is_empty() {
            bundle.withheld = Some(Omission::Ignored(paths));
        }
        bundle
    }

    /// A link is copied as a file, so one to a secret stays behind too. Returns `paths` with those.
    fn withhold_links_into(&mut self, mut paths: Vec<String>) -> Vec<String> {
        let folder = real(&self.folder);
        let leads_into_paths = |file: &mut File| {
            if !file.linked {
                return false;
            }
            let target = real(&folder.join(&file.path));
            paths
                .iter()
                .any(|path| target.starts_with(folder.join(path)))
        };
        let links: Vec<File> = self.files.extract_if(.., leads_into_paths).collect();
        paths.extend(links.into_iter().map(|link| link.path));
        paths
    }

    /// What the folder has, and `files` does not.
    pub fn omissions(&self) -> Vec<Omission> {
        let mut omissions = Vec::from_iter(self.withheld.clone());
        if !self.dead_links.is_empty() {
            omissions.push(Omission::DeadLinks(self.dead_links.clone()));
        }
        omissions
    }

    pub fn withheld_paths(&self) -> &[String] {
        match &self.withheld {
            Some(Omission::Ignored(paths) | Omission::Private { paths, .. }) => paths,
            _ => &[],
        }
    }

    /// The files that only say where Git LFS keeps the real ones.
    pub fn lfs_pointers(&self) -> Vec<String> {
        let mut pointers = Vec::new();
        for file in &self.files {
            if let Ok(bytes) = disk::read(&self.folder.join(&file.path), MAX_LFS_POINTER_BYTES)
                && bytes.starts_with(LFS_POINTER_START)
            {
                pointers.push(file.path.clone());
            }
        }
        pointers
    }
}

fn private_files(folder: &Path) -> Vec<String> {
    let files = Bundle::read(folder).files.into_iter();
    files
        .filter(|file| file.private)
        .map(|file| file.path)
        .collect()
}
