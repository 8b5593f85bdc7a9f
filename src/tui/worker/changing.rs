//! The worker's jobs that change something or offer to, and when each asks the user first.

use super::jobs::{Confirmation, MachineJob, Report};
use super::thread::Worker;
use crate::app::ledger::Ledger;
use crate::change::{Edit, Writer, trash};
use crate::features::machines::setup;
use crate::features::moving::Relocation;
use crate::features::plan::preview::Preview;
use crate::features::plan::{Batch, Request, steps};
use crate::features::review::{self, Cleanup};
use crate::features::why::Checklist;
use crate::skill::identity::SkillKey;
use crate::usage::scan::ScanProgress;
use anyhow::{Context, Result, anyhow};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

impl Worker {
    pub(super) fn make(&mut self, request: &Request, confirmation: Confirmation) -> Result<()> {
        let last = self.last_change.take();
        let continues = if confirmation == Confirmation::Continues {
            last
        } else {
            None
        };
        let preview = Box::new(self.app.preview(self.shelf()?, request)?);
        if preview.plan.change.steps.is_empty() {
            self.last_change = continues;
            self.reports.send(Report::Applied(preview));
            return Ok(());
        }
        let must_ask = match confirmation {
            Confirmation::Confirm => true,
            Confirmation::Plain | Confirmation::Continues => preview.plan.question.is_some(),
        };
        if must_ask {
            self.reports.send(Report::Ask(preview));
            return Ok(());
        }
        self.apply(preview, continues)
    }

    /// A plan can lie open for hours. If the disk or the logs now give other advice, it is not applied.
    pub(super) fn apply_plan(&mut self, plan: &Cleanup) -> Result<()> {
        let mut ledger = Ledger::open(self.app.env.clone(), true)?;
        let history = ledger.refresh(&self.app.transcript_folders(), &ScanProgress::default())?;
        self.app.take_scan(history, &mut ledger)?;
        self.reload()?;

        let shelf = self.shelf()?;
        if plan.is_made_of(&review::cards(shelf)) {
            return self.make(&plan.request(), Confirmation::Plain);
        }
        let fit = match plan.batch {
            Batch::Review => None,
            Batch::Fit => Some(self.app.propose_fit(shelf, None, &[])?),
        };
        self.reports.send(Report::PlanChanged(shelf.clone(), fit));
        Ok(())
    }

    pub(super) fn apply(
        &mut self,
        mut preview: Box<Preview>,
        continues: Option<i64>,
    ) -> Result<()> {
        let mut writer = Writer::open(&self.app.env)?;
        let id = self.app.apply(&mut writer, &preview, continues)?;
        preview.plan.notes.extend(writer.notices());
        drop(writer);
        self.made_in_this_run.insert(id);
        self.last_change = Some(id);
        let reloaded = self.reload();
        self.reports.send(Report::Applied(preview));
        reloaded
    }

    pub(super) fn record_edit(&mut self, edit: Option<Edit>) -> Result<()> {
        if let Some(edit) = edit {
            let mut writer = Writer::open(&self.app.env)?;
            let id = self.app.record_edit(&mut writer, edit)?;
            self.made_in_this_run.insert(id);
            self.last_change = None;
        }
        self.reload()
    }

    pub(super) fn undo(&mut self, id: Option<i64>, agreed: bool) -> Result<()> {
        let undo = Box::new(self.app.preview_undo(self.shelf()?, id)?);
        if !agreed && !self.made_in_this_run.contains(&undo.target.id) {
            self.reports.send(Report::AskUndo(undo));
            return Ok(());
        }
        self.app.undo(&mut Writer::open(&self.app.env)?, &undo)?;
        self.last_change = None;
        let reloaded = self.reload();
        self.reports.send(Report::Undone(undo));
        reloaded
    }

    pub(super) fn purge(&mut self, items: &[trash::Item]) -> Result<()> {
        let purged = trash::purge(&self.app.env, items)?;
        let reloaded = self.reload();
        if let Some(error) = purged.failure(&self.app.env) {
            return Err(error);
        }
        self.reports.send(Report::Said(purged.outcome()));
        reloaded
    }

    /// Rolls back what an earlier process left unfinished.
    pub(super) fn recover(&mut self) -> Result<()> {
        let unfinished = Writer::unfinished(&self.app.env, &mut self.app.decisions()?)?;
        if unfinished.is_empty() {
            return Ok(());
        }
        for notice in Writer::open(&self.app.env)?.notices() {
            self.reports.send(Report::Warning(notice));
        }
        Ok(())
    }

    pub(super) fn explain(&self, key: &SkillKey) -> Result<()> {
        let shelf = self.shelf()?;
        let row = shelf.row(key).context("it is no longer on the shelf")?;
        let diagnosis = self.app.diagnose(shelf, Checklist::of_row(shelf, row));
        self.reports
            .send(Report::Why(Box::new(row.clone()), Box::new(diagnosis)));
        Ok(())
    }

    /// It always asks, with the steps in view, and after them the `diff` to the copy it clashes with.
    pub(super) fn relocate(&mut self, relocation: &Relocation, diff: Option<&str>) -> Result<()> {
        let shelf = &self.shelf()?.of_claude();
        let request = self.app.move_request(shelf, relocation)?;
        let mut preview = Box::new(self.app.preview(shelf, &request)?);
        let plan = &mut preview.plan;
        if plan.change.steps.is_empty() {
            self.reports.send(Report::Applied(preview));
            return Ok(());
        }
        for step in steps::abridged(&steps::visible(&plan.change.steps, &self.app.env)) {
            plan.notes.push(format!("· {step}"));
        }
        plan.notes.extend(
            diff.map(str::lines)
                .into_iter()
                .flatten()
                .map(str::to_owned),
        );
        self.reports.send(Report::Ask(preview));
        Ok(())
    }

    pub(super) fn work_on_machine(&mut self, job: MachineJob) -> Result<()> {
        match job {
            MachineJob::Export(path) => {
                let file = self.app.export()?;
                let path = self.app.env.locate(path);
                let request = Request::new(move |draft| Ok(draft.export(&path, &file)));
                self.make(&request.about_claude(), Confirmation::Plain)
            }
            MachineJob::Import(path) => self.fetch_import(&path),
            MachineJob::Setup => {
                let request = setup::setup_request(&self.app.env)?;
                self.make(&request, Confirmation::Confirm)
            }
            MachineJob::RemoveSetup => self.make(&setup::removal_request(), Confirmation::Confirm),
        }
    }

    fn fetch_import(&self, path: &Path) -> Result<()> {
        let order = self.app.order_import(self.app.env.locate(path))?;
        self.fetch(move |fetcher, control| {
            let import = fetcher.fetch_import(order, control);
            if control.cancelled.load(Relaxed) {
                return Report::Failed(anyhow!(
                    "the import was cancelled, and nothing was changed"
                ));
            }
            Report::Fetched(Arc::new(import).request())
        });
        Ok(())
    }
}
