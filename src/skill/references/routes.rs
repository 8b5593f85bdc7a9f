//! Gathers the places where one skill sends its reader to another.
//!
//! A form makes a sure route only if, in real packs, it nearly always names a skill.

use super::authorship::is_another_authors;
use super::named::{Comma, Named};
use super::paths::linked_skill;
use super::prose::{Prose, Sentence, without_marks};
use super::{Certainty, Found, Reference, body_routes, description_routes, slash};
use crate::skill::document::Document;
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
            let is_sure = hit.certainty == Certainty::Sure
                && !is_another_authors(hit.name, value, hit.offset);
            self.add(route, Certainty::sure_if(is_sure));
        }
    }

    fn read_body(&mut self, doc: &Document, body: &Prose<'_>) {
        let text = &body.text;
        let mut hits = body_routes::advised(text);
        hits.extend(body_routes::called(text, doc));
        hits.extend(body_routes::related(text));
        for hit in hits {
            let is_sure = hit.certainty == Certainty::Sure
                && !Sentence::around(text, hit.offset).has(&OPTIONAL)
                && !is_another_authors(hit.name, text, hit.offset);
            let route = body.reference(hit.name, hit.offset);
            self.add(route, Certainty::sure_if(is_sure));
        }
        for command in slash::in_code_spans(body) {
            self.add(command, Certainty::Possible);
        }
    }

    fn add(&mut self, route: Reference, certainty: Certainty) {
        if self.private.contains(route.target.as_str()) {
            return;
        }
        if is_placeholder(&route.target) {
            self.found.add(route, Certainty::Possible);
        } else {
            self.found.add(route, certainty);
        }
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
