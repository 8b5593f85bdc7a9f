//! Where Gemini CLI looks for skills.

use super::settings::Settings;
use super::{extensions, header};
use crate::agent::gemini::GEMINI;
use crate::agent::inventory::facts::FACTS;
use crate::agent::inventory::search::{Search, merge_same_files};
use crate::agent::inventory::walk::Walk;
use crate::agent::inventory::{AgentSkill, AgentStatus};
use crate::env::parent;
use crate::skill::candidate::Scope;
use std::path::{Path, PathBuf};

/// Every skill, the weakest first.
pub fn discover(search: &mut Search<'_>, settings: &Settings) -> Vec<AgentSkill> {
    let env = search.env;
    let mut skills = match builtin_folder(search) {
        Some(folder) => read_folder(search, &folder, Scope::Bundled),
        None => FACTS
            .gemini
            .bundled
            .iter()
            .map(AgentSkill::unseen)
            .collect(),
    };
    for extension in extensions::installed(search) {
        for mut skill in read_folder(search, &extension.skills_folder, Scope::Plugin) {
            skill.plugin = Some(extension.name.clone());
            if let Some(switch) = &extension.switch
                && skill.is_listed()
            {
                skill.status = AgentStatus::Off(switch.clone());
            }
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
                    skill.status = AgentStatus::Untrusted;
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
    search.read(files, scope, header::read)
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
