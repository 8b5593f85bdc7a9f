//! A skill in a source, as `install` and `update` copy it and record where it came from.

use crate::agent::claude::listing::line::{full_cost, is_alias};
use crate::agent::listing::Cost;
use crate::agent::outcome::Outcome;
use crate::env::{Env, parent};
use crate::error::refuse;
use crate::features::check::Finding;
use crate::features::plan::UNCHANGED;
use crate::shelf::Shelf;
use crate::shelf::survey::SkillAnalysis;
use crate::skill::candidate::{Candidate, Kind};
use crate::source::fetch::Checkout;
use crate::source::installs::{InstallLock, InstallRecord, LockUpdate};
use crate::source::repository::folder_name;
use crate::source::spec::Source;
use crate::store::decisions::Topic;
use crate::store::step::{Content, Step};
use anyhow::{Context, Result};
use std::sync::Arc;

/// A skill in a source, looked over and ready to be copied.
#[derive(Clone, Debug)]
pub struct Package {
    pub candidate: Arc<Candidate>,
    pub checkout: Arc<Checkout>,
    pub analysis: SkillAnalysis,
    pub findings: Vec<Finding>,
    pub hashes: Option<PackageHashes>,
    /// What a copy would lack. It is complete once there are `hashes`.
    pub omissions: Vec<String>,
    /// The skills of its source that it calls, and that are neither on the shelf nor picked.
    pub companions: Vec<String>,
    /// The id of the plugin, if this is the original of a copy that was made out of one.
    pub original_in: Option<String>,
}

/// The two differ if the source has links, because a copy holds the files that they lead to.
#[derive(Clone, Debug, Default)]
pub struct PackageHashes {
    /// What the `skills` installer computes for the source, and writes in its lock.
    pub source: String,
    pub copy: String,
}

impl Package {
    /// Its `SKILL.md`, from the top of the source.
    pub fn skill_path(&self) -> String {
        let Some(path) = &self.candidate.path else {
            return String::new();
        };
        match path.strip_prefix(&self.checkout.folder) {
            Ok(path) => path.to_string_lossy().replace('\\', "/"),
            Err(_) => String::new(),
        }
    }

    /// Where it is from, as the user knows it.
    pub fn source_label(&self) -> String {
        match &self.original_in {
            Some(plugin) => plugin.clone(),
            None => self.checkout.source.label(),
        }
    }

    /// The names that the catalog knows its source by: its plugin's id, if it has one, and the label.
    pub fn sources(&self) -> impl Iterator<Item = String> + use<> {
        let plugin = self.candidate.plugin.clone();
        plugin.into_iter().chain([self.checkout.source.label()])
    }

    pub fn is_from(&self, source: &str) -> bool {
        self.sources().any(|name| name == source)
    }

    /// What its entry would cost with its description.
    pub fn cost(&self, shelf: &Shelf) -> Cost {
        let candidate = &self.candidate;
        if candidate.hidden_from_model() {
            return Cost::default();
        }
        let outcome = Outcome {
            alias: candidate.wanted_alias().filter(|alias| is_alias(alias)),
            ..Outcome::listed(candidate)
        };
        full_cost(shelf.setup(), &shelf.listing.budget, candidate, &outcome)
    }

    /// Whether the shelf has a skill of its name, or has it through its plugin.
    pub fn is_installed(&self, shelf: &Shelf) -> bool {
        let name = &self.candidate.name;
        if shelf.named(name).any(|row| row.candidate.is_own()) {
            return true;
        }
        let Some(plugin) = &self.candidate.plugin else {
            return false;
        };
        shelf
            .plugin_rows(plugin)
            .any(|row| row.outcome.status.is_live() && *name == row.candidate.name.short())
    }

    /// The files to copy, unless the copy would not work.
    pub fn content(&self) -> Result<Content> {
        if let Some(defect) = self.defect() {
            let message = format!("cannot install {}: {defect}", self.candidate.name);
            return Err(refuse(message, UNCHANGED));
        }
        if self.candidate.kind == Kind::Command {
            let from = self.candidate.path.clone().context("it has no file")?;
            return Ok(Content::File { from });
        }
        Ok(Content::Copy {
            from: self.analysis.bundle.folder.clone(),
            files: self.analysis.bundle.paths(),
        })
    }

    /// Why it would not work as a copy.
    pub fn defect(&self) -> Option<String> {
        if let Some(fault) = &self.candidate.fault {
            return Some(fault.reason());
        }
        if let Some(flaw) = &self.analysis.bundle.flaw {
            return Some(flaw.to_string());
        }
        match (&self.candidate.plugin, &*self.analysis.plugin_bound) {
            (Some(_), Some(file)) => Some(format!(
                "{file} needs its plugin's other files, so install the plugin with Claude Code"
            )),
            _ => None,
        }
    }

    /// Git's id for its folder.
    pub fn tree_id(&self) -> Option<&str> {
        let skill_path = self.skill_path();
        let folder = parent(skill_path.as_ref()).to_string_lossy();
        Some(self.checkout.revision.trees.get(&*folder)?)
    }

    pub fn source_hash(&self) -> Option<&str> {
        self.hashes.as_ref().map(|hashes| hashes.source.as_str())
    }

    /// The step that writes skillshelf's own record of the install, under `key`.
    pub fn record_step(&self, key: String) -> Result<Step> {
        let source = &self.checkout.source;
        let mut record = InstallRecord {
            source: source.url.clone(),
            reference: source.reference.clone(),
            skill_path: self.skill_path(),
            commit: self.checkout.revision.commit.clone(),
            hash: self.hashes.clone().unwrap_or_default().copy,
            files: Some(self.analysis.bundle.names()),
            plugin: self.original_in.clone(),
        };
        if let Some(plugin) = &self.original_in {
            record.source.clone_from(plugin);
            record.skill_path = self.candidate.name.to_string();
        }
        Ok(Step::Record {
            topic: Topic::Install,
            key,
            value: Some(serde_json::to_value(record)?),
        })
    }

    /// The steps that write its entry in the installer's lock, for a copy in the folder `name`.
    /// Without `new_source`, the entry keeps the source that it has.
    pub fn lock_steps(
        &self,
        env: &Env,
        lock: &InstallLock,
        name: &str,
        new_source: Option<&Source>,
    ) -> Vec<Step> {
        // The installer keys an entry by the stated name: `My Skill` for the folder `my-skill`.
        let doc = self.candidate.doc.as_ref();
        let key = match doc.and_then(|doc| doc.name.as_deref()) {
            Some(stated) if folder_name(stated) == name => stated,
            _ => name,
        };

        let update = LockUpdate {
            key,
            folder: name,
            source: new_source,
            skill_path: &self.skill_path(),
            hash: self.source_hash().unwrap_or_default(),
            tree: self.tree_id(),
        };
        lock.steps_for(env, &update)
    }
}
