//! Settings that Claude Code ignores. A snippet is never cut from the file, which holds secrets.

use super::finding::Wording;
use super::{Finding, Rule, Severity};
use crate::agent::claude::facts::FACTS;
use crate::agent::claude::reason::MOD_MISSING;
use crate::agent::claude::schema;
use crate::agent::claude::settings::{Consequence, Layer, OVERRIDES, SettingsLevel};
use crate::agent::claude::states_mod::ModObstacle;
use crate::env::Env;
use crate::shelf::compare::{Comparison, Difference, DifferenceKind};
use crate::shelf::{Row, Shelf, lookup};
use crate::words::some_of;
use serde_json::Value;

#[derive(Clone, Debug)]
pub enum SettingsProblem {
    /// `cause` is in the parser's words.
    Invalid {
        cause: String,
        consequence: Consequence,
    },
    /// A session was sent another listing than the settings and the files lead one to expect.
    ListingDiffers(Vec<Difference>),
    /// The entry for `name` in `skillOverrides` does nothing.
    UselessOverride {
        name: String,
        target: OverrideTarget,
    },
}

/// What the name of a useless override turns out to be.
#[derive(Clone, Debug)]
pub enum OverrideTarget {
    /// An alias of the skill with this name.
    AliasOf(String),
    /// A plugin's skill or a subagent, whose state takes our mod. That is missing, or has this obstacle.
    NeedsMod(Option<ModObstacle>),
    Unknown {
        nearest: Option<String>,
    },
}

impl SettingsProblem {
    pub(super) fn rule(&self) -> Rule {
        match self {
            Self::Invalid { .. } => Rule::VoidSettings,
            Self::ListingDiffers(_) => Rule::ListingDiffers,
            Self::UselessOverride { .. } => Rule::UselessOverride,
        }
    }
}

pub(super) fn check(shelf: &Shelf) -> Vec<Finding> {
    let mut found = Vec::new();
    for layer in &shelf.setup().settings.layers {
        if let Some(invalid) = &layer.invalid {
            let problem = SettingsProblem::Invalid {
                cause: invalid.cause.clone(),
                consequence: layer.consequence(),
            };
            found.push(
                Finding::new(problem)
                    .in_file(&layer.path)
                    .at_line(invalid.line),
            );
        }
        let Some(Value::Object(overrides)) = layer.get(&[OVERRIDES]) else {
            continue;
        };
        for (name, value) in overrides {
            if takes_effect(shelf, layer, name) {
                continue;
            }
            let finding = useless_override(shelf, name)
                .for_name(name)
                .in_file(&layer.path)
                .at_line(schema::line_of(&layer.text, &[OVERRIDES, name]))
                .with_snippet(format!("{}: {value}", Value::from(name.as_str())));
            found.push(finding);
        }
    }
    if let Some(Comparison { differences, .. }) = Comparison::of(shelf)
        && !differences.is_empty()
    {
        let finding = Finding::new(SettingsProblem::ListingDiffers(differences));
        found.push(finding.in_file(&shelf.env().cwd));
    }
    found
}

/// Whether an override for `name` reaches a skill: here, in another project, or once it is
/// restored.
fn takes_effect(shelf: &Shelf, layer: &Layer, name: &str) -> bool {
    let obeys_overrides = |row: &Row| !shelf.is_state_ignored(row);
    // Only managed settings reach a bundled skill by its alias.
    let is_managed = layer.level == SettingsLevel::Managed;
    shelf.named(name).any(obeys_overrides)
        || shelf.inputs.elsewhere.iter().any(|other| other.name == name)
        || shelf.has_archived(name)
        || (is_managed && bundled_with_alias(name).is_some())
        // A clash may have qualified the name, as in `web:deploy`.
        || shelf.rows.iter().any(|row| obeys_overrides(row) && row.name() == name)
}

fn useless_override(shelf: &Shelf, name: &str) -> Finding {
    let finding_for = |target| {
        let name = name.to_owned();
        Finding::new(SettingsProblem::UselessOverride { name, target })
    };
    if let Some(row) = shelf.named(name).next() {
        let obstacle = shelf.mod_obstacle_for(row).cloned();
        let mut finding = finding_for(OverrideTarget::NeedsMod(obstacle));
        finding.key = Some(row.key.clone());
        return finding;
    }
    if let Some(skill) = skill_with_alias(shelf, name) {
        return finding_for(OverrideTarget::AliasOf(skill.to_owned()));
    }

    let near = lookup::nearest(name, shelf.rows.iter().map(Row::name));
    let nearest = near.first().map(ToString::to_string);
    finding_for(OverrideTarget::Unknown { nearest }).with_level(Severity::Note)
}

/// The name of the skill that asks for this alias, or that is called so without its plugin's prefix.
fn skill_with_alias<'a>(shelf: &'a Shelf, alias: &str) -> Option<&'a str> {
    let goes_by_it = |row: &&Row| {
        row.candidate.wanted_alias().as_deref() == Some(alias)
            || row.candidate.name.short() == alias
    };
    match shelf.skills().iter().find(goes_by_it) {
        Some(row) => Some(row.name()),
        None => bundled_with_alias(alias),
    }
}

fn bundled_with_alias(alias: &str) -> Option<&'static str> {
    let bundled = FACTS
        .bundled
        .iter()
        .find(|bundled| bundled.alias.as_deref() == Some(alias))?;
    Some(&bundled.name)
}

pub(super) fn wording(problem: &SettingsProblem, env: &Env) -> Wording {
    match problem {
        SettingsProblem::Invalid { cause, consequence } => Wording::new(
            format!("{cause}: {consequence}"),
            "Fix that place in the file.",
        ),
        SettingsProblem::ListingDiffers(differences) => listing_differs(differences),
        SettingsProblem::UselessOverride { name, target } => {
            useless_override_in_words(name, target, env)
        }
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

fn useless_override_in_words(name: &str, target: &OverrideTarget, env: &Env) -> Wording {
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
