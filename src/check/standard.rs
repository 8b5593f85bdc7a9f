//! The Agent Skills standard, as its reference validator applies it.

use super::{Finding, Rule};
use crate::env::leaf;
use crate::skill::candidate::Candidate;
use crate::skill::document::Document;
use crate::skill::frontmatter::Parse;
use crate::skill::yaml::Yaml;

const FIELDS: [&str; 6] = [
    "name",
    "description",
    "license",
    "compatibility",
    "metadata",
    "allowed-tools",
];

pub fn check(candidate: &Candidate, doc: &Document) -> Vec<Finding> {
    let Some(folder) = candidate.folder().map(leaf) else {
        return Vec::new();
    };
    if doc.front.parse != Parse::Strict {
        return vec![Finding::new(
            Rule::StandardYaml,
            "the standard asks for frontmatter in valid YAML",
            "Add it, or put the values in quotes.",
        )];
    }
    let mut found = Vec::new();
    found.extend(refused_syntax(doc.front_text()).map(|(at, what, hint)| {
        Finding::new(
            Rule::StandardYaml,
            format!("the reference validator refuses {what} in frontmatter"),
            hint,
        )
        .at(Some(doc.line_at(doc.front.source.start) + at))
    }));
    let name = doc.name.as_deref().unwrap_or_default().trim();
    let is_word = |word: &str| {
        !word.is_empty()
            && word
                .chars()
                .all(|c| c.is_alphanumeric() && !c.is_uppercase())
    };
    let flaw = match () {
        _ if name.is_empty() => Some("it has no name".to_owned()),
        _ if name.chars().count() > 64 || !name.split('-').all(is_word) => Some(
            "its name must be 1 to 64 lower-case letters, digits and single inner hyphens"
                .to_owned(),
        ),
        _ => (name != folder).then(|| format!("its name must be that of its folder, {folder}")),
    };
    found.extend(flaw.map(|flaw| {
        Finding::new(
            Rule::StandardName,
            flaw,
            "Other agents may refuse it. Mend the name field.",
        )
        .at(doc.line_of("name"))
    }));
    if doc
        .field("compatibility")
        .is_some_and(|value| matches!(value, Yaml::List(_) | Yaml::Map(_)))
    {
        let finding = Finding::new(
            Rule::StandardField,
            "its compatibility must be a text",
            "Write it as one sentence.",
        );
        found.push(finding.at(doc.line_of("compatibility")));
    }
    if !doc.has_description {
        found.push(Finding::new(
            Rule::StandardLength,
            "the standard asks for a description",
            "Add one.",
        ));
    }
    for (key, limit) in [("description", 1024), ("compatibility", 500)] {
        let length = doc
            .field(key)
            .map_or(0, |value| value.text().chars().count());
        found.extend((length > limit).then(|| {
            Finding::new(
                Rule::StandardLength,
                format!("its {key} has {length} characters, and the standard allows {limit}"),
                "Shorten it.",
            )
            .at(doc.line_of(key))
        }));
    }
    let extra: Vec<&str> = doc
        .front
        .fields
        .keys()
        .map(String::as_str)
        .filter(|key| !FIELDS.contains(key))
        .collect();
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

/// The first line, from 0, with YAML that the validator's parser leaves out, and what to do about it.
fn refused_syntax(front: &str) -> Option<(usize, &'static str, &'static str)> {
    let mut keys: Vec<(usize, &str)> = Vec::new();
    // Lines that are indented further than this go on with a text.
    let mut text_indent = usize::MAX;
    for (at, line) in front.lines().enumerate() {
        let item = line.trim_start_matches(' ');
        let indent = line.len() - item.len();
        if item.trim().is_empty() || item.starts_with('#') || indent > text_indent {
            continue;
        }
        let content = item.trim_start_matches("- ").trim();
        let key_indent = line.trim_end().len() - content.len();
        let pair = content
            .split_once(": ")
            .or_else(|| Some((content.strip_suffix(':')?, "")));
        let pair = pair.filter(|_| !content.starts_with(['"', '\'', '[', '{']));
        let value = pair.map_or(content, |(_, value)| value.trim_start());
        match value.chars().next() {
            Some('[' | '{') => {
                return Some((
                    at,
                    "[ ] and { }",
                    "Write one item on each line, or use quotes.",
                ));
            }
            Some('&' | '*' | '!') => {
                return Some((
                    at,
                    "anchors and tags",
                    "Write the value out, or use quotes.",
                ));
            }
            None | Some('#') => text_indent = usize::MAX,
            Some(_) if pair.is_some() => text_indent = key_indent,
            // A text that starts on the line below its key goes on at the same indent.
            Some(_) => text_indent = indent.saturating_sub(usize::from(indent == key_indent)),
        }
        keys.retain(|(known, _)| *known <= indent);
        if let Some((key, _)) = pair {
            if keys.contains(&(key_indent, key)) {
                return Some((at, "a repeated key", "Remove one of the two."));
            }
            keys.push((key_indent, key));
        }
    }
    None
}
