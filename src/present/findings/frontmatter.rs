//! The words for frontmatter that is lost, in whole or in part.

use super::Wording;
use crate::check::frontmatter::{FrontmatterProblem, LossCause};
use crate::words::{clip, lookalike};

const AVOID_FENCE: &str = "Use a dash (—) or other words.";
const QUOTE_VALUE: &str = "Put the value in quotes.";

pub(super) fn wording(problem: &FrontmatterProblem) -> Wording {
    match problem {
        FrontmatterProblem::Utf16 => Wording::new(
            "the file is UTF-16, so its description and body reach the model as garbage",
            "Save it as UTF-8.",
        ),
        FrontmatterProblem::AllLost { cause, unhides } => {
            let mut wording = cause_of_loss(cause);
            wording.message.insert_str(0, "every field is lost: ");
            if *unhides {
                wording.message +=
                    ". That loses disable-model-invocation too, so the model can run it";
            }
            wording
        }
        FrontmatterProblem::Rescued(flaw) => {
            let flaw = &flaw.message;
            let message = format!(
                "not YAML ({flaw}): Claude Code repairs it, \
                 but other tools will not"
            );
            Wording::new(message, QUOTE_VALUE)
        }
        FrontmatterProblem::CutByFence { unhides } => {
            let mut message =
                "Claude Code ends the frontmatter at this ---, and loses what follows".to_owned();
            if *unhides {
                message += ", disable-model-invocation too";
            }
            Wording::new(message, AVOID_FENCE)
        }
        FrontmatterProblem::CutByComment { lost } => {
            let lost = clip(lost, 40);
            Wording::new(
                format!("\"#{lost}\" is a comment to YAML, so the model never sees it"),
                QUOTE_VALUE,
            )
        }
    }
}

fn cause_of_loss(cause: &LossCause) -> Wording {
    const PUT_FIRST: &str = "Put it first in the file, between two lines of ---.";
    match cause {
        LossCause::CutByFence => Wording::new(
            "Claude Code ends the frontmatter at this ---, and cannot parse that much",
            AVOID_FENCE,
        ),
        LossCause::Unparsable { flaw, text } => Wording::new(
            format!(
                "the frontmatter cannot be parsed ({}{})",
                flaw.message,
                lookalike(text)
            ),
            "Put the value in quotes, or fix its indent.",
        ),
        LossCause::NoMap => Wording::new(
            "the frontmatter is no map of fields",
            "Write each field as `key: value`, with a space after the colon.",
        ),
        LossCause::NeverClosed { first_line } => Wording::new(
            format!("the frontmatter is never closed{}", lookalike(first_line)),
            PUT_FIRST,
        ),
        LossCause::NotOnFirstLine { first_line } => Wording::new(
            format!(
                "the frontmatter does not start with a bare --- on line 1{}",
                lookalike(first_line)
            ),
            PUT_FIRST,
        ),
    }
}
