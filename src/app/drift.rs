//! Finds where the shelf has parted from its marketplaces, source folders and locks.

use super::App;
use crate::agent::claude::facts::is_newer;
use crate::agent::claude::plugin_skills;
use crate::agent::claude::plugins::{self, Plugin};
use crate::env::{leaf, parent, real};
use crate::shelf::survey::{Analyses, Drift};
use crate::skill::candidate::{Candidate, Kind, Root, SKILL_FILE, Scope};
use crate::skill::identity::SkillKey;
use crate::skill::name::SkillName;
use crate::source::bundle::{Bundle, Contents};
use crate::source::installs::{InstallLock, LockEntry};
use crate::source::{git, repository};
use indexmap::IndexSet;
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

pub fn find(app: &App, analyses: &Analyses) -> Vec<Drift> {
    let mut drifts = behind_marketplace(app);
    for folder in app.inputs.config.check.sources.iter().chain(&app.sources) {
        drifts.extend(compare_with_source(app, analyses, folder));
    }
    for (root, folder) in app.roots_with_locks() {
        drifts.extend(compare_with_lock(app, analyses, root, folder));
    }
    drifts
}

/// The files of a skill on the shelf, if they can all be read.
fn contents_of(skill: &Candidate, analyses: &Analyses) -> Option<Contents> {
    let analysis = analyses.get(&SkillKey::of(skill))?;
    analysis.bundle.contents_without_dependencies()
}

