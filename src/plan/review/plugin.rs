//! The card of a plugin. Its skills have no states of their own, so one card decides them all.

use super::{Card, CardReason, Choice, Priority, Protection};
use crate::agent::claude::plugins::Plugin;
use crate::agent::claude::settings::{PLUGINS, SettingsLevel};
use crate::plan::detach::{self, DetachCause, DetachObstacle};
use crate::plan::settings::level_for_key;
use crate::plan::siblings::{self, Siblings};
use crate::shelf::Row;
use crate::shelf::extras::ExtrasUse;
use crate::shelf::pointers::Pointer;
use crate::shelf::survey::SurveyedShelf;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn cards(shelf: &SurveyedShelf) -> Vec<Card> {
    let mut rows_by_plugin: FxHashMap<&str, Vec<&Row>> = FxHashMap::default();
    for row in shelf.rows.iter().filter(|row| row.outcome.status.is_live()) {
        if let Some(id) = &row.candidate.plugin {
            rows_by_plugin.entry(id).or_default().push(row);
        }
    }

    // All suggestions are taken as one change, so two plugins' copies must not want one name.
    let mut names_of_copies = FxHashSet::default();
    let mut cards = Vec::new();
    for plugin in shelf.setup().plugins.iter() {
        let is_managed = shelf
            .setup()
            .settings
            .managed(&[PLUGINS, &plugin.id])
            .is_some();
        if let Some(rows) = rows_by_plugin.get(plugin.id.as_str())
            && !is_managed
            && let Some(split) = PluginSplit::of(shelf, plugin, rows)
        {
            let card = split.card(rows, &names_of_copies);
            if card.suggestion == Some(Choice::CopyUsed) {
                names_of_copies.extend(split.copies().map(|row| row.candidate.name.short()));
            }
            cards.push(card);
        }
    }
    cards
}

/// Whether a skill must outlive its plugin, as a copy.
fn is_wanted(shelf: &SurveyedShelf, row: &Row) -> bool {
    row.is_in_use()
        || row.kept
        || outside_pointers(shelf, row)
            .iter()
            .any(|pointer| pointer.binding)
}

/// What names a plugin's skill from outside. Whatever is inside would go with it, or be copied too.
pub fn outside_pointers(shelf: &SurveyedShelf, row: &Row) -> Vec<Pointer> {
    let mut pointers = shelf.pointers(row);
    pointers.retain(|pointer| pointer.plugin != row.candidate.plugin);
    pointers
}

/// A plugin's skills, split by what turning it off would do to them.
struct PluginSplit<'a> {
    shelf: &'a SurveyedShelf,
    plugin: &'a Plugin,
    /// These would be copied out.
    wanted: Vec<&'a Row>,
    /// These would go, but for the `siblings` that the wanted ones name.
    idle: Vec<&'a Row>,
    siblings: Siblings<'a>,
}

impl<'a> PluginSplit<'a> {
    /// `None` if there is nothing to gain.
    fn of(
        shelf: &'a SurveyedShelf,
        plugin: &'a Plugin,
        rows: &[&'a Row],
    ) -> Option<PluginSplit<'a>> {
        let (wanted, idle): (Vec<&Row>, Vec<&Row>) =
            rows.iter().partition(|row| is_wanted(shelf, row));
        // A plugin that is in use is worth a question only once part of it is proven waste.
        let has_gain = if wanted.is_empty() {
            idle.iter().any(|row| row.is_undecided())
        } else {
            idle.iter().any(|row| row.is_waste())
        };
        if !has_gain {
            return None;
        }
        let siblings = Siblings::named_by(shelf, &plugin.id, &wanted);
        Some(PluginSplit {
            shelf,
            plugin,
            wanted,
            idle,
            siblings,
        })
    }

