//! What comes of each candidate: whether it loads, which copy of a name wins, its alias, and who
//! may call it.
//!
//! Candidates are named by their index in `Setup::candidates`, which is also their outcome's.

mod clashes;
pub mod loading;

use super::facts::FACTS;
use super::listing::line::is_alias;
use super::settings::Denial;
use crate::agent::outcome::{Outcome, Status};
use crate::agent::reason::Reason;
use crate::agent::setup::Setup;
use crate::skill::candidate::{Candidate, Kind, Scope};
use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

/// Applies the rules in the order in which Claude Code does. Each sees what the last one left.
///
/// Returns each candidate's outcome before the budget is applied, and their indexes in listing order.
pub fn resolve(setup: &Setup) -> (Vec<Outcome>, Vec<usize>) {
    let mut outcomes = Vec::with_capacity(setup.candidates.len());
    for candidate in &setup.candidates {
        let mut outcome = Outcome::listed(candidate);
        if let Some((status, reason)) = loading::obstacle(setup, candidate) {
            outcome.demote(status, reason);
        }
        outcomes.push(outcome);
    }
    loading::hold_back(setup, &mut outcomes);
    let mut order = listing_order(setup);
    load_each_file_once(setup, &order, &mut outcomes);
    load_one_workflow_a_name(setup, &mut outcomes);
    clashes::qualify(setup, &mut order, &mut outcomes);

    let mut loaded = order.clone();
    loaded.retain(|&index| outcomes[index].status == Status::Listed);
    grant_aliases(setup, &loaded, &mut outcomes);
    for (candidate, outcome) in setup.candidates.iter().zip(&mut outcomes) {
        loading::apply(setup, candidate, outcome);
    }
    pick_winners(setup, &loaded, &mut outcomes);
    (outcomes, order)
}

/// The parts of the listing, first to last. A plugin's number is its place in the order of loading.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Roots,
    PluginWorkflows(usize),
    Workflows,
    PluginCommands(usize),
    PluginSkills(usize),
    SyncedAndBundled,
}

/// Within a section, candidates stay in the order in which they were found.
fn listing_order(setup: &Setup) -> Vec<usize> {
    let mut ranks = HashMap::new();
    for (rank, plugin) in setup.plugins.iter().enumerate() {
        ranks.entry(plugin.id.as_str()).or_insert(rank);
    }
    let mut order: Vec<usize> = (0..setup.candidates.len()).collect();
    order.sort_by_cached_key(|&index| {
        let candidate = &setup.candidates[index];
        let rank = candidate.plugin.as_deref().map_or(0, |id| ranks[id]);
        match (candidate.scope, candidate.kind) {
            (Scope::Plugin, Kind::Workflow) => Section::PluginWorkflows(rank),
            (_, Kind::Workflow) => Section::Workflows,
            (Scope::Plugin, Kind::Command) => Section::PluginCommands(rank),
            (Scope::Plugin, Kind::Skill) => Section::PluginSkills(rank),
            (Scope::Synced | Scope::Bundled | Scope::Recorded, _) => Section::SyncedAndBundled,
            _ => Section::Roots,
        }
    });
    place_recorded(setup, &mut order);
    order
}

/// Moves the recorded entries, which are last, to where the session had them.
fn place_recorded(setup: &Setup, order: &mut Vec<usize>) {
    let candidates = &setup.candidates;
    let first = order.partition_point(|&index| candidates[index].scope != Scope::Recorded);
    for index in order.split_off(first) {
        let bundled = candidates[index].bundled.as_ref();
        let position = match bundled.and_then(|bundled| bundled.follows.as_deref()) {
            Some(name) => order
                .iter()
                .position(|&other| candidates[other].name == name)
                .map_or(order.len(), |before| before + 1),
            None => 0,
        };
        order.insert(position, index);
    }
}

