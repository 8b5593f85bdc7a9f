//! The words for what a skill may do unasked.

use super::Wording;
use crate::check::trust::TrustProblem;
use crate::shelf::powers::PowerKind;
use crate::words::clip;

pub(super) fn wording(problem: &TrustProblem) -> Wording {
    let (TrustProblem::Power(power) | TrustProblem::BlanketBash(power)) = problem;
    let items = power.items_text();
    let items = clip(&items, 200);
    if let TrustProblem::BlanketBash(_) = problem {
        return Wording::new(
            format!(
                "this project's skill approves every shell command, \
                 even if you never trusted the project: {items}"
            ),
            "Name the commands that it needs, as in Bash(git status:*).",
        );
    }
    match power.kind {
        PowerKind::Grants => Wording::new(
            format!("while it runs, these tools need no permission: {items}"),
            "Remove any that it should ask for.",
        ),
        PowerKind::Shell => Wording::new(
            format!("it runs this before the model reads it: {items}"),
            "Make sure that you trust these commands.",
        ),
        PowerKind::Hooks => Wording::new(
            format!("it brings hooks: {items}"),
            "They run without asking, so read them.",
        ),
        PowerKind::Scripts => Wording::new(
            format!("it brings scripts: {items}"),
            "Read them before you let them run.",
        ),
    }
}
