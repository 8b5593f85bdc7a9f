//! The words for fields that do not do what their author meant.

use super::Wording;
use crate::check::fields::{DISABLE_MODEL_INVOCATION, FieldProblem, USER_INVOCABLE};
use crate::words::{clip, thousands};

pub(super) fn wording(problem: &FieldProblem) -> Wording {
    match problem {
        FieldProblem::CutByCap { length, cap } => Wording::new(
            format!(
                "description cut short: it has {} characters, and the model sees only the first {}",
                thousands(*length),
                thousands(*cap)
            ),
            "Shorten it, and put the words that trigger it first.",
        ),
        FieldProblem::NoDescription { stand_in } => no_description(stand_in.as_deref()),
        FieldProblem::Uncallable => Wording::new(
            "nobody can run it: it is closed to both you and the model",
            "Remove one of the two fields.",
        ),
        FieldProblem::NearMissKey { key, field } => Wording::new(
            format!("{key} is ignored: Claude Code knows only {field}"),
            format!("Write `{field}`."),
        ),
        FieldProblem::JunkBoolean { field, value } => junk_boolean(field, value),
        FieldProblem::NewerField {
            field,
            since,
            installed,
        } => Wording::new(
            format!(
                "{field}, used in this way, needs Claude Code {since}, and yours is {installed}"
            ),
            "Update Claude Code.",
        ),
    }
}

fn no_description(stand_in: Option<&str>) -> Wording {
    let consequence = match stand_in {
        Some(text) => format!("has only \"{}\" to go by", clip(text, 50)),
        None => "is never offered it".to_owned(),
    };
    Wording::new(
        format!("no description, so the model {consequence}"),
        "Add one that says what it does and when to use it.",
    )
}

fn junk_boolean(field: &str, value: &str) -> Wording {
    let value = clip(value, 30);
    let consequence = match field {
        DISABLE_MODEL_INVOCATION => ", so the model can run it",
        USER_INVOCABLE => ", so you cannot run it",
        _ => "",
    };
    Wording::new(
        format!("{field} is \"{value}\", which counts as false{consequence}"),
        "Write true or false, with nothing after it.",
    )
}
