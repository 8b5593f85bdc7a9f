//! The JSON of `check`.

use super::PathJson;
use super::change::ChangeJson;
use crate::check::{Finding, Rule, Severity};
use crate::env::Env;
use serde::Serialize;

#[derive(Serialize)]
pub struct CheckJson<'a> {
    /// What `--fix` changed.
    #[serde(flatten)]
    pub change: Option<ChangeJson>,
    pub findings: Vec<FindingJson<'a>>,
    pub checked: usize,
}

#[derive(Serialize)]
pub struct FindingJson<'a> {
    rule: &'static str,
    level: Severity,
    skill: Option<&'a str>,
    path: Option<PathJson<'a>>,
    line: Option<usize>,
    message: String,
    hint: String,
    snippet: Option<&'a str>,
    diff: Option<&'a str>,
    fixable: bool,
}

impl<'a> FindingJson<'a> {
    pub fn all(findings: &'a [Finding], env: &Env) -> Vec<FindingJson<'a>> {
        let all = findings.iter().map(|finding| FindingJson {
            rule: finding.rule().name(),
            level: finding.level,
            skill: finding.skill.as_deref(),
            path: finding.path.as_deref().map(PathJson),
            line: finding.line,
            message: finding.message(env),
            hint: finding.hint(env),
            snippet: finding.snippet.as_deref(),
            diff: finding.diff.as_deref(),
            fixable: finding.fix.is_some(),
        });
        all.collect()
    }
}

#[derive(Serialize)]
pub struct RulesJson {
    rules: Vec<RuleJson>,
}

#[derive(Serialize)]
struct RuleJson {
    name: &'static str,
    level: Severity,
    group: &'static str,
    description: &'static str,
}

impl RulesJson {
    pub fn all() -> RulesJson {
        let rules = Rule::ALL.iter().map(|rule| RuleJson {
            name: rule.name(),
            level: rule.level(),
            group: rule.group(),
            description: rule.about(),
        });
        RulesJson {
            rules: rules.collect(),
        }
    }
}
