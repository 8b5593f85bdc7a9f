//! The thread that keeps the ledger up to date while the screen is open.

use super::Reports;
use super::jobs::{Job, Report};
use crate::app::App;
use crate::app::ledger::Ledger;
use crate::env::{Env, real};
use crate::platform;
use crate::time::Time;
use crate::usage::places::replace_start;
use crate::usage::scan::{Folder, ScanProgress};
use anyhow::Result;
use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// Loading a long history and walking many transcripts take a while. Each is followed by a rest
/// of this many times as long, so that neither takes more than a small share of a core.
const REST_FACTOR: u32 = 150;
const MAX_REST_AFTER_LOAD: Duration = Duration::from_secs(15);
const MAX_REST_AFTER_WALK: Duration = Duration::from_secs(60);
/// With fewer sessions than this, both are too quick to need a rest.
const MANY_SESSIONS: usize = 1000;

pub enum ScanOrder {
    /// The shelf has been read again.
    Shelf(ShelfFacts),
    /// These transcripts, or folders of them, have changed. The paths are real ones.
    Paths(BTreeSet<PathBuf>),
    /// Any transcript may have changed.
    Everything,
    /// Nothing is known to have changed, so this one may be skipped.
    Poll,
}

/// What the ledger needs to know of the shelf.
pub struct ShelfFacts {
    folders: Vec<Folder>,
    skill_names: HashSet<String>,
    /// The skills that the ledger has not seen yet.
    unsighted: Vec<(String, Time)>,
}

impl ScanOrder {
    pub fn shelf(app: &App) -> ScanOrder {
        ScanOrder::Shelf(ShelfFacts {
            folders: app.transcript_folders(),
            skill_names: app.skill_names(),
            unsighted: app.unsighted(),
        })
    }
}

/// The thread sends the stored history at once, and then follows its orders.
pub fn start(
    app: &App,
    jobs: Sender<Job>,
    progress: Arc<ScanProgress>,
    reports: Reports,
) -> Sender<ScanOrder> {
    let (sender, orders) = mpsc::channel();
    let env = app.env.clone();
    let folders = app.transcript_folders();
    thread::spawn(move || {
        let scanner = Scanner::open(env, folders, jobs.clone(), progress);
        if let Err(error) = scanner.and_then(|scanner| scanner.run(&orders, &reports)) {
            reports.send(Report::Failed(error.context("cannot count uses")));
        }
        // The screen shows progress until it hears this, even if the ledger has failed.
        jobs.send(Job::Scanned).ok();
    });
    sender
}

struct Scanner {
    ledger: Ledger,
    folders: Vec<Folder>,
    skill_names: HashSet<String>,
    jobs: Sender<Job>,
    progress: Arc<ScanProgress>,
    /// Whether the ledger has something that the worker's history lacks.
    has_news: bool,
    has_many_sessions: bool,
    next_load: Instant,
    next_poll: Instant,
}

impl Scanner {
    fn open(
        env: Arc<Env>,
        folders: Vec<Folder>,
        jobs: Sender<Job>,
        progress: Arc<ScanProgress>,
    ) -> Result<Scanner> {
        let mut ledger = Ledger::open(env, true)?;
        let history = ledger.history(&folders)?;
        let has_many_sessions = history.sessions.len() >= MANY_SESSIONS;
        jobs.send(Job::History(history)).ok();
        Ok(Scanner {
            ledger,
            folders,
            skill_names: HashSet::new(),
            jobs,
            progress,
            has_news: false,
            has_many_sessions,
            next_load: Instant::now(),
            next_poll: Instant::now(),
        })
    }

    fn run(mut self, inbox: &Receiver<ScanOrder>, reports: &Reports) -> Result<()> {
        platform::give_way();
        let mut is_first_scan = true;
        while let Some(orders) = self.next_orders(inbox) {
            let has_walked = self.follow(orders)?;
            self.has_news |= self.ledger.admit(&self.skill_names);
            let ends_first_scan = is_first_scan && has_walked;
            if self.has_news && (ends_first_scan || self.next_load <= Instant::now()) {
                self.send_history()?;
            }
            if ends_first_scan {
                is_first_scan = false;
                self.next_load = Instant::now();
                self.jobs.send(Job::Scanned).ok();
            }
            for warning in self.ledger.warnings() {
                reports.send(Report::Warning(warning));
            }
        }
        Ok(())
    }

    /// Waits for orders, or for the moment to send news that had to wait. `None` when the program ends.
    fn next_orders(&self, inbox: &Receiver<ScanOrder>) -> Option<Vec<ScanOrder>> {
        let mut patience = Duration::MAX;
        if self.has_news {
            patience = self.next_load.saturating_duration_since(Instant::now());
        }
        match inbox.recv_timeout(patience) {
            Ok(first) => Some(std::iter::once(first).chain(inbox.try_iter()).collect()),
            Err(RecvTimeoutError::Timeout) => Some(Vec::new()),
            Err(RecvTimeoutError::Disconnected) => None,
        }
    }

    /// Serves all the orders with one scan, and says whether that walked every folder.
    fn follow(&mut self, orders: Vec<ScanOrder>) -> Result<bool> {
        let mut must_walk = false;
        let mut paths = BTreeSet::new();
        for order in orders {
            match order {
                ScanOrder::Shelf(facts) => must_walk |= self.take_facts(facts),
                ScanOrder::Paths(changed) => paths.extend(changed),
                ScanOrder::Everything => must_walk = true,
                ScanOrder::Poll => must_walk |= self.next_poll <= Instant::now(),
            }
        }
        if must_walk {
            let began = Instant::now();
            self.has_news |= self.ledger.scan(&self.folders, &self.progress)?;
            self.next_poll = self.end_of_rest(began, MAX_REST_AFTER_WALK);
        } else if !paths.is_empty() {
            let paths = self.as_in_ledger(&paths);
            self.has_news |= self
                .ledger
                .scan_paths(&self.folders, &paths, &self.progress)?;
        }
        Ok(must_walk)
    }

    /// Says whether the transcript folders are others now.
    fn take_facts(&mut self, facts: ShelfFacts) -> bool {
        let earlier = std::mem::replace(&mut self.folders, facts.folders);
        self.skill_names = facts.skill_names;
        self.ledger.sight(&facts.unsighted);

        let paths = self.folders.iter().map(|folder| &folder.path);
        let has_other_folders = paths.ne(earlier.iter().map(|folder| &folder.path));
        self.has_news |= has_other_folders || !facts.unsighted.is_empty();
        has_other_folders
    }

    /// The ledger knows a file by the path of its folder, which may lead through a link.
    fn as_in_ledger(&self, real_paths: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
        let mut paths = BTreeSet::new();
        for folder in &self.folders {
            let real_folder = real(&folder.path);
            for path in real_paths {
                if path.starts_with(&real_folder) {
                    paths.insert(replace_start(path, &real_folder, &folder.path));
                }
            }
        }
        paths
    }

    fn send_history(&mut self) -> Result<()> {
        let began = Instant::now();
        let history = self.ledger.scanned_history(&self.folders, &self.progress)?;
        self.has_news = false;
        self.has_many_sessions = history.sessions.len() >= MANY_SESSIONS;
        self.next_load = self.end_of_rest(began, MAX_REST_AFTER_LOAD);
        self.jobs.send(Job::History(history)).ok();
        Ok(())
    }

    fn end_of_rest(&self, work_began: Instant, longest: Duration) -> Instant {
        if !self.has_many_sessions {
            return Instant::now();
        }
        Instant::now() + (work_began.elapsed() * REST_FACTOR).min(longest)
    }
}
