//! The usage ledger of one home: which folders to scan, and what to do when it cannot be kept.

use super::App;
use super::inventories::archived_in;
use crate::agent::AgentId;
use crate::agent::claude::discovery::Reader;
use crate::agent::claude::transcript::ClaudeTranscripts;
use crate::agent::claude::{CLAUDE, DEFAULT_CLEANUP_DAYS, profile};
use crate::agent::setup::Setup;
use crate::agent::transcript::Flaw;
use crate::env::{Env, real};
use crate::shelf::Inputs;
use crate::store::Db;
use crate::store::schema::LEDGER;
use crate::time::Time;
use crate::usage::history::History;
use crate::usage::history::others::AgentHistory;
use crate::usage::ledger;
use crate::usage::ledger::held::{self, Held};
use crate::usage::scan::{self, Folder, FolderReport, ScanProgress};
use crate::words::count;
use anyhow::Result;
use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

impl App {
    /// The profile's transcript folder, then those of the profiles that share its skills, those in the config,
    /// and the other agents' logs.
    pub fn transcript_folders(&self) -> Vec<Folder> {
        let setup = &self.inputs.setup;
        let cleanup_days = setup.settings.number("cleanupPeriodDays");
        let logs = CLAUDE.logs(&self.env);
        let keeps_days = cleanup_days.map_or(logs.keeps_days, |days| days as i64);
        let own_folder = |path| claude_folder(path, keeps_days, setup.profile.first_start);
        let mut folders: Vec<Folder> = logs.paths.into_iter().map(own_folder).collect();
        let sharing = profile::sharing_skills(&self.env);
        let of_profiles = sharing.iter().map(|profile| self.folder_of(profile));
        let configured = self.inputs.config.transcripts.iter();
        for folder in of_profiles.chain(configured.map(|path| configured_folder(path))) {
            let is_known = |known: &Folder| real(&known.path) == real(&folder.path);
            if !folders.iter().any(is_known) {
                folders.push(folder);
            }
        }
        folders.extend(self.other_agents_logs());
        folders
    }

    /// Takes the history after a scan, and tells the ledger what only the shelf knows.
    pub fn take_scan(&mut self, history: Arc<History>, ledger: &mut Ledger) -> Result<()> {
        self.is_dry_run = !ledger.is_written;
        self.set_history(history);
        if ledger.admit(&self.skill_names()) {
            self.set_history(ledger.history(&self.transcript_folders())?);
        }
        ledger.sight(&self.unsighted());
        Ok(())
    }

    fn folder_of(&self, profile: &Path) -> Folder {
        let keeps_days = profile::cleanup_days(profile).unwrap_or(DEFAULT_CLEANUP_DAYS);
        // It is known to be there now, so a profile with no session yet leaves no gap.
        claude_folder(profile.join("projects"), keeps_days, Some(self.env.now()))
    }
}

fn claude_folder(path: PathBuf, keeps_days: i64, first_start: Option<Time>) -> Folder {
    Folder {
        format: &ClaudeTranscripts,
        path,
        keeps_days,
        first_start,
        may_be_absent: true,
        originals: None,
    }
}

/// The config may name a whole profile in place of its `projects`.
fn configured_folder(path: &Path) -> Folder {
    let mut folder = claude_folder(path.join("projects"), DEFAULT_CLEANUP_DAYS, None);
    if !folder.path.is_dir() {
        folder.path = path.to_owned();
    }
    folder.may_be_absent = false;
    folder
}

/// The ledger on disk or, when that cannot be written, a copy in memory for this run.
pub struct Ledger {
    db: Db,
    env: Arc<Env>,
    /// What the scans found since the last `admit`.
    held: Held,
    is_written: bool,
}

impl Ledger {
    pub fn open(env: Arc<Env>, written: bool) -> Result<Ledger> {
        let db = if written {
            Db::open(&env, &LEDGER).or_else(|error| fall_back_to_memory(&env, &error))?
        } else {
            Db::in_memory(&env, &LEDGER)?
        };
        Ok(Ledger {
            db,
            is_written: written,
            env,
            held: Held::default(),
        })
    }

    /// The history after a scan.
    pub fn refresh(&mut self, folders: &[Folder], progress: &ScanProgress) -> Result<Arc<History>> {
        self.scan(folders, progress)?;
        self.scanned_history(folders, progress)
    }

    /// The history, once the folders have been scanned.
    pub fn scanned_history(
        &mut self,
        folders: &[Folder],
        progress: &ScanProgress,
    ) -> Result<Arc<History>> {
        let mut history = self.history(folders)?;
        // Damage that shows only now leaves an empty ledger, which has to be filled again.
        while mem::take(&mut self.db.rebuilt) {
            self.scan(folders, progress)?;
            history = self.history(folders)?;
        }
        Ok(history)
    }

    /// What is stored, without a scan.
    pub fn history(&mut self, folders: &[Folder]) -> Result<Arc<History>> {
        let history = self.db.run(|db| History::load(db, &self.env, folders))?;
        Ok(Arc::new(history))
    }

    /// Notes that skills were there at these moments.
    pub fn sight(&mut self, skills: &[(String, Time)]) {
        if let Err(error) = self.db.run(|db| ledger::record_sightings(db, skills)) {
            self.db.notices.push(not_kept(&error));
        }
    }

    /// Stores the held words that name a skill, and forgets the rest. Says whether there were any.
    pub fn admit(&mut self, skill_names: &HashSet<String>) -> bool {
        let words = mem::take(&mut self.held);
        let mut skill_names = Cow::Borrowed(skill_names);
        for agent in words.other_agents() {
            skill_names
                .to_mut()
                .extend(skill_names_of(agent, &self.env));
        }
        match self.db.run(|db| held::admit(db, &words, &skill_names)) {
            Ok(admitted) => admitted,
            Err(error) => {
                self.db.notices.push(not_kept(&error));
                false
            }
        }
    }

