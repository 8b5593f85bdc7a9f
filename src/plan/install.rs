//! Installs skills from a source, with a record of where they came from.

use super::draft::Draft;
use crate::agent::claude::discovery::Stray;
use crate::agent::claude::listing::{Cost, full_cost};
use crate::agent::claude::precedence::Outcome;
use crate::change::{Content, Step};
use crate::check::{Finding, Severity};
use crate::env::{leaf, parent};
use crate::error::refuse;
use crate::shelf::survey::SkillAnalysis;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::skill::text::is_alias;
use crate::source::fetch::Checkout;
use crate::source::installs::{InstallLock, InstallRecord, LockUpdate};
use crate::store::decisions::Topic;
use crate::words::{some_of, tokens};
use anyhow::Result;
use std::path::Path;
use std::sync::Arc;

/// A skill in a source, looked over and ready to be copied.
#[derive(Clone, Debug)]
pub struct Package {
    pub candidate: Arc<Candidate>,
    pub checkout: Arc<Checkout>,
    pub analysis: SkillAnalysis,
    pub findings: Vec<Finding>,
    /// The installer's hash of the source, and the hash of a copy. They differ if the source has links.
    pub hashes: Option<(String, String)>,
}

impl Package {
    /// Its `SKILL.md`, from the top of the source.
    pub fn skill_path(&self) -> String {
        let path = self
            .candidate
            .path
            .as_deref()
            .and_then(|path| path.strip_prefix(&self.checkout.folder).ok());
        path.unwrap_or(Path::new(""))
            .to_string_lossy()
            .replace('\\', "/")
    }

    /// What its entry would cost with its description.
    pub fn cost(&self, shelf: &Shelf) -> Cost {
        let outcome = Outcome {
            alias: self
                .candidate
                .wanted_alias()
                .filter(|alias| is_alias(alias)),
            ..Outcome::listed(&self.candidate)
        };
        let cost = full_cost(
            shelf.setup(),
            &shelf.listing.budget,
            &self.candidate,
            &outcome,
        );
        if self.candidate.hidden_from_model() {
            Cost::default()
        } else {
            cost
        }
    }

    /// Whether the shelf has a skill of its name, or has it through its plugin.
    pub fn is_installed(&self, shelf: &Shelf) -> bool {
        let is_it = |row: &Row| self.candidate.name == row.candidate.name.short();
        let through_plugin = (self.candidate.plugin.iter()).any(|id| {
            shelf
                .plugin_rows(id)
                .any(|row| row.outcome.status.is_live() && is_it(row))
        });
        through_plugin
            || shelf
                .named(&self.candidate.name)
                .any(|row| row.candidate.scope.is_own())
    }

    pub(super) fn content(&self) -> Result<Content> {
        let bound = self
            .analysis
            .plugin_bound
            .as_ref()
            .filter(|_| self.candidate.plugin.is_some())
            .map(|file| {
                format!(
                    "{file} needs its plugin's other files, so install the plugin with Claude Code"
                )
            });
        match self
            .candidate
            .fault
            .as_ref()
            .map(|fault| fault.reason())
            .or(self.analysis.bundle.flaw.as_ref().map(ToString::to_string))
            .or(bound)
        {
            Some(why) => Err(refuse(
                format!("cannot install {}: {why}", self.candidate.name),
                "Nothing was changed.",
            )),
            None => Ok(Content::Copy {
                from: self.analysis.bundle.folder.clone(),
                files: self.analysis.bundle.paths(),
            }),
        }
    }

    pub(super) fn record(&self, key: String) -> Result<Step> {
        let (source, commit) = (&self.checkout.source, self.checkout.revision.commit.clone());
        let hash = self.hashes.clone().unwrap_or_default().1;
        let record = InstallRecord {
            source: source.url.clone(),
            reference: source.reference.clone(),
            skill_path: self.skill_path(),
            commit,
            hash,
        };
        Ok(Step::Record {
            topic: Topic::Install,
            key,
            value: Some(serde_json::to_value(record)?),
        })
    }

    pub(super) fn lock_entry(
        &self,
        draft: &Draft<'_>,
        lock: &InstallLock,
        name: &str,
        is_new: bool,
    ) -> Vec<Step> {
        let stated = self
            .candidate
            .doc
            .as_ref()
            .and_then(|doc| doc.name.as_deref())
            .filter(|stated| crate::source::repository::folder_name(stated) == name);
        let path = self.skill_path();
        let tree = self
            .checkout
            .revision
            .trees
            .get(&*parent(path.as_ref()).to_string_lossy());
        let hash = self.hashes.as_ref().map_or("", |(hash, _)| hash);
        let update = LockUpdate {
            key: stated.unwrap_or(name),
            source: is_new.then_some(&self.checkout.source),
            skill_path: &path,
            hash,
            tree: tree.map(String::as_str),
        };
        lock.steps_for(draft.shelf.env(), &update)
    }
}

