//! What a name leads to, and the slash commands that a memory file advertises in vain.

use super::finding::snippet_around;
use super::{Finding, Rule};
use crate::agent::claude::facts::FACTS;
use crate::agent::claude::memory::MemoryFile;
use crate::agent::outcome::Status;
use crate::shelf::Row;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::Fault;
use crate::skill::references::slash_commands;
use std::collections::{HashMap, HashSet};

/// What a name turns out to be. Of several things with one name, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    Absent,
    Archived,
    Off,
    There,
}

/// Every name that something on the shelf answers to.
#[derive(Default)]
pub(super) struct KnownNames(HashMap<String, Presence>);

impl KnownNames {
    pub fn of(shelf: &SurveyedShelf) -> KnownNames {
        let mut names = KnownNames::default();
        for item in shelf.inputs.archive.iter() {
            names.add(&item.candidate.name, Presence::Archived);
        }
        for row in shelf.skills() {
            names.add_row(row);
        }

        // A route can lead to a subagent or a whole plugin too, unless a skill has that name.
        let subagents = shelf
            .subagents()
            .iter()
            .map(|row| row.candidate.bare_name());
        let plugins = shelf
            .setup()
            .plugins
            .iter()
            .map(|plugin| plugin.name.as_str());
        for name in subagents.chain(plugins) {
            names.0.entry(name.to_owned()).or_insert(Presence::There);
        }
        names
    }

    fn add_row(&mut self, row: &Row) {
        let candidate = &row.candidate;
        if row.is_from_plugin()
            && let Some(prefix) = candidate.name.prefix()
        {
            self.add(&format!("{prefix}:"), Presence::There);
        }
        let presence = match row.outcome.status {
            // One that cannot be seen has a finding of its own, and is not known to be gone.
            Status::Broken if candidate.fault.as_ref().is_some_and(is_unread) => Presence::There,
            Status::Broken => return,
            Status::Off => Presence::Off,
            _ => Presence::There,
        };
        let alias = candidate.wanted_alias();
        for name in [row.name(), &candidate.name]
            .into_iter()
            .chain(alias.as_deref())
        {
            self.add(name, presence);
            let short = candidate.name.without_prefix(name);
            // A plugin's `help` that is off does not take /help away.
            if short != name && !FACTS.is_command(short) {
                self.add(short, presence);
            }
        }
    }

    fn add(&mut self, name: &str, presence: Presence) {
        let known = self.0.entry(name.to_owned()).or_insert(presence);
        *known = presence.max(*known);
    }

    pub fn presence(&self, name: &str) -> Presence {
        if let Some(&presence) = self.0.get(name) {
            return presence;
        }
        // `kit:x` may be a plugin's subagent, or a skill that was copied out of its plugin.
        if let Some((_, rest)) = name.split_once(':')
            && let Some(&presence) = self.0.get(rest)
        {
            return presence;
        }
        if FACTS.is_command(name) {
            Presence::There
        } else {
            Presence::Absent
        }
    }
}

fn is_unread(fault: &Fault) -> bool {
    matches!(fault, Fault::Unreadable(_) | Fault::LinkAsText(_))
}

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
    // Each line with the heading that it stands under, or is.
    let mut lines = Vec::new();
    let mut heading = "";
    for line in text.lines() {
        if line.starts_with('#') {
            heading = line;
        }
        lines.push((line, heading));
    }

    let mut reported = HashSet::new();
    let mut found = Vec::new();
    for command in slash_commands(text) {
        let name = &command.target;
        let presence = names.presence(name);
        let consequence = "yet this file advertises it";
        let Some(finding) = presence.finding(Rule::MissingCommand, name, consequence) else {
            continue;
        };
        let Some(&(line, heading)) = lines.get(command.line - 1) else {
            continue;
        };
        let snippet = snippet_around(line, &format!("/{name}"));
        if presence == Presence::Absent && !reads_as_command(name, &snippet, heading) {
            continue;
        }
        if reported.insert(name.clone()) {
            let finding = finding.for_name(name).in_file(&file.path);
            found.push(finding.at_line(command.line).with_snippet(snippet));
        }
    }
    found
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
