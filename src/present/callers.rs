//! Who can run a skill, and why the other cannot.

use crate::agent::claude::precedence::Status;
use crate::env::Env;
use crate::shelf::callers::CannotCall;
use crate::shelf::{Row, Shelf};

impl Shelf {
    pub(super) fn callers_in_words(&self, row: &Row) -> String {
        let sign = if row.is_subagent() {
            '@'
        } else {
            self.agent().call_sign()
        };
        let name = row.called_name();
        let why = |obstacle: &CannotCall| obstacle.text(self.env());
        let callers = self.callers(row);
        let mut text = match (&callers.user, &callers.model) {
            (Ok(()), Ok(())) => format!("you ({sign}{name}) and the model"),
            (Ok(()), Err(model)) => format!("you ({sign}{name}); not the model: {}", why(model)),
            (Err(user), Ok(())) => format!("the model; not you: {}", why(user)),
            (Err(user), Err(model)) if user == model => format!("nobody: {}", why(user)),
            (Err(user), Err(model)) => format!("nobody: {}, and {}", why(user), why(model)),
        };
        if row.outcome.status == Status::Dormant {
            text += ", once it loads";
        }
        text
    }
}

impl CannotCall {
    pub(super) fn text(&self, env: &Env) -> String {
        match self {
            CannotCall::NotLive(status) => format!("it is {}", status.as_str()),
            CannotCall::NameTaken { name, runs } => format!("/{name} runs {runs}"),
            CannotCall::NameShared => "other skills have its name".to_owned(),
            CannotCall::NotUserInvocable => "user-invocable is not true".to_owned(),
            CannotCall::HiddenFromModel => "it is hidden from the model".to_owned(),
            CannotCall::UserOnly => "it is set to user-only".to_owned(),
            CannotCall::Denied { rule, file } => {
                format!("the deny rule {rule} in {}", env.show(file))
            }
        }
    }
}
