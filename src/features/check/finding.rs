//! What is wrong, as a value, with its place, its words and its remedy.
//!
//! A catalog package's findings are shown where there is no shelf, so a problem holds all that its
//! words need, but for the home folder and the clock.

use super::dangling::{self, DanglingProblem};
use super::drift::{self, DriftProblem};
use super::duplicates::{self, DuplicateProblem};
use super::fields::{self, FieldProblem};
use super::frontmatter::{self, FrontmatterProblem};
use super::loading::{self, LoadingProblem};
use super::plugins::{self, PluginProblem};
use super::settings::{self, SettingsProblem};
use super::standard::{self, StandardProblem};
use super::trust::{self, TrustProblem};
use super::weight::{self, WeightProblem};
use super::{Rearrangement, Rule, Severity};
use crate::env::Env;
use crate::features::plan::Summary;
use crate::features::plan::draft::Draft;
use crate::skill::candidate::{Candidate, SKILL_FILE};
use crate::skill::identity::SkillKey;
use crate::store::step::Step;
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

#[derive(Clone, Debug)]
pub enum Problem {
    Loading(LoadingProblem),
    Plugin(PluginProblem),
    Frontmatter(FrontmatterProblem),
    Field(FieldProblem),
    Weight(WeightProblem),
    Dangling(DanglingProblem),
    Duplicate(DuplicateProblem),
    Drift(DriftProblem),
    Settings(SettingsProblem),
    Trust(TrustProblem),
    Standard(StandardProblem),
}

impl Problem {
    pub fn rule(&self) -> Rule {
        match self {
            Problem::Loading(problem) => problem.rule(),
            Problem::Plugin(problem) => problem.rule(),
            Problem::Frontmatter(problem) => problem.rule(),
            Problem::Field(problem) => problem.rule(),
            Problem::Weight(problem) => problem.rule(),
            Problem::Dangling(problem) => problem.rule(),
            Problem::Duplicate(problem) => problem.rule(),
            Problem::Drift(problem) => problem.rule(),
            Problem::Settings(problem) => problem.rule(),
            Problem::Trust(problem) => problem.rule(),
            Problem::Standard(problem) => problem.rule(),
        }
    }
}

impl From<LoadingProblem> for Problem {
    fn from(problem: LoadingProblem) -> Problem {
        Problem::Loading(problem)
    }
}

impl From<PluginProblem> for Problem {
    fn from(problem: PluginProblem) -> Problem {
        Problem::Plugin(problem)
    }
}

impl From<FrontmatterProblem> for Problem {
    fn from(problem: FrontmatterProblem) -> Problem {
        Problem::Frontmatter(problem)
    }
}

impl From<FieldProblem> for Problem {
    fn from(problem: FieldProblem) -> Problem {
        Problem::Field(problem)
    }
}

impl From<WeightProblem> for Problem {
    fn from(problem: WeightProblem) -> Problem {
        Problem::Weight(problem)
    }
}

impl From<DanglingProblem> for Problem {
    fn from(problem: DanglingProblem) -> Problem {
        Problem::Dangling(problem)
    }
}

impl From<DuplicateProblem> for Problem {
    fn from(problem: DuplicateProblem) -> Problem {
        Problem::Duplicate(problem)
    }
}

impl From<DriftProblem> for Problem {
    fn from(problem: DriftProblem) -> Problem {
        Problem::Drift(problem)
    }
}

impl From<SettingsProblem> for Problem {
    fn from(problem: SettingsProblem) -> Problem {
        Problem::Settings(problem)
    }
}

impl From<TrustProblem> for Problem {
    fn from(problem: TrustProblem) -> Problem {
        Problem::Trust(problem)
    }
}

impl From<StandardProblem> for Problem {
    fn from(problem: StandardProblem) -> Problem {
        Problem::Standard(problem)
    }
}

pub struct Wording {
    /// What is wrong, as a clause in lower case.
    pub message: String,
    /// What to do, as whole sentences.
    hint: String,
}

impl Wording {
    pub fn new(message: impl Into<String>, hint: impl Into<String>) -> Wording {
        Wording {
            message: message.into(),
            hint: hint.into(),
        }
    }
}

impl Finding {
    pub fn message(&self, env: &Env) -> String {
        wording(&self.problem, env).message
    }

    pub fn hint(&self, env: &Env) -> String {
        let hint = wording(&self.problem, env).hint;
        let Some(rearrangement) = &self.rearrangement else {
            return hint;
        };
        let command = rearrangement.command();
        match (&self.problem, &rearrangement.name) {
            (Problem::Duplicate(_), _) => format!("{hint} To keep both: {command}"),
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

/// The warning for a name in the config that is no rule's.
pub fn unknown_rule(name: &str) -> String {
    format!("the config silences {name}, which is no rule")
}

fn wording(problem: &Problem, env: &Env) -> Wording {
    match problem {
        Problem::Loading(problem) => loading::wording(problem, env),
        Problem::Plugin(problem) => plugins::wording(problem),
        Problem::Frontmatter(problem) => frontmatter::wording(problem),
        Problem::Field(problem) => fields::wording(problem),
        Problem::Weight(problem) => weight::wording(problem),
        Problem::Dangling(problem) => dangling::wording(problem),
        Problem::Duplicate(problem) => duplicates::wording(problem),
        Problem::Drift(problem) => drift::wording(problem, env),
        Problem::Settings(problem) => settings::wording(problem, env),
        Problem::Trust(problem) => trust::wording(problem),
        Problem::Standard(problem) => standard::wording(problem),
    }
}

impl Draft<'_> {
    pub fn fix(&mut self, fixes: &[Fix]) -> Summary {
        let steps: Vec<Step> = fixes.iter().map(step_for).collect();
        for step in &steps {
            self.push(step.clone());
        }
        Summary::Fix(steps)
    }
}

fn step_for(fix: &Fix) -> Step {
    match fix {
        Fix::TrashLink(path) => Step::Trash { path: path.clone() },
        Fix::Rename(file) => Step::Move {
            from: file.clone(),
            to: file.with_file_name(SKILL_FILE),
        },
    }
}
