//! The Shelf tab: every skill and command that the agent knows in this project.

mod actions;
mod arranging;
mod folding;
mod items;
mod order;
mod states;

use crate::agent::claude::settings::{SettingsLevel, State};
use crate::features::plan::default_level;
use crate::shelf::sort::Sort;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Scope;
use crate::tui::action::Motion;
use crate::tui::list::{ItemKey, List};
use folding::Grouping;
use items::Items;
use order::Order;
use rustc_hash::FxHashSet;
use states::ChosenStates;
use std::sync::Arc;

pub use actions::ONLY_CLAUDE;
pub use items::ShelfItem;

pub struct ShelfTab {
    /// Only skills are marked in it. A pack counts as marked when all of its skills are.
    pub list: List,
    pub states: ChosenStates,
    items: Items,
    order: Order,
    grouping: Grouping,
    open_packs: FxHashSet<ItemKey>,
    /// Whether states and new skills are for this project only.
    project_only: bool,
}

impl ShelfTab {
    pub fn new(shelf: Arc<Shelf>) -> ShelfTab {
        let mut tab = ShelfTab {
            list: List::default(),
            states: ChosenStates::default(),
            grouping: Grouping::to_open_with(&shelf),
            items: Items::of(shelf),
            order: Order::default(),
            open_packs: FxHashSet::default(),
            project_only: false,
        };
        tab.sort_again();
        tab
    }

    pub fn set_shelf(&mut self, shelf: Arc<Shelf>) {
        let is_other_project = shelf.env().cwd != self.shelf().env().cwd;
        let places = self.places_at_cursor();
        self.items = Items::of(shelf);
        if is_other_project {
            self.sort_again();
        } else {
            self.sort_around(places);
        }
    }

    pub fn sort_again(&mut self) {
        self.sort_around(Vec::new());
        self.list.cursor.index = 0;
    }

    pub(super) fn refill(&mut self) {
        let entries = if self.is_folded() {
            self.folded_entries()
        } else {
            self.flat_entries()
        };
        self.list.fill(entries);
    }

    pub fn shelf(&self) -> &Shelf {
        &self.items.shelf
    }

    pub fn sort(&self) -> Sort {
        self.order.sort
    }

    pub fn item(&self, index: usize) -> ShelfItem<'_> {
        self.items.get(index)
    }

    pub fn selected(&self) -> Option<ShelfItem<'_>> {
        Some(self.item(self.list.selected()?))
    }

    /// The state that the user has just chosen for it, or else the one that it has.
    pub fn shown_state(&self, row: &Row) -> State {
        self.states.get(&row.key).unwrap_or(row.outcome.state)
    }

    /// Marks or unmarks the skill or the pack under the cursor, and moves on to the next.
    pub fn toggle_mark(&mut self) {
        self.toggle_marks_of(Vec::from_iter(self.list.selected()));
        self.list.step(Motion::Down);
    }

    pub fn toggle_all_marks(&mut self) {
        self.toggle_marks_of(self.list.shown().map(|entry| entry.index).collect());
    }

    fn toggle_marks_of(&mut self, items: Vec<usize>) {
        let skills = items
            .into_iter()
            .flat_map(|item| self.items.skills_of(item));
        let keys = skills.map(|skill| self.items.key(skill).clone());
        self.list.toggle_marks(keys.collect());
    }

    pub fn is_marked(&self, index: usize) -> bool {
        let mut skills = self.items.skills_of(index).into_iter();
        skills.all(|skill| self.list.is_marked(self.items.key(skill)))
    }

    /// The rows that an action applies to. A pack stands for all of its skills.
    fn target_rows(&self) -> Vec<&Row> {
        let targets = self.list.targets().into_iter();
        let skills = targets.flat_map(|index| self.items.skills_of(index));
        skills.map(|skill| &self.shelf().rows[skill]).collect()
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
        if self.shelf().inventory().is_some() {
            return Some(SettingsLevel::User);
        }
        let rows = self.target_rows();
        Some(default_level(self.shelf(), rows.first()?))
    }
}
