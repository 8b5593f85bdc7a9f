//! The two threads that work beside the worker: one scans transcripts, the other checks the shelf.

use super::Reports;
use crate::app::App;
use crate::app::jobs::{Job, Report};
use crate::app::ledger::Ledger;
use crate::check;
use crate::env::Env;
use crate::platform;
use crate::shelf::survey::SurveyedShelf;
use crate::time::Time;
use crate::usage::scan::{Folder, ScanProgress};
use anyhow::Result;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

/// A request to bring the ledger up to date.
pub struct ScanOrder {
    pub folders: Vec<Folder>,
    /// The skills that the ledger has not seen yet.
    pub unsighted: Vec<(String, Time)>,
}

struct Scanner {
    orders: Receiver<ScanOrder>,
    jobs: Sender<Job>,
    progress: Arc<ScanProgress>,
    reports: Reports,
}

/// The thread sends the stored history at once, and then scans whenever it gets an order.
pub fn start_scanner(
    app: &App,
    jobs: Sender<Job>,
    progress: Arc<ScanProgress>,
    reports: Reports,
) -> Sender<ScanOrder> {
    let (sender, orders) = mpsc::channel();
    let scanner = Scanner {
        orders,
        jobs,
        progress,
        reports,
    };
    let env = app.env.clone();
    let folders = app.transcript_folders();
    thread::spawn(move || {
        if let Err(error) = scanner.run(env, &folders) {
            scanner
                .reports
                .send(Report::Failed(error.context("cannot count uses")));
        }
        // The screen shows progress until it hears this, even if the ledger has failed.
        scanner.jobs.send(Job::Scanned).ok();
    });
    sender
}

impl Scanner {
    fn run(&self, env: Arc<Env>, folders: &[Folder]) -> Result<()> {
        let mut ledger = Ledger::open(env, true)?;
        self.jobs.send(Job::History(ledger.history(folders)?)).ok();
        platform::give_way();
        while let Some(order) = newest(&self.orders) {
            ledger.sight(&order.unsighted);
            let has_new_skills = !order.unsighted.is_empty();
            if let Some(history) = ledger.refresh(&order.folders, &self.progress, has_new_skills)? {
                self.jobs.send(Job::History(history)).ok();
            }
            self.jobs.send(Job::Scanned).ok();
            for warning in ledger.warnings() {
                self.reports.send(Report::Warning(warning));
            }
        }
        Ok(())
    }
}

/// The thread reports the findings of the newest shelf that it was sent.
pub fn start_checker(reports: Reports) -> Sender<SurveyedShelf> {
    let (sender, shelves) = mpsc::channel::<SurveyedShelf>();
    thread::spawn(move || {
        // On a machine with few cores, a key would otherwise queue behind the background's work.
        rayon::spawn_broadcast(|_| platform::give_way());
        platform::give_way();
        while let Some(shelf) = newest(&shelves) {
            let findings = check::shelf(&shelf, false);
            reports.send(Report::Findings(check::folded(findings)));
        }
    });
    sender
}

/// Waits for a message, and skips to the last one that has come.
fn newest<T>(inbox: &Receiver<T>) -> Option<T> {
    let first = inbox.recv().ok()?;
    Some(inbox.try_iter().last().unwrap_or(first))
}
