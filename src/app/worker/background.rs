//! The thread that checks the shelf beside the worker.

use super::Reports;
use crate::app::jobs::Report;
use crate::check;
use crate::platform;
use crate::shelf::survey::SurveyedShelf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

/// The thread reports the findings of the newest shelf that it was sent.
pub fn start_checker(reports: Reports) -> Sender<SurveyedShelf> {
    let (sender, shelves) = mpsc::channel::<SurveyedShelf>();
    thread::spawn(move || {
        // On a machine with few cores, a key would otherwise queue behind the background's work.
        rayon::spawn_broadcast(|_| platform::give_way());
        platform::give_way();
        while let Some(shelf) = newest(&shelves) {
            let findings = check::shelf(&shelf, false);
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
