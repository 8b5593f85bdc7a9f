//! skillshelf's own `config.toml`. docs/config.md describes each key.

use crate::disk;
use crate::env::Env;
use crate::error::refuse;
use crate::words::lookalike;
use anyhow::{Context, Result};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::PathBuf;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub unused_days: NonZeroU32,
    pub transcripts: Vec<PathBuf>,
    pub alert: Alert,
    pub check: Check,
    pub catalog: Catalog,
    pub agents: BTreeMap<String, AgentConfig>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Alert {
    pub tokens: usize,
    pub unused: usize,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Check {
    pub sources: Vec<PathBuf>,
    pub ignore: Vec<String>,
    /// Rules to ignore, by skill name.
    pub skills: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Catalog {
    pub sources: Vec<String>,
    pub defaults: bool,
    pub timeout_seconds: u64,
}

/// What is known of another agent. The config's values replace those in `assets/agents.toml`, key by key.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AgentConfig {
    pub user: Option<PathBuf>,
    pub project: Option<PathBuf>,
    pub detect: Option<PathBuf>,
    pub also_reads: Option<Vec<PathBuf>>,
    pub copy: Option<bool>,
    pub needs_name: Option<bool>,
    pub max_name: Option<usize>,
    pub max_description: Option<usize>,
    pub budget: Option<usize>,
}

impl Default for Config {
    fn default() -> Config {
        Config {
            unused_days: const { NonZeroU32::new(30).unwrap() },
            transcripts: Vec::new(),
            alert: Alert::default(),
            check: Check::default(),
            catalog: Catalog::default(),
            agents: BTreeMap::new(),
        }
    }
}

impl Default for Alert {
    fn default() -> Alert {
        Alert {
            tokens: 8_000,
            unused: 5,
        }
    }
}

impl Default for Catalog {
    fn default() -> Catalog {
        Catalog {
            sources: Vec::new(),
            defaults: true,
            timeout_seconds: 120,
        }
    }
}

impl Config {
    pub fn load(env: &Env) -> Result<Config> {
        let place = env.show(&env.config_file);
        let text = disk::text(&env.config_file, disk::JSON_LIMIT)
            .with_context(|| format!("cannot read {place}"))?
            .unwrap_or_default();
        // The parser's own report quotes the line, and a source's URL may hold a password.
        let mut config: Config = toml::from_str(&text).map_err(|error| {
            let line = text
                .get(..error.span().map_or(0, |span| span.start))
                .unwrap_or_default()
                .matches('\n')
                .count()
                + 1;
            let message = error.message();
            let cause = message
                .rsplit(", ")
                .next()
                .filter(|_| message.starts_with("invalid type"))
                .unwrap_or(message);
            let cause =
                ["usize", "u64", "a nonzero u32"]
                    .iter()
                    .fold(cause.to_owned(), |cause, kind| {
                        cause.replace(
                            kind,
                            if kind.contains("nonzero") {
                                "a whole number above 0"
                            } else {
                                "a whole number"
                            },
                        )
                    });
            refuse(
                format!(
                    "cannot read {place}: line {line}: {cause}{}",
                    lookalike(text.lines().nth(line - 1).unwrap_or_default())
                ),
                "docs/config.md lists the keys.",
            )
        })?;
        for path in config
            .transcripts
            .iter_mut()
            .chain(&mut config.check.sources)
        {
            *path = env.locate_from(crate::env::parent(&env.config_file), path);
        }
        Ok(config)
    }

    pub fn days(&self) -> i64 {
        self.unused_days.get().into()
    }
}
