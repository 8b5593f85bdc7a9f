//! References that lead nowhere.

use super::{Context, Finding, Presence, Rule};
use crate::agent::claude::facts::FACTS;
use crate::agent::claude::precedence::Status;
use crate::agent::claude::referrers::{Referrer, Role};
use crate::agent::claude::settings::State;
use crate::shelf::survey::SkillAnalysis;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::{Candidate, Scope};
use crate::skill::references::{Reference, linked_skill, slash_commands};
use crate::words::clip;
use std::collections::{HashMap, HashSet};

/// Every name that something on the shelf answers to.
pub struct Names(HashMap<String, Presence>);

impl Names {
    pub fn of(shelf: &SurveyedShelf) -> Names {
        let mut names: HashMap<String, Presence> = shelf
            .inputs
            .archive
            .iter()
            .map(|item| (item.candidate.name.to_string(), Presence::Archived))
            .collect();
        for row in shelf
            .rows
            .iter()
            .filter(|row| row.outcome.status != Status::Broken)
        {
            let presence = if row.outcome.status == Status::Off {
                Presence::Off
            } else {
                Presence::There
            };
            for name in [
                Some(row.name().to_owned()),
                Some(row.candidate.name.to_string()),
                row.candidate.wanted_alias(),
            ]
            .into_iter()
            .flatten()
            {
                let short = name
                    .split_once(':')
                    .filter(|_| matches!(row.candidate.scope, Scope::Plugin | Scope::Synced))
                    // A plugin's `help` that is off does not take /help away.
                    .filter(|(_, short)| !FACTS.is_command(short))
                    .map(|(_, short)| short.to_owned());
                for name in short.into_iter().chain([name]) {
                    names
                        .entry(name)
                        .and_modify(|known| *known = presence.max(*known))
                        .or_insert(presence);
                }
            }
        }
        // A route can lead to a subagent or a whole plugin too.
        let agents = shelf
            .survey
            .referrers
            .iter()
            .filter_map(|(referrer, _)| referrer.name.clone());
        for name in agents.chain(
            shelf
                .setup()
                .plugins
                .iter()
                .map(|plugin| plugin.name.clone()),
        ) {
            names.entry(name).or_insert(Presence::There);
        }
        let prefixes = shelf
            .rows
            .iter()
            .filter(|row| row.candidate.scope == Scope::Plugin);
        for prefix in prefixes.filter_map(|row| row.candidate.name.prefix()) {
            names.insert(format!("{prefix}:"), Presence::There);
        }
        Names(names)
    }

    pub fn presence(&self, name: &str) -> Presence {
        // `kit:x` may be a plugin's subagent, or a skill that was copied out of its plugin.
        let found = self
            .0
            .get(name)
            .or_else(|| self.0.get(name.split_once(':')?.1))
            .copied();
        found.unwrap_or(if FACTS.is_command(name) {
            Presence::There
        } else {
            Presence::Absent
        })
    }
}

/// What is wrong with a name, and the remedy.
fn trouble(name: &str, presence: Presence) -> Option<(&'static str, String)> {
    match presence {
        Presence::There => None,
        Presence::Off => Some(("is off", "Turn it on, or remove the mention.".to_owned())),
        Presence::Archived => Some((
            "is archived",
            format!("Bring it back (`skillshelf restore {name}`), or remove the mention."),
        )),
        Presence::Absent => Some((
            "cannot be found",
            "Install it, correct the name, or remove the mention.".to_owned(),
        )),
    }
}

pub fn from_skill(
    candidate: &Candidate,
    analysis: &SkillAnalysis,
    context: &Context<'_>,
) -> Vec<Finding> {
    let references = &analysis.references;
    let lines: Vec<&str> = candidate
        .doc
        .iter()
        .flat_map(|doc| doc.text.lines())
        .collect();
    let placed = |finding: Finding, reference: &Reference| {
        let snippet = lines
            .get(reference.line - 1)
            .map(|line| near(line, &reference.target));
        Finding { snippet, ..finding }.at(Some(reference.line))
    };
    // `kit:x` is a skill's name when there is a plugin `kit`.
    let is_in_plugin = |name: &str| {
        name.find(':')
            .is_some_and(|at| (context.presence)(&name[..=at]) == Presence::There)
    };
    let broken: HashSet<&str> = analysis
        .missing
        .iter()
        .map(|file| file.target.as_str())
        .collect();
    let sure = references
        .routes
        .iter()
        .map(|route| (route.target.as_str(), route, true));
    let links = references.skill_links.iter().filter_map(|link| {
        Some((
            linked_skill(&link.target)?,
            link,
            broken.contains(link.target.as_str()),
        ))
    });
    let possible = references
        .possible_routes
        .iter()
        .map(|route| (route.target.as_str(), route, is_in_plugin(&route.target)));
    let mut told = HashSet::from([candidate.name.as_str()]);
    let routes = sure
        .chain(links)
        .chain(possible)
        .filter_map(|(name, route, is_sure)| {
            let presence = (context.presence)(name);
            let (state, hint) =
                trouble(name, presence).filter(|_| is_sure || presence != Presence::Absent)?;
            let message = format!("it sends the model to the skill {name}, which {state}");
            told.insert(name)
                .then(|| placed(Finding::new(Rule::DanglingRoute, message, hint), route))
        });
    let files = analysis
        .missing
        .iter()
        .filter(|file| linked_skill(&file.target).is_none())
        .map(|file| {
            let message = format!("it sends the model to {}, which is not there", file.target);
            placed(
                Finding::new(
                    Rule::MissingFile,
                    message,
                    "Add the file, or correct the path.",
                ),
                file,
            )
        });
    routes.chain(files).collect()
}

