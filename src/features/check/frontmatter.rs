//! Frontmatter that Claude Code loses, in whole or in part.

use super::fields::DISABLE_MODEL_INVOCATION;
use super::{Finding, Rule, Severity};
use crate::agent::claude::facts::FACTS;
use crate::skill::document::Document;
use crate::skill::frontmatter::{Parse, boolean};
use crate::skill::text::is_space;
use crate::skill::yaml::Yaml;
use crate::words::{clip, lookalike};

/// How far down a file its lost fields are looked for.
const LINES_WITH_FIELDS: usize = 100;
/// A fence further down than this is a rule in the body, and no misplaced frontmatter.
const LINES_WITH_OPENING_FENCE: usize = 12;

const AVOID_FENCE: &str = "Use a dash (—) or other words.";
const QUOTE_VALUE: &str = "Put the value in quotes.";

/// The finding for a file of which no field is read.
pub fn lost(doc: &Document) -> Option<Finding> {
    if doc.utf16 {
        let message = "the file is UTF-16, so its description and body reach the model as garbage";
        let finding = Finding::new(Rule::Utf16, message, "Save it as UTF-8.");
        // Any line of it would be garbage.
        return Some(finding.with_snippet(String::new()));
    }
    let mut finding = cause_of_loss(doc)?;
    finding.message.insert_str(0, "every field is lost: ");
    // That is the worst of it: the model can run a skill that was meant for the user alone.
    if doc
        .text
        .lines()
        .take(LINES_WITH_FIELDS)
        .any(hides_from_model)
    {
        finding.message += ". That loses disable-model-invocation too, so the model can run it";
    }
    Some(finding.with_level(Severity::Error))
}

/// Why no field is read. A character that only looks like a space or a line end may be to blame.
fn cause_of_loss(doc: &Document) -> Option<Finding> {
    let finding = match &doc.front.parse {
        // The parser's complaint about a value that was cut in two would not help.
        Parse::Broken(_) if lines_cut_by_fence(doc).is_some() => {
            let message =
                "Claude Code ends the frontmatter at this ---, and cannot parse that much";
            Finding::new(Rule::CutByFence, message, AVOID_FENCE).at_line(closing_fence_line(doc))
        }
        Parse::Broken(flaw) => {
            let cause = format!("{}{}", flaw.message, lookalike(doc.front_text()));
            let message = format!("the frontmatter cannot be parsed ({cause})");
            let hint = "Put the value in quotes, or fix its indent.";
            Finding::new(Rule::YamlBroken, message, hint).at_line(flaw.line)
        }
        // It is YAML, but a text or a list, as `name:deploy` is.
        Parse::Strict
            if doc.front.fields.is_empty() && doc.front_text().lines().any(starts_field) =>
        {
            let message = "the frontmatter is no map of fields";
            let hint = "Write each field as `key: value`, with a space after the colon.";
            Finding::new(Rule::YamlBroken, message, hint).at_line(2)
        }
        Parse::Strict | Parse::Rescued(_) => return None,
        Parse::Absent => {
            let line = unread_frontmatter_line(&doc.text)?;
            let fault = if doc.text.starts_with("---\n") || doc.text.starts_with("---\r\n") {
                "is never closed"
            } else {
                "does not start with a bare --- on line 1"
            };
            let first_line = doc.text.lines().next().unwrap_or_default();
            let message = format!("the frontmatter {fault}{}", lookalike(first_line));
            let hint = "Put it first in the file, between two lines of ---.";
            Finding::new(Rule::FrontmatterMisplaced, message, hint).at_line(line)
        }
    };
    Some(finding)
}

/// In a file that has no frontmatter for Claude Code, the line where its author meant one to start.
fn unread_frontmatter_line(text: &str) -> Option<usize> {
    let lines: Vec<&str> = text
        .lines()
        .flat_map(|line| line.split('\r'))
        .take(2 * LINES_WITH_OPENING_FENCE)
        .collect();

    // Fields from the first line on, with only a closing fence.
    let mut first_paragraph = lines.iter().take_while(|line| !line.trim().is_empty());
    if starts_field(lines.first()?) && first_paragraph.any(|line| is_fence(line)) {
        return Some(1);
    }

    for (index, line) in lines.iter().enumerate().take(LINES_WITH_OPENING_FENCE) {
        // What follows may be an example of frontmatter.
        if line.starts_with("```") || line.starts_with("~~~") {
            return None;
        }
        if is_fence(line) && begins_with_fields(&lines[index + 1..]) {
            return Some(index + 1);
        }
    }
    None
}

/// Whether the lines begin with `key: value` pairs, of which one is a known field.
fn begins_with_fields(lines: &[&str]) -> bool {
    let is_pair = |line: &str| {
        line.split_once(':')
            .is_some_and(|(key, _)| !key.contains(' '))
    };
    lines
        .iter()
        .skip_while(|line| line.trim().is_empty())
        .take_while(|line| is_pair(line))
        .any(|line| starts_field(line))
}

