//! References that lead nowhere.

use super::{Context, Finding, Presence, Rule};
use crate::claude::candidate::{Candidate, Scope};
use crate::claude::facts::FACTS;
use crate::claude::mentions::Role;
use crate::claude::precedence::Status;
use crate::claude::settings::State;
use crate::shelf::Shelf;
use crate::shelf::references::slash_commands;
use crate::shelf::survey::Study;
use std::collections::HashMap;

/// Every name that something on the shelf answers to.
pub struct Names(HashMap<String, Presence>);

impl Names {
    pub fn of(shelf: &Shelf) -> Names {
        let mut names: HashMap<String, Presence> =
            shelf.inputs.archive.iter().map(|item| (item.candidate.name.clone(), Presence::Archived)).collect();
        for row in shelf.rows.iter().filter(|row| row.outcome.status != Status::Broken) {
            let presence = if row.outcome.status == Status::Off { Presence::Off } else { Presence::There };
            for name in [Some(row.name().to_owned()), Some(row.candidate.name.clone()), row.candidate.wanted_alias()]
                .into_iter()
                .flatten()
            {
                let short = name
                    .split_once(':')
                    .filter(|_| matches!(row.candidate.scope, Scope::Plugin | Scope::Synced))
                    .map(|(_, short)| short.to_owned());
                for name in short.into_iter().chain([name]) {
                    names.entry(name).and_modify(|known| *known = presence.max(*known)).or_insert(presence);
                }
            }
        }
        // A route can lead to a subagent or a whole plugin too.
        let agents = shelf.inputs.survey.neighbours.iter().filter_map(|(neighbour, _)| neighbour.name.clone());
        for name in agents.chain(shelf.setup().plugins.iter().map(|plugin| plugin.name.clone())) {
            names.entry(name).or_insert(Presence::There);
        }
        Names(names)
    }

    pub fn presence(&self, name: &str) -> Presence {
        self.0.get(name).copied().unwrap_or(if FACTS.is_command(name) { Presence::There } else { Presence::Absent })
    }
}

/// What is wrong with a name, and the remedy.
fn trouble(name: &str, presence: Presence) -> Option<(&'static str, String)> {
    match presence {
        Presence::There => None,
        Presence::Off => Some(("is off", "Turn it on, or remove the mention.".to_owned())),
        Presence::Archived => {
            Some(("is archived", format!("Bring it back (skillshelf restore {name}), or remove the mention.")))
        }
        Presence::Absent => Some(("is not there", "Install it, or remove the mention.".to_owned())),
    }
}

pub fn from_skill(candidate: &Candidate, study: &Study, context: &Context<'_>) -> Vec<Finding> {
    let routes = study.references.routes.iter().filter(|route| route.target != candidate.name).filter_map(|route| {
        let (state, hint) = trouble(&route.target, (context.presence)(&route.target))?;
        Some(
            Finding::new(Rule::DanglingRoute, format!("it sends the model to {}, which {state}", route.target), hint)
                .at(Some(route.line)),
        )
    });
    let files = study.missing.iter().map(|file| {
        Finding::new(
            Rule::MissingFile,
            format!("it sends the model to the file {}, which is not there", file.target),
            "Add the file, or mend the path.",
        )
        .at(Some(file.line))
    });
    routes.chain(files).collect()
}

pub fn from_neighbours(shelf: &Shelf, names: &Names) -> Vec<Finding> {
    let mut found = Vec::new();
    for (neighbour, _) in &shelf.inputs.survey.neighbours {
        for name in &neighbour.preloads {
            let is_hidden =
                shelf.setup().settings.state(name).is_some_and(|(state, _)| state == State::UserInvocableOnly);
            let hidden =
                || is_hidden.then(|| ("is set to user-only", "Set it to name-only, which still preloads.".to_owned()));
            let Some((state, hint)) = trouble(name, names.presence(name)).or_else(hidden) else { continue };
            let finding = Finding::new(
                Rule::MissingPreload,
                format!("{} preloads {name}, which {state}, and so runs without it", neighbour.label),
                hint,
            );
            found.push(
                Finding { skill: Some(name.clone()), ..finding }
                    .at(neighbour.line)
                    .in_file(&neighbour.path, &neighbour.text),
            );
        }
        for command in (neighbour.role == Role::Memory).then(|| slash_commands(&neighbour.text)).into_iter().flatten() {
            let (name, presence) = (&command.target, names.presence(&command.target));
            let Some((state, hint)) = trouble(name, presence)
                .filter(|_| presence != Presence::Absent || reads_as_command(&neighbour.text, command.line, name))
            else {
                continue;
            };
            let finding = Finding::new(Rule::MissingCommand, format!("it advertises /{name}, which {state}"), hint);
            found.push(
                Finding { skill: Some(name.clone()), ..finding }
                    .at(Some(command.line))
                    .in_file(&neighbour.path, &neighbour.text),
            );
        }
    }
    found
}

/// `/tmp` and `/users` look just like commands, so the line, or the heading above it, has to speak of one.
fn reads_as_command(text: &str, line: usize, name: &str) -> bool {
    const FOLDERS: [&str; 14] =
        ["tmp", "etc", "usr", "var", "opt", "dev", "bin", "home", "root", "mnt", "proc", "src", "app", "api"];
    const PATH_WORDS: [&str; 16] = [
        "endpoint",
        "endpoints",
        "route",
        "routes",
        "url",
        "path",
        "page",
        "directory",
        "folder",
        "get",
        "post",
        "put",
        "delete",
        "serves",
        "returns",
        "mounted",
    ];
    const COMMAND_WORDS: [&str; 12] = [
        "command",
        "commands",
        "skill",
        "skills",
        "slash",
        "run",
        "use",
        "type",
        "invoke",
        "call",
        "workflow",
        "workflows",
    ];
    let holds = |text: &str, words: &[&str]| {
        text.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
    };
    let own = text.lines().nth(line - 1).unwrap_or_default();
    let heading = text.lines().take(line).filter(|line| line.starts_with('#')).last().unwrap_or_default();
    let is_named = holds(own, &COMMAND_WORDS[..5]);
    !FOLDERS.contains(&name)
        && (is_named || (!holds(own, &PATH_WORDS) && (holds(own, &COMMAND_WORDS) || holds(heading, &COMMAND_WORDS))))
}
