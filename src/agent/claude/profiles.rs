//! Finds the other profiles (`CLAUDE_CONFIG_DIR`) that load this one's skills through links.
//!
//! Nothing lists a user's profiles. They are looked for where a link leads, and where people and profile switchers
//! put them.

use crate::disk;
use crate::env::{Env, leaf, parent, real};
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const SHAREABLE: [&str; 2] = ["skills", "commands"];
/// The folders in which a switcher keeps one folder for each profile, as in `~/.ccs/instances/work`.
const COLLECTIONS: [&str; 3] = ["accounts", "instances", "profiles"];

/// The real paths of the other profiles that have transcripts, and a skill or command in common with this one.
pub fn sharing_skills(env: &Env) -> Vec<PathBuf> {
    let own = real(&env.claude_dir);
    let mut others = BTreeSet::new();
    for folder in likely_places(env) {
        if is_profile(&folder) {
            others.insert(real(&folder));
        }
    }
    others.remove(&own);
    if others.is_empty() {
        return Vec::new();
    }
    let own_entries = real_entries(&own);
    others
        .into_iter()
        .filter(|other| !real_entries(other).is_disjoint(&own_entries))
        .collect()
}

/// Whether `folder` is a link to a place outside any profile. Who else links there cannot be known.
pub fn leads_outside_profiles(folder: &Path) -> bool {
    folder.is_symlink() && !is_profile(parent(&real(folder)))
}

/// The profile's `cleanupPeriodDays`, if it sets any that Claude Code can read.
pub fn cleanup_days(profile: &Path) -> Option<i64> {
    let Ok(Some(settings)) = disk::json::<Value>(&profile.join("settings.json")) else {
        return None;
    };
    settings["cleanupPeriodDays"].as_i64()
}

fn is_profile(folder: &Path) -> bool {
    folder.join("projects").is_dir() && SHAREABLE.iter().any(|name| folder.join(name).is_dir())
}

fn likely_places(env: &Env) -> Vec<PathBuf> {
    let mut places = Vec::new();
    for name in SHAREABLE {
        let target = real(&env.claude_dir.join(name));
        places.push(parent(&target).to_owned());
    }
    let siblings = parent(&env.claude_dir);
    if siblings != env.home {
        places.extend(disk::children(siblings));
    }
    let in_home = disk::children(&env.home).into_iter();
    // Visible folders are left alone: macOS asks the user before a program may look into some.
    let mut tool_folders: Vec<PathBuf> = in_home
        .filter(|folder| leaf(folder).starts_with('.') || is_named_for_claude(folder))
        .collect();
    tool_folders.extend(disk::children(&env.home.join(".config")));
    for folder in tool_folders {
        for name in COLLECTIONS {
            places.extend(disk::children(&folder.join(name)));
        }
        if is_named_for_claude(&folder) && !is_profile(&folder) {
            places.extend(disk::children(&folder));
        }
        places.push(folder);
    }
    places
}

fn is_named_for_claude(folder: &Path) -> bool {
    leaf(folder).to_lowercase().contains("claude")
}

/// Where each of the profile's skills and commands really lies.
fn real_entries(profile: &Path) -> BTreeSet<PathBuf> {
    let mut entries = BTreeSet::new();
    for name in SHAREABLE {
        for entry in disk::children(&real(&profile.join(name))) {
            if entry.is_symlink() {
                entries.insert(real(&entry));
            } else {
                entries.insert(entry);
            }
        }
    }
    entries
}
