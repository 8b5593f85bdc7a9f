//! Finds what the user named on another agent's shelf. A skill also answers to Claude Code's name
//! for it, so that one group serves every agent.

use super::selector::{Selector, glob_fits, is_pattern};
use super::{refusals, unmatched};
use crate::env::parent;
use crate::error::refuse;
use crate::shelf::agent::{AgentRow, AgentShelf};
use anyhow::{Error, Result};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

impl AgentShelf {
    /// The one skill that `query` means. Of several copies it is the one that loads, if only one does.
    pub fn find(&self, query: &str) -> Result<&AgentRow> {
        let mut found = self.rows_for(query)?;
        if found.iter().any(|row| row.skill.status.is_live()) && !is_pattern(query) {
            found.retain(|row| row.skill.status.is_live());
        }
        match found[..] {
            [row] => Ok(row),
            _ => Err(self.ambiguous(query, &found)),
        }
    }

    /// Every copy that `queries` stand for, each once. Fails if one of them fits nothing.
    pub fn pick(&self, queries: &[String]) -> Result<Vec<&AgentRow>> {
        let mut rows = IndexMap::new();
        for query in queries {
            let found = self.rows_for(query)?;
            rows.extend(found.into_iter().map(|row| (&row.key, row)));
        }
        Ok(rows.into_values().collect())
    }

    /// The rows that `selector` stands for, in the shelf's order. What it names in vain is passed over.
    pub fn select(&self, selector: &Selector) -> Vec<&AgentRow> {
        let named = selector.names.iter().flat_map(|name| self.rows_named(name));
        let named: FxHashSet<_> = named.map(|row| &row.key).collect();
        let in_claude = self.shelf.select_keys(selector);
        let fits = |row: &&AgentRow| {
            let scope = row.skill.scope.as_str();
            let mut globs = selector.globs.iter();
            named.contains(&row.key)
                || globs.any(|glob| glob_fits(glob, scope, row.name()))
                || row
                    .pack
                    .as_ref()
                    .is_some_and(|pack| selector.has_pack(pack))
                || row
                    .claude_key
                    .as_ref()
                    .is_some_and(|key| in_claude.contains(key))
        };
        self.rows.iter().filter(fits).collect()
    }

    /// Never empty.
    fn rows_for(&self, query: &str) -> Result<Vec<&AgentRow>> {
        let mut found = self.rows_named(query);
        if found.is_empty() {
            found = self.select(&self.shelf.selector(query));
        }
        if found.is_empty() {
            return Err(self.unknown(query));
        }
        Ok(found)
    }

    /// The rows that fit the most exact reading of `query` that any row fits.
    fn rows_named(&self, query: &str) -> Vec<&AgentRow> {
        let typed = query.strip_prefix(['/', '$']).unwrap_or(query);
        let in_scope = query.split_once('/');
        let path = self.env().locate(query);
        let is_at = |row: &AgentRow| {
            let mut files = row.skill.paths().chain(row.skill.real.as_deref());
            files.any(|file| file == path || parent(file) == path)
        };
        let readings: [&dyn Fn(&AgentRow) -> bool; 4] = [
            &|row| row.name() == query || in_scope == Some((row.skill.scope.as_str(), row.name())),
            &is_at,
            &|row| row.name() == typed,
            &|row| {
                row.name()
                    .split_once(':')
                    .is_some_and(|(_, short)| short == typed)
            },
        ];
        for fits in readings {
            let found: Vec<&AgentRow> = self.rows.iter().filter(|row| fits(row)).collect();
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    fn unknown(&self, query: &str) -> Error {
        let agent = self.agent();
        let known = self.rows.iter().map(AgentRow::name);
        if is_pattern(query) {
            return unmatched(query, &format!("skill of {}", agent.title()), known);
        }
        let message = format!("{} finds no skill named {query} here", agent.title());
        let claude_rows = self.shelf.lookup().matching_rows(query);
        if claude_rows.iter().any(|row| row.candidate.is_own()) {
            let name = agent.name();
            let hint = format!("Claude Code has it. `skillshelf sync {name}` shares your skills.");
            return refuse(message, hint);
        }
        let command = format!("list --agent {}", agent.name());
        refuse(message, refusals::suggestion(query, known, &command))
    }

    fn ambiguous(&self, query: &str, rows: &[&AgentRow]) -> Error {
        let mut message = format!("{query} fits more than one:");
        for row in rows {
            let path = row.skill.path.as_deref().map(|path| self.env().show(path));
            message += &format!("\n  {}  {}", row.id(), path.unwrap_or_default());
        }
        refuse(message, "Name one by scope/name, or by its path.")
    }
}
