//! Finds the skills and commands in a folder whose layout is not known.

use crate::agent::claude::discovery::{self, Reader, is_skill_file};
use crate::agent::claude::plugins::{Marketplace, Plugin, catalog_path, manifest_path};
use crate::agent::claude::{blind_spots, workflows};
use crate::disk::BlindSpot;
use crate::env::{leaf, parent, tidy};
use crate::skill::candidate::{Candidate, Kind, Root, Scope};
use anyhow::{Context, Result};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::WalkDir;

const SKIPPED_FOLDERS: [&str; 4] = [
    ".git",
    "node_modules",
    "skills.disabled",
    "commands.disabled",
];

/// In these, a `skill.md` is a page about skills and no misspelled `SKILL.md`.
const FOLDERS_OF_PAGES: [&str; 3] = ["commands", "agents", "docs"];

const FOLDERS_OF_SAMPLES: [&str; 8] = [
    "assets",
    "examples",
    "fixtures",
    "reference",
    "references",
    "templates",
    "test",
    "tests",
];

#[derive(Default)]
pub struct CheckedPack {
    pub blind_spots: Vec<BlindSpot>,
    pub skills: Vec<Candidate>,
    pub plugins: Vec<Plugin>,
    /// Whatever a route could lead to: skills, their aliases, subagents and plugins.
    pub names: HashSet<String>,
}

impl CheckedPack {
    pub fn is_empty(&self) -> bool {
        self.skills.is_empty() && self.plugins.is_empty() && self.blind_spots.is_empty()
    }
}

/// Reads the skills and commands at or below `path`.
pub fn read(path: &Path, reader: &Reader) -> Result<CheckedPack> {
    path.symlink_metadata()
        .with_context(|| format!("cannot open {}", path.display()))?;
    let top = if is_skill_file(path) {
        parent(path)
    } else {
        path
    };
    let mut search = Search {
        top,
        reader,
        pack: CheckedPack::default(),
    };
    if top.is_file() && leaf(top).ends_with(".md") {
        let name = discovery::command_name(leaf(top).as_ref());
        search.add(reader.read(top, top, Kind::Command), name);
    }

    // The path of a `SKILL.md` means that one skill.
    let depth = if top == path { usize::MAX } else { 0 };
    let mut walk = WalkDir::new(top)
        .max_depth(depth)
        .sort_by_file_name()
        .into_iter();
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                search.add_unread(error.path().unwrap_or(top));
                continue;
            }
        };
        // Where a folder of skills or a skill belongs, a file may be a link that was checked out as text.
        if entry.path().ends_with("skills") {
            search.add_unread(entry.path());
        }
        if entry.file_type().is_file() && !parent(entry.path()).ends_with("skills") {
            continue;
        }
        search.add_plugins(entry.path());
        let next = search.visit(entry.path());
        if next == Next::Skip && entry.file_type().is_dir() {
            walk.skip_current_dir();
        }
    }
    Ok(search.pack)
}

/// What to do with the folders inside one that has been visited.
#[derive(PartialEq)]
enum Next {
    Descend,
    Skip,
}

struct Search<'a> {
    top: &'a Path,
    reader: &'a Reader,
    pack: CheckedPack,
}

