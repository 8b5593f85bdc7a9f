//! The other agents' logs: where they are, and which skills their uses count for.

use super::{App, ledger};
use crate::agent::AgentId;
use crate::source::agents::Synced;
use crate::store::decisions::{self, Topic};
use crate::usage::originals::Originals;
use crate::usage::scan::Folder;
use anyhow::Result;
use std::path::PathBuf;
use std::sync::Arc;

impl App {
    pub(super) fn other_agents_logs(&self) -> Vec<Folder> {
        let mut folders = Vec::new();
        for agent in AgentId::others() {
            let logs = agent.logs(&self.env);
            let has_run =
                agent.is_installed(&self.env) || logs.paths.iter().any(|path| path.exists());
            if !has_run {
                continue;
            }
            folders.extend(logs.paths.into_iter().map(|path| Folder {
                format: logs.format,
                path,
                keeps_days: logs.keeps_days,
                // The agent is there now, so a folder with no session yet leaves no gap.
                first_start: Some(self.env.now()),
                may_be_absent: true,
                originals: Some(self.inputs.originals.clone()),
            }));
        }
        folders
    }

    pub(super) fn load_originals(&mut self) {
        if self.other_agents_logs().is_empty() && self.inputs.history.others.is_empty() {
            return;
        }
        // Loading the other decisions warns of a store that cannot be read. Until it can, a copy
        // counts for itself.
        let copies = self.synced_copies().unwrap_or_default();
        self.inputs.originals = Arc::new(Originals::new(&self.env.claude_dir, copies.into_iter()));
    }

    /// Each copy's folder, and its source's.
    fn synced_copies(&self) -> Result<Vec<(PathBuf, PathBuf)>> {
        let mut synced = decisions::all::<Synced>(&mut self.decisions()?, Topic::Sync)?;
        synced.retain(|_, record| record.hash.is_some());
        let copies = synced.into_iter();
        Ok(copies
            .map(|(copy, record)| (copy.into(), record.source))
            .collect())
    }

    /// Warns once for each agent. The verdicts then depend on which skills it finds.
    pub(super) fn heed_unread_logs(&mut self) {
        let mut warnings = Vec::new();
        for history in &self.inputs.history.others {
            warnings.extend(ledger::unread_logs(&self.env, history));
            let unreadable = history.unreadable_since(self.inputs.window());
            if unreadable > 0 {
                warnings.push(ledger::unreadable_in(history, unreadable));
            }
            if history.has_deleted_since(self.inputs.window(), self.inputs.now) {
                warnings.push(ledger::deleted_logs(history, self.inputs.config.days()));
            }
        }
        if !warnings.is_empty() {
            self.load_inventories();
        }
        warnings.extend(ledger::unreadable_records(&self.inputs));
        warnings.retain(|warning| !self.warnings.contains(warning));
        self.warnings.extend(warnings);
    }
}