impl Draft<'_> {
    pub fn install(
        &mut self,
        packages: &[Package],
        scope: Scope,
        lock: Option<&InstallLock>,
    ) -> Result<String> {
        let root = self.root_for(scope)?;
        let mut names = Vec::new();
        for package in packages {
            let (candidate, name) = (&package.candidate, &package.candidate.name);
            if self.shelf.rows.iter().any(|row| {
                row.candidate.root.as_ref() == Some(root)
                    && row.candidate.real.is_some()
                    && row.candidate.real == candidate.real
            }) {
                self.note(format!("{name} is that very folder already."));
                continue;
            }
            let path = self.create(scope, Candidate::clone(candidate), package.content()?)?;
            if path.starts_with(&package.analysis.bundle.folder) {
                return Err(refuse(
                    format!(
                        "cannot install {name}: {} would lie inside its own source",
                        self.show(&path)
                    ),
                    "Install it with --to user, or from another folder. Nothing was changed.",
                ));
            }
            self.steps
                .push(package.record(path.to_string_lossy().into_owned())?);
            if let Some(lock) = lock {
                self.enter_in_lock(package, lock)?;
            }
            let (always, run) = (
                package.cost(self.shelf).tokens,
                self.shelf.body_tokens(candidate).unwrap_or(0),
            );
            self.note(format!(
                "{name} costs {} tokens in every session, and {} when run.",
                tokens(always),
                tokens(run)
            ));
            self.introduce(package);
            names.push(name);
        }
        let summary = format!(
            "install {} to {}",
            some_of(&names),
            self.show(&root.dir.join(Kind::Skill.folder()))
        );
        self.ask(format!("Install {}?", some_of(names)));
        Ok(summary)
    }

    fn enter_in_lock(&mut self, package: &Package, lock: &InstallLock) -> Result<()> {
        let (name, source) = (&package.candidate.name, package.checkout.source.label());
        let mut is_new = true;
        if let Some(entry) = lock.entry(name) {
            is_new = !entry
                .source(self.shelf.env(), lock)
                .is_ok_and(|known| known.label() == source);
            if !is_new && entry.hash() == package.hashes.as_ref().map(|(hash, _)| hash.as_str()) {
                return Ok(());
            }
            // The entry also speaks for the installer's copy, of which it must stay true.
            let theirs = parent(&lock.file)
                .join(".agents")
                .join("skills")
                .join(name.as_str());
            let is_theirs =
                |stray: &Stray| matches!(stray, Stray::AgentsOnly(file) if parent(file) == theirs);
            if self
                .shelf
                .survey
                .strays
                .iter()
                .any(|(stray, _)| is_theirs(stray))
            {
                return Err(refuse(
                    format!(
                        "cannot install {name}: {} describes another one, in {}",
                        leaf(&lock.file),
                        self.show(&theirs)
                    ),
                    "Update or remove that one first. Nothing was changed.",
                ));
            }
            self.note(match is_new {
                true => format!(
                    "The lock had {name} from another source, and now has it from {source}."
                ),
                false => format!("{name} has changed in its source since the lock was written."),
            });
        }
        self.steps
            .extend(package.lock_entry(self, lock, name, is_new));
        Ok(())
    }

    /// What a stranger's skill may do unasked, and what is wrong with it.
    pub(super) fn introduce(&mut self, package: &Package) {
        let name = &package.candidate.name;
        for (label, what) in self
            .shelf
            .powers(&package.candidate, Some(&package.analysis))
        {
            self.note(format!("{name}, unasked: {} {what}", label.to_lowercase()));
        }
        if is_plugin(&package.analysis) {
            self.note(format!(
                "{name}, unasked: it has a plugin's manifest, so Claude Code also loads any hooks and servers in it."
            ));
        }
        for finding in package
            .findings
            .iter()
            .filter(|finding| finding.level != Severity::Note)
        {
            self.note(format!(
                "{name}, {}: {}",
                finding.level.as_str(),
                finding.message
            ));
        }
    }
}

/// In a skills folder, a folder with a manifest loads as a plugin.
pub(super) fn is_plugin(analysis: &SkillAnalysis) -> bool {
    analysis
        .bundle
        .files
        .iter()
        .any(|file| file.path == ".claude-plugin/plugin.json")
}