/// The findings for a frontmatter that is read, but not as it was written.
pub(super) fn damaged(doc: &Document) -> Vec<Finding> {
    let mut found = Vec::new();
    if let Some(lost) = lines_cut_by_fence(doc) {
        let message = "Claude Code ends the frontmatter at this ---, and loses what follows";
        let mut finding = Finding::new(Rule::CutByFence, message, AVOID_FENCE);
        if lost.into_iter().any(hides_from_model) {
            finding.message += ", disable-model-invocation too";
            finding.level = Severity::Error;
        }
        found.push(finding.at_line(closing_fence_line(doc)));
    }
    found.extend(cut_by_comment(doc, "description").or_else(|| cut_by_comment(doc, "when_to_use")));
    // A cut says more than the parser's complaint about what is left.
    if found.is_empty()
        && let Parse::Rescued(flaw) = &doc.front.parse
    {
        let cause = &flaw.message;
        let message =
            format!("not YAML ({cause}): Claude Code repairs it, but other tools will not");
        found.push(Finding::new(Rule::YamlRescued, message, QUOTE_VALUE).at_line(flaw.line));
    }
    found
}

/// Claude Code ends the frontmatter at the first `---`, even in the middle of a line. If it did,
/// these are the lines from there to the fence that the author meant.
///
/// ```text
/// description: Deploys --- and rolls back    Claude Code stops here
/// disable-model-invocation: true             lost
/// ---
/// ```
fn lines_cut_by_fence(doc: &Document) -> Option<Vec<&str>> {
    let front = doc.front_text();
    if doc.front.parse == Parse::Absent || front.is_empty() || front.ends_with('\n') {
        return None;
    }
    let (fence_onward, rest) = doc.text[doc.front.source.end..].split_once('\n')?;
    let meant_end = rest.lines().position(|line| line.trim_end() == "---")?;
    let lost: Vec<&str> = rest.lines().take(meant_end).collect();

    // A fence that is merely indented may be the real one, with a rule further down in the body.
    let before_fence = front.rsplit('\n').next()?;
    let is_alone_on_line =
        before_fence.trim().is_empty() && fence_onward.trim_end().bytes().all(|byte| byte == b'-');
    let fields_go_on = lost
        .first()
        .is_some_and(|line| line.starts_with(' ') || starts_field(line));
    if is_alone_on_line && !fields_go_on {
        return None;
    }
    Some(lost)
}

fn closing_fence_line(doc: &Document) -> usize {
    doc.line_at(doc.front.source.end)
}

/// `description: Fixes issue #12 and others` has the value `Fixes issue`.
fn cut_by_comment(doc: &Document, key: &str) -> Option<Finding> {
    let key_line = doc.line_of(key)?;
    let mut lines = doc.text.lines().skip(key_line - 1);
    let (_, first_part) = lines.next()?.split_once(':')?;
    let is_plain_text = !first_part.trim_start().starts_with(['"', '\'', '|', '>']);
    if !is_plain_text {
        return None;
    }

    let parts = std::iter::once(first_part).chain(lines.take_while(|line| line.starts_with(' ')));
    let (line, part) = (key_line..)
        .zip(parts)
        .find(|(_, part)| part.contains(" #"))?;
    let (kept, lost) = part.split_once(" #")?;
    // After two spaces it is meant as a comment.
    if kept.ends_with(' ') || kept.trim_start().starts_with(['"', '\'']) {
        return None;
    }

    // The parsed value has the last word: Claude Code may have rescued it by adding quotes.
    let value = doc.field(key)?.text();
    if !value.ends_with(kept.trim()) || value.contains(&format!("#{}", lost.trim_end())) {
        return None;
    }
    let lost = clip(lost, 40);
    let message = format!("\"#{lost}\" is a comment to YAML, so the model never sees it");
    Some(Finding::new(Rule::CutByComment, message, QUOTE_VALUE).at_line(line))
}

/// Whether this line, had it been read, would keep the skill from the model.
fn hides_from_model(line: &str) -> bool {
    let Some((DISABLE_MODEL_INVOCATION, value)) = line.split_once(':') else {
        return false;
    };
    let Some(word) = value.split_whitespace().next() else {
        return false;
    };
    boolean(&Yaml::Text(word.replace(['"', '\''], ""))) == Some(true)
}

fn starts_field(line: &str) -> bool {
    line.split_once(':')
        .is_some_and(|(key, _)| FACTS.fields.iter().any(|field| field == key))
}

fn is_fence(line: &str) -> bool {
    line.trim_start_matches(is_space).starts_with("---")
}
