//! The worker's jobs about one skill: to say why it does not fire, and to move it.

use super::thread::Worker;
use crate::app::jobs::Report;
use crate::check::why::Checklist;
use crate::plan::moving::Relocation;
use crate::present::steps;
use crate::skill::key::SkillKey;
use anyhow::{Context, Result};

impl Worker {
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
}
