//! An added or nested skill whose name is taken goes by `folder:name`.
//!
//! With a personal `deploy` and `--add-dir ../web`, the added `deploy` is not shadowed. It is
//! listed as `web:deploy`, later than it would have been.

use crate::agent::claude::facts::FACTS;
use crate::agent::outcome::{Outcome, Status};
use crate::agent::reason::Reason;
use crate::agent::setup::Setup;
use crate::env::leaf;
use crate::skill::candidate::{Kind, Scope};
use std::collections::{HashMap, HashSet};

/// A candidate whose name is taken, and the folder that tells it apart.
struct Clash {
    index: usize,
    folder: String,
}

/// Renames the skills that clash, and moves them to their place in `order`.
pub fn qualify(setup: &Setup, order: &mut Vec<usize>, outcomes: &mut [Outcome]) {
    let mut clashes = added_clashes(setup, order, outcomes);
    clashes.extend(nested_clashes(setup, outcomes));
    if clashes.is_empty() {
        return;
    }
    for clash in &clashes {
        let outcome = &mut outcomes[clash.index];
        outcome.name = format!("{}:{}", clash.folder, outcome.name);
        outcome.qualifier = Some(clash.folder.clone());
    }

    // They are listed just before the first loaded entry that has the name of a built-in command.
    order.retain(|&index| outcomes[index].qualifier.is_none());
    let place = order
        .iter()
        .map(|&index| &outcomes[index])
        .position(|outcome| outcome.status == Status::Listed && is_built_in(&outcome.name))
        .unwrap_or(order.len());
    order.splice(place..place, clashes.iter().map(|clash| clash.index));
}

fn is_built_in(name: &str) -> bool {
    FACTS.builtins.iter().any(|builtin| builtin == name)
        || FACTS.bundled(name).is_some_and(|bundled| bundled.droppable)
}

/// An added skill gives way to an earlier skill's name, and to the alias of one that is not added
/// itself. If its name has a colon already, it cannot be qualified, and is shadowed instead.
fn added_clashes(setup: &Setup, order: &[usize], outcomes: &mut [Outcome]) -> Vec<Clash> {
    let mut owner_of_name: HashMap<String, usize> = HashMap::new();
    let mut aliases = HashSet::new();
    let mut clashes = Vec::new();
    for &index in order {
        let skill = &setup.candidates[index];
        if skill.kind != Kind::Skill || outcomes[index].status != Status::Listed {
            continue;
        }
        let owner = *owner_of_name.entry(skill.name.to_string()).or_insert(index);
        let alias = skill.wanted_alias();
        let (Scope::Added, Some(folder)) = (skill.scope, skill.project()) else {
            if let Some(alias) = alias {
                owner_of_name.entry(alias.clone()).or_insert(index);
                aliases.insert(alias);
            }
            continue;
        };

        let name_is_taken = owner != index;
        let alias_is_taken = alias.is_some_and(|alias| aliases.contains(&alias));
        if !name_is_taken && !alias_is_taken {
            continue;
        }
        if !skill.name.contains(':') {
            outcomes[index].only_alias_clashes = !name_is_taken;
            let folder = leaf(folder);
            clashes.push(Clash { index, folder });
        } else {
            let rival = name_is_taken.then(|| setup.candidates[owner].clone());
            outcomes[index].demote(Status::Shadowed, Reason::NameTaken(rival));
        }
    }
    add_command_clashes(setup, order, &aliases, &mut clashes, outcomes);
    clashes
}

/// An added command is qualified only for a skill's alias. Any other clash shadows it.
fn add_command_clashes(
    setup: &Setup,
    order: &[usize],
    aliases: &HashSet<String>,
    clashes: &mut Vec<Clash>,
    outcomes: &mut [Outcome],
) {
    for &index in order {
        let command = &setup.candidates[index];
        let (Scope::Added, Kind::Command, Some(folder)) =
            (command.scope, command.kind, command.project())
        else {
            continue;
        };
        if outcomes[index].status != Status::Listed || !aliases.contains(command.name.as_str()) {
            continue;
        }
        let folder = leaf(folder);
        let is_twin = |clash: &Clash| {
            clash.folder == folder && setup.candidates[clash.index].name == command.name
        };
        if let Some(place) = clashes.iter().position(is_twin) {
            // A skill of its folder would get the same qualified name, and then neither does.
            let twin = clashes.remove(place);
            outcomes[twin.index].demote(Status::Shadowed, Reason::NameTaken(None));
        } else if !command.name.contains(':') {
            clashes.push(Clash { index, folder });
            continue;
        }
        outcomes[index].demote(Status::Shadowed, Reason::NameTaken(None));
    }
}

/// A nested skill gives way to any other live skill of its name, earlier or later.
fn nested_clashes(setup: &Setup, outcomes: &[Outcome]) -> Vec<Clash> {
    let mut live_copies: HashMap<&str, usize> = HashMap::new();
    for (skill, outcome) in setup.candidates.iter().zip(outcomes) {
        if outcome.status.is_live() {
            *live_copies.entry(&skill.name).or_default() += 1;
        }
    }
    let mut clashes = Vec::new();
    for (index, skill) in setup.candidates.iter().enumerate() {
        let Some(folder) = skill.nested() else {
            continue;
        };
        let itself = usize::from(outcomes[index].status.is_live());
        let copies = live_copies.get(skill.name.as_str()).copied().unwrap_or(0);
        if copies > itself {
            let folder = folder.to_owned();
            clashes.push(Clash { index, folder });
        }
    }
    clashes
}
