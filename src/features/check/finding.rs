//! What is wrong, with its place, its words and its remedy, and the plan for a sure fix.

use super::{Rearrangement, Rule, Severity};
use crate::env::Env;
use crate::features::plan::{Request, Summary};
use crate::skill::candidate::Candidate;
use crate::skill::identity::SkillKey;
use crate::store::step::Step;
use crate::words::{clip, count};
use std::path::{Path, PathBuf};

const SNIPPET_COLUMNS: usize = 400;
/// What ends past this byte of a line may not be on the screen.
const VISIBLE_BYTES: usize = 100;

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: Rule,
    /// What is wrong, as a clause in lower case.
    pub message: String,
    /// What to do, as whole sentences, unless a `rearrangement` says it better.
    remedy: String,
    /// Whether it holds only if some skill is nowhere, which a blind spot leaves open.
    pub(super) rests_on_absence: bool,
    /// The rule's usual level, unless this case is graver or lighter.
    pub level: Severity,
    /// The name by which the config can silence it. The skill need not exist.
    pub skill: Option<String>,
    /// The key of the skill's row.
    pub key: Option<SkillKey>,
    pub path: Option<PathBuf>,
    /// From 1.
    pub line: Option<usize>,
    pub snippet: Option<String>,
    pub diff: Option<String>,
    /// A remedy that is mechanical and sure.
    pub fix: Option<Step>,
    pub rearrangement: Option<Rearrangement>,
}

impl Finding {
    pub(super) fn new(
        rule: Rule,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Finding {
        Finding {
            rule,
            message: message.into(),
            remedy: remedy.into(),
            rests_on_absence: matches!(
                rule,
                Rule::LockOrphan | Rule::NotInstalled | Rule::AgentsOnly
            ),
            level: rule.level(),
            skill: None,
            key: None,
            path: None,
            line: None,
            snippet: None,
            diff: None,
            fix: None,
            rearrangement: None,
        }
    }

    pub(super) fn with_level(mut self, level: Severity) -> Finding {
        self.level = level;
        self
    }

    pub(super) fn at_line(mut self, line: impl Into<Option<usize>>) -> Finding {
        self.line = line.into();
        self
    }

    pub(super) fn in_file(mut self, path: &Path) -> Finding {
        self.path = Some(path.to_owned());
        self
    }

    pub(super) fn for_name(mut self, skill: &str) -> Finding {
        self.skill = Some(skill.to_owned());
        self
    }

    pub(super) fn with_snippet(mut self, snippet: String) -> Finding {
        self.snippet = Some(snippet);
        self
    }

    /// Takes its line of the file's `text` as the snippet, unless the rule has chosen one.
    pub(super) fn quoting(mut self, text: &str) -> Finding {
        if self.snippet.is_none()
            && let Some(number @ 1..) = self.line
            && let Some(line) = text.lines().nth(number - 1)
        {
            self.snippet = Some(clip(line.trim_end(), SNIPPET_COLUMNS).into_owned());
        }
        self
    }

    /// Places it in this skill's file: at the top, unless it has a line.
    pub fn about(mut self, candidate: &Candidate) -> Finding {
        self.skill = Some(candidate.name.to_string());
        self.key = Some(SkillKey::of(candidate));
        let Some(path) = &candidate.path else {
            return self;
        };
        self.path = Some(path.clone());
        let Some(doc) = &candidate.doc else {
            return self;
        };
        self.line.get_or_insert(1);
        self.quoting(&doc.text)
    }

    /// As `about`, at the skill's description.
    pub(super) fn about_description(self, candidate: &Candidate) -> Finding {
        let doc = candidate.doc.as_ref();
        let line = doc.and_then(|doc| doc.line_of("description"));
        self.at_line(line).about(candidate)
    }

    pub fn hint(&self) -> String {
        let hint = &self.remedy;
        let Some(rearrangement) = &self.rearrangement else {
            return hint.clone();
        };
        let command = format!("skillshelf {}", rearrangement.arguments());
        match (self.rule, &rearrangement.name) {
            (Rule::DuplicateName, _) => format!("{hint} To keep both: {command}"),
            (_, Some(_)) => {
                format!("It needs a folder in the skills folder, with a name of its own: {command}")
            }
            (_, None) => format!("Put it where Claude Code looks: {command}"),
        }
    }

    /// `path:line`.
    pub fn place(&self, env: &Env) -> Option<String> {
        let path = env.show(self.path.as_ref()?);
        match self.line {
            Some(line) => Some(format!("{path}:{line}")),
            None => Some(path),
        }
    }

    /// The snippet, if it shows anything.
    pub fn excerpt(&self) -> Option<&str> {
        let snippet = self.snippet.as_deref()?;
        match snippet.trim() {
            "" | "---" => None,
            _ => Some(snippet),
        }
    }
}

/// A line as a snippet that shows `word`. A long line loses its start for that.
pub(super) fn snippet_around(line: &str, word: &str) -> String {
    let start = match line.find(word) {
        Some(offset) if offset + word.len() > VISIBLE_BYTES => {
            line.floor_char_boundary(offset.saturating_sub(VISIBLE_BYTES / 2))
        }
        _ => 0,
    };
    let ellipsis = if start > 0 { "…" } else { "" };
    format!(
        "{ellipsis}{}",
        clip(line[start..].trim_end(), SNIPPET_COLUMNS)
    )
}

pub fn fix_request(fixes: Vec<Step>) -> Request {
    let request = Request::new(move |draft| {
        for step in &fixes {
            draft.push(step.clone());
        }
        Ok(match fixes.as_slice() {
            [only] => Summary::new("fix:", "fix:", only.describe(draft.shelf.env())),
            _ => Summary::new("fix", "fixed", count(fixes.len(), "problem")),
        })
    });
    request.about_claude()
}