impl Search<'_> {
    fn visit(&mut self, folder: &Path) -> Next {
        let name = leaf(folder);
        if folder != self.top && SKIPPED_FOLDERS.contains(&name.as_str()) {
            return Next::Skip;
        }
        if self.is_part_of_top_skill(folder) {
            return Next::Skip;
        }
        if let Some(skill) = self.reader.skill(folder)
            && self.is_meant_as_skill(&skill, folder)
        {
            self.add(skill, name);
            // A pack can have a skill at its top, and a skill can be a plugin with skills of its own.
            if folder == self.top || folder.join("skills").is_dir() {
                return Next::Descend;
            }
            return Next::Skip;
        }
        if name == "commands" && self.may_hold_commands(parent(folder)) {
            for file in discovery::command_files(folder) {
                let command = self.reader.read(&file.entry, &file.path, Kind::Command);
                self.add(command, file.name);
            }
            return Next::Skip;
        }
        if name == Kind::Workflow.folder() && self.may_hold_commands(parent(folder)) {
            for workflow in workflows::in_folder(folder, self.reader) {
                let name = workflow.name.to_string();
                self.add(workflow, name);
            }
        }
        if name == "agents" {
            for file in discovery::command_files(folder) {
                self.pack.names.insert(file.name);
            }
        }
        Next::Descend
    }

    /// Notes `folder`, if it cannot be looked into and is no skill with a fault of its own.
    fn add_unread(&mut self, folder: &Path) {
        let mut skills = self.pack.skills.iter();
        if !skills.any(|skill| skill.entry.as_deref() == Some(folder)) {
            let blind_spot = self.reader.view().look_into(folder).err();
            blind_spots::merge(&mut self.pack.blind_spots, blind_spot);
        }
    }

    /// Whether `folder` holds samples of the skill at the top, and no skills of the pack.
    fn is_part_of_top_skill(&self, folder: &Path) -> bool {
        parent(folder) == self.top
            && FOLDERS_OF_SAMPLES.contains(&leaf(folder).as_str())
            && discovery::has_skill_file(self.top)
            && !discovery::has_skill_file(folder)
    }

    /// In a `skills` folder everything is. Elsewhere a dangling link or a `skill.md` need not be.
    fn is_meant_as_skill(&self, skill: &Candidate, folder: &Path) -> bool {
        if parent(folder).ends_with("skills") {
            return true;
        }
        if !skill.is_in_wrong_case() {
            return folder.exists();
        }
        if FOLDERS_OF_PAGES.contains(&leaf(folder).as_str()) {
            return false;
        }
        folder == self.top || skill.doc.as_ref().is_some_and(|doc| doc.has_description)
    }

    /// Any program's source may have a `commands` folder, so only some count.
    fn may_hold_commands(&self, folder: &Path) -> bool {
        folder == self.top || folder.ends_with(".claude") || manifest_path(folder).is_file()
    }

    /// A marketplace is visited before its plugins, so each is read together with its entry.
    fn add_plugins(&mut self, folder: &Path) {
        if catalog_path(folder).is_file() {
            self.pack
                .plugins
                .extend(Marketplace::in_folder(folder).all_copies());
        }
        if !manifest_path(folder).is_file() {
            return;
        }
        let plugin = Plugin::open(leaf(folder), folder.to_owned(), Default::default());
        if folder.join("skills").is_dir() {
            self.pack.names.insert(format!("{}:", plugin.name));
        }
        self.pack.names.insert(leaf(folder));
        self.pack.names.insert(plugin.name.clone());
        let root = tidy(folder);
        let plugins = &mut self.pack.plugins;
        if plugins.iter().all(|known| known.root != root) {
            plugins.push(plugin);
        }
    }

    fn add(&mut self, skill: Candidate, name: String) {
        let project = project_of(&skill);
        let scope = match project {
            Some(_) => Scope::Project,
            None => Scope::User,
        };
        let root = Arc::new(Root {
            scope,
            project,
            ..Root::default()
        });
        let skill = discovery::placed(skill, name, &root);
        self.pack.names.insert(skill.name.to_string());
        if let Some(alias) = skill.wanted_alias() {
            self.pack.names.insert(alias);
        }
        self.pack.skills.push(skill);
    }
}

/// The project in whose `.claude` folder the skill lies.
fn project_of(skill: &Candidate) -> Option<PathBuf> {
    let ending = Path::new(".claude").join(skill.kind.folder());
    let mut above = skill.entry.as_ref()?.ancestors();
    let claude_folder = parent(above.find(|folder| folder.ends_with(&ending))?);
    let project = parent(claude_folder);
    // Claude Code's own files tell a home from a project.
    if project.join(".claude.json").exists() || claude_folder.join("projects").exists() {
        return None;
    }
    Some(project.to_owned())
}
