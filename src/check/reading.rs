//! A skill that loads, but not as its author meant.

use super::{Context, Finding, Rule, Severity};
use crate::agent::claude::facts::{FACTS, is_newer};
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::skill::document::{Document, boolean};
use crate::skill::frontmatter::Parse;
use crate::skill::tokens::KEPT_BY_COMPACTION;
use crate::skill::yaml::Yaml;
use crate::words::{clip, lookalike, thousands, tokens};

const HIDE: &str = "disable-model-invocation";
const BOOLEANS: [&str; 3] = [HIDE, "user-invocable", "background"];
const MAX_LINES: usize = 500;

pub fn check(candidate: &Candidate, doc: &Document, context: &Context<'_>) -> Vec<Finding> {
    // Once the frontmatter is lost, everything else that is wrong follows from that.
    if let Some(finding) = lost_frontmatter(doc) {
        return vec![finding];
    }
    let mut found: Vec<Finding> = cut_by_fence(doc)
        .into_iter()
        .chain(cut_by_comment(doc))
        .collect();
    if let Parse::Rescued(flaw) = &doc.front.parse
        && found.is_empty()
    {
        let message = format!(
            "the frontmatter is not YAML ({}): Claude Code mends it, but other tools will not",
            flaw.message
        );
        found.push(
            Finding::new(Rule::YamlRescued, message, "Put the value in quotes.")
                .at(Some(flaw.line)),
        );
    }
    if doc.summary.units > context.cap && !doc.hidden_from_model {
        let message = format!(
            "the description has {} characters, and the model sees only the first {}",
            thousands(doc.summary.units),
            thousands(context.cap)
        );
        found.push(
            Finding::new(
                Rule::CutByCap,
                message,
                "Shorten it, and put the words that trigger it first.",
            )
            .at(doc.line_of("description")),
        );
    }
    if !doc.has_description && doc.when_to_use.is_empty() && found.is_empty() {
        let message = match candidate.scope {
            Scope::Plugin => "it has no description, so the model is never offered it".to_owned(),
            _ => format!(
                "it has no description, so the model has only \"{}\" to go by",
                clip(&doc.description, 50)
            ),
        };
        let level = if candidate.kind == Kind::Command || doc.hidden_from_model {
            Severity::Note
        } else {
            Severity::Warning
        };
        found.push(
            Finding::new(
                Rule::NoDescription,
                message,
                "Add one that says what it does and when to use it.",
            )
            .level(level)
            .at(doc.line_of("description")),
        );
    }
    if doc.hidden_from_model && !doc.user_invocable {
        found.push(
            Finding::new(
                Rule::Uncallable,
                "it is closed to both you and the model, so nobody can run it",
                "Remove one of the two fields.",
            )
            .at(doc.line_of("user-invocable")),
        );
    }
    found.extend(
        near_misses(doc)
            .chain(junk_booleans(doc))
            .chain(too_new(doc, context.version))
            .chain(long_body(doc, context)),
    );
    found
}

