//! Follows the disk. An event is only a hint to read again, and the watches are renewed after each read.

use super::App;
use crate::disk::Stamp;
use crate::env::{parent, real};
use crate::skill::candidate::Kind;
use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stale {
    Files,
    Usage,
}

/// Files and trees that matter. They need not exist.
type Interests = BTreeSet<(PathBuf, Stale)>;

pub struct Watcher {
    inner: Option<RecommendedWatcher>,
    interests: Arc<Mutex<Interests>>,
    /// Whether each watch is recursive, and which folder it was set on: a watch dies with its folder.
    watched: BTreeMap<PathBuf, (bool, i64)>,
    /// False if the system refused a watch, so that only polling sees those changes.
    pub complete: bool,
}

impl Watcher {
    pub fn new(tell: impl Fn(Stale) + Send + 'static) -> Watcher {
        let interests: Arc<Mutex<Interests>> = Arc::default();
        let known = interests.clone();
        let handler = move |event: notify::Result<notify::Event>| {
            let paths = event
                .ok()
                .filter(|event| !event.need_rescan())
                .map(|event| event.paths);
            let touches = |interest: &Path| {
                paths.as_ref().is_none_or(|paths| {
                    paths
                        .iter()
                        .any(|path| path.starts_with(interest) || interest.starts_with(path))
                })
            };
            let known = known.lock().unwrap_or_else(PoisonError::into_inner);
            known
                .iter()
                .filter(|(interest, _)| touches(interest))
                .map(|(_, stale)| *stale)
                .collect::<BTreeSet<_>>()
                .into_iter()
                .for_each(&tell);
        };
        // Without the mask, reading a file is an event too, and reading on each event never ends.
        let config = notify::Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(false);
        Watcher {
            inner: RecommendedWatcher::new(handler, config).ok(),
            interests,
            watched: BTreeMap::new(),
            complete: false,
        }
    }

    /// Returns whether a watch was added, in which case something may have been missed just before.
    pub fn follow(&mut self, app: &App) -> bool {
        let Some(inner) = &mut self.inner else {
            return false;
        };
        // A link matters both where it lies and where it leads.
        let spellings = |(path, stale): (PathBuf, Stale)| {
            [
                (
                    real(parent(&path)).join(path.file_name().unwrap_or_default()),
                    stale,
                ),
                (real(&path), stale),
            ]
        };
        let interests: Interests = interests(app).into_iter().flat_map(spellings).collect();
        let trees: BTreeSet<&Path> = interests
            .iter()
            .map(|(path, _)| path.as_path())
            .filter(|path| path.is_dir() && !path.is_symlink())
            .collect();
        // A watch on a file dies at the first save by rename, and a missing folder cannot have one. So the folder above is watched.
        let above = interests
            .iter()
            .filter_map(|(path, _)| path.ancestors().skip(1).find(|folder| folder.is_dir()));
        let wanted = above.chain(trees.iter().copied()).filter(|folder| {
            !folder
                .ancestors()
                .skip(1)
                .any(|outer| trees.contains(outer))
        });
        let wanted: BTreeMap<PathBuf, (bool, i64)> = wanted
            .filter_map(|folder| {
                Some((
                    folder.to_owned(),
                    (trees.contains(folder), Stamp::of(folder)?.identity),
                ))
            })
            .collect();
        *self
            .interests
            .lock()
            .unwrap_or_else(PoisonError::into_inner) = interests.clone();
        let alive: BTreeSet<PathBuf> = inner
            .watched_paths()
            .into_iter()
            .flatten()
            .map(|watched| watched.path)
            .collect();
        self.watched.retain(|folder, how| {
            let stays = wanted.get(folder) == Some(how) && alive.contains(folder);
            if !stays {
                drop(inner.unwatch(folder));
            }
            stays
        });
        let before = self.watched.len();
        for (folder, how) in &wanted {
            let mode = if how.0 {
                RecursiveMode::Recursive
            } else {
                RecursiveMode::NonRecursive
            };
            if !self.watched.contains_key(folder) && inner.watch(folder, mode).is_ok() {
                self.watched.insert(folder.clone(), *how);
            }
        }
        self.complete = self.watched.len() == wanted.len();
        self.watched.len() > before
    }
}

fn interests(app: &App) -> Vec<(PathBuf, Stale)> {
    let (env, setup) = (&app.env, &app.inputs.setup);
    let plugins = env.claude_dir.join("plugins");
    let mut paths = vec![
        env.claude_json.clone(),
        env.config_file.clone(),
        env.managed_dir.join("managed-settings.d"),
        setup.project().join("skills-lock.json"),
    ];
    paths.extend(
        ["installed_plugins.json", "known_marketplaces.json"].map(|file| plugins.join(file)),
    );
    paths.extend(setup.settings.layers.iter().map(|layer| layer.path.clone()));
    paths.extend(setup.roots.iter().flat_map(|root| {
        [
            "skills",
            "commands",
            "skills.disabled",
            "commands.disabled",
            "agents",
        ]
        .map(|name| root.dir.join(name))
    }));
    paths.extend(
        setup
            .plugins
            .iter()
            .filter(|plugin| setup.is_on(plugin))
            .flat_map(|plugin| {
                [Kind::Skill, Kind::Command].map(|kind| plugin.root.join(kind.folder()))
            }),
    );
    paths.extend(
        app.last_survey
            .iter()
            .flat_map(|survey| &survey.referrers)
            .map(|(referrer, _)| referrer.path.clone()),
    );
    for candidate in &setup.candidates {
        let Some((link, target)) = candidate.link_at.as_ref().zip(candidate.link.as_ref()) else {
            continue;
        };
        let target = crate::env::tidy(&real(parent(link)).join(target));
        // Links mostly lead into one shared folder, and some systems allow only a few watches.
        paths.push(if parent(&target).ends_with("skills") {
            parent(&target).to_owned()
        } else {
            target
        });
    }
    paths
        .into_iter()
        .map(|path| (path, Stale::Files))
        .chain(
            app.transcript_folders()
                .into_iter()
                .map(|folder| (folder.path, Stale::Usage)),
        )
        .collect()
}
