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
use std::collections::HashSet;

/// Why a name does not lead to a skill that runs. The last two stop only a preload.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RouteObstacle {
    Absent,
    Archived,
    Off,
    UserOnly,
    HiddenFromModel,
}

impl RouteObstacle {
    /// `name` leads nowhere. The `consequence` is a clause, such as "yet this file advertises it".
    pub(super) fn finding(self, rule: Rule, name: &str, consequence: &str) -> Finding {
        let (state, remedy) = match self {
            RouteObstacle::Absent => (
                "cannot be found",
                "Install it, correct the name, or remove the mention.",
            ),
            RouteObstacle::Archived => (
                "is archived",
                &*format!("Bring it back (`skillshelf restore {name}`), or remove the mention."),
            ),
            RouteObstacle::Off => ("is off", "Turn it on, or remove the mention."),
            RouteObstacle::UserOnly => (
                "is set to user-only",
                "Set it to name-only, which still preloads.",
            ),
            RouteObstacle::HiddenFromModel => (
                "is closed to the model",
                "Remove its disable-model-invocation.",
            ),
        };
        let sign = if rule == Rule::MissingCommand {
            "/"
        } else {
            ""
        };
        let mut finding =
            Finding::new(rule, format!("{sign}{name} {state}, {consequence}"), remedy);
        finding.rests_on_absence = self == RouteObstacle::Absent;
        finding
    }

    pub(super) fn of(presence: Presence) -> Option<RouteObstacle> {
        match presence {
            Presence::There => None,
            Presence::Off => Some(RouteObstacle::Off),
            Presence::Archived => Some(RouteObstacle::Archived),
            Presence::Absent => Some(RouteObstacle::Absent),
        }
    }
}

/// A place in a skill's text that may send its reader to the skill `name`.
struct Mention<'a> {
    name: &'a str,
    reference: &'a Reference,
    /// If not, a name that nothing answers to is taken to mean something else.
    is_surely_skill: bool,
}

/// The skills that this one sends its reader to in vain, each once.
pub(super) fn routes(
    candidate: &Candidate,
    doc: &Document,
    analysis: &SkillAnalysis,
    context: &CheckContext<'_>,
) -> Vec<Finding> {
    let lines: Vec<&str> = doc.text.lines().collect();
    let mut reported = HashSet::new();
    let mut found = Vec::new();
    for mention in mentions(analysis, context) {
        let Some(obstacle) = RouteObstacle::of((context.presence)(mention.name)) else {
            continue;
        };
        if obstacle == RouteObstacle::Absent && !mention.is_surely_skill {
            continue;
        }
        if candidate.name != mention.name && reported.insert(mention.name) {
            let consequence = "yet the model is sent to that skill";
            let finding = obstacle.finding(Rule::DanglingRoute, mention.name, consequence);
            found.push(at_reference(finding, mention.reference, &lines));
        }
    }
    found
}

fn mentions<'a>(analysis: &'a SkillAnalysis, context: &CheckContext<'_>) -> Vec<Mention<'a>> {
    let references = &analysis.references;
    let missing: HashSet<&str> = analysis
        .missing
        .iter()
        .map(|file| file.target.as_str())
        .collect();
    let mut mentions = Vec::new();
    let mut add = |name, reference, is_surely_skill| {
        mentions.push(Mention {
            name,
            reference,
            is_surely_skill,
        })
    };

    for route in &references.routes {
        // `kit:x` says whose it is. Without a plugin `kit`, that is another author.
        let is_foreign = route.target.contains(':') && !has_plugin_prefix(&route.target, context);
        add(route.target.as_str(), route, !is_foreign);
    }
    // A link whose file is there can be followed, whether or not that is a skill on the shelf.
    for link in &references.skill_links {
        if let Some(name) = linked_skill(&link.target) {
            add(name, link, missing.contains(link.target.as_str()));
        }
    }
    for route in &references.possible_routes {
        add(
            &route.target,
            route,
            has_plugin_prefix(&route.target, context),
        );
    }
    mentions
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
    for name in &doc.words("skills") {
        let Some(obstacle) = preload_obstacle(shelf, name, names) else {
            continue;
        };
        let subagent = subagent.called_name();
        let consequence = format!("so the subagent {subagent} runs without preloading it");
        let finding = obstacle
            .finding(Rule::MissingPreload, name, &consequence)
            .for_name(name)
            .in_file(path)
            .at_line(doc.line_of("skills"))
            .quoting(&doc.text);
        found.push(finding);
    }
    found
}

fn preload_obstacle(shelf: &Shelf, name: &str, names: &KnownNames) -> Option<RouteObstacle> {
    if let Some(obstacle) = RouteObstacle::of(names.presence(name)) {
        return Some(obstacle);
    }
    let copies: Vec<&Row> = shelf
        .named(name)
        .filter(|row| row.outcome.status.is_live())
        .collect();
    if copies
        .iter()
        .any(|row| row.outcome.state == State::UserInvocableOnly)
    {
        return Some(RouteObstacle::UserOnly);
    }
    if !copies.is_empty() && copies.iter().all(|row| row.candidate.hidden_from_model()) {
        return Some(RouteObstacle::HiddenFromModel);
    }
    None
}
