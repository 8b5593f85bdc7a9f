//! The two things read from `.claude.json`, which can be very large.

use crate::disk;
use crate::time::{DAY, Time};
use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;
use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::path::Path;

#[derive(Clone, Debug, Default)]
pub struct Profile {
    pub first_start: Option<Time>,
    /// `skillUsage`: Claude Code's own counter, by name. It misses uses, so it never feeds a count.
    pub counters: HashMap<String, Counter>,
}

#[derive(Clone, Copy, Debug)]
pub struct Counter {
    count: f64,
    pub last: Time,
}

impl Profile {
    pub fn load(path: &Path) -> Result<Profile> {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct Wanted {
            first_start_time: Value,
            skill_usage: Value,
        }
        let mut reader = match std::fs::File::open(path) {
            Err(error) if disk::is_absent(&error) => return Ok(Profile::default()),
            file => BufReader::with_capacity(64 << 10, file?),
        };
        if let Some((_, mark)) = encoding_rs::Encoding::for_bom(reader.fill_buf()?) {
            reader.consume(mark);
        }
        let wanted: Wanted = serde_json::from_reader(reader)?;
        let counter = |(name, entry): (&String, &Value)| {
            let counter = Counter {
                count: entry["usageCount"].as_f64()?,
                last: Time(entry["lastUsedAt"].as_f64()? as i64),
            };
            Some((name.clone(), counter))
        };
        Ok(Profile {
            first_start: wanted.first_start_time.as_str().and_then(Time::parse),
            counters: wanted
                .skill_usage
                .as_object()
                .into_iter()
                .flatten()
                .filter_map(counter)
                .collect(),
        })
    }

    /// Over budget, descriptions are served in order of this score. It halves each week, down to a tenth.
    pub fn score(&self, name: &str, now: Time) -> f64 {
        self.counters.get(name).map_or(0.0, |counter| {
            let days = (now.0 as f64 - counter.last.0 as f64) / DAY as f64;
            counter.count * 0.5_f64.powf(days / 7.0).max(0.1)
        })
    }
}
