//! The ways in which one skill sends its reader to another.
//!
//! A form makes a sure route only if, in real packs, it nearly always names a skill.

use super::prose::{Prose, last_word, sentence};
use super::{Reference, References, SLASH};
use crate::skill::body;
use crate::skill::document::Document;
use std::collections::HashSet;

pattern!(
    LEAD,
    r"(?:(?-u:\b)(?i-u:(use|see|invoke|load|run|call))|→|->)[ \r\n]+(?:the[ \r\n]+)?"
);
pattern!(DOLLAR, r"\$[a-z][a-z0-9]*-");
pattern!(
    TOOL_CALL,
    r#"(?-u:\b)Skill\((?:skill[:=] ?)?["']?([a-z][a-z0-9]*(?:[-:][a-z0-9]+)*)["']?[),]"#
);
pattern!(
    RELATED,
    r"(?m)^#+ (?i-u:(?:related|companion|sibling) skills)[^\n]*\n((?:[^#\n][^\n]*(?:\n|$)|\n)*)"
);
pattern!(ITEM, r"(?m)^[-*] ");
pattern!(JOINT, r"^(?:,?[ \r\n]+(?:or|and|/)|(,))[ \r\n]+");
pattern!(
    EXCLUDES,
    r"(?i-u)\b(?:not for|do not use|don't use|skip when)\b"
);
pattern!(
    OPTIONAL,
    r"(?i-u)\b(?:(?:if|when) (?:[a-z']+ ){0,3}(?:available|installed|present)|if you have|if the user has|like `|optional|e\.g|for example)"
);
pattern!(
    ADJECTIVE,
    r"^(?:most|best|per|non|sub|meta)-|-(?:in|level|specific|party|purpose|facing|matching|[a-z]+ed)$"
);
pattern!(SASS, r"(?i-u)\bs[ac]ss\b");
pattern!(
    COMPANION,
    r"(?i-u)\bprivate\s+(?:(?u:[^ \r\n,;:()])+\s+){0,4}?companions?(?:\s+skills?)?(?:[,(\s]+not\s+in\s+this\s+pack)?|\bnot\s+in\s+this\s+pack"
);

const MARKS: [char; 2] = ['`', '*'];

/// A name as it stands in a text.
struct Named<'a> {
    name: &'a str,
    /// In backticks or bold, or after `$` or `/`.
    is_marked: bool,
    rest: &'a str,
}

impl<'a> Named<'a> {
    /// `None` where the word goes on as a path, a file or a call.
    fn at(text: &'a str) -> Option<Named<'a>> {
        let inner = text.trim_start_matches(MARKS);
        let inner = inner.strip_prefix(['$', '/']).unwrap_or(inner);
        let is_part =
            |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == ':';
        let name =
            inner[..inner.find(|c| !is_part(c)).unwrap_or(inner.len())].trim_end_matches(':');
        let rest = &inner[name.len()..];
        let goes_on = rest
            .strip_prefix('.')
            .unwrap_or(rest)
            .starts_with(|c: char| c.is_ascii_alphanumeric())
            || rest.starts_with(['_', '/', '(', '=', '$', '@', '{', '<']);
        let is_name =
            name.starts_with(|c: char| c.is_ascii_lowercase()) && !name.ends_with('-') && !goes_on;
        is_name.then(|| Named {
            name,
            is_marked: inner.len() < text.len(),
            rest: rest.trim_start_matches(MARKS),
        })
    }

    fn is_compound(&self) -> bool {
        self.name.contains(['-', ':'])
    }

    fn is_followed_by(&self, words: &[&str]) -> bool {
        let next = self
            .rest
            .trim_start()
            .split(|c: char| !c.is_alphanumeric() && c != '-')
            .next();
        next.is_some_and(|next| words.contains(&next))
    }

    fn ends_clause(&self) -> bool {
        let rest = self.rest.trim_start();
        rest.is_empty() || rest.starts_with([')', '.', ',', ';', '—', '/', '。', '）'])
    }

    /// The next name in `a, b or c`.
    fn next(&self, across_commas: bool) -> Option<Named<'a>> {
        let joint = JOINT
            .captures(self.rest)
            .filter(|joint| across_commas || joint.get(1).is_none())?;
        Named::at(&self.rest[joint[0].len()..])
    }
}

/// A name, where it stands, and whether it is surely a skill's.
type Hit<'a> = (&'a str, usize, bool);

