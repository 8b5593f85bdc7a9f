//! Gathers the places where one skill sends its reader to another.
//!
//! A form makes a sure route only if, in real packs, it nearly always names a skill.

use super::files::linked_skill;
use super::prose::{Prose, Sentence, without_marks};
use super::{Found, Reference, body_routes, description_routes};
use crate::skill::document::Document;
use crate::skill::references;
use std::collections::HashSet;

pattern!(
    OPTIONAL,
    r"(?i-u)\b(?:(?:if|when) (?:[a-z']+ ){0,3}(?:available|installed|present)|if you have|if the user has|like `|optional|e\.g|for example)"
);
pattern!(
    PRIVATE,
    r"(?i-u)\bprivate\s+(?:(?u:[^ \r\n,;:()])+\s+){0,4}?companions?(?:\s+skills?)?(?:[,(\s]+not\s+in\s+this\s+pack)?|\bnot\s+in\s+this\s+pack"
);

/// How many lines of a field's value are searched for the one that holds a name.
const FIELD_LINES: usize = 50;

/// The routes of the description and the body, but for those to `private` names.
pub fn find(doc: &Document, body: &Prose<'_>, private: &HashSet<&str>) -> Found {
    let mut routes = Routes {
        private,
        found: Found::default(),
    };
    routes.read_field(doc, "description", &doc.description);
    routes.read_field(doc, "when_to_use", &doc.when_to_use);
    routes.read_body(doc, body);
    routes.found
}

struct Routes<'a> {
    private: &'a HashSet<&'a str>,
    found: Found,
}

impl Routes<'_> {
    fn read_field(&mut self, doc: &Document, key: &str, value: &str) {
        let Some(key_line) = doc.line_of(key) else {
            return;
        };
        let mut hits = description_routes::find(value, doc.name.as_deref());
        hits.extend(body_routes::called(value, doc));
        for hit in hits {
            // YAML may have folded the value, so an offset into it does not give the line.
            let mut lines = doc.text.lines().skip(key_line - 1).take(FIELD_LINES);
            let lines_below = lines.position(|line| line.contains(hit.name));
            let route = Reference {
                target: hit.name.to_owned(),
                line: key_line + lines_below.unwrap_or(0),
            };
            let is_sure = hit.is_sure && !is_another_authors(hit.name, value, hit.offset);
            self.add(route, is_sure);
        }
    }

    fn read_body(&mut self, doc: &Document, body: &Prose<'_>) {
        let text = &body.text;
        let mut hits = body_routes::advised(text);
        hits.extend(body_routes::called(text, doc));
        hits.extend(body_routes::related(text));
        for hit in hits {
            let is_sure = hit.is_sure
                && !Sentence::around(text, hit.offset).has(&OPTIONAL)
                && !is_another_authors(hit.name, text, hit.offset);
            let route = body.reference(hit.name, hit.offset);
            self.add(route, is_sure);
        }
        // A slash command may be the agent's own, so none is sure.
        for command in references::in_code_spans(body) {
            self.add(command, false);
        }
    }

    fn add(&mut self, route: Reference, is_sure: bool) {
        if self.private.contains(route.target.as_str()) {
            return;
        }
        let is_sure = is_sure && !is_placeholder(&route.target);
        self.found.add(route, is_sure);
    }
}

fn is_placeholder(name: &str) -> bool {
    name.ends_with("-name") || ["name", "skill", "my-skill", "your-skill"].contains(&name)
}

/// The links to other skills' files, but for those to `private` names.
pub fn skill_links(body: &Prose<'_>, private: &HashSet<&str>) -> Vec<Reference> {
    let mut links = Vec::new();
    for link in &body.links {
        let path = link.text.split('#').next().unwrap_or_default();
        if linked_skill(path).is_some_and(|name| !private.contains(name)) {
            links.push(body.reference(path, link.offset));
        }
    }
    links
}

/// The names that are absent on purpose. They follow the phrase that says so, as in "private
/// companions, not in this pack: a and b", or else precede it, as in "a (private companion)".
pub fn private_names(text: &str) -> HashSet<&str> {
    let mut names = HashSet::new();
    for phrase in PRIVATE.find_iter(text) {
        if let Some(first) = name_after_phrase(&text[phrase.end()..]) {
            for named in first.with_following(Comma::Continues) {
                names.insert(named.name);
            }
        } else if let Some(name) = name_before_phrase(Sentence::around(text, phrase.start()).before)
        {
            names.insert(name);
        }
    }
    names
}

fn name_after_phrase(after: &str) -> Option<Named<'_>> {
    let named = Named::parse(after.trim_start_matches([':', ' ', '\r', '\n']))?;
    let is_name = after.starts_with(':') || named.is_marked || named.is_compound();
    is_name.then_some(named)
}

fn name_before_phrase(before: &str) -> Option<&str> {
    const FILLERS: [&str; 6] = ["", "a", "the", "is", "which", "skill"];
    let mut words = before.split_whitespace().map(without_marks);
    let word = words.rfind(|word| !FILLERS.contains(word))?;
    // Of a link, the skill that it leads to.
    word.trim_end_matches("/SKILL.md").rsplit('/').next()
}

/// Widely used skills that Anthropic publishes, and that packs name without saying whose they are.
const WELL_KNOWN: [&str; 12] = [
    "algorithmic-art",
    "brand-guidelines",
    "canvas-design",
    "claude-api",
    "doc-coauthoring",
    "frontend-design",
    "internal-comms",
    "mcp-builder",
    "skill-creator",
    "theme-factory",
    "web-artifacts-builder",
    "webapp-testing",
];

