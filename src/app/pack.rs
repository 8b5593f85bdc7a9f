//! Checks skills outside any home: an author's pack, or a source before it is installed.

use super::survey::analyse;
use crate::agent::claude::budget::DEFAULT_CAP;
use crate::agent::claude::discovery::{self, Reader, is_skill_file};
use crate::agent::claude::facts::FACTS;
use crate::agent::claude::plugins::{Plugin, manifest_path};
use crate::check::{self, Context, Finding, Presence};
use crate::config;
use crate::env::{leaf, parent};
use crate::error::refuse;
use crate::shelf::survey::SkillAnalysis;
use crate::skill::candidate::{Candidate, Fault, Kind, Root, Scope};
use crate::skill::tokens::Tokenizer;
use anyhow::{Context as _, Result};
use rayon::prelude::*;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::WalkDir;

/// Returns the findings, and how many skills were looked at.
pub fn check(
    paths: &[PathBuf],
    external: &[PathBuf],
    standard: bool,
    config: &config::Check,
) -> Result<(Vec<Finding>, usize)> {
    let reader = Reader::default();
    let (mut skills, mut names, mut seen) = (Vec::new(), HashSet::new(), HashSet::new());
    for path in paths {
        let found = find(path, &reader, &mut names)?;
        if found.is_empty() {
            return Err(refuse(
                format!("there is no skill in {}", path.display()),
                "A skill is a folder with a SKILL.md.",
            ));
        }
        // One skill's routes lead to the folders beside it.
        if let [one] = found.as_slice() {
            let beside = crate::disk::children(parent(one.entry.as_deref().unwrap_or(path)));
            names.extend(
                beside
                    .iter()
                    .filter(|folder| reader.skill(folder).is_some())
                    .map(|folder| leaf(folder)),
            );
        }
        skills.extend(
            found
                .into_iter()
                .filter(|skill| seen.insert(skill.real.clone().or(skill.path.clone()))),
        );
    }
    for root in external {
        find(root, &reader, &mut names)?;
    }
    let studied: Vec<(Candidate, SkillAnalysis)> = skills
        .into_par_iter()
        .map(|skill| (analyse(&skill, around(&skill), None), skill))
        .map(|(analysis, skill)| (skill, analysis))
        .collect();
    Ok((
        with_context(&names, standard, |context| {
            check::pack(&studied, context, config)
        }),
        studied.len(),
    ))
}

/// Runs `work` in a pack that has skills of these names.
pub fn with_context<T>(
    names: &HashSet<String>,
    standard: bool,
    work: impl FnOnce(&Context<'_>) -> T,
) -> T {
    let presence = |name: &str| {
        let is_there = names.contains(name.rsplit(':').next().unwrap_or(name))
            || names.contains(name)
            || FACTS.is_command(name)
            || FACTS.bundled(name).is_some();
        if is_there {
            Presence::There
        } else {
            Presence::Absent
        }
    };
    work(&Context {
        presence: &presence,
        cap: DEFAULT_CAP,
        tokenizer: Tokenizer::From4_7,
        version: None,
        standard,
    })
}

/// The project or plugin that a skill lies in.
fn around(skill: &Candidate) -> Option<&Path> {
    skill.project().or_else(|| {
        skill
            .path
            .as_ref()?
            .ancestors()
            .find(|folder| manifest_path(folder).is_file())
    })
}

/// The skills and commands at or below `path`. Adds to `names` whatever a route could lead to.
fn find(path: &Path, reader: &Reader, names: &mut HashSet<String>) -> Result<Vec<Candidate>> {
    path.symlink_metadata()
        .with_context(|| format!("cannot open {}", path.display()))?;
    let path = if is_skill_file(path) {
        parent(path)
    } else {
        path
    };
    let mut found = Vec::new();
    let mut add = |skill: Candidate, name: String| {
        let project = path_to_project(&skill);
        found.push(discovery::placed(
            skill,
            name,
            &Arc::new(Root {
                scope: if project.is_some() {
                    Scope::Project
                } else {
                    Scope::User
                },
                project,
                ..Root::default()
            }),
        ));
    };
    if path.is_file() && leaf(path).ends_with(".md") {
        add(
            reader.read(path, path, Kind::Command),
            discovery::command_name(leaf(path).as_ref()),
        );
    }
    let mut walk = WalkDir::new(path).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let Some(entry) = entry.ok().filter(|entry| !entry.file_type().is_file()) else {
            continue;
        };
        let (folder, name) = (entry.path(), leaf(entry.path()));
        let in_claude_folder = parent(folder).ends_with(".claude")
            || manifest_path(parent(folder)).is_file()
            || parent(folder) == path;
        // Elsewhere, a dangling link need not be meant as a skill.
        // Nor need a page named skill.md, such as a command or a part of the docs.
        let is_meant = |skill: &Candidate| match skill.fault {
            _ if parent(folder).ends_with("skills") => true,
            Some(Fault::WrongCase) => {
                !["commands", "agents", "docs"].contains(&name.as_str())
                    && (entry.depth() == 0
                        || skill.doc.as_ref().is_some_and(|doc| doc.has_description))
            }
            _ => folder.exists(),
        };
        let skill = reader.skill(folder).filter(is_meant);
        let is_done = match (skill, name.as_str()) {
            (_, ".git" | "node_modules" | "skills.disabled" | "commands.disabled")
                if entry.depth() > 0 =>
            {
                true
            }
            (Some(skill), _) => {
                add(skill, name.clone());
                !folder.join("skills").is_dir()
            }
            (None, "commands") if in_claude_folder => {
                discovery::command_files(folder)
                    .into_iter()
                    .for_each(|file| {
                        add(
                            reader.read(&file.entry, &file.path, Kind::Command),
                            file.name,
                        )
                    });
                true
            }
            (None, "agents") => {
                names.extend(
                    discovery::command_files(folder)
                        .into_iter()
                        .map(|file| file.name),
                );
                false
            }
            _ => false,
        };
        if manifest_path(folder).is_file() {
            let plugin = Plugin::open(name.clone(), folder.to_owned(), Default::default());
            names.extend(
                folder
                    .join("skills")
                    .is_dir()
                    .then(|| format!("{}:", plugin.name)),
            );
            names.extend([name, plugin.name]);
        }
        if is_done && entry.file_type().is_dir() {
            walk.skip_current_dir();
        }
    }
    names.extend(
        found
            .iter()
            .flat_map(|skill| [Some(skill.name.to_string()), skill.wanted_alias()])
            .flatten(),
    );
    Ok(found)
}

fn path_to_project(skill: &Candidate) -> Option<PathBuf> {
    let folder = skill
        .entry
        .as_ref()?
        .ancestors()
        .find(|folder| folder.ends_with(Path::new(".claude").join(skill.kind.folder())))?;
    // Claude Code's own files tell a home from a project.
    let (claude, project) = (parent(folder), parent(parent(folder)));
    (!project.join(".claude.json").exists() && !claude.join("projects").exists())
        .then(|| project.to_owned())
}
