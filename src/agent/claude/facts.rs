//! The facts of one Claude Code release, from `assets/claude.toml`, which explains each.

use crate::skill::candidate::Bundled;
use semver::Version;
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
    /// Claude Code's own commands, whose names no skill can take as an alias.
    pub builtins: Vec<String>,
    /// The commands that only an interactive session has.
    pub interactive: Vec<String>,
    pub official_marketplaces: Vec<String>,
    /// A regular expression.
    pub look_alike_marketplaces: String,
    pub bundled: Vec<Bundled>,
    pub subagents: Vec<Bundled>,
    pub mods_since: String,
    /// For each way of starting Claude Code, the bundled skills whose line has another width.
    pub entrypoints: BTreeMap<String, BTreeMap<String, usize>>,
    /// The frontmatter fields that Claude Code knows.
    pub fields: Vec<String>,
    pub gates: Vec<Gate>,
    /// The first release to read `yes` and `no` in frontmatter as booleans.
    pub loose_booleans_since: String,
    pub models: Models,
    /// What each setting must look like, by its dotted path.
    pub settings: BTreeMap<String, Shape>,
    /// The same for the optional fields of each type of hook.
    pub hook_fields: BTreeMap<String, BTreeMap<String, Shape>>,
}

/// A frontmatter `field` that is `holding` some text works only `since` a release.
#[derive(Deserialize)]
pub struct Gate {
    pub field: String,
    pub holding: String,
    pub since: String,
}

#[derive(Deserialize)]
pub struct Models {
    pub aliases: BTreeMap<String, ModelAlias>,
    pub providers: Vec<Provider>,
    pub lineup: Vec<String>,
    pub former_default: String,
    /// Retired ids, which stand for `opus`.
    pub remapped: Vec<String>,
    /// A model is of a generation if its id contains one of that generation's texts.
    pub current: Vec<String>,
    pub older: Vec<String>,
}

#[derive(Deserialize)]
pub struct ModelAlias {
    pub id: String,
    /// The variable that pins the alias to another id.
    pub var: String,
    /// What it stands for at a cloud provider, if that differs.
    pub cloud_id: Option<String>,
}

#[derive(Deserialize)]
pub struct Provider {
    pub var: String,
    pub default: String,
    /// The default is `sonnet` if that alias is pinned and `opus` is not.
    #[serde(default)]
    pub follows_sonnet_pin: bool,
}

/// The values that Claude Code accepts for a setting.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    Text,
    Boolean,
    Object,
    List,
    /// A list of strings.
    Texts,
    Url,
    Number,
    AboveZero,
    /// A whole number above zero.
    Positive,
    Fraction,
    /// A boolean or a list.
    Switch,
    SwitchOrObject,
    OneOf(Vec<String>),
    /// An object in which each value has this shape.
    Each(Box<Shape>),
    /// An object with these keys.
    Having(Vec<String>),
}

impl Facts {
    pub fn bundled(&self, name: &str) -> Option<&Bundled> {
        self.bundled.iter().find(|skill| skill.name == name)
    }

    /// Whether `/name` is one of Claude Code's own commands.
    pub fn is_command(&self, name: &str) -> bool {
        let mut commands = self.builtins.iter().chain(&self.interactive);
        commands.any(|command| command == name)
    }
}

/// Whether release `a` came after `b`. False if either is no version number.
pub fn is_newer(a: &str, b: &str) -> bool {
    match (Version::parse(a), Version::parse(b)) {
        (Ok(a), Ok(b)) => a > b,
        _ => false,
    }
}
