//! Copilot CLI's switch: the list `disabledSkills`.

use crate::agent::copilot::COPILOT;
use crate::agent::switch::{NameLists, Switching};
use crate::env::parent;
use std::path::PathBuf;

pub(in crate::agent) fn lists(switching: &Switching<'_>) -> NameLists {
    let is_projects = |file: &&PathBuf| parent(file).ends_with(".github/copilot");
    let mut project: Vec<PathBuf> = switching
        .configs
        .files
        .keys()
        .filter(is_projects)
        .cloned()
        .collect();
    if let Some(folder) = switching.project {
        project.insert(0, folder.join(".github/copilot/settings.local.json"));
    }
    NameLists {
        spellings: &[&["disabledSkills"], &["disabled_skills"]],
        user: COPILOT.folder(switching.env).join("settings.json"),
        project,
        is_same_name: |a, b| a == b,
    }
}
