//! The errors for a name that fits nothing or too much, with what the user may have meant.

use super::selector::is_glob;
use crate::agent::AgentId;
use crate::error::refuse;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Candidate;
use crate::words::some_of;
use anyhow::Error;
use globset::Glob;

/// From this likeness, on a scale of 0 to 1, a name is suggested.
const MIN_LIKENESS: f64 = 0.6;
const MAX_SUGGESTIONS: usize = 3;

impl Shelf {
    /// The first agent, besides this shelf's and Claude Code, that finds a skill of this name.
    pub fn other_agent_with(&self, name: &str) -> Option<AgentId> {
        let inventories = self.inputs.inventories.iter();
        let mut others = inventories.filter(|inventory| inventory.agent != self.agent());
        let found = others.find(|other| other.skills.iter().any(|skill| skill.name == name))?;
        Some(found.agent)
    }
}

pub(super) fn unknown_skill(shelf: &Shelf, query: &str) -> Error {
    let agent = shelf.agent();
    let flag = agent.flag();
    let message = if agent.is_main() {
        format!("no skill here is named {query}")
    } else {
        format!("{} finds no skill named {query} here", agent.title())
    };
    if shelf.has_archived(query) {
        let hint = format!("It is archived. `skillshelf restore {query}{flag}` brings it back.");
        return refuse(message, hint);
    }
    if let Some(claude) = &shelf.inputs.claude
        && claude.named(query).any(|row| row.candidate.is_own())
    {
        let hint = format!(
            "Claude Code has it. `skillshelf sync {}` shares your skills.",
            agent.name()
        );
        return refuse(message, hint);
    }
    if let Some(other) = shelf.elsewhere_named(query).next()
        && let Some(project) = other.project()
    {
        let project = shelf.env().show(project);
        return refuse(
            message,
            format!("Another project has it: add -C {project}."),
        );
    }
    if let Some(agent) = shelf.other_agent_with(query) {
        let hint = format!(
            "{} has it: `skillshelf show {query} --agent {}`. Most commands take that flag.",
            agent.title(),
            agent.name()
        );
        return refuse(message, hint);
    }
    let name = query.rsplit('/').next().unwrap_or(query);
    let known = shelf.rows.iter().map(Row::name);
    refuse(message, suggestion(name, known, &format!("list{flag}")))
}

/// The error for a glob or an `@name` that fits no row.
pub fn empty_pattern(shelf: &Shelf, query: &str) -> Error {
    if !shelf.select_archived(&shelf.selector(query)).is_empty() {
        let query = shell_words::quote(query);
        return refuse(
            format!("all that {query} matches is archived"),
            format!("`skillshelf restore {query}` brings it back."),
        );
    }
    let Some(name) = query.strip_prefix('@') else {
        return unmatched(query, "skill here", shelf.rows.iter().map(Row::name));
    };
    if shelf.inputs.config.groups.contains_key(name) {
        return refuse(
            format!("the group {name} has no skill that is here"),
            "`skillshelf group` shows what it holds.",
        );
    }
    let words = shelf.group_and_pack_words();
    let mut near = nearest(query, words.iter().map(String::as_str));
    if near.is_empty() {
        near = nearest(name, shelf.rows.iter().map(Row::name));
    }
    let hint = if near.is_empty() {
        format!("Try {}.", some_of(&words))
    } else {
        did_you_mean(&near)
    };
    refuse(format!("no group or pack is named {name}"), hint)
}

/// The error for a pattern that fits none of `known`. `what` is one of them, such as `installed skill`.
pub fn unmatched<'a>(query: &str, what: &str, known: impl Iterator<Item = &'a str>) -> Error {
    if is_glob(query)
        && let Err(error) = Glob::new(query)
    {
        return refuse(
            format!("{query} is not a valid glob: {}", error.kind()),
            "A glob takes *, ?, [abc] and {one,other}.",
        );
    }
    let known: Vec<&str> = known.collect();
    let near = nearest_to_pattern(query, &known);
    let hint = if !near.is_empty() {
        did_you_mean(&near)
    } else if known.is_empty() {
        "There is none at all.".to_owned()
    } else {
        format!("The names are {}.", some_of(known))
    };
    refuse(format!("no {what} matches {query}"), hint)
}

/// A glob spells only a part of a name, so `soe-*` is held against each four letters of `seo-audit`.
fn nearest_to_pattern<'a>(query: &str, known: &[&'a str]) -> Vec<&'a str> {
    let pieces = query.split(['*', '?', '[', ']', '{', '}', ',', '@', '/']);
    let piece = pieces
        .max_by_key(|piece| piece.len())
        .unwrap_or_default()
        .to_lowercase();
    let length = piece.chars().count().max(1);
    let best_part = |name: &str| {
        let letters: Vec<char> = name.to_lowercase().chars().collect();
        let parts = letters.windows(length).map(String::from_iter);
        let likenesses = parts.map(|part| likeness(&piece, &part));
        let best = likenesses.fold(likeness(&piece, name), f64::max);
        // Of names that are as close, those that start as the glob does come first.
        let start = String::from_iter(letters.iter().take(length));
        best + likeness(&piece, &start) / 100.0
    };
    most_alike(known.iter().map(|name| (best_part(name), *name)))
}

pub(super) fn ambiguous_skill<'a>(
    shelf: &Shelf,
    query: &str,
    copies: impl Iterator<Item = &'a Candidate>,
) -> Error {
    let mut message = format!("{query} fits more than one:");
    for copy in copies {
        let path = match &copy.entry {
            Some(entry) => shelf.env().show(entry),
            None => String::new(),
        };
        message += &format!("\n  {}/{}  {path}", copy.scope.as_str(), copy.name);
    }
    refuse(message, "Name one by scope/name, or by its path.")
}

/// The nearest names, or else the command that lists them all.
pub(super) fn suggestion<'a>(
    query: &str,
    known: impl Iterator<Item = &'a str>,
    command: &str,
) -> String {
    let near = nearest(query, known);
    if near.is_empty() {
        format!("`skillshelf {command}` shows what there is.")
    } else {
        did_you_mean(&near)
    }
}

fn did_you_mean(names: &[&str]) -> String {
    format!("Did you mean {}?", names.join(" or "))
}

/// Up to three names that are close to `query`, the closest first.
pub fn nearest<'a>(query: &str, known: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let query = query.to_lowercase();
    most_alike(known.map(|name| (likeness(&query, name), name)))
}

fn most_alike<'a>(likenesses: impl Iterator<Item = (f64, &'a str)>) -> Vec<&'a str> {
    let mut near: Vec<(f64, &str)> = likenesses
        .filter(|(likeness, _)| *likeness >= MIN_LIKENESS)
        .collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    near.dedup();
    near.truncate(MAX_SUGGESTIONS);
    near.into_iter().map(|(_, name)| name).collect()
}

/// A name that holds the query is always like enough, however much longer it is.
fn likeness(query: &str, name: &str) -> f64 {
    let by_spelling = strsim::normalized_damerau_levenshtein(query, &name.to_lowercase());
    if query.len() > 2 && name.contains(query) {
        by_spelling.max(MIN_LIKENESS)
    } else {
        by_spelling
    }
}
