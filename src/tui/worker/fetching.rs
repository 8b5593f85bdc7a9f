//! The worker's jobs that read sources, and so may wait for the network.

use super::Worker;
use super::jobs::{Confirmation, Report};
use crate::features::plan::Request;
use crate::features::sources::update::Update;
use crate::tui::action::Command;
use crate::tui::message::Message;
use crate::words::count;
use anyhow::{Result, anyhow};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

impl Worker {
    pub fn read_catalog(&mut self) -> Result<()> {
        self.fetch(|fetcher, _| Report::StoredCatalog(fetcher.catalog(None)));
        Ok(())
    }

    pub fn fetch_catalog(&mut self) -> Result<()> {
        self.fetch(|fetcher, control| Report::FetchedCatalog(fetcher.catalog(Some(control))));
        Ok(())
    }

    /// `spec` is as the user typed it.
    pub fn open_source(&self, spec: String) -> Result<()> {
        self.fetch(move |fetcher, control| {
            let opened = fetcher.open_source(&spec, control);
            opened.map_or_else(Report::Failed, Report::Opened)
        });
        Ok(())
    }

    pub fn find_updates(&mut self) -> Result<()> {
        let installed = self.app.installed(&self.shelf()?.survey, &[])?;
        self.fetch(move |fetcher, control| {
            let (updates, failures) = fetcher.updates(installed, control);
            Report::Fetched(offer_updates(updates, failures))
        });
        Ok(())
    }

    pub fn import(&mut self, path: &Path) -> Result<()> {
        let mut import = self.app.read_import(self.app.env.locate(path))?;
        self.fetch(move |fetcher, control| {
            import.fetch(fetcher, control);
            if control.cancelled.load(Relaxed) {
                let error = anyhow!("the import was cancelled, and nothing was changed");
                return Report::Failed(error);
            }
            Report::Fetched(Command::confirm(Arc::new(import).request()))
        });
        Ok(())
    }
}

/// Asks about the updates that a fetch has found, with their diffs, or says that there are none.
fn offer_updates(updates: Vec<Update>, failures: Vec<String>) -> Command {
    if !updates.iter().any(|update| update.behind) {
        let skills = count(updates.len(), "skill");
        let text = format!("Nothing is behind, of {skills} with a known source.");
        if failures.is_empty() {
            return Command::Say(Message::good(text));
        }
        return Command::Say(Message::bad(text).with_notes(failures));
    }
    let mut preface = failures;
    for update in updates.iter().filter(|update| update.behind) {
        preface.push(format!("{}: {}", update.name, update.state()));
        preface.extend(update.diff.lines().map(str::to_owned));
    }
    let request = Request::new(move |draft| draft.update(&updates, false)).about_claude();
    Command::make_with(request, Confirmation::Confirm, preface)
}
