//! How another agent stands with a skill, and what it has after a change, in words.

use super::Sharing;
use crate::env::Env;

impl Sharing {
    /// To follow the agent's name.
    pub fn text(&self, env: &Env) -> String {
        match self {
            Sharing::Through(folder) => format!("sees it in {}", env.show(folder)),
            Sharing::Synced => "has it".to_owned(),
            Sharing::Missing => "does not have it".to_owned(),
            Sharing::Held => "held back".to_owned(),
            Sharing::Off => "not synced while it is off".to_owned(),
            Sharing::NotChosen => "not among the skills chosen for it".to_owned(),
            Sharing::UserOnly => {
                "not given, because this agent ignores disable-model-invocation".to_owned()
            }
            Sharing::Duplicate(name) => {
                format!("not given, because it has another skill named {name}")
            }
            Sharing::DuplicateElsewhere(file) => format!(
                "not given, because in another project it has {} under that name",
                env.show(file)
            ),
            Sharing::Refused(refusal) => format!("would refuse it: {refusal}"),
            Sharing::Uncopyable(flaw) => format!("would refuse it: {flaw}"),
            Sharing::CopyChanged => "its copy was changed there, and is left alone".to_owned(),
            Sharing::NameTaken => {
                "a conflict: it has another of that name, which is left alone".to_owned()
            }
        }
    }
}
