//! The prompt for a new skill's name.

use super::response::Response;
use crate::app::jobs::{Confirmation, Job};
use crate::plan::Request;
use crate::skill::candidate::Scope;
use crate::tui::action::Action;
use crate::tui::command::Command;

pub struct NewSkill {
    pub name: tui_input::Input,
    pub scope: Scope,
}

impl NewSkill {
    pub fn new(scope: Scope) -> NewSkill {
        NewSkill {
            name: tui_input::Input::default(),
            scope,
        }
    }

    pub fn act(&self, action: Action) -> Response {
        let name = self.name.value().trim();
        match action {
            Action::Move(_) => Response::STAY,
            Action::Accept if !name.is_empty() => {
                let request = Request::New {
                    name: name.to_owned(),
                    scope: self.scope,
                };
                Response::close_and(Command::submit(Job::Make(request, Confirmation::Plain)))
            }
            _ => Response::CLOSE,
        }
    }
}
