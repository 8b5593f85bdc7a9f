//! What can lie over the tabs, and its keys.

use super::deck::Deck;
use super::fitting::Fitting;
use super::keys::{Action, Context};
use super::list::Cursor;
use super::screen::{Screen, TerminalRequest};
use crate::app::jobs::{Confirmation, Job};
use crate::plan::Request;
use crate::skill::candidate::Scope;
use crate::time::Time;
use std::path::PathBuf;

pub enum Overlay {
    Question(Box<Question>),
    Help(Cursor),
    Info(Cursor),
    /// Each with its sessions and the time of the last.
    Projects(Vec<(PathBuf, usize, Time)>, Cursor),
    NewSkill(tui_input::Input, Scope),
    Deck(Box<Deck>),
    Fit(Box<Fitting>),
}

pub struct Question {
    pub text: String,
    pub lines: Vec<String>,
    pub effect: Option<crate::plan::effect::Effect>,
    pub scroll: Cursor,
    /// What a yes does.
    pub job: Job,
}

impl Overlay {
    pub fn contexts(&self) -> Vec<Context> {
        match self {
            Overlay::Question(_) => vec![Context::Question, Context::Moving],
            Overlay::Help(_) | Overlay::Info(_) => vec![Context::Reading, Context::Moving],
            Overlay::Projects(..) => vec![Context::Picker, Context::Moving],
            Overlay::NewSkill(..) => vec![Context::Typing],
            Overlay::Deck(deck) => deck.contexts(),
            Overlay::Fit(_) => vec![Context::Fit, Context::Moving],
        }
    }
}

impl Screen {
    pub fn ask(
        &mut self,
        text: String,
        lines: Vec<String>,
        effect: Option<crate::plan::effect::Effect>,
        job: Job,
    ) {
        self.overlay = Some(Overlay::Question(Box::new(Question {
            text,
            lines,
            effect,
            scroll: Cursor::default(),
            job,
        })));
    }

    /// The overlay has been taken off the screen, and is put back unless the action closes it.
    pub fn act_on_overlay(
        &mut self,
        mut overlay: Overlay,
        action: Action,
    ) -> Option<TerminalRequest> {
        match (&mut overlay, action) {
            (Overlay::Question(question), Action::Move(motion)) => question.scroll.scroll(motion),
            (Overlay::Help(scroll) | Overlay::Info(scroll), Action::Move(motion)) => {
                scroll.scroll(motion)
            }
            (Overlay::Projects(projects, cursor), Action::Move(motion)) => {
                cursor.step(motion, projects.len())
            }
            (Overlay::Fit(fitting), Action::Move(motion)) => {
                fitting.cursor.step(motion, fitting.stands.len())
            }
            (Overlay::Fit(fitting), Action::Strike) => fitting.strike(),
            (Overlay::NewSkill(..), Action::Move(_)) => {}
            _ => return self.close(overlay, action),
        }
        self.overlay = Some(overlay);
        None
    }

    fn close(&mut self, overlay: Overlay, action: Action) -> Option<TerminalRequest> {
        match (overlay, action) {
            (Overlay::Deck(deck), _) => return self.act_on_deck(deck, action),
            (Overlay::Question(question), Action::Accept) => {
                self.list_mut().marks.clear();
                self.send(question.job);
            }
            (Overlay::Projects(mut projects, cursor), Action::Accept) => self
                .worker
                .send(Job::Switch(projects.swap_remove(cursor.at).0)),
            (Overlay::NewSkill(name, scope), Action::Accept) if !name.value().trim().is_empty() => {
                self.send(Job::Make(
                    Request::New {
                        name: name.value().trim().to_owned(),
                        scope,
                    },
                    Confirmation::Plain,
                ));
            }
            (Overlay::Fit(fitting), Action::Accept) => {
                self.send(Job::Make(fitting.request(), Confirmation::Agreed))
            }
            _ => {}
        }
        None
    }
}
