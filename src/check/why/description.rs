//! Tells the descriptions that evidently say nothing. Any doubt passes.
//!
//! Length is no test: a dozen Chinese characters say as much as a line of English. A description
//! fails only if every word of it is known to be empty, so one in another language never does.

use crate::skill::candidate::{Candidate, Kind};
use crate::skill::document::Document;

/// Words that would fit any skill.
const EMPTY_WORDS: &str = "\
    a about all an and any anything are as assist assistance assistant assists at awesome basic be \
    can code coding common cool custom data default demo describe description different do document \
    documents does doing etc everything example file files fixme for general generic goes good great \
    handle handles handling handy help helper helpers helpful helping helps here i in is it its just \
    kinds lots manage manages many me misc miscellaneous more my n na need needed needs new nice \
    none null of on or other perform performs placeholder process processes provide provides purpose \
    random related simple skill skills some something stuff task tasks tbd that the thing things this \
    to todo tool tools use used useful user utilities utility utils various very when whatever will \
    wip with work working works xxx you your";

/// How the text starts that a template leaves for the author to replace, in lower case.
const PLACEHOLDERS: [&str; 7] = [
    "todo:",
    "[todo",
    "tbd:",
    "fixme:",
    "lorem ipsum",
    "replace with description",
    "replace with a description",
];

const TEMPLATE: &str = include_str!("../../../assets/new-skill.md");

#[derive(Clone, Debug, PartialEq)]
pub enum Vagueness {
    /// There is no description, and the model gets this first line of the body.
    Missing(String),
    Placeholder,
    /// All of this text would fit any skill.
    SaysNothing(String),
    RepeatsName,
}

pub(super) fn vagueness(candidate: &Candidate, doc: &Document) -> Option<Vagueness> {
    // A command's first line is often its prompt, which says well enough what it does.
    if !doc.has_description && doc.when_to_use.is_empty() && candidate.kind == Kind::Skill {
        return Some(Vagueness::Missing(doc.description.clone()));
    }
    judge(candidate.name.short(), &doc.summary().text)
}

fn judge(name: &str, text: &str) -> Option<Vagueness> {
    let lower = text.to_lowercase();
    let is_template = TEMPLATE
        .lines()
        .any(|line| line.strip_prefix("description: ") == Some(text));
    if is_template || PLACEHOLDERS.iter().any(|start| lower.starts_with(start)) {
        return Some(Vagueness::Placeholder);
    }
    let is_empty = |word: &str| EMPTY_WORDS.split(' ').any(|empty| empty == word);
    if words(&lower).all(is_empty) {
        return Some(Vagueness::SaysNothing(text.to_owned()));
    }
    let name = name.to_lowercase();
    let own_words = words(&lower).filter(|word| !matches!(*word, "a" | "the" | "skill"));
    if own_words.eq(words(&name)) {
        return Some(Vagueness::RepeatsName);
    }
    None
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::judge;

    #[test]
    fn a_description_that_fits_any_skill_fails() {
        for text in [
            "Helps with stuff.",
            "A useful skill for various tasks",
            "Does things with files.",
            "Use this when you need help.",
            "TODO: say what it is for",
            "...",
            "The PDF forms skill.",
        ] {
            assert!(judge("pdf-forms", text).is_some(), "{text}");
        }
    }

    #[test]
    fn a_short_description_passes_in_any_language() {
        for text in [
            "Fills in PDF forms.",
            "Helps with Kubernetes.",
            "填写表单",
            "請求書を作る",
            "양식 작성",
            "กรอกแบบฟอร์ม",
            "Заполняет формы",
            "Todo sobre formularios",
            "Formularausfüllhilfe",
        ] {
            assert_eq!(judge("pdf-forms", text), None, "{text}");
        }
    }
}
