//! Gemini CLI's extensions, each of which may have a `skills` folder.

use crate::agent::gemini::GEMINI;
use crate::agent::inventory::search::Search;
use crate::agent::inventory::{Switch, SwitchRule};
use crate::disk::configs::TrailingCommas;
use serde::Deserialize;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub struct Extension {
    pub name: String,
    pub skills_folder: PathBuf,
    /// Set if it is disabled in the start folder.
    pub switch: Option<Switch>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Manifest {
    name: String,
    #[serde(rename = "version")]
    _version: String,
}

/// What `gemini extensions install` and `link` leave behind.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Install {
    #[serde(rename = "type")]
    kind: String,
    source: PathBuf,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Enablement {
    overrides: Vec<String>,
}

pub fn installed(search: &mut Search<'_>) -> Vec<Extension> {
    let folder = GEMINI.folder(search.env).join("extensions");
    let enablement_file = folder.join("extension-enablement.json");
    let enablement: HashMap<String, Enablement> =
        read(search, &enablement_file).unwrap_or_default();
    let mut extensions = Vec::new();
    for mut place in search.children(&folder) {
        let install: Option<Install> = read(search, &place.join(".gemini-extension-install.json"));
        if let Some(install) = install
            && install.kind == "link"
        {
            place = search.env.locate(install.source);
        }
        let Some(Manifest { name, .. }) = read(search, &place.join("gemini-extension.json")) else {
            continue;
        };
        let rules = enablement.get(&name);
        let is_off = rules.is_some_and(|rules| disable(&rules.overrides, &search.env.cwd));
        let switch = Switch::in_file(&enablement_file, SwitchRule::Plugin(name.clone()));
        extensions.push(Extension {
            name,
            skills_folder: place.join("skills"),
            switch: is_off.then_some(switch),
        });
    }
    extensions
}

fn read<T: serde::de::DeserializeOwned>(search: &mut Search<'_>, file: &Path) -> Option<T> {
    search.json(file, TrailingCommas::Refused)
}

/// `/a/` is one folder and `/a/*` all below it too. The last rule that covers `start` decides, and
/// one that begins with `!` disables.
fn disable(rules: &[String], start: &Path) -> bool {
    // A rule is written with `/` on every system, as in `/C:/app/`.
    let start = start.to_string_lossy().replace('\\', "/");
    let start = PathBuf::from(format!("/{}", start.trim_start_matches('/')));
    let covers_start = |rule: &&String| {
        let path = rule.trim_start_matches('!');
        match path.strip_suffix('*') {
            Some(folder) => start.starts_with(folder),
            None => start == Path::new(path),
        }
    };
    let deciding = rules.iter().rfind(covers_start);
    deciding.is_some_and(|rule| rule.starts_with('!'))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    #[test]
    fn a_rule_covers_a_windows_folder() {
        let rules = ["!/C:/Users/me/*", "/C:/Users/me/app/"].map(String::from);
        assert!(super::disable(&rules, Path::new(r"C:\Users\me\web")));
        assert!(!super::disable(&rules, Path::new(r"C:\Users\me\app")));
    }
}
