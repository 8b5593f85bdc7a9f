//! What a command says of the skills that a pattern matches and that it cannot act on.

use crate::error::refuse;
use crate::plan::targets::{Ineligible, Targets};
use crate::words::some_of;
use anyhow::Result;
use indexmap::IndexMap;
use std::mem::discriminant;

impl Targets {
    /// One line for each cause. Fails if nothing is left to act on.
    pub fn left_out_notes(&self) -> Result<Vec<String>> {
        if self.keys.is_empty()
            && let Some(first) = self.left_out.first()
        {
            let mut message = first.message();
            if self.left_out.len() > 1 {
                message += &format!(
                    " (none of the {} that match can be changed this way)",
                    self.left_out.len()
                );
            }
            return Err(refuse(message, first.hint()));
        }
        let mut by_cause: IndexMap<_, Vec<&Ineligible>> = IndexMap::new();
        for row in &self.left_out {
            by_cause
                .entry(discriminant(&row.cause))
                .or_default()
                .push(row);
        }
        Ok(by_cause.values().map(|rows| note(rows)).collect())
    }
}

/// The first of `rows` explains them all.
fn note(rows: &[&Ineligible]) -> String {
    let names = some_of(rows.iter().map(|row| &row.name));
    let reason = rows[0].message();
    if rows.len() == 1 {
        format!("Left out: {reason}.")
    } else {
        format!("Left out: {names}. For example, {reason}.")
    }
}
