//! Skills that come from somewhere: installed from a source, updated from it, or copied out of a plugin.

use super::draft::Draft;
use crate::change::{Content, Step};
use crate::check::{Finding, Level};
use crate::claude::candidate::{Candidate, Kind, Scope};
use crate::claude::listing::{Cost, full_cost};
use crate::claude::precedence::Outcome;
use crate::claude::text::is_alias;
use crate::env::parent;
use crate::error::refuse;
use crate::shelf::survey::Study;
use crate::shelf::{Row, Shelf};
use crate::source::fetch::Checkout;
use crate::source::installs::{Lock, Record};
use crate::store::decisions::Topic;
use crate::words::{some_of, tokens};
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A skill in a source, looked over and ready to be copied.
#[derive(Clone, Debug)]
pub struct Package {
    pub candidate: Arc<Candidate>,
    pub checkout: Arc<Checkout>,
    pub study: Study,
    pub findings: Vec<Finding>,
    /// The installer's hash of the source, and the hash of a copy. They differ if the source has links.
    pub hashes: Option<(String, String)>,
}

/// An installed skill beside what its source holds now.
#[derive(Clone, Debug)]
pub struct Update {
    pub name: String,
    pub package: Package,
    /// The real folders that hold it.
    pub copies: Vec<Copy>,
    pub behind: bool,
    pub diff: String,
    pub lock: Option<Arc<Lock>>,
    /// The key of skillshelf's own record of it.
    pub record: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Copy {
    pub folder: PathBuf,
    pub edited: bool,
    pub current: bool,
    pub has_git: bool,
}

impl Update {
    pub fn state(&self) -> &'static str {
        match (self.copies.iter().any(|copy| copy.edited), self.behind) {
            (true, _) => "modified",
            (false, true) => "behind",
            (false, false) => "current",
        }
    }

    /// Why it is left as it is, although it is behind.
    pub fn obstacle(&self, force: bool) -> Option<&'static str> {
        let stale = || self.copies.iter().filter(|copy| !copy.current);
        match (stale().any(|copy| copy.has_git), stale().any(|copy| copy.edited) && !force) {
            (true, _) => Some("its folder has its own .git, so update it with git"),
            (false, true) => Some("it was modified here; --force replaces it, and undo brings it back"),
            (false, false) => None,
        }
    }
}

impl Package {
    /// Its `SKILL.md`, from the top of the source.
    pub fn skill_path(&self) -> String {
        let path = self.candidate.path.as_deref().and_then(|path| path.strip_prefix(&self.checkout.folder).ok());
        path.unwrap_or(Path::new("")).to_string_lossy().replace('\\', "/")
    }

    /// What its entry would cost with its description.
    pub fn cost(&self, shelf: &Shelf) -> Cost {
        let outcome = Outcome {
            alias: self.candidate.wanted_alias().filter(|alias| is_alias(alias)),
            ..Outcome::listed(&self.candidate)
        };
        let cost = full_cost(shelf.setup(), &shelf.listing.budget, &self.candidate, &outcome);
        if self.candidate.hidden_from_model() { Cost::default() } else { cost }
    }

    /// Whether the shelf has a skill of its name, or has it through its plugin.
    pub fn is_installed(&self, shelf: &Shelf) -> bool {
        let through_plugin = self
            .candidate
            .plugin
            .as_ref()
            .and_then(|id| shelf.setup().plugin(id))
            .is_some_and(|plugin| shelf.setup().is_on(plugin));
        through_plugin || shelf.named(&self.candidate.name).any(|row| row.candidate.scope.is_own())
    }

    fn content(&self) -> Result<Content> {
        let bound = self
            .study
            .plugin_bound
            .as_ref()
            .filter(|_| self.candidate.plugin.is_some())
            .map(|file| format!("{file} needs its plugin's other files, so install the plugin with Claude Code"));
        match self.candidate.fault.as_ref().map(|fault| fault.reason()).or(self.study.bundle.flaw.clone()).or(bound) {
            Some(why) => Err(refuse(format!("cannot install {}: {why}", self.candidate.name), "Nothing was changed.")),
            None => Ok(Content::Copy { from: self.study.bundle.folder.clone(), files: self.study.bundle.paths() }),
        }
    }

