//! Whether the user can type a skill, and whether the model can call it.

use super::{Row, Shelf};
use crate::agent::claude::precedence::Status;
use crate::agent::claude::settings::State;
use std::path::PathBuf;

#[derive(Clone, Debug)]
pub struct Callers {
    pub user: Result<(), CannotCall>,
    pub model: Result<(), CannotCall>,
}

/// What stops the user or the model from running a skill.
#[derive(Clone, Debug, PartialEq)]
pub enum CannotCall {
    /// It is shadowed, off or broken.
    NotLive(Status),
    /// Typing `/name` runs the row with the id `runs`.
    NameTaken {
        name: String,
        runs: String,
    },
    NotUserInvocable,
    HiddenFromModel,
    UserOnly,
    /// A rule in `permissions.deny` of this settings file.
    Denied {
        rule: String,
        file: PathBuf,
    },
}

impl Shelf {
    pub fn callers(&self, row: &Row) -> Callers {
        let status = row.outcome.status;
        if !status.is_live() {
            return Callers {
                user: Err(CannotCall::NotLive(status)),
                model: Err(CannotCall::NotLive(status)),
            };
        }
        Callers {
            user: self.user_can_call(row),
            model: self.model_can_call(row),
        }
    }

    fn user_can_call(&self, row: &Row) -> Result<(), CannotCall> {
        if let Some(other) = row.outcome.typed_runs {
            return Err(CannotCall::NameTaken {
                name: row.name().to_owned(),
                runs: self.rows[other].id(),
            });
        }
        if !row.candidate.user_invocable() {
            return Err(CannotCall::NotUserInvocable);
        }
        Ok(())
    }

    /// Whatever its status is.
    pub fn model_can_call(&self, row: &Row) -> Result<(), CannotCall> {
        if row.candidate.hidden_from_model() {
            return Err(CannotCall::HiddenFromModel);
        }
        if row.outcome.state == State::UserInvocableOnly {
            return Err(CannotCall::UserOnly);
        }
        let names = deniable_names(row);
        for denial in self.setup().settings.denials() {
            if names.iter().any(|name| denial.blocks(name)) {
                return Err(CannotCall::Denied {
                    rule: denial.rule.to_owned(),
                    file: denial.layer.path.clone(),
                });
            }
        }
        Ok(())
    }
}

/// The names by which a deny rule reaches a skill. `Skill(deploy)` also blocks `web:deploy`,
/// unless `web` is a plugin.
fn deniable_names(row: &Row) -> Vec<&str> {
    let mut names = vec![row.name()];
    names.extend(row.outcome.alias.as_deref());
    if !row.is_from_plugin()
        && let Some((_, last_part)) = row.name().rsplit_once(':')
    {
        names.push(last_part);
    }
    names
}
