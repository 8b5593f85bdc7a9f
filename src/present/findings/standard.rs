//! The words for what breaks the Agent Skills standard.

use super::Wording;
use crate::check::standard::{StandardProblem, Syntax};

const MEND_NAME: &str = "Other agents may refuse it. Fix the name field.";

pub(super) fn wording(problem: &StandardProblem) -> Wording {
    match problem {
        StandardProblem::NoYaml => Wording::new(
            "the standard asks for frontmatter in valid YAML",
            "Add it, or put the values in quotes.",
        ),
        StandardProblem::RefusedSyntax(syntax) => refused_syntax(*syntax),
        StandardProblem::NoName => Wording::new("it has no name", MEND_NAME),
        StandardProblem::MalformedName => Wording::new(
            "its name must be 1 to 64 lower-case letters, digits and single inner hyphens",
            MEND_NAME,
        ),
        StandardProblem::NameIsNotFolder { folder } => Wording::new(
            format!("its name must be that of its folder, {folder}"),
            MEND_NAME,
        ),
        StandardProblem::NoDescription => {
            Wording::new("the standard asks for a description", "Add one.")
        }
        StandardProblem::TooLong {
            field,
            length,
            limit,
        } => Wording::new(
            format!("its {field} has {length} characters, and the standard allows {limit}"),
            "Shorten it.",
        ),
        StandardProblem::CompatibilityIsNoText => Wording::new(
            "its compatibility must be a text",
            "Write it as one sentence.",
        ),
        StandardProblem::UnknownFields(fields) => Wording::new(
            format!("the standard has no field {}", fields.join(", ")),
            "Move your own keys under metadata. Claude Code's own must stay.",
        ),
    }
}

fn refused_syntax(syntax: Syntax) -> Wording {
    let refuses = |what: &str| format!("the reference validator refuses {what} in frontmatter");
    match syntax {
        Syntax::FlowStyle => Wording::new(
            refuses("[ ] and { }"),
            "Write one item on each line, or use quotes.",
        ),
        Syntax::AnchorOrTag => Wording::new(
            refuses("anchors and tags"),
            "Write the value out, or use quotes.",
        ),
        Syntax::RepeatedKey => Wording::new(refuses("a repeated key"), "Remove one of the two."),
    }
}
