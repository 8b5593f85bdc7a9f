//! What a skill may do without the user being asked.

use super::survey::Study;
use crate::skill::body;
use crate::skill::candidate::Candidate;
use crate::words::{clip, some_of};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    Grants,
    Shell,
    Hooks,
    Scripts,
}

impl Reach {
    pub fn label(self) -> &'static str {
        ["Approves", "Runs", "Hooks", "Scripts"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Power {
    pub reach: Reach,
    pub what: String,
    pub line: Option<usize>,
}

impl Power {
    pub fn label(&self) -> &'static str {
        self.reach.label()
    }
}

pub fn powers(candidate: &Candidate, study: Option<&Study>) -> Vec<Power> {
    let Some(doc) = &candidate.doc else {
        return Vec::new();
    };
    let shell = body::shell_lines(doc.body());
    let hooks = match doc.field("hooks") {
        Some(crate::skill::yaml::Yaml::Map(events)) => events.keys().cloned().collect(),
        _ => Vec::new(),
    };
    let scripts = study
        .iter()
        .flat_map(|study| &study.bundle.files)
        .filter(|file| file.is_script())
        .map(|file| file.path.clone());
    let found = [
        (
            Reach::Grants,
            body::grants(doc),
            doc.line_of("allowed-tools"),
        ),
        (
            Reach::Shell,
            shell
                .iter()
                .map(|line| format!("`{}`", clip(line.command, 60)))
                .collect(),
            shell
                .first()
                .map(|line| doc.line_at(doc.front.body_start + line.span.start)),
        ),
        (Reach::Hooks, hooks, doc.line_of("hooks")),
        (Reach::Scripts, scripts.collect(), None),
    ];
    let told = |(reach, items, line): (Reach, Vec<String>, _)| Power {
        reach,
        what: if reach == Reach::Scripts {
            some_of(items)
        } else {
            items.join(", ")
        },
        line,
    };
    found
        .into_iter()
        .filter(|(_, items, _)| !items.is_empty())
        .map(told)
        .collect()
}
