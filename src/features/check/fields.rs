//! Fields that are read, but do not do what their author meant.

use super::{Finding, Rule, Severity};
use crate::agent::claude::facts::{FACTS, is_newer};
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::skill::document::Document;
use crate::skill::frontmatter::boolean;
use crate::skill::yaml::Yaml;
use crate::words::{clip, thousands};

pub const DISABLE_MODEL_INVOCATION: &str = "disable-model-invocation";
const USER_INVOCABLE: &str = "user-invocable";
const BOOLEANS: [&str; 3] = [DISABLE_MODEL_INVOCATION, USER_INVOCABLE, "background"];

pub(super) fn cut_by_cap(doc: &Document, cap: usize) -> Option<Finding> {
    let length = doc.summary().units;
    if length <= cap || doc.hidden_from_model {
        return None;
    }
    let message = format!(
        "description cut short: it has {} characters, and the model sees only the first {}",
        thousands(length),
        thousands(cap)
    );
    let hint = "Shorten it, and put the words that trigger it first.";
    Some(Finding::new(Rule::CutByCap, message, hint).at_line(doc.line_of("description")))
}

pub(super) fn no_description(candidate: &Candidate, doc: &Document) -> Option<Finding> {
    if doc.has_description || !doc.when_to_use.is_empty() {
        return None;
    }
    let consequence = match candidate.scope {
        Scope::Plugin => "is never offered it".to_owned(),
        _ => format!("has only \"{}\" to go by", clip(&doc.description, 50)),
    };
    // What the user types needs no description to be found.
    let level = if candidate.kind == Kind::Command || doc.hidden_from_model {
        Severity::Note
    } else {
        Severity::Warning
    };
    let message = format!("no description, so the model {consequence}");
    let hint = "Add one that says what it does and when to use it.";
    let finding = Finding::new(Rule::NoDescription, message, hint).with_level(level);
    Some(finding.at_line(doc.line_of("description")))
}

pub(super) fn uncallable(doc: &Document) -> Option<Finding> {
    if doc.user_invocable || !doc.hidden_from_model {
        return None;
    }
    let message = "nobody can run it: it is closed to both you and the model";
    let hint = "Remove one of the two fields.";
    Some(Finding::new(Rule::Uncallable, message, hint).at_line(doc.line_of(USER_INVOCABLE)))
}

/// Unknown keys that look like a known field, where that field is not there too.
pub(super) fn near_misses(doc: &Document) -> Vec<Finding> {
    let mut found = Vec::new();
    for key in doc.front.fields.keys() {
        if !FACTS.fields.contains(key)
            && let Some(field) = FACTS.fields.iter().find(|field| is_misspelling(key, field))
            && doc.field(field).is_none()
        {
            let message = format!("{key} is ignored: Claude Code knows only {field}");
            let hint = format!("Write `{field}`.");
            found.push(Finding::new(Rule::NearMissKey, message, hint).at_line(doc.line_of(key)));
        }
    }
    found
}

/// Case and separators never count. The longer the field, the more slips are allowed, because a
/// short key is too easily one letter from another word: `agents`, `mode`, `content`.
fn is_misspelling(key: &str, field: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(['-', '_', ' '], "");
    let key = letters(key);
    let field = letters(field);
    match strsim::damerau_levenshtein(&key, &field) {
        0 => true,
        1 => {
            // Only Damerau's distance counts two swapped letters as one slip.
            let swaps_letters = strsim::levenshtein(&key, &field) == 2;
            let drops_letter = key.len() < field.len();
            swaps_letters || (drops_letter && field.len() > 6) || field.len() > 8
        }
        2 => field.len() > 11,
        _ => false,
    }
}

pub(super) fn junk_booleans(doc: &Document) -> Vec<Finding> {
    let mut found = Vec::new();
    for field in BOOLEANS {
        if let Some(value) = doc.field(field)
            && boolean(value).is_none()
        {
            found.push(junk_boolean(field, &value.text()).at_line(doc.line_of(field)));
        }
    }
    found
}

/// What the `installed` version of Claude Code does not understand yet.
pub(super) fn too_new(doc: &Document, installed: &str) -> Vec<Finding> {
    let mut found = Vec::new();
    let mut require = |field: &'static str, since: &'static str| {
        if is_newer(since, installed) {
            let message = format!(
                "{field}, used in this way, needs Claude Code {since}, and yours is {installed}"
            );
            let finding = Finding::new(Rule::NewerField, message, "Update Claude Code.");
            found.push(finding.at_line(doc.line_of(field)));
        }
    };
    for gate in &FACTS.gates {
        if let Some(value) = doc.field(&gate.field)
            && value.text().contains(&gate.holding)
        {
            require(&gate.field, &gate.since);
        }
    }
    for field in BOOLEANS {
        if doc.field(field).is_some_and(is_loose_boolean) {
            require(field, &FACTS.loose_booleans_since);
        }
    }
    found
}

/// `yes`, `off`, `1` and the like.
fn is_loose_boolean(value: &Yaml) -> bool {
    boolean(value).is_some() && !matches!(&*value.text(), "true" | "false")
}

fn junk_boolean(field: &str, value: &str) -> Finding {
    let value = clip(value, 30);
    let consequence = match field {
        DISABLE_MODEL_INVOCATION => ", so the model can run it",
        USER_INVOCABLE => ", so you cannot run it",
        _ => "",
    };
    Finding::new(
        Rule::JunkBoolean,
        format!("{field} is \"{value}\", which counts as false{consequence}"),
        "Write true or false, with nothing after it.",
    )
}
