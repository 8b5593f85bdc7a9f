//! Finds why a skill does not fire, and what has rotted. Pure. It names a fix, and does not plan it.

mod dangling;
mod drift;
mod loading;
mod reading;
pub mod rules;
mod settings;
mod standard;
mod trust;
mod twice;

pub use rules::{Rule, Severity};

use crate::agent::claude::precedence::Status;
use crate::config;
use crate::shelf::survey::SkillAnalysis;
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::{self};
use crate::skill::candidate::{Candidate, Scope};
use crate::skill::key::SkillKey;
use crate::skill::tokens::Tokenizer;
use rayon::prelude::*;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: Rule,
    pub level: Severity,
    pub skill: Option<String>,
    /// The key of the skill's row.
    pub key: Option<SkillKey>,
    pub path: Option<PathBuf>,
    pub line: Option<usize>,
    pub snippet: Option<String>,
    pub message: String,
    pub hint: String,
    pub diff: Option<String>,
    pub fix: Option<Fix>,
}

/// A remedy that is mechanical and sure.
#[derive(Clone, Debug, PartialEq)]
pub enum Fix {
    DropOverride {
        file: PathBuf,
        name: String,
    },
    TrashLink(PathBuf),
    /// To `SKILL.md`.
    Rename(PathBuf),
}

/// What a name that is referred to turns out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    Absent,
    Archived,
    Off,
    There,
}

/// What the rules for a single skill need to know of its surroundings.
pub struct Context<'a> {
    /// Asked for `kit:`, it tells whether there is a plugin `kit` with skills.
    pub presence: &'a (dyn Fn(&str) -> Presence + Sync),
    pub cap: usize,
    pub tokenizer: Tokenizer,
    /// The user's Claude Code.
    pub version: Option<&'a str>,
    pub standard: bool,
}

impl Finding {
    fn new(rule: Rule, message: impl Into<String>, hint: impl Into<String>) -> Finding {
        let (message, hint) = (message.into(), hint.into());
        Finding {
            rule,
            level: rule.level(),
            skill: None,
            key: None,
            path: None,
            line: None,
            snippet: None,
            message,
            hint,
            diff: None,
            fix: None,
        }
    }

    /// `path:line`.
    pub fn place(&self, env: &crate::env::Env) -> Option<String> {
        Some(format!(
            "{}{}",
            env.show(self.path.as_ref()?),
            self.line.map(|line| format!(":{line}")).unwrap_or_default()
        ))
    }

    /// The snippet, if it shows anything.
    pub fn excerpt(&self) -> Option<&str> {
        self.snippet
            .as_deref()
            .filter(|snippet| !matches!(snippet.trim(), "" | "---"))
    }

    fn at(self, line: Option<usize>) -> Finding {
        Finding { line, ..self }
    }

    fn level(self, level: Severity) -> Finding {
        Finding { level, ..self }
    }

    fn in_file(self, path: &Path, text: &str) -> Finding {
        let snippet = self
            .line
            .and_then(|line| text.lines().nth(line.checked_sub(1)?))
            .map(|line| crate::words::clip(line.trim_end(), 400).into_owned());
        Finding {
            path: Some(path.to_owned()),
            snippet: self.snippet.clone().or(snippet),
            ..self
        }
    }

    fn about(self, candidate: &Candidate) -> Finding {
        let found = Finding {
            skill: Some(candidate.name.to_string()),
            key: Some(SkillKey::of(candidate)),
            ..self
        };
        match &candidate.path {
            Some(path) => Finding {
                line: found.line.or(candidate.doc.as_ref().map(|_| 1)),
                ..found
            }
            .in_file(path, candidate.doc.as_ref().map_or("", |doc| &doc.text)),
            None => found,
        }
    }
}

/// The rules that look at one skill.
pub fn skill(
    candidate: &Candidate,
    analysis: Option<&SkillAnalysis>,
    context: &Context<'_>,
) -> Vec<Finding> {
    let mut found: Vec<Finding> = loading::fault(candidate).into_iter().collect();
    if let Some(doc) = &candidate.doc {
        found.extend(reading::check(candidate, doc, context));
        found.extend(trust::check(candidate, analysis));
        found.extend(
            analysis
                .into_iter()
                .flat_map(|analysis| dangling::from_skill(candidate, analysis, context)),
        );
        found.extend(
            context
                .standard
                .then(|| standard::check(candidate, doc))
                .into_iter()
                .flatten(),
        );
    }
    found
        .into_iter()
        .map(|finding| finding.about(candidate))
        .collect()
}

