//! The words for what does not load.

use super::Wording;
use crate::check::loading::LoadingProblem;
use crate::disk::Blindness;
use crate::env::Env;
use crate::present::fault::link_as_text;
use crate::skill::candidate::Fault;

const MAKE_LINK: &str = "Run `git config core.symlinks true`, and check it out again. On Windows, turn Developer Mode on first.";

pub(super) fn wording(problem: &LoadingProblem, env: &Env) -> Wording {
    match problem {
        LoadingProblem::Fault(fault) => {
            Wording::new(format!("does not load: {}", fault.reason()), remedy(fault))
        }
        LoadingProblem::CaseIgnored => Wording::new(
            "will not load on Linux, though it does here: its file is not named SKILL.md, in capitals",
            remedy(&Fault::WrongCase),
        ),
        LoadingProblem::FileLinkAsText(target) => Wording::new(link_as_text(target), MAKE_LINK),
        LoadingProblem::BlindSpot(blind_spot) => {
            let hint = match blind_spot.cause {
                Blindness::Error(_) => {
                    "Look at its permissions and content. Until then, what it holds is unknown."
                }
                Blindness::MissingTarget(_) => {
                    "Connect its drive, or correct the link. Until then, what it holds is unknown."
                }
                Blindness::LinkAsText(_) => MAKE_LINK,
            };
            Wording::new(blind_spot.text(env), hint)
        }
        LoadingProblem::LooseFile { name } => Wording::new(
            "does not load: a skill is a folder, and this is a loose file",
            format!(
                "It would load as {}/SKILL.md.",
                name.as_deref().unwrap_or("NAME")
            ),
        ),
        LoadingProblem::TooDeep { inside } => Wording::new(
            "does not load: Claude Code looks only one folder deep",
            format!(
                "It would load beside {}, and not inside it.",
                env.show(inside)
            ),
        ),
        LoadingProblem::AgentsOnly => Wording::new(
            "Claude Code does not read .agents/skills, so only other agents see it",
            "`skillshelf sync claude` links to it from .claude/skills.",
        ),
    }
}

fn remedy(fault: &Fault) -> &'static str {
    match fault {
        Fault::WrongCase => "Rename the file.",
        Fault::Dangling => "Remove the link, or bring back what it leads to.",
        Fault::LinkAsText(_) => MAKE_LINK,
        Fault::Lacks(_) => "Give it a name and a description in its frontmatter.",
        Fault::Meta(_) => "Start it with: export const meta = { name: '…', description: '…' }",
        Fault::Name(_) => "Give it another name, with `skillshelf rename`.",
        Fault::Limit(_) => "Move the bulk into a file beside it.",
        Fault::Unreadable(_) => "Look at the file's type and permissions.",
    }
}
