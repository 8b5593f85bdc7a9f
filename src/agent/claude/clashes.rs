//! An added or nested skill whose name is taken goes by `folder:name`.

use super::facts::FACTS;
use super::precedence::{Outcome, Status, tell};
use super::setup::Setup;
use crate::env::leaf;
use crate::skill::candidate::{Kind, Scope};
use std::collections::{HashMap, HashSet};

pub fn qualify(setup: &Setup, order: &mut Vec<usize>, outcomes: &mut [Outcome]) {
    let mut late = added(setup, order, outcomes);
    late.extend(nested(setup, outcomes));
    if late.is_empty() {
        return;
    }
    for (at, folder) in &late {
        let outcome = &mut outcomes[*at];
        (outcome.name, outcome.qualifier) =
            (format!("{folder}:{}", outcome.name), Some(folder.clone()));
    }
    // They are listed just before the first loaded entry that has the name of a built-in command.
    let is_built_in = |name: &String| {
        FACTS.builtins.contains(name)
            || FACTS.bundled(name).is_some_and(|bundled| bundled.droppable)
    };
    order.retain(|at| outcomes[*at].qualifier.is_none());
    let marks =
        |at: &usize| outcomes[*at].status == Status::Listed && is_built_in(&outcomes[*at].name);
    let place = order.iter().position(marks).unwrap_or(order.len());
    order.splice(place..place, late.into_iter().map(|(at, _)| at));
}

/// An added skill gives way to an earlier skill's name, and to the `name` field of one that is not added itself.
fn added(setup: &Setup, order: &[usize], outcomes: &mut [Outcome]) -> Vec<(usize, String)> {
    let (mut taken, mut aliases, mut late) = (HashMap::new(), HashSet::new(), Vec::new());
    for &at in order {
        let candidate = &setup.candidates[at];
        if candidate.kind != Kind::Skill || outcomes[at].status != Status::Listed {
            continue;
        }
        let (first, alias) = (
            *taken.entry(candidate.name.to_string()).or_insert(at),
            candidate.wanted_alias(),
        );
        match candidate
            .project()
            .filter(|_| candidate.scope == Scope::Added)
        {
            None => {
                if let Some(alias) = alias {
                    taken.entry(alias.clone()).or_insert(at);
                    aliases.insert(alias);
                }
            }
            Some(_) if first == at && alias.is_none_or(|alias| !aliases.contains(&alias)) => {}
            Some(_) if candidate.name.contains(':') => {
                let rival = if first == at {
                    "another skill".to_owned()
                } else {
                    tell(setup, first)
                };
                outcomes[at].settle(
                    Status::Shadowed,
                    format!("{rival} answers to the same name and comes first"),
                );
            }
            Some(folder) => late.push((at, leaf(folder))),
        }
    }
    late
}

fn nested(setup: &Setup, outcomes: &[Outcome]) -> Vec<(usize, String)> {
    let candidates = || setup.candidates.iter().enumerate();
    let clashes = |at: usize, name: &str| {
        candidates().any(|(other, rival)| {
            other != at && rival.name == name && outcomes[other].status.is_live()
        })
    };
    candidates()
        .filter_map(|(at, skill)| {
            Some((
                at,
                skill
                    .nested()
                    .filter(|_| clashes(at, &skill.name))?
                    .to_owned(),
            ))
        })
        .collect()
}
