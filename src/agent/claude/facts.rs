//! The facts of one Claude Code release, from `assets/claude.toml`.

use super::schema::Shape;
use crate::skill::bundled::Bundled;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

pub static FACTS: LazyLock<Facts> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../assets/claude.toml"))
        .expect("assets/claude.toml is valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Facts {
    pub version: String,
    pub builtins: Vec<String>,
    pub interactive: Vec<String>,
    pub bundled: Vec<Bundled>,
    pub entrypoints: BTreeMap<String, BTreeMap<String, usize>>,
    pub fields: Vec<String>,
    pub gates: Vec<Gate>,
    pub loose_booleans_since: String,
    pub models: Models,
    pub settings: BTreeMap<String, Shape>,
}

#[derive(Deserialize)]
pub struct Gate {
    pub field: String,
    pub holding: String,
    pub since: String,
}

#[derive(Deserialize)]
pub struct Models {
    pub aliases: BTreeMap<String, ModelAlias>,
    pub remapped: Vec<String>,
    pub current: Vec<String>,
    pub older: Vec<String>,
}

#[derive(Deserialize)]
pub struct ModelAlias {
    pub id: String,
    pub var: String,
    #[serde(default)]
    pub suffix: String,
}

impl Facts {
    pub fn bundled(&self, name: &str) -> Option<&Bundled> {
        self.bundled.iter().find(|skill| skill.name == name)
    }

    /// Whether `/name` is one of Claude Code's own commands.
    pub fn is_command(&self, name: &str) -> bool {
        self.builtins
            .iter()
            .chain(&self.interactive)
            .any(|known| known == name)
    }
}

/// Whether release `a` came after `b`. False if either is no version number.
pub fn is_newer(a: &str, b: &str) -> bool {
    matches!((semver::Version::parse(a), semver::Version::parse(b)), (Ok(a), Ok(b)) if a > b)
}
