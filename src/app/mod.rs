//! Goes to the disk: loads `Inputs`, watches, runs jobs, and applies a `Change`.

pub mod catalog;
pub mod changes;
pub mod demo;
mod drift;
pub mod editor;
pub mod jobs;
pub mod ledger;
pub mod lookup;
pub mod pack;
mod survey;
pub mod updates;
pub mod watch;
pub mod worker;

use crate::agent::claude::discovery::Reader;
use crate::agent::claude::facts::FACTS;
use crate::agent::claude::profile::Profile;
use crate::agent::claude::settings::Settings;
use crate::agent::claude::setup::{self, Setup};
use crate::agent::claude::{nested, recorded_listing};
use crate::change::{Writer, archive};
use crate::config::Config;
use crate::disk::{self, Stamp, View};
use crate::env::Env;
use crate::repo::Repo;
use crate::shelf::Shelf;
use crate::shelf::inputs::Inputs;
use crate::shelf::survey::Survey;
use crate::skill::candidate::{Candidate, Kind, Root, Scope};
use crate::skill::identity::Identity;
use crate::source::installs::InstallLock;
use crate::store::Db;
use crate::store::decisions::{self, Topic};
use crate::store::schema::DECISIONS;
use crate::time::Time;
use crate::usage::history::History;
use crate::usage::scan::Folder;
use anyhow::Result;
use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

pub struct App {
    pub env: Arc<Env>,
    pub inputs: Inputs,
    /// What could not be read in the last load.
    pub warnings: Vec<String>,
    /// More source folders to compare the shelf with.
    pub sources: Vec<PathBuf>,
    /// Agents to survey although they were not found.
    pub agents: Vec<String>,
    reader: Arc<Reader>,
    nested: Vec<PathBuf>,
    /// The roots of the other projects in the history. Their `.claude` folders need not exist.
    pub other_roots: Vec<Arc<Root>>,
    profile_stamp: Option<Stamp>,
    /// The last survey, from which the next one takes what has not changed.
    last_survey: Option<Arc<Survey>>,
}

impl App {
    /// Loads the skills and settings. Usage and the survey come when they are asked for.
    pub fn open(env: Env) -> Result<App> {
        let mut app = App::begin(env, Arc::default())?;
        app.load();
        Ok(app)
    }

    /// The same home, as if started in another project.
    pub fn elsewhere(&self, project: PathBuf) -> Result<App> {
        let mut app = App::begin(
            Env {
                cwd: project,
                add_dirs: Vec::new(),
                ..Env::clone(&self.env)
            },
            self.reader.clone(),
        )?;
        app.inputs.history = self.inputs.history.clone();
        app.load();
        Ok(app)
    }

    /// Like `open`, with the project roots below the current folder, which can take a moment to find.
    /// `meanwhile` runs beside the load, and is given the transcript folders.
    pub fn open_fully<T>(env: Env, meanwhile: impl FnOnce(&[Folder]) -> T) -> Result<(App, T)> {
        let mut app = App::unloaded(env)?;
        let folders = app.transcript_folders();
        let result = std::thread::scope(|threads| {
            threads.spawn(|| {
                app.nested = nested::search(&app.env.cwd);
                app.load();
            });
            meanwhile(&folders)
        });
        Ok((app, result))
    }

    /// No skills yet, but enough to know the transcript folders, so that usage can be read beside the load.
    pub fn unloaded(env: Env) -> Result<App> {
        let mut app = App::begin(env, Arc::default())?;
        app.inputs.setup.settings = Settings::load(&app.env, Repo::around(&app.env.cwd).as_ref());
        app.load_profile();
        Ok(app)
    }

    fn begin(env: Env, reader: Arc<Reader>) -> Result<App> {
        let env = Arc::new(env);
        let inputs = Inputs {
            config: Arc::new(Config::load(&env)?),
            setup: Setup::empty(env.clone()),
            now: env.now(),
            history: Arc::default(),
            elsewhere: Arc::default(),
            archive: Arc::default(),
            keeps: Arc::default(),
            changed: None,
            install_dates: Arc::default(),
        };
        Ok(App {
            env,
            inputs,
            warnings: Vec::new(),
            sources: Vec::new(),
            agents: Vec::new(),
            reader,
            nested: Vec::new(),
            other_roots: Vec::new(),
            profile_stamp: None,
            last_survey: None,
        })
    }

