//! Slash commands that a memory file advertises and that nothing provides.

use super::Finding;
use super::dangling::{DanglingProblem, Obstacle};
use super::finding::snippet_around;
use super::presence::KnownNames;
use crate::agent::claude::memory::MemoryFile;
use crate::skill::references::slash_commands;
use std::collections::HashSet;

/// Names that are a folder or a web page, whatever is said of them.
const COMMON_PATHS: &str = "tmp etc usr var opt dev bin home root mnt proc src app api lib docs \
    data dist public workspace health healthz metrics admin login dashboard";
/// Words that go with a path.
const PATH_WORDS: &str = "endpoint endpoints route routes url urls path paths page pages \
    directory directories folder folders structure layout prefix api serves returns redirects \
    mounted visit open bot";
const COMMAND_NOUNS: &str = "command commands skill skills slash";
const COMMAND_VERBS: &str = "run use type invoke call workflow workflows";
const HTTP_METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

/// Each command once, at its first mention.
pub(super) fn commands(file: &MemoryFile, names: &KnownNames) -> Vec<Finding> {
    // One that cannot be read has a finding of its own.
    let Ok(text) = &file.text else {
        return Vec::new();
    };
    let lines = lines_with_headings(text);
    let mut reported = HashSet::new();
    let mut found = Vec::new();
    for command in slash_commands(text) {
        let name = &command.target;
        let Some(obstacle) = Obstacle::of(names.presence(name)) else {
            continue;
        };
        let Some(line) = lines.get(command.line - 1) else {
            continue;
        };
        let snippet = snippet_around(line.text, &format!("/{name}"));
        if obstacle == Obstacle::Absent && !reads_as_command(name, &snippet, line.heading) {
            continue;
        }
        if reported.insert(name.clone()) {
            let problem = DanglingProblem::Command {
                name: name.clone(),
                obstacle,
            };
            let finding = Finding::new(problem)
                .for_name(name)
                .in_file(&file.path)
                .at_line(command.line)
                .with_snippet(snippet);
            found.push(finding);
        }
    }
    found
}

struct Line<'a> {
    text: &'a str,
    /// The heading that it stands under, or is. Empty above the first.
    heading: &'a str,
}

fn lines_with_headings(text: &str) -> Vec<Line<'_>> {
    let mut heading = "";
    let mut lines = Vec::new();
    for text in text.lines() {
        if text.starts_with('#') {
            heading = text;
        }
        lines.push(Line { text, heading });
    }
    lines
}

/// `/tmp` and `/users` look just like commands, so the line or its heading has to speak of one.
///
/// "Run /deploy" and "the /deploy skill" do. "GET /deploy" and "Use the /deploy endpoint" do not.
fn reads_as_command(name: &str, line: &str, heading: &str) -> bool {
    let (before, after) = line.split_once(&format!("/{name}")).unwrap_or((line, ""));
    let line_has = |words: &str| has_any(before, words) || has_any(after, words);
    let word_before = before
        .split_whitespace()
        .rfind(|word| word.contains(char::is_alphabetic))
        .unwrap_or_default();

    let is_request = HTTP_METHODS
        .iter()
        .any(|method| word_before.contains(method));
    if is_request || is_among(name, COMMON_PATHS) {
        return false;
    }
    // The line is better evidence than its heading, and a noun better than a verb.
    if line_has(COMMAND_NOUNS) {
        return true;
    }
    if line_has(PATH_WORDS) {
        return false;
    }
    if has_any(heading, COMMAND_NOUNS) {
        return true;
    }
    if has_any(heading, PATH_WORDS) {
        return false;
    }
    let is_compound = name.contains(['-', ':']);
    is_compound || has_any(word_before, COMMAND_VERBS) || has_any(heading, COMMAND_VERBS)
}

/// Whether `text` has one of the space-separated `words`, in any case.
fn has_any(text: &str, words: &str) -> bool {
    text.to_lowercase()
        .split(|c: char| !c.is_alphabetic())
        .any(|word| is_among(word, words))
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}
