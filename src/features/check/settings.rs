//! Settings that Claude Code ignores. A snippet is never cut from the file, which holds secrets.

use super::{Finding, Rule, Severity};
use crate::agent::claude::facts::FACTS;
use crate::agent::claude::schema;
use crate::agent::claude::settings::{Layer, OVERRIDES, SettingsLevel};
use crate::agent::reason::MOD_MISSING;
use crate::shelf::compare::Comparison;
use crate::shelf::{Row, Shelf, lookup};
use crate::words::some_of;
use serde_json::Value;

pub(super) fn check(shelf: &Shelf) -> Vec<Finding> {
    let mut found = Vec::new();
    for layer in &shelf.setup().settings.layers {
        if let Some(invalid) = &layer.invalid {
            let message = format!("{}: {}", invalid.cause, layer.consequence());
            let finding = Finding::new(Rule::VoidSettings, message, "Fix that place in the file.");
            found.push(finding.in_file(&layer.path).at_line(invalid.line));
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
    if let Some(comparison) = Comparison::of(shelf)
        && !comparison.differences.is_empty()
    {
        found.push(listing_differs(&comparison).in_file(&shelf.env().cwd));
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
    let no_effect = format!("the override for {name} has no effect");
    // It is a plugin's skill or a subagent, whose state takes our mod.
    if let Some(row) = shelf.named(name).next() {
        let hint = match shelf.mod_obstacle_for(row) {
            Some(obstacle) => obstacle.to_owned(),
            None => MOD_MISSING.to_owned(),
        };
        let mut finding = Finding::new(Rule::UselessOverride, no_effect, hint);
        finding.key = Some(row.key.clone());
        return finding;
    }
    if let Some(skill) = skill_with_alias(shelf, name) {
        let message = format!("{no_effect}: that is only an alias of {skill}");
        return Finding::new(
            Rule::UselessOverride,
            message,
            format!("Use the key {skill}."),
        );
    }
    let mut hint = "It may belong to another machine.".to_owned();
    if let Some(nearest) = lookup::nearest(name, shelf.rows.iter().map(Row::name)).first() {
        hint = format!("Did you mean {nearest}? {hint}");
    }
    let message = format!("{no_effect}: no known project has a skill of that name");
    let mut finding = Finding::new(Rule::UselessOverride, message, hint);
    finding.rests_on_absence = true;
    finding.with_level(Severity::Note)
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

/// A session was sent another listing than the settings and the files lead one to expect.
fn listing_differs(comparison: &Comparison) -> Finding {
    let hint = if comparison.has_other_model {
        "If that is your usual model, set it as \"model\" in your settings, or pass --model. \
         If you have changed models since, the next session clears this."
    } else {
        "The costs shown may be off by that much. Your account, a flag or another release of \
         Claude Code can be the cause."
    };
    let differences = some_of(&comparison.differences);
    let message = format!("the latest session here differs from the prediction: {differences}");
    Finding::new(Rule::ListingDiffers, message, hint)
}