/// `folder` is where the installer would have run to fill `root`.
fn compare_with_lock(
    app: &App,
    analyses: &Analyses,
    root: &Arc<Root>,
    folder: &Path,
) -> Vec<Drift> {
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

fn behind_marketplace(app: &App) -> Vec<Drift> {
    let setup = &app.inputs.setup;
    setup
        .plugins
        .iter()
        .filter(|plugin| plugin.fault.is_none() && setup.is_on(plugin))
        .filter_map(|plugin| compare_with_marketplace(app, plugin))
        .collect()
}

/// A plugin is behind if the marketplace has a newer version. Authors often forget to raise the
/// version, so more skills count too, unless the installed version is the newer one.
fn compare_with_marketplace(app: &App, installed: &Plugin) -> Option<Drift> {
    let mut marketplaces = app.inputs.setup.marketplaces.iter();
    let (marketplace, offered) =
        marketplaces.find_map(|market| Some((market, market.copy_of(&installed.id)?)))?;
    if offered.fault.is_some() || real(&offered.root) == real(&installed.root) {
        return None;
    }
    let lacks = lacking_skills(app, installed, &offered);
    let installed_version = installed.version.as_deref().unwrap_or_default();
    let offered_version = offered.version.as_deref().unwrap_or_default();
    let is_behind = is_newer(offered_version, installed_version)
        || (!lacks.is_empty() && !is_newer(installed_version, offered_version));
    if !is_behind {
        return None;
    }
    Some(Drift::Behind {
        id: installed.id.clone(),
        copy: Box::new(offered),
        lacks,
        updated: marketplace.updated,
    })
}

/// The names of the skills that only the offered copy has.
fn lacking_skills(app: &App, installed: &Plugin, offered: &Plugin) -> Vec<String> {
    let candidates = app.inputs.setup.candidates.iter();
    let own = candidates.filter(|candidate| candidate.plugin.as_ref() == Some(&installed.id));
    let present: HashSet<&str> = own.map(|candidate| candidate.name.as_str()).collect();
    let offered = plugin_skills::all(offered, &app.reader).into_iter();
    let names = offered.map(|skill| skill.name.to_string());
    names
        .filter(|name| !present.contains(name.as_str()))
        .collect()
}

/// How many folders deep a source is searched for skills.
const SOURCE_DEPTH: usize = 6;

fn compare_with_source(app: &App, analyses: &Analyses, folder: &Path) -> Vec<Drift> {
    if !folder.is_dir() {
        return vec![Drift::Unreadable {
            file: Some(folder.to_owned()),
            error: "this source is not a folder".to_owned(),
        }];
    }
    let source = real(folder);
    let known_plugins = known_plugin_names(app, &source);
    let on_shelf = skills_by_name(app);

    let mut drifts = Vec::new();
    let mut not_installed = BTreeSet::new();
    let originals = repository::skill_folders(&source, SOURCE_DEPTH);
    let ignored = git::ignored_within(&app.env, &originals);
    for original in originals {
        let names = possible_names(&original, &source, &known_plugins);
        let namesakes = names.iter().filter_map(|name| on_shelf.get(name.as_str()));
        let copies: Vec<&Candidate> = namesakes.flatten().copied().collect();
        let name = leaf(&original);
        let mut archived = app.inputs.archive.iter();
        if copies.is_empty() && !archived.any(|item| item.candidate.name == name) {
            not_installed.insert(name);
        }
        for copy in copies {
            let bundle = Bundle::for_copy(&original, ignored.get(&original));
            drifts.extend(difference(copy, &bundle, analyses));
        }
    }
    if !not_installed.is_empty() {
        drifts.push(Drift::NotInstalled {
            source: folder.to_owned(),
            names: not_installed.into_iter().collect(),
        });
    }
    drifts
}

/// The plugins that the source lists as a marketplace, and those that are installed.
fn known_plugin_names(app: &App, source: &Path) -> IndexSet<String> {
    let mut names = IndexSet::new();
    for entry in plugins::marketplace_entries(source).unwrap_or_default() {
        names.extend(entry["name"].as_str().map(str::to_owned));
    }
    for plugin in app.inputs.setup.plugins.iter() {
        names.insert(plugin.name.clone());
    }
    names
}

fn skills_by_name(app: &App) -> HashMap<&str, Vec<&Candidate>> {
    let mut by_name: HashMap<&str, Vec<&Candidate>> = HashMap::new();
    for skill in app.inputs.setup.candidates.iter() {
        if skill.kind == Kind::Skill && skill.doc.is_some() {
            by_name.entry(&skill.name).or_default().push(skill);
        }
    }
    by_name
}

/// The names that the skill in the folder `original` may have on the shelf.
///
/// Below the manifest of the plugin `kit`, the folder `pdf` is `kit:pdf` or `pdf`. With no manifest
/// above it, any known plugin may be the one that ships it.
fn possible_names(
    original: &Path,
    source: &Path,
    known_plugins: &IndexSet<String>,
) -> Vec<SkillName> {
    let short = leaf(original);
    let plugin_root = original
        .ancestors()
        .take_while(|folder| folder.starts_with(source))
        .find(|folder| plugins::manifest_path(folder).is_file());
    let mut names = Vec::new();
    if let Some(root) = plugin_root {
        let plugin = Plugin::open(leaf(root), root.to_owned(), Default::default());
        names.push(SkillName::prefixed(&plugin.name, &short));
    } else {
        for plugin in known_plugins {
            names.push(SkillName::prefixed(plugin, &short));
        }
    }
    names.push(short.into());
    names
}

fn difference(copy: &Candidate, original: &Bundle, analyses: &Analyses) -> Option<Drift> {
    // A copy may well have what git ignores in the source, and a link to the source does.
    let on_shelf = contents_of(copy, analyses)?.without(&original.withheld);
    let in_source = original.contents_without_dependencies()?;
    let diff = on_shelf.diff(&in_source);
    if diff.is_empty() {
        return None;
    }
    Some(Drift::Differs {
        key: SkillKey::of(copy),
        source: original.folder.clone(),
        diff,
    })
}

impl App {
    /// The roots that a lock may describe, each with the folder that the installer would have run
    /// in: the user's, and the project's from the current folder up to the top of the repository.
    pub fn roots_with_locks(&self) -> impl Iterator<Item = (&Arc<Root>, &Path)> {
        let setup = &self.inputs.setup;
        let user = setup
            .root_for(Scope::User)
            .map(|root| (root, self.env.home.as_path()));
        let project = setup.roots.iter().filter_map(|root| {
            let folder = root.project.as_deref()?;
            let is_on_the_way =
                folder.starts_with(setup.project()) && self.env.cwd.starts_with(folder);
            (root.scope == Scope::Project && is_on_the_way).then_some((root, folder))
        });
        user.into_iter().chain(project)
    }

    /// The project's locks. `check` tells of one that cannot be read, and `install` refuses it.
    pub fn project_locks(&self) -> Vec<InstallLock> {
        self.roots_with_locks()
            .filter(|(root, _)| root.scope == Scope::Project)
            .filter_map(|(_, folder)| InstallLock::load(&self.env, Scope::Project, folder).ok())
            .collect()
    }
}
