//! Everything that Claude Code reads when it starts in a folder.

use super::discovery::{self, Reader};
use super::plugin_skills;
use super::plugins::{self, Marketplace, Plugin};
use super::profile::Profile;
use super::settings::{PLUGINS, Settings};
use crate::env::{Env, real};
use crate::repo::{self, Repo};
use crate::skill::bundled::Bundled;
use crate::skill::candidate::{Candidate, Kind, Root, Scope};
use crate::skill::text::collate;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Setup {
    pub env: Arc<Env>,
    pub repo: Option<Repo>,
    /// In order of precedence.
    pub roots: Vec<Arc<Root>>,
    pub settings: Settings,
    /// Skills root by root, then commands, plugins, synced and bundled skills.
    pub candidates: Vec<Arc<Candidate>>,
    pub plugins: Arc<[Plugin]>,
    pub marketplaces: Arc<[Marketplace]>,
    pub profile: Arc<Profile>,
    /// Files that could not be read.
    pub warnings: Vec<String>,
}

impl Setup {
    pub fn empty(env: Arc<Env>) -> Setup {
        let (settings, plugins, marketplaces) = (
            Settings { layers: Vec::new() },
            Arc::default(),
            Arc::default(),
        );
        Setup {
            env,
            repo: None,
            roots: Vec::new(),
            settings,
            candidates: Vec::new(),
            plugins,
            marketplaces,
            profile: Arc::default(),
            warnings: Vec::new(),
        }
    }

    /// `nested` are the folders below this one that have a `.claude/skills`. The bundled skills are added by `bundle`.
    pub fn load(
        env: Arc<Env>,
        nested: &[PathBuf],
        profile: Arc<Profile>,
        reader: &Reader,
    ) -> Setup {
        let repo = Repo::around(&env.cwd);
        let settings = Settings::load(&env, repo.as_ref());
        let roots = roots(&env, repo.as_ref(), nested);
        let mut warnings = Vec::new();
        let mut found = own(&roots, reader);
        let marketplaces = plugins::marketplaces(&env, &mut warnings);
        let mut plugins = plugins::installed(&env, &settings, &marketplaces, &mut warnings);
        plugins.extend(plugins::in_skills_folder(&env, &mut found));
        found.par_extend(
            plugins
                .par_iter()
                .flat_map_iter(|plugin| plugin_skills::all(plugin, reader)),
        );
        found.extend(discovery::synced(&env.claude_dir, reader));
        let candidates = found.into_iter().map(Arc::new).collect();
        Setup {
            env,
            repo,
            roots,
            settings,
            candidates,
            plugins: plugins.into(),
            marketplaces: marketplaces.into(),
            profile,
            warnings,
        }
    }

    pub fn bundle(&mut self, bundled: Vec<Bundled>) {
        self.candidates
            .retain(|candidate| candidate.bundled.is_none());
        self.candidates.extend(bundled.into_iter().map(|bundled| {
            Arc::new(Candidate {
                name: bundled.name.clone().into(),
                scope: Scope::Bundled,
                bundled: Some(bundled),
                ..Candidate::default()
            })
        }));
    }

    /// Adds a skill or command where discovery would have found it, for a preview.
    pub fn insert(&mut self, new: Arc<Candidate>) {
        let rank = |candidate: &Candidate| {
            self.roots
                .iter()
                .position(|root| Some(&root.dir) == candidate.root.as_ref().map(|root| &root.dir))
        };
        let follows = |other: &Arc<Candidate>| {
            let (by_root, by_name) = (
                rank(other).cmp(&rank(&new)),
                collate(&other.name, &new.name),
            );
            let order = if new.kind == Kind::Skill {
                by_root.then(by_name)
            } else {
                by_name.then(by_root)
            };
            other.root.is_none() || other.kind.cmp(&new.kind).then(order).is_gt()
        };
        let at = self
            .candidates
            .iter()
            .position(follows)
            .unwrap_or(self.candidates.len());
        self.candidates.insert(at, new);
    }

