//! The few things read from `.claude.json`, which can be very large, and the other profiles that
//! share this one's skills.
//!
//! Nothing lists a user's profiles. They are looked for where a link leads, and where people and profile switchers
//! put them.

use crate::disk;
use crate::env::{Env, leaf, parent, real};
use crate::time::{DAY, Time};
use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

const HALF_LIFE_DAYS: f64 = 7.0;
const LEAST_WEIGHT: f64 = 0.1;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    pub first_start: Option<Time>,
    /// Whether the account is of a Team or an Enterprise plan.
    pub is_in_organisation: bool,
    /// `skillUsage`: Claude Code's own counter, by name. It misses uses, so it never feeds a count.
    pub counters: HashMap<String, Counter>,
    /// The folders that the user has told Claude Code to trust.
    trusted: HashSet<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Counter {
    count: f64,
    pub last: Time,
}

/// The keys that are kept while the file streams by. They are loosely typed, so that one odd value
/// does not lose the rest.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ProfileFile {
    first_start_time: Value,
    skill_usage: Value,
    oauth_account: Value,
    projects: Option<HashMap<PathBuf, Option<ProjectRecord>>>,
}

/// The rest of a project's record can be large, and is not kept.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ProjectRecord {
    has_trust_dialog_accepted: Value,
}

impl Profile {
    pub fn load(path: &Path) -> Result<Profile> {
        let file = match disk::open(path) {
            Ok(file) => file,
            Err(error) if disk::is_absent(&error) => return Ok(Profile::default()),
            Err(error) => return Err(error.into()),
        };
        let mut reader = BufReader::with_capacity(64 << 10, file);
        if let Some((_, bom_length)) = encoding_rs::Encoding::for_bom(reader.fill_buf()?) {
            reader.consume(bom_length);
        }
        let content: ProfileFile = serde_json::from_reader(reader)?;

        let mut counters = HashMap::new();
        if let Value::Object(usage) = content.skill_usage {
            for (name, entry) in usage {
                if let Some(counter) = Counter::parse(&entry) {
                    counters.insert(name, counter);
                }
            }
        }
        let mut trusted = HashSet::new();
        for (folder, record) in content.projects.unwrap_or_default() {
            if record.is_some_and(|record| record.has_trust_dialog_accepted == true) {
                trusted.insert(folder);
            }
        }
        let plan = content.oauth_account["organizationType"].as_str();
        Ok(Profile {
            trusted,
            is_in_organisation: matches!(plan, Some("claude_team" | "claude_enterprise")),
            first_start: content.first_start_time.as_str().and_then(Time::parse),
            counters,
        })
    }

    /// Whether the user trusts this very folder. Trust in one above it does not count for plugins.
    pub fn trusts(&self, folder: &Path) -> bool {
        self.trusted.contains(folder)
    }

    /// Over budget, descriptions are served in order of this score: the count of uses, halved for
    /// each week since the last one, down to a tenth.
    pub fn score(&self, name: &str, now: Time) -> f64 {
        let Some(counter) = self.counters.get(name) else {
            return 0.0;
        };
        let idle_days = (now.0 as f64 - counter.last.0 as f64) / DAY as f64;
        let weight = 0.5_f64.powf(idle_days / HALF_LIFE_DAYS);
        counter.count * weight.max(LEAST_WEIGHT)
    }
}

impl Counter {
    fn parse(entry: &Value) -> Option<Counter> {
        Some(Counter {
            count: entry["usageCount"].as_f64()?,
            last: Time(entry["lastUsedAt"].as_f64()? as i64),
        })
    }
}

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
