//! The Catalog tab: the skills that can be installed, and the fetches that keep them current.

use crate::app::catalog::Catalog;
use crate::app::jobs::{Confirmation, Job};
use crate::plan::effect::Effect;
use crate::plan::{Package, Request, Update};
use crate::shelf::Shelf;
use crate::skill::candidate::Scope;
use crate::skill::key::SkillKey;
use crate::tui::action::Action;
use crate::tui::command::Command;
use crate::tui::list::{List, ListEntry};
use crate::tui::message::Message;
use crate::words::{capital, count};

#[derive(Default)]
pub struct CatalogTab {
    pub list: List,
    /// `None` until the tab has been opened and the worker has read it.
    catalog: Option<Catalog>,
    /// Git's last line, while a fetch runs.
    fetch_progress: Option<String>,
    previewed: Option<PreviewedPackage>,
}

/// What installing one package would do to the listing.
struct PreviewedPackage {
    index: usize,
    /// `None` until the worker has answered, and for a package that cannot be installed.
    effect: Option<Effect>,
}

impl CatalogTab {
    /// Takes the catalog as it was on disk. A slow read must not replace what a fetch has brought since.
    pub fn set_stored(&mut self, catalog: Catalog) -> Option<Command> {
        if self.catalog.is_some() {
            return None;
        }
        self.replace(catalog)
    }

    pub fn set_fetched(&mut self, catalog: Catalog) -> Option<Command> {
        self.end_fetch();
        self.replace(catalog)
    }

    fn replace(&mut self, catalog: Catalog) -> Option<Command> {
        let warnings = catalog.warnings.clone();
        self.catalog = Some(catalog);
        self.forget_preview();
        self.refill();
        let (first, rest) = warnings.split_first()?;
        Some(Command::Say(
            Message::bad(capital(first)).with_notes(rest.to_vec()),
        ))
    }

    pub(super) fn refill(&mut self) {
        let filter = self.list.filter();
        let mut entries = Vec::new();
        for (index, package) in self.packages().iter().enumerate() {
            entries.push(ListEntry {
                key: SkillKey::of(&package.candidate).as_str().into(),
                index,
                rank: filter.rank_candidate(&package.candidate),
            });
        }
        self.list.fill(entries);
    }

    pub fn catalog(&self) -> Option<&Catalog> {
        self.catalog.as_ref()
    }

    pub fn packages(&self) -> &[Package] {
        match &self.catalog {
            Some(catalog) => &catalog.packages,
            None => &[],
        }
    }

    pub fn selected(&self) -> Option<&Package> {
        self.packages().get(self.list.selected()?)
    }

    /// What to do when the tab is opened: the catalog is not read until then.
    pub fn open(&self) -> Option<Command> {
        if self.catalog.is_some() {
            return None;
        }
        Some(Command::Start(Job::Catalog { fetch: false }))
    }

    pub fn act(&mut self, action: Action) -> Option<Command> {
        match action {
            Action::Install => self.install(Scope::User),
            Action::InstallHere => self.install(Scope::Project),
            Action::Fetch => self.start_fetch(Job::Catalog { fetch: true }),
            Action::Update => self.start_fetch(Job::FindUpdates),
            _ => None,
        }
    }

    fn install(&self, scope: Scope) -> Option<Command> {
        let all = &self.catalog.as_ref()?.packages;
        let packages = self
            .list
            .targets()
            .iter()
            .map(|index| all[*index].clone())
            .collect();
        Some(Command::submit(Job::Install(packages, scope)))
    }

    /// One fetch runs at a time.
    fn start_fetch(&mut self, job: Job) -> Option<Command> {
        if self.fetch_progress.is_some() {
            return None;
        }
        self.fetch_progress = Some(String::new());
        Some(Command::Fetch(job))
    }

    pub fn fetch_progress(&self) -> Option<&str> {
        self.fetch_progress.as_deref()
    }

    /// A line that comes after the fetch has ended is dropped.
    pub fn set_fetch_progress(&mut self, line: String) {
        if let Some(progress) = &mut self.fetch_progress {
            *progress = line;
        }
    }

    pub fn end_fetch(&mut self) {
        self.fetch_progress = None;
    }

    /// Asks about the updates that a fetch has found, with their diffs, or says that there are none.
    pub fn offer_updates(&mut self, updates: Vec<Update>, failures: Vec<String>) -> Command {
        self.end_fetch();
        if !updates.iter().any(|update| update.behind) {
            let skills = count(updates.len(), "skill");
            let text = format!("Nothing is behind, of {skills} with a known source.");
            if failures.is_empty() {
                return Command::Say(Message::good(text));
            }
            return Command::Say(Message::bad(text).with_notes(failures));
        }
        let mut preface = failures;
        for update in updates.iter().filter(|update| update.behind) {
            preface.push(format!("{}: {}", update.name, update.state().label()));
            preface.extend(update.diff.lines().map(str::to_owned));
        }
        let request = Request::Update {
            updates,
            force: false,
        };
        Command::Submit {
            job: Job::Make(request, Confirmation::Confirm),
            preface,
        }
    }

    /// The request to preview, if the cursor has come to a package whose effect is not known.
    pub fn take_preview_request(&mut self, shelf: &Shelf) -> Option<Request> {
        let index = self.list.selected()?;
        if self
            .previewed
            .as_ref()
            .is_some_and(|previewed| previewed.index == index)
        {
            return None;
        }
        let package = &self.packages()[index];
        if package.is_installed(shelf) {
            return None;
        }
        let request = Request::Install {
            packages: vec![package.clone()],
            scope: Scope::User,
            lock: None,
        };
        self.previewed = Some(PreviewedPackage {
            index,
            effect: None,
        });
        Some(request)
    }

    pub fn set_effect(&mut self, effect: Effect) {
        if let Some(previewed) = &mut self.previewed {
            previewed.effect = Some(effect);
        }
    }

    /// For when the preview is out of date, or will never be answered.
    pub fn forget_preview(&mut self) {
        self.previewed = None;
    }

    pub fn effect_of_selected(&self) -> Option<&Effect> {
        let previewed = self.previewed.as_ref()?;
        if self.list.selected() != Some(previewed.index) {
            return None;
        }
        previewed.effect.as_ref()
    }
}
