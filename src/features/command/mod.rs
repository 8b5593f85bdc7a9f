//! What every command is built on: it loads as much as the command needs, and warns of what could
//! not be read.

pub mod apply;
pub mod args;
pub mod json;
pub mod lookup;
pub mod output;

use crate::agent::AgentId;
use crate::app::App;
use crate::app::inventories::default_agent;
use crate::app::ledger::Ledger;
use crate::change::Writer;
use crate::env::Env;
use crate::error::refuse;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::Candidate;
use crate::usage::scan::ScanProgress;
use crate::words::inert;
use anyhow::Result;
use args::{Global, WriteOptions};
use indicatif::{ProgressBar, ProgressStyle};
use output::{warn, warn_all};
use std::cell::Cell;
use std::io::IsTerminal;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

pub struct Session {
    pub env: Env,
    pub json: bool,
    /// Whether -C named the folder to act in.
    pub is_redirected: bool,
    /// The newest change at the moment when this command began to read for its plan.
    pub planned_after: Cell<Option<i64>>,
}

impl Session {
    pub fn new(mut env: Env, global: &Global) -> Session {
        env.model.clone_from(&global.model);
        env.agent.clone_from(&global.agent);
        Session {
            env,
            json: global.json,
            is_redirected: global.directory.is_some(),
            planned_after: Cell::new(None),
        }
    }

    /// The agent that the command is about, unless that is Claude Code.
    pub fn agent(&self) -> Option<AgentId> {
        AgentId::other_named(self.env.agent.as_deref()?)
    }

    /// For a `command` that knows only Claude Code's shelf, on a machine that has another agent's.
    pub fn warn_without_claude(&self, command: &str) {
        if self.env.agent.is_none()
            && let Some(agent) = default_agent(&self.env)
        {
            warn(format!(
                "{command} is about Claude Code, which is not here. `skillshelf list` and `skillshelf review` are about {}.",
                agent.title()
            ));
        }
    }

    /// For a flag that has a meaning only in Claude Code.
    pub fn require_claude_for(&self, flag: &str, is_given: bool) -> Result<()> {
        if is_given && let Some(agent) = self.agent() {
            let agent = agent.title();
            return Err(refuse(
                format!("{flag} is only for Claude Code's skills"),
                format!("This is {agent}'s shelf. Leave out {flag}, or use --agent claude."),
            ));
        }
        Ok(())
    }

    /// Whether the screen or an editor may take over the terminal.
    pub fn is_interactive(&self) -> bool {
        !self.json && std::io::stdout().is_terminal() && self.env.var("TERM") != Some("dumb")
    }

    /// The skills and settings, with no usage.
    pub fn open(&self) -> Result<App> {
        let app = App::open(self.env.clone())?;
        warn_of_loading(&app);
        Ok(app)
    }

    /// The skills and settings, and usage after a scan of the transcripts.
    pub fn scan(&self) -> Result<App> {
        self.scan_for(WriteOptions::default())
    }

    /// Like `scan`, but a dry run leaves even the ledger as it was.
    pub fn scan_for(&self, write: WriteOptions) -> Result<App> {
        let (mut app, scanned) = App::open_fully(self.env.clone(), |folders| {
            let mut ledger = Ledger::open(self.env.clone().into(), !write.dry_run)?;
            let history = scanning(|meter| ledger.refresh(folders, meter))?;
            anyhow::Ok((history, ledger))
        })?;
        let (history, mut ledger) = scanned?;
        app.take_scan(history, &mut ledger)?;
        // The process ends soon, which frees the skills' texts much quicker than to drop each.
        std::mem::forget(app.reader.clone());
        warn_all(ledger.warnings());
        warn_of_loading(&app);
        Ok(app)
    }

    /// Like `scan_for`, after any unfinished change has been rolled back.
    pub fn recover_and_scan(&self, write: WriteOptions) -> Result<App> {
        self.recover(write)?;
        self.scan_for(write)
    }

    /// Everything that planning a change needs.
    pub fn load_for_change(&self, write: WriteOptions) -> Result<(App, SurveyedShelf)> {
        let mut app = self.recover_and_scan(write)?;
        let shelf = app.surveyed_shelf()?;
        Ok((app, shelf))
    }

    /// Rolls back a change that was cut short, unless this is a dry run.
    pub fn recover(&self, write: WriteOptions) -> Result<()> {
        if !write.dry_run {
            self.planned_after.set(Some(self.writer()?.newest_id()?));
        }
        Ok(())
    }

    /// Takes the lock, and rolls back a change that was cut short.
    pub fn writer(&self) -> Result<Writer<'_>> {
        let writer = Writer::open(&self.env)?;
        warn_all(&writer.notices);
        Ok(writer)
    }
}

/// Says what could not be read, and so may make any answer wrong.
pub fn warn_of_loading(app: &App) {
    for warning in &app.warnings {
        warn(inert(warning));
    }
}

/// Says why a skill's file is not read as it was written. Only a command that shows it does so.
pub fn warn_of_damage(env: &Env, candidate: &Candidate) {
    if let Some(path) = &candidate.path
        && let Some(damage) = candidate.damage()
    {
        warn(inert(&format!("{}: {damage}", env.show(path))));
    }
}

/// A scan that takes longer gets a progress bar.
const QUIET_START: Duration = Duration::from_millis(300);
const REDRAW_INTERVAL: Duration = Duration::from_millis(50);

pub fn scanning<T>(scan: impl FnOnce(&ScanProgress) -> T) -> T {
    let progress = &ScanProgress::default();
    std::thread::scope(|threads| {
        // Nothing is sent. The bar ends when the sender is dropped.
        let (_running, ended) = mpsc::channel();
        threads.spawn(move || draw_bar(progress, &ended));
        scan(progress)
    })
}

fn draw_bar(progress: &ScanProgress, ended: &Receiver<()>) {
    let is_running_after = |wait| ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    if !is_running_after(QUIET_START) {
        return;
    }
    let style =
        ProgressStyle::with_template("Reading transcripts {wide_bar} {bytes}/{total_bytes}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::no_length().with_style(style);
    while is_running_after(REDRAW_INTERVAL) {
        bar.set_length(progress.total.load(Relaxed));
        bar.set_position(progress.done.load(Relaxed));
    }
    bar.finish_and_clear();
}
