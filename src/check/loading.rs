//! What does not load at all.

use super::{Finding, Fix, Rule, Severity};
use crate::agent::claude::discovery::Stray;
use crate::env::parent;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::{Candidate, Fault};
use std::collections::HashSet;

pub fn fault(candidate: &Candidate) -> Option<Finding> {
    let fault = candidate.fault.as_ref()?;
    let (rule, hint, fix) = match fault {
        Fault::WrongCase => (
            Rule::WrongCase,
            "Rename the file.",
            candidate.path.clone().map(Fix::Rename),
        ),
        // A folder whose SKILL.md alone dangles may hold other files.
        Fault::Dangling => (
            Rule::DanglingLink,
            "Remove the link, or bring back what it leads to.",
            candidate.link_at.clone().map(Fix::TrashLink),
        ),
        Fault::Name(_) => (Rule::RefusedName, "Give it another name.", None),
        Fault::Limit(_) => (Rule::TooLarge, "Move the bulk into a file beside it.", None),
        Fault::Unreadable(_) => (
            Rule::Unreadable,
            "Look at the file's type and permissions.",
            None,
        ),
    };
    Some(Finding {
        fix: fix.filter(|_| candidate.scope.is_own()),
        ..Finding::new(rule, format!("it does not load: {}", fault.reason()), hint)
    })
}

pub fn strays(shelf: &SurveyedShelf) -> impl Iterator<Item = Finding> {
    let loaded: HashSet<_> = shelf
        .rows
        .iter()
        .filter_map(|row| row.candidate.real.as_ref())
        .collect();
    shelf
        .survey
        .strays
        .iter()
        .filter_map(move |(stray, candidate)| {
            let name = &candidate.name;
            let is_loaded = || {
                candidate
                    .real
                    .as_ref()
                    .is_some_and(|real| loaded.contains(real))
            };
            let finding = match stray {
                // A README is no skill.
                Stray::Loose(_)
                    if candidate.doc.as_ref().is_none_or(|doc| {
                        !doc.has_description && doc.name.is_none() && name != "SKILL"
                    }) =>
                {
                    return None;
                }
                _ if is_loaded() => return None,
                Stray::Loose(_) => Finding::new(
                    Rule::LooseFile,
                    "it does not load: a skill is a folder, and this is a loose file",
                    format!(
                        "Move it to {}/SKILL.md.",
                        if name == "SKILL" { "NAME" } else { name }
                    ),
                ),
                Stray::TooDeep(path) => {
                    let hint = format!(
                        "Move it out of {}, or link to it from the skills folder.",
                        shelf.env().show(parent(parent(path)))
                    );
                    Finding::new(
                        Rule::TooDeep,
                        "it does not load: Claude Code looks only one folder deep",
                        hint,
                    )
                }
                Stray::AgentsOnly(_)
                    if shelf.named(name).next().is_some()
                        || shelf
                            .inputs
                            .archive
                            .iter()
                            .any(|item| item.candidate.name == *name) =>
                {
                    return None;
                }
                Stray::AgentsOnly(_) => Finding::new(
                    Rule::AgentsOnly,
                    "Claude Code does not read .agents/skills, so only other agents see it",
                    "Link to it from .claude/skills.",
                ),
            };
            Some(finding.about(candidate))
        })
}

pub fn plugins(shelf: &SurveyedShelf) -> impl Iterator<Item = Finding> {
    shelf.setup().plugins.iter().filter_map(move |plugin| {
        let message = format!(
            "the plugin {} does not load: {}",
            plugin.id,
            plugin.fault.as_ref()?
        );
        let finding = Finding::new(
            Rule::PluginMissing,
            message,
            format!("Install it again: claude plugin install {}", plugin.id),
        );
        Some(
            finding
                .level(if shelf.setup().is_on(plugin) {
                    Severity::Error
                } else {
                    Severity::Note
                })
                .in_file(&plugin.root, ""),
        )
    })
}