    pub fn shelf(&self) -> Shelf {
        Shelf::build(Inputs {
            now: self.env.now(),
            ..self.inputs.clone()
        })
    }

    /// Reads again whatever has changed. A config that has become unreadable leaves the last one in force.
    pub fn reload(&mut self) {
        let failure = Config::load(&self.env)
            .map(|config| self.inputs.config = Arc::new(config))
            .err();
        self.load();
        self.warnings
            .extend(failure.map(|error| format!("{error:#}")));
    }

    pub fn set_nested(&mut self, nested: Vec<PathBuf>) {
        self.nested = nested;
    }

    fn load_profile(&mut self) {
        let (file, setup) = (&self.env.claude_json, &mut self.inputs.setup);
        let stamp = Stamp::of(file);
        if stamp != self.profile_stamp {
            match Profile::load(file) {
                Ok(loaded) => (setup.profile, self.profile_stamp) = (Arc::new(loaded), stamp),
                Err(error) => self
                    .warnings
                    .push(format!("cannot read {}: {error}", self.env.show(file))),
            }
        }
    }

    fn load(&mut self) {
        let env = self.env.clone();
        self.warnings.clear();
        self.load_profile();
        let setup = Setup::load(
            env.clone(),
            &self.nested,
            self.inputs.setup.profile.clone(),
            &self.reader,
        );
        self.warnings.extend(setup.warnings.iter().cloned());
        self.warnings
            .extend(setup.settings.layers.iter().filter_map(|layer| {
                Some(format!(
                    "{}: {}. {}.",
                    env.show(&layer.path),
                    layer.invalid.as_ref()?.cause,
                    layer.consequence()
                ))
            }));
        let own = setup.roots.iter().filter(|root| root.scope.is_own());
        self.inputs.archive = own
            .flat_map(|root| archive::read(root, &self.reader))
            .collect();
        let folders = setup
            .roots
            .iter()
            .flat_map(|root| [Kind::Skill, Kind::Command].map(|kind| root.dir.join(kind.folder())));
        let files = setup
            .settings
            .layers
            .iter()
            .map(|layer| layer.path.clone())
            .chain([env
                .claude_dir
                .join("plugins")
                .join("installed_plugins.json")]);
        self.inputs.changed = folders
            .chain(files)
            .filter_map(|path| disk::modified(&path))
            .max();
        // `check` tells of a lock that cannot be read.
        let locked = InstallLock::load(&env, Scope::User, setup.project())
            .into_iter()
            .flat_map(|lock| lock.entries);
        self.inputs.install_dates = Arc::new(
            locked
                .filter_map(|entry| Some((entry.name(), entry.installed()?)))
                .collect(),
        );
        self.inputs.setup = setup;
        if let Err(error) = self.load_decisions() {
            self.warnings.push(format!("{error:#}"));
        }
        self.set_history(self.inputs.history.clone());
    }

    /// What Claude Code would load from `view`, found by the code that loads the shelf.
    fn discover_over(&self, view: View) -> Setup {
        let before = &self.inputs.setup;
        let reader = self.reader.over(view);
        let mut setup = Setup::load(
            self.env.clone(),
            &self.nested,
            before.profile.clone(),
            &reader,
        );
        // No change to the disk alters what ships inside Claude Code.
        let bundled = before
            .candidates
            .iter()
            .filter_map(|candidate| candidate.bundled.clone());
        setup.bundle(bundled.collect());
        setup
    }

    fn load_decisions(&mut self) -> Result<()> {
        let mut db = self.decisions()?;
        self.inputs.keeps = Arc::new(
            decisions::all::<bool>(&mut db, Topic::Keep)?
                .into_keys()
                .collect(),
        );
        let unfinished = Writer::unfinished(&self.env, &mut db)?;
        let warning = |entry: &crate::change::journal::JournalEntry| {
            format!(
                "the change \"{}\" was cut short; the next change rolls it back first",
                entry.summary
            )
        };
        self.warnings
            .extend(unfinished.iter().map(warning).chain(db.notices));
        Ok(())
    }

