//! Routes in a body: advice, calls, and the list of related skills.

use super::prose::Sentence;
use super::routes::{Hit, Named, lead_in};
use crate::skill::document::Document;
use std::cell::LazyCell;

pattern!(
    ADJECTIVE,
    r"^(?:most|best|per|non|sub|meta)-|-(?:in|level|specific|party|purpose|facing|matching|[a-z]+ed)$"
);
pattern!(DOLLAR, r"\$[a-z][a-z0-9]*-");
pattern!(SASS, r"(?i-u)\bs[ac]ss\b");
pattern!(
    TOOL_CALL,
    r#"(?-u:\b)Skill\((?:skill[:=] ?)?["']?([a-z][a-z0-9]*(?:[-:][a-z0-9]+)*)["']?[),]"#
);
// Group 1 is the text under the heading.
pattern!(
    RELATED_SECTION,
    r"(?m)^#+ (?i-u:(?:related|companion|sibling) skills)[^\n]*\n((?:[^#\n][^\n]*(?:\n|$)|\n)*)"
);
pattern!(LIST_ITEM, r"(?m)^[-*] ");

/// How far above a list item the "not for" that heads its list is looked for.
const HEADING_BYTES: usize = 600;

/// "use x-y". Mostly that is `read-only` or a package, so it takes the word "skill" or a "not for"
/// to be sure.
pub fn advised(text: &str) -> Vec<Hit<'_>> {
    let mut hits = Vec::new();
    for lead in lead_in().find_iter(text) {
        let after = &text[lead.end()..];
        let Some(named) = Named::parse(after) else {
            continue;
        };
        let may_be_route = named.is_called_skill()
            || after.starts_with('/')
            || (named.is_compound() && !starts_program(lead.as_str()));
        if !may_be_route {
            continue;
        }
        let fills_bracket = text[..lead.start()].ends_with('(') && named.closes_bracket();
        let is_sure = (named.is_called_skill() && looks_like_name(&named))
            || (fills_bracket && follows_not_for(text, lead.start()));
        hits.push(Hit {
            name: named.name,
            offset: lead.end(),
            is_sure,
        });
    }
    hits
}

/// "run docker-compose".
fn starts_program(lead: &str) -> bool {
    let verb = lead.trim_end();
    ["run", "call", "load"]
        .iter()
        .any(|known| verb.eq_ignore_ascii_case(known))
}

/// Not so in "use the right skill" or "use the built-in skill".
fn looks_like_name(named: &Named<'_>) -> bool {
    named.is_marked || (named.is_compound() && !ADJECTIVE.is_match(named.name))
}

/// Whether "not for" comes earlier in the sentence or, for a list item, in the section.
fn follows_not_for(text: &str, offset: usize) -> bool {
    let above = &text[text.ceil_char_boundary(offset.saturating_sub(HEADING_BYTES))..offset];
    let line = above.lines().last().unwrap_or_default();
    let context = if LIST_ITEM.is_match(line) {
        &above[above.rfind("\n#").unwrap_or(0)..]
    } else {
        Sentence::around(text, offset).before
    };
    context.to_lowercase().contains("not for")
}

/// `$x-y` and `Skill(x)`, in `text`, which is a part of `doc`.
pub fn called<'a>(text: &'a str, doc: &Document) -> Vec<Hit<'a>> {
    let mut hits = after_dollar(text, doc);
    for name in TOOL_CALL.captures_iter(text).filter_map(|hit| hit.get(1)) {
        hits.push(Hit {
            name: name.as_str(),
            offset: name.start(),
            is_sure: true,
        });
    }
    hits
}

fn after_dollar<'a>(text: &'a str, doc: &Document) -> Vec<Hit<'a>> {
    let arguments = doc.words("arguments");
    // Sass writes its variables just so.
    let is_about_sass = LazyCell::new(|| SASS.is_match(&doc.text));
    let mut hits = Vec::new();
    for dollar in DOLLAR.find_iter(text) {
        let offset = dollar.start();
        let (before, after) = text.split_at(offset);
        let Some(named) = Named::parse(after) else {
            continue;
        };
        let starts_word =
            before.is_empty() || before.ends_with([' ', '\t', '\n', '(', '[', '*', '`']);
        // `$file-backup` is the declared argument `file`, and a suffix.
        let first_part = named.name.split('-').next().unwrap_or_default();
        if !starts_word || arguments.iter().any(|argument| argument == first_part) {
            continue;
        }
        let is_in_command = Sentence::around(text, offset).is_in_code() && !before.ends_with('`');
        let is_variable =
            is_in_command || named.is_followed_by(&["variable", "placeholder"]) || *is_about_sass;
        hits.push(Hit {
            name: named.name,
            offset,
            is_sure: !is_variable,
        });
    }
    hits
}

/// The names that head the items under "Related skills".
pub fn related(text: &str) -> Vec<Hit<'_>> {
    let sections = RELATED_SECTION.captures_iter(text);
    let mut hits = Vec::new();
    for section in sections.filter_map(|hit| hit.get(1)) {
        for item in LIST_ITEM.find_iter(section.as_str()) {
            if let Some(named) = Named::parse(&section.as_str()[item.end()..])
                && named.is_marked
            {
                hits.push(Hit {
                    name: named.name,
                    offset: section.start() + item.end(),
                    is_sure: named.is_compound(),
                });
            }
        }
    }
    hits
}
