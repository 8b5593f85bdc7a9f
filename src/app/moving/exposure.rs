//! Finds what git ignores of a skill now, and would see at the end of its route.

use crate::env::Env;
use crate::plan::Exposure;
use crate::plan::moving::Route;
use crate::source::bundle::Bundle;
use crate::source::git::{self, GitStatus};
use std::path::PathBuf;
use std::slice;

pub fn along(env: &Env, route: &Route) -> Option<Exposure> {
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
            Some(Exposure::Unknown(*error))
        }
        (Some(GitStatus::Ignored), _) => Some(Exposure::Whole),
        _ if !is_folder => None,
        // To put a skill into a repository is to share it, but seldom its secrets.
        (None, _) => exposed(env, secrets(route)),
        (Some(_), _) => {
            match git::ignored_within(env, slice::from_ref(&route.from)).remove(&route.from)? {
                Ok(ignored) => exposed(env, ignored.parts_at_risk(&route.to)),
                Err(error) => Some(Exposure::Unknown(error)),
            }
        }
    }
}

/// A path from the skill's folder, and a file that stands for it at the end of the route.
type Part = (String, PathBuf);

fn secrets(route: &Route) -> Vec<Part> {
    let files = Bundle::read(&route.from).files.into_iter();
    files
        .filter(|file| file.may_be_secret())
        .map(|file| (file.path.clone(), route.to.join(file.path)))
        .collect()
}

fn exposed(env: &Env, parts: Vec<Part>) -> Option<Exposure> {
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
    Some(Exposure::Parts(in_sight))
}