    fn record(&self, key: String) -> Result<Step> {
        let (source, commit) = (&self.checkout.source, self.checkout.revision.commit.clone());
        let hash = self.hashes.clone().unwrap_or_default().1;
        let record = Record {
            source: source.url.clone(),
            reference: source.reference.clone(),
            skill_path: self.skill_path(),
            commit,
            hash,
        };
        Ok(Step::Record { topic: Topic::Install, key, value: Some(serde_json::to_value(record)?) })
    }

    fn lock_entry(&self, draft: &Draft<'_>, lock: &Lock, name: &str, is_new: bool) -> Step {
        let stated = self
            .candidate
            .doc
            .as_ref()
            .and_then(|doc| doc.name.as_deref())
            .filter(|stated| crate::source::repository::folder_name(stated) == name);
        let path = self.skill_path();
        let tree = self.checkout.revision.trees.get(&*parent(path.as_ref()).to_string_lossy());
        let hash = self.hashes.as_ref().map_or("", |(hash, _)| hash);
        lock.write(
            draft.shelf.env(),
            stated.unwrap_or(name),
            is_new.then_some(&self.checkout.source),
            &path,
            hash,
            tree,
        )
    }
}

impl Draft<'_> {
    pub fn install(&mut self, packages: &[Package], scope: Scope, lock: Option<&Lock>) -> Result<String> {
        let root = self.root_for(scope)?;
        let mut names = Vec::new();
        for package in packages {
            let (candidate, name) = (&package.candidate, &package.candidate.name);
            if self.shelf.named(name).any(|row| {
                row.candidate.root.as_ref() == Some(root)
                    && row.candidate.real.is_some()
                    && row.candidate.real == candidate.real
            }) {
                self.note(format!("{name} is that very folder already."));
                continue;
            }
            let path = self.create(scope, Candidate::clone(candidate), package.content()?)?;
            self.steps.push(package.record(path.to_string_lossy().into_owned())?);
            if let Some(lock) = lock {
                let known = lock.entry(name).filter(|entry| {
                    entry
                        .source(self.shelf.env(), lock)
                        .is_ok_and(|source| source.label() == package.checkout.source.label())
                });
                match known.map(|entry| entry.hash() == package.hashes.as_ref().map(|(hash, _)| hash.as_str())) {
                    Some(true) => {}
                    known => {
                        self.notes.extend(
                            known.map(|_| format!("{name} has changed in its source since the lock was written.")),
                        );
                        self.steps.push(package.lock_entry(self, lock, name, known.is_none()));
                    }
                }
            }
            self.introduce(package);
            names.push(name);
        }
        let summary = format!("install {} to {}", some_of(&names), self.show(&root.dir.join(Kind::Skill.folder())));
        self.ask(format!("Install {}?", some_of(names)));
        Ok(summary)
    }

    /// What a stranger's skill may do unasked, and what is wrong with it.
    fn introduce(&mut self, package: &Package) {
        let name = &package.candidate.name;
        for (label, what) in self.shelf.powers(&package.candidate, Some(&package.study)) {
            self.note(format!("{name}, unasked: {} {what}", label.to_lowercase()));
        }
        for finding in package.findings.iter().filter(|finding| finding.level != Level::Note) {
            self.note(format!("{name}, {}: {}", finding.level.as_str(), finding.message));
        }
    }

    pub fn update(&mut self, updates: &[Update], force: bool) -> Result<String> {
        let mut names = Vec::new();
        for update in
            updates.iter().filter(|update| update.behind || (force && update.copies.iter().any(|copy| !copy.current)))
        {
            let (package, name) = (&update.package, &update.name);
            if let Some(why) = update.obstacle(force) {
                self.note(format!("{name} is left as it is: {why}."));
                continue;
            }
            for copy in update.copies.iter().filter(|copy| !copy.current) {
                self.steps.extend([
                    Step::Trash { path: copy.folder.clone() },
                    Step::Create { path: copy.folder.clone(), content: package.content()? },
                ]);
                for candidate in self
                    .setup
                    .candidates
                    .iter_mut()
                    .filter(|candidate| candidate.real.as_ref().is_some_and(|real| parent(real) == copy.folder))
                {
                    let [was, is] =
                        [&*candidate, &package.candidate].map(|side| tokens(self.shelf.body_tokens(side).unwrap_or(0)));
                    self.notes.extend((was != is).then(|| format!("{name} goes from {was} to {is} tokens when run.")));
                    Arc::make_mut(candidate).doc = package.candidate.doc.clone();
                }
            }
            let entry = update.lock.as_ref().map(|lock| package.lock_entry(self, lock, name, false));
            self.steps
                .extend(entry.into_iter().chain(update.record.clone().map(|key| package.record(key)).transpose()?));
            self.introduce(package);
            names.push(name);
        }
        self.ask(format!("Update {}?", some_of(&names)));
        Ok(format!("update {}", some_of(names)))
    }

    /// Copies some of a plugin's skills to the user's shelf. Returns a clause for the summary.
    pub fn detach(&mut self, id: &str, keys: &[String]) -> Result<String> {
        let rows = self.rows(keys)?;
        for row in &rows {
            let stranger = (row.candidate.plugin.as_deref() != Some(id))
                .then(|| format!("{} is not one of its skills", row.name()));
            if let Some(why) = stranger.or_else(|| detach_obstacle(self.shelf, row, &rows)) {
                return Err(refuse(format!("cannot copy from {id}: {why}"), "Nothing was changed."));
            }
            let content = match (self.shelf.study(&row.key), row.candidate.path.clone()) {
                (Some(study), _) if row.candidate.kind == Kind::Skill => {
                    Content::Copy { from: study.bundle.folder.clone(), files: study.bundle.paths() }
                }
                (_, from) => Content::File { from: from.unwrap_or_default() },
            };
            self.create(
                Scope::User,
                Candidate { name: short_name(row).to_owned(), ..Candidate::clone(&row.candidate) },
                content,
            )?;
        }
        if rows.is_empty() {
            return Ok(String::new());
        }
        self.note("The copies no longer update with the plugin, and are called without its prefix.".to_owned());
        Ok(format!(", keeping {}", some_of(rows.iter().map(|row| short_name(row)))))
    }
}

