//! Does the screen's waiting: one thread owns the `App` and makes the changes, in the order asked.
//! Scanning, checking and fetching each have another, so that none of them holds up a key.
//!
//! A send on a channel here fails only while the program is ending, so its result is ignored.

mod changing;
mod fetching;
pub mod jobs;
mod scanner;
mod thread;
pub mod watch;

use crate::app::App;
use crate::features::check;
use crate::features::plan::Request;
use crate::platform;
use crate::shelf::Shelf;
use crate::shelf::survey::SurveyedShelf;
use crate::usage::scan::ScanProgress;
use jobs::{Job, Report};
use scanner::ScanOrder;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
use thread::Channels;
pub use thread::Worker;

/// The screen's end of the worker.
pub struct Handle {
    jobs: Sender<Job>,
    pub meter: Arc<ScanProgress>,
    /// Set to stop the fetch that is running.
    pub cancel: Arc<AtomicBool>,
    newest_preview: Arc<AtomicU64>,
    thread: Option<JoinHandle<()>>,
}

/// The way back to the screen, from any thread.
#[derive(Clone)]
pub struct Reports(Arc<dyn Fn(Report) + Send + Sync>);

impl Reports {
    fn send(&self, report: Report) {
        (self.0)(report);
    }
}

impl Handle {
    /// Loads `app` and starts the threads. Returns the first shelf too, which has the stored counts
    /// if those are ready within `patience`.
    pub fn start(
        mut app: App,
        patience: Duration,
        report: impl Fn(Report) + Send + Sync + 'static,
    ) -> (Handle, Arc<Shelf>) {
        let began = Instant::now();
        let reports = Reports(Arc::new(report));
        let meter = Arc::new(ScanProgress {
            spare_cores: 1,
            ..ScanProgress::default()
        });
        let (jobs, inbox) = mpsc::channel();
        let scans = scanner::start(&app, jobs.clone(), meter.clone(), reports.clone());

        app.load();
        // Otherwise the first frame is Claude Code's, and does not wait for the other agents.
        if !app.inputs.setup.has_users_skills() {
            app.load_inventories();
        }
        if let Some(agent) = app.agent_with_the_skills() {
            app.show(agent);
        }
        match inbox.recv_timeout(patience.saturating_sub(began.elapsed())) {
            Ok(Job::History(history)) => app.set_history(history),
            Ok(other) => drop(jobs.send(other)),
            Err(_) => {}
        }
        let shelf = Arc::new(app.shelf());

        // The scan starts no sooner, or the load would queue behind its walk.
        scans.send(ScanOrder::shelf(&app)).ok();
        scans.send(ScanOrder::Everything).ok();

        let channels = Channels {
            jobs: jobs.clone(),
            scans,
            checks: start_checker(reports.clone()),
            cancel: Arc::default(),
            newest_preview: Arc::default(),
        };
        let handle = Handle {
            jobs,
            meter,
            cancel: channels.cancel.clone(),
            newest_preview: channels.newest_preview.clone(),
            thread: Some(std::thread::spawn(move || {
                Worker::new(app, channels, reports).run(&inbox)
            })),
        };
        (handle, shelf)
    }

    /// Asks for a preview in place of any that is still waiting. The answer has the number returned.
    pub fn preview(&self, request: Request) -> u64 {
        let number = self.newest_preview.fetch_add(1, Relaxed) + 1;
        self.send(Job::Preview(number, request));
        number
    }

    pub fn send(&self, job: Job) {
        self.jobs.send(job).ok();
    }
}

/// Waits for the changes that were asked for, and for nothing else.
impl Drop for Handle {
    fn drop(&mut self) {
        self.meter.cancelled.store(true, Relaxed);
        self.cancel.store(true, Relaxed);
        self.newest_preview.fetch_add(1, Relaxed);
        self.send(Job::Quit);
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}

/// A shelf to check, with a copy of the app that it was built from.
pub struct CheckOrder {
    pub app: App,
    pub shelf: SurveyedShelf,
}

/// Of the newest shelf that it was sent, the thread reports the outlook and the findings.
fn start_checker(reports: Reports) -> Sender<CheckOrder> {
    let (sender, shelves) = mpsc::channel();
    std::thread::spawn(move || {
        // On a machine with few cores, a key would otherwise queue behind the background's work.
        rayon::spawn_broadcast(|_| platform::give_way());
        platform::give_way();
        while let Some(CheckOrder { app, shelf }) = newest(&shelves) {
            reports.send(Report::Outlook(app.outlook(&shelf)));
            let findings = check::shelf(&shelf.of_claude(), false);
            reports.send(Report::Findings(check::arranged(findings)));
        }
    });
    sender
}

/// Waits for a message, and skips to the last one that has come.
fn newest<T>(inbox: &Receiver<T>) -> Option<T> {
    let first = inbox.recv().ok()?;
    Some(inbox.try_iter().last().unwrap_or(first))
}