pub fn collect(doc: &Document, prose: &Prose<'_>, found: &mut References) {
    let private = private_names(&doc.text);
    let mut add = |route: Reference, is_sure: bool| {
        let name = route.target.as_str();
        let is_placeholder =
            name.ends_with("-name") || ["name", "skill", "my-skill", "your-skill"].contains(&name);
        if !private.contains(name) {
            if is_sure && !is_placeholder {
                &mut found.routes
            } else {
                &mut found.possible_routes
            }
            .push(route);
        }
    };
    for (key, text) in [
        ("description", &doc.description),
        ("when_to_use", &doc.when_to_use),
    ] {
        let Some(first) = doc.line_of(key) else {
            continue;
        };
        for (name, _, is_sure) in described(text, doc.name.as_deref())
            .into_iter()
            .chain(called(text, doc))
        {
            let below = doc
                .text
                .lines()
                .skip(first - 1)
                .take(50)
                .position(|line| line.contains(name));
            add(
                Reference {
                    target: name.to_owned(),
                    line: first + below.unwrap_or(0),
                },
                is_sure,
            );
        }
    }
    let text = &prose.text;
    for (name, at, is_sure) in advised(text).chain(called(text, doc)).chain(related(text)) {
        let is_optional = || {
            <[&str; 2]>::from(sentence(text, at))
                .iter()
                .any(|part| OPTIONAL.is_match(part))
        };
        add(prose.reference(name, at), is_sure && !is_optional());
    }
    for (at, code) in &prose.spans {
        SLASH
            .captures(code)
            .into_iter()
            .for_each(|hit| add(prose.reference(&hit[1], *at), false));
    }
    for (at, url) in &prose.links {
        let path = url.split('#').next().unwrap_or_default();
        if linked_skill(path).is_some_and(|name| !private.contains(name)) {
            found.skill_links.push(prose.reference(path, *at));
        }
    }
}

/// The `x` of `../x/SKILL.md` or `../../skills/x/SKILL.md`.
pub fn linked_skill(path: &str) -> Option<&str> {
    let name = path
        .strip_prefix("../")?
        .strip_suffix("/SKILL.md")?
        .rsplit('/')
        .next()?;
    Some(name).filter(|name| name.starts_with(char::is_alphanumeric) && !name.ends_with("-name"))
}

/// `use x-y` and `see x-y` in a description.
fn described<'a>(text: &'a str, own_name: Option<&str>) -> Vec<Hit<'a>> {
    // "Projects that use x-y" describes, and does not send anywhere.
    const SUBJECTS: &str = "that which who to they you we not don't never always and already users teams people developers";
    let main_checkout = own_name
        .and_then(|name| name.split_inclusive('-').next())
        .filter(|word| word.ends_with('-'));
    let exclusion = EXCLUDES
        .find(text)
        .map_or(usize::MAX, |found| found.start());
    let mut hits = Vec::new();
    for lead in LEAD.captures_iter(text) {
        let (whole, verb) = (
            lead.get_match(),
            lead.get(1).map(|verb| verb.as_str().to_lowercase()),
        );
        let before = text[..whole.start()].trim_end();
        let (in_brackets, excluded) = (before.ends_with('('), exclusion < whole.start());
        let sends = verb
            .as_deref()
            .map_or(excluded, |verb| ["use", "see"].contains(&verb))
            && !(before.ends_with(char::is_alphabetic)
                && SUBJECTS
                    .split_whitespace()
                    .any(|word| word == last_word(before)));
        for named in std::iter::successors(Named::at(&text[whole.end()..]), |named| {
            named.next(in_brackets)
        }) {
            let replaces =
                named.is_followed_by(&["instead"]) && !named.rest.starts_with(" instead of");
            let is_sure = if named.is_compound() {
                let is_expected = excluded
                    || in_brackets
                    || verb.as_deref() == Some("see")
                    || main_checkout
                        .is_some_and(|main_checkout| named.name.starts_with(main_checkout));
                let has_purpose =
                    named.is_followed_by(&["for", "or", "and", "when", "if", "to", "first"]);
                let is_advice = before.ends_with('.') && named.is_followed_by(&["for"]);
                sends
                    && (named.ends_clause()
                        || replaces
                        || is_advice
                        || named.is_followed_by(&["skill"])
                        || (is_expected && has_purpose))
            } else if excluded
                && sends
                && (replaces || (in_brackets && named.rest.starts_with(')')))
            {
                true
            } else if named.is_marked {
                named.is_followed_by(&["skill"])
            } else if sends && (replaces || named.ends_clause() || named.is_followed_by(&["skill"]))
            {
                false
            } else {
                continue;
            };
            hits.push((named.name, whole.end(), is_sure));
        }
    }
    hits
}

