//! Checks skills that are named, and explains those that Claude Code does not find.

use super::lookup::lookup;
use super::pack::CheckReport;
use crate::check::{self, Finding};
use crate::error::refuse;
use crate::shelf::Row;
use crate::shelf::lookup::Copies;
use crate::shelf::survey::SurveyedShelf;
use anyhow::Result;
use rustc_hash::FxHashSet;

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
    Err(refuse(
        format!("{place}: {}", stray.message(env)),
        stray.hint(env),
    ))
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
    if shelf.named(name).next().is_some() || shelf.inventory().is_some() {
        return Vec::new();
    }
    let path = shelf.env().locate(query);
    let mut found = check::loading::strays(shelf);
    found.retain(|finding| {
        let file = finding.path.as_deref();
        let is_at_path = file.is_some_and(|file| file == path || file.parent() == Some(&path));
        is_at_path || finding.skill.as_deref() == Some(name)
    });
    found
}