    pub fn plugin(&self, id: &str) -> Option<&Plugin> {
        self.plugins.iter().find(|plugin| plugin.id == id)
    }

    pub fn is_on(&self, plugin: &Plugin) -> bool {
        self.settings
            .decide(&[PLUGINS, &plugin.id])
            .map_or(plugin.on_by_default, |(value, _)| *value == true)
    }

    /// The repository's root, or else the current folder.
    pub fn project(&self) -> &Path {
        self.repo
            .as_ref()
            .map(|repo| repo.root.as_path())
            .filter(|root| *root != self.env.real_home)
            .unwrap_or(&self.env.cwd)
    }

    /// `project`, as a place in the main checkout.
    pub fn main_checkout(&self) -> PathBuf {
        self.repo
            .as_ref()
            .map_or_else(|| self.env.cwd.clone(), |repo| repo.in_main(self.project()))
    }

    /// The root that new skills of this scope go to.
    pub fn root_for(&self, scope: Scope) -> Option<&Arc<Root>> {
        self.roots.iter().find(|root| {
            root.scope == scope
                && (scope == Scope::User || root.project.as_deref() == Some(self.project()))
        })
    }
}

/// The skills and commands of `roots`, in listing order.
pub fn own(roots: &[Arc<Root>], reader: &Reader) -> Vec<Candidate> {
    let holding = |kind: Kind| roots.iter().filter(move |root| root.holds(kind));
    let mut commands: Vec<Candidate> = holding(Kind::Command)
        .flat_map(|root| discovery::commands(root, reader))
        .collect();
    commands.sort_by(|a, b| collate(&a.name, &b.name));
    holding(Kind::Skill)
        .flat_map(|root| discovery::skills(root, reader))
        .chain(commands)
        .collect()
}

fn root_in(folder: &Path, scope: Scope) -> Root {
    let main_checkout =
        Repo::around(folder).map_or_else(|| folder.to_owned(), |repo| repo.in_main(folder));
    Root {
        scope,
        dir: folder.join(".claude"),
        project: Some(folder.to_owned()),
        main_checkout: Some(main_checkout),
        ..Root::default()
    }
}

/// The project roots for a start in `cwd`, nearest first.
pub fn project_roots(env: &Env, cwd: &Path, repo: Option<&Repo>) -> Vec<Root> {
    let mut roots: Vec<Root> = repo::upward(env, cwd, repo)
        .map(|folder| root_in(folder, Scope::Project))
        .collect();
    if let Some(repo) = repo.filter(|repo| repo.is_worktree()) {
        let lacks = |kind: &Kind| !repo.root.join(".claude").join(kind.folder()).is_dir();
        let lacking: Vec<Kind> = [Kind::Skill, Kind::Command]
            .into_iter()
            .filter(lacks)
            .collect();
        roots.extend(lacking.first().map(|kind| Root {
            only: (lacking.len() == 1).then_some(*kind),
            ..root_in(&repo.main, Scope::Project)
        }));
    }
    roots
}

fn roots(env: &Env, repo: Option<&Repo>, nested: &[PathBuf]) -> Vec<Arc<Root>> {
    let plain = |scope: Scope, dir: PathBuf| Root {
        scope,
        dir,
        ..Root::default()
    };
    let mut roots = vec![
        plain(Scope::Managed, env.managed_dir.join(".claude")),
        plain(Scope::User, env.claude_dir.clone()),
    ];
    roots.extend(project_roots(env, &env.cwd, repo));
    roots.extend(
        env.add_dirs
            .iter()
            .map(|folder| root_in(folder, Scope::Added)),
    );
    roots.extend(nested.iter().map(|folder| {
        Root {
            nested: folder
                .strip_prefix(&env.cwd)
                .ok()
                .map(|way| way.to_string_lossy().replace('\\', "/")),
            only: Some(Kind::Skill),
            ..root_in(folder, Scope::Project)
        }
    }));
    let mut seen = std::collections::HashSet::new();
    roots
        .into_iter()
        .filter(|root| seen.insert(real(&root.dir)))
        .map(Arc::new)
        .collect()
}
