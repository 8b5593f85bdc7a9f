//! What a skill may do unasked.

use super::finding::Wording;
use super::{Finding, Rule};
use crate::shelf::callers::{Power, PowerKind, powers};
use crate::shelf::survey::SkillAnalysis;
use crate::skill::candidate::Candidate;
use crate::words::clip;

/// The spellings in `allowed-tools` that approve any shell command.
const BLANKET_GRANTS: [&str; 5] = ["Bash", "Bash(*)", "Bash(:*)", "Bash(*:*)", "*"];

#[derive(Clone, Debug)]
pub enum TrustProblem {
    Power(Power),
    /// A project's skill, which anyone may have committed, approves every shell command.
    BlanketBash(Power),
}

impl TrustProblem {
    pub(super) fn rule(&self) -> Rule {
        match self {
            Self::BlanketBash(_) => Rule::BlanketBash,
            Self::Power(power) => match power.kind {
                PowerKind::Grants => Rule::ToolGrant,
                PowerKind::Shell => Rule::ShellLine,
                PowerKind::Hooks => Rule::SkillHooks,
                PowerKind::Scripts => Rule::Scripts,
            },
        }
    }
}

pub(super) fn check(candidate: &Candidate, analysis: Option<&SkillAnalysis>) -> Vec<Finding> {
    let mut found = Vec::new();
    for power in powers(candidate, analysis) {
        let line = power.line;
        let problem = if candidate.project().is_some() && approves_any_command(&power) {
            TrustProblem::BlanketBash(power)
        } else {
            TrustProblem::Power(power)
        };
        found.push(Finding::new(problem).at_line(line));
    }
    found
}

fn approves_any_command(power: &Power) -> bool {
    let is_blanket = |grant: &String| BLANKET_GRANTS.contains(&grant.as_str());
    power.kind == PowerKind::Grants && power.items.iter().any(is_blanket)
}

pub(super) fn wording(problem: &TrustProblem) -> Wording {
    let (TrustProblem::Power(power) | TrustProblem::BlanketBash(power)) = problem;
    let items = power.items_text();
    let items = clip(&items, 200);
    if let TrustProblem::BlanketBash(_) = problem {
        return Wording::new(
            format!(
                "approves every shell command, \
                 even if you never trusted the project: {items}"
            ),
            "Name the commands that it needs, as in Bash(git status:*).",
        );
    }
    match power.kind {
        PowerKind::Grants => Wording::new(
            format!("needs no permission for {items}"),
            "Remove any that it should ask for.",
        ),
        PowerKind::Shell => Wording::new(
            format!("runs {items} before the model reads it"),
            "Make sure that you trust these commands.",
        ),
        PowerKind::Hooks => Wording::new(
            format!("brings hooks: {items}"),
            "They run without asking, so read them.",
        ),
        PowerKind::Scripts => Wording::new(
            format!("brings scripts: {items}"),
            "Read them before you let them run.",
        ),
    }
}