// "Acme's `x` skill", "the third-party x".
pattern!(
    SAID_BEFORE,
    r"(?:[A-Za-z]{3}['’]s|(?i-u:third-party|external|official|upstream|community))(?: own| official)?(?: skills?:?)? [`*/$]*$"
);
// "x from the acme plugin", "x (by Acme)", "x, installed separately", "x (github.com/acme/kit)".
pattern!(
    SAID_AFTER,
    r"^\S+(?: skill)?[ ,(—–-]+(?:(?:from|by) (?:[A-Z@]|https?:|\[|`?[\w-]+/[\w-]+)|(?:from|in|part of) (?:the |an? )?(?:\S+ ){1,2}(?:plugin|pack|marketplace|collection|repo)|(?:https?://)?github\.com|(?i-u:third-party|external)[,;)]|(?:\w+ ){1,2}separately)"
);
pattern!(
    OWN_PACK,
    r"^[^.;]{0,80}\b(?:this|same|our) (?:plugin|pack|marketplace|collection|repo)"
);
pattern!(
    CONTRACTION,
    r"(?i)\b(?:let|that|here|there|what|pack|plugin)['’]s [`*/$]*$"
);

/// `offset` is where `text` names the skill.
fn is_another_authors(name: &str, text: &str, offset: usize) -> bool {
    if WELL_KNOWN.contains(&name) {
        return true;
    }
    let sentence = Sentence::around(text, offset);
    let said_before =
        SAID_BEFORE.is_match(sentence.before) && !CONTRACTION.is_match(sentence.before);
    let said_after = SAID_AFTER.is_match(sentence.after) && !OWN_PACK.is_match(sentence.after);
    said_before || said_after
}

// What comes before a route: "use", "see the", "→". Group 1 is the verb.
pattern!(
    LEAD_IN,
    r"(?:(?-u:\b)(?i-u:(use|see|invoke|load|run|call))|→|->)[ \r\n]+(?:the[ \r\n]+)?"
);
// What stands between two names of a list. Group 1 is a comma with no "or" or "and" after it.
pattern!(JOINT, r"^(?:,?[ \r\n]+(?:or|and|/)|(,))[ \r\n]+");

const MARKS: [char; 2] = ['`', '*'];

pub fn lead_in() -> &'static regex::Regex {
    &LEAD_IN
}

/// A name that may be a route.
pub struct Hit<'a> {
    pub name: &'a str,
    pub offset: usize,
    pub is_sure: bool,
}

/// Whether a bare comma goes on to the next name of a list, or ends the clause.
#[derive(Clone, Copy, PartialEq)]
pub enum Comma {
    Continues,
    Ends,
}

pub struct Named<'a> {
    pub name: &'a str,
    /// In backticks or bold, or after `$` or `/`.
    pub is_marked: bool,
    /// The text after the name and its closing marks.
    pub rest: &'a str,
}

impl<'a> Named<'a> {
    /// The name with which `text` starts. `None` where the word goes on as a path, a file or a
    /// call: `src/x`, `setup.py`, `run()`.
    pub fn parse(text: &'a str) -> Option<Named<'a>> {
        let unmarked = text.trim_start_matches(MARKS);
        let unmarked = unmarked.strip_prefix(['$', '/']).unwrap_or(unmarked);
        let end = unmarked.find(|c| !is_name_char(c));
        let name = unmarked[..end.unwrap_or(unmarked.len())].trim_end_matches(':');
        let rest = &unmarked[name.len()..];
        let is_name = name.starts_with(|c: char| c.is_ascii_lowercase()) && !name.ends_with('-');
        if !is_name || continues_word(rest) {
            return None;
        }
        Some(Named {
            name,
            is_marked: unmarked.len() < text.len(),
            rest: rest.trim_start_matches(MARKS),
        })
    }

    /// This name and those after it in `a, b or c`.
    pub fn with_following(self, comma: Comma) -> impl Iterator<Item = Named<'a>> {
        std::iter::successors(Some(self), move |named| named.next(comma))
    }

    fn next(&self, comma: Comma) -> Option<Named<'a>> {
        let joint = JOINT.captures(self.rest)?;
        if comma == Comma::Ends && joint.get(1).is_some() {
            return None;
        }
        Named::parse(&self.rest[joint[0].len()..])
    }

    pub fn is_compound(&self) -> bool {
        self.name.contains(['-', ':'])
    }

    pub fn is_followed_by(&self, words: &[&str]) -> bool {
        let rest = self.rest.trim_start();
        let end = rest.find(|c: char| !c.is_alphanumeric() && c != '-');
        words.contains(&&rest[..end.unwrap_or(rest.len())])
    }

    /// "the `pdf` skill".
    pub fn is_called_skill(&self) -> bool {
        self.is_followed_by(&["skill"])
    }

    /// "use pdf instead", but not "use tabs instead of spaces".
    pub fn is_replacement(&self) -> bool {
        self.is_followed_by(&["instead"]) && !self.rest.starts_with(" instead of")
    }

    pub fn closes_bracket(&self) -> bool {
        self.rest.starts_with(')')
    }

    pub fn ends_clause(&self) -> bool {
        let rest = self.rest.trim_start();
        rest.is_empty() || rest.starts_with([')', '.', ',', ';', '—', '/', '。', '）'])
    }
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == ':'
}

fn continues_word(rest: &str) -> bool {
    let after_dot = rest.strip_prefix('.').unwrap_or(rest);
    after_dot.starts_with(|c: char| c.is_ascii_alphanumeric())
        || rest.starts_with(['_', '/', '(', '=', '$', '@', '{', '<'])
}