/// A pack outside any home.
pub fn pack(
    skills: &[(Candidate, SkillAnalysis)],
    context: &Context<'_>,
    config: &config::Check,
) -> Vec<Finding> {
    let mut found: Vec<Finding> = skills
        .par_iter()
        .flat_map_iter(|(candidate, analysis)| skill(candidate, Some(analysis), context))
        .collect();
    found.extend(twice::alike(
        skills
            .iter()
            .map(|(candidate, _)| candidate)
            .filter(|candidate| !candidate.hidden_from_model()),
    ));
    arrange(found, config)
}

/// The shelf that Claude Code really loads.
pub fn shelf(shelf: &SurveyedShelf, standard: bool) -> Vec<Finding> {
    let known = dangling::Names::of(shelf);
    let budget = &shelf.listing.budget;
    let context = Context {
        presence: &|name| known.presence(name),
        cap: budget.cap,
        tokenizer: budget.tokenizer,
        version: shelf.inputs.history.version(),
        standard,
    };
    let is_plugin_down = |row: &shelf::Row| {
        row.candidate
            .plugin
            .as_ref()
            .and_then(|id| shelf.setup().plugin(id))
            .is_some_and(|plugin| !shelf.setup().is_on(plugin) || plugin.fault.is_some())
    };
    let rows = shelf
        .rows
        .par_iter()
        .filter(|row| row.candidate.scope != Scope::Synced && !is_plugin_down(row));
    let of_row = |row: &shelf::Row| {
        // Nobody follows the routes of a skill that cannot run.
        let mut found = skill(
            &row.candidate,
            shelf
                .analysis(&row.key)
                .filter(|_| row.outcome.status.is_live()),
            &context,
        );
        if row.outcome.status == Status::Dropped && row.candidate.path.is_some() {
            let message = "the listing is over budget, so the model sees this skill's name and not its description";
            let line = row
                .candidate
                .doc
                .as_ref()
                .and_then(|doc| doc.line_of("description"));
            found.push(
                Finding::new(
                    Rule::DescriptionDropped,
                    message,
                    "`skillshelf fit` makes room.",
                )
                .at(line)
                .about(&row.candidate),
            );
        }
        found
    };
    let mut found: Vec<Finding> = rows.flat_map_iter(of_row).collect();
    found.extend(loading::strays(shelf).chain(loading::plugins(shelf)));
    found.extend(dangling::from_referrers(shelf, &known));
    found.extend(twice::names(shelf));
    found.extend(twice::alike(
        shelf
            .rows
            .iter()
            .filter(|row| matches!(row.outcome.status, Status::Listed | Status::Dropped))
            .map(|row| &*row.candidate),
    ));
    found.extend(drift::check(shelf).chain(settings::check(shelf)));
    arrange(found, &shelf.inputs.config.check)
}

/// From this many findings that say the same, it is said once.
pub const MANY: usize = 5;

/// Many dropped descriptions as the one problem that they are, so that they do not bury the others.
pub fn folded(mut found: Vec<Finding>) -> Vec<Finding> {
    let is_dropped = |finding: &Finding| finding.rule == Rule::DescriptionDropped;
    let dropped = found.iter().filter(|finding| is_dropped(finding)).count();
    if let Some(first) = found
        .iter()
        .position(is_dropped)
        .filter(|_| dropped >= MANY)
    {
        let message = format!(
            "the listing is over budget, so the model sees only the names of {dropped} skills"
        );
        let all = Finding::new(Rule::DescriptionDropped, message, found[first].hint.clone());
        found.retain(|finding| !is_dropped(finding));
        found.insert(first, all);
    }
    found
}

/// Without what the config silences, the gravest first.
fn arrange(mut found: Vec<Finding>, config: &config::Check) -> Vec<Finding> {
    found.retain(|finding| {
        let for_skill = finding
            .skill
            .as_ref()
            .and_then(|skill| config.skills.get(skill));
        !config
            .ignore
            .iter()
            .chain(for_skill.into_iter().flatten())
            .any(|rule| rule == finding.rule.name())
    });
    found.sort_by(|a, b| (a.level, &a.path, a.line).cmp(&(b.level, &b.path, b.line)));
    found
}

/// Warnings for the rule names in the config that name no rule.
pub fn unknown_rules(config: &config::Check) -> impl Iterator<Item = String> {
    let unknown = config
        .ignore
        .iter()
        .chain(config.skills.values().flatten())
        .filter(|name| Rule::ALL.iter().all(|rule| rule.name() != *name));
    unknown.map(|name| format!("the config silences {name}, which is no rule"))
}
