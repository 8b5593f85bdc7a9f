//! The few things read from `.claude.json`, which can be very large.

use crate::disk;
use crate::time::{DAY, Time};
use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;
use std::collections::{HashMap, HashSet};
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
