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
