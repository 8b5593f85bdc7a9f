//! A problem together with its place and its remedy.

use super::{Problem, Rearrangement, Rule, Severity};
use crate::skill::candidate::Candidate;
use crate::skill::key::SkillKey;
use crate::words::clip;
use std::path::{Path, PathBuf};

const SNIPPET_COLUMNS: usize = 400;
/// What ends past this byte of a line may not be on the screen.
const VISIBLE_BYTES: usize = 100;

#[derive(Clone, Debug)]
pub struct Finding {
    pub problem: Problem,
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
    pub fix: Option<Fix>,
    pub rearrangement: Option<Rearrangement>,
}

/// A remedy that is mechanical and sure.
#[derive(Clone, Debug, PartialEq)]
pub enum Fix {
    TrashLink(PathBuf),
    /// To `SKILL.md`.
    Rename(PathBuf),
}

impl Finding {
    pub(super) fn new(problem: impl Into<Problem>) -> Finding {
        let problem = problem.into();
        Finding {
            level: problem.rule().level(),
            problem,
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

    pub fn rule(&self) -> Rule {
        self.problem.rule()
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
    pub(super) fn about(mut self, candidate: &Candidate) -> Finding {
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
