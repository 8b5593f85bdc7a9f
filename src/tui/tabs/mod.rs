//! The five tabs, and which of them is open. Each owns its items and the actions on them.

pub mod archive;
pub mod catalog;
pub mod history;
pub mod problems;
pub mod shelf;

use super::action::{Action, Command, Tab};
use super::list::List;
use crate::change::archive::Archived;
use crate::change::journal::JournalEntry;
use crate::change::trash::Trash;
use crate::features::check::Finding;
use crate::features::sources::package::Package;
use crate::shelf::pack::PackTotals;
use crate::shelf::{Row, Shelf};
use crate::tui::action::Motion;
use crate::tui::list::{ItemKey, ListEntry};
use crate::tui::worker::Worker;
use crate::tui::worker::jobs::Job;
use archive::ArchiveTab;
use catalog::CatalogTab;
use history::HistoryTab;
use problems::ProblemsTab;
use shelf::{ShelfItem, ShelfTab};
use std::sync::Arc;
use tui_input::InputRequest;

pub struct Tabs {
    pub current: Tab,
    /// Whether keys go to the current tab's filter.
    pub is_filtering: bool,
    pub shelf: ShelfTab,

    pub problems: ProblemsTab,
    pub archive: ArchiveTab,
    pub catalog: CatalogTab,
    pub history: HistoryTab,
}

