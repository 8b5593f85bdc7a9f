//! What a move means for the skill's own files: what git would see, its links, and the lines that
//! name it.

use super::{Relink, Route};
use crate::app::survey::mentions::is_whole_word;
use crate::disk;
use crate::env::{Env, leaf, parent, real, tidy};
use crate::features::archive::dependents::GitExposure;
use crate::source::bundle::Bundle;
use crate::source::git::{self, GitStatus};
use std::path::{Path, PathBuf};
use std::{fs, slice};
use walkdir::WalkDir;

/// What git would see of the skill at the end of the route, and does not see now.
pub fn exposure(env: &Env, route: &Route) -> Option<GitExposure> {
    let is_folder = route.from.is_dir() && !route.from.is_symlink();
    // A rule for folders does not match a path that is not there yet, so git is asked about a file.
    let (here, there) = if is_folder {
        (route.old_file().to_owned(), route.new_file().to_owned())
    } else {
        (route.from.clone(), route.to.clone())
    };
    let statuses = git::statuses(env, &[here.clone(), there.clone()]);
    match (statuses.get(&here), statuses.get(&there)?) {
        (_, GitStatus::Ignored) => None,
        (Some(GitStatus::Unknown(error)), _) | (Some(_), GitStatus::Unknown(error)) => {
            Some(GitExposure::Unknown(*error))
        }
        (Some(GitStatus::Ignored), _) => Some(GitExposure::Whole),
        _ if !is_folder => None,
        // To put a skill into a repository is to share it, but seldom its secrets.
        (None, _) => exposed(env, secrets(route)),
        (Some(_), _) => {
            match git::ignored_within(env, slice::from_ref(&route.from)).remove(&route.from)? {
                Ok(ignored) => exposed(env, ignored.parts_at_risk(&route.to)),
                Err(error) => Some(GitExposure::Unknown(error)),
            }
        }
    }
}

/// A path from the skill's folder, and a file that stands for it at the end of the route.
type BundlePart = (String, PathBuf);

fn secrets(route: &Route) -> Vec<BundlePart> {
    let files = Bundle::read(&route.from).files.into_iter();
    files
        .filter(|file| file.may_be_secret())
        .map(|file| (file.path.clone(), route.to.join(file.path)))
        .collect()
}

fn exposed(env: &Env, parts: Vec<BundlePart>) -> Option<GitExposure> {
    let files: Vec<PathBuf> = parts.iter().map(|(_, file)| file.clone()).collect();
    let statuses = git::statuses(env, &files);
    let mut in_sight = Vec::new();
    for (path, file) in parts {
        if statuses.get(&file) != Some(&GitStatus::Ignored) {
            in_sight.push(path);
        }
    }
    if in_sight.is_empty() {
        return None;
    }
    Some(GitExposure::Parts(in_sight))
}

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

/// A larger file is data, and is not searched.
const TEXT_LIMIT: u64 = 256 << 10;

/// The first such line of each file, which is given at its new place.
pub fn stale_lines(route: &Route) -> Vec<(PathBuf, usize)> {
    let mut files = vec![route.old_file().to_owned()];
    if route.from != route.old_file() {
        let paths = Bundle::read(&route.from).paths().into_iter();
        files = paths.map(|path| route.from.join(path)).collect();
    }
    let mut found = Vec::new();
    for file in files {
        let Ok(Some(text)) = disk::text(&file, TEXT_LIMIT) else {
            continue;
        };
        if let Some(index) = text.lines().position(|line| is_stale(line, route)) {
            found.push((route.moved(&file), index + 1));
        }
    }
    found
}

fn is_stale(line: &str, route: &Route) -> bool {
    let name = route.before.name.as_str();
    if !line.contains(name) {
        return false;
    }
    if route.is_rename() {
        // The rename itself rewrites the `name` field.
        let bytes = line.as_bytes();
        let is_mention = |(start, _)| is_whole_word(&bytes[..start], &bytes[start + name.len()..]);
        return !line.starts_with("name:") && line.match_indices(name).any(is_mention);
    }
    line.contains(&format!(".claude/{}/{name}/", route.before.kind.folder()))
}
