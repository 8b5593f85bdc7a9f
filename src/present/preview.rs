//! A planned change as the user is shown it, before and after it is made.

use crate::agent::claude::listing::Listing;
use crate::agent::claude::setup::Setup;
use crate::change::{Change, Dialect, Step};
use crate::env::Env;
use crate::plan::Summary;
use crate::plan::agent_forecast::AgentForecast;
use crate::plan::effect::Effect;
use crate::plan::forecast::Forecast;
use crate::plan::{Advice, Plan, Question, Remarks};
use crate::shelf::Shelf;
use crate::words::{capital, some_of};
use indexmap::IndexSet;
use std::path::PathBuf;

#[derive(Clone, Debug)]
pub struct Preview {
    pub plan: WordedPlan,
    pub effect: Effect,
    /// What discovery found on the disk as the change would leave it, and the listing of that.
    pub setup: Setup,
    pub listing: Listing,
    /// For the other agents that the change is about.
    pub agents: Vec<AgentForecast>,
}

/// A `Plan` in words. A command or the screen may add notes of its own.
#[derive(Clone, Debug, Default)]
pub struct WordedPlan {
    pub change: Change,
    pub notes: Vec<String>,
    pub question: Option<String>,
    pub advice: Vec<Advice>,
    /// A new file that is meant to be edited next.
    pub draft: Option<PathBuf>,
    /// Where the one skill that it moves or renames is afterwards.
    pub moved_to: Option<PathBuf>,
    /// The summary in the past tense.
    done: String,
}

impl Plan {
    /// Its steps, under the summary that the journal stores.
    pub fn to_change(&self, shelf: &Shelf) -> Change {
        Change {
            summary: self.summary.as_order(shelf.env()),
            steps: self.steps.clone(),
            project: shelf.setup().main_checkout(),
            saving: None,
        }
    }
}

impl WordedPlan {
    pub fn new(shelf: &Shelf, plan: &Plan) -> WordedPlan {
        WordedPlan {
            change: plan.to_change(shelf),
            draft: plan.to_edit.clone(),
            moved_to: match &plan.summary {
                Summary::Move(summary) => Some(summary.entry.clone()),
                _ => None,
            },
            done: plan.summary.as_done(shelf.env()),
            ..WordedPlan::without_steps(shelf, &plan.remarks)
        }
    }

    /// For an undo, whose steps and summary are in the journal.
    pub fn without_steps(shelf: &Shelf, remarks: &Remarks) -> WordedPlan {
        // Several skills can give rise to one sentence, which is said once.
        let notes = remarks.notes.iter().filter_map(|note| note.text(shelf));
        let notes: IndexSet<String> = notes.collect();
        WordedPlan {
            notes: notes.into_iter().collect(),
            question: remarks.question.as_ref().map(Question::text),
            advice: remarks.advice.iter().copied().collect(),
            ..WordedPlan::default()
        }
    }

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
    pub fn new(mut plan: WordedPlan, forecast: Forecast) -> Preview {
        plan.change.saving = Some(forecast.effect.saving());
        Preview {
            plan,
            effect: forecast.effect,
            setup: forecast.setup,
            listing: forecast.listing,
            agents: Vec::new(),
        }
    }

    pub fn add_agents(&mut self, agents: Vec<AgentForecast>, env: &Env) {
        for agent in &agents {
            self.plan.notes.extend(agent.notes(env));
        }
        self.agents = agents;
    }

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
