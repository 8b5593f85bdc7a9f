//! Looks closely at one skill: what it refers to, which files it has, and which it lacks.

use crate::agent::claude::plugins::manifest_path;
use crate::app::App;
use crate::app::cache::{self, ByStamp};
use crate::disk;
use crate::env::{Env, leaf, parent, real, tidy};
use crate::repo::Repo;
use crate::shelf::survey::{OnDemand, SkillAnalysis};
use crate::skill::candidate::{Candidate, SKILL_FILE};
use crate::skill::document::Document;
use crate::skill::references::{PLUGIN_ROOT, Reference, References, other_skills_folder};
use crate::source::bundle::Bundle;
use ignore::gitignore::Gitignore;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// How the variables start that name a plugin's own folders.
const PLUGIN_FOLDER_VAR: &str = "CLAUDE_PLUGIN_";

/// How the names of the files start that set a repository up, in lower case.
const SETUP_FILES: [&str; 8] = [
    "bootstrap",
    "build",
    "gen",
    "install",
    "justfile",
    "makefile",
    "package.json",
    "setup",
];
/// `config.json` is made from `config.json.example`.
const TEMPLATE_ENDS: [&str; 5] = [".example", ".in", ".sample", ".template", ".tmpl"];

const CACHE_FILE: &str = "references.json";

/// What each text refers to. To find that takes ten times as long as to read the text.
#[derive(Default)]
pub struct ReferenceCache(OnceLock<Mutex<ByStamp<Arc<References>>>>);

impl ReferenceCache {
    fn lock(&self, env: &Env) -> MutexGuard<'_, ByStamp<Arc<References>>> {
        let load = || Mutex::new(cache::load(env, CACHE_FILE).unwrap_or_default());
        self.0
            .get_or_init(load)
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub fn of(&self, env: &Env, candidate: &Candidate, doc: &Document) -> Arc<References> {
        let (Some(file), Some(stamp)) = (&candidate.path, candidate.stamp) else {
            return Arc::new(References::of(doc));
        };
        if let Some(known) = self.lock(env).get(file, stamp) {
            return known.clone();
        }
        let references = Arc::new(References::of(doc));
        self.lock(env).insert(file, stamp, references.clone());
        references
    }
}

impl App {
    /// For after all skills have been analysed.
    pub fn store_references(&self) {
        let mut known = self.reference_cache.lock(&self.env);
        if !self.is_dry_run && known.prepare_to_store() {
            cache::store(&self.env, CACHE_FILE, &*known);
        }
    }
}

/// `top` is the project or plugin that the skill lies in.
pub fn analyse(
    candidate: &Candidate,
    top: Option<&Path>,
    cache: Option<(&ReferenceCache, &Env)>,
) -> SkillAnalysis {
    let Some(doc) = &candidate.doc else {
        return SkillAnalysis::default();
    };
    let bases = PathBases::of(candidate, top);
    let bundle = Arc::new(bases.folder.map(Bundle::read).unwrap_or_default());
    let references = match cache {
        Some((cache, env)) => cache.of(env, candidate, doc),
        None => Arc::new(References::of(doc)),
    };
    let plugin_bound = {
        let (candidate, bundle) = (candidate.clone(), bundle.clone());
        OnDemand::new(move || use_of_plugin_folder(&candidate, &bundle))
    };

    let missing = missing_files(&references, &bases);
    SkillAnalysis {
        made_later: made_later(&missing, &bases),
        missing,
        plugin_bound,
        bundle,
        references,
    }
}

/// Where a plugin's skill uses the plugin's own folder, so that a copy of it alone would break.
fn use_of_plugin_folder(candidate: &Candidate, bundle: &Bundle) -> Option<String> {
    candidate.plugin.as_ref()?;
    if candidate.folder().is_some() {
        return bundle.file_holding(PLUGIN_FOLDER_VAR).map(str::to_owned);
    }
    if candidate.doc.as_ref()?.text.contains(PLUGIN_FOLDER_VAR) {
        return Some("its text".to_owned());
    }
    None
}

/// The files that a skill refers to and that are not there.
///
/// A link counts whenever its file is missing. A path that is only named in the text may be an
/// example, so it counts only if its folder exists and two thirds of all the named files do too:
/// `scripts/c.py` is missing if `scripts/a.py` and `scripts/b.py` are named and there.
fn missing_files(references: &References, bases: &PathBases<'_>) -> Vec<Reference> {
    let linked = references.files.iter().chain(&references.skill_links);
    let total = linked.clone().count() + references.possible_files.len();
    let is_missing = |file: &&Reference| bases.is_missing(file);
    let mut missing: Vec<&Reference> = linked.filter(is_missing).collect();
    let mut named: Vec<_> = references
        .possible_files
        .iter()
        .filter(is_missing)
        .collect();
    let most_are_there = (missing.len() + named.len()) * 3 <= total;
    if most_are_there {
        named.retain(|file| bases.has_folder_of(file));
        missing.extend(named);
    }
    missing.into_iter().cloned().collect()
}

