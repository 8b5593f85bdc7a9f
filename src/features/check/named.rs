//! Checks what the user names: skills on the shelf, or an author's pack outside any home.

use super::{CheckContext, Finding, Presence, Severity, loading, search};
use crate::agent::claude::budget::DEFAULT_CAP;
use crate::agent::claude::discovery::Reader;
use crate::agent::claude::facts::FACTS;
use crate::agent::claude::plugins::manifest_path;
use crate::app::survey::analysis::analyse;
use crate::env::{Env, leaf, parent};
use crate::error::refuse;
use crate::features::check;
use crate::features::command::lookup::lookup;
use crate::shelf::Row;
use crate::shelf::lookup::Copies;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::Candidate;
use crate::skill::tokens::Tokenizer;
use crate::{config, disk};
use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// The findings about the skills that `query` stands for, or about a file that was meant to be one.
pub fn check(shelf: &SurveyedShelf, query: &str, standard: bool) -> Result<CheckReport> {
    if lookup(shelf).is_pattern(query) {
        return check_matches(shelf, query, standard);
    }
    let findings = match lookup(shelf).find(query, Copies::Winner) {
        Ok(row) => check::around_row(shelf, row, standard),
        Err(error) => {
            let strays = strays_named(shelf, query);
            if strays.is_empty() {
                return Err(error);
            }
            strays
        }
    };
    Ok(CheckReport {
        findings,
        checked: 1,
    })
}

/// One pass over the shelf, since a pattern may match all of it.
fn check_matches(shelf: &SurveyedShelf, pattern: &str, standard: bool) -> Result<CheckReport> {
    let rows = shelf.rows_of_pattern(pattern)?;
    let keys: FxHashSet<_> = rows.iter().map(|row| &row.key).collect();
    let mut findings = CheckReport::of_shelf(shelf, standard).findings;
    findings.retain(|finding| finding.key.as_ref().is_some_and(|key| keys.contains(key)));
    Ok(CheckReport {
        findings,
        checked: rows.len(),
    })
}

/// The row that `query` names. If there is none, but a file in the wrong place is, the error says so.
pub fn find_or_explain<'a>(shelf: &'a SurveyedShelf, query: &str) -> Result<&'a Row> {
    let error = match lookup(shelf).find(query, Copies::Winner) {
        Ok(row) => return Ok(row),
        Err(error) => error,
    };
    let env = shelf.env();
    let strays = strays_named(shelf, query);
    let Some(stray) = strays.first() else {
        return Err(error);
    };
    let place = stray.place(env).unwrap_or_else(|| query.to_owned());
    Err(refuse(format!("{place}: {}", stray.message), stray.hint()))
}

/// The finding about the file in the wrong place that `query` names, if there is one.
pub fn one_stray(shelf: &SurveyedShelf, query: &str) -> Result<Option<Finding>> {
    let mut strays = strays_named(shelf, query);
    if strays.len() < 2 {
        return Ok(strays.pop());
    }
    let mut message = format!("{query} fits more than one:");
    for file in strays.iter().filter_map(|stray| stray.path.as_deref()) {
        message += &format!("\n  {}", shelf.env().show(file));
    }
    Err(refuse(message, "Name one by its path."))
}

fn strays_named(shelf: &SurveyedShelf, query: &str) -> Vec<Finding> {
    let name = query.trim_start_matches('/');
    // The name is ambiguous, and not unknown. And what is misplaced for Claude Code may not be for another.
    if shelf.named(name).next().is_some() || !shelf.agent().is_main() {
        return Vec::new();
    }
    let path = shelf.env().locate(query);
    let mut found = loading::strays(shelf);
    found.retain(|finding| {
        let file = finding.path.as_deref();
        let is_at_path = file.is_some_and(|file| file == path || file.parent() == Some(&path));
        is_at_path || finding.skill.as_deref() == Some(name)
    });
    found
}

/// What a check found, and in how many skills.
#[derive(Default)]
pub struct CheckReport {
    pub findings: Vec<Finding>,
    pub checked: usize,
}

impl CheckReport {
    pub fn of_shelf(shelf: &SurveyedShelf, standard: bool) -> CheckReport {
        // Claude Code's own skills have no file to check.
        let on_disk = shelf
            .skills()
            .iter()
            .filter(|row| row.candidate.path.is_some());
        CheckReport {
            findings: check::shelf(shelf, standard),
            checked: on_disk.count(),
        }
    }

