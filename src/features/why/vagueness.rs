//! Tells a description that says nothing about its skill.
//!
//! Length is no test: a dozen Chinese characters say as much as a line of English. A description
//! fails only if every word of it is known to be empty, so one in another language never does.

use crate::skill::candidate::{Candidate, Kind};
use crate::skill::document::Document;
use crate::words::clip;

const QUOTE_COLUMNS: usize = 60;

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

/// What is evidently wrong with the description, if anything is.
pub(super) fn flaw(candidate: &Candidate, doc: &Document) -> Option<String> {
    // A command's first line is often its prompt, which says well enough what it does.
    if !doc.has_description && doc.when_to_use.is_empty() && candidate.kind == Kind::Skill {
        let line = clip(&doc.description, QUOTE_COLUMNS);
        return Some(format!(
            "it has no description, only the first line \"{line}\""
        ));
    }
    judge(candidate.name.short(), &doc.summary().text)
}

fn judge(name: &str, text: &str) -> Option<String> {
    let lower = text.to_lowercase();
    let is_template = TEMPLATE
        .lines()
        .any(|line| line.strip_prefix("description: ") == Some(text));
    if is_template || PLACEHOLDERS.iter().any(|start| lower.starts_with(start)) {
        return Some("its description is still a template's".to_owned());
    }
    let is_empty = |word: &str| EMPTY_WORDS.split(' ').any(|empty| empty == word);
    if words(&lower).all(is_empty) {
        let text = clip(text, QUOTE_COLUMNS);
        return Some(format!("\"{text}\" would fit any skill"));
    }
    let name = name.to_lowercase();
    let own_words = words(&lower).filter(|word| !matches!(*word, "a" | "the" | "skill"));
    if own_words.eq(words(&name)) {
        return Some("its description only repeats its name".to_owned());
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
