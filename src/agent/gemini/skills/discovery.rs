//! Where Gemini CLI looks for skills.

use super::settings::Settings;
use crate::agent::gemini::{FACTS, GEMINI, skills};
use crate::agent::inventory::search::{Search, merge_same_files};
use crate::agent::inventory::walk::Walk;
use crate::agent::inventory::{AgentSkill, OffSwitch, SwitchRule};
use crate::agent::outcome::Status;
use crate::disk::configs::TrailingCommas;
use crate::env::parent;
use crate::skill::candidate::Scope;
use serde::Deserialize;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// Every skill, the weakest first.
pub fn discover(search: &mut Search<'_>, settings: &Settings) -> Vec<AgentSkill> {
    let env = search.env;
    let bundled = FACTS.bundled.iter();
    let mut skills = match builtin_folder(search) {
        Some(folder) => read_folder(search, &folder, Scope::Bundled),
        None => bundled.map(AgentSkill::unseen).collect(),
    };
    for extension in installed(search) {
        for mut skill in read_folder(search, &extension.skills_folder, Scope::Plugin) {
            skill.join_plugin(&extension.name, extension.switch.as_ref());
            skills.push(skill);
        }
    }

    let own = GEMINI.folder(env);
    let home = parent(&own);
    for folder in folders_in(home) {
        skills.extend(read_folder(search, &folder, Scope::User));
    }
    // The project is the start folder alone, even inside a repository.
    if search.view.real(home) != env.cwd {
        for folder in folders_in(&env.cwd) {
            for mut skill in read_folder(search, &folder, Scope::Project) {
                if skill.is_listed() && !settings.is_trusted {
                    let cause = "it loads only once you trust this folder";
                    skill.demote(Status::Untrusted, cause);
                }
                skills.push(skill);
            }
        }
    }

    // Of several paths to one file, the last that loads is the one that counts.
    skills.reverse();
    skills.sort_by_key(|skill| !skill.is_listed());
    let mut skills = merge_same_files(skills);
    skills.reverse();
    skills
}

fn folders_in(base: &Path) -> [PathBuf; 2] {
    [base.join(".gemini/skills"), base.join(".agents/skills")]
}

fn read_folder(search: &mut Search<'_>, folder: &Path, scope: Scope) -> Vec<AgentSkill> {
    let walk = Walk {
        max_depth: 1,
        ..Walk::DEEP
    };
    let mut files = search.walk(folder, walk);
    files.retain(|file| parent(&file.path) != folder.join("node_modules"));
    search.read(files, scope, skills::read_header)
}

/// Its own skills lie beside the script that the `gemini` on the `PATH` is a link to.
fn builtin_folder(search: &Search<'_>) -> Option<PathBuf> {
    let folders = std::env::split_paths(search.env.var("PATH")?);
    let mut programs = folders
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join("gemini"));
    let script = programs.find_map(|program| search.view.canonical(&program).ok())?;
    let folder = script.with_file_name("builtin");
    search.view.is_dir(&folder).then_some(folder)
}

pub struct Extension {
    pub name: String,
    pub skills_folder: PathBuf,
    /// Set if it is disabled in the start folder.
    pub switch: Option<OffSwitch>,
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
        let switch = OffSwitch::in_file(&enablement_file, SwitchRule::Plugin(name.clone()));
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
    use super::*;

    #[test]
    fn a_rule_covers_a_windows_folder() {
        let rules = ["!/C:/Users/me/*", "/C:/Users/me/app/"].map(String::from);
        assert!(disable(&rules, Path::new(r"C:\Users\me\web")));
        assert!(!disable(&rules, Path::new(r"C:\Users\me\app")));
    }
}
