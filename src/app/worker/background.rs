//! The thread that checks the shelf beside the worker.

use super::Reports;
use crate::app::App;
use crate::app::jobs::Report;
use crate::check;
use crate::platform;
use crate::shelf::survey::SurveyedShelf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

/// A shelf to check, with a copy of the app that it was built from.
pub struct CheckOrder {
    pub app: App,
    pub shelf: SurveyedShelf,
}

/// Of the newest shelf that it was sent, the thread reports the outlook and the findings.
pub fn start_checker(reports: Reports) -> Sender<CheckOrder> {
    let (sender, shelves) = mpsc::channel();
    thread::spawn(move || {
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
