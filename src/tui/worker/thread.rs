//! The worker's loop: it takes jobs in order, and reads the disk again when that has changed.

use super::jobs::{Job, Report};
use super::scanner::ScanOrder;
use super::watch::{Stale, Watcher};
use super::{CheckOrder, Reports};
use crate::agent::claude::roots;
use crate::app::App;
use crate::change::{journal, trash};
use crate::features::plan::Request;
use crate::features::sources::Fetcher;
use crate::shelf::survey::{Survey, SurveyedShelf};
use crate::source::fetch::FetchControl;
use crate::usage::history::History;
use anyhow::{Context, Result};
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

/// Events come in bursts, and one read serves a burst.
const BURST: Duration = Duration::from_millis(120);
/// Some file systems give no events at all.
const SLOW_POLL: Duration = Duration::from_secs(30);
/// For when the system has refused a watch.
const QUICK_POLL: Duration = Duration::from_secs(2);

/// What the worker shares with the other threads.
pub struct Channels {
    /// Its own inbox, for the threads that it starts.
    pub jobs: Sender<Job>,
    pub scans: Sender<ScanOrder>,
    pub checks: Sender<CheckOrder>,
    pub cancel: Arc<AtomicBool>,
    pub newest_preview: Arc<AtomicU64>,
}

pub struct Worker {
    pub app: App,
    pub(super) reports: Reports,
    /// The changes made since the start, which `u` undoes without asking.
    pub made_in_this_run: HashSet<i64>,
    /// The change that the last job made, if it made one.
    pub last_change: Option<i64>,
    channels: Channels,
    /// `None` until the project's survey has been read.
    shelf: Option<SurveyedShelf>,
    /// When the last reload began.
    reloaded_at: Instant,
    watcher: Watcher,
    warnings_shown: HashSet<String>,
}

impl Worker {
    pub(super) fn new(app: App, channels: Channels, reports: Reports) -> Worker {
        let jobs = channels.jobs.clone();
        Worker {
            app,
            reports,
            made_in_this_run: HashSet::new(),
            last_change: None,
            channels,
            shelf: None,
            reloaded_at: Instant::now(),
            watcher: Watcher::new(move |what| drop(jobs.send(Job::Stale(what, Instant::now())))),
            warnings_shown: HashSet::new(),
        }
    }

    pub fn run(mut self, inbox: &Receiver<Job>) {
        let recovered = self.recover();
        self.report_failure(recovered);
        let opened = self.open_project();
        self.report_failure(opened);

        let mut stale = BTreeSet::new();
        let mut next_poll = Instant::now() + self.poll_interval();
        let mut next_refresh = next_poll;
        loop {
            match inbox.recv_timeout(next_refresh.saturating_duration_since(Instant::now())) {
                Ok(Job::Quit) | Err(RecvTimeoutError::Disconnected) => return,
                // A reload has seen it, as with each change that is made here.
                Ok(Job::Stale(Stale::Files, noticed)) if noticed < self.reloaded_at => {}
                Ok(Job::Stale(what, _)) => {
                    stale.insert(what);
                    next_refresh = next_refresh.min(Instant::now() + BURST);
                }
                Ok(job) => {
                    // Or what someone else has just changed would count as this job's effect.
                    if matches!(job, Job::Work(_)) && !stale.is_empty() {
                        self.refresh(std::mem::take(&mut stale));
                    }
                    let result = self.work(job);
                    self.report_failure(result);
                }
                Err(RecvTimeoutError::Timeout) => {
                    self.refresh(std::mem::take(&mut stale));
                    if next_poll <= Instant::now() {
                        self.poll();
                        next_poll = Instant::now() + self.poll_interval();
                    }
                    // A watch may have been refused just now.
                    next_poll = next_poll.min(Instant::now() + self.poll_interval());
                    next_refresh = next_poll;
                }
            }
        }
    }

    fn report_failure(&self, result: Result<()>) {
        if let Err(error) = result {
            self.reports.send(Report::Failed(error));
        }
    }

    fn poll_interval(&self) -> Duration {
        if self.watcher.complete {
            SLOW_POLL
        } else {
            QUICK_POLL
        }
    }

    /// Reads again what the events have made stale, and no more.
    fn refresh(&mut self, stale: BTreeSet<Stale>) {
        let mut must_reload = false;
        let mut transcripts = BTreeSet::new();
        for what in stale {
            match what {
                Stale::Files => must_reload = true,
                // Claude Code writes this file all the time, and little of it matters here.
                Stale::Profile => must_reload |= self.app.reload_profile(),
                Stale::Usage => {
                    // The event may have been the creation of a transcript folder.
                    self.renew_watches();
                    self.channels.scans.send(ScanOrder::Everything).ok();
                }
                Stale::Transcript(path) => {
                    transcripts.insert(path);
                }
            }
        }
        if must_reload {
            let reloaded = self.reload();
            self.report_failure(reloaded);
        }
        self.channels.scans.send(ScanOrder::Paths(transcripts)).ok();
    }

