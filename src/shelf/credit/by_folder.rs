//! Reads the owner of a use from the skill's folder in the transcript, which may be gone by now.

use super::index::Index;
use crate::env::{leaf, parent};
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::skill::identity::{Identity, Owner};
use crate::usage::history::Use;
use crate::usage::places::Place;
use std::path::Path;

impl Index<'_> {
    /// `None` if the folder does not say whose skill it was.
    pub(super) fn owner_by_folder(
        &self,
        folder: &Path,
        used: &Use,
        place: Option<&Place>,
    ) -> Option<Identity> {
        if let Some(candidate) = self.by_folder.get(folder) {
            return Some(Identity::of(candidate));
        }
        let name = leaf(folder);
        if let Some(plugin) = cached_plugin(folder) {
            return Some(self.plugin_skill(&plugin, &name, used));
        }
        let skills_folder = parent(folder);
        if !skills_folder.ends_with("skills") {
            return None;
        }
        self.skill_in_root(&name, parent(skills_folder), place)
    }

    /// The plugin's skill of that name, in whatever version is installed now.
    fn plugin_skill(&self, plugin: &str, folder_name: &str, used: &Use) -> Identity {
        let is_of_plugin = |candidate: &&Candidate| {
            let id = candidate.plugin.as_deref();
            id.is_some_and(|id| id.split('@').next() == Some(plugin))
        };
        let mut namesakes = self.named(folder_name).chain(self.named(&used.name));
        if let Some(candidate) = namesakes.find(is_of_plugin) {
            return Identity::of(candidate);
        }
        let owner = Owner::Scope(Scope::Plugin);
        if used.name.contains(':') {
            skill(&used.name, owner)
        } else {
            skill(&format!("{plugin}:{}", used.name), owner)
        }
    }

    /// The skill that was at `root/skills/name`.
    fn skill_in_root(&self, name: &str, root: &Path, place: Option<&Place>) -> Option<Identity> {
        let env = &self.inputs.setup.env;
        let personal = skill(name, Owner::Scope(Scope::User));
        if root == env.claude_dir || root == env.real_home.join(".claude") {
            return Some(personal);
        }

        // A worktree, or a project that has moved since.
        if root.ends_with(".claude")
            && let Some(place) = place
            && let Some(project) = place.counterpart(parent(root))
            && project != env.real_home
        {
            // Below this home, or within the session's project, the folder is a project. Anywhere
            // else it may be another machine's home, so it counts only if the skill is known there.
            let is_surely_project = project.starts_with(&env.real_home)
                || (place.exists && project.starts_with(&place.project));
            let in_project = skill(name, Owner::Project(project));
            if is_surely_project || self.has(&in_project) {
                return Some(in_project);
            }
        }

        // Another profile's folder, such as `.claude-work`, or the user's own on another machine.
        if leaf(root).starts_with(".claude") && self.has(&personal) {
            return Some(personal);
        }
        None
    }
}

/// The plugin in `plugins/cache/<marketplace>/<plugin>/<version>/…`. The version changes with each
/// update, so the folder as a whole soon matches nothing.
fn cached_plugin(folder: &Path) -> Option<String> {
    let plugin = folder
        .ancestors()
        .find(|plugin| parent(parent(plugin)).ends_with("plugins/cache"))?;
    Some(leaf(plugin))
}

fn skill(name: &str, owner: Owner) -> Identity {
    Identity {
        name: name.to_owned(),
        owner,
        kind: Kind::Skill,
    }
}