    /// The warnings since the last call.
    pub fn warnings(&mut self) -> Vec<String> {
        mem::take(&mut self.db.notices)
    }

    /// Reads only the transcripts at or below `paths`, and says whether there is news.
    pub fn scan_paths(
        &mut self,
        folders: &[Folder],
        paths: &BTreeSet<PathBuf>,
        progress: &ScanProgress,
    ) -> Result<bool> {
        match scan::scan(&mut self.db, &self.env, folders, Some(paths), progress) {
            Ok(reports) => Ok(self.take_reports(reports)),
            // A whole scan can fall back to a ledger in memory.
            Err(_) => self.scan(folders, progress),
        }
    }

    /// Says whether there is news.
    pub fn scan(&mut self, folders: &[Folder], progress: &ScanProgress) -> Result<bool> {
        let reports = match scan::scan(&mut self.db, &self.env, folders, None, progress) {
            Ok(reports) => reports,
            Err(error) => {
                self.db = fall_back_to_memory(&self.env, &error)?;
                scan::scan(&mut self.db, &self.env, folders, None, progress)?
            }
        };
        Ok(self.take_reports(reports))
    }

    fn take_reports(&mut self, reports: Vec<FolderReport>) -> bool {
        let mut changed = false;
        for report in reports {
            let warnings = warnings(&self.env, &report);
            self.db.notices.extend(warnings);
            self.held.append(report.held);
            changed |= report.changed;
        }
        changed
    }
}

/// Those that an agent finds or has in its archive. Its shelf may not have been loaded.
fn skill_names_of(agent: AgentId, env: &Arc<Env>) -> Vec<String> {
    let reader = Reader::default();
    let setup = agent.find(&Setup::empty(agent, env.clone()), &reader);
    let found = setup.candidates.iter().map(|skill| skill.name.to_string());
    let archive = archived_in(&setup, &reader).into_iter();
    let archived = archive.map(|item| item.candidate.name.to_string());
    found.chain(archived).collect()
}

fn fall_back_to_memory(env: &Env, cause: &anyhow::Error) -> Result<Db> {
    let mut db = Db::in_memory(env, &LEDGER)?;
    db.notices.push(not_kept(cause));
    Ok(db)
}

/// How many flawed transcripts of one folder are named.
const MAX_NAMED: usize = 3;

pub fn warnings(env: &Env, report: &FolderReport) -> Vec<String> {
    let mut warnings = Vec::new();
    for (path, kind) in report.flawed.iter().take(MAX_NAMED) {
        warnings.push(format!("{}: {}", env.show(path), flaw(*kind)));
    }
    if report.flawed.len() > MAX_NAMED {
        let more = report.flawed.len() - MAX_NAMED;
        warnings.push(format!("{more} more transcripts have such lines"));
    }
    for file in &report.unreadable {
        let path = env.show(&file.path);
        warnings.push(format!("cannot read {path}: {}", file.error));
    }
    warnings
}

/// `None` if Claude Code's transcripts have none within the window.
pub fn unreadable_records(inputs: &Inputs) -> Option<String> {
    let times = inputs.history.unreadable.iter().copied();
    let recent: Vec<_> = times.filter(|at| *at >= inputs.window()).collect();
    let last = recent.iter().max()?;
    let records = match recent.len() {
        1 => "1 record that looks like a use".to_owned(),
        number => format!("{number} records that look like uses"),
    };
    Some(format!(
        "Claude Code's transcripts have {records} and cannot be read, the last on {}. \
         Nothing is called unused on the strength of the time until then",
        last.day(inputs.now)
    ))
}

/// `None` if all of the agent's logs were read.
pub fn unread_logs(env: &Env, history: &AgentHistory) -> Option<String> {
    let (first, others) = history.unread.split_first()?;
    let path = env.show(&first.path);
    let mut cause = match &first.error {
        Some(error) => format!("cannot read {path}: {error}"),
        None => format!("{path}: {}", flaw(Flaw::NotUnderstood)),
    };
    if !others.is_empty() {
        cause += &format!(" (and {})", count(others.len(), "more log"));
    }
    let agent = history.agent.title();
    Some(format!(
        "{cause}. What {agent} uses is unknown, so no skill that it finds is called unused"
    ))
}

/// For so many `records` within the window.
pub fn unreadable_in(history: &AgentHistory, records: usize) -> String {
    format!(
        "the recent logs of {} have {} that may be a use and cannot be read, \
         so no skill that it finds is called unused",
        history.agent.title(),
        count(records, "record")
    )
}

/// For an agent that keeps its logs for less than the `window`, in days.
pub fn deleted_logs(history: &AgentHistory, window: i64) -> String {
    let agent = history.agent.title();
    let kept = match history.keeps_days {
        0 => "does not keep its logs".to_owned(),
        days => format!("keeps its logs for only {}", count(days as usize, "day")),
    };
    format!(
        "{agent} {kept}. Until skillshelf has seen {window} days of them in a row, \
         no skill that it finds is called unused"
    )
}

/// For a ledger that cannot be written.
fn not_kept(error: &anyhow::Error) -> String {
    format!("{error:#}; usage is counted, but not kept")
}

fn flaw(flaw: Flaw) -> &'static str {
    match flaw {
        Flaw::NotJsonLines => "it does not start with a line of JSON",
        Flaw::LineTooLong => "a line is over the limit of 64 MB, and was skipped",
        Flaw::NotUnderstood => "its format is not understood",
        Flaw::DamagedLine => "a line is not JSON, and was skipped",
    }
}
