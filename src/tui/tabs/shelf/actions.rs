//! What the Shelf tab's own keys do. One that cannot act on a row says why, and what can be done instead.

use super::{ShelfItem, ShelfTab, arranging};
use crate::agent::outcome::State;
use crate::features::overview::order::Sort;
use crate::features::plan::Request;
use crate::features::plan::targets::{Cause, Operation, Targets};
use crate::features::states;
use crate::features::states::toggles::{self, StateStep};
use crate::features::sync::{SkillsToSync, SyncRequest};
use crate::shelf::Row;
use crate::skill::candidate::Kind;
use crate::tui::action;
use crate::tui::action::{Action, Command};
use crate::tui::edit::FileToEdit;
use crate::tui::overlay::Prompt;
use crate::tui::worker::jobs::Confirmation;
use crate::words::some_of;
use clap::ValueEnum;

pub const ONLY_CLAUDE: &str = "This is for Claude Code's shelf, which v leads back to.";

impl ShelfTab {
    pub fn is_for_this_agent(&self, action: Action) -> bool {
        let is_claudes = matches!(
            action,
            Action::Rename | Action::MoveTo(_) | Action::AsSkill | Action::Sync | Action::Fit
        );
        !is_claudes || self.shelf().agent().is_main()
    }

    pub fn act(&mut self, action: Action) -> Option<Command> {
        if !self.is_for_this_agent(action) {
            return Some(Command::say(ONLY_CLAUDE));
        }
        match action {
            Action::Cycle => self.change_state(StateStep::Cycle),
            Action::Toggle => self.change_state(StateStep::OnOff),
            Action::Archive => self.archive(),
            Action::Remove => self.remove(),

            Action::Edit => self.edit(),
            Action::Why => self.on_one_skill(|row| {
                let key = row.key.clone();
                Command::submit(move |worker| worker.explain(&key))
            }),
            Action::Rename => self.on_one_skill(arranging::rename),
            Action::MoveTo(scope) => self.on_one_skill(|row| arranging::move_to(row, scope)),
            Action::AsSkill => self.on_one_skill(arranging::as_skill),
            Action::Keep => Some(self.list.make(toggles::keep(&self.target_rows()))),
            Action::New => Some(self.ask_for_new_skill()),
            Action::Arrange(action) => self.arrange(action),
            Action::Sync => Some(self.sync()),
            Action::Where => Some(self.toggle_project_only()),
            Action::Sort => {
                self.order.sort = action::next(Sort::value_variants(), self.order.sort);
                self.sort_again();
                None
            }
            Action::Fold => {
                self.toggle_grouping();
                None
            }
            _ => None,
        }
    }

    /// Whether the action has anything to act on. The menu leaves out one that has not.
    pub fn can_act(&self, action: Action) -> bool {
        let rows = self.target_rows();
        let takes_any = |operation: Operation| rows.iter().any(|row| operation.check(row).is_ok());
        match action {
            Action::Cycle | Action::Toggle => takes_any(Operation::SetState),
            Action::Archive => takes_any(Operation::Archive),
            Action::Remove => takes_any(Operation::Remove),

            Action::Edit => {
                matches!(self.selected(), Some(ShelfItem::Skill(row)) if Operation::Edit.check(row).is_ok())
            }
            Action::Why => matches!(self.selected(), Some(ShelfItem::Skill(_))),
            Action::Rename | Action::MoveTo(_) | Action::AsSkill => {
                matches!(self.selected(), Some(ShelfItem::Skill(row)) if arranging::applies(action, row))
            }
            Action::Keep => !rows.is_empty(),
            Action::Arrange(action) => self.can_arrange(action),
            _ => true,
        }
    }

    fn change_state(&mut self, step: StateStep) -> Option<Command> {
        let rows = self.target_rows();
        if let Some(plugin) = toggles::common_plugin(self.shelf(), &rows) {
            let on = !self.shelf().setup().is_on(plugin);
            // While a plugin is off, its skills' states mean nothing.
            if on || (step == StateStep::OnOff && self.is_on_pack()) {
                let request = states::plugin_request(plugin.id.clone(), on, self.level());
                return Some(Command::confirm(request));
            }
        }
        let mut targets = Operation::SetState.partition(&rows);
        // They are in Claude Code's pack, and not worth a question each time.
        if self.is_on_pack() {
            targets
                .left_out
                .retain(|row| !matches!(row.cause, Cause::BuiltInSubagent));
        }
        // Skills in different states all go one step on from the highest of them.
        let eligible = targets.keys.iter().filter_map(|key| self.shelf().row(key));
        let Some(highest) = eligible.map(|row| self.shown_state(row)).min() else {
            return explain_refusal(&targets);
        };
        let mut state = step.after(highest);
        if state == State::UserInvocableOnly && rows.iter().all(|row| row.is_subagent()) {
            state = state.next();
        }
        while !self.shelf().agent().has_state(state) {
            state = state.next();
        }
        let preface = left_out(&targets);
        let confirmation = if !preface.is_empty() || self.list.has_marks() {
            // Only a question can say what is left out.
            Confirmation::Confirm
        } else if self.states.saved_in_run == targets.keys {
            Confirmation::Continues
        } else {
            Confirmation::Plain
        };
        let request = states::request(targets.keys.clone(), state, self.level());
        let save = Command::make_with(request, confirmation, preface);
        self.states.choose(targets.keys, state, save);
        match step {
            // It is saved once the key rests.
            StateStep::Cycle => None,
            StateStep::OnOff => self.states.end_run(),
        }
    }

