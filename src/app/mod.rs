//! Goes to the disk: loads `Inputs`, watches, runs jobs, and applies a `Change`.
//!
//! The rules below this layer return values. Here they are worded once, for the commands and the
//! screen alike.

pub mod cache;
pub mod demo;
mod drift;
mod history;
pub mod inventories;
pub mod ledger;
mod load;
pub mod origins;
mod read_from;
mod record;
pub mod survey;

use crate::agent::AgentId;
use crate::agent::claude::discovery::Reader;
use crate::agent::claude::settings::Settings;
use crate::agent::claude::{CLAUDE, roots};
use crate::agent::setup::Setup;
use crate::config::Config;
use crate::disk::Stamp;
use crate::env::Env;
use crate::repo::Repo;
use crate::shelf::survey::Survey;
use crate::shelf::{Inputs, Shelf};
use crate::skill::candidate::Root;
use crate::usage::scan::Folder;
use anyhow::Result;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

/// One home, seen from one project: what was read of it, and what it takes to read it again.
#[derive(Clone)]
pub struct App {
    pub env: Arc<Env>,
    /// Claude Code's, whichever agent is shown.
    pub inputs: Inputs,
    /// Whose shelf is shown and changed.
    agent: AgentId,
    /// Set if that is not Claude Code.
    shown: Option<inventories::Shown>,
    /// What could not be read in the last load.
    pub warnings: Vec<String>,
    /// More source folders to compare the shelf with.
    pub sources: Vec<PathBuf>,
    /// Agents to survey although they were not found.
    pub agents: Vec<String>,
    pub reader: Arc<Reader>,

    /// The roots of the other projects in the history. Their `.claude` folders need not exist.
    pub other_roots: Vec<Arc<Root>>,
    profile_stamp: Option<Stamp>,
    /// `None` unless the last load could read them.
    records: Option<Arc<load::Records>>,
    /// Whether the skills have been loaded again since the other agents' inventories were.
    inventories_are_stale: bool,

    pub last_survey: Option<Arc<Survey>>,
    /// `None` until it has been loaded.
    mention_cache: Arc<Mutex<Option<survey::mentions::Cache>>>,
    reference_cache: Arc<survey::analysis::ReferenceCache>,
    /// A dry run stores nothing, not even a cache.
    is_dry_run: bool,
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
        let mut app = App::begin(self.env.in_folder(&project), self.reader.clone())?;
        app.agent = self.agent;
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
                app.inputs.setup.nested = roots::nested_folders(&app.env.cwd);
                app.load();
                app.load_inventories();
            });
            meanwhile(&folders)
        });
        Ok((app, result))
    }

    /// No skills yet, but enough to know the transcript folders, so that usage can be read beside the load.
    pub fn unloaded(env: Env) -> Result<App> {
        let mut app = App::begin(env, Arc::default())?;
        let repo = Repo::around(&app.env.cwd);
        app.inputs.setup.settings = Settings::load(app.reader.view(), &app.env, repo.as_ref());
        app.load_profile();
        // Only the other agents' logs name copies.
        if !app.other_agents_logs().is_empty() {
            app.load_originals();
        }
        Ok(app)
    }

    fn begin(env: Env, reader: Arc<Reader>) -> Result<App> {
        let env = Arc::new(env);
        let inputs = Inputs {
            config: Arc::new(Config::load(&env)?),
            setup: Setup::empty(CLAUDE, env.clone()),
            claude: None,
            inventories: Vec::new(),
            now: env.now(),
            history: Arc::default(),
            elsewhere: Arc::default(),
            archive: Arc::default(),
            is_archive_known: false,
            keeps: Arc::default(),
            lineage: Arc::default(),
            left_down: Arc::default(),
            recent_changes: Arc::default(),
            changed: None,
            reviews: Arc::default(),
            watched_plugins: Arc::default(),
            install_dates: Arc::default(),
            origins: Arc::default(),
            focuses: Arc::default(),
            originals: Arc::default(),
        };
        let chosen = env.agent.as_deref().and_then(AgentId::named);
        Ok(App {
            agent: chosen.unwrap_or(CLAUDE),
            shown: None,
            env,
            inputs,
            warnings: Vec::new(),
            sources: Vec::new(),
            agents: Vec::new(),
            reader,

            other_roots: Vec::new(),
            profile_stamp: None,
            records: None,
            inventories_are_stale: true,
            last_survey: None,
            mention_cache: Arc::default(),
            reference_cache: Arc::default(),
            is_dry_run: false,
        })
    }

    pub fn shelf(&self) -> Shelf {
        let claude = self.claude_shelf();
        match self.shown.clone() {
            Some(shown) => Shelf::of_other_agent(Arc::new(claude), shown.setup, shown.archive),
            None => claude,
        }
    }

    pub fn claude_shelf(&self) -> Shelf {
        Shelf::build(Inputs {
            now: self.env.now(),
            ..self.inputs.clone()
        })
    }
}
