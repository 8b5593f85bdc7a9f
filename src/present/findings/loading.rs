//! The words for what does not load.

use super::Wording;
use crate::check::loading::LoadingProblem;
use crate::env::Env;
use crate::skill::candidate::Fault;

pub(super) fn wording(problem: &LoadingProblem, env: &Env) -> Wording {
    match problem {
        LoadingProblem::Fault(fault) => Wording::new(
            format!("it does not load: {}", fault.reason()),
            remedy(fault),
        ),
        LoadingProblem::CaseIgnored => Wording::new(
            "it loads here, but will not on Linux: its file is not named SKILL.md, in capitals",
            remedy(&Fault::WrongCase),
        ),
        LoadingProblem::LooseFile { name } => Wording::new(
            "it does not load: a skill is a folder, and this is a loose file",
            format!("Move it to {}/SKILL.md.", name.as_deref().unwrap_or("NAME")),
        ),
        LoadingProblem::TooDeep { inside } => Wording::new(
            "it does not load: Claude Code looks only one folder deep",
            format!(
                "Move it out of {}, or link to it from the skills folder.",
                env.show(inside)
            ),
        ),
        LoadingProblem::AgentsOnly => Wording::new(
            "Claude Code does not read .agents/skills, so only other agents see it",
            "Link to it from .claude/skills.",
        ),
    }
}

fn remedy(fault: &Fault) -> &'static str {
    match fault {
        Fault::WrongCase => "Rename the file.",
        Fault::Dangling => "Remove the link, or bring back what it leads to.",
        Fault::Meta(_) => "Start it with: export const meta = { name: '…', description: '…' }",
        Fault::Name(_) => "Give it another name.",
        Fault::Limit(_) => "Move the bulk into a file beside it.",
        Fault::Unreadable(_) => "Look at the file's type and permissions.",
    }
}
