//! Makes requests of what a command was given, where that takes more than looking names up.

use super::Rejection;
use super::preview::Preview;
use crate::app::App;
use crate::features::command::lookup::lookup;
use crate::features::review::fit::Fit;
use crate::shelf::Shelf;
use crate::shelf::lookup::{Copies, literal};
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::{Kind, Scope};
use crate::skill::identity::SkillKey;
use anyhow::Result;

/// The skills that `queries` stand for among those that are synced from `scope`.
///
/// A name means the copy in `scope` if there is one, even a shadowed one. A pattern leaves out what
/// is never synced from there.
pub fn keys_to_sync(shelf: &Shelf, scope: Scope, queries: &[String]) -> Result<Vec<SkillKey>> {
    let lookup = lookup(shelf);
    let mut keys = Vec::new();
    for query in queries {
        if lookup.is_pattern(query) {
            let matches = shelf.rows_of_pattern(query)?;
            let mut rows = matches.clone();
            rows.retain(|row| row.candidate.scope == scope && row.candidate.kind == Kind::Skill);
            // If none is left, planning says why the first is not synced.
            if rows.is_empty() {
                rows = matches;
            }
            keys.extend(rows.iter().map(|row| row.key.clone()));
            continue;
        }
        let row = match lookup.find(&format!("{}/{query}", scope.as_str()), Copies::Winner) {
            Ok(row) => row,
            Err(_) => lookup.find(query, Copies::Winner)?,
        };
        keys.push(row.key.clone());
    }
    Ok(keys)
}

/// `queries` in a form that can be stored. Each must stand for a skill that is synced from `scope`.
pub fn selectors_to_sync(shelf: &Shelf, scope: Scope, queries: &[String]) -> Result<Vec<String>> {
    let mut selectors = Vec::new();
    for query in queries {
        let keys = keys_to_sync(shelf, scope, std::slice::from_ref(query))?;
        let Some(row) = keys.first().and_then(|key| shelf.row(key)) else {
            continue;
        };
        if row.candidate.scope != scope || row.candidate.kind != Kind::Skill {
            return Err(Rejection::NotSynced {
                id: row.id(),
                scope,
            }
            .into_error(shelf.env()));
        }
        if lookup(shelf).is_pattern(query) {
            selectors.push(query.clone());
        } else {
            selectors.push(literal(&row.candidate.name));
        }
    }
    Ok(selectors)
}

pub struct FitOptions<'a> {
    /// In place of the model's budget.
    pub budget: Option<usize>,
    /// The skills that stay as they are.
    pub spared: &'a [SkillKey],
    /// Whether to raise the budget too, if the lines are not enough.
    pub raise: bool,
}

/// A proposal to make the listing fit, with every line of it taken.
pub struct FitPreview {
    pub fit: Fit,
    pub preview: Preview,
    /// The columns that are still over the budget afterwards.
    pub over: usize,
}

impl App {
    pub fn preview_fit(
        &self,
        shelf: &SurveyedShelf,
        options: &FitOptions<'_>,
    ) -> Result<FitPreview> {
        let fit = self.propose_fit(shelf, options.budget, options.spared)?;
        let preview = self.preview(shelf, &fit.request(options.raise))?;
        // If it is raised, the budget itself is larger afterwards.
        let after = preview.effect.after;
        let budget = options.budget.unwrap_or(preview.listing.budget.columns);
        let over = after.wanted.saturating_sub(budget);
        Ok(FitPreview { fit, preview, over })
    }
}
