//! A plugin loads only while each plugin that it depends on does.

use super::plugin::{Plugin, PluginFault, PluginOrigin};
use crate::agent::claude::settings::{PLUGINS, Settings};
use semver::{Version, VersionReq};
use serde_json::Value;

/// Ends the id of a plugin that ships inside Claude Code, and is on unless it is turned off.
const BUILT_IN_SUFFIX: &str = "@builtin";

/// One item of a manifest's `dependencies`.
#[derive(Clone, Debug, PartialEq)]
pub struct Dependency {
    name: String,
    /// `None` for the marketplace of the plugin that has the dependency.
    marketplace: Option<String>,
    range: Option<String>,
}

/// Why a dependency is not met.
#[derive(Clone, Debug, PartialEq)]
pub enum Unmet {
    NotInstalled,
    Off,
    Broken,
    /// The installed version is outside this range.
    Version(String),
}

impl Dependency {
    /// `"name"`, `"name@marketplace"` or `{name, marketplace, version}`. `None` if it is malformed.
    pub(super) fn parse(item: &Value) -> Option<Dependency> {
        let dependency = match item {
            Value::String(text) => {
                // Claude Code allows a range at the end of a text, and ignores it.
                let id = text.split("@^").next()?;
                let mut parts = id.splitn(2, '@').map(str::to_owned);
                Dependency {
                    name: parts.next()?,
                    marketplace: parts.next(),
                    range: None,
                }
            }
            _ => Dependency {
                name: item["name"].as_str()?.to_owned(),
                marketplace: item["marketplace"].as_str().map(str::to_owned),
                range: item["version"].as_str().map(str::to_owned),
            },
        };
        let is_valid = is_id_part(&dependency.name)
            && dependency.marketplace.as_deref().is_none_or(is_id_part);
        is_valid.then_some(dependency)
    }

    /// The id that it stands for. A plugin from no marketplace can leave the marketplace open.
    fn id(&self, of: &Plugin) -> String {
        match (&self.marketplace, of.origin) {
            (Some(marketplace), _) => format!("{}@{marketplace}", self.name),
            (None, PluginOrigin::Marketplace) => format!("{}@{}", self.name, of.marketplace()),
            (None, _) => self.name.clone(),
        }
    }

    fn is_met_by(&self, candidate: &Plugin, of: &Plugin) -> bool {
        let id = self.id(of);
        // A working copy stands in for the installed plugin of its name.
        let name_is_enough = !id.contains('@') || candidate.origin == PluginOrigin::Variable;
        candidate.id == id || (name_is_enough && candidate.entry_name() == self.name)
    }

    fn unmet(&self, of: &Plugin, plugins: &[Plugin], settings: &Settings) -> Option<Unmet> {
        let id = self.id(of);
        if id.ends_with(BUILT_IN_SUFFIX) {
            let (switch, _) = settings.decide(&[PLUGINS, &id])?;
            return (*switch == false).then_some(Unmet::Off);
        }
        let mut unmet = Unmet::NotInstalled;
        for plugin in plugins.iter().filter(|plugin| self.is_met_by(plugin, of)) {
            unmet = if !plugin.is_on(settings) {
                Unmet::Off
            } else if plugin.fault.is_some() {
                Unmet::Broken
            } else if id.contains('@') {
                return self.unmet_by_version(plugin);
            } else {
                // With the marketplace left open, any version will do.
                return None;
            };
        }
        Some(unmet)
    }

    /// The version in the registry of installed plugins does not count, unless a tag gave it.
    fn unmet_by_version(&self, plugin: &Plugin) -> Option<Unmet> {
        let range = self.range.as_ref()?;
        if range.is_empty() || plugin.origin == PluginOrigin::Variable {
            return None;
        }
        let stated = plugin.manifest["version"].as_str();
        let mut versions = plugin.tagged_version.as_deref().into_iter().chain(stated);
        if versions.any(|version| satisfies(version, range)) {
            return None;
        }
        Some(Unmet::Version(range.clone()))
    }
}

fn is_id_part(part: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.');
    part.starts_with(|c: char| c.is_ascii_alphanumeric()) && part.chars().all(is_allowed)
}

