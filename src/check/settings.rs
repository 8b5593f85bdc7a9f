//! Settings that Claude Code ignores. A snippet is never cut from the file, which holds secrets.

use super::{Finding, Fix, Rule, Severity};
use crate::agent::claude::facts::FACTS;
use crate::agent::claude::schema;
use crate::agent::claude::settings::{self, Layer, OVERRIDES};
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::{Row, lookup};
use crate::skill::candidate::Scope;
use serde_json::Value;

pub fn check(shelf: &SurveyedShelf) -> Vec<Finding> {
    let mut found = Vec::new();
    for layer in &shelf.setup().settings.layers {
        found.extend(layer.invalid.as_ref().map(|invalid| {
            Finding::new(
                Rule::VoidSettings,
                format!("{}: {}", invalid.cause, layer.consequence()),
                "Mend that place in the file.",
            )
            .at(invalid.line)
            .in_file(&layer.path, "")
        }));
        for (name, value) in layer
            .get(&[OVERRIDES])
            .and_then(Value::as_object)
            .into_iter()
            .flatten()
        {
            found.extend(useless(shelf, layer, name).map(|finding| {
                let snippet = Some(format!("{}: {value}", Value::from(name.as_str())));
                Finding {
                    skill: Some(name.clone()),
                    snippet,
                    ..finding
                }
                .at(schema::line_of(&layer.text, &[OVERRIDES, name]))
                .in_file(&layer.path, "")
            }));
        }
    }
    found
}

fn useless(shelf: &SurveyedShelf, layer: &Layer, name: &str) -> Option<Finding> {
    let is_plugins = |row: &Row| row.candidate.scope == Scope::Plugin;
    let others = shelf
        .inputs
        .elsewhere
        .iter()
        .chain(shelf.inputs.archive.iter().map(|item| &item.candidate));
    let is_managed = layer.level == settings::SettingsLevel::Managed;
    let bundled = FACTS
        .bundled
        .iter()
        .find(|bundled| bundled.alias.as_deref() == Some(name));
    if shelf.named(name).any(|row| !is_plugins(row))
        || others.into_iter().any(|other| other.name == name)
        || (is_managed && bundled.is_some())
    {
        return None;
    }
    let finding = |why: String, hint: String| {
        Finding::new(
            Rule::UselessOverride,
            format!("the override for {name} has no effect: {why}"),
            hint,
        )
    };
    let plugin_row = shelf.rows.iter().find(|row| {
        is_plugins(row)
            && (row.name() == name
                || row.outcome.alias.as_deref() == Some(name)
                || row.candidate.name.short() == name)
    });
    let aliased = shelf
        .rows
        .iter()
        .find(|row| !is_plugins(row) && row.candidate.wanted_alias().as_deref() == Some(name))
        .map(Row::name)
        .or(bundled.map(|bundled| bundled.name.as_str()));
    match (aliased, plugin_row) {
        _ if shelf
            .rows
            .iter()
            .any(|row| !is_plugins(row) && row.name() == name) =>
        {
            None
        }
        (Some(real), _) => Some(finding(
            format!("that is only an alias of {real}"),
            format!("Use the key {real}."),
        )),
        (None, Some(row)) => {
            let hint = format!(
                "Remove it. Only the whole plugin can go: skillshelf plugin off {}",
                row.candidate.plugin.as_deref().unwrap_or_default()
            );
            // A bare name may be meant for a personal skill on another machine.
            let fix = (name.contains(':') && !is_managed).then(|| Fix::DropOverride {
                file: layer.path.clone(),
                name: name.to_owned(),
            });
            Some(Finding {
                fix,
                key: Some(row.key.clone()),
                ..finding("a plugin's skills ignore overrides".to_owned(), hint)
            })
        }
        (None, None) => {
            let near = lookup::nearest(name, shelf.rows.iter().map(Row::name))
                .first()
                .map(|near| format!("Did you mean {near}? "))
                .unwrap_or_default();
            Some(
                finding(
                    "no known project has a skill of that name".to_owned(),
                    format!("{near}It may belong to another machine."),
                )
                .level(Severity::Note),
            )
        }
    }
}
