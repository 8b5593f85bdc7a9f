//! Finds the skills in a source, where the `skills` installer would.

mod skips;

use super::fetch::Checkout;
use super::spec::Source;
use crate::agent::claude::discovery::{self, Reader};
use crate::agent::claude::plugins::{self, Plugin, paths, within};
use crate::disk;
use crate::env::{Env, leaf, real};
use crate::skill::candidate::{Candidate, Kind, SKILL_FILE};
use crate::skill::pattern;
use icu_normalizer::ComposingNormalizerBorrowed;
use serde_json::Value;
use skips::SkipRules;
pub use skips::{SkipReason, Skipped, missing_submodules, overlooked, skipped_notes};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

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
        if has_skill_file(&root) {
            offer.add(vec![root], checkout, &rules, reader);
        } else {
            offer.add(usual_skill_folders(&root), checkout, &rules, reader);
            if offer.skills.is_empty() && offer.incomplete().next().is_none() {
                let anywhere = skill_folders(&root, FALLBACK_DEPTH);
                offer.add(anywhere, checkout, &rules, reader);
            }
        }
        // Claude Code needs neither a name nor a description, so a source of only such skills works.
        if offer.skills.is_empty() {
            offer.skills = offer.incomplete().cloned().collect();
            let on_request = &mut offer.on_request;
            on_request.retain(|(_, reason)| *reason != SkipReason::Incomplete);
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

/// Leaves room for the archive's date within a file name's 255 bytes.
const MAX_NAME_BYTES: usize = 200;
const UNNAMED: &str = "unnamed-skill";

// Letters with their accents, digits, `.` and `_`.
pattern!(WORD, r"(?:[\p{L}\p{N}]\p{M}*|[._])+");

/// A folder's name for a skill, in any script. It cannot lead anywhere: `../My Skill!` becomes
/// `my-skill`.
pub fn folder_name(name: &str) -> String {
    // This spares most commands the time that it takes to compile the pattern.
    if name.is_ascii() {
        return installers_folder_name(name);
    }
    let lowercase = name.to_lowercase();
    let composed = ComposingNormalizerBorrowed::new_nfc().normalize(&lowercase);
    hyphenated(WORD.find_iter(&composed).map(|word| word.as_str()))
}

/// The name that the `skills` installer gives the folder. It drops every letter outside ASCII.
pub fn installers_folder_name(name: &str) -> String {
    let lowercase = name.to_lowercase();
    let words = lowercase.split(|c: char| !(c.is_ascii_alphanumeric() || c == '.' || c == '_'));
    hyphenated(words.filter(|word| !word.is_empty()))
}

fn hyphenated<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let joined = words.collect::<Vec<_>>().join("-");
    let trimmed = joined.trim_matches(['.', '-']);
    if trimmed.is_empty() {
        return UNNAMED.to_owned();
    }
    trimmed[..trimmed.floor_char_boundary(MAX_NAME_BYTES)].to_owned()
}

/// How far down a `skills` folder is searched.
const SKILLS_FOLDER_DEPTH: usize = 3;
/// These are not searched for skills.
const SKIPPED_FOLDERS: [&str; 5] = [".git", "node_modules", "dist", "build", "__pycache__"];

/// The folders of the skills in the usual places, in the installer's order. One may come up twice.
fn usual_skill_folders(root: &Path) -> Vec<PathBuf> {
    let mut found = skill_folders(root, 1);
    for folder in usual_places(root) {
        found.extend(skill_folders(&folder, SKILLS_FOLDER_DEPTH));
    }
    for plugin in plugins_in(root) {
        let declared = paths(&plugin.manifest["skills"]).chain(paths(&plugin.entry["skills"]));
        for path in declared.chain(["skills"]) {
            if let Some(folder) = within(&plugin.root, path) {
                found.extend(skill_folders(&folder, 1));
            }
        }
    }
    found
}

/// `skills`, and each agent's, such as `.claude/skills`.
fn usual_places(root: &Path) -> Vec<PathBuf> {
    let mut places = vec![root.join("skills")];
    for child in disk::children(root) {
        if leaf(&child).starts_with('.') {
            places.push(child.join("skills"));
        }
    }
    places.retain(|place| resolves_inside(place, root));
    places
}

/// The plugins that a marketplace at `root` lists, and then `root` itself read as a plugin.
fn plugins_in(root: &Path) -> Vec<Plugin> {
    let mut found = Vec::new();
    let plugin_root = plugin_root(root);
    for entry in plugins::marketplace_entries(root).unwrap_or_default() {
        let source = match &entry["source"] {
            Value::String(source) => source,
            Value::Null => "",
            _ => continue,
        };
        // A bare name has its `pluginRoot` already. The installer puts that before `./name` too.
        for source in [source.to_owned(), format!("{plugin_root}/{source}")] {
            if let Some(folder) = within(root, &source)
                && resolves_inside(&folder, root)
                && folder.is_dir()
            {
                found.push(Plugin::open(String::new(), folder, entry.clone()));
            }
        }
    }
    found.push(Plugin::open(String::new(), root.to_owned(), Value::Null));
    found
}

/// The folder in which the marketplace at `root` says that its plugins lie.
fn plugin_root(root: &Path) -> String {
    let catalog = disk::json::<Value>(&plugins::catalog_path(root));
    let catalog = catalog.ok().flatten().unwrap_or_default();
    let stated = catalog["metadata"]["pluginRoot"].as_str();
    stated.unwrap_or(".").to_owned()
}

pub fn resolves_inside(path: &Path, root: &Path) -> bool {
    real(path).starts_with(real(root))
}

/// Whether a folder has a `SKILL.md`, or a dead link in its place.
pub fn has_skill_file(folder: &Path) -> bool {
    let file = folder.join(SKILL_FILE);
    discovery::has_skill_file(folder) || (file.is_symlink() && !file.exists())
}

/// The folders with a `SKILL.md`, to `depth` levels. Links are not followed, and a skill's own
/// subfolders are not searched.
pub fn skill_folders(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut found = skills_and_links(folder, depth);
    found.retain(|path| !path.is_symlink());
    found
}

/// The same, with every link that the search comes across.
pub fn skills_and_links(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut walk = WalkDir::new(folder)
        .follow_root_links(false)
        .max_depth(depth)
        .sort_by_file_name()
        .into_iter();
    while let Some(entry) = walk.next() {
        let Ok(entry) = entry else {
            continue;
        };
        let is_skipped = SKIPPED_FOLDERS
            .iter()
            .any(|name| entry.file_name() == *name);
        if entry.path_is_symlink() {
            found.push(entry.into_path());
        } else if !entry.file_type().is_dir() {
            continue;
        } else if has_skill_file(entry.path()) {
            walk.skip_current_dir();
            found.push(entry.into_path());
        } else if is_skipped && entry.depth() > 0 {
            walk.skip_current_dir();
        }
    }
    found
}
