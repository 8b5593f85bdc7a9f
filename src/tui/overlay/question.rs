//! A question that is answered with yes or no, and the job that a yes starts.

use super::{Overlay, Response};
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
    fn open(text: String, lines: Vec<String>, effect: Option<Effect>, job: Job) -> Command {
        Command::Open(Overlay::Question(Box::new(Question {
            text,
            lines,
            effect,
            scroll: Scroll::default(),
            job: Some(job),
        })))
    }

    /// Asks whether to apply a plan. About marked items it asks with the plan's summary, which names them.
    pub fn apply(mut preview: Box<Preview>, list: &List) -> Command {
        let plan = &mut preview.plan;
        let text = match &plan.question {
            Some(question) if !list.has_marks() => question.clone(),
            _ => format!("{}?", capital(&plan.change.summary)),
        };
        // The notes are moved, so that they are not said again once the plan is applied.
        let lines = std::mem::take(&mut plan.notes);
        let effect = preview.effect.clone();
        let job = Job::new(|worker| worker.apply(preview, None));
        Question::open(text, lines, Some(effect), job)
    }

    /// Asks whether to undo a change that the user may have forgotten.
    pub fn undo(undo: &UndoPreview, shelf: &Shelf) -> Command {
        let change = &undo.target;
        let mut lines = vec![format!(
            "It is older than this run: it was made {}.",
            change.at.ago(shelf.now())
        )];
        for step in abridged(&change.visible_steps(shelf.env())) {
            lines.push(format!("· {step}"));
        }
        let id = change.id;
        let job = Job::new(move |worker| worker.undo(Some(id), true));
        let text = format!("Undo \"{}\"?", change.summary);
        Question::open(text, lines, Some(undo.preview.effect.clone()), job)
    }

    pub fn purge(items: Vec<trash::TrashItem>, shelf: &Shelf) -> Command {
        let mut lines = Vec::new();
        for item in &items {
            let place = shelf.env().show(item.origin.as_ref().unwrap_or(&item.path));
            let age = item.at.map(|time| time.ago(shelf.now()));
            lines.push(format!("{place}  {}", age.unwrap_or_default()));
        }
        let text = purge_question(items.len());
        let job = Job::new(move |worker| worker.purge(&items));
        Question::open(text, lines, None, job)
    }

    pub fn act(&mut self, action: Action) -> Response {
        if action == Action::Accept
            && let Some(job) = self.job.take()
        {
            return Response::CloseAnd(Command::Submit(job));
        }
        super::scroll_or_close(&mut self.scroll, action)
    }
}
