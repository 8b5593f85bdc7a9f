//! The errors for a name that fits nothing or too much, with what the user may have meant.

use crate::agent::claude::plugins::Plugin;
use crate::error::refuse;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Candidate;
use crate::words::some_of;
use anyhow::Error;

/// From this likeness, on a scale of 0 to 1, a name is suggested.
const MIN_LIKENESS: f64 = 0.6;
const MAX_SUGGESTIONS: usize = 3;

pub(super) fn unknown_skill(shelf: &Shelf, query: &str) -> Error {
    let message = format!("no skill here is named {query}");
    if shelf.has_archived(query) {
        let hint = format!("It is archived. `skillshelf restore {query}` brings it back.");
        return refuse(message, hint);
    }
    if let Some(other) = shelf
        .inputs
        .elsewhere
        .iter()
        .find(|other| other.name == query)
        && let Some(project) = other.project()
    {
        let project = shelf.env().show(project);
        return refuse(
            message,
            format!("Another project has it: add -C {project}."),
        );
    }
    let name = query.rsplit('/').next().unwrap_or(query);
    let known = shelf.rows.iter().map(Row::name);
    refuse(message, suggestion(name, known, "list"))
}

pub(super) fn not_archived(shelf: &Shelf, query: &str) -> Error {
    let known = shelf
        .inputs
        .archive
        .iter()
        .map(|item| item.candidate.name.as_str());
    refuse(
        format!("nothing named {query} is in the archive or the trash"),
        suggestion(query, known, "list --archived"),
    )
}

pub(super) fn unknown_plugin(shelf: &Shelf, query: &str) -> Error {
    let known = shelf
        .setup()
        .plugins
        .iter()
        .map(|plugin| plugin.name.as_str());
    refuse(
        format!("no plugin is named {query}"),
        suggestion(query, known, "list --scope plugin"),
    )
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

pub(super) fn ambiguous_plugin(query: &str, plugins: &[&Plugin]) -> Error {
    let ids = some_of(plugins.iter().map(|plugin| &plugin.id));
    refuse(
        format!("{query} fits {ids}"),
        "Name one with its marketplace.",
    )
}

/// The nearest names, or else the command that lists them all.
fn suggestion<'a>(query: &str, known: impl Iterator<Item = &'a str>, command: &str) -> String {
    let near = nearest(query, known);
    if near.is_empty() {
        format!("`skillshelf {command}` shows what there is.")
    } else {
        format!("Did you mean {}?", near.join(" or "))
    }
}

/// Up to three names that are close to `query`, the closest first.
pub fn nearest<'a>(query: &str, known: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let query = query.to_lowercase();
    let mut near: Vec<(f64, &str)> = known
        .map(|name| (likeness(&query, name), name))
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
