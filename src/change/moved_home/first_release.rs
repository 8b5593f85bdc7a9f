//! The first release did not note its home, so that is worked out from the paths in its journal.

use super::{EntryPaths, Location};
use crate::change::{Op, trash};
use crate::disk;
use crate::env::Env;
use crate::store::schema::DECISIONS;
use indexmap::IndexSet;
use std::path::Path;

const DEFAULT_PROFILE: &str = ".claude";

/// `entries` are the newest first. With no sign of a move, this is the current location.
pub fn infer_location(env: &Env, entries: &[EntryPaths]) -> Location {
    let mut location = Location::of(env);
    let profiles = entries.iter().filter_map(|entry| entry.profile.as_deref());
    let projects = entries.iter().filter_map(|entry| entry.project.as_deref());
    let folders: IndexSet<&Path> = profiles.chain(projects).collect();
    let is_in_homes = |folder: &Path, location: &Location| {
        location.homes.iter().any(|home| folder.starts_with(home))
    };
    let was_used_here = folders.iter().any(|folder| is_in_homes(folder, &location));

    for folder in folders {
        if !is_in_homes(folder, &location)
            && let Some(home) = former_home(env, folder, was_used_here)
        {
            location.homes.push(home.to_owned());
        }
    }
    let mut paths = entries
        .iter()
        .flat_map(|entry| &entry.ops)
        .flat_map(Op::paths);
    if let Some(data_dir) = paths.find_map(trash::data_dir_of_slot) {
        location.data_dir = data_dir.to_owned();
    }
    location
}

/// The home that a profile or project lay in, unless it merely lies outside this one.
fn former_home<'a>(env: &Env, folder: &'a Path, was_used_here: bool) -> Option<&'a Path> {
    // The outermost first, so that `/old/work/.claude` is taken for `~/work/.claude` if that exists.
    let above: Vec<&Path> = folder.ancestors().skip(1).collect();
    for home in above.into_iter().rev() {
        let rest = folder.strip_prefix(home).ok()?;
        // Only a profile that `CLAUDE_CONFIG_DIR` names has `.claude.json` inside it.
        let is_default_profile =
            rest == Path::new(DEFAULT_PROFILE) && !folder.join(".claude.json").exists();
        if !is_default_profile && !env.home.join(rest).exists() {
            continue;
        }
        let is_gone = !disk::taken(home);
        // A store that has served this home may well have served other profiles and drives too.
        let is_likely = if was_used_here {
            is_gone && is_default_profile
        } else {
            is_gone || is_default_profile
        };
        if is_likely || holds_original_store(env, home) {
            return Some(home);
        }
    }
    None
}

/// Whether `home` has a store where this home has its own, as the original of a copy would.
fn holds_original_store(env: &Env, home: &Path) -> bool {
    match env.data_dir.strip_prefix(&env.home) {
        Ok(rest) => home.join(rest).join(DECISIONS.file).exists(),
        Err(_) => false,
    }
}