/// `use x-y` in a body. Mostly it is `read-only` or a package, so it takes the word "skill" or a "NOT FOR" to be sure.
fn advised(text: &str) -> impl Iterator<Item = Hit<'_>> {
    LEAD.find_iter(text).filter_map(|lead| {
        let named = Named::at(&text[lead.end()..])?;
        let is_called_skill = named.is_followed_by(&["skill"]);
        let is_name = named.is_marked || (named.is_compound() && !ADJECTIVE.is_match(named.name));
        let is_exclusion = || {
            // It may head a list or a section.
            let above =
                &text[text.ceil_char_boundary(lead.start().saturating_sub(600))..lead.start()];
            let section = above.rfind("\n#").map_or(above, |at| &above[at..]);
            let (sentence, is_item) = (
                sentence(text, lead.start()).0,
                above.lines().last().is_some_and(|line| ITEM.is_match(line)),
            );
            above.ends_with('(')
                && named.rest.starts_with(')')
                && if is_item { section } else { sentence }
                    .to_lowercase()
                    .contains("not for")
        };
        let is_program =
            ["run", "call", "load"].contains(&&*lead.as_str().trim_end().to_lowercase());
        (is_called_skill
            || text[lead.end()..].starts_with('/')
            || (named.is_compound() && !is_program))
            .then(|| {
                (
                    named.name,
                    lead.end(),
                    (is_called_skill && is_name) || is_exclusion(),
                )
            })
    })
}

/// `$x-y` and `Skill(x)`.
fn called<'a>(text: &'a str, doc: &Document) -> impl Iterator<Item = Hit<'a>> {
    let arguments = body::arguments(doc);
    // Sass writes its variables just so.
    let is_sass = std::cell::LazyCell::new(|| SASS.is_match(&doc.text));
    let dollars = DOLLAR.find_iter(text).filter_map(move |hit| {
        let (before, named) = (&text[..hit.start()], Named::at(&text[hit.start()..])?);
        let is_argument = arguments
            .iter()
            .any(|argument| named.name.split('-').next() == Some(argument));
        let stands_alone =
            before.is_empty() || before.ends_with([' ', '\t', '\n', '(', '[', '*', '`']);
        let in_command =
            sentence(text, hit.start()).0.matches('`').count() % 2 == 1 && !before.ends_with('`');
        let is_variable = named.is_followed_by(&["variable", "placeholder"]);
        (stands_alone && !is_argument).then(|| {
            (
                named.name,
                hit.start(),
                !in_command && !is_variable && !*is_sass,
            )
        })
    });
    let calls = TOOL_CALL.captures_iter(text).filter_map(|hit| hit.get(1));
    dollars.chain(calls.map(|name| (name.as_str(), name.start(), true)))
}

/// The names that head the items under "Related skills".
fn related(text: &str) -> impl Iterator<Item = Hit<'_>> {
    RELATED
        .captures_iter(text)
        .filter_map(|hit| hit.get(1))
        .flat_map(|section| {
            ITEM.find_iter(section.as_str()).filter_map(move |item| {
                let named =
                    Named::at(&section.as_str()[item.end()..]).filter(|named| named.is_marked)?;
                Some((
                    named.name,
                    section.start() + item.end(),
                    named.is_compound(),
                ))
            })
        })
}

/// The names that are absent on purpose: `private … companion, not in this pack: a and b`, or `a (private companion)`.
fn private_names(text: &str) -> HashSet<&str> {
    let mut names = HashSet::new();
    for phrase in COMPANION.find_iter(text) {
        let after = &text[phrase.end()..];
        let first = Named::at(after.trim_start_matches([':', ' ', '\r', '\n']))
            .filter(|named| after.starts_with(':') || named.is_marked || named.is_compound());
        if first.is_some() {
            names.extend(
                std::iter::successors(first, |named| named.next(true)).map(|named| named.name),
            );
            continue;
        }
        let earlier = sentence(text, phrase.start()).0.split_whitespace().rev();
        let mut earlier = earlier
            .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()))
            .filter(|word| !["", "a", "the", "is", "which", "skill"].contains(word));
        // Of a link, the skill that it leads to.
        names.extend(
            earlier
                .next()
                .and_then(|word| word.trim_end_matches("/SKILL.md").rsplit('/').next()),
        );
    }
    names
}
