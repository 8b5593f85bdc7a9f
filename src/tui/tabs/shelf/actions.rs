//! What the Shelf tab's own keys do. One that cannot act on a row says why, and what can be done instead.

use super::{Grouping, ShelfItem, ShelfTab};
use crate::agent::claude::settings::State;
use crate::app::jobs::{Confirmation, Job};
use crate::plan::Request;
use crate::plan::targets::{Operation, Targets};
use crate::plan::toggles::{self, StateStep};
use crate::skill::key::SkillKey;
use crate::tui::action::Action;
use crate::tui::command::Command;
use crate::tui::edit::Edit;

impl ShelfTab {
    pub fn act(&mut self, action: Action) -> Option<Command> {
        match action {
            Action::Cycle => self.change_state(StateStep::Cycle),
            Action::Toggle => self.change_state(StateStep::OnOff),
            Action::Archive => self.archive(),
            Action::Remove => self.remove(),
            Action::CopyOut => self.copy_out(),
            Action::Edit => self.edit(),
            Action::Keep => Some(self.keep()),
            Action::Sync => Some(self.sync()),
            Action::Where => Some(self.toggle_project_only()),
            Action::Sort => {
                self.order.sort = self.order.sort.next();
                self.sort_again();
                None
            }
            Action::Fold => {
                self.grouping = match self.grouping {
                    Grouping::Flat => Grouping::ByPlugin,
                    Grouping::ByPlugin => Grouping::Flat,
                };
                self.refill();
                None
            }
            _ => None,
        }
    }

    fn change_state(&mut self, step: StateStep) -> Option<Command> {
        let rows = self.target_rows();
        if let Some(request) = toggles::plugin(&self.shelf, &rows, self.level()) {
            return Some(switch_plugin(request));
        }
        let targets = Operation::SetState.partition(&rows);
        let Some(first) = targets.keys.first() else {
            return explain_refusal(&targets);
        };
        let state = step.after(self.shown_state(first)?);
        let preface = left_out(&targets);
        self.states.choose(targets.keys, state, preface);
        match step {
            // It is saved once the key rests.
            StateStep::Cycle => None,
            StateStep::OnOff => self.end_run(),
        }
    }

    fn shown_state(&self, key: &SkillKey) -> Option<State> {
        if let Some(chosen) = self.states.get(key) {
            return Some(chosen);
        }
        Some(self.shelf.row(key)?.outcome.state)
    }

    /// Saves the state that Space has chosen, if one is unsaved.
    pub fn save_state(&mut self) -> Option<Command> {
        let unsaved = self.states.take_unsaved()?;
        let request = Request::State {
            keys: unsaved.keys,
            state: unsaved.state,
            to: self.level(),
        };
        let job = if unsaved.continues_run && !self.list.has_marks() {
            Job::Make(request, Confirmation::Continues)
        } else {
            self.list.job(request)
        };
        Some(Command::Submit {
            job,
            preface: unsaved.preface,
        })
    }

    /// Saves what is unsaved, so that the next press of Space starts a new change.
    pub fn end_run(&mut self) -> Option<Command> {
        let save = self.save_state();
        self.states.end_run();
        save
    }

    fn archive(&mut self) -> Option<Command> {
        let targets = Operation::Archive.partition(&self.target_rows());
        let Some(first) = targets.keys.first() else {
            return explain_refusal(&targets);
        };
        if !self.list.has_marks() {
            self.list.hide_leaving(first.as_str());
        }
        let preface = left_out(&targets);
        let job = self.list.job(Request::Archive(targets.keys));
        Some(Command::Submit { job, preface })
    }

    fn remove(&self) -> Option<Command> {
        let targets = Operation::Remove.partition(&self.target_rows());
        if targets.keys.is_empty() {
            return explain_refusal(&targets);
        }
        let preface = left_out(&targets);
        let job = self.list.job(Request::Remove(targets.keys));
        Some(Command::Submit { job, preface })
    }

    fn copy_out(&self) -> Option<Command> {
        let targets = Operation::CopyOut.partition(&self.target_rows());
        if targets.keys.is_empty() {
            return explain_refusal(&targets);
        }
        let preface = left_out(&targets);
        let request = toggles::copy_out(&self.shelf, targets.keys, self.level())?;
        let job = Job::Make(request, Confirmation::Confirm);
        Some(Command::Submit { job, preface })
    }

    /// Only one file can be edited, so the cursor comes before the marks.
    fn edit(&self) -> Option<Command> {
        let row = match self.selected()? {
            ShelfItem::Skill(row) => row,
            ShelfItem::Plugin(_) => *self.target_rows().first()?,
        };
        Some(Command::edit(Edit::of_row(row)))
    }

    fn keep(&self) -> Command {
        let request = toggles::keep(&self.target_rows());
        Command::submit(self.list.job(request))
    }

    fn sync(&self) -> Command {
        let request = Request::Sync {
            agents: Vec::new(),
            scope: self.scope(),
            hold: Vec::new(),
            release: Vec::new(),
            only: None,
        };
        Command::submit(Job::Make(request, Confirmation::Confirm))
    }

    fn toggle_project_only(&mut self) -> Command {
        self.project_only = !self.project_only;
        if self.project_only {
            Command::say("States and new skills are now for this project only.")
        } else {
            Command::say(
                "States and new skills are now for every project. A project's own skill is still set here.",
            )
        }
    }
}

fn switch_plugin(request: Request) -> Command {
    let mut reason =
        "A plugin's skills ignore overrides, so only the whole plugin can be switched.".to_owned();
    if matches!(request, Request::Plugin { on: false, .. }) {
        reason += " To keep some, mark them and press c.";
    }
    Command::Submit {
        job: Job::Make(request, Confirmation::Confirm),
        preface: vec![reason],
    }
}

/// When no target is left to act on, the first one's reason stands for all.
fn explain_refusal(targets: &Targets) -> Option<Command> {
    let first = targets.left_out.first()?;
    Some(Command::say(first.screen_line()))
}

/// The line of the question that names the targets which the change leaves out, if there are any.
fn left_out(targets: &Targets) -> Vec<String> {
    Vec::from_iter(targets.left_out_line())
}