/// Two links to one file load once. This comes before any override, so turning the first off does
/// not bring the second back.
fn load_each_file_once(setup: &Setup, order: &[usize], outcomes: &mut [Outcome]) {
    let files = order.iter().filter_map(|&index| {
        let candidate = &setup.candidates[index];
        if candidate.root.is_none() || candidate.kind == Kind::Workflow {
            return None;
        }
        Some((index, candidate.real.as_ref()?))
    });
    shadow_repeats(setup, files, Reason::SameFile, outcomes);
}

/// Among workflows the first that was found wins, so one of the user's replaces a plugin's.
fn load_one_workflow_a_name(setup: &Setup, outcomes: &mut [Outcome]) {
    let candidates = setup.candidates.iter().enumerate();
    let workflows = candidates.filter(|(_, candidate)| candidate.kind == Kind::Workflow);
    let names = workflows.map(|(index, workflow)| (index, workflow.name.as_str()));
    shadow_repeats(setup, names, Reason::SameName, outcomes);
}

/// Of the live candidates that have one key, the first shadows the others.
fn shadow_repeats<K: Eq + std::hash::Hash>(
    setup: &Setup,
    keyed: impl Iterator<Item = (usize, K)>,
    reason: fn(Arc<Candidate>) -> Reason,
    outcomes: &mut [Outcome],
) {
    let mut firsts = HashMap::new();
    for (index, key) in keyed {
        let outcome = &mut outcomes[index];
        if !outcome.status.is_live() {
            continue;
        }
        let first = *firsts.entry(key).or_insert(index);
        if first != index {
            outcome.demote(Status::Shadowed, reason(setup.candidates[first].clone()));
            outcome.typed_runs = Some(first);
        }
    }
}

/// The first to ask for a free alias gets it, even if it is hidden or shadowed afterwards.
fn grant_aliases(setup: &Setup, loaded: &[usize], outcomes: &mut [Outcome]) {
    let mut taken: HashSet<String> = loaded
        .iter()
        .map(|&index| outcomes[index].name.clone())
        .collect();
    taken.extend(FACTS.builtins.iter().cloned());
    for bundled in &FACTS.bundled {
        if bundled.keeps_name {
            taken.insert(bundled.name.clone());
        }
    }
    for &index in loaded {
        let outcome = &mut outcomes[index];
        let Some(alias) = setup.candidates[index].wanted_alias() else {
            continue;
        };
        if outcome.qualifier.is_none() && is_alias(&alias) && taken.insert(alias.clone()) {
            outcome.alias = Some(alias);
        }
    }
}

/// The user gets the first copy of a name. The model gets the first that is not hidden from it.
///
/// So if the personal `deploy` has `disable-model-invocation` and the project's has not, `/deploy`
/// runs the personal one while the model calls the project's, and neither is shadowed.
fn pick_winners(setup: &Setup, loaded: &[usize], outcomes: &mut [Outcome]) {
    let tool_denial = file_denying_the_tool(setup).map(|file| setup.env.show(file));
    let mut first_for_user: HashMap<String, usize> = HashMap::new();
    let mut first_for_model: HashMap<String, usize> = HashMap::new();
    for &index in loaded {
        let outcome = &mut outcomes[index];
        let typed = *first_for_user.entry(outcome.name.clone()).or_insert(index);
        if typed != index {
            outcome.typed_runs = Some(typed);
        }
        let winner = if outcome.status.in_listing() {
            *first_for_model.entry(outcome.name.clone()).or_insert(index)
        } else {
            typed
        };
        if winner != index && outcome.status != Status::Off {
            let rival = setup.candidates[winner].clone();
            outcome.demote(Status::Shadowed, Reason::SameName(rival));
        } else if outcome.status.in_listing()
            && let Some(file) = &tool_denial
        {
            let reason = Reason::Other(format!("the Skill tool is denied in {file}"));
            outcome.demote(Status::Manual, reason);
        }
    }
}

fn file_denying_the_tool(setup: &Setup) -> Option<&Path> {
    if let Some(denial) = setup.settings.denials().into_iter().find(Denial::is_total) {
        return Some(&denial.layer.path);
    }
    match &setup.main_agent {
        Some(agent) if !agent.has_skill_tool => Some(&agent.path),
        _ => None,
    }
}
