//! Finds the skills and commands in `.claude` folders.

mod reader;

use super::cleaning::clean;
use super::facts::FACTS;
use super::plugins::manifest_path;
use crate::disk::{self, View};
use crate::env::{leaf, parent};
use crate::skill::candidate::{Candidate, Fault, Kind, Root, SKILL_FILE, Scope};
use crate::skill::name::SkillName;
use crate::skill::text::{collate, is_space, trim};
use rayon::prelude::*;
use reader::is_dangling;
pub use reader::{Reader, has_skill_file, is_skill_file};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The skills and commands of `roots`, in listing order: the skills root by root, and then the
/// commands of all roots by name.
pub fn in_roots(roots: &[Arc<Root>], reader: &Reader) -> Vec<Candidate> {
    let mut all_skills = Vec::new();
    let mut all_commands = Vec::new();
    for root in roots {
        if root.holds(Kind::Skill) {
            all_skills.extend(skills(root, reader));
        }
        if root.holds(Kind::Command) {
            all_commands.extend(commands(root, reader));
        }
    }
    sort_by_name(&mut all_commands);
    all_skills.extend(all_commands);
    all_skills
}

fn skills(root: &Arc<Root>, reader: &Reader) -> Vec<Candidate> {
    let folder = root.dir.join(Kind::Skill.folder());
    let entries = reader.view().children(&folder).unwrap_or_default();
    let real_folder = reader.view().canonical(&folder).ok();
    let mut found: Vec<Candidate> = entries
        .par_iter()
        .filter_map(|entry| {
            let skill = reader.skill_within(real_folder.as_deref(), entry)?;
            Some(placed(skill, leaf(entry), root))
        })
        .collect();
    sort_by_name(&mut found);
    found
}

fn commands(root: &Arc<Root>, reader: &Reader) -> Vec<Candidate> {
    let folder = root.dir.join(Kind::Command.folder());
    command_files_in(reader.view(), &folder)
        .into_par_iter()
        .map(|file| {
            let command = reader.read(&file.entry, &file.path, Kind::Command);
            placed(command, file.name, root)
        })
        .collect()
}

/// Skills that come from claude.ai: `skills/synced/<account>/<name>`.
pub fn synced(claude_dir: &Path, reader: &Reader) -> Vec<Candidate> {
    let view = reader.view();
    let folder = claude_dir.join(Kind::Skill.folder()).join(SYNCED_FOLDER);
    let mut found = Vec::new();
    for account in view.children(&folder).unwrap_or_default() {
        for entry in view.children(&account).unwrap_or_default() {
            if let Some(mut skill) = reader.skill(&entry) {
                skill.name = SkillName::prefixed(SYNCED_PREFIX, &leaf(&entry));
                skill.scope = Scope::Synced;
                found.push(skill);
            }
        }
    }
    found
}

/// Gives a candidate its name and root, and the fault that follows from them.
pub fn placed(mut candidate: Candidate, name: String, root: &Arc<Root>) -> Candidate {
    candidate.name = name.into();
    candidate.scope = root.scope;
    candidate.root = Some(root.clone());
    if let Some(refusal) = refusal(&candidate) {
        candidate.fault = Some(Fault::Name(refusal));
    }
    candidate
}

/// Sorts as Claude Code does. Candidates of one name keep their order.
pub(super) fn sort_by_name(candidates: &mut [Candidate]) {
    candidates.sort_by(|a, b| collate(&a.name, &b.name));
}

pub struct CommandFile {
    pub name: String,
    /// What stands for the command: its file, or the folder around a `SKILL.md`.
    pub entry: PathBuf,
    pub path: PathBuf,
}

/// The commands below `folder` on the disk as it is.
pub fn command_files(folder: &Path) -> Vec<CommandFile> {
    command_files_in(&View::default(), folder)
}

/// The commands below `folder`, in the order of their paths.
///
/// A folder with a `SKILL.md` is one command, and the files beside that are none: `pdf/SKILL.md`
/// is the command `pdf`, and `pdf/notes.md` is left out.
pub fn command_files_in(view: &View, folder: &Path) -> Vec<CommandFile> {
    let files = markdown_files(view, folder);
    let skill_folders: HashSet<&Path> = files
        .iter()
        .filter(|path| is_skill_file(path))
        .map(|path| parent(path))
        .collect();

    let mut commands = Vec::new();
    for path in &files {
        let entry = if is_skill_file(path) {
            parent(path)
        } else if skill_folders.contains(parent(path)) {
            continue;
        } else {
            path
        };
        let (name, entry) = match entry.strip_prefix(folder) {
            // The command takes the folder's name, but the folder is not its to move.
            Ok(_) if entry == folder => (leaf(folder), path.clone()),
            Ok(relative) => (command_name(relative), entry.to_owned()),
            Err(_) => continue,
        };
        let path = path.clone();
        commands.push(CommandFile { name, entry, path });
    }
    commands
}

/// `git/commit.md` is `git:commit`.
pub fn command_name(relative: &Path) -> String {
    let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
    let name = parts.join(":");
    name.strip_suffix(".md").unwrap_or(&name).to_owned()
}

/// Links are followed. A dangling one is kept, so that it can be reported.
pub fn markdown_files(view: &View, folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    if view.is_dir(folder) {
        collect_files(view, folder, &mut Vec::new(), &mut files);
    } else if is_dangling(view, folder) {
        files.push(folder.to_owned());
    }
    files.retain(|path| leaf(path).ends_with(".md"));
    files
}

