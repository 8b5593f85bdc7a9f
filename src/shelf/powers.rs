//! What a skill may do without the user being asked.

use super::survey::SkillAnalysis;
use crate::skill::body;
use crate::skill::candidate::Candidate;
use crate::words::{clip, some_of};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PowerKind {
    Grants,
    Shell,
    Hooks,
    Scripts,
}

impl PowerKind {
    pub fn label(self) -> &'static str {
        ["Approves", "Runs", "Hooks", "Scripts"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Power {
    pub reach: PowerKind,
    pub what: String,
    pub line: Option<usize>,
}

impl Power {
    pub fn label(&self) -> &'static str {
        self.reach.label()
    }
}

pub fn powers(candidate: &Candidate, analysis: Option<&SkillAnalysis>) -> Vec<Power> {
    let Some(doc) = &candidate.doc else {
        return Vec::new();
    };
    let shell = body::shell_lines(doc.body());
    let hooks = match doc.field("hooks") {
        Some(crate::skill::yaml::Yaml::Map(events)) => events.keys().cloned().collect(),
        _ => Vec::new(),
    };
    let scripts = analysis
        .iter()
        .flat_map(|analysis| &analysis.bundle.files)
        .filter(|file| file.is_script())
        .map(|file| file.path.clone());
    let found = [
        (
            PowerKind::Grants,
            body::grants(doc),
            doc.line_of("allowed-tools"),
        ),
        (
            PowerKind::Shell,
            shell
                .iter()
                .map(|line| format!("`{}`", clip(line.command, 60)))
                .collect(),
            shell
                .first()
                .map(|line| doc.line_at(doc.front.body_start + line.span.start)),
        ),
        (PowerKind::Hooks, hooks, doc.line_of("hooks")),
        (PowerKind::Scripts, scripts.collect(), None),
    ];
    let told = |(reach, items, line): (PowerKind, Vec<String>, _)| Power {
        reach,
        what: if reach == PowerKind::Scripts {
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
