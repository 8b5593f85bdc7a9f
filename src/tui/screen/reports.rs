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
use crate::tui::edit::Edit;
use crate::tui::message::Message;
use crate::tui::overlay::Overlay;
use crate::tui::overlay::cleanup::CleanupSheet;
use crate::tui::overlay::menu::Why;
use crate::tui::overlay::question::Question;
use crate::tui::worker::jobs::{Confirmation, Job, Report};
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
        let preface = if is_answer(&report) {
            self.count_answer()
        } else {
            Vec::new()
        };
        let shelf = &self.loaded.shelf;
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

            Report::Ask(preview) => {
                let question = Question::apply(preview, preface, self.tabs.list());
                self.overlay = Some(Overlay::question(question));
            }
            Report::AskUndo(undo) => {
                self.overlay = Some(Overlay::question(Question::undo(&undo, shelf)))
            }
            Report::Fit(shelf, fit) => {
                self.overlay = Some(Overlay::Cleanup(Box::new(CleanupSheet::fit(shelf, &fit))))
            }
            Report::PlanChanged(shelf, fit) => {
                let sheet = match fit {
                    Some(fit) => CleanupSheet::fit(shelf, &fit),
                    None => CleanupSheet::review(shelf),
                };
                self.submitted_overlay = None;
                self.overlay = Some(Overlay::Cleanup(Box::new(sheet)));
                self.messages.show(Message::plain(PLAN_CHANGED));
            }
            Report::Why(row, diagnosis) => {
                self.overlay = Some(Overlay::Why(Box::new(Why::new(*row, *diagnosis))))
            }
            Report::Applied(preview) => return self.applied(&preview),
            Report::Undone(undo) => self.messages.show_undone(&undo),
            Report::Said(text) => self.messages.show(Message::good(text)),
            Report::Failed(error) => self.failed(&error),

            Report::Catalog {
                catalog: stored,
                fetched: false,
            } => return catalog.set_stored(stored),
            Report::Catalog {
                catalog: fetched, ..
            } => return catalog.set_fetched(fetched),
            Report::Updates(updates, failures) => {
                return Some(catalog.offer_updates(updates, failures));
            }
            Report::Opened(opened) => catalog.set_opened(opened),
            Report::Fetched(request) => {
                catalog.end_fetch();
                return Some(Command::submit(Job::Make(request, Confirmation::Confirm)));
            }
            Report::Fetching(line) => catalog.set_fetch_progress(line),
        }
        None
    }

    /// Counts a job as answered, and returns the lines that were waiting for its question.
    fn count_answer(&mut self) -> Vec<String> {
        let preface = self.pending.answer();
        if self.pending.is_empty() {
            self.tabs.catch_up();
        }
        preface
    }

    fn set_shelf(&mut self, shelf: Arc<Shelf>, surveyed: Option<SurveyedShelf>) {
        if let (Some(overlay), Some(surveyed)) = (&mut self.overlay, &surveyed) {
            overlay.set_shelf(surveyed);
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
            self.messages.show(Message::plain(
                self.loaded.shelf.holding(before).since_edit(before),
            ));
        }
    }

    fn finish_scan(&mut self) {
        self.loaded.scanning = false;
        if self.until_next_key.sort_after_scan {
            self.until_next_key.sort_after_scan = false;
            self.tabs.shelf.sort_again();
        }
    }

    fn set_preview(&mut self, number: u64, preview: Result<Box<Preview>>) {
        match self.pending.receive_preview(number) {
            Some(PreviewFor::Overlay) => {
                if let Some(overlay) = &mut self.overlay {
                    overlay.set_preview(preview);
                }
            }
            Some(PreviewFor::Package) => {
                // A package that cannot be installed says why when the user tries.
                if let Ok(preview) = preview {
                    self.tabs.catalog.set_effect(preview.effect);
                }
            }
            None => {}
        }
    }

    /// Says what the change did. If it started a new skill, that is selected and opened in the editor.
    fn applied(&mut self, preview: &Preview) -> Option<Command> {
        self.submitted_overlay = None;
        let shelf = &self.loaded.shelf;
        self.messages.show_applied(preview, shelf.env());
        if let Some(entry) = &preview.plan.moved_to
            && let Some(row) = shelf.row_at(entry)
        {
            self.tabs.shelf.reveal(shelf.position(&row.key)?);
        }
        let new_file = preview.plan.draft.as_ref()?;
        let row = shelf
            .rows
            .iter()
            .find(|row| row.candidate.path.as_ref() == Some(new_file))?;
        self.tabs.shelf.reveal(shelf.position(&row.key)?);
        Some(Command::edit(Edit::of_row(row)))
    }

    fn failed(&mut self, error: &anyhow::Error) {
        if let Some(overlay) = self.submitted_overlay.take() {
            self.overlay = Some(overlay);
        }
        self.tabs.catalog.end_fetch();
        self.messages.show(Message::error(error));
    }
}

/// Whether this is the one report that ends a submitted job.
fn is_answer(report: &Report) -> bool {
    matches!(
        report,
        Report::Ask(_)
            | Report::AskUndo(_)
            | Report::Fit(..)
            | Report::PlanChanged(..)
            | Report::Why(..)
            | Report::Applied(_)
            | Report::Undone(_)
            | Report::Said(_)
            | Report::Failed(_)
    )
}
