//! The Agent Skills standard, as its reference validator applies it.

use super::finding::Wording;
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

#[derive(Clone, Debug)]
pub enum StandardProblem {
    /// The frontmatter is missing, or is not valid YAML.
    NoYaml,
    RefusedSyntax(Syntax),
    NoName,
    MalformedName,
    NameIsNotFolder {
        folder: String,
    },
    NoDescription,
    TooLong {
        field: &'static str,
        length: usize,
        limit: usize,
    },
    CompatibilityIsNoText,
    UnknownFields(Vec<String>),
}

/// The parts of YAML that the validator's parser leaves out.
#[derive(Clone, Copy, Debug)]
pub enum Syntax {
    /// `[a, b]` and `{a: b}`.
    FlowStyle,
    AnchorOrTag,
    RepeatedKey,
}

impl StandardProblem {
    pub(super) fn rule(&self) -> Rule {
        match self {
            Self::NoYaml | Self::RefusedSyntax(_) => Rule::StandardYaml,
            Self::NoName | Self::MalformedName | Self::NameIsNotFolder { .. } => Rule::StandardName,
            Self::NoDescription | Self::TooLong { .. } => Rule::StandardLength,
            Self::CompatibilityIsNoText | Self::UnknownFields(_) => Rule::StandardField,
        }
    }
}

pub(super) fn check(candidate: &Candidate, doc: &Document) -> Vec<Finding> {
    // The standard knows no commands.
    let Some(folder) = candidate.folder() else {
        return Vec::new();
    };
    if doc.front.parse != Parse::Strict {
        return vec![Finding::new(StandardProblem::NoYaml)];
    }
    let mut found = Vec::new();
    let mut add = |problem: StandardProblem, line: Option<usize>| {
        found.push(Finding::new(problem).at_line(line));
    };

    if let Some((syntax, lines_above)) = first_refused_syntax(doc.front_text()) {
        let line = doc.line_at(doc.front.source.start) + lines_above;
        add(StandardProblem::RefusedSyntax(syntax), Some(line));
    }
    if let Some(problem) = name_problem(doc, leaf(folder)) {
        add(problem, doc.line_of("name"));
    }
    if let Some(Yaml::List(_) | Yaml::Map(_)) = doc.field("compatibility") {
        add(
            StandardProblem::CompatibilityIsNoText,
            doc.line_of("compatibility"),
        );
    }
    if !doc.has_description {
        add(StandardProblem::NoDescription, None);
    }
    for (field, limit) in MAX_LENGTHS {
        let length = doc
            .field(field)
            .map_or(0, |value| value.text().chars().count());
        if length > limit {
            let problem = StandardProblem::TooLong {
                field,
                length,
                limit,
            };
            add(problem, doc.line_of(field));
        }
    }
    let unknown = unknown_fields(doc);
    if let Some(first) = unknown.first() {
        let line = doc.line_of(first);
        add(StandardProblem::UnknownFields(unknown), line);
    }
    found
}

fn name_problem(doc: &Document, folder: String) -> Option<StandardProblem> {
    // The Finder writes an accent as a character of its own, and editors do not.
    let nfkc = ComposingNormalizerBorrowed::new_nfkc();
    let name = nfkc.normalize(doc.name.as_deref().unwrap_or_default().trim());
    if name.is_empty() {
        Some(StandardProblem::NoName)
    } else if name.chars().count() > MAX_NAME_LENGTH || !name.split('-').all(is_lower_case_word) {
        Some(StandardProblem::MalformedName)
    } else if name != nfkc.normalize(&folder) {
        Some(StandardProblem::NameIsNotFolder { folder })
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

/// The first use of YAML that the validator refuses, and how many lines are above it.
///
/// The parsed value no longer shows how it was written, so this reads the lines. It passes over
/// those that go on with a text, where a `[` or a `*` is just a character.
fn first_refused_syntax(front: &str) -> Option<(Syntax, usize)> {
    // The keys of the maps that are still open, each with its column.
    let mut open_keys: Vec<(usize, &str)> = Vec::new();
    let mut text_indent = None;
    for (lines_above, line) in front.lines().enumerate() {
        let Some(line) = YamlLine::read(line) else {
            continue;
        };
        if text_indent.is_some_and(|indent| line.indent > indent) {
            continue;
        }
        if line.value.starts_with(['[', '{']) {
            return Some((Syntax::FlowStyle, lines_above));
        }
        if line.value.starts_with(['&', '*', '!']) {
            return Some((Syntax::AnchorOrTag, lines_above));
        }
        text_indent = line.text_indent();

        open_keys.retain(|(column, _)| *column <= line.indent);
        if let Some(key) = line.key {
            if open_keys.contains(&(line.content_column, key)) {
                return Some((Syntax::RepeatedKey, lines_above));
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

const MEND_NAME: &str = "Other agents may refuse it. Fix the name field.";

pub(super) fn wording(problem: &StandardProblem) -> Wording {
    match problem {
        StandardProblem::NoYaml => Wording::new(
            "the standard asks for frontmatter in valid YAML",
            "Add it, or put the values in quotes.",
        ),
        StandardProblem::RefusedSyntax(syntax) => refused_syntax(*syntax),
        StandardProblem::NoName => Wording::new("it has no name", MEND_NAME),
        StandardProblem::MalformedName => Wording::new(
            "its name must be 1 to 64 lower-case letters, digits and single inner hyphens",
            MEND_NAME,
        ),
        StandardProblem::NameIsNotFolder { folder } => Wording::new(
            format!("its name must be that of its folder, {folder}"),
            MEND_NAME,
        ),
        StandardProblem::NoDescription => {
            Wording::new("the standard asks for a description", "Add one.")
        }
        StandardProblem::TooLong {
            field,
            length,
            limit,
        } => Wording::new(
            format!("its {field} has {length} characters, and the standard allows {limit}"),
            "Shorten it.",
        ),
        StandardProblem::CompatibilityIsNoText => Wording::new(
            "its compatibility must be a text",
            "Write it as one sentence.",
        ),
        StandardProblem::UnknownFields(fields) => Wording::new(
            format!("the standard has no field {}", fields.join(", ")),
            "Move your own keys under metadata. Claude Code's own must stay.",
        ),
    }
}

fn refused_syntax(syntax: Syntax) -> Wording {
    let refuses = |what: &str| format!("the reference validator refuses {what} in frontmatter");
    match syntax {
        Syntax::FlowStyle => Wording::new(
            refuses("[ ] and { }"),
            "Write one item on each line, or use quotes.",
        ),
        Syntax::AnchorOrTag => Wording::new(
            refuses("anchors and tags"),
            "Write the value out, or use quotes.",
        ),
        Syntax::RepeatedKey => Wording::new(refuses("a repeated key"), "Remove one of the two."),
    }
}
