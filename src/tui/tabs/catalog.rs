//! The Catalog tab: the skills that can be installed, and the fetches that keep them current.

use crate::features::plan::Request;
use crate::features::plan::effect::Effect;
use crate::features::sources::package::Package;
use crate::features::sources::{Catalog, OpenedSource};
use crate::shelf::Shelf;
use crate::skill::candidate::Scope;
use crate::skill::identity::SkillKey;
use crate::tui::action::{Action, Command};
use crate::tui::list::{List, ListEntry};
use crate::tui::message::Message;
use crate::tui::overlay::Prompt;
use crate::tui::worker::Worker;
use crate::tui::worker::jobs::Job;
use crate::words::capital;

#[derive(Default)]
pub struct CatalogTab {
    pub list: List,
    /// `None` until the tab has been opened and the worker has read it.
    pub catalog: Option<Catalog>,
    /// Those that the user has typed in. They stay for this run.
    opened: Vec<OpenedSource>,
    /// The one source that the list is narrowed to.
    pub source: Option<String>,
    /// Git's last line, while a fetch runs.
    pub fetch_progress: Option<String>,
    /// The index of the package whose preview was asked for. `None` once that is out of date.
    pub previewed: Option<usize>,
    /// What installing it would do to the listing. `None` until the worker has answered, and for a
    /// package that cannot be installed.
    pub effect: Option<Effect>,
}

impl CatalogTab {
    /// Adds a source that was typed in, and shows only that.
    pub fn set_opened(&mut self, opened: OpenedSource) {
        self.fetch_progress = None;
        if let Some(catalog) = &mut self.catalog {
            catalog.add(&opened);
        }
        self.list.query.reset();
        self.narrow_to(Some(opened.label.clone()));
        self.list.cursor.index = 0;
        self.opened.retain(|earlier| earlier.label != opened.label);
        self.opened.push(opened);
    }

    /// With `None`, the list has every source again.
    pub fn narrow_to(&mut self, source: Option<String>) {
        self.source = source;
        self.previewed = None;
        self.refill();
    }

    pub fn replace(&mut self, mut catalog: Catalog) -> Option<Command> {
        for opened in &self.opened {
            let mut packages = catalog.packages.iter();
            if !packages.any(|package| package.is_from(&opened.label)) {
                catalog.add(opened);
            }
        }
        let warnings = catalog.warnings.clone();
        self.catalog = Some(catalog);
        self.previewed = None;
        self.refill();
        let (first, rest) = warnings.split_first()?;
        let message = Message::bad(capital(first)).with_notes(rest.to_vec());
        Some(Command::Say(message))
    }

    pub(super) fn refill(&mut self) {
        let filter = self.list.filter();
        let mut entries = Vec::new();
        for (index, package) in self.packages().iter().enumerate() {
            if matches!(&self.source, Some(source) if !package.is_from(source)) {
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

    pub fn packages(&self) -> &[Package] {
        match &self.catalog {
            Some(catalog) => &catalog.packages,
            None => &[],
        }
    }

    pub fn selected(&self) -> Option<&Package> {
        self.packages().get(self.list.selected()?)
    }

    pub fn act(&mut self, action: Action) -> Option<Command> {
        match action {
            Action::Install => self.install(Scope::User),
            Action::InstallHere => self.install(Scope::Project),
            Action::Fetch => Some(Command::Fetch(Job::new(Worker::fetch_catalog))),
            Action::OpenSource => Some(Command::prompt(Prompt::new("Open source", |spec| {
                let spec = spec.to_owned();
                Command::Fetch(Job::new(|worker| worker.open_source(spec)))
            }))),
            Action::OneSource => {
                self.narrow_to(self.selected()?.sources().next());
                None
            }
            Action::Update => Some(Command::Fetch(Job::new(Worker::find_updates))),
            _ => None,
        }
    }

    fn install(&self, scope: Scope) -> Option<Command> {
        let all = &self.catalog.as_ref()?.packages;
        let targets = self.list.targets().into_iter();
        let packages = targets.map(|index| all[index].clone()).collect();
        Some(Command::submit(move |worker| {
            worker.install(packages, scope)
        }))
    }

    /// The request to preview, if the cursor has come to a package whose effect is not known.
    pub fn take_preview_request(&mut self, shelf: &Shelf) -> Option<Request> {
        let index = self.list.selected()?;
        let package = &self.packages()[index];
        if self.previewed == Some(index) || package.is_installed(shelf) {
            return None;
        }
        let packages = [package.clone()];
        self.previewed = Some(index);
        self.effect = None;
        Some(Request::new(move |draft| draft.install(&packages, Scope::User, None)).about_claude())
    }

    pub fn effect_of_selected(&self) -> Option<&Effect> {
        if self.list.selected() != self.previewed {
            return None;
        }
        self.effect.as_ref()
    }
}
