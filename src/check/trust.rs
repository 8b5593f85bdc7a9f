//! What a skill may do unasked.

use super::{Finding, Rule};
use crate::shelf::powers::{PowerKind, powers};
use crate::shelf::survey::SkillAnalysis;
use crate::skill::body;
use crate::skill::candidate::Candidate;
use crate::words::clip;

pub fn check(
    candidate: &Candidate,
    analysis: Option<&SkillAnalysis>,
) -> impl Iterator<Item = Finding> {
    let is_blanket = |grant: &String| {
        matches!(
            grant.as_str(),
            "Bash" | "Bash(*)" | "Bash(:*)" | "Bash(*:*)" | "*"
        )
    };
    let blanket = candidate.project().is_some()
        && candidate
            .doc
            .as_ref()
            .is_some_and(|doc| body::grants(doc).iter().any(is_blanket));
    powers(candidate, analysis).into_iter().map(move |power| {
        let (rule, what, hint) = match power.kind {
            PowerKind::Grants if blanket => (
                Rule::BlanketBash,
                "this project's skill approves every shell command, even if you never trusted the project",
                "Name the commands that it needs, as in Bash(git status:*).",
            ),
            PowerKind::Grants => {
                (Rule::ToolGrant, "while it runs, these tools need no permission", "Remove any that it should ask for.")
            }
            PowerKind::Shell => {
                (Rule::ShellLine, "it runs this before the model reads it", "Make sure that you trust these commands.")
            }
            PowerKind::Hooks => (Rule::SkillHooks, "it brings hooks", "They run without asking, so read them."),
            PowerKind::Scripts => (Rule::Scripts, "it brings scripts", "Read them before you let them run."),
        };
        Finding::new(rule, format!("{what}: {}", clip(&power.items_text(), 200)), hint).at(power.line)
    })
}
