//! Finds the skills and commands in `.claude` folders.

pub mod command_files;
mod names;
mod reader;
pub mod strays;

use crate::env::leaf;
use crate::skill::candidate::{Candidate, Fault, Kind, Root, Scope};
use crate::skill::name::SkillName;
use crate::skill::text::collate;
use rayon::prelude::*;
use std::path::Path;
use std::sync::Arc;

pub use command_files::{
    CommandFile, command_files, command_files_in, command_name, markdown_files,
};
pub use names::{SYNCED_FOLDER, SYNCED_PREFIX, name_refusal};
pub use reader::{Reader, has_skill_file, is_skill_file};
pub use strays::{Stray, strays};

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
    if let Some(refusal) = names::refusal(&candidate) {
        candidate.fault = Some(Fault::Name(refusal));
    }
    candidate
}

/// Sorts as Claude Code does. Candidates of one name keep their order.
pub(super) fn sort_by_name(candidates: &mut [Candidate]) {
    candidates.sort_by(|a, b| collate(&a.name, &b.name));
}
