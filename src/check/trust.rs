//! What a skill may do unasked.

use super::{Finding, Rule};
use crate::shelf::powers::{Power, PowerKind, powers};
use crate::shelf::survey::SkillAnalysis;
use crate::skill::candidate::Candidate;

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