    fn copies(&self) -> impl Iterator<Item = &'a Row> {
        self.wanted.iter().chain(&self.siblings.copied).copied()
    }

    fn card(&self, rows: &[&Row], names_of_copies: &FxHashSet<&str>) -> Card {
        let hindrance = match self.needed_by() {
            Some(pointer) => Some(CardReason::PluginNeeded(pointer)),
            None => self.obstacle().map(CardReason::PluginIndivisible),
        };
        let mut choices = vec![Choice::Keep];
        if hindrance.is_none() {
            choices.push(if self.wanted.is_empty() {
                Choice::PluginOff
            } else {
                Choice::CopyUsed
            });
        }
        let reason = match Protection::of(self.shelf, self.plugin) {
            Some(protection) => CardReason::PluginProtected(protection),
            None => hindrance.unwrap_or_else(|| self.reason_where_possible(names_of_copies)),
        };
        let undecided = self.idle.iter().filter(|row| row.is_undecided());
        Card {
            title: self.plugin.id.clone(),
            keys: rows.iter().map(|row| row.key.clone()).collect(),
            plugin: Some(self.plugin.id.clone()),
            copies: self.wanted.iter().map(|row| row.key.clone()).collect(),
            choices,
            suggestion: reason.suggestion(),
            reason,
            level: None,
            priority: if self.idle_are_unused() {
                Priority::Unused
            } else {
                Priority::Other
            },
            tokens: undecided.map(|row| row.full.tokens).sum(),
        }
    }

    /// The plugin can be turned off. Is that safe to suggest?
    fn reason_where_possible(&self, names_of_copies: &FxHashSet<&str>) -> CardReason {
        if !self.idle_are_unused() {
            return CardReason::ThinEvidence;
        }
        if self.wanted.is_empty() {
            return CardReason::PluginUnused;
        }
        if let Some(obstacle) = self.risk_in_copies(names_of_copies) {
            return CardReason::PluginIndivisible(obstacle);
        }
        let settings = &self.shelf.setup().settings;
        if level_for_key(settings, &[PLUGINS, &self.plugin.id]) != SettingsLevel::User {
            return CardReason::PluginOfProject;
        }
        CardReason::PluginPartlyUsed
    }

    fn idle_are_unused(&self) -> bool {
        self.idle.iter().all(|row| row.is_unused())
    }

    /// Something in use that names a skill by its prefix, to which a copy would not answer.
    fn needed_by(&self) -> Option<Pointer> {
        let mut pointers = self
            .wanted
            .iter()
            .flat_map(|row| outside_pointers(self.shelf, row));
        pointers.find(|pointer| pointer.binding && pointer.by_full_name)
    }

    /// Why one of the wanted skills cannot be copied.
    fn obstacle(&self) -> Option<DetachObstacle> {
        let together: Vec<&Row> = self.copies().collect();
        self.wanted
            .iter()
            .find_map(|row| detach::obstacle(self.shelf, &self.plugin.id, row, &together))
    }

    /// Why the copies, which can be made, might not work as the originals do.
    fn risk_in_copies(&self, names_of_copies: &FxHashSet<&str>) -> Option<DetachObstacle> {
        let clashes = |row: &&Row| {
            let name = row.candidate.name.short();
            names_of_copies.contains(name) || !siblings::is_name_free(self.shelf, name)
        };
        if let Some(row) = self.copies().find(clashes) {
            return Some(DetachObstacle {
                skill: row.candidate.name.clone(),
                cause: DetachCause::NameTaken,
            });
        }
        self.siblings.left_behind.first().cloned()
    }
}

impl Protection {
    fn of(shelf: &SurveyedShelf, plugin: &Plugin) -> Option<Protection> {
        let dependents = shelf.setup().dependents(&plugin.id);
        if !dependents.is_empty() {
            let names = dependents.iter().map(|dependent| dependent.name.clone());
            return Some(Protection::Dependents(names.collect()));
        }
        if !plugin.hooks.is_empty() {
            return Some(Protection::Hooks(plugin.hooks.clone()));
        }
        match shelf.plugin_extras_use(plugin) {
            ExtrasUse::Idle => None,
            extras => Some(Protection::Extras(extras)),
        }
    }
}