    fn archive(&mut self) -> Option<Command> {
        let targets = Operation::Archive.partition(&self.target_rows());
        let Some(first) = targets.keys.first() else {
            return explain_refusal(&targets);
        };
        let confirmation = if self.list.has_marks() || self.is_on_pack() {
            Confirmation::Confirm
        } else {
            self.list.hide_leaving(first.as_str());
            Confirmation::Plain
        };
        let preface = self.before_taking_away(&targets);
        let request = Request::new(move |draft| draft.archive(&targets.keys));
        Some(Command::make_with(request, confirmation, preface))
    }

    fn remove(&self) -> Option<Command> {
        let targets = Operation::Remove.partition(&self.target_rows());
        if targets.keys.is_empty() {
            return explain_refusal(&targets);
        }
        let preface = self.before_taking_away(&targets);
        let request = Request::new(move |draft| draft.remove(&targets.keys));
        Some(Command::make_with(
            request,
            self.list.confirmation(),
            preface,
        ))
    }

    /// The lines of the question. Among many skills, those in use are easy to overlook.
    fn before_taking_away(&self, targets: &Targets) -> Vec<String> {
        let mut lines = left_out(targets);
        let rows = targets.keys.iter().filter_map(|key| self.shelf().row(key));
        let in_use: Vec<&str> = rows.filter(|row| row.is_in_use()).map(Row::name).collect();
        if targets.keys.len() > 1 && !in_use.is_empty() {
            lines.insert(0, format!("In use: {}.", some_of(in_use)));
        }
        lines
    }

    /// Only one file can be edited, so the cursor comes before the marks.
    fn edit(&self) -> Option<Command> {
        Some(match self.selected()? {
            ShelfItem::Skill(row) => FileToEdit::of_row(self.shelf().original(row)),
            ShelfItem::Pack(_) => {
                Command::say("Skills are edited one at a time. Enter opens the pack, to pick one.")
            }
        })
    }

    /// For what is done to one skill at a time, whatever is marked.
    fn on_one_skill(&self, act: impl FnOnce(&Row) -> Command) -> Option<Command> {
        Some(match self.selected()? {
            ShelfItem::Skill(row) => act(row),
            ShelfItem::Pack(_) => {
                Command::say("This is for one skill. Enter opens the pack, to pick one.")
            }
        })
    }

    /// Whether a key acts on the pack under the cursor, and not on marks.
    fn is_on_pack(&self) -> bool {
        !self.list.has_marks() && matches!(self.selected(), Some(ShelfItem::Pack(_)))
    }

    fn ask_for_new_skill(&self) -> Command {
        let scope = self.scope();
        let label = format!("New {} skill", scope.as_str());
        Command::prompt(Prompt::new(label, move |name| {
            let name = name.to_owned();
            Command::make(Request::new(move |draft| draft.new_skill(&name, scope)))
        }))
    }

    /// Marked skills become the selection.
    fn sync(&self) -> Command {
        let scope = self.scope();
        let mut selection = SkillsToSync::Remembered;
        if self.list.has_marks() {
            let mut rows = self.target_rows();
            rows.retain(|row| row.candidate.scope == scope && row.candidate.kind == Kind::Skill);
            if rows.is_empty() {
                return Command::say(format!(
                    "Only {} skills are synced now, and none is marked. w changes whose.",
                    scope.as_str()
                ));
            }
            let names = rows.iter().map(|row| row.candidate.name.to_string());
            selection = SkillsToSync::Only(names.collect());
        }
        let request = SyncRequest {
            scope,
            selection,
            ..SyncRequest::default()
        };
        Command::confirm(request.into())
    }

    fn toggle_project_only(&mut self) -> Command {
        self.project_only = !self.project_only;
        let agent = self.shelf().agent();
        if self.project_only && !agent.has_project_switch() {
            Command::say(format!(
                "New skills are now for this project only. {} cannot switch a skill for one project.",
                agent.title()
            ))
        } else if self.project_only {
            Command::say("States and new skills are now for this project only.")
        } else {
            Command::say(
                "States and new skills are now for every project. A project's own skill is still set here.",
            )
        }
    }
}

/// Why no target is left to act on.
fn explain_refusal(targets: &Targets) -> Option<Command> {
    match &targets.left_out[..] {
        [] => None,
        [only] => Some(Command::say(only.screen_line())),
        _ => Some(Command::say(left_out(targets).join(" "))),
    }
}

/// The lines of the question about the targets that the change leaves out.
fn left_out(targets: &Targets) -> Vec<String> {
    let reasons = targets.reasons().into_iter();
    reasons.map(|why| format!("Left out: {why}")).collect()
}
