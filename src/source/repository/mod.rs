//! Finds the skills in a source, where the `skills` installer would.

mod names;
mod search;
mod skips;

pub use names::{folder_name, installers_folder_name};
pub use search::skill_folders;
pub use skips::{SkipReason, Skipped, missing_submodules, overlooked};

use super::fetch::Checkout;
use super::spec::Source;
use crate::agent::claude::discovery::Reader;
use crate::env::{Env, leaf, real};
use crate::skill::candidate::{Candidate, Kind, SKILL_FILE};
use skips::SkipRules;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// How far down a source is searched when no usual place has a skill.
const FALLBACK_DEPTH: usize = 5;

/// The skills of a source, each named as it would be installed.
#[derive(Default)]
pub struct Offer {
    /// What installing all of it takes. The first of a name wins.
    pub skills: Vec<Candidate>,
    /// Those of the skipped ones that are installed if they are asked for by name.
    pub on_request: Vec<(Candidate, SkipReason)>,
    /// Those that cannot be asked for.
    unavailable: Vec<Skipped>,
    /// The folders of all of these.
    searched: HashSet<PathBuf>,
}

impl Offer {
    pub fn of(env: &Env, checkout: &Checkout, reader: &Reader) -> Offer {
        let mut offer = Offer::default();
        let Some(root) = search_root(checkout) else {
            return offer;
        };
        let rules = SkipRules::new(env, checkout);
        if search::has_skill_file(&root) {
            offer.add(vec![root], checkout, &rules, reader);
        } else {
            offer.add(search::usual_skill_folders(&root), checkout, &rules, reader);
            if offer.skills.is_empty() && offer.incomplete().next().is_none() {
                offer.add(
                    skill_folders(&root, FALLBACK_DEPTH),
                    checkout,
                    &rules,
                    reader,
                );
            }
        }
        // Claude Code needs neither a name nor a description, so a source of only such skills works.
        if offer.skills.is_empty() {
            offer.skills = offer.incomplete().cloned().collect();
            offer
                .on_request
                .retain(|(_, reason)| *reason != SkipReason::Incomplete);
        }
        offer.drop_repeated_names(checkout);
        offer
    }

    fn add(
        &mut self,
        folders: Vec<PathBuf>,
        checkout: &Checkout,
        rules: &SkipRules<'_>,
        reader: &Reader,
    ) {
        for folder in folders {
            if !self.searched.insert(folder.clone()) {
                continue;
            }
            let Some(skill) = skill(checkout, &folder, reader) else {
                self.unavailable
                    .push(Skipped::new(checkout, &folder, SkipReason::BadLink));
                continue;
            };
            match rules.reason(&skill, &folder) {
                Some(reason) => self.on_request.push((skill, reason)),
                None => self.skills.push(skill),
            }
        }
    }

    /// The skills that lack a name or a description.
    pub fn incomplete(&self) -> impl Iterator<Item = &Candidate> {
        self.on_request
            .iter()
            .filter(|(_, reason)| *reason == SkipReason::Incomplete)
            .map(|(skill, _)| skill)
    }

    fn drop_repeated_names(&mut self, checkout: &Checkout) {
        let mut names = HashSet::new();
        let mut files = HashSet::new();
        let mut is_first = |skill: &Candidate| {
            // Through a link, the search can come to one skill twice.
            let is_new_file = files.insert(skill.real.clone());
            let is_new_name = names.insert(skill.name.clone());
            if is_new_file
                && !is_new_name
                && let Some(folder) = skill.folder()
            {
                self.unavailable
                    .push(Skipped::new(checkout, folder, SkipReason::SameName));
            }
            is_new_name
        };
        self.skills.retain(&mut is_first);
        self.on_request.retain(|(skill, _)| is_first(skill));
    }

    /// What installing all of it leaves out, of the skills that the search found.
    pub fn skipped(&self, checkout: &Checkout) -> Vec<Skipped> {
        let mut skipped = Vec::new();
        for (skill, reason) in &self.on_request {
            if let Some(folder) = skill.folder() {
                skipped.push(Skipped::new(checkout, folder, *reason));
            }
        }
        skipped.extend_from_slice(&self.unavailable);
        skipped
    }

    /// Every skill that can be asked for by name.
    pub fn into_all(mut self) -> Vec<Candidate> {
        self.skills
            .extend(self.on_request.into_iter().map(|(skill, _)| skill));
        self.skills
    }
}

/// The folder to search, unless a link leads from there out of the source.
fn search_root(checkout: &Checkout) -> Option<PathBuf> {
    let root = match &checkout.source.subpath {
        Some(subpath) => real(&checkout.folder.join(subpath)),
        None => checkout.folder.clone(),
    };
    root.starts_with(&checkout.folder).then_some(root)
}

/// The skill in `folder`, unless a link would take the read out of the source or out of that
/// folder.
pub fn skill(checkout: &Checkout, folder: &Path, reader: &Reader) -> Option<Candidate> {
    let real_file = real(&folder.join(SKILL_FILE));
    let folder = real(folder);
    let stays_inside = folder.starts_with(&checkout.folder) && real_file.starts_with(&folder);
    if !stays_inside || !real_file.is_file() {
        return None;
    }
    let mut skill = reader.read(&folder, &folder.join(SKILL_FILE), Kind::Skill);
    let stated = skill.doc.as_ref().and_then(|doc| doc.name.as_deref());
    let name = match stated {
        Some(name) if name.contains(char::is_alphanumeric) => folder_name(name),
        // A fetched repository lies in a folder named for its commit.
        _ if folder == checkout.folder => folder_name(repository_name(&checkout.source)),
        _ => folder_name(&leaf(&folder)),
    };
    skill.name = name.into();
    Some(skill)
}

/// `pack`, for `git@code.example:acme/pack.git`.
fn repository_name(source: &Source) -> &str {
    let name = source.name().trim_end_matches('/').trim_end_matches(".git");
    name.rsplit(['/', '\\', ':']).next().unwrap_or(name)
}