fn lost_frontmatter(doc: &Document) -> Option<Finding> {
    let lost = if doc.text.lines().take(100).any(hides) {
        format!("every field is lost, {HIDE} too, so the model can run it")
    } else {
        "every field is lost".to_owned()
    };
    match &doc.front.parse {
        _ if doc.utf16 => Some(Finding {
            snippet: Some(String::new()),
            ..Finding::new(
                Rule::Utf16,
                "the file is UTF-16, so its description and body reach the model as garbage",
                "Save it as UTF-8.",
            )
        }),
        // The parser's complaint about a value that was cut in two would not help.
        Parse::Broken(_) if cut_by_fence(doc).is_some() => cut_by_fence(doc).map(|cut| Finding {
            message: format!(
                "Claude Code ends the frontmatter at this ---, and cannot parse that much: {lost}"
            ),
            ..cut.level(Severity::Error)
        }),
        Parse::Broken(flaw) => Some(
            Finding::new(
                Rule::YamlBroken,
                format!(
                    "the frontmatter cannot be parsed ({}{}): {lost}",
                    flaw.message,
                    lookalike(doc.front_text())
                ),
                "Put the value in quotes, or mend its indent.",
            )
            .at(Some(flaw.line)),
        ),
        Parse::Strict
            if doc.front.fields.is_empty() && doc.front_text().lines().any(starts_field) =>
        {
            Some(
                Finding::new(
                    Rule::YamlBroken,
                    format!("the frontmatter is no map of fields: {lost}"),
                    "Write each field as `key: value`, with a space after the colon.",
                )
                .at(Some(2)),
            )
        }
        Parse::Absent => {
            let lines: Vec<&str> = doc
                .text
                .lines()
                .flat_map(|line| line.split('\r'))
                .take(24)
                .collect();
            let is_fence = |line: &str| {
                line.trim_start_matches(crate::skill::text::is_space)
                    .starts_with("---")
            };
            let opens = |at: &usize| {
                let is_keyed = |line: &&&str| {
                    line.split_once(':')
                        .is_some_and(|(key, _)| !key.contains(' '))
                };
                let fields = lines[at + 1..]
                    .iter()
                    .skip_while(|line| line.trim().is_empty());
                is_fence(lines[*at])
                    && fields.take_while(is_keyed).any(|line| starts_field(line))
                    && !lines[..*at]
                        .iter()
                        .any(|line| line.starts_with("```") || line.starts_with("~~~"))
            };
            let is_unopened = starts_field(lines.first()?)
                && lines
                    .iter()
                    .take_while(|line| !line.trim().is_empty())
                    .any(|line| is_fence(line));
            let at = is_unopened
                .then_some(0)
                .or_else(|| (0..lines.len().min(12)).find(opens))?;
            let cause = if doc.text.starts_with("---\n") || doc.text.starts_with("---\r\n") {
                "is never closed"
            } else {
                "does not start with a bare --- on line 1"
            };
            Some(
                Finding::new(
                    Rule::FrontmatterMisplaced,
                    format!(
                        "the frontmatter {cause}{}: {lost}",
                        lookalike(doc.text.lines().next().unwrap_or_default())
                    ),
                    "Put it first in the file, between two lines of ---.",
                )
                .at(Some(at + 1)),
            )
        }
        _ => None,
    }
}

/// Whether this line, had it been read, would keep the skill from the model.
fn hides(line: &str) -> bool {
    let value = line
        .strip_prefix(HIDE)
        .and_then(|rest| rest.strip_prefix(':')?.split_whitespace().next());
    value.is_some_and(|value| boolean(&Yaml::Text(value.replace(['"', '\''], ""))) == Some(true))
}

fn starts_field(line: &str) -> bool {
    line.split_once(':')
        .is_some_and(|(key, _)| FACTS.fields.iter().any(|field| field == key))
}

fn cut_by_fence(doc: &Document) -> Option<Finding> {
    let (end, front) = (doc.front.source.end, doc.front_text());
    let (rest_of_line, rest) = doc.text[end..].split_once('\n')?;
    let true_end = rest.lines().position(|line| line.trim_end() == "---")?;
    let lost: Vec<&str> = rest.lines().take(true_end).collect();
    let at_line_start = front.is_empty() || front.ends_with('\n');
    let is_bare = rest_of_line.trim_end().bytes().all(|byte| byte == b'-');
    // An indented fence may be the real one, with a rule further down in the body.
    let is_inside = !at_line_start
        && (!is_bare
            || !front.rsplit('\n').next()?.trim().is_empty()
            || lost
                .first()
                .is_some_and(|line| line.starts_with(' ') || starts_field(line)));
    if doc.front.parse == Parse::Absent || !is_inside {
        return None;
    }
    let unhides = lost.iter().any(|line| hides(line));
    let message = format!(
        "Claude Code ends the frontmatter at this ---, and loses what follows{}",
        if unhides {
            format!(", {HIDE} too")
        } else {
            String::new()
        }
    );
    Some(
        Finding::new(Rule::CutByFence, message, "Use a dash (—) or other words.")
            .level(if unhides {
                Severity::Error
            } else {
                Severity::Warning
            })
            .at(Some(doc.line_at(end))),
    )
}

fn cut_by_comment(doc: &Document) -> Option<Finding> {
    ["description", "when_to_use"].into_iter().find_map(|key| {
        let first = doc.line_of(key)?;
        let mut lines = doc.text.lines().skip(first - 1);
        let start = lines.next()?.split_once(':')?.1;
        let parts = [start]
            .into_iter()
            .chain(lines.take_while(|line| line.starts_with(' ')));
        let (line, (kept, lost)) = (first..)
            .zip(parts)
            .find_map(|(line, part)| Some((line, part.split_once(" #")?)))?;
        let value = doc.field(key)?.text();
        // After two spaces it is meant as a comment.
        let is_cut = !start.trim_start().starts_with(['"', '\'', '|', '>'])
            && !kept.ends_with(' ')
            && (line == first || !kept.trim_start().starts_with(['"', '\'']))
            && value.ends_with(kept.trim())
            && !value.contains(&format!("#{}", lost.trim_end()));
        is_cut.then(|| {
            Finding::new(
                Rule::CutByComment,
                format!(
                    "YAML takes \"#{}\" for a comment, so the model never sees it",
                    clip(lost, 40)
                ),
                "Put the value in quotes.",
            )
            .at(Some(line))
        })
    })
}

