//! Which skills of a source are not installed unless they are asked for, and which cannot be.

use super::{
    FALLBACK_DEPTH, Offer, folder_name, has_skill_file, resolves_inside, search_root,
    skills_and_links,
};
use crate::disk;
use crate::env::{Env, leaf, parent};
use crate::repo::Repo;
use crate::skill::candidate::{Candidate, Scope};
use crate::skill::yaml::Yaml;
use crate::source::bundle::path_from;
use crate::source::fetch::Checkout;
use crate::source::installs::InstallLock;
use crate::source::spec::Host;
use indexmap::IndexMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Skipped {
    /// Its folder, from the top of the source.
    pub path: String,
    pub reason: SkipReason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SkipReason {
    /// Its frontmatter has `metadata.internal`.
    Internal,
    /// The source's own lock says that it is someone else's.
    InstalledBySource,
    /// It has no `name` or no `description`.
    Incomplete,
    SameName,
    UnusualPlace,
    BadLink,
    Submodule,
}

impl Skipped {
    pub(super) fn new(checkout: &Checkout, folder: &Path, reason: SkipReason) -> Skipped {
        let mut path = path_from(&checkout.folder, folder);
        if path.is_empty() {
            path.push('.');
        }
        Skipped { path, reason }
    }
}

/// The installer's reasons to pass over a skill that it finds.
pub(super) struct SkipRules<'a> {
    top: &'a Path,
    wants_internal: bool,
    /// The source's own, if it can be read. The installer too goes on without it.
    lock: Option<InstallLock>,
}

impl<'a> SkipRules<'a> {
    pub fn new(env: &Env, checkout: &'a Checkout) -> SkipRules<'a> {
        SkipRules {
            top: &checkout.folder,
            wants_internal: matches!(env.var("INSTALL_INTERNAL_SKILLS"), Some("1" | "true")),
            lock: InstallLock::load(env, Scope::Project, &checkout.folder).ok(),
        }
    }

    pub fn reason(&self, skill: &Candidate, folder: &Path) -> Option<SkipReason> {
        // One that cannot be read is refused later, with the cause.
        let doc = skill.doc.as_ref()?;
        let is_internal = match doc.field("metadata") {
            Some(Yaml::Map(metadata)) => metadata.get("internal") == Some(&Yaml::Bool(true)),
            _ => false,
        };
        if self.is_installed_by_source(skill, folder) {
            Some(SkipReason::InstalledBySource)
        } else if is_internal && !self.wants_internal {
            Some(SkipReason::Internal)
        } else if doc.name.is_none() || !doc.has_description {
            Some(SkipReason::Incomplete)
        } else {
            None
        }
    }

    /// Whether it lies in an agent's folder, such as `.agents/skills`, and the lock names it.
    fn is_installed_by_source(&self, skill: &Candidate, folder: &Path) -> bool {
        let Some(lock) = &self.lock else {
            return false;
        };
        let path = path_from(self.top, folder);
        let is_in_agents_folder = path.starts_with('.') && path.contains("/skills/");
        let is_locked = |name: &str| lock.entry(name).is_some();
        is_in_agents_folder && (is_locked(&skill.name) || is_locked(&folder_name(&leaf(folder))))
    }
}

/// The skills, and what may be skills, that the search for `offer` did not reach.
pub fn overlooked(checkout: &Checkout, offer: &Offer) -> Vec<Skipped> {
    let Some(root) = search_root(checkout) else {
        return Vec::new();
    };
    let mut skipped = Vec::new();
    for path in skills_and_links(&root, FALLBACK_DEPTH) {
        if path.is_symlink() {
            // What a link leads to within the source is found there.
            let may_be_skill = has_skill_file(&path) || parent(&path).ends_with("skills");
            if may_be_skill && !(path.exists() && resolves_inside(&path, &root)) {
                skipped.push(Skipped::new(checkout, &path, SkipReason::BadLink));
            }
        } else if !offer.searched.contains(&path) {
            skipped.push(Skipped::new(checkout, &path, SkipReason::UnusualPlace));
        }
    }
    for folder in missing_submodules(checkout) {
        let is_in_skill = folder
            .ancestors()
            .any(|above| offer.searched.contains(above));
        if folder.starts_with(&root) && !is_in_skill {
            skipped.push(Skipped::new(checkout, &folder, SkipReason::Submodule));
        }
    }
    skipped
}

/// The folders that the source's `.gitmodules` names, and that are empty.
pub fn missing_submodules(checkout: &Checkout) -> Vec<PathBuf> {
    let mut top = checkout.folder.clone();
    if checkout.source.host == Host::Local
        && let Some(repo) = Repo::around(&top)
    {
        top = repo.root;
    }
    let Ok(Some(text)) = disk::text(&top.join(".gitmodules"), disk::JSON_LIMIT) else {
        return Vec::new();
    };
    let mut folders = Vec::new();
    for line in text.lines() {
        if let Some((key, path)) = line.split_once('=')
            && key.trim() == "path"
        {
            folders.push(top.join(path.trim().trim_matches('"')));
        }
    }
    folders.retain(|folder| folder.is_dir() && disk::children(folder).is_empty());
    folders
}

const BY_NAME: &str = " --skill NAME installs one all the same.";

const BY_FOLDER: &str = " To install one, give its folder as the source.";

/// One sentence for each reason, which names every skill that is skipped for it.
pub fn skipped_notes(skipped: &[Skipped]) -> Vec<String> {
    let mut by_reason: IndexMap<SkipReason, Vec<&str>> = IndexMap::new();
    for skill in skipped {
        by_reason.entry(skill.reason).or_default().push(&skill.path);
    }
    let mut notes = Vec::new();
    for (reason, paths) in by_reason {
        let (why, way_round) = match reason {
            SkipReason::Internal => ("marked as internal", BY_NAME),
            SkipReason::InstalledBySource => ("installed by the source from elsewhere", BY_NAME),
            SkipReason::Incomplete => ("lacking a name or a description", BY_NAME),
            SkipReason::SameName => ("having the name of another", BY_FOLDER),
            SkipReason::UnusualPlace => ("lying outside the usual folders", BY_FOLDER),
            SkipReason::BadLink => ("a link that is dead or leads outside", ""),
            SkipReason::Submodule => ("a git submodule that did not arrive", ""),
        };
        notes.push(format!(
            "Skipped as {why}: {}.{way_round}",
            paths.join(", ")
        ));
    }
    notes
}
