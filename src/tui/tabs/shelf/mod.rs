//! The Shelf tab: every skill and command that the agent knows in this project.
//!
//! Space steps through the states. Each shows at once, but is saved only when the key rests. Presses
//! on the same skills with no other key between are one run, and a run is one change to undo, however
//! often it was saved on the way.

mod actions;
pub mod arranging;
mod folding;

use crate::agent::claude::settings::SettingsLevel;
use crate::agent::outcome::State;
use crate::features::overview::order::{Sort, SortKey};
use crate::features::plan::default_level;
use crate::shelf::pack::PackTotals;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Scope;
use crate::skill::identity::SkillKey;
use crate::tui::action::Command;
use crate::tui::list::{ItemKey, List};
pub use actions::ONLY_CLAUDE;
use folding::Order;
use rustc_hash::FxHashSet;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub struct ShelfTab {
    /// Only skills are marked in it. A pack counts as marked when all of its skills are.
    pub list: List,
    pub states: ChosenStates,
    items: Items,
    pub order: Order,
    /// Whether the user wants a line for each pack.
    folds_by_pack: bool,
    open_packs: FxHashSet<ItemKey>,
    /// Whether states and new skills are for this project only.
    project_only: bool,
}

impl ShelfTab {
    pub fn new(shelf: Arc<Shelf>) -> ShelfTab {
        let mut tab = ShelfTab {
            list: List::default(),
            states: ChosenStates::default(),
            folds_by_pack: folding::is_crowded(&shelf),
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

    pub fn item(&self, index: usize) -> ShelfItem<'_> {
        self.items.get(index)
    }

    pub fn selected(&self) -> Option<ShelfItem<'_>> {
        Some(self.item(self.list.selected()?))
    }

    /// The state that the user has just chosen for it, or else the one that it has.
    pub fn shown_state(&self, row: &Row) -> State {
        let chosen = self.states.shown.get(&row.key);
        chosen.copied().unwrap_or(row.outcome.state)
    }

    /// The keys of the skills that this item stands for.
    pub fn skill_keys(&self, index: usize) -> Vec<ItemKey> {
        let skills = self.items.skills_of(index).into_iter();
        skills.map(|skill| self.items.key(skill).clone()).collect()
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
        if !self.shelf().agent().has_gentle_states() {
            return Some(SettingsLevel::User);
        }
        let rows = self.target_rows();
        Some(default_level(self.shelf(), rows.first()?))
    }
}

#[derive(Clone, Copy)]
pub enum ShelfItem<'a> {
    Skill(&'a Row),
    Pack(&'a PackTotals),
}

/// The items of one shelf, each known by an index: the shelf's rows first, and then the packs.
pub struct Items {
    pub shelf: Arc<Shelf>,
    packs: Vec<PackTotals>,
    keys: Vec<ItemKey>,
    /// For each row, the index of its pack's item.
    pack_of_row: Vec<Option<usize>>,
}

impl Items {
    pub fn of(shelf: Arc<Shelf>) -> Items {
        let mut packs = shelf.pack_totals();
        // A line that opens to one skill would only hide that skill.
        packs.retain(|totals| totals.size() > 1);

        let rows = shelf.rows.iter();
        let mut keys: Vec<ItemKey> = rows.map(|row| row.key.as_str().into()).collect();
        let mut pack_of_row = vec![None; shelf.rows.len()];
        for totals in &packs {
            for &position in &totals.positions {
                pack_of_row[position] = Some(keys.len());
            }
            // Its name alone could be another pack's too.
            keys.push(format!("{:?}", totals.pack).into());
        }
        Items {
            shelf,
            packs,
            keys,
            pack_of_row,
        }
    }

    pub fn count(&self) -> usize {
        self.keys.len()
    }

    pub fn get(&self, index: usize) -> ShelfItem<'_> {
        match index.checked_sub(self.shelf.rows.len()) {
            None => ShelfItem::Skill(&self.shelf.rows[index]),
            Some(pack) => ShelfItem::Pack(&self.packs[pack]),
        }
    }

    pub fn key(&self, index: usize) -> &ItemKey {
        &self.keys[index]
    }

    pub fn sort_key(&self, sort: Sort, index: usize) -> SortKey<'_> {
        match self.get(index) {
            ShelfItem::Skill(row) => sort.key(row),
            ShelfItem::Pack(totals) => sort.pack_key(totals),
        }
    }

    /// The pack that this item folds into.
    pub fn pack_of(&self, index: usize) -> Option<usize> {
        *self.pack_of_row.get(index)?
    }

    /// The skills that this item stands for.
    fn skills_of(&self, index: usize) -> Vec<usize> {
        match self.get(index) {
            ShelfItem::Skill(_) => vec![index],
            ShelfItem::Pack(totals) => totals.positions.clone(),
        }
    }
}

/// How long Space must rest before the state is saved.
const REST: Duration = Duration::from_millis(450);

#[derive(Default)]
pub struct ChosenStates {
    /// Shown in place of the shelf's states, until the worker has caught up.
    pub shown: HashMap<SkillKey, State>,
    unsaved: Option<UnsavedState>,
    /// The skills of the run in progress, once it has been saved for the first time.
    saved_in_run: Vec<SkillKey>,
}

struct UnsavedState {
    keys: Vec<SkillKey>,
    save: Command,
    due: Instant,
}

impl ChosenStates {
    fn choose(&mut self, keys: Vec<SkillKey>, state: State, save: Command) {
        for key in &keys {
            self.shown.insert(key.clone(), state);
        }
        let due = Instant::now() + REST;
        self.unsaved = Some(UnsavedState { keys, save, due });
    }

    /// When the unsaved state is to be saved, if there is one.
    pub fn due(&self) -> Option<Instant> {
        Some(self.unsaved.as_ref()?.due)
    }

    /// Hands over what saves the state that Space has chosen, if one is unsaved.
    pub fn save(&mut self) -> Option<Command> {
        let unsaved = self.unsaved.take()?;
        self.saved_in_run = unsaved.keys;
        Some(unsaved.save)
    }

    /// Saves what is unsaved, so that the next press of Space starts a new change.
    pub fn end_run(&mut self) -> Option<Command> {
        let save = self.save();
        self.saved_in_run.clear();
        save
    }

    /// The worker has answered every job, so the shelf is right unless more is still to be saved.
    pub fn catch_up(&mut self) {
        if self.unsaved.is_none() {
            self.shown.clear();
        }
    }
}
