//! The Agent Skills standard, as its reference validator applies it.

use super::{Finding, Rule};
use crate::claude::candidate::Candidate;
use crate::claude::document::Document;
use crate::claude::frontmatter::Parse;
use crate::env::leaf;

const FIELDS: [&str; 6] = ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];

pub fn check(candidate: &Candidate, doc: &Document) -> Vec<Finding> {
    let Some(folder) = candidate.folder().map(leaf) else { return Vec::new() };
    if doc.front.parse != Parse::Strict {
        return vec![Finding::new(
            Rule::StandardYaml,
            "the standard asks for frontmatter in valid YAML",
            "Add it, or put the values in quotes.",
        )];
    }
    let mut found = Vec::new();
    let is_flow = |line: &str| {
        line.split_once(": ")
            .is_some_and(|(key, value)| !key.trim().contains(' ') && value.trim_start().starts_with(['[', '{']))
    };
    if let Some(at) = doc.front_text().lines().position(is_flow) {
        let finding = Finding::new(
            Rule::StandardYaml,
            "the reference validator refuses [ ] and { } in frontmatter",
            "Write one item on each line, or put the value in quotes.",
        );
        found.push(finding.at(Some(doc.line_at(doc.front.source.start) + at)));
    }
    let name = doc.name.as_deref().unwrap_or_default().trim();
    let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() && !c.is_uppercase());
    let flaw = match () {
        _ if name.is_empty() => Some("it has no name".to_owned()),
        _ if name.chars().count() > 64 || !name.split('-').all(is_word) => {
            Some("its name must be 1 to 64 lower-case letters, digits and single inner hyphens".to_owned())
        }
        _ => (name != folder).then(|| format!("its name must be that of its folder, {folder}")),
    };
    found.extend(flaw.map(|flaw| {
        Finding::new(Rule::StandardName, flaw, "Other agents may refuse it. Mend the name field.")
            .at(doc.line_of("name"))
    }));
    if !doc.has_description {
        found.push(Finding::new(Rule::StandardLength, "the standard asks for a description", "Add one."));
    }
    for (key, limit) in [("description", 1024), ("compatibility", 500)] {
        let length = doc.field(key).map_or(0, |value| value.text().chars().count());
        found.extend((length > limit).then(|| {
            Finding::new(
                Rule::StandardLength,
                format!("its {key} has {length} characters, and the standard allows {limit}"),
                "Shorten it.",
            )
            .at(doc.line_of(key))
        }));
    }
    let extra: Vec<&str> = doc.front.fields.keys().map(String::as_str).filter(|key| !FIELDS.contains(key)).collect();
    found.extend(extra.first().map(|first| {
        Finding::new(
            Rule::StandardField,
            format!("the standard has no field {}", extra.join(", ")),
            "Move your own keys under metadata. Claude Code's own must stay.",
        )
        .at(doc.line_of(first))
    }));
    found
}
