//! skillshelf's own `config.toml`. docs/reference/config.md describes each key.

use crate::disk;
use crate::env::{Env, parent};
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
    /// How long a skill must go without a use to be called unused.
    pub unused_days: NonZeroU32,
    /// More folders to read transcripts from.
    pub transcripts: Vec<PathBuf>,
    pub alert: AlertConfig,
    pub check: Check,
    pub catalog: CatalogConfig,
    pub agents: BTreeMap<String, AgentConfig>,
    pub groups: Groups,
}

/// Each group's selectors, by its name.
pub type Groups = BTreeMap<String, Vec<String>>;

/// The thresholds of the alert.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AlertConfig {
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
pub struct CatalogConfig {
    pub sources: Vec<String>,
    pub defaults: bool,
    pub timeout_seconds: u64,
}

/// What is known of another agent. The config's values replace those in `assets/agents.toml`, key
/// by key.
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
            alert: AlertConfig::default(),
            check: Check::default(),
            catalog: CatalogConfig::default(),
            agents: BTreeMap::new(),
            groups: BTreeMap::new(),
        }
    }
}

impl Default for AlertConfig {
    fn default() -> AlertConfig {
        AlertConfig {
            tokens: 8_000,
            unused: 5,
        }
    }
}

impl Default for CatalogConfig {
    fn default() -> CatalogConfig {
        CatalogConfig {
            sources: Vec::new(),
            defaults: true,
            timeout_seconds: 120,
        }
    }
}

impl Config {
    /// The defaults, if there is no file.
    pub fn load(env: &Env) -> Result<Config> {
        let place = env.show(&env.config_file);
        let text = disk::text(&env.config_file, disk::JSON_LIMIT)
            .with_context(|| format!("cannot read {place}"))?
            .unwrap_or_default();
        let mut config: Config = toml::from_str(&text).map_err(|error| {
            let message = format!("cannot read {place}: {}", explain(&error, &text));
            refuse(message, "docs/reference/config.md lists the keys.")
        })?;

        let folder = parent(&env.config_file);
        for path in &mut config.transcripts {
            *path = env.locate_from(folder, path);
        }
        for path in &mut config.check.sources {
            *path = env.locate_from(folder, path);
        }
        Ok(config)
    }

    pub fn days(&self) -> i64 {
        self.unused_days.get().into()
    }
}

/// `line 3: expected a whole number`.
///
/// The parser's own report will not do: it quotes the line and the value, and a source's URL may
/// hold a password. It also speaks of Rust's types. It offers its cause only as text, so this is
/// the one place that edits a message.
pub fn explain(error: &toml::de::Error, text: &str) -> String {
    const TYPES_IN_WORDS: [(&str, &str); 4] = [
        ("usize", "a whole number"),
        ("u64", "a whole number"),
        ("a nonzero u32", "a whole number above 0"),
        ("u32", "a whole number"),
    ];
    let mut cause = without_value(error.message()).to_owned();
    for (rust_type, words) in TYPES_IN_WORDS {
        cause = cause.replace(rust_type, words);
    }

    let offset = error.span().map_or(0, |span| span.start);
    let lines_above = text.get(..offset).unwrap_or_default().matches('\n').count();
    let line = text.lines().nth(lines_above).unwrap_or_default();
    format!("line {}: {cause}{}", lines_above + 1, lookalike(line))
}

/// Of `invalid type: string "100", expected usize`, only `expected usize`.
fn without_value(message: &str) -> &str {
    match message.rsplit_once(", ") {
        Some((_, expected)) if message.starts_with("invalid type") => expected,
        _ => message,
    }
}
