//! What a skill may do unasked.

use super::{Finding, Rule};
use crate::shelf::powers::{Reach, powers};
use crate::shelf::survey::Study;
use crate::skill::body;
use crate::skill::candidate::Candidate;
use crate::words::clip;

pub fn check(candidate: &Candidate, study: Option<&Study>) -> impl Iterator<Item = Finding> {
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
    powers(candidate, study).into_iter().map(move |power| {
        let (rule, what, hint) = match power.reach {
            Reach::Grants if blanket => (
                Rule::BlanketBash,
                "this project's skill approves every shell command, even if you never trusted the project",
                "Name the commands that it needs, as in Bash(git status:*).",
            ),
            Reach::Grants => {
                (Rule::ToolGrant, "while it runs, these tools need no permission", "Remove any that it should ask for.")
            }
            Reach::Shell => {
                (Rule::ShellLine, "it runs this before the model reads it", "Make sure that you trust these commands.")
            }
            Reach::Hooks => (Rule::SkillHooks, "it brings hooks", "They run without asking, so read them."),
            Reach::Scripts => (Rule::Scripts, "it brings scripts", "Read them before you let them run."),
        };
        Finding::new(rule, format!("{what}: {}", clip(&power.what, 200)), hint).at(power.line)
    })
}
