//! Shows that a scan or a fetch is under way. Nothing is drawn unless stderr is a terminal.

use crate::app::App;
use crate::platform::{self, Signal};
use crate::source::fetch::FetchControl;
use crate::usage::scan::ScanProgress;
use crate::words::{clip, inert};
use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Weak};
use std::time::Duration;

/// A scan that takes longer gets a progress bar.
const QUIET_START: Duration = Duration::from_millis(300);
const REDRAW_INTERVAL: Duration = Duration::from_millis(50);
/// The exit code of a process that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;
const SPINNER_WIDTH: usize = 76;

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

/// Runs `fetch` with git's progress on the terminal. Git is in a process group of its own, so
/// Ctrl-C has to be passed on to it.
pub fn fetching<T>(app: &App, fetch: impl FnOnce(&FetchControl<'_>) -> T) -> Result<T> {
    let cancelled = Arc::new(AtomicBool::new(false));
    // The handler outlives the fetch, and finds out by this that it is over.
    let while_fetching = Arc::downgrade(&cancelled);
    platform::on_signal(move |signal| handle_signal(signal, &while_fetching))?;

    let spinner = ProgressBar::new_spinner();
    let show = |line: String| spinner.set_message(clip(&inert(&line), SPINNER_WIDTH).into_owned());
    let result = fetch(&FetchControl {
        limit: app.fetcher().limit(),
        cancelled: &cancelled,
        progress: &show,
    });
    spinner.finish_and_clear();
    ensure!(
        !cancelled.load(Relaxed),
        "it was cancelled, and nothing was changed"
    );
    Ok(result)
}

/// The first Ctrl-C cancels the fetch. A second one, or one after the fetch, ends the program.
fn handle_signal(signal: Signal, cancelled: &Weak<AtomicBool>) {
    if matches!(signal, Signal::Stop) {
        let _ = platform::stop_self();
        return;
    }
    let Some(cancelled) = cancelled.upgrade() else {
        std::process::exit(INTERRUPTED);
    };
    let was_cancelled = cancelled.swap(true, Relaxed);
    if was_cancelled {
        std::process::exit(INTERRUPTED);
    }
}
