//! The words for settings that Claude Code ignores.

use super::Wording;
use crate::check::settings::{OverrideTarget, SettingsProblem};
use crate::env::Env;
use crate::present::alert::MOD_MISSING;
use crate::shelf::compare::{Difference, DifferenceKind};
use crate::words::some_of;

pub(super) fn wording(problem: &SettingsProblem, env: &Env) -> Wording {
    match problem {
        SettingsProblem::Invalid { cause, consequence } => Wording::new(
            format!("{cause}: {consequence}"),
            "Fix that place in the file.",
        ),
        SettingsProblem::ListingDiffers(differences) => listing_differs(differences),
        SettingsProblem::UselessOverride { name, target } => useless_override(name, target, env),
    }
}

fn listing_differs(differences: &[Difference]) -> Wording {
    let is_model =
        |difference: &Difference| matches!(difference.kind, DifferenceKind::Model { .. });
    let hint = if differences.iter().any(is_model) {
        "If that is your usual model, set it as \"model\" in your settings, or pass --model. \
         If you have changed models since, the next session clears this."
    } else {
        "The costs shown may be off by that much. Your account, a flag or another release of \
         Claude Code can be the cause."
    };
    let differences = some_of(differences.iter().map(Difference::to_string));
    Wording::new(
        format!("the latest session here differs from the prediction: {differences}"),
        hint,
    )
}

fn useless_override(name: &str, target: &OverrideTarget, env: &Env) -> Wording {
    let no_effect = format!("the override for {name} has no effect");
    match target {
        OverrideTarget::AliasOf(skill) => Wording::new(
            format!("{no_effect}: that is only an alias of {skill}"),
            format!("Use the key {skill}."),
        ),
        OverrideTarget::NeedsMod(Some(obstacle)) => Wording::new(no_effect, obstacle.sentence(env)),
        OverrideTarget::NeedsMod(None) => Wording::new(no_effect, MOD_MISSING),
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
