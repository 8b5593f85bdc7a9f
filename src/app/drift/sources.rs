//! Compares the shelf with a source folder, such as the repository that the user writes skills in.

use super::contents_of;
use crate::agent::claude::plugins::{self, Plugin};
use crate::app::App;
use crate::env::{leaf, real};
use crate::shelf::survey::{Analyses, Drift};
use crate::skill::candidate::{Candidate, Kind};
use crate::skill::key::SkillKey;
use crate::skill::name::SkillName;
use crate::source::bundle::Bundle;
use crate::source::{git, repository};
use indexmap::IndexSet;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

/// How many folders deep a source is searched for skills.
const SOURCE_DEPTH: usize = 6;

pub fn compare(app: &App, analyses: &Analyses, folder: &Path) -> Vec<Drift> {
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
        let mut copies: Vec<&Candidate> = Vec::new();
        for name in possible_names(&original, &source, &known_plugins) {
            if let Some(skills) = on_shelf.get(name.as_str()) {
                copies.extend(skills);
            }
        }
        let name = leaf(&original);
        if copies.is_empty() && !is_archived(app, &name) {
            not_installed.insert(name);
        }
        for copy in copies {
            let bundle = Bundle::for_copy(&original, ignored.get(&original));
            if let Some(drift) = difference(copy, &bundle, analyses) {
                drifts.push(drift);
            }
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
        if let Some(name) = entry["name"].as_str() {
            names.insert(name.to_owned());
        }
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

fn is_archived(app: &App, name: &str) -> bool {
    let archive = &app.inputs.archive;
    archive.iter().any(|item| item.candidate.name == name)
}

fn difference(copy: &Candidate, original: &Bundle, analyses: &Analyses) -> Option<Drift> {
    // A copy may well have what git ignores in the source, and a link to the source does.
    let on_shelf = contents_of(copy, analyses)?.without(original.withheld_paths());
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
