//! Compares the shelf with a lock of the `skills` installer.

use super::contents_of;
use crate::app::App;
use crate::env::parent;
use crate::shelf::survey::{Analyses, Drift};
use crate::skill::candidate::{Candidate, Kind, Root, SKILL_FILE, Scope};
use crate::skill::key::SkillKey;
use crate::source::installs::{InstallLock, LockEntry};
use rayon::prelude::*;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

/// `folder` is where the installer would have run to fill `root`.
pub fn compare(app: &App, analyses: &Analyses, root: &Arc<Root>, folder: &Path) -> Vec<Drift> {
    let setup = &app.inputs.setup;
    let scope = root.scope;
    let lock = match InstallLock::load(&app.env, scope, folder) {
        Ok(lock) => Arc::new(lock),
        Err(error) => {
            return vec![Drift::Unreadable {
                file: Some(InstallLock::file(&app.env, scope, folder)),
                error: format!("{error:#}"),
            }];
        }
    };
    let on_shelf: HashMap<&str, &Arc<Candidate>> = setup
        .candidates
        .iter()
        .filter(|skill| is_skill_of(skill, root) && skill.doc.is_some())
        .map(|skill| (skill.name.as_str(), skill))
        .collect();

    let drifts = lock.entries.par_iter().filter_map(|entry| {
        let name = entry.name();
        match on_shelf.get(name.as_str()) {
            Some(skill) if scope == Scope::Project && is_edited(skill, entry, analyses) => {
                Some(Drift::Edited {
                    key: SkillKey::of(skill),
                    lock: lock.file.clone(),
                })
            }
            None if !is_off_the_shelf(app, root, &name) => Some(Drift::Orphan {
                lock: lock.clone(),
                entry: entry.clone(),
                scope,
            }),
            _ => None,
        }
    });
    drifts.collect()
}

fn is_skill_of(candidate: &Candidate, root: &Arc<Root>) -> bool {
    candidate.kind == Kind::Skill && candidate.root.as_ref() == Some(root)
}

fn is_edited(skill: &Candidate, entry: &LockEntry, analyses: &Analyses) -> bool {
    let Some(hash) = entry.hash() else {
        return false;
    };
    let Some(contents) = contents_of(skill, analyses) else {
        return false;
    };
    if contents.matches(hash, None) {
        return false;
    }
    let before_rename = contents.with_name(&entry.name_in_source());
    !before_rename.is_some_and(|original| original.matches(hash, None))
}

/// Whether a skill that does not load is still there: archived, or installed for other agents only.
fn is_off_the_shelf(app: &App, root: &Arc<Root>, name: &str) -> bool {
    let base = match root.scope {
        Scope::User => &app.env.home,
        _ => parent(&root.dir),
    };
    let installers_folder = base.join(".agents").join("skills").join(name);
    if installers_folder.join(SKILL_FILE).exists() {
        return true;
    }
    let mut archived = app.inputs.archive.iter().map(|item| &item.candidate);
    archived.any(|skill| skill.name == name && is_skill_of(skill, root))
}
