//! What a text points at: other skills, slash commands, and files beside it.

use crate::claude::document::Document;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use regex::Regex;
use std::collections::HashSet;
use std::sync::LazyLock;

macro_rules! pattern {
    ($name:ident, $source:expr) => {
        static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new($source).expect("valid"));
    };
}

// Each is a form that, in real packs, nearly always names a skill. A bare "use x-y" in a body mostly does not.
pattern!(
    DESCRIBED,
    r"(?:(\()|[,;.] )(?:[Uu]se|[Ss]ee) (?:the )?[$/`]?([a-z][a-z0-9]*(?:[-:][a-z0-9]+)*)`?(\)|[.,;](?: |$)| instead| skill|$)"
);
pattern!(DOLLAR, r"(?:^|[ \t(\[*])\$([a-z][a-z0-9]*(?:-[a-z0-9]+)+)(?:$|[^A-Za-z0-9_$(=-])");
pattern!(TOOL_CALL, r#"(?:^|[^A-Za-z])Skill\(["']?([a-z][a-z0-9]*(?:[-:][a-z0-9]+)*)["']?\)"#);
pattern!(COMPANION, r"(?i-u)private[ \t\n](?u:[^.]){0,120}?not[ \n]+in[ \n]+this[ \n]+pack:?[ \n]*((?u:[^.;)])+)");
pattern!(SLASH, r"^/([a-z][a-z0-9]*(?:[-:_][a-z0-9]+)*)(?: |$)");
pattern!(
    ROOTED,
    r#"(?:\$\{CLAUDE_SKILL_DIR\}|\{baseDir\})/([A-Za-z0-9_./-]*[A-Za-z0-9_-]\.[a-z]{1,4})(?:$|[ \t\n"'`),])"#
);

#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub target: String,
    pub line: usize,
}

#[derive(Clone, Debug, Default)]
pub struct References {
    /// Skills that the reader is sent to, without those that are said to be private.
    pub routes: Vec<Reference>,
    /// Paths from the skill's folder.
    pub files: Vec<Reference>,
    /// Every word that may be a skill's name. Generous, since it only ever protects a skill.
    pub mentions: HashSet<String>,
}

impl References {
    pub fn of(doc: &Document) -> References {
        let mut found = References { mentions: mentions(&doc.text), ..References::default() };
        for (key, text) in [("description", &doc.description), ("when_to_use", &doc.when_to_use)] {
            let line = doc.line_of(key).unwrap_or(1);
            let excluded = text.to_lowercase().contains("not for");
            // A plain word is a name only in the form "NOT FOR: … (use x)".
            let is_name = |hit: &regex::Captures<'_>| {
                hit[2].contains(['-', ':']) || (excluded && hit.get(1).is_some() && &hit[3] == ")")
            };
            found.routes.extend(
                DESCRIBED.captures_iter(text).filter(is_name).map(|hit| Reference { target: hit[2].to_owned(), line }),
            );
            found.named_in(text, line);
        }
        prose(doc.body(), |event, offset| {
            let line = || doc.line_at(doc.front.body_start + offset);
            match event {
                Event::Text(text) | Event::Code(text) if text.contains(['$', '{']) || text.contains("Skill(") => {
                    found.named_in(text, line())
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    found.linked(dest_url, line())
                }
                _ => {}
            }
        });
        let private: String = COMPANION.captures_iter(&doc.text).map(|hit| format!("{} ", &hit[1])).collect();
        let mut seen: HashSet<String> = words(&private).map(|(_, word)| word.to_owned()).collect();
        found.routes.retain(|route| seen.insert(route.target.clone()));
        seen.clear();
        found.files.retain(|file| seen.insert(file.target.clone()));
        found.mentions.extend(found.routes.iter().map(|route| route.target.clone()));
        found
    }

    fn named_in(&mut self, text: &str, line: usize) {
        let reference = |hit: regex::Captures<'_>| Reference { target: hit[1].to_owned(), line };
        self.routes.extend(DOLLAR.captures_iter(text).chain(TOOL_CALL.captures_iter(text)).map(reference));
        self.files.extend(ROOTED.captures_iter(text).map(reference));
    }

    fn linked(&mut self, url: &str, line: usize) {
        let path = url.split(['#', '?']).next().unwrap_or_default();
        let path = ["${CLAUDE_SKILL_DIR}/", "{baseDir}/"].iter().fold(path, |path, root| path.trim_start_matches(root));
        if let Some(name) =
            path.strip_prefix("../").and_then(|rest| rest.strip_suffix("/SKILL.md")).filter(|name| !name.contains('/'))
        {
            return self.routes.push(Reference { target: name.to_owned(), line });
        }
        // `[text](url)` and `[text]({{path}})` are examples. A real link has an ending or a folder.
        let is_file = path.contains(['.', '/'])
            && path.contains(char::is_alphanumeric)
            && !path.starts_with(['/', '~'])
            && !path.contains([':', '{', '<', '$', '*', '@']);
        self.files.extend(is_file.then(|| Reference { target: path.replace("%20", " "), line }));
    }
}

/// The slash commands that a memory file shows in code spans.
pub fn slash_commands(text: &str) -> Vec<Reference> {
    let mut found = Vec::new();
    prose(text, |event, offset| {
        let Event::Code(code) = event else { return };
        found.extend(
            SLASH
                .captures(code)
                .map(|hit| Reference { target: hit[1].to_owned(), line: text[..offset].matches('\n').count() + 1 }),
        );
    });
    found
}

/// Visits what lies outside code blocks, which hold examples.
fn prose(markdown: &str, mut visit: impl FnMut(&Event<'_>, usize)) {
    let mut in_block = false;
    for (event, range) in pulldown_cmark::TextMergeWithOffset::new(Parser::new(markdown).into_offset_iter()) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_block = true,
            Event::End(TagEnd::CodeBlock) => in_block = false,
            _ if in_block => {}
            _ => visit(&event, range.start),
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let parts = text
        .split(|c: char| !(c.is_alphanumeric() || "-_:.".contains(c)))
        .map(|word| word.trim_matches(['.', ':', '-', '_']));
    parts.filter(|word| !word.is_empty()).map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

/// A compound word anywhere; a plain one only where it is marked as a name, or "run" would be mentioned everywhere.
pub fn mentions(text: &str) -> HashSet<String> {
    let is_marked = |(at, word): &(usize, &str)| {
        let (before, after) = (&text[..*at], &text[at + word.len()..]);
        let slash = before.strip_suffix('/').is_some_and(|before| {
            before.ends_with("skills") || !before.ends_with(|c: char| c.is_alphanumeric() || "/.<}".contains(c))
        });
        let quoted = ["`", "**", "\"", "'"].iter().any(|mark| before.ends_with(mark) && after.starts_with(mark));
        let introduced = ["$", "Skill(", "skill ", "skill: ", "use ", "Use ", "invoke ", "Invoke "]
            .iter()
            .any(|lead| before.ends_with(lead));
        word.contains(['-', ':', '_']) || slash || quoted || introduced || after.starts_with(" skill")
    };
    words(text).filter(is_marked).map(|(_, word)| word).collect::<HashSet<_>>().into_iter().map(str::to_owned).collect()
}