/// `above` holds the real paths of the folders on the way here. A link to one would never end.
fn collect_files(view: &View, folder: &Path, above: &mut Vec<PathBuf>, files: &mut Vec<PathBuf>) {
    let real = view.real(folder);
    if above.contains(&real) && view.is_link(folder) {
        return;
    }
    above.push(real);
    for path in view.children(folder).unwrap_or_default() {
        if path.ends_with("node_modules") {
            continue;
        }
        match view.metadata(&path) {
            Ok(meta) if meta.is_dir => collect_files(view, &path, above, files),
            Ok(meta) if meta.is_file => files.push(path),
            Err(_) if view.is_link(&path) => files.push(path),
            _ => {}
        }
    }
    above.pop();
}

/// The folder in the personal `skills` that holds the skills from claude.ai.
pub const SYNCED_FOLDER: &str = "synced";
/// What the names of those skills start with.
pub const SYNCED_PREFIX: &str = "anthropic-skills";

pub const HIDDEN_IN_NAME: &str = "its name holds <, > or an invisible character";

pub fn reserved_name(name: &str) -> String {
    format!("the name {name} is reserved by Claude Code")
}

/// Why Claude Code would not load a skill or command of this name.
pub fn name_refusal(name: &str, kind: Kind, scope: Scope) -> Option<String> {
    let is_synced_folder = kind == Kind::Skill && name.eq_ignore_ascii_case(SYNCED_FOLDER);
    if is_synced_folder || has_synced_prefix(name) {
        return Some(reserved_name(name));
    }
    let is_kept_for_bundled = FACTS
        .bundled(name)
        .is_some_and(|it| it.reserved.contains(&scope));
    let is_project_workflow = kind == Kind::Workflow && scope == Scope::Project;
    if is_kept_for_bundled || (is_project_workflow && is_built_in(name)) {
        return Some(format!(
            "only a personal or managed skill may take the name {name}"
        ));
    }
    // A workflow's name is listed as it is written.
    if kind == Kind::Workflow {
        return None;
    }
    if name.contains(char::REPLACEMENT_CHARACTER) {
        return Some("its name is not UTF-8".to_owned());
    }
    if clean(name) != name {
        return Some(HIDDEN_IN_NAME.to_owned());
    }
    if name.is_empty() || has_odd_space(name) {
        return Some("its name has a leading, trailing, doubled or unusual space".to_owned());
    }
    None
}

/// Why Claude Code does not load a candidate, for its name or the one in its frontmatter.
fn refusal(candidate: &Candidate) -> Option<String> {
    name_refusal(&candidate.name, candidate.kind, candidate.scope).or_else(|| {
        let stated = candidate.doc.as_ref()?.name.as_ref()?;
        let is_reserved = candidate.kind == Kind::Skill && has_synced_prefix(stated);
        is_reserved.then(|| reserved_name(stated))
    })
}

/// `init` counts among Claude Code's own commands. `review` is only a bundled skill's alias.
fn is_built_in(name: &str) -> bool {
    let mut aliases = FACTS.bundled.iter().flat_map(|bundled| &bundled.alias);
    let is_alias = aliases.any(|alias| alias == name);
    (FACTS.is_command(name) && !is_alias)
        || FACTS.bundled(name).is_some_and(|bundled| bundled.droppable)
}

fn has_odd_space(name: &str) -> bool {
    trim(name) != name || name.contains("  ") || name.contains(|c| is_space(c) && c != ' ')
}

fn has_synced_prefix(name: &str) -> bool {
    let first_part = name.split(':').next().unwrap_or(name);
    first_part.eq_ignore_ascii_case(SYNCED_PREFIX)
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stray {
    /// `skills/deploy.md`, which needs a folder of its own.
    Loose(PathBuf),
    /// `skills/pack/deploy/SKILL.md`.
    TooDeep(PathBuf),
    /// `.agents/skills/deploy/SKILL.md`, which only other agents read.
    AgentsOnly(PathBuf),
}

/// The strays in `root`, and in the `.agents/skills` of the folder `beside` it.
pub fn strays(root: &Root, beside: Option<&Path>) -> Vec<Stray> {
    let mut found = Vec::new();
    for entry in disk::children(&root.dir.join(Kind::Skill.folder())) {
        let name = leaf(&entry);
        if name.ends_with(".md") && entry.is_file() {
            found.push(Stray::Loose(entry));
            continue;
        }
        if name.starts_with('.') || name == SYNCED_FOLDER || entry.join(SKILL_FILE).exists() {
            continue;
        }
        found.extend(skill_files_below(&entry).map(Stray::TooDeep));
        // A cloned pack has them deeper still. With a manifest it loads as a plugin.
        if !manifest_path(&entry).is_file() {
            let second_level = grouping_folders(&entry);
            let third_level = second_level
                .iter()
                .flat_map(|folder| grouping_folders(folder));
            for folder in second_level.iter().cloned().chain(third_level) {
                found.extend(skill_files_below(&folder).map(Stray::TooDeep));
            }
        }
    }
    if let Some(folder) = beside {
        let shared_skills = folder.join(".agents").join("skills");
        found.extend(skill_files_below(&shared_skills).map(Stray::AgentsOnly));
    }
    found
}

/// Each `folder/*/SKILL.md`.
fn skill_files_below(folder: &Path) -> impl Iterator<Item = PathBuf> {
    disk::children(folder)
        .into_iter()
        .filter(|entry| has_skill_file(entry))
        .map(|entry| entry.join(SKILL_FILE))
}

/// The folders in `folder` that are no skill, and may hold some.
fn grouping_folders(folder: &Path) -> Vec<PathBuf> {
    let mut folders = disk::children(folder);
    folders.retain(|folder| {
        let name = leaf(folder);
        let is_passed_over = name.starts_with('.') || name == "node_modules";
        !is_passed_over && folder.is_dir() && !has_skill_file(folder)
    });
    folders
}
