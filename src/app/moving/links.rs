//! The links that move with a skill, and those that it lies behind.

use crate::env::{leaf, parent, real, tidy};
use crate::plan::moving::{Relink, Route};
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The skill's own link, or those in its folder, if they have to hold something else afterwards.
pub fn relinks(route: &Route) -> Vec<Relink> {
    let walk = WalkDir::new(&route.from).follow_root_links(false);
    let entries = walk.into_iter().flatten();
    entries
        .filter(|entry| entry.path_is_symlink())
        .filter_map(|entry| relink(route, entry.path()))
        .collect()
}

/// A link goes on leading to the same thing, which may move too, and stays relative if it is.
fn relink(route: &Route, link: &Path) -> Option<Relink> {
    let target = fs::read_link(link).ok()?;
    let old_base = real(parent(&route.from)).join(leaf(&route.from));
    let new_base = real(parent(&route.to)).join(leaf(&route.to));
    let moved = |path: PathBuf| match path.strip_prefix(&old_base) {
        Ok(rest) => tidy(&new_base.join(rest)),
        Err(_) => route.moved(&path),
    };

    let old_place = real(parent(link)).join(leaf(link));
    let end = moved(tidy(&parent(&old_place).join(&target)));
    let new_place = moved(old_place);
    let new_folder = parent(&new_place);
    if tidy(&new_folder.join(&target)) == end {
        return None;
    }
    let relative = pathdiff::diff_paths(&end, new_folder);
    Some(Relink {
        path: route.moved(link),
        target: match relative {
            Some(relative) if target.is_relative() => relative,
            _ => end,
        },
    })
}

/// Where it really lies, if it leaves a folder that is only linked into the skills folder.
pub fn linked_folder(route: &Route) -> Option<PathBuf> {
    let top = route.old_root().dir.join(route.before.kind.folder());
    let folder = real(parent(&route.from));
    let stays_in_it = real(parent(&route.to)) == folder;
    if folder.starts_with(real(&top)) || stays_in_it {
        return None;
    }
    Some(folder)
}
