//! Where Copilot CLI looks for skills.

use super::header;
use super::settings::Settings;
use crate::agent::inventory::AgentSkill;
use crate::agent::inventory::facts::FACTS;
use crate::agent::inventory::search::{Found, Search, merge_same_files};
use crate::agent::inventory::walk::Walk;
use crate::agent::other::OtherAgent;
use crate::env::leaf;
use crate::platform;
use crate::skill::candidate::{Kind, SKILL_FILE, Scope};
use std::path::{Path, PathBuf};

/// Every skill, the strongest first, which is also the order of the listing.
pub fn discover(search: &mut Search<'_>, settings: &Settings) -> Vec<AgentSkill> {
    let env = search.env;
    let project = project_folders(search);
    let mut folders = Vec::new();
    for kind in [".github/skills", ".agents/skills", ".claude/skills"] {
        let of_kind = project.iter().map(|folder| folder.join(kind));
        folders.extend(of_kind.map(|folder| (folder, Scope::Project)));
    }
    folders.push((OtherAgent::Copilot.user_skills(env), Scope::User));
    if env.var("COPILOT_HOME").is_none() {
        folders.push((env.home.join(".agents/skills"), Scope::User));
    }
    let listed = env
        .var("COPILOT_SKILLS_DIRS")
        .unwrap_or_default()
        .split(',');
    let listed = listed.map(str::trim).filter(|path| !path.is_empty());
    let added = settings.added_folders.iter().map(PathBuf::as_path);
    for folder in listed.map(Path::new).chain(added) {
        folders.push((env.locate(folder), Scope::Added));
    }

    let mut skills = Vec::new();
    for (folder, scope) in folders {
        let walk = Walk {
            inside_skills: false,
            ..Walk::DEEP
        };
        let files = search.walk(&folder, walk);
        skills.extend(by_name(search.read(files, scope, header::read)));
    }
    skills.extend(bundled(search));
    for folder in project {
        skills.extend(by_name(commands(search, &folder.join(".claude/commands"))));
    }
    merge_same_files(skills)
}

/// Nearest first. Outside a repository they go on up, and end below the home folder.
fn project_folders<'a>(search: &Search<'a>) -> Vec<&'a Path> {
    let env = search.env;
    let folders = search.up_to_git_root();
    let folders = folders.unwrap_or_else(|| env.cwd.ancestors().collect());
    let below_home = |folder: &&Path| *folder != env.real_home;
    folders.into_iter().take_while(below_home).collect()
}

fn by_name(mut skills: Vec<AgentSkill>) -> Vec<AgentSkill> {
    skills.sort_by(|a, b| a.name.cmp(&b.name));
    skills
}

/// Only the files that lie in the folder itself.
fn commands(search: &mut Search<'_>, folder: &Path) -> Vec<AgentSkill> {
    search.folders.push(folder.to_owned());
    let mut files = Vec::new();
    for path in search.children(folder) {
        let name = leaf(&path).to_lowercase();
        if name.ends_with(".md") && !name.starts_with('.') && search.view.is_file(&path) {
            files.push(Found::at(search.view, path));
        }
    }
    let default_name = |file: &Found| stem(&file.path);
    let mut commands = search.read_as(files, Scope::Project, header::read_command, default_name);
    for command in &mut commands {
        command.kind = Kind::Command;
        if let Some(path) = &command.path
            && command.is_refused()
        {
            command.name = stem(path);
        }
    }
    commands
}

fn stem(file: &Path) -> String {
    leaf(&file.with_extension(""))
}

fn bundled(search: &Search<'_>) -> Vec<AgentSkill> {
    let unpacked = unpacked_skills(search);
    let mut skills = Vec::new();
    // The folder also has skills that are not listed.
    for bundled in &FACTS.copilot.bundled {
        let folder = unpacked.as_ref().map(|folder| folder.join(&bundled.name));
        match folder.map(|folder| folder.join(SKILL_FILE)) {
            Some(file) if search.view.is_file(&file) => {
                let files = vec![Found::at(search.view, file)];
                skills.extend(search.read(files, Scope::Bundled, header::read));
            }
            _ => skills.push(AgentSkill::unseen(bundled)),
        }
    }
    skills
}

/// Copilot CLI unpacks itself into `copilot/pkg/PLATFORM/VERSION` in the user's cache.
fn unpacked_skills(search: &Search<'_>) -> Option<PathBuf> {
    let cache = search.env.path_in("XDG_CACHE_HOME");
    let cache = cache.unwrap_or_else(|| search.env.home.join(platform::CACHE_IN_HOME));
    let mut versions = Vec::new();
    // Without these files the skills are known by their lengths.
    for platform in search.view.children(&cache.join("copilot/pkg")).ok()? {
        versions.extend(search.view.children(&platform).ok()?);
    }
    let number = |folder: &PathBuf| semver::Version::parse(&leaf(folder)).ok();
    Some(versions.into_iter().max_by_key(number)?.join("builtin"))
}