    /// The user's decisions, for reading. It creates nothing.
    pub fn decisions(&self) -> Result<Db> {
        if !self.env.data_dir.join(DECISIONS.file).exists() {
            return Db::in_memory(&self.env, &DECISIONS);
        }
        match Db::open(&self.env, &DECISIONS) {
            Ok(db) => Ok(db),
            Err(error) => {
                let mut db = Db::in_memory(&self.env, &DECISIONS)?;
                db.notices.push(format!("{error:#}"));
                Ok(db)
            }
        }
    }

    /// Takes in the usage, and what follows from it: the other projects, and the bundled skills of a newer release.
    pub fn set_history(&mut self, history: Arc<History>) {
        let setup = &mut self.inputs.setup;
        let mut seen: HashSet<PathBuf> = setup.roots.iter().map(|root| root.dir.clone()).collect();
        let folders = history
            .places
            .iter()
            .filter(|place| place.exists)
            .flat_map(|place| [&place.folder, &place.cwd])
            .collect::<indexmap::IndexSet<_>>();
        let roots = folders
            .into_iter()
            .filter(|folder| folder.is_dir())
            .flat_map(|folder| {
                setup::project_roots(&self.env, folder, Repo::around(folder).as_ref())
            });
        self.other_roots = roots
            .filter(|root| seen.insert(root.dir.clone()))
            .map(Arc::new)
            .collect();
        let roots: Vec<Arc<Root>> = self
            .other_roots
            .iter()
            .filter(|root| root.dir.is_dir())
            .cloned()
            .collect();
        // A worktree's copy of a skill is the same skill.
        let mut known: HashSet<Identity> = setup
            .candidates
            .iter()
            .filter(|candidate| candidate.main_checkout().is_some())
            .map(|candidate| Identity::of(candidate))
            .collect();
        self.inputs.elsewhere = setup::own(&roots, &self.reader)
            .into_iter()
            .filter(|other| known.insert(Identity::of(other)))
            .map(Arc::new)
            .collect();

        let on_disk = setup
            .candidates
            .iter()
            .chain(self.inputs.elsewhere.iter())
            .chain(self.inputs.archive.iter().map(|item| &item.candidate));
        let own: HashSet<&str> = on_disk
            .filter(|candidate| candidate.scope != Scope::Bundled && !candidate.hidden_from_model())
            .map(|candidate| candidate.name.as_str())
            .collect();
        let bundled = recorded_listing::learn(history.listings_after(&FACTS.version), &|name| {
            own.contains(name)
        });
        setup.bundle(bundled);
        self.inputs.history = history;
    }

    /// The skills that the ledger has not seen yet, each with the earliest moment at which it is known to be there.
    pub fn unsighted(&self) -> Vec<(String, Time)> {
        let sighting = |candidate: &Arc<Candidate>| {
            (
                Identity::of(candidate).to_string(),
                candidate.born.unwrap_or(self.env.now()).min(self.env.now()),
            )
        };
        self.inputs
            .setup
            .candidates
            .iter()
            .map(sighting)
            .filter(|(skill, _)| !self.inputs.history.sightings.contains_key(skill))
            .collect()
    }

    /// The projects in the history that are still there, the latest first, each with its number of sessions.
    pub fn projects(history: &History) -> Vec<(PathBuf, usize, Time)> {
        let mut projects: BTreeMap<&PathBuf, (usize, Time)> = BTreeMap::new();
        for session in history
            .sessions
            .iter()
            .filter(|session| history.places[session.place].exists)
        {
            let (sessions, last) = projects
                .entry(&history.places[session.place].project)
                .or_default();
            (*sessions, *last) = (*sessions + 1, session.last.max(*last));
        }
        let mut projects: Vec<_> = projects
            .into_iter()
            .map(|(folder, (sessions, last))| (folder.clone(), sessions, last))
            .collect();
        projects.sort_by_key(|(_, _, last)| std::cmp::Reverse(*last));
        projects
    }
}
