//! What a text points at: other skills, slash commands, and files beside it.

macro_rules! pattern {
    ($name:ident, $source:expr) => {
        static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($source).expect("valid"));
    };
}

mod files;
mod prose;
mod routes;

pub use files::PLUGIN_ROOT;
pub use routes::linked_skill;

use crate::skill::document::Document;
use prose::Prose;
use std::collections::HashSet;

pattern!(SLASH, r"^/([a-z][a-z0-9]*(?:[-:_][a-z0-9]+)*)(?: |$)");
pattern!(
    BARE_SLASH,
    r"(?m)(?:^|[ \t*])/([a-z][a-z0-9]*(?:[-:_][a-z0-9]+)*)"
);
pattern!(
    HEAD,
    r"^[ \t]*(?:[-*] |[0-9]+\. )?([a-z][a-z0-9]*)(?::| [-–—(]|[ \t]*$)"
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
    /// Names in forms that often mean something else. One is a route only if it is known to be a skill's.
    pub possible_routes: Vec<Reference>,
    /// Links to other skills' `SKILL.md`, as paths.
    pub skill_links: Vec<Reference>,
    /// Paths from the skill's folder, or from `PLUGIN_ROOT`, that the reader is sent to.
    pub files: Vec<Reference>,
    /// Such paths that are only named, and may be examples.
    pub possible_files: Vec<Reference>,
    /// Every word that may be a skill's name. Generous, since it only ever protects a skill.
    pub mentions: HashSet<String>,
}

impl References {
    pub fn of(doc: &Document) -> References {
        let mut found = References {
            mentions: mentions(&doc.text, false),
            ..References::default()
        };
        let body = Prose::of(doc.body(), doc.line_at(doc.front.body_start));
        routes::collect(doc, &body, &mut found);
        files::collect(&body, &mut found);
        for kind in [
            [&mut found.routes, &mut found.possible_routes],
            [&mut found.files, &mut found.possible_files],
        ] {
            let mut seen = HashSet::new();
            for references in kind {
                references.sort_by_key(|reference| reference.line);
                references.retain(|reference| seen.insert(reference.target.clone()));
            }
        }
        found
            .mentions
            .extend(found.routes.iter().map(|route| route.target.clone()));
        found.mentions.extend(
            found
                .skill_links
                .iter()
                .filter_map(|link| linked_skill(&link.target))
                .map(Into::into),
        );
        found
    }
}

/// The slash commands that a memory file shows: in code spans, or as words of their own.
pub fn slash_commands(text: &str) -> Vec<Reference> {
    let prose = Prose::of(text, 1);
    let spans = prose
        .spans
        .iter()
        .filter_map(|(at, code)| Some(prose.reference(&SLASH.captures(code)?[1], *at)));
    let stands_alone = |name: &regex::Match<'_>| {
        let rest = prose.text[name.end()..].trim_start_matches(['*', '.', ',', ':', ';']);
        let in_code = prose::sentence(&prose.text, name.start())
            .0
            .matches('`')
            .count()
            % 2
            == 1;
        !in_code && (rest.is_empty() || rest.starts_with(char::is_whitespace))
    };
    let bare = BARE_SLASH
        .captures_iter(&prose.text)
        .filter_map(|hit| hit.get(1))
        .filter(stands_alone);
    let mut found: Vec<Reference> = spans
        .chain(bare.map(|name| prose.reference(name.as_str(), name.start())))
        .collect();
    found.sort_by_key(|command| command.line);
    found
}

fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let parts = text
        .split(|c: char| !(c.is_alphanumeric() || "-_:.".contains(c)))
        .map(|word| word.trim_matches(['.', ':', '-', '_']));
    parts
        .filter(|word| !word.is_empty())
        .map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

/// A compound word anywhere; a plain one only where it is marked as a name, or "run" would be mentioned everywhere.
/// A memory file is where people list their skills, so there a plain word also counts on a line that speaks of skills,
/// and at the head of an item or a cell.
pub fn mentions(text: &str, is_memory: bool) -> HashSet<String> {
    let is_marked = |(at, word): &(usize, &str)| {
        let (before, after) = (&text[..*at], &text[at + word.len()..]);
        let slash = before.strip_suffix('/').is_some_and(|before| {
            before.ends_with("skills")
                || before.ends_with("..")
                || !before.ends_with(|c: char| c.is_alphanumeric() || "/.<}".contains(c))
        });
        let quoted = ["`", "**", "\"", "'"]
            .iter()
            .any(|mark| before.ends_with(mark) && after.starts_with(mark));
        let introduced = [
            "$", "Skill(", "skill ", "skill: ", "use ", "Use ", "invoke ", "Invoke ",
        ]
        .iter()
        .any(|lead| before.ends_with(lead));
        word.contains(['-', ':', '_'])
            || slash
            || quoted
            || introduced
            || after.starts_with(" skill")
    };
    let lines = text.lines().filter(|_| is_memory);
    let on_topic = lines
        .clone()
        .filter(|line| line.to_lowercase().contains("skill"))
        .flat_map(words)
        .map(|(_, word)| word);
    let heads = lines
        .flat_map(|line| line.split('|'))
        .filter_map(|part| Some(HEAD.captures(part)?.get(1)?.as_str()));
    let marked = words(text).filter(is_marked).map(|(_, word)| word);
    marked
        .chain(on_topic)
        .chain(heads)
        .collect::<HashSet<_>>()
        .into_iter()
        .map(str::to_owned)
        .collect()
}