/// Gives a fault to each plugin that is on and lacks a dependency, and then to those that need it.
/// Plugins that only need each other load.
pub fn fault_unmet(plugins: &mut [Plugin], settings: &Settings) {
    let mut has_changed = true;
    while has_changed {
        has_changed = false;
        for index in 0..plugins.len() {
            if let Some(fault) = first_unmet(&plugins[index], plugins, settings) {
                plugins[index].fault = Some(fault);
                has_changed = true;
            }
        }
    }
}

/// The first dependency that a plugin which is on lacks under `settings`.
pub fn first_unmet(
    plugin: &Plugin,
    plugins: &[Plugin],
    settings: &Settings,
) -> Option<PluginFault> {
    if plugin.fault.is_some() || !plugin.is_on(settings) {
        return None;
    }
    plugin.dependencies.iter().find_map(|dependency| {
        let unmet = dependency.unmet(plugin, plugins, settings)?;
        let id = dependency.id(plugin);
        Some(PluginFault::Dependency { id, unmet })
    })
}

/// The plugins that need the one with this id, directly or through others, whether on or off.
pub fn dependents<'a>(id: &str, plugins: &'a [Plugin]) -> Vec<&'a Plugin> {
    let mut found: Vec<&Plugin> = Vec::new();
    let mut needed_ids = vec![id];
    while let Some(needed_id) = needed_ids.pop() {
        let needed = plugins.iter().find(|plugin| plugin.id == needed_id);
        for plugin in plugins {
            let needs_it = plugin.dependencies.iter().any(|dependency| match needed {
                Some(needed) => dependency.is_met_by(needed, plugin),
                None => dependency.id(plugin) == needed_id,
            });
            if needs_it && plugin.id != id && found.iter().all(|known| known.id != plugin.id) {
                found.push(plugin);
                needed_ids.push(&plugin.id);
            }
        }
    }
    found
}

/// False if either is not understood.
fn satisfies(version: &str, range: &str) -> bool {
    let Some(version) = coerce(version) else {
        return false;
    };
    range
        .split("||")
        .filter_map(requirement)
        .any(|requirement| requirement.matches(&version))
}

/// `v1.2` is read as `1.2.0`.
fn coerce(text: &str) -> Option<Version> {
    if let Ok(version) = Version::parse(text.trim_start_matches('v')) {
        return Some(version);
    }
    let digits = &text[text.find(|c: char| c.is_ascii_digit())?..];
    let numeric = digits
        .split(|c: char| !c.is_ascii_digit() && c != '.')
        .next()?;
    let mut parts = numeric.split('.').map_while(|part| part.parse().ok());
    let major = parts.next()?;
    let minor = parts.next().unwrap_or(0);
    let patch = parts.next().unwrap_or(0);
    Some(Version::new(major, minor, patch))
}

/// In Cargo's spelling, comparisons are joined by commas, and an exact version needs its `=`.
fn requirement(range: &str) -> Option<VersionReq> {
    let range = match range.split_once(" - ") {
        Some((lowest, highest)) => format!(">={lowest} <={highest}"),
        None => range.to_owned(),
    };
    let mut comparisons = Vec::new();
    let mut operator = String::new();
    for word in range.split_whitespace() {
        let version = word.trim_start_matches(['<', '>', '=', '^', '~']);
        operator += &word[..word.len() - version.len()];
        if version.is_empty() {
            continue;
        }
        if operator.is_empty() {
            operator.push('=');
        }
        if !matches!(version, "*" | "x" | "X") {
            comparisons.push(format!("{operator}{}", version.trim_start_matches('v')));
        }
        operator.clear();
    }
    if comparisons.is_empty() {
        return Some(VersionReq::STAR);
    }
    VersionReq::parse(&comparisons.join(",")).ok()
}

#[cfg(test)]
mod tests {
    use super::satisfies;

    #[test]
    fn ranges_mean_what_they_mean_to_npm() {
        for range in [
            "^2",
            "~2.1",
            "2.x",
            ">= 1 <3",
            "1 || 2",
            "2.0 - 2.2",
            "v2.1.0",
            "*",
        ] {
            assert!(satisfies("2.1.0", range), "{range}");
        }
        for range in ["^1", "2.0.0", "~2.0", ">=1 <2", "junk"] {
            assert!(!satisfies("2.1.0", range), "{range}");
        }
        assert!(satisfies("v1.2", "^1.2"));
        assert!(!satisfies("2.1.0-beta.1", "^2"));
        assert!(!satisfies("unknown", "*"));
    }
}
