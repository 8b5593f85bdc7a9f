//! The Agent Skills standard, as its reference validator applies it.

use super::{Finding, Rule};
use crate::env::leaf;
use crate::skill::candidate::Candidate;
use crate::skill::document::Document;
use crate::skill::frontmatter::Parse;
use crate::skill::yaml::Yaml;
use icu_normalizer::ComposingNormalizerBorrowed;

const FIELDS: [&str; 6] = [
    "name",
    "description",
    "license",
    "compatibility",
    "metadata",
    "allowed-tools",
];
const MAX_NAME_LENGTH: usize = 64;
const MAX_LENGTHS: [(&str, usize); 2] = [("description", 1024), ("compatibility", 500)];

pub(super) fn check(candidate: &Candidate, doc: &Document) -> Vec<Finding> {
    // The standard knows no commands.
    let Some(folder) = candidate.folder() else {
        return Vec::new();
    };
    if doc.front.parse != Parse::Strict {
        let message = "the standard asks for frontmatter in valid YAML";
        let hint = "Add it, or put the values in quotes.";
        return vec![Finding::new(Rule::StandardYaml, message, hint)];
    }
    let mut found = Vec::new();
    found.extend(first_refused_syntax(doc));
    if let Some(message) = name_problem(doc, leaf(folder)) {
        let hint = "Other agents may refuse it. Fix the name field.";
        found.push(Finding::new(Rule::StandardName, message, hint).at_line(doc.line_of("name")));
    }
    if let Some(Yaml::List(_) | Yaml::Map(_)) = doc.field("compatibility") {
        let message = "its compatibility must be a text";
        let finding = Finding::new(Rule::StandardField, message, "Write it as one sentence.");
        found.push(finding.at_line(doc.line_of("compatibility")));
    }
    if !doc.has_description {
        let message = "the standard asks for a description";
        found.push(Finding::new(Rule::StandardLength, message, "Add one."));
    }
    for (field, limit) in MAX_LENGTHS {
        let length = doc
            .field(field)
            .map_or(0, |value| value.text().chars().count());
        if length > limit {
            let message =
                format!("its {field} has {length} characters, and the standard allows {limit}");
            let finding = Finding::new(Rule::StandardLength, message, "Shorten it.");
            found.push(finding.at_line(doc.line_of(field)));
        }
    }
    let unknown = unknown_fields(doc);
    if let Some(first) = unknown.first() {
        let message = format!("the standard has no field {}", unknown.join(", "));
        let hint = "Move your own keys under metadata. Claude Code's own must stay.";
        found.push(Finding::new(Rule::StandardField, message, hint).at_line(doc.line_of(first)));
    }
    found
}

fn name_problem(doc: &Document, folder: String) -> Option<String> {
    // The Finder writes an accent as a character of its own, and editors do not.
    let nfkc = ComposingNormalizerBorrowed::new_nfkc();
    let name = nfkc.normalize(doc.name.as_deref().unwrap_or_default().trim());
    if name.is_empty() {
        Some("it has no name".to_owned())
    } else if name.chars().count() > MAX_NAME_LENGTH || !name.split('-').all(is_lower_case_word) {
        let form = "1 to 64 lower-case letters, digits and single inner hyphens";
        Some(format!("its name must be {form}"))
    } else if name != nfkc.normalize(&folder) {
        Some(format!("its name must be that of its folder, {folder}"))
    } else {
        None
    }
}

fn is_lower_case_word(word: &str) -> bool {
    !word.is_empty()
        && word
            .chars()
            .all(|c| c.is_alphanumeric() && !c.is_uppercase())
}

fn unknown_fields(doc: &Document) -> Vec<String> {
    let keys = doc.front.fields.keys();
    keys.filter(|key| !FIELDS.contains(&key.as_str()))
        .cloned()
        .collect()
}

/// The first use of YAML that the validator refuses.
///
/// The parsed value no longer shows how it was written, so this reads the lines. It passes over
/// those that go on with a text, where a `[` or a `*` is just a character.
fn first_refused_syntax(doc: &Document) -> Option<Finding> {
    // The keys of the maps that are still open, each with its column.
    let mut open_keys: Vec<(usize, &str)> = Vec::new();
    let mut text_indent = None;
    for (number, line) in (doc.line_at(doc.front.source.start)..).zip(doc.front_text().lines()) {
        let refused = |what: &str, hint: &str| {
            let message = format!("the reference validator refuses {what} in frontmatter");
            Some(Finding::new(Rule::StandardYaml, message, hint).at_line(number))
        };
        let Some(line) = YamlLine::read(line) else {
            continue;
        };
        if text_indent.is_some_and(|indent| line.indent > indent) {
            continue;
        }
        if line.value.starts_with(['[', '{']) {
            return refused("[ ] and { }", "Write one item on each line, or use quotes.");
        }
        if line.value.starts_with(['&', '*', '!']) {
            return refused("anchors and tags", "Write the value out, or use quotes.");
        }
        text_indent = line.text_indent();

        open_keys.retain(|(column, _)| *column <= line.indent);
        if let Some(key) = line.key {
            if open_keys.contains(&(line.content_column, key)) {
                return refused("a repeated key", "Remove one of the two.");
            }
            open_keys.push((line.content_column, key));
        }
    }
    None
}

/// `  - key: value`, of which any part may be missing.
struct YamlLine<'a> {
    indent: usize,
    /// Where the key or the value starts, past any `- `.
    content_column: usize,
    key: Option<&'a str>,
    value: &'a str,
}

impl<'a> YamlLine<'a> {
    /// `None` for a blank line or a comment.
    fn read(line: &'a str) -> Option<YamlLine<'a>> {
        let unindented = line.trim_start_matches(' ');
        if unindented.trim().is_empty() || unindented.starts_with('#') {
            return None;
        }
        let content = unindented.trim_start_matches("- ").trim();
        let (key, value) = if content.starts_with(['"', '\'', '[', '{']) {
            (None, content)
        } else if let Some((key, value)) = content.split_once(": ") {
            (Some(key), value.trim_start())
        } else if let Some(key) = content.strip_suffix(':') {
            (Some(key), "")
        } else {
            (None, content)
        };
        Some(YamlLine {
            indent: line.len() - unindented.len(),
            content_column: line.trim_end().len() - content.len(),
            key,
            value,
        })
    }

    /// If a text starts here, it goes on in the lines that are indented further than this.
    fn text_indent(&self) -> Option<usize> {
        if self.value.is_empty() || self.value.starts_with('#') {
            return None;
        }
        let is_list_item = self.content_column != self.indent;
        match self.key {
            Some(_) => Some(self.content_column),
            None if is_list_item => Some(self.indent),
            // A text that starts on the line below its key goes on at the same indent.
            None => Some(self.indent.saturating_sub(1)),
        }
    }
}
