//! The words for settings that Claude Code ignores.

use super::Wording;
use crate::check::settings::{OverrideTarget, SettingsProblem};

pub(super) fn wording(problem: &SettingsProblem) -> Wording {
    match problem {
        SettingsProblem::Invalid { cause, consequence } => Wording::new(
            format!("{cause}: {consequence}"),
            "Mend that place in the file.",
        ),
        SettingsProblem::UselessOverride { name, target } => useless_override(name, target),
    }
}

fn useless_override(name: &str, target: &OverrideTarget) -> Wording {
    let no_effect = format!("the override for {name} has no effect");
    match target {
        OverrideTarget::AliasOf(skill) => Wording::new(
            format!("{no_effect}: that is only an alias of {skill}"),
            format!("Use the key {skill}."),
        ),
        OverrideTarget::InPlugin(id) => Wording::new(
            format!("{no_effect}: a plugin's skills ignore overrides"),
            format!("Remove it. Only the whole plugin can go: skillshelf plugin off {id}"),
        ),
        OverrideTarget::Unknown { nearest } => {
            let question = match nearest {
                Some(nearest) => format!("Did you mean {nearest}? "),
                None => String::new(),
            };
            Wording::new(
                format!("{no_effect}: no known project has a skill of that name"),
                format!("{question}It may belong to another machine."),
            )
        }
    }
}
