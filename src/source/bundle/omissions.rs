//! What a copy of a skill lacks: what may be secret, and what its source could not deliver.

use super::{Bundle, BundleFile};
use crate::env::real;
use crate::source::git::{GitError, Ignored};
use crate::words::some_of;
use std::path::Path;

const LFS_POINTER_START: &[u8] = b"version https://git-lfs.github.com/spec/";
const MAX_LFS_POINTER_BYTES: u64 = 1024;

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
        bundle.withheld = bundle.withhold_links_into(paths);
        if let Some(&Err(error)) = ignored {
            bundle.git_error = Some(error);
        }
        bundle
    }

    /// A link is copied as a file, so one to a secret stays behind too. Returns `paths` with those.
    fn withhold_links_into(&mut self, mut paths: Vec<String>) -> Vec<String> {
        let folder = real(&self.folder);
        let leads_into_paths = |file: &mut BundleFile| {
            if !file.linked {
                return false;
            }
            let target = real(&folder.join(&file.path));
            paths.iter().any(|it| target.starts_with(folder.join(it)))
        };
        let links: Vec<BundleFile> = self.files.extract_if(.., leads_into_paths).collect();
        paths.extend(links.into_iter().map(|link| link.path));
        paths
    }

    /// In words, what the folder has and `files` does not.
    pub fn omissions(&self) -> Vec<String> {
        let mut omissions = Vec::new();
        let withheld = some_of(&self.withheld);
        if let Some(error) = self.git_error {
            let mut text = format!("{error}, so the copy may hold files that git ignores");
            if !self.withheld.is_empty() {
                text += &format!(". It leaves out those that only you can read: {withheld}");
            }
            omissions.push(text);
        } else if !self.withheld.is_empty() {
            omissions.push(format!("the copy leaves out what git ignores: {withheld}"));
        }
        if !self.dead_links.is_empty() {
            let links = some_of(&self.dead_links);
            omissions.push(format!(
                "the copy leaves out links that lead nowhere: {links}"
            ));
        }
        omissions
    }

    /// The files that only say where Git LFS keeps the real ones.
    pub fn lfs_pointers(&self) -> Vec<String> {
        let is_pointer = |bytes: &[u8]| bytes.starts_with(LFS_POINTER_START);
        let pointers = self.files_where(MAX_LFS_POINTER_BYTES, is_pointer);
        pointers.map(str::to_owned).collect()
    }
}

fn private_files(folder: &Path) -> Vec<String> {
    let mut bundle = Bundle::read(folder);
    bundle.files.retain(|file| file.private);
    bundle.names()
}
