//! What a skill may do without the user being asked.

use super::Shelf;
use super::survey::SkillAnalysis;
use crate::agent::claude::body;
use crate::skill::candidate::{Candidate, Scope};
use crate::skill::yaml::Yaml;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PowerKind {
    /// `allowed-tools` approves tools in advance.
    Grants,
    /// The body runs shell commands as it loads.
    Shell,
    Hooks,
    Scripts,
}

/// All that a skill has of one kind of power.
#[derive(Clone, Debug, PartialEq)]
pub struct Power {
    pub kind: PowerKind,
    /// The tools, commands, hook events or files. Never empty.
    pub items: Vec<String>,
    /// Where the skill's file first asks for it.
    pub line: Option<usize>,
    /// The settings file that takes this power away.
    pub switched_off_in: Option<PathBuf>,
}

/// What the skill asks for, whatever the settings say. Its scripts are known only by an analysis.
pub fn powers(candidate: &Candidate, analysis: Option<&SkillAnalysis>) -> Vec<Power> {
    let Some(doc) = &candidate.doc else {
        return Vec::new();
    };
    let mut found = Vec::new();
    let mut add = |kind, items: Vec<String>, line| {
        if !items.is_empty() {
            found.push(Power {
                kind,
                items,
                line,
                switched_off_in: None,
            });
        }
    };

    add(
        PowerKind::Grants,
        body::grants(doc),
        doc.line_of("allowed-tools"),
    );

    let shell_lines = body::shell_lines(doc.body());
    if let Some(first) = shell_lines.first() {
        let line = doc.line_at(doc.front.body_start + first.span.start);
        let commands = shell_lines.iter().map(|line| line.command.to_owned());
        add(PowerKind::Shell, commands.collect(), Some(line));
    }
    if let Some(Yaml::Map(events)) = doc.field("hooks") {
        let events = events.keys().cloned().collect();
        add(PowerKind::Hooks, events, doc.line_of("hooks"));
    }
    if let Some(analysis) = analysis {
        let scripts = analysis.bundle.files.iter().filter(|file| file.is_script());
        let paths = scripts.map(|file| file.path.clone()).collect();
        add(PowerKind::Scripts, paths, None);
    }
    found
}

impl Shelf {
    /// What the skill asks for, and whether a setting stops its shell lines.
    pub fn powers_of(&self, candidate: &Candidate, analysis: Option<&SkillAnalysis>) -> Vec<Power> {
        let mut powers = powers(candidate, analysis);
        let is_exempt = matches!(candidate.scope, Scope::Managed | Scope::Bundled);
        if !is_exempt
            && let Some(layer) = self.setup().settings.flag("disableSkillShellExecution")
            && let Some(shell) = powers
                .iter_mut()
                .find(|power| power.kind == PowerKind::Shell)
        {
            shell.switched_off_in = Some(layer.path.clone());
        }
        powers
    }
}
