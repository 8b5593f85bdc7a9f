//! The places that Claude Code reads and that could not be looked into.
//!
//! Discovery passes over them, as Claude Code does. They are gathered here, so that nothing takes
//! them for empty. A single skill that cannot be read is a row with a fault instead.

use super::discovery::SYNCED_FOLDER;
use super::plugins::Plugin;
use crate::disk::{BlindSpot, View};
use crate::env::Env;
use crate::skill::candidate::{Kind, Root};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Among the folders of skills, commands, workflows and policies.
pub fn in_setup(
    view: &View,
    env: &Env,
    roots: &[Arc<Root>],
    plugins: &[&Plugin],
) -> Vec<BlindSpot> {
    let mut search = Search {
        view,
        found: Vec::new(),
        walked: HashSet::new(),
    };
    for root in roots {
        for kind in Kind::ALL {
            if root.holds(kind) {
                search.folder_of(kind, &root.dir);
            }
        }
    }
    for plugin in plugins {
        for kind in Kind::ALL {
            search.folder_of(kind, &plugin.root);
            for declared in plugin.resolve_paths(&plugin.manifest[kind.folder()]) {
                search.folder(&declared);
            }
        }
    }
    let synced = super::CLAUDE.user_skills(env).join(SYNCED_FOLDER);
    if view.taken(&synced) {
        for account in search.folder(&synced) {
            search.folder(&account);
        }
    }
    search.folder(&env.managed_dir.join("managed-settings.d"));
    search.found
}

/// Adds those of `more` that do not lie in one that is `known`.
pub fn merge(known: &mut Vec<BlindSpot>, more: impl IntoIterator<Item = BlindSpot>) {
    for blind_spot in more {
        let holds_it = |outer: &BlindSpot| blind_spot.path.starts_with(&outer.path);
        if !known.iter().any(holds_it) {
            known.push(blind_spot);
        }
    }
}

struct Search<'a> {
    view: &'a View,
    found: Vec<BlindSpot>,
    /// The real paths of the folders that `tree` has been in. Links can form a circle.
    walked: HashSet<PathBuf>,
}

impl Search<'_> {
    fn folder_of(&mut self, kind: Kind, top: &Path) {
        // If the top cannot be read, that is the one thing to say.
        if let Err(blind_spot) = self.view.look_into(top) {
            return merge(&mut self.found, [blind_spot]);
        }
        let folder = top.join(kind.folder());
        match kind {
            Kind::Command | Kind::Subagent => self.tree(&folder),
            Kind::Skill | Kind::Workflow => _ = self.folder(&folder),
        }
    }

    /// Returns what the folder is known to hold.
    fn folder(&mut self, folder: &Path) -> Vec<PathBuf> {
        self.view.look_into(folder).unwrap_or_else(|blind_spot| {
            merge(&mut self.found, [blind_spot]);
            Vec::new()
        })
    }

    /// Looks into a folder and those below it.
    fn tree(&mut self, folder: &Path) {
        let children = self.folder(folder);
        if children.is_empty() || !self.walked.insert(self.view.real(folder)) {
            return;
        }
        for child in children {
            let is_markdown = child.extension().is_some_and(|end| end == "md");
            if !is_markdown && !child.ends_with("node_modules") && !child.ends_with(".git") {
                self.tree(&child);
            }
        }
    }
}
