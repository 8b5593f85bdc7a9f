//! Reads skills and configs for one inventory, and keeps note of where it looked. What cannot be
//! read is noted too, and the search goes on.

use super::skill::HeaderReader;
use super::{AgentSkill, ConfigOrigin, Refusal};
use crate::agent::AgentId;
use crate::config::explain;
use crate::disk::configs::{TrailingCommas, parse_jsonc};
use crate::disk::{BlindSpot, JSON_LIMIT, View};
use crate::env::{Env, leaf, parent};
use crate::skill::candidate::Scope;
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt::Display;
use std::path::{Path, PathBuf};

/// None of the agents has a limit of its own.
const SKILL_LIMIT: u64 = 16 << 20;

pub struct Search<'a> {
    pub agent: AgentId,
    pub env: &'a Env,
    pub view: &'a View,
    /// Skills folders that are taken for empty.
    pub skipped: &'a [PathBuf],
    pub folders: Vec<PathBuf>,
    pub configs: Vec<PathBuf>,
    pub blind_spots: Vec<BlindSpot>,
    pub warnings: IndexSet<Warning>,
    pub distrusts_project: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Warning {
    pub text: String,
    /// It is a limit of a sound setup, and nothing that failed to be read.
    pub is_limit: bool,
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
    pub fn new(agent: AgentId, env: &'a Env, view: &'a View) -> Search<'a> {
        Search {
            agent,
            env,
            view,
            skipped: &[],
            folders: Vec::new(),
            configs: Vec::new(),
            blind_spots: Vec::new(),
            warnings: IndexSet::new(),
            distrusts_project: false,
        }
    }

    /// What a folder is known to hold.
    pub fn children(&mut self, folder: &Path) -> Vec<PathBuf> {
        self.view.look_into(folder).unwrap_or_else(|blind_spot| {
            self.note_blind_spot(blind_spot);
            Vec::new()
        })
    }

    pub fn note_blind_spot(&mut self, blind_spot: BlindSpot) {
        if !self.blind_spots.contains(&blind_spot) {
            self.warn(blind_spot.text(self.env));
            self.blind_spots.push(blind_spot);
        }
    }

    pub fn warn(&mut self, text: String) {
        let is_limit = false;
        self.warnings.insert(Warning { text, is_limit });
    }

    pub fn note_limit(&mut self, text: String) {
        let is_limit = true;
        self.warnings.insert(Warning { text, is_limit });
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
                Err(error) => Err(format!("it cannot be read: {error}")),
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
                is_passed_over: file.refusal.is_some() && self.view.exists(&file.path),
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

    /// `None` if there is no such file, or if it cannot be read.
    pub fn toml<T: DeserializeOwned>(&mut self, file: &Path) -> Option<T> {
        let text = self.config_text(file)?;
        self.require_encoding(file, |bytes| str::from_utf8(bytes).is_ok());
        let parsed = toml::from_str(&text).map_err(|error| explain(&error, &text));
        self.or_note(&ConfigOrigin::File(file.to_owned()), parsed)
    }

    /// `None` if there is no such file, or if it cannot be read.
    pub fn json<T: DeserializeOwned>(&mut self, file: &Path, commas: TrailingCommas) -> Option<T> {
        self.respelled_json(file, commas, Value::from)
    }

    /// Like `json`, once `respell` has turned all that the agent accepts into what `T` does.
    pub fn respelled_json<T: DeserializeOwned>(
        &mut self,
        file: &Path,
        commas: TrailingCommas,
        respell: impl FnOnce(Map<String, Value>) -> Value,
    ) -> Option<T> {
        let text = self.config_text(file)?;
        let object = parse_jsonc(&text, commas);
        let object = self.or_note(&ConfigOrigin::File(file.to_owned()), object)?;
        let parsed = serde_json::from_value(respell(object));
        self.or_note(&ConfigOrigin::File(file.to_owned()), parsed)
    }

    /// Notes a config whose bytes the agent would not take.
    pub fn require_encoding(&mut self, file: &Path, is_taken: fn(&[u8]) -> bool) {
        if let Ok(bytes) = self.view.read(file, JSON_LIMIT)
            && !is_taken(&bytes)
        {
            self.warn(format!(
                "{} may not start until {} is saved as UTF-8, with no byte order mark.",
                self.agent.title(),
                self.env.show(file)
            ));
        }
    }

    pub fn or_note<T>(
        &mut self,
        origin: &ConfigOrigin,
        read: Result<T, impl Display>,
    ) -> Option<T> {
        read.map_err(|cause| self.note_unread(origin, cause)).ok()
    }

    /// The inventory is made as if that config were empty.
    pub fn note_unread(&mut self, origin: &ConfigOrigin, cause: impl Display) {
        self.warn(format!(
            "cannot read {}: {cause}. {} may not start until this is fixed, and its \
             skills are shown without these settings.",
            origin.text(self.env),
            self.agent.title()
        ));
    }

    pub fn config_text(&mut self, file: &Path) -> Option<String> {
        self.configs.push(file.to_owned());
        let text = self.view.text(file, JSON_LIMIT);

        self.or_note(&ConfigOrigin::File(file.to_owned()), text)?
    }
}

/// Keeps the first of the skills that are one file, and notes the others' paths in it. A path that
/// the agent passes over stays apart from those at which it reads the file.
pub fn merge_same_files(skills: Vec<AgentSkill>) -> Vec<AgentSkill> {
    let mut merged: Vec<AgentSkill> = Vec::new();
    let mut positions = HashMap::new();
    for skill in skills {
        let Some(real) = skill.real.clone() else {
            merged.push(skill);
            continue;
        };
        match positions.entry((real, skill.is_passed_over)) {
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