fn near_misses(doc: &Document) -> impl Iterator<Item = Finding> {
    let bare = |key: &str| key.to_lowercase().replace(['-', '_', ' '], "");
    doc.front
        .fields
        .keys()
        .filter(|key| !FACTS.fields.contains(key))
        .filter_map(move |key| {
            let is_close = |field: &&String| {
                let (key, field) = (bare(key), bare(field));
                let slips = strsim::damerau_levenshtein(&key, &field);
                // A short key is too easily one letter from another word: `agents`, `mode`, `content`.
                let is_swapped = slips == 1 && strsim::levenshtein(&key, &field) == 2;
                let is_short_of_one = slips == 1 && field.len() > 6 && key.len() < field.len();
                is_swapped
                    || is_short_of_one
                    || slips <= usize::from(field.len() > 8) + usize::from(field.len() > 11)
            };
            let field = FACTS
                .fields
                .iter()
                .find(is_close)
                .filter(|field| doc.field(field).is_none())?;
            Some(
                Finding::new(
                    Rule::NearMissKey,
                    format!("Claude Code ignores the key {key}: it knows only {field}"),
                    format!("Write `{field}`."),
                )
                .at(doc.line_of(key)),
            )
        })
}

fn junk_booleans(doc: &Document) -> impl Iterator<Item = Finding> {
    BOOLEANS.into_iter().filter_map(|key| {
        let value = doc.field(key).filter(|value| boolean(value).is_none())?;
        let consequence = match key {
            HIDE => ", so the model can run it",
            "user-invocable" => ", so you cannot run it",
            _ => "",
        };
        Some(
            Finding::new(
                Rule::JunkBoolean,
                format!(
                    "{key} is \"{}\", which counts as false{consequence}",
                    clip(&value.text(), 30)
                ),
                "Write true or false, with nothing after it.",
            )
            .at(doc.line_of(key)),
        )
    })
}

fn too_new(doc: &Document, version: Option<&str>) -> impl Iterator<Item = Finding> {
    let gated = FACTS.gates.iter().filter(|gate| {
        doc.field(&gate.field)
            .is_some_and(|value| value.text().contains(&gate.holding))
    });
    let is_loose =
        |value: &Yaml| boolean(value).is_some() && !matches!(&*value.text(), "true" | "false");
    let loose = BOOLEANS
        .into_iter()
        .filter(move |key| doc.field(key).is_some_and(is_loose))
        .map(|key| (key, &FACTS.loose_booleans_since));
    gated
        .map(|gate| (gate.field.as_str(), &gate.since))
        .chain(loose)
        .filter_map(move |(key, since)| {
            let message = format!(
                "this use of {key} needs Claude Code {since}, and yours is {}",
                version.filter(|version| is_newer(since, version))?
            );
            Some(
                Finding::new(Rule::NewerField, message, "Update Claude Code.").at(doc.line_of(key)),
            )
        })
}

fn long_body(doc: &Document, context: &Context<'_>) -> Option<Finding> {
    let (lines, cost) = (
        doc.body().lines().count(),
        context.tokenizer.estimate(doc.body_counts()),
    );
    let (offset, consequence) = match cost > KEPT_BY_COMPACTION {
        true => (
            context.tokenizer.passes(doc.body(), KEPT_BY_COMPACTION)?,
            "compaction keeps only the first 5,000, which end about here",
        ),
        false => (
            doc.body()
                .match_indices('\n')
                .nth(MAX_LINES - 1)
                .filter(|_| lines > MAX_LINES)?
                .0
                + 1,
            "the advice is to stay under 500 lines",
        ),
    };
    let message = format!(
        "the body has {} lines and {} tokens; {consequence}",
        thousands(lines),
        tokens(cost)
    );
    Some(
        Finding::new(
            Rule::LongBody,
            message,
            "Move detail into files beside it, which load only when needed.",
        )
        .at(Some(doc.line_at(doc.front.body_start + offset))),
    )
}
