//! Compares the shelf with its marketplaces, source folders and locks.

use super::App;
use crate::agent::claude::facts::is_newer;
use crate::agent::claude::plugin_skills;
use crate::agent::claude::plugins::{self, Plugin};
use crate::env::{leaf, parent, real};
use crate::shelf::survey::{Drift, Survey};
use crate::skill::candidate::{Candidate, Kind, SKILL_FILE, Scope};
use crate::skill::key::SkillKey;
use crate::skill::name::SkillName;
use crate::source::bundle::{Bundle, Contents};
use crate::source::installs::InstallLock;
use crate::source::repository;
use indexmap::IndexSet;
use rayon::prelude::*;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

const SOURCE_DEPTH: usize = 6;

pub fn find(app: &App, survey: &Survey) -> Vec<Drift> {
    let setup = &app.inputs.setup;
    let plugins = setup
        .plugins
        .iter()
        .filter(|plugin| plugin.fault.is_none() && setup.is_on(plugin))
        .filter_map(|plugin| behind(app, plugin));
    let sources = app
        .inputs
        .config
        .check
        .sources
        .iter()
        .chain(&app.sources)
        .flat_map(|folder| against_source(app, survey, folder));
    plugins
        .chain(sources)
        .chain(
            [Scope::Project, Scope::User]
                .into_iter()
                .flat_map(|scope| against_lock(app, survey, scope)),
        )
        .collect()
}

fn contents(survey: &Survey, candidate: &Candidate) -> Option<Contents> {
    survey
        .analyses
        .get(&SkillKey::of(candidate))?
        .bundle
        .contents()
        .ok()
}

fn behind(app: &App, plugin: &Plugin) -> Option<Drift> {
    let setup = &app.inputs.setup;
    let (market, copy) = setup
        .marketplaces
        .iter()
        .find_map(|market| Some((market, market.copy_of(&plugin.id)?)))?;
    if copy.fault.is_some() || real(&copy.root) == real(&plugin.root) {
        return None;
    }
    let has = |name: &SkillName| {
        setup
            .candidates
            .iter()
            .any(|own| own.name == *name && own.plugin.as_ref() == Some(&plugin.id))
    };
    let lacks: Vec<String> = plugin_skills::all(&copy, &app.reader)
        .into_iter()
        .map(|skill| skill.name)
        .filter(|name| !has(name))
        .map(|name| name.to_string())
        .collect();
    let [installed, offered] = [plugin, &copy].map(|side| side.version.clone().unwrap_or_default());
    let is_behind =
        is_newer(&offered, &installed) || (!lacks.is_empty() && !is_newer(&installed, &offered));
    is_behind.then(|| Drift::Behind {
        id: plugin.id.clone(),
        copy: Box::new(copy),
        lacks,
        updated: market.updated,
    })
}

fn against_source(app: &App, survey: &Survey, folder: &Path) -> Vec<Drift> {
    if !folder.is_dir() {
        return vec![Drift::Unreadable {
            file: Some(folder.to_owned()),
            error: "this source is not a folder".to_owned(),
        }];
    }
    let (setup, source) = (&app.inputs.setup, real(folder));
    let listed: Vec<String> = plugins::marketplace_entries(&source)
        .into_iter()
        .flatten()
        .filter_map(|entry| Some(entry["name"].as_str()?.to_owned()))
        .collect();
    let mut by_name: HashMap<&str, Vec<&Arc<Candidate>>> = HashMap::new();
    for own in setup
        .candidates
        .iter()
        .filter(|own| own.kind == Kind::Skill && own.doc.is_some())
    {
        by_name.entry(&own.name).or_default().push(own);
    }
    let (mut found, mut absent) = (Vec::new(), Vec::new());
    for theirs in repository::skill_folders(&source, SOURCE_DEPTH) {
        let name = leaf(&theirs);
        let holder = theirs
            .ancestors()
            .take_while(|above| above.starts_with(&source))
            .find(|above| plugins::manifest_path(above).is_file());
        let prefixes = holder.map_or_else(
            || {
                listed
                    .iter()
                    .chain(setup.plugins.iter().map(|plugin| &plugin.name))
                    .cloned()
                    .collect::<IndexSet<_>>()
            },
            |root| [Plugin::open(leaf(root), root.to_owned(), Default::default()).name].into(),
        );
        let names = prefixes
            .iter()
            .map(|prefix| format!("{prefix}:{name}"))
            .chain([name.clone()]);
        let namesakes: Vec<&Arc<Candidate>> = names
            .filter_map(|name| by_name.get(name.as_str()))
            .flatten()
            .copied()
            .collect();
        if namesakes.is_empty()
            && app
                .inputs
                .archive
                .iter()
                .all(|item| item.candidate.name != name)
        {
            absent.push(name);
        }
        for own in namesakes {
            let diff = contents(survey, own)
                .zip(Bundle::read(&theirs).contents().ok())
                .map(|(own, theirs)| own.diff(&theirs));
            found.extend(
                diff.filter(|diff| !diff.is_empty())
                    .map(|diff| Drift::Differs {
                        key: SkillKey::of(own),
                        source: theirs.clone(),
                        diff,
                    }),
            );
        }
    }
    absent.sort();
    absent.dedup();
    found.extend((!absent.is_empty()).then(|| Drift::NotInstalled {
        source: folder.to_owned(),
        names: absent,
    }));
    found
}

fn against_lock(app: &App, survey: &Survey, scope: Scope) -> Vec<Drift> {
    let setup = &app.inputs.setup;
    let Some(root) = setup.root_for(scope) else {
        return Vec::new();
    };
    let lock = match InstallLock::load(&app.env, scope, setup.project()) {
        Ok(lock) => Arc::new(lock),
        Err(error) => {
            return vec![Drift::Unreadable {
                file: Some(InstallLock::file(&app.env, scope, setup.project())),
                error: format!("{error:#}"),
            }];
        }
    };
    let shared = if scope == Scope::User {
        &app.env.home
    } else {
        parent(&root.dir)
    }
    .join(".agents")
    .join("skills");
    let is_here = |candidate: &&Arc<Candidate>| {
        candidate.kind == Kind::Skill && candidate.root.as_ref() == Some(root)
    };
    let installed: HashMap<&str, &Arc<Candidate>> = setup
        .candidates
        .iter()
        .filter(is_here)
        .map(|own| (own.name.as_str(), own))
        .collect();
    let archive = &app.inputs.archive;
    let drift = |entry: &crate::source::installs::LockEntry| {
        let name = entry.name();
        let Some(own) = installed.get(name.as_str()).filter(|own| own.doc.is_some()) else {
            let is_around = shared.join(&name).join(SKILL_FILE).exists()
                || archive
                    .iter()
                    .any(|item| item.candidate.name == name && is_here(&&item.candidate));
            return (!is_around).then(|| Drift::Orphan {
                lock: lock.clone(),
                entry: entry.clone(),
                scope,
            });
        };
        let hash = entry.hash().filter(|_| scope == Scope::Project)?;
        (!contents(survey, own)?.matches(hash, None)).then(|| Drift::Edited {
            key: SkillKey::of(own),
            lock: lock.file.clone(),
        })
    };
    lock.entries.par_iter().filter_map(drift).collect()
}
