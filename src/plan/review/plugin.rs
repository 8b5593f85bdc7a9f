//! The card of a plugin. Its skills have no states of their own, so one card decides them all.

use super::skill::needed_by;
use super::{Card, CardReason, Choice, Priority};
use crate::agent::claude::plugins::Plugin;
use crate::agent::claude::settings::PLUGINS;
use crate::plan::{DetachObstacle, detach};
use crate::shelf::Row;
use crate::shelf::pointers::Pointer;
use crate::shelf::survey::SurveyedShelf;

pub fn cards(shelf: &SurveyedShelf) -> impl Iterator<Item = Card> {
    let plugins = shelf.setup().plugins.iter();
    plugins.filter_map(|plugin| card(shelf, plugin))
}

/// Whether a skill must outlive its plugin, as a copy.
pub fn is_wanted(row: &Row) -> bool {
    row.is_in_use() || row.kept
}

/// A plugin's skills, split by what turning it off would do to them.
struct PluginSplit<'a> {
    /// These would be copied out.
    wanted: Vec<&'a Row>,
    /// These would go.
    idle: Vec<&'a Row>,
    /// Something in use that names one of the idle skills.
    needed_by: Option<Pointer>,
    /// Why one of the wanted skills cannot be copied.
    obstacle: Option<DetachObstacle>,
    /// The ids of the plugins that would stop loading.
    dependents: Vec<String>,
}

fn card(shelf: &SurveyedShelf, plugin: &Plugin) -> Option<Card> {
    let settings = &shelf.setup().settings;
    if settings.managed(&[PLUGINS, &plugin.id]).is_some() {
        return None;
    }
    let rows = shelf.plugin_rows(&plugin.id);
    let rows: Vec<&Row> = rows.filter(|row| row.outcome.status.is_live()).collect();
    let split = PluginSplit::of(shelf, plugin, &rows)?;
    let reason = split.reason(plugin);
    let undecided = split.idle.iter().filter(|row| row.is_undecided());
    Some(Card {
        title: plugin.id.clone(),
        keys: rows.iter().map(|row| row.key.clone()).collect(),
        plugin: Some(plugin.id.clone()),
        choices: split.choices(),
        suggestion: reason.suggestion(),
        reason,
        level: None,
        priority: if split.idle_are_unused() {
            Priority::Unused
        } else {
            Priority::Other
        },
        tokens: undecided.map(|row| row.full.tokens).sum(),
    })
}

impl<'a> PluginSplit<'a> {
    /// `None` if there is nothing to gain.
    fn of(shelf: &SurveyedShelf, plugin: &Plugin, rows: &[&'a Row]) -> Option<PluginSplit<'a>> {
        let (wanted, idle): (Vec<&Row>, Vec<&Row>) = rows.iter().partition(|row| is_wanted(row));
        // A plugin that is in use is worth a question only once part of it is proven waste.
        let has_gain = if wanted.is_empty() {
            idle.iter().any(|row| row.is_undecided())
        } else {
            idle.iter().any(|row| row.is_waste())
        };
        if !has_gain {
            return None;
        }
        let dependents = shelf.setup().dependents(&plugin.id);
        Some(PluginSplit {
            dependents: dependents.iter().map(|other| other.id.clone()).collect(),
            needed_by: idle.iter().find_map(|row| needed_by(shelf, row)),
            obstacle: wanted
                .iter()
                .find_map(|row| detach::obstacle(shelf, &plugin.id, row, &wanted)),
            wanted,
            idle,
        })
    }

    fn idle_are_unused(&self) -> bool {
        self.idle.iter().all(|row| row.is_unused())
    }

    fn reason(&self, plugin: &Plugin) -> CardReason {
        if !self.dependents.is_empty() {
            CardReason::PluginDependedOn(self.dependents.clone())
        } else if let Some(pointer) = &self.needed_by {
            CardReason::PluginNeeded(pointer.clone())
        } else if plugin.has_extras() {
            CardReason::PluginHasExtras(Box::new(plugin.clone()))
        } else if let Some(obstacle) = &self.obstacle {
            CardReason::PluginIndivisible(obstacle.clone())
        } else if !self.wanted.is_empty() {
            CardReason::PluginPartlyUsed
        } else if !self.idle_are_unused() {
            CardReason::ThinEvidence
        } else if self.idle.iter().any(|row| row.offer.mostly_undescribed()) {
            CardReason::PluginNeverDescribed
        } else {
            CardReason::PluginUnused
        }
    }

    fn choices(&self) -> Vec<Choice> {
        if self.needed_by.is_some() || self.obstacle.is_some() || !self.dependents.is_empty() {
            vec![Choice::Keep]
        } else if self.wanted.is_empty() {
            vec![Choice::Keep, Choice::PluginOff]
        } else {
            vec![Choice::Keep, Choice::CopyUsed]
        }
    }
}
