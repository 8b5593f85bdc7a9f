//! What each tab lists, and in which order.

use super::screen::{Screen, Tab};
use crate::plan::{self, Sharing};
use crate::shelf::filter::Filter;
use crate::shelf::filter::Rank;
use crate::shelf::sort::Sort;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Scope;
use crate::skill::key::SkillKey;
use crate::source::agents::Agent;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

/// What tells an item from the others, across reloads too.
pub type Key = Arc<str>;

/// An index into the shelf's rows, plugins or archive, the findings, the catalog or the journal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Item {
    Skill(usize),
    Plugin(usize),
    Finding(usize),
    Archived(usize),
    Package(usize),
    Change(usize),
}

/// The rows keep their places until the user sorts again. One that goes keeps its place too, in case it comes back.
#[derive(Default)]
pub struct Order {
    pub sort: Sort,
    pub folded: bool,
    keys: IndexSet<SkillKey, FxBuildHasher>,
    /// The rows of the shelf `of`, in order, so that a key press need not look each one up.
    rows: Vec<(SkillKey, usize)>,
    of: Weak<Shelf>,
}

impl Order {
    fn follow(&mut self, shelf: &Arc<Shelf>) {
        if !self.of.ptr_eq(&Arc::downgrade(shelf)) {
            self.admit(shelf);
            self.rows = self
                .keys
                .iter()
                .filter_map(|key| Some((key.clone(), shelf.position(key)?)))
                .collect();
            self.of = Arc::downgrade(shelf);
        }
    }

    fn sort_again(&mut self, shelf: &Arc<Shelf>) {
        self.follow(shelf);
        self.rows
            .sort_by_cached_key(|(_, at)| (self.sort.key(&shelf.rows[*at]), *at));
        self.keys = self.rows.iter().map(|(key, _)| key.clone()).collect();
    }

    /// Puts each new row where the sort would have it.
    fn admit(&mut self, shelf: &Shelf) {
        let mut new: Vec<&Row> = shelf
            .rows
            .iter()
            .filter(|row| !self.keys.contains(&row.key))
            .collect();
        if new.is_empty() {
            return;
        }
        new.sort_by_cached_key(|row| self.sort.key(row));
        let mut new = new.into_iter().peekable();
        for key in std::mem::take(&mut self.keys) {
            while let Some(row) = new.next_if(|row| {
                shelf
                    .row(&key)
                    .is_some_and(|old| self.sort.key(row) < self.sort.key(old))
            }) {
                self.keys.insert(row.key.clone());
            }
            self.keys.insert(key);
        }
        self.keys.extend(new.map(|row| row.key.clone()));
    }
}

type Ranked = Vec<(Key, Item, Option<Rank>)>;

impl Screen {
    pub fn resort(&mut self) {
        self.order.sort_again(&self.shelf);
        self.refill(Tab::Shelf);
        self.lists[Tab::Shelf as usize].cursor.at = 0;
    }

    /// Must follow every change to what a tab's items index.
    pub fn refill(&mut self, tab: Tab) {
        let filter = Filter::new(self.lists[tab as usize].query.value());
        let mut items: Ranked = match tab {
            Tab::Shelf => self.shelf_items(&filter),
            Tab::Problems => {
                let found = self.findings.iter().flatten().enumerate();
                let ranked = found.map(|(at, finding)| {
                    let (skill, rule) = (
                        finding.skill.as_deref().unwrap_or_default(),
                        finding.rule.name(),
                    );
                    let rank = filter.rank(
                        skill,
                        &format!("{} {rule} {}", finding.level.as_str(), finding.message),
                    );
                    (
                        format!("{rule} {:?} {}", finding.path, finding.message).into(),
                        Item::Finding(at),
                        rank,
                    )
                });
                ranked.collect()
            }
            Tab::Archive => {
                let archive = self.shelf.inputs.archive.iter().enumerate();
                let mut items: Vec<_> = archive
                    .map(|(at, item)| {
                        (
                            &item.date,
                            (
                                SkillKey::of(&item.candidate).as_str().into(),
                                Item::Archived(at),
                                filter.rank_candidate(&item.candidate),
                            ),
                        )
                    })
                    .collect();
                items.sort_by_key(|(date, _)| std::cmp::Reverse(*date));
                items.into_iter().map(|(_, item)| item).collect()
            }
            Tab::Catalog => {
                let packages = self
                    .catalog
                    .iter()
                    .flat_map(|catalog| &catalog.packages)
                    .enumerate();
                packages
                    .map(|(at, package)| {
                        (
                            SkillKey::of(&package.candidate).as_str().into(),
                            Item::Package(at),
                            filter.rank_candidate(&package.candidate),
                        )
                    })
                    .collect()
            }
            Tab::History => self
                .journal
                .iter()
                .enumerate()
                .map(|(at, entry)| {
                    (
                        entry.id.to_string().into(),
                        Item::Change(at),
                        filter.rank("", &entry.summary),
                    )
                })
                .collect(),
        };
        items.retain(|(key, ..)| self.leaving.iter().all(|gone| gone.as_str() != &**key));
        self.lists[tab as usize].fill(items);
    }

    fn shelf_items(&mut self, filter: &Filter) -> Ranked {
        let shelf = &self.shelf;
        self.order.follow(shelf);
        let (mut items, mut folds) = (Ranked::with_capacity(shelf.rows.len()), HashMap::new());
        for (key, at) in &self.order.rows {
            let (row, rank) = (&shelf.rows[*at], filter.rank_row(&shelf.rows[*at]));
            let id = (self.order.folded && row.candidate.scope == Scope::Plugin)
                .then_some(&row.candidate.plugin);
            match id.and_then(|id| {
                shelf
                    .setup()
                    .plugins
                    .iter()
                    .position(|plugin| Some(&plugin.id) == id.as_ref())
            }) {
                Some(plugin) => {
                    let place = *folds.entry(plugin).or_insert_with(|| {
                        items.push((
                            shelf.setup().plugins[plugin].id.as_str().into(),
                            Item::Plugin(plugin),
                            None,
                        ));
                        items.len() - 1
                    });
                    items[place].2 = items[place].2.into_iter().chain(rank).min();
                }
                None => items.push((key.as_str().into(), Item::Skill(*at), rank)),
            }
        }
        items
    }

    /// The rows that an action applies to. A folded plugin stands for its skills.
    pub fn target_rows(&self) -> Vec<&Row> {
        let rows = |item: Item| match item {
            Item::Skill(at) => vec![&self.shelf.rows[at]],
            Item::Plugin(at) => self
                .shelf
                .plugin_rows(&self.shelf.setup().plugins[at].id)
                .collect(),
            _ => Vec::new(),
        };
        self.list().targets().into_iter().flat_map(rows).collect()
    }

    /// How each agent on this machine stands with the skill under the cursor.
    pub fn agents(&self) -> Vec<(&Agent, Sharing)> {
        let Some(shelf) = &self.surveyed else {
            return Vec::new();
        };
        let found = shelf.survey.agents.iter().filter(|agent| agent.found);
        found
            .filter_map(|agent| Some((agent, plan::sharing(shelf, self.selected_row()?, agent)?)))
            .collect()
    }
}
