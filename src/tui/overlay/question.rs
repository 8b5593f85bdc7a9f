//! A question that is answered with yes or no, and the job that a yes starts.

use super::Response;
use crate::change::trash;
use crate::features::archive::trash::purge_question;
use crate::features::plan::effect::Effect;
use crate::features::plan::preview::{Preview, UndoPreview};
use crate::features::plan::steps::abridged;
use crate::shelf::Shelf;
use crate::tui::action::{Action, Command};
use crate::tui::list::{List, Scroll};
use crate::tui::worker::jobs::Job;
use crate::words::capital;

pub struct Question {
    pub text: String,
    pub lines: Vec<String>,
    pub effect: Option<Effect>,
    pub scroll: Scroll,
    /// What a yes does. It is taken then.
    job: Option<Job>,
}

impl Question {
    fn new(text: String, lines: Vec<String>, job: Job) -> Question {
        Question {
            text,
            lines,
            effect: None,
            scroll: Scroll::default(),
            job: Some(job),
        }
    }

    /// Asks whether to apply a plan. About marked items it asks with the plan's summary, which names them.
    pub fn apply(mut preview: Box<Preview>, preface: Vec<String>, list: &List) -> Question {
        let plan = &mut preview.plan;
        let text = match &plan.question {
            Some(question) if !list.has_marks() => question.clone(),
            _ => format!("{}?", capital(&plan.change.summary)),
        };
        // The notes are moved, so that they are not said again once the plan is applied.
        let mut lines = preface;
        lines.append(&mut plan.notes);
        let effect = Some(preview.effect.clone());
        Question {
            effect,
            ..Question::new(text, lines, Job::Apply(preview))
        }
    }

    /// Asks whether to undo a change that the user may have forgotten.
    pub fn undo(undo: &UndoPreview, shelf: &Shelf) -> Question {
        let change = &undo.target;
        let mut lines = vec![format!(
            "It is older than this run: it was made {}.",
            change.at.ago(shelf.now())
        )];
        for step in abridged(&change.visible_steps(shelf.env())) {
            lines.push(format!("· {step}"));
        }
        let job = Job::Undo {
            id: Some(change.id),
            agreed: true,
        };
        let text = format!("Undo \"{}\"?", change.summary);
        let effect = Some(undo.preview.effect.clone());
        Question {
            effect,
            ..Question::new(text, lines, job)
        }
    }

    pub fn purge(items: &[trash::Item], shelf: &Shelf) -> Question {
        let mut lines = Vec::new();
        for item in items {
            let place = shelf.env().show(item.origin.as_ref().unwrap_or(&item.path));
            let age = item
                .at
                .map(|time| time.ago(shelf.now()))
                .unwrap_or_default();
            lines.push(format!("{place}  {age}"));
        }
        Question::new(
            purge_question(items.len()),
            lines,
            Job::Purge(items.to_vec()),
        )
    }

    pub fn act(&mut self, action: Action) -> Response {
        match action {
            Action::Move(motion) => {
                self.scroll.step(motion);
                Response::STAY
            }
            Action::Accept => Response::Close(self.job.take().map(Command::submit)),
            _ => Response::CLOSE,
        }
    }
}
