//! The worker's jobs that change something or offer to, and when each asks the user first.

use super::jobs::{Confirmation, Report};
use super::thread::Worker;
use crate::app::ledger::Ledger;
use crate::change::{Edit, Writer, trash};
use crate::features::machines::setup;
use crate::features::moving::Relocation;
use crate::features::plan::preview::Preview;
use crate::features::plan::{Batch, Request, steps};
use crate::features::review::{self, Cleanup};
use crate::features::sources::package::Package;
use crate::features::why::Checklist;
use crate::skill::candidate::Scope;
use crate::skill::identity::SkillKey;
use crate::tui::action::Command;
use crate::tui::list::Scroll;
use crate::tui::message::Message;
use crate::tui::overlay::Overlay;
use crate::tui::overlay::cleanup::CleanupSheet;
use crate::tui::overlay::menu::Why;
use crate::tui::overlay::question::Question;
use crate::usage::scan::ScanProgress;
use anyhow::{Context, Result};
use std::path::Path;

impl Worker {
    /// Should it come to a question, that starts with the lines of `preface`.
    pub fn make(
        &mut self,
        request: &Request,
        confirmation: Confirmation,
        preface: Vec<String>,
    ) -> Result<()> {
        let mut continues = self.last_change.take();
        if confirmation != Confirmation::Continues {
            continues = None;
        }
        let mut preview = Box::new(self.app.preview(self.shelf()?, request)?);
        if preview.plan.change.steps.is_empty() {
            self.last_change = continues;
            self.reports.send(Report::Applied(preview));
            return Ok(());
        }
        if confirmation == Confirmation::Confirm || preview.plan.question.is_some() {
            preview.plan.notes.splice(..0, preface);
            self.reports.send(Report::Ask(preview));
            return Ok(());
        }
        self.apply(preview, continues)
    }

    /// A plan can lie open for hours. If the disk or the logs now give other advice, it is not applied.
    pub fn apply_plan(&mut self, plan: &Cleanup) -> Result<()> {
        let mut ledger = Ledger::open(self.app.env.clone(), true)?;
        let history = ledger.refresh(&self.app.transcript_folders(), &ScanProgress::default())?;
        self.app.take_scan(history, &mut ledger)?;
        self.reload()?;

        let shelf = self.shelf()?;
        if plan.is_made_of(&review::cards(shelf)) {
            return self.make(&plan.request(), Confirmation::Plain, Vec::new());
        }
        let fit = match plan.batch {
            Batch::Review => None,
            Batch::Fit => Some(self.app.propose_fit(shelf, None, &[])?.0),
        };
        let open = CleanupSheet::open(shelf.clone(), fit.as_ref());
        self.reports.send(Report::PlanChanged(open));
        Ok(())
    }

    pub fn propose_fit(&mut self) -> Result<()> {
        let shelf = self.shelf()?;
        let (fit, _) = self.app.propose_fit(shelf, None, &[])?;
        self.answer(CleanupSheet::open(shelf.clone(), Some(&fit)))
    }

    fn answer(&self, command: Command) -> Result<()> {
        self.reports.send(Report::Answer(command));
        Ok(())
    }

    pub fn apply(&mut self, mut preview: Box<Preview>, continues: Option<i64>) -> Result<()> {
        let mut writer = Writer::open(&self.app.env)?;
        let id = writer.apply(&preview.plan.change, continues)?.id;
        preview.plan.notes.append(&mut writer.notices);
        drop(writer);
        self.made_in_this_run.insert(id);
        self.last_change = Some(id);
        let reloaded = self.reload();
        self.reports.send(Report::Applied(preview));
        reloaded
    }

    pub fn record_edit(&mut self, edit: Option<Edit>) -> Result<()> {
        if let Some(edit) = edit {
            let mut writer = Writer::open(&self.app.env)?;
            let id = self.app.record_edit(&mut writer, edit)?;
            self.made_in_this_run.insert(id);
            self.last_change = None;
        }
        self.reload()
    }

    pub fn undo(&mut self, id: Option<i64>, agreed: bool) -> Result<()> {
        let undo = Box::new(self.app.preview_undo(self.shelf()?, id)?);
        if !agreed && !self.made_in_this_run.contains(&undo.target.id) {
            return self.answer(Question::undo(&undo, self.shelf()?));
        }
        self.app.undo(&mut Writer::open(&self.app.env)?, &undo)?;
        self.last_change = None;
        let reloaded = self.reload();
        self.reports.send(Report::Undone(undo));
        reloaded
    }

    pub fn purge(&mut self, items: &[trash::TrashItem]) -> Result<()> {
        let purged = trash::purge(&self.app.env, items)?;
        let reloaded = self.reload();
        if let Some(error) = purged.failure() {
            return Err(error);
        }
        self.answer(Command::Say(Message::good(purged.outcome())))?;
        reloaded
    }

    /// Rolls back what an earlier process left unfinished.
    pub fn recover(&mut self) -> Result<()> {
        let unfinished = Writer::unfinished(&self.app.env, &mut self.app.decisions()?)?;
        if unfinished.is_empty() {
            return Ok(());
        }
        for notice in Writer::open(&self.app.env)?.notices {
            self.reports.send(Report::Warning(notice));
        }
        Ok(())
    }

    pub fn explain(&self, key: &SkillKey) -> Result<()> {
        let shelf = self.shelf()?;
        let row = shelf.row(key).context("it is no longer on the shelf")?;
        let diagnosis = self.app.diagnose(shelf, Checklist::of_row(shelf, row));
        self.answer(Command::Open(Overlay::Why(Box::new(Why {
            diagnosis,
            scroll: Scroll::default(),
            row: row.clone(),
        }))))
    }

    /// It always asks, with the steps in view, and after them the `diff` to the copy it clashes with.
    pub fn relocate(&mut self, relocation: &Relocation, diff: Option<&str>) -> Result<()> {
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
        let diff = diff.unwrap_or_default().lines();
        plan.notes.extend(diff.map(str::to_owned));
        self.reports.send(Report::Ask(preview));
        Ok(())
    }

    pub fn install(&mut self, packages: Vec<Package>, scope: Scope) -> Result<()> {
        let request = self.app.install_request(packages, scope)?;
        self.make(&request, Confirmation::Plain, Vec::new())
    }

    pub fn export(&mut self, path: &Path) -> Result<()> {
        let file = self.app.export()?;
        let path = self.app.env.locate(path);
        let request = Request::new(move |draft| Ok(draft.export(&path, &file)));
        self.make(&request.about_claude(), Confirmation::Plain, Vec::new())
    }

    pub fn set_up(&mut self) -> Result<()> {
        let request = setup::setup_request(&self.app.env)?;
        self.make(&request, Confirmation::Confirm, Vec::new())
    }
}
