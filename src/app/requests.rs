//! Makes requests of what a command was given, where that takes more than looking names up.

use super::App;
use super::lookup::lookup;

use crate::plan::fit::Fit;

use crate::present::preview::Preview;
use crate::shelf::Shelf;
use crate::shelf::lookup::Copies;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::Scope;
use crate::skill::key::SkillKey;
use anyhow::Result;

/// The keys of these skills. A name means the copy in `scope` if there is one, even a shadowed one.
pub fn keys_preferring(shelf: &Shelf, scope: Scope, names: &[String]) -> Result<Vec<SkillKey>> {
    let lookup = lookup(shelf);
    let mut keys = Vec::new();
    for name in names {
        let row = match lookup.find(&format!("{}/{name}", scope.as_str()), Copies::Winner) {
            Ok(row) => row,
            Err(_) => lookup.find(name, Copies::Winner)?,
        };
        keys.push(row.key.clone());
    }
    Ok(keys)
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
        let preview = self.preview(shelf, &fit.request(shelf, |_| true, options.raise))?;
        // If it is raised, the budget itself is larger afterwards.
        let after = preview.effect.after;
        let budget = options.budget.unwrap_or(after.budget);
        let over = after.wanted.saturating_sub(budget);
        Ok(FitPreview { fit, preview, over })
    }
}