/// Of a long line, the part that holds `word`.
fn near(line: &str, word: &str) -> String {
    let at = line
        .find(word)
        .filter(|at| at + word.len() > 100)
        .map_or(0, |at| at.saturating_sub(50));
    let start = line.floor_char_boundary(at);
    format!(
        "{}{}",
        if start > 0 { "…" } else { "" },
        clip(line[start..].trim_end(), 400)
    )
}

pub fn from_referrers(shelf: &SurveyedShelf, names: &Names) -> Vec<Finding> {
    let mut found = Vec::new();
    for (referrer, _) in &shelf.survey.referrers {
        for name in &referrer.preloads {
            let hidden = || {
                let copies = || shelf.named(name).filter(|row| row.outcome.status.is_live());
                if copies().any(|row| row.outcome.state == State::UserInvocableOnly) {
                    return Some((
                        "is set to user-only",
                        "Set it to name-only, which still preloads.".to_owned(),
                    ));
                }
                let is_closed = copies().next().is_some()
                    && copies().all(|row| row.candidate.hidden_from_model());
                is_closed.then(|| {
                    (
                        "is closed to the model",
                        "Remove its disable-model-invocation.".to_owned(),
                    )
                })
            };
            let Some((state, hint)) = trouble(name, names.presence(name)).or_else(hidden) else {
                continue;
            };
            let finding = Finding::new(
                Rule::MissingPreload,
                format!(
                    "{} preloads {name}, which {state}, and so runs without it",
                    referrer.label.text(shelf.env())
                ),
                hint,
            );
            found.push(
                Finding {
                    skill: Some(name.clone()),
                    ..finding
                }
                .at(referrer.line)
                .in_file(&referrer.path, &referrer.text),
            );
        }
        if referrer.role == Role::Memory {
            found.extend(commands(referrer, names));
        }
    }
    found
}

/// The slash commands that a memory file advertises in vain, each once.
fn commands(memory: &Referrer, names: &Names) -> Vec<Finding> {
    let with_heading = |heading: &mut usize, (at, line): (usize, &str)| {
        *heading = if line.starts_with('#') { at } else { *heading };
        Some(*heading)
    };
    let lines: Vec<&str> = memory.text.lines().collect();
    let headings: Vec<usize> = lines
        .iter()
        .copied()
        .enumerate()
        .scan(usize::MAX, with_heading)
        .collect();
    let mut told = HashSet::new();
    let finding = |command: Reference| {
        let (name, presence, line) = (
            &command.target,
            names.presence(&command.target),
            lines.get(command.line - 1)?,
        );
        let (snippet, heading) = (
            near(line, &format!("/{name}")),
            lines.get(headings[command.line - 1]).unwrap_or(&""),
        );
        let (state, hint) = trouble(name, presence)
            .filter(|_| presence != Presence::Absent || reads_as_command(&snippet, heading, name))
            .filter(|_| told.insert(name.clone()))?;
        let finding = Finding::new(
            Rule::MissingCommand,
            format!("it advertises /{name}, which {state}"),
            hint,
        );
        let (skill, path) = (Some(name.clone()), Some(memory.path.clone()));
        Some(
            Finding {
                skill,
                path,
                snippet: Some(snippet),
                ..finding
            }
            .at(Some(command.line)),
        )
    };
    slash_commands(&memory.text)
        .into_iter()
        .filter_map(finding)
        .collect()
}

/// `/tmp` and `/users` look just like commands, so the line, or the heading above it, has to speak of one.
fn reads_as_command(line: &str, heading: &str, name: &str) -> bool {
    const PATHS: &str = "tmp etc usr var opt dev bin home root mnt proc src app api lib docs data dist public workspace \
        health healthz metrics admin login dashboard";
    const PATH_WORDS: &str = "endpoint endpoints route routes url urls path paths page pages directory directories folder \
        folders structure layout prefix api serves returns redirects mounted visit open bot";
    const NOUNS: &str = "command commands skill skills slash";
    const VERBS: &str = "run use type invoke call workflow workflows";
    let is_among = |word: &str, words: &str| words.split(' ').any(|known| known == word);
    let holds = |text: &str, words: &str| {
        text.to_lowercase()
            .split(|c: char| !c.is_alphabetic())
            .any(|word| is_among(word, words))
    };
    let (before, after) = line.split_once(&format!("/{name}")).unwrap_or((line, ""));
    let (verb, is_compound) = (
        before
            .split_whitespace()
            .rfind(|word| word.contains(char::is_alphabetic)),
        name.contains(['-', ':']),
    );
    let is_told = verb.is_some_and(|verb| holds(verb, VERBS));
    let is_request = verb.is_some_and(|verb| {
        ["GET", "POST", "PUT", "PATCH", "DELETE"]
            .iter()
            .any(|method| verb.contains(method))
    });
    let beside = |words: &str| holds(before, words) || holds(after, words);
    let is_invited = holds(heading, NOUNS)
        || (!holds(heading, PATH_WORDS) && (is_told || is_compound || holds(heading, VERBS)));
    !is_among(name, PATHS)
        && !is_request
        && (beside(NOUNS) || (is_invited && (!beside(PATH_WORDS))))
}
