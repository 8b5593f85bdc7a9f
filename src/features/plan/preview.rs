//! The one path from a request to an applied change, for the commands and the screen alike.
//!
//! A request is planned, rehearsed on a view of the disk, and previewed by running the real
//! discovery over that view. The preview is what the user is asked about, and what is applied.

use super::effect::Effect;
use super::forecast::AgentForecast;
use super::steps::StepLine;
use super::{Plan, Request};
use crate::agent::listing::Listing;
use crate::agent::setup::Setup;
use crate::app::App;
use crate::change::Writer;
use crate::change::journal::JournalEntry;
use crate::disk::View;
use crate::disk::configs::Dialect;
use crate::env::Env;
use crate::features::plan;
use crate::shelf::survey::SurveyedShelf;
use crate::store::step::Step;
use crate::words::{capital, some_of};
use anyhow::Result;
use indexmap::IndexSet;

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
        let shelf = &if request.is_about_claude {
            shelf.of_claude()
        } else {
            shelf.clone()
        };
        let plan = plan::make(shelf, request)?;
        let mut view = View::default();
        if !plan.change.steps.is_empty() {
            view = Writer::rehearse(&self.env, &mut self.decisions()?, &plan.change)?;
        }
        let reader = self.reader.over(view);
        let agents = self.forecast_agents(shelf, &plan, &reader)?;
        let mut preview = Preview::new(shelf, plan, &reader);
        for agent in &agents {
            preview.plan.notes.extend(agent.notes());
        }
        preview.agents = agents;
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
        let preview = Preview::new(shelf, Plan::default(), &self.reader.over(undo.view));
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
}

#[derive(Clone, Debug)]
pub struct Preview {
    pub plan: Plan,
    pub effect: Effect,
    /// What discovery found on the disk as the change would leave it, and the listing of that.
    pub setup: Setup,
    pub listing: Listing,
    /// For the other agents that the change is about.
    pub agents: Vec<AgentForecast>,
}

impl Plan {
    fn settings_files(&self, env: &Env) -> IndexSet<String> {
        let mut files = IndexSet::new();
        for step in &self.change.steps {
            if let Step::Key { file, dialect, .. } | Step::Item { file, dialect, .. } = step
                && !matches!(dialect, Dialect::ProjectLock | Dialect::GlobalLock)
            {
                files.insert(env.show(file));
            }
        }
        files
    }
}

impl Preview {
    /// What happened, where, and what it saves.
    pub fn outcome(&self, env: &Env) -> String {
        let mut text = capital(&self.plan.done);
        let files = self.plan.settings_files(env);
        if !files.is_empty() {
            text += &format!(" ({})", some_of(files));
        }
        if self.effect.before != self.effect.after {
            text += &format!(": {}", self.effect.sentence());
        }
        text
    }
}
