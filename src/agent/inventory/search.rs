//! Reads skills for one inventory, and keeps note of where it looked and what it could not read.

use super::skill::HeaderReader;
use super::{AgentSkill, AgentStatus, ConfigOrigin, Refusal};
use crate::disk::{BlindSpot, View};
use crate::env::{Env, leaf, parent};
use crate::skill::candidate::Scope;
use indexmap::IndexMap;
use rayon::prelude::*;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

/// None of the agents has a limit of its own.
const SKILL_LIMIT: u64 = 16 << 20;

pub struct Search<'a> {
    pub env: &'a Env,
    pub view: &'a View,
    /// Skills folders that are taken for empty.
    pub skipped: &'a [PathBuf],
    pub folders: Vec<PathBuf>,
    pub configs: Vec<PathBuf>,
    pub unreadable: Vec<Unreadable>,
    pub distrusts_project: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Unreadable {
    /// It may hold skills.
    Folder(BlindSpot),
    /// The inventory is made as if it were empty. `cause` is in the words of a parser or the system.
    Config { origin: ConfigOrigin, cause: String },
    /// skillshelf can read this config, but the agent takes only plain UTF-8.
    Encoding(PathBuf),
    /// The agent gives up its search of `root` after `limit` folders.
    TooManyFolders { root: PathBuf, limit: usize },
    /// The agent downloads more skills, as this config tells it to.
    RemoteSkills(ConfigOrigin),
    /// The agent runs the plugins that are named here, and their code may add skills.
    Plugins(ConfigOrigin),
    /// The agent reads this config only when it is started with its profile.
    Profile(PathBuf),
}

/// A file that may be a skill.
pub struct Found {
    pub path: PathBuf,
    pub real: PathBuf,
    /// Set if its place is enough for the agent to pass it over.
    pub refusal: Option<Refusal>,
}

impl Found {
    pub fn at(view: &View, path: PathBuf) -> Found {
        Found {
            real: view.real(&path),
            path,
            refusal: None,
        }
    }
}

impl<'a> Search<'a> {
    pub fn new(env: &'a Env, view: &'a View) -> Search<'a> {
        Search {
            env,
            view,
            skipped: &[],
            folders: Vec::new(),
            configs: Vec::new(),
            unreadable: Vec::new(),
            distrusts_project: false,
        }
    }

    /// What a folder is known to hold.
    pub fn children(&mut self, folder: &Path) -> Vec<PathBuf> {
        self.view.look_into(folder).unwrap_or_else(|blind_spot| {
            self.note(Unreadable::Folder(blind_spot));
            Vec::new()
        })
    }

    pub fn note(&mut self, unreadable: Unreadable) {
        if !self.unreadable.contains(&unreadable) {
            self.unreadable.push(unreadable);
        }
    }

    /// Reads each file as a skill of the folder that it was found in.
    pub fn read(&self, files: Vec<Found>, scope: Scope, reader: HeaderReader) -> Vec<AgentSkill> {
        self.read_as(files, scope, reader, |file| leaf(parent(&file.path)))
    }

    /// `default_name` gives what `reader` is told is the folder's name.
    pub fn read_as(
        &self,
        files: Vec<Found>,
        scope: Scope,
        reader: HeaderReader,
        default_name: fn(&Found) -> String,
    ) -> Vec<AgentSkill> {
        let read_header = |file: &Found| {
            if let Some(refusal) = &file.refusal {
                return Err(refusal.clone());
            }
            match self.view.read(&file.path, SKILL_LIMIT) {
                Ok(bytes) => reader(&bytes, &default_name(file)),
                Err(error) => Err(Refusal::Unreadable(error.to_string())),
            }
        };
        let read_skill = |file: Found| {
            let header = read_header(&file);
            let folder = parent(&file.path);
            let of_folder = self.view.own_metadata(folder).unwrap_or_default();
            let link_at = if of_folder.is_link {
                folder
            } else {
                &file.path
            };
            AgentSkill {
                link: self.view.read_link(link_at),
                born: of_folder.born,
                ..AgentSkill::in_file(file.path, file.real, scope, header)
            }
        };
        files.into_par_iter().map(read_skill).collect()
    }

    /// The start folder and those above it, nearest first, up to the top of its git repository.
    /// `None` outside a repository.
    pub fn up_to_git_root(&self) -> Option<Vec<&'a Path>> {
        let view = self.view;
        self.up_to(|folder| view.exists(&folder.join(".git")))
    }

    pub fn up_to(&self, is_top: impl Fn(&Path) -> bool) -> Option<Vec<&'a Path>> {
        let top = self.env.cwd.ancestors().position(is_top)?;
        Some(self.env.cwd.ancestors().take(top + 1).collect())
    }
}

/// Keeps the first of the skills that are one file, and notes the others' paths in it. A path that
/// the agent passes over stays apart from those at which it reads the file.
pub fn merge_same_files(skills: Vec<AgentSkill>) -> Vec<AgentSkill> {
    let mut merged: Vec<AgentSkill> = Vec::new();
    let mut positions = HashMap::new();
    for skill in skills {
        let is_passed_over = matches!(
            skill.status,
            AgentStatus::Refused(Refusal::LinkedFile | Refusal::InsideSkill(_))
        );
        let Some(real) = skill.real.clone() else {
            merged.push(skill);
            continue;
        };
        match positions.entry((real, is_passed_over)) {
            Entry::Vacant(place) => {
                place.insert(merged.len());
                merged.push(skill);
            }
            Entry::Occupied(place) => {
                let first = &mut merged[*place.get()];
                if skill.path != first.path {
                    first.also_at.extend(skill.path);
                }
            }
        }
    }
    merged
}

/// The positions of the skills that `takes_part`, for each name, in the order of first sight.
pub fn by_name(skills: &[AgentSkill], takes_part: fn(&AgentSkill) -> bool) -> Vec<Vec<usize>> {
    let mut groups: IndexMap<&str, Vec<usize>> = IndexMap::new();
    for (position, skill) in skills.iter().enumerate() {
        if takes_part(skill) {
            groups.entry(&skill.name).or_default().push(position);
        }
    }
    groups.into_values().collect()
}

/// The files of the skills at `positions`.
pub fn paths_of(skills: &[AgentSkill], positions: &[usize]) -> Vec<PathBuf> {
    let paths = positions.iter().map(|&position| &skills[position].path);
    paths.flatten().cloned().collect()
}
