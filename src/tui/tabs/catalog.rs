//! The Catalog tab: the skills that can be installed, and the fetches that keep them current.

use crate::features::plan::Request;
use crate::features::plan::effect::Effect;
use crate::features::sources::package::Package;
use crate::features::sources::update::Update;
use crate::features::sources::{Catalog, OpenedSource};
use crate::shelf::Shelf;
use crate::skill::candidate::Scope;
use crate::skill::identity::SkillKey;
use crate::tui::action::{Action, Command};
use crate::tui::list::{List, ListEntry};
use crate::tui::message::Message;
use crate::tui::overlay::Prompt;
use crate::tui::worker::jobs::{Confirmation, Job};
use crate::words::{capital, count};

#[derive(Default)]
pub struct CatalogTab {
    pub list: List,
    /// `None` until the tab has been opened and the worker has read it.
    catalog: Option<Catalog>,
    /// Those that the user has typed in. They stay for this run.
    opened: Vec<OpenedSource>,
    /// The one source that the list is narrowed to.
    source: Option<String>,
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

    /// Adds a source that was typed in, and shows only that.
    pub fn set_opened(&mut self, opened: OpenedSource) {
        self.end_fetch();
        if let Some(catalog) = &mut self.catalog {
            catalog.add(&opened);
        }
        self.list.query.reset();
        self.narrow_to(Some(opened.label.clone()));
        self.list.cursor.index = 0;
        self.opened.retain(|earlier| earlier.label != opened.label);
        self.opened.push(opened);
    }

    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    /// With `None`, the list has every source again.
    pub fn narrow_to(&mut self, source: Option<String>) {
        self.source = source;
        self.forget_preview();
        self.refill();
    }

    fn replace(&mut self, mut catalog: Catalog) -> Option<Command> {
        for opened in &self.opened {
            let mut packages = catalog.packages.iter();
            if !packages.any(|package| package.is_from(&opened.label)) {
                catalog.add(opened);
            }
        }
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
            if self.source().is_some_and(|source| !package.is_from(source)) {
                continue;
            }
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
            Action::Fetch => Some(Command::Fetch(Job::Catalog { fetch: true })),
            Action::OpenSource => Some(Command::prompt(Prompt::new("Open source", |spec| {
                Command::Fetch(Job::OpenSource(spec.to_owned()))
            }))),
            Action::OneSource => {
                self.narrow_to(self.selected()?.sources().next());
                None
            }
            Action::Update => Some(Command::Fetch(Job::FindUpdates)),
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

    pub fn begin_fetch(&mut self) {
        self.fetch_progress = Some(String::new());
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
            preface.push(format!("{}: {}", update.name, update.state()));
            preface.extend(update.diff.lines().map(str::to_owned));
        }
        let request = Request::new(move |draft| draft.update(&updates, false)).about_claude();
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
        let packages = [package.clone()];
        let request =
            Request::new(move |draft| draft.install(&packages, Scope::User, None)).about_claude();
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
