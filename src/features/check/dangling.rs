//! References that lead nowhere.

use super::finding::snippet_around;
use super::presence::KnownNames;
use super::{CheckContext, Finding, Presence, Rule, Severity};
use crate::agent::outcome::State;
use crate::shelf::survey::SkillAnalysis;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Candidate;
use crate::skill::document::Document;
use crate::skill::references::{Reference, linked_skill};
use std::cell::LazyCell;
use std::collections::HashSet;

impl Presence {
    /// `None` if `name` leads to a skill that runs. The `consequence` is a clause, such as "yet
    /// this file advertises it".
    pub(super) fn finding(self, rule: Rule, name: &str, consequence: &str) -> Option<Finding> {
        let (state, remedy) = match self {
            Presence::There => return None,
            Presence::Absent => (
                "cannot be found",
                "Install it, correct the name, or remove the mention.",
            ),
            Presence::Archived => (
                "is archived",
                &*format!("Bring it back (`skillshelf restore {name}`), or remove the mention."),
            ),
            Presence::Off => ("is off", "Turn it on, or remove the mention."),
        };
        let sign = if rule == Rule::MissingCommand {
            "/"
        } else {
            ""
        };
        let mut finding =
            Finding::new(rule, format!("{sign}{name} {state}, {consequence}"), remedy);
        finding.rests_on_absence = self == Presence::Absent;
        Some(finding)
    }
}

/// The skills that this one sends its reader to in vain, each once.
pub(super) fn routes(
    candidate: &Candidate,
    doc: &Document,
    analysis: &SkillAnalysis,
    context: &CheckContext<'_>,
) -> Vec<Finding> {
    // Few skills have a finding to quote a line for.
    let lines: LazyCell<Vec<&str>, _> = LazyCell::new(|| doc.text.lines().collect());
    let mut reported = HashSet::new();
    let mut found = Vec::new();
    // A name that nothing answers to may mean something else, unless it is surely a skill's.
    let mut check = |name: &str, reference: &Reference, is_surely_skill: bool| {
        let presence = (context.presence)(name);
        if candidate.name == name || (presence == Presence::Absent && !is_surely_skill) {
            return;
        }
        let consequence = "yet the model is sent to that skill";
        if let Some(finding) = presence.finding(Rule::DanglingRoute, name, consequence)
            && reported.insert(name.to_owned())
        {
            found.push(at_reference(finding, reference, &lines));
        }
    };

    let references = &analysis.references;
    for route in &references.routes {
        // `kit:x` says whose it is. Without a plugin `kit`, that is another author.
        let is_foreign = route.target.contains(':') && !has_plugin_prefix(&route.target, context);
        check(&route.target, route, !is_foreign);
    }
    // A link whose file is there can be followed, whether or not that is a skill on the shelf.
    let missing: HashSet<&String> = analysis.missing.iter().map(|file| &file.target).collect();
    for link in &references.skill_links {
        if let Some(name) = linked_skill(&link.target) {
            check(name, link, missing.contains(&link.target));
        }
    }
    for route in &references.possible_routes {
        let is_surely_skill = has_plugin_prefix(&route.target, context);
        check(&route.target, route, is_surely_skill);
    }
    found
}

/// `kit:x` is a skill's name when there is a plugin `kit`.
fn has_plugin_prefix(name: &str, context: &CheckContext<'_>) -> bool {
    name.find(':')
        .is_some_and(|colon| (context.presence)(&name[..=colon]) == Presence::There)
}

/// The files that a skill sends its reader to in vain. Another skill's file counts as a route.
pub(super) fn files(doc: &Document, analysis: &SkillAnalysis) -> Vec<Finding> {
    if analysis.missing.is_empty() {
        return Vec::new();
    }
    let lines: Vec<&str> = doc.text.lines().collect();
    let mut found = Vec::new();
    for file in &analysis.missing {
        if linked_skill(&file.target).is_none() {
            let message = format!("{} is missing, yet the model is sent to it", file.target);
            let finding = if analysis.made_later.contains(&file.target) {
                let hint =
                    "Git ignores it, or the repository's set-up seems to make it. Run that set-up.";
                Finding::new(Rule::MissingFile, message, hint).with_level(Severity::Note)
            } else {
                Finding::new(
                    Rule::MissingFile,
                    message,
                    "Add the file, or correct the path.",
                )
            };
            found.push(at_reference(finding, file, &lines));
        }
    }
    found
}

fn at_reference(finding: Finding, reference: &Reference, lines: &[&str]) -> Finding {
    let finding = finding.at_line(reference.line);
    match lines.get(reference.line - 1) {
        Some(line) => finding.with_snippet(snippet_around(line, &reference.target)),
        None => finding,
    }
}

/// The skills that a subagent preloads and cannot get.
pub(super) fn preloads(shelf: &Shelf, subagent: &Row, names: &KnownNames) -> Vec<Finding> {
    let mut found = Vec::new();
    let (Some(doc), Some(path)) = (&subagent.candidate.doc, &subagent.candidate.path) else {
        return found;
    };
    let setup = shelf.setup();
    if setup
        .plugin_of(&subagent.candidate)
        .is_some_and(|plugin| !setup.is_on(plugin))
    {
        return found;
    }
    let subagent = subagent.called_name();
    let consequence = format!("so the subagent {subagent} runs without preloading it");
    for name in &doc.words("skills") {
        let presence = names.presence(name);
        let finding = presence.finding(Rule::MissingPreload, name, &consequence);
        if let Some(finding) = finding.or_else(|| closed_to_preload(shelf, name, &consequence)) {
            let finding = finding.for_name(name).in_file(path);
            found.push(finding.at_line(doc.line_of("skills")).quoting(&doc.text));
        }
    }
    found
}

/// For a skill that runs, but that the model may not call.
fn closed_to_preload(shelf: &Shelf, name: &str, consequence: &str) -> Option<Finding> {
    let is_live = |row: &&Row| row.outcome.status.is_live();
    let is_user_only = |row: &&Row| row.outcome.state == State::UserInvocableOnly;
    let copies: Vec<&Row> = shelf.named(name).filter(is_live).collect();
    let (state, remedy) = if copies.iter().any(is_user_only) {
        (
            "set to user-only",
            "Set it to name-only, which still preloads.",
        )
    } else if !copies.is_empty() && copies.iter().all(|row| row.candidate.hidden_from_model()) {
        (
            "closed to the model",
            "Remove its disable-model-invocation.",
        )
    } else {
        return None;
    };
    let message = format!("{name} is {state}, {consequence}");
    Some(Finding::new(Rule::MissingPreload, message, remedy))
}
