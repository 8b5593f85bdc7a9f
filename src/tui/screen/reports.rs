//! Takes each of the worker's reports to the part of the screen that it is for.

use super::state::PreviewFor;
use super::{Screen, TerminalRequest};
use crate::change::journal::JournalEntry;
use crate::change::trash::Trash;
use crate::features::plan::preview::Preview;
use crate::features::review::wording::PLAN_CHANGED;
use crate::shelf::Shelf;
use crate::shelf::survey::SurveyedShelf;
use crate::tui::action::Command;
use crate::tui::edit::FileToEdit;
use crate::tui::message::Message;
use crate::tui::overlay::Overlay;
use crate::tui::overlay::question::Question;
use crate::tui::worker::jobs::Report;
use anyhow::Result;
use std::sync::Arc;

impl Screen {
    pub(super) fn handle_report(&mut self, report: Report) -> Option<TerminalRequest> {
        let command = self.route_report(report);
        if let Some(request) = self.run(command) {
            return Some(request);
        }
        if self.loaded.complete().is_some()
            && let Some(action) = self.until_next_key.deferred
        {
            return self.act(action);
        }
        None
    }

    fn route_report(&mut self, report: Report) -> Option<Command> {
        if is_answer(&report) {
            self.pending.answer();
            if self.pending.is_empty() {
                self.tabs.catch_up();
            }
        }
        let catalog = &mut self.tabs.catalog;
        match report {
            Report::Shelf(shelf) => self.set_shelf(shelf, None),
            Report::Surveyed(surveyed) => self.set_shelf(surveyed.shelf.clone(), Some(surveyed)),
            Report::Findings(findings) => self.tabs.problems.set_findings(findings),
            Report::Journal(journal, trash) => self.finish_reload(journal, trash),
            Report::Outlook(effect) => self.loaded.outlook = effect,
            Report::Scanned => self.finish_scan(),
            Report::Previewed(number, preview) => self.set_preview(number, preview),
            Report::Warning(warning) => self.messages.warn(&warning),

            Report::Answer(command) => return Some(command),
            Report::Ask(preview) => return Some(Question::apply(preview, self.tabs.list())),
            Report::PlanChanged(open_new_plan) => {
                self.submitted_overlay = None;
                self.messages.show(Message::plain(PLAN_CHANGED));
                return Some(open_new_plan);
            }
            Report::Applied(preview) => return self.applied(&preview),
            Report::Undone(undo) => self.messages.show_undone(&undo),
            Report::Failed(error) => self.failed(&error),

            // A slow read must not replace what a fetch has brought since.
            Report::StoredCatalog(_) if catalog.catalog.is_some() => {}
            Report::StoredCatalog(stored) => return catalog.replace(stored),
            Report::FetchedCatalog(fetched) => {
                catalog.fetch_progress = None;
                return catalog.replace(fetched);
            }
            Report::Opened(opened) => catalog.set_opened(opened),
            Report::Fetched(command) => {
                catalog.fetch_progress = None;
                return Some(command);
            }
            // A line that comes after the fetch has ended is dropped.
            Report::Fetching(_) if catalog.fetch_progress.is_none() => {}
            Report::Fetching(line) => catalog.fetch_progress = Some(line),
        }
        None
    }

    fn set_shelf(&mut self, shelf: Arc<Shelf>, surveyed: Option<SurveyedShelf>) {
        if let (Some(Overlay::Cleanup(sheet)), Some(surveyed)) = (&mut self.overlay, &surveyed) {
            sheet.set_shelf(surveyed.clone());
        }
        self.tabs.set_shelf(&shelf);
        self.loaded.replace(shelf, surveyed);
        if self.tabs.list().is_empty() {
            self.detail.has_focus = false;
        }
    }

    /// The journal is the last thing that a reload sends.
    fn finish_reload(&mut self, journal: Vec<JournalEntry>, trash: Trash) {
        self.tabs.set_records(journal, trash);
        if let Some(before) = &self.until_next_key.edited_row {
            let text = self.loaded.shelf.holding(before).since_edit(before);
            self.messages.show(Message::plain(text));
        }
    }

    fn finish_scan(&mut self) {
        self.loaded.scanning = false;
        if self.until_next_key.sort_after_scan {
            self.until_next_key.sort_after_scan = false;
            self.tabs.shelf.sort_again();
        }
    }

    /// One that a newer preview has been asked for since is dropped.
    fn set_preview(&mut self, number: u64, preview: Result<Box<Preview>>) {
        let awaited = self
            .pending
            .preview
            .take_if(|(newest, _)| *newest == number);
        match (awaited, &mut self.overlay) {
            (Some((_, PreviewFor::Sheet)), Some(Overlay::Cleanup(sheet))) => {
                sheet.set_preview(preview)
            }
            // A package that cannot be installed says why when the user tries.
            (Some((_, PreviewFor::Package)), _) => {
                self.tabs.catalog.effect = preview.ok().map(|preview| preview.effect);
            }
            _ => {}
        }
    }

    /// Says what the change did. If it started a new skill, that is selected and opened in the editor.
    fn applied(&mut self, preview: &Preview) -> Option<Command> {
        self.submitted_overlay = None;
        let shelf = &self.loaded.shelf;
        self.messages.show_applied(preview, shelf.env());
        // The message says that `u` undoes it, and in the History `u` goes by the cursor.
        self.tabs.history.select_newest();
        if let Some(entry) = &preview.plan.moved_to
            && let Some(row) = shelf.row_at(entry)
        {
            self.tabs.shelf.reveal(shelf.position(&row.key)?);
        }
        let new_file = preview.plan.to_edit.as_ref()?;
        let mut rows = shelf.rows.iter();
        let row = rows.find(|row| row.candidate.path.as_ref() == Some(new_file))?;
        self.tabs.shelf.reveal(shelf.position(&row.key)?);
        Some(FileToEdit::of_row(row))
    }

    fn failed(&mut self, error: &anyhow::Error) {
        if let Some(overlay) = self.submitted_overlay.take() {
            self.overlay = Some(overlay);
        }
        self.tabs.catalog.fetch_progress = None;
        self.messages.show(Message::error(error));
    }
}

/// Whether this is the one report that ends a submitted job.
fn is_answer(report: &Report) -> bool {
    matches!(
        report,
        Report::Ask(_)
            | Report::Answer(_)
            | Report::PlanChanged(_)
            | Report::Applied(_)
            | Report::Undone(_)
            | Report::Failed(_)
    )
}
