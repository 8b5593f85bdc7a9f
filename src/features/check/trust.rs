//! What a skill may do unasked.

use super::{Finding, Rule};
use crate::shelf::callers::{Power, PowerKind, powers};
use crate::shelf::survey::SkillAnalysis;
use crate::skill::candidate::Candidate;
use crate::words::clip;

/// The spellings in `allowed-tools` that approve any shell command.
const BLANKET_GRANTS: [&str; 5] = ["Bash", "Bash(*)", "Bash(:*)", "Bash(*:*)", "*"];

pub(super) fn check(candidate: &Candidate, analysis: Option<&SkillAnalysis>) -> Vec<Finding> {
    let powers = powers(candidate, analysis).into_iter();
    powers
        .map(|power| finding(candidate, &power).at_line(power.line))
        .collect()
}

fn approves_any_command(power: &Power) -> bool {
    let is_blanket = |grant: &String| BLANKET_GRANTS.contains(&grant.as_str());
    power.kind == PowerKind::Grants && power.items.iter().any(is_blanket)
}

fn finding(candidate: &Candidate, power: &Power) -> Finding {
    let items = power.items_text();
    let items = clip(&items, 200);
    match power.kind {
        // Anyone may have committed a project's skill.
        _ if candidate.project().is_some() && approves_any_command(power) => Finding::new(
            Rule::BlanketBash,
            format!("approves every shell command, even if you never trusted the project: {items}"),
            "Name the commands that it needs, as in Bash(git status:*).",
        ),
        PowerKind::Grants => Finding::new(
            Rule::ToolGrant,
            format!("needs no permission for {items}"),
            "Remove any that it should ask for.",
        ),
        PowerKind::Shell => Finding::new(
            Rule::ShellLine,
            format!("runs {items} before the model reads it"),
            "Make sure that you trust these commands.",
        ),
        PowerKind::Hooks => Finding::new(
            Rule::SkillHooks,
            format!("brings hooks: {items}"),
            "They run without asking, so read them.",
        ),
        PowerKind::Scripts => Finding::new(
            Rule::Scripts,
            format!("brings scripts: {items}"),
            "Read them before you let them run.",
        ),
    }
}