    /// Reads everything, in case an event was missed.
    fn poll(&mut self) {
        let reloaded = self.reload();
        self.report_failure(reloaded);
        self.channels.scans.send(ScanOrder::Poll).ok();
    }

    fn work(&mut self, job: Job) -> Result<()> {
        match job {
            Job::Work(work) => work(self)?,
            Job::Preview(number, request) => self.preview(number, &request),
            Job::NextAgent => {
                self.app.show(self.app.next_agent());
                // The last survey did not look for the names of this agent's skills.
                self.shelf = None;
                self.reload()?;
            }
            Job::Switch(project) => {
                self.app = self.app.elsewhere(project)?;
                self.open_project()?;
            }
            Job::History(history) => self.take_history(history)?,
            Job::Nested(cwd, found) => {
                // The user may have switched project during the search.
                if cwd == self.app.env.cwd && !found.is_empty() {
                    self.app.inputs.setup.nested = found;
                    self.reload()?;
                }
            }
            Job::Scanned => self.reports.send(Report::Scanned),
            // `run` handles these itself.
            Job::Stale(..) | Job::Quit => {}
        }
        Ok(())
    }

    pub fn shelf(&self) -> Result<&SurveyedShelf> {
        self.shelf.as_ref().context("the shelf could not be read")
    }

    fn preview(&self, number: u64, request: &Request) {
        if number != self.channels.newest_preview.load(Relaxed) {
            return;
        }
        let preview = self
            .shelf()
            .and_then(|shelf| self.app.preview(shelf, request));
        self.reports
            .send(Report::Previewed(number, preview.map(Box::new)));
    }

    fn open_project(&mut self) -> Result<()> {
        self.shelf = None;
        let cwd = self.app.env.cwd.clone();
        let jobs = self.channels.jobs.clone();
        std::thread::spawn(move || {
            let found = roots::nested_folders(&cwd);
            jobs.send(Job::Nested(cwd, found)).ok();
        });
        self.reload()
    }

    fn take_history(&mut self, history: Arc<History>) -> Result<()> {
        let known_roots = self.app.other_roots.len();
        self.app.set_history(history);
        self.report_new_warnings();
        // A project that is new to the history may have hooks that need a skill.
        if self.app.other_roots.len() != known_roots {
            return self.reload();
        }
        let survey = self.shelf()?.survey.clone();
        self.publish(survey);
        Ok(())
    }

    pub fn reload(&mut self) -> Result<()> {
        self.reloaded_at = Instant::now();
        self.app.reload();

        // The list need not wait for the new survey.
        let shelf = Arc::new(self.app.shelf());
        self.reports.send(match self.shelf.take() {
            Some(earlier) => Report::Surveyed(SurveyedShelf {
                shelf,
                survey: earlier.survey,
            }),
            None => Report::Shelf(shelf),
        });
        let survey = self.app.survey()?;
        crate::app::survey::read_all(&survey);
        self.publish(survey);
        self.app.store_references();

        let entries = journal::entries(&mut self.app.decisions()?)?;
        let trash = trash::read(&self.app.env, &entries);
        self.reports.send(Report::Journal(entries, trash));
        self.report_new_warnings();
        self.renew_watches();
        self.channels.scans.send(ScanOrder::shelf(&self.app)).ok();
        Ok(())
    }

    fn publish(&mut self, survey: Arc<Survey>) {
        let shelf = SurveyedShelf {
            shelf: Arc::new(self.app.shelf()),
            survey,
        };
        self.reports.send(Report::Surveyed(shelf.clone()));
        self.channels
            .checks
            .send(CheckOrder {
                app: self.app.clone(),
                shelf: shelf.clone(),
            })
            .ok();
        self.shelf = Some(shelf);
    }

    /// A warning is shown once, and again only if it goes away and comes back.
    fn report_new_warnings(&mut self) {
        let warnings = &self.app.warnings;
        self.warnings_shown.retain(|shown| warnings.contains(shown));
        for warning in warnings {
            if self.warnings_shown.insert(warning.clone()) {
                self.reports.send(Report::Warning(warning.clone()));
            }
        }
    }

    fn renew_watches(&mut self) {
        let has_new_watch = self.watcher.follow(&self.app);
        // Something may have changed just before the watch was set.
        if has_new_watch {
            let stale = Job::Stale(Stale::Files, Instant::now());
            self.channels.jobs.send(stale).ok();
            self.channels.scans.send(ScanOrder::Poll).ok();
        }
    }

    /// Runs `work` on a thread of its own, since it may wait for the network.
    pub(super) fn fetch(
        &self,
        work: impl FnOnce(&Fetcher, &FetchControl<'_>) -> Report + Send + 'static,
    ) {
        let fetcher = self.app.fetcher();
        let reports = self.reports.clone();
        let cancelled = self.channels.cancel.clone();
        std::thread::spawn(move || {
            let control = FetchControl {
                limit: fetcher.limit(),
                cancelled: &cancelled,
                progress: &|line| reports.send(Report::Fetching(line)),
            };
            reports.send(work(&fetcher, &control));
        });
    }
}