    pub fn add(&mut self, other: CheckReport) {
        self.findings.extend(other.findings);
        self.checked += other.checked;
    }

    pub fn count(&self, level: Severity) -> usize {
        let findings = self.findings.iter();
        findings.filter(|finding| finding.level == level).count()
    }
}

/// Checks the skills at or below `paths`. Their routes may also lead into `external_roots`.
pub fn check_pack(
    env: &Env,
    paths: &[PathBuf],
    external_roots: &[PathBuf],
    standard: bool,
    config: &config::Check,
) -> Result<CheckReport> {
    let reader = Reader::default();
    let mut skills = Vec::new();
    let mut plugins = Vec::new();
    let mut blind_spots = Vec::new();
    let mut names = HashSet::new();
    for path in paths {
        let pack = search::read(path, &reader)?;
        match pack.skills.as_slice() {
            [] if pack.is_empty() => {
                return Err(refuse(
                    format!("there is no skill in {}", path.display()),
                    "A skill is a folder with a SKILL.md.",
                ));
            }
            // One skill's routes lead to the folders beside it.
            [first, _, ..] if first.entry.as_ref() == Some(path) => {
                names.extend(sibling_names(path, &reader))
            }
            [only] => names.extend(sibling_names(
                only.entry.as_deref().unwrap_or(path),
                &reader,
            )),
            _ => {}
        }
        names.extend(pack.names);
        skills.extend(pack.skills);
        plugins.extend(pack.plugins);
        blind_spots.extend(pack.blind_spots);
    }
    for root in external_roots {
        names.extend(search::read(root, &reader)?.names);
    }
    // Paths can overlap, and links can lead to one skill twice.
    let mut seen = HashSet::new();
    skills.retain(|skill| seen.insert(skill.real.clone().or_else(|| skill.path.clone())));

    let mut findings: Vec<Finding> = with_context(&names, standard, |context| {
        let check = |skill: &Candidate| {
            let analysis = analyse(skill, project_or_plugin(skill), None);
            check::skill(skill, Some(&analysis), context)
        };
        skills.par_iter().flat_map_iter(check).collect()
    });
    let offered = skills.iter().filter(|skill| !skill.hidden_from_model());
    findings.extend(super::similar::check(offered));
    findings.extend(plugins.iter().flat_map(super::plugins::check));
    for blind_spot in &blind_spots {
        findings.push(loading::unreadable(blind_spot, env));
    }
    Ok(CheckReport {
        findings: super::silence_and_sort(findings, config),
        checked: skills.len(),
    })
}

/// Whether there is anything to check at or below `path`.
pub fn holds_skills(path: &Path) -> bool {
    search::read(path, &Reader::default()).is_ok_and(|pack| !pack.is_empty())
}

/// Runs `work` as if in a pack that has skills of these names.
pub fn with_context<T>(
    names: &HashSet<String>,
    standard: bool,
    work: impl FnOnce(&CheckContext<'_>) -> T,
) -> T {
    work(&CheckContext {
        presence: &|route| presence(route, names),
        cap: DEFAULT_CAP,
        tokenizer: Tokenizer::From4_7,
        version: None,
        standard,
    })
}

fn presence(route: &str, names: &HashSet<String>) -> Presence {
    // A pack's skills get their prefix only when it is installed, so any prefix will do.
    let last_part = route.rsplit(':').next().unwrap_or(route);
    let is_in_pack = names.contains(route) || names.contains(last_part);
    if is_in_pack || FACTS.is_command(route) || FACTS.bundled(route).is_some() {
        Presence::There
    } else {
        Presence::Absent
    }
}

fn sibling_names(entry: &Path, reader: &Reader) -> Vec<String> {
    disk::children(parent(entry))
        .iter()
        .filter(|folder| reader.skill(folder).is_some())
        .map(|folder| leaf(folder))
        .collect()
}

/// The top folder of the project or plugin that a skill lies in.
fn project_or_plugin(skill: &Candidate) -> Option<&Path> {
    if let Some(project) = skill.project() {
        return Some(project);
    }
    let mut above = skill.path.as_ref()?.ancestors();
    above.find(|folder| manifest_path(folder).is_file())
}