/// Those of the `missing` files that a checkout is not meant to have: git ignores them, they have a
/// template, or a set-up script names them.
fn made_later(missing: &[Reference], bases: &PathBases<'_>) -> HashSet<String> {
    if missing.is_empty() {
        return HashSet::new();
    }
    let Some(own_folder) = bases.real_folder else {
        return HashSet::new();
    };
    let top = match (bases.plugin_root, Repo::around(own_folder)) {
        (Some(plugin_root), _) => real(plugin_root),
        (None, Some(repo)) => repo.root,
        (None, None) => own_folder.to_owned(),
    };
    let folders = own_folder.ancestors();
    let folders: Vec<&Path> = folders.take_while(|it| it.starts_with(&top)).collect();
    let scripts: String = folders.iter().map(|it| setup_scripts_in(it)).collect();
    // Where git ignores the skill itself, its rules say nothing about one file.
    let git_has_skill = !is_ignored(&own_folder.join(SKILL_FILE), &top);

    let mut made_later = HashSet::new();
    for Reference { target, .. } in missing {
        let Some(place) = bases.locations(target).into_iter().next() else {
            continue;
        };
        let place = real(&tidy(&place));
        let name = leaf(&place);
        let has_template = |end: &&str| place.with_file_name(format!("{name}{end}")).is_file();
        if (git_has_skill && is_ignored(&place, &top))
            || TEMPLATE_ENDS.iter().any(has_template)
            || scripts.contains(&name)
        {
            made_later.insert(target.clone());
        }
    }
    made_later
}

/// The text of the set-up scripts in `folder` and in its `scripts`.
fn setup_scripts_in(folder: &Path) -> String {
    let mut files = disk::children(folder);
    files.extend(disk::children(&folder.join("scripts")));
    let mut scripts = String::new();
    for file in files {
        let name = leaf(&file).to_lowercase();
        if SETUP_FILES.iter().any(|start| name.starts_with(start))
            && !name.ends_with(".md")
            && let Ok(Some(text)) = disk::text(&file, disk::JSON_LIMIT)
        {
            scripts.push_str(&text);
        }
    }
    scripts
}

/// By the nearest `.gitignore` up to `top` that speaks of it. Git itself is not asked, since a
/// plugin or an installed skill has its rules but no repository.
fn is_ignored(file: &Path, top: &Path) -> bool {
    for folder in parent(file)
        .ancestors()
        .take_while(|it| it.starts_with(top))
    {
        let rule_file = folder.join(".gitignore");
        if disk::read(&rule_file, disk::JSON_LIMIT).is_err() {
            continue;
        }
        let (rules, _) = Gitignore::new(rule_file);
        let verdict = rules.matched_path_or_any_parents(file, false);
        if !verdict.is_none() {
            return verdict.is_ignore();
        }
    }
    false
}

/// The folders that the relative paths in a skill may start from.
struct PathBases<'a> {
    /// The skill's folder. A command has none.
    folder: Option<&'a Path>,
    /// The folder that its file really lies in, if that is reached through a link.
    real_folder: Option<&'a Path>,
    /// The project or plugin around it.
    top: Option<&'a Path>,
    /// `top`, if that is a plugin.
    plugin_root: Option<&'a Path>,
}

impl<'a> PathBases<'a> {
    fn of(candidate: &'a Candidate, top: Option<&'a Path>) -> PathBases<'a> {
        let real_folder = candidate.real.as_deref().map(parent);
        let folder = match candidate.folder() {
            // An archived link may not resolve from the archive, so follow the file that was read.
            Some(folder) if !folder.is_dir() => real_folder.or(Some(folder)),
            folder => folder,
        };
        let is_plugin = |top: &&Path| candidate.plugin.is_some() || manifest_path(top).is_file();
        PathBases {
            folder,
            real_folder,
            top,
            plugin_root: top.filter(is_plugin),
        }
    }

    /// Where the file may lie, the likeliest place first. Empty if that cannot be known.
    fn locations(&self, target: &str) -> Vec<PathBuf> {
        if let Some(path) = target.strip_prefix(PLUGIN_ROOT) {
            return Vec::from_iter(self.plugin_root.map(|root| root.join(path)));
        }
        let Some(folder) = self.folder else {
            return Vec::new();
        };
        let mut locations = vec![folder.join(target)];
        locations.extend(self.real_folder.map(|folder| folder.join(target)));
        if let Some(top) = self.top
            && !target.starts_with("../")
        {
            locations.push(top.join(target));
        }
        locations
    }

    fn is_missing(&self, file: &Reference) -> bool {
        // Whether a skill that is not installed has the file cannot be known.
        if let Some(other_skill) = other_skills_folder(&file.target)
            && self.lacks(other_skill)
        {
            return false;
        }
        self.lacks(&file.target)
    }

    fn lacks(&self, target: &str) -> bool {
        let locations = self.locations(target);
        // After a link, `..` leads elsewhere on disk than it does on paper. Either will do.
        let exists = |path: &PathBuf| may_exist(path) || may_exist(&tidy(path));
        !locations.is_empty() && !locations.iter().any(exists) && !self.is_in_clone(target)
    }

    /// A skill in a repository may run a script that lies at the top of that.
    fn is_in_clone(&self, target: &str) -> bool {
        if !target.starts_with("scripts/") {
            return false;
        }
        let repo = self.real_folder.and_then(Repo::around);
        repo.is_some_and(|repo| repo.root.join(target).exists())
    }

    fn has_folder_of(&self, file: &Reference) -> bool {
        let locations = self.locations(&file.target);
        locations.first().is_some_and(|path| parent(path).is_dir())
    }
}

/// A file in a folder that cannot be read is not known to be missing.
fn may_exist(path: &Path) -> bool {
    match path.metadata() {
        Ok(_) => true,
        Err(error) => error.kind() == std::io::ErrorKind::PermissionDenied,
    }
}