fn short_name(row: &Row) -> &str {
    row.name().split_once(':').map_or(row.name(), |(_, short)| short)
}

/// Why a plugin's skill would not work as a copy. Those that go `together` may link to each other.
pub fn detach_obstacle(shelf: &Shelf, row: &Row, together: &[&Row]) -> Option<String> {
    let name = row.name();
    let Some(study) = shelf.study(&row.key).filter(|_| row.candidate.scope == Scope::Plugin) else {
        return Some(format!("{name} cannot be copied"));
    };
    let is_copied = |path: &str| together.iter().any(|other| path.starts_with(&format!("../{}/", short_name(other))));
    let outside =
        study.references.files.iter().map(|file| &file.target).find(|path| path.starts_with("../") && !is_copied(path));
    let is_taken = shelf
        .named(short_name(row))
        .any(|other| other.candidate.scope == Scope::User && other.candidate.kind == row.candidate.kind);
    (study.plugin_bound.as_ref().map(|file| format!("{name} needs the plugin's other files ({file} uses its folder)")))
        .or_else(|| outside.map(|path| format!("{name} needs the plugin's other files ({path})")))
        .or_else(|| study.bundle.flaw.as_ref().map(|flaw| format!("in {name}, {flaw}")))
        .or_else(|| is_taken.then(|| format!("you have a skill named {} already", short_name(row))))
}
