//! The one path from a request to an applied change, for the commands and the screen alike.
//!
//! A request is planned, rehearsed on a view of the disk, and previewed by running the real
//! discovery over that view. The preview is what the user is asked about, and what is applied.

use super::App;
use crate::change::Writer;
use crate::change::journal::JournalEntry;
use crate::disk::View;
use crate::plan::effect::Effect;
use crate::plan::fit::{self, Fit};
use crate::plan::forecast::Forecast;
use crate::plan::review::{self, Cleanup};
use crate::plan::{self, Remarks, Request};
use crate::present::preview::{Preview, WordedPlan};
use crate::present::steps::StepLine;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::key::SkillKey;
use anyhow::Result;

/// What taking back one change would do.
#[derive(Clone, Debug)]
pub struct UndoPreview {
    pub target: JournalEntry,
    pub steps: Vec<String>,
    /// The steps without the bookkeeping.
    pub visible_steps: Vec<StepLine>,
    /// Its plan has only notes and advice: the journal holds the steps.
    pub preview: Preview,
}

impl App {
    /// Refuses what applying the request would refuse, and writes nothing.
    pub fn preview(&self, shelf: &SurveyedShelf, request: &Request) -> Result<Preview> {
        let shelf = &if request.is_for_any_agent() {
            shelf.clone()
        } else {
            shelf.of_claude()
        };
        let mut plan = plan::make(shelf, request).map_err(|why| why.into_error(&self.env))?;

        let mut view = View::default();
        if !plan.steps.is_empty() {
            view = Writer::rehearse(&self.env, &mut self.decisions()?, &plan.to_change(shelf))?;
        }
        let reader = self.reader.over(view);
        let agents = self
            .forecast_agents(shelf, &plan, &reader)
            .map_err(|why| why.into_error(&self.env))?;
        let setup = if plan.steps.is_empty() {
            shelf.setup().clone()
        } else {
            self.discover_again(shelf, &reader)
        };
        let mut forecast = Forecast::new(shelf, setup);
        if let Request::Move(route, _) = request {
            forecast
                .effect
                .allow_for_rename(&shelf.listing, &route.before.name, &route.after.name);
        }
        forecast.add_remarks(shelf, &mut plan.remarks);
        let mut preview = Preview::new(WordedPlan::new(shelf, &plan), forecast);
        preview.add_agents(agents, &self.env);
        Ok(preview)
    }

    /// Returns the change's id. If it `continues` the newest change, the two become one.
    pub fn apply(
        &self,
        writer: &mut Writer<'_>,
        preview: &Preview,
        continues: Option<i64>,
    ) -> Result<i64> {
        Ok(writer.apply(&preview.plan.change, continues)?.id)
    }

    /// Of the change `id`, or else of the latest one to this profile or project.
    pub fn preview_undo(&self, shelf: &SurveyedShelf, id: Option<i64>) -> Result<UndoPreview> {
        let project = shelf.setup().main_checkout();
        let undo = Writer::rehearse_undo(&self.env, &mut self.decisions()?, id, &project)?;
        let forecast = Forecast::new(
            shelf,
            self.discover_again(shelf, &self.reader.over(undo.view)),
        );
        let mut remarks = Remarks::default();
        forecast.add_remarks(shelf, &mut remarks);
        let preview = Preview::new(WordedPlan::without_steps(shelf, &remarks), forecast);
        Ok(UndoPreview {
            target: undo.target,
            steps: undo.entry.steps(&self.env),
            visible_steps: undo.entry.visible_steps(&self.env),
            preview,
        })
    }

    /// Returns the id of the undo, which is a change of its own.
    pub fn undo(&self, writer: &mut Writer<'_>, undo: &UndoPreview) -> Result<i64> {
        let project = self.inputs.setup.main_checkout();
        let saving = undo.preview.effect.saving();
        let entry = writer.undo(Some(undo.target.id), &project, Some(saving))?;
        Ok(entry.id)
    }

    /// What the review would do if it were applied as it opens, which is all that may be promised.
    pub fn outlook(&self, shelf: &SurveyedShelf) -> Option<Effect> {
        let cleanup = Cleanup::review(shelf, review::cards(shelf));
        if !cleanup.has_ticks() {
            return None;
        }
        // The review itself says why it is refused.
        let preview = self.preview(shelf, &cleanup.request()).ok()?;
        Some(preview.effect)
    }

    /// The gentlest change that makes the listing fit, and what would still be over after it.
    pub fn propose_fit(
        &self,
        shelf: &SurveyedShelf,
        budget: Option<usize>,
        spared: &[SkillKey],
    ) -> Result<Fit> {
        let mut fit = fit::propose(shelf, budget, spared);
        let preview = self.preview(shelf, &fit.request(false))?;
        fit.measure(&preview.setup, &preview.listing);
        Ok(fit)
    }
}

#[cfg(all(test, unix))]
mod tests;