/// What is under the cursor, which the detail pane is about.
#[derive(Clone, Copy)]
pub enum Selected<'a> {
    Skill(&'a Row),
    Pack(&'a PackTotals),

    Finding(&'a Finding),
    Archived(&'a Archived),
    Package(&'a Package),
    Change(&'a JournalEntry),
}

impl Tabs {
    pub fn new(shelf: &Arc<Shelf>) -> Tabs {
        let mut tabs = Tabs {
            current: Tab::Shelf,
            is_filtering: false,
            shelf: ShelfTab::new(shelf.clone()),

            problems: ProblemsTab::default(),
            archive: ArchiveTab::default(),
            catalog: CatalogTab::default(),
            history: HistoryTab::default(),
        };
        tabs.give_shelf_to_filters(shelf);
        tabs.archive.set_shelf(shelf);
        tabs
    }

    fn give_shelf_to_filters(&mut self, shelf: &Arc<Shelf>) {
        for list in [
            &mut self.shelf.list,
            &mut self.problems.list,
            &mut self.archive.list,
            &mut self.history.list,
        ] {
            list.shelf = Some(shelf.clone());
        }
    }

    pub fn show(&mut self, tab: Tab) -> Option<Command> {
        self.current = tab;
        self.is_filtering = false;
        // The catalog is not read until its tab is opened.
        if tab == Tab::Catalog && self.catalog.catalog.is_none() {
            return Some(Command::Start(Job::new(Worker::read_catalog)));
        }
        None
    }

    pub fn shows_shelf(&self) -> bool {
        self.current == Tab::Shelf
    }

    /// Hands an action to the current tab.
    pub fn act(&mut self, action: Action, shelf: &Shelf) -> Option<Command> {
        match self.current {
            Tab::Shelf => self.shelf.act(action),
            Tab::Problems => self.problems.act(action, shelf.claude()),
            Tab::Archive => self.archive.act(action),
            Tab::Catalog => self.catalog.act(action),
            Tab::History => self.history.act(action, shelf),
        }
    }

    pub fn set_shelf(&mut self, shelf: &Arc<Shelf>) {
        if shelf.agent() != self.shelf.shelf().agent() {
            self.shelf = ShelfTab::new(shelf.clone());
        }
        self.give_shelf_to_filters(shelf);
        self.shelf.set_shelf(shelf.clone());

        self.archive.set_shelf(shelf);
        self.history.refill();
        self.catalog.previewed = None;
    }

    /// After a change made on another tab, the History tab opens on that change.
    pub fn set_records(&mut self, journal: Vec<JournalEntry>, trash: Trash) {
        let latest_id = |journal: &[JournalEntry]| journal.first().map(|change| change.id);
        let has_new_change = latest_id(&journal) != latest_id(&self.history.journal);
        self.history.journal = journal;
        self.history.trash = Some(trash);
        self.history.refill();
        if has_new_change && self.current != Tab::History {
            self.history.select_newest();
        }
    }

    /// The current tab's list.
    pub fn list(&self) -> &List {
        match self.current {
            Tab::Shelf => &self.shelf.list,
            Tab::Problems => &self.problems.list,
            Tab::Archive => &self.archive.list,
            Tab::Catalog => &self.catalog.list,
            Tab::History => &self.history.list,
        }
    }

    pub fn list_mut(&mut self) -> &mut List {
        match self.current {
            Tab::Shelf => &mut self.shelf.list,
            Tab::Problems => &mut self.problems.list,
            Tab::Archive => &mut self.archive.list,
            Tab::Catalog => &mut self.catalog.list,
            Tab::History => &mut self.history.list,
        }
    }

    pub fn selected(&self) -> Option<Selected<'_>> {
        match self.current {
            Tab::Shelf => match self.shelf.selected()? {
                ShelfItem::Skill(row) => Some(Selected::Skill(row)),
                ShelfItem::Pack(totals) => Some(Selected::Pack(totals)),
            },
            Tab::Problems => self.problems.selected().map(Selected::Finding),
            Tab::Archive => self.archive.selected().map(Selected::Archived),
            Tab::Catalog => self.catalog.selected().map(Selected::Package),
            Tab::History => self.history.selected().map(Selected::Change),
        }
    }

    /// The keys by which an entry is marked. A pack's are those of its skills.
    fn mark_keys(&self, entry: &ListEntry) -> Vec<ItemKey> {
        if self.shows_shelf() {
            return self.shelf.skill_keys(entry.index);
        }
        vec![entry.key.clone()]
    }

    pub fn is_marked(&self, entry: &ListEntry) -> bool {
        let marks = &self.list().marks;
        !marks.is_empty() && self.mark_keys(entry).iter().all(|key| marks.contains(key))
    }

    /// Marks or unmarks the item under the cursor, and moves on to the next.
    pub fn toggle_mark(&mut self) {
        if let Some(entry) = self.list().get(self.list().cursor.index) {
            let keys = self.mark_keys(entry);
            self.list_mut().toggle_marks(keys);
            self.list_mut().step(Motion::Down);
        }
    }

    /// Marks all that is shown, or unmarks it if all of it is marked.
    pub fn toggle_all_marks(&mut self) {
        let shown = self.list().shown();
        let keys = shown.flat_map(|entry| self.mark_keys(entry)).collect();
        self.list_mut().toggle_marks(keys);
    }

    /// Types into the filter, and returns whether its text changed.
    pub fn edit_filter(&mut self, request: InputRequest) -> bool {
        let change = self.list_mut().query.handle(request);
        let has_changed = change.is_some_and(|change| change.value);
        if has_changed {
            self.refill();
            self.list_mut().cursor.index = 0;
        }
        has_changed
    }

    pub fn clear_filter(&mut self) {
        self.is_filtering = false;
        if self.shows_shelf() && self.shelf.list.is_filtered() {
            self.shelf.keep_selected_in_sight();
        }
        self.list_mut().query.reset();
        self.refill();
    }

    fn refill(&mut self) {
        match self.current {
            Tab::Shelf => self.shelf.refill(),
            Tab::Problems => self.problems.refill(),
            Tab::Archive => self.archive.refill(),
            Tab::Catalog => self.catalog.refill(),
            Tab::History => self.history.refill(),
        }
    }

    /// Drops what was shown ahead of the worker, which has now answered every job.
    pub fn catch_up(&mut self) {
        self.shelf.states.catch_up();
        self.shelf.list.show_leaving();
        self.archive.list.show_leaving();
    }
}
