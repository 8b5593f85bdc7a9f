//! The jobs that the worker has not answered yet.

use std::time::{Duration, Instant};

/// A job that takes longer than this is shown as under way.
const NOTICEABLE: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Pending {
    count: usize,
    /// Since when there has been a job without an answer.
    since: Option<Instant>,
    /// Lines for the question that the next answer may bring.
    preface: Vec<String>,
    /// The newest preview that was asked for. It is not counted among the jobs.
    preview: Option<AwaitedPreview>,
}

struct AwaitedPreview {
    number: u64,
    purpose: PreviewFor,
}

#[derive(Clone, Copy)]
pub enum PreviewFor {
    Overlay,
    /// The one under the cursor in the catalog.
    Package,
}

impl Pending {
    pub fn add(&mut self, preface: Vec<String>) {
        self.count += 1;
        self.since.get_or_insert_with(Instant::now);
        if !preface.is_empty() {
            self.preface = preface;
        }
    }

    /// Counts a job as answered, and returns the lines that were waiting for its question.
    pub fn answer(&mut self) -> Vec<String> {
        // A failure in the background comes as an answer too, though nothing was asked.
        self.count = self.count.saturating_sub(1);
        if self.is_empty() {
            self.since = None;
        }
        std::mem::take(&mut self.preface)
    }

    pub fn await_preview(&mut self, number: u64, purpose: PreviewFor) {
        self.preview = Some(AwaitedPreview { number, purpose });
    }

    /// What the preview with this number is for. `None` if a newer one has been asked for since.
    pub fn receive_preview(&mut self, number: u64) -> Option<PreviewFor> {
        let awaited = self.preview.take_if(|awaited| awaited.number == number)?;
        Some(awaited.purpose)
    }

    #[cfg(test)]
    pub fn awaits_preview(&self) -> bool {
        self.preview.is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Whether the wait has been long enough to say so.
    pub fn is_slow(&self) -> bool {
        self.since.is_some_and(|since| since.elapsed() > NOTICEABLE)
    }
}
