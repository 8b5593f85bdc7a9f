//! The Shelf tab: every skill and command that Claude Code knows in this project.

mod actions;
mod items;
mod order;
mod states;

pub use items::{Grouping, ShelfItem};

use crate::agent::claude::settings::SettingsLevel;
use crate::plan::default_level;
use crate::shelf::sort::Sort;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Scope;
use crate::tui::list::List;
use items::{Listed, Slot};
use order::Order;
use states::ChosenStates;
use std::sync::Arc;

pub struct ShelfTab {
    pub list: List,
    pub states: ChosenStates,
    /// What `order` and `slots` point into.
    shelf: Arc<Shelf>,
    order: Order,
    slots: Vec<Slot>,
    grouping: Grouping,
    /// Whether states and new skills are for this project only.
    project_only: bool,
}

impl ShelfTab {
    pub fn new(shelf: Arc<Shelf>) -> ShelfTab {
        let mut tab = ShelfTab {
            list: List::default(),
            states: ChosenStates::default(),
            shelf,
            order: Order::default(),
            slots: Vec::new(),
            grouping: Grouping::Flat,
            project_only: false,
        };
        tab.order.follow(&tab.shelf);
        tab.refill();
        tab
    }

    /// The rows keep their order, unless this is another project's shelf.
    pub fn set_shelf(&mut self, shelf: Arc<Shelf>) {
        let is_other_project = shelf.env().cwd != self.shelf.env().cwd;
        self.shelf = shelf;
        self.order.follow(&self.shelf);
        if is_other_project {
            self.sort_again();
        } else {
            self.refill();
        }
    }

    pub fn sort_again(&mut self) {
        self.order.sort_again(&self.shelf);
        self.refill();
        self.list.cursor.index = 0;
    }

    pub(super) fn refill(&mut self) {
        let filter = self.list.filter();
        let listed = Listed::of(&self.shelf, self.order.positions(), self.grouping, &filter);
        self.slots = listed.slots;
        self.list.fill(listed.entries);
    }

    pub fn sort(&self) -> Sort {
        self.order.sort
    }

    pub fn grouping(&self) -> Grouping {
        self.grouping
    }

    pub fn item(&self, index: usize) -> ShelfItem<'_> {
        self.slots[index].item(&self.shelf)
    }

    pub fn selected(&self) -> Option<ShelfItem<'_>> {
        Some(self.item(self.list.selected()?))
    }

    /// The rows that an action applies to. A folded plugin stands for its skills.
    fn target_rows(&self) -> Vec<&Row> {
        let mut rows = Vec::new();
        for index in self.list.targets() {
            match self.item(index) {
                ShelfItem::Skill(row) => rows.push(row),
                ShelfItem::Plugin(plugin) => rows.extend(self.shelf.plugin_rows(&plugin.id)),
            }
        }
        rows
    }

    /// Where new skills go, and whose skills are synced.
    pub fn scope(&self) -> Scope {
        if self.project_only {
            Scope::Project
        } else {
            Scope::User
        }
    }

    /// The settings file that the user has asked for. `None` leaves the choice to the plan.
    fn level(&self) -> Option<SettingsLevel> {
        self.project_only.then_some(SettingsLevel::Local)
    }

    /// The settings file in which a state would now be saved.
    pub fn level_for_targets(&self) -> Option<SettingsLevel> {
        if let Some(level) = self.level() {
            return Some(level);
        }
        let rows = self.target_rows();
        Some(default_level(&self.shelf, rows.first()?))
    }
}
