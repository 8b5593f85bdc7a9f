//! What a focus takes out of a project's listing, and what it has to leave there.

use super::ArrangeNote;
use crate::agent::claude::plugins::Plugin;
use crate::agent::claude::precedence::Status;
use crate::agent::claude::settings::{OVERRIDES, PLUGINS, Settings, SettingsLevel, State};
use crate::plan::review::{self, Card, CardReason, Choice};
use crate::shelf::Row;
use crate::shelf::focus::Wanted;
use crate::shelf::pointers::PointerSource;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::Scope;
use crate::skill::key::SkillKey;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

pub struct Unwanted<'a> {
    /// The names that go user-only.
    pub skills: BTreeSet<&'a str>,
    /// The ids of the plugins that go off.
    pub plugins: BTreeSet<&'a str>,
    pub notes: Vec<ArrangeNote>,
}

/// The shelf may still show an earlier focus. `unfocused` are the settings without it.
struct Judge<'a, 'b> {
    shelf: &'a SurveyedShelf,
    unfocused: &'b Settings,
    wanted: FxHashSet<&'a SkillKey>,
}

impl<'a> Unwanted<'a> {
    pub fn find(shelf: &'a SurveyedShelf, unfocused: &Settings, wanted: &Wanted) -> Unwanted<'a> {
        let judge = Judge {
            shelf,
            unfocused,
            wanted: shelf.wanted_keys(wanted),
        };
        let rows: Vec<&Row> = shelf.rows.iter().filter(|row| judge.hides(row)).collect();
        let mut unwanted = Unwanted {
            skills: rows.iter().map(|row| row.name()).collect(),
            plugins: BTreeSet::new(),
            notes: Vec::new(),
        };
        unwanted.add_plugins(&judge);

        // A skill that was used here and is user-only already is most likely meant to be typed.
        let selected = shelf.wanted_keys(&Wanted {
            used: false,
            ..wanted.clone()
        });
        let down = shelf
            .rows
            .iter()
            .filter(|row| selected.contains(&row.key) && judge.is_down(row));
        unwanted.note(ArrangeNote::SelectedButDown, names(down));
        let named = rows
            .iter()
            .copied()
            .filter(|row| unwanted.is_named_by_what_stays(shelf, row));
        unwanted.note(ArrangeNote::HiddenButNamed, names(named));
        let untypable = rows
            .iter()
            .copied()
            .filter(|row| !row.candidate.user_invocable());
        unwanted.note(ArrangeNote::HiddenForAll, names(untypable));
        unwanted
    }

    fn add_plugins(&mut self, judge: &Judge<'a, '_>) {
        let shelf = judge.shelf;
        let cards = review::plugin_cards(shelf);
        let card_of: FxHashMap<_, _> = cards
            .iter()
            .map(|card| (card.plugin.as_ref(), card))
            .collect();
        let mut staying = Vec::new();
        let mut partly_wanted = Vec::new();
        for plugin in shelf.setup().plugins.iter() {
            if !plugin.is_on(judge.unfocused) || judge.is_projects_own(plugin) {
                continue;
            }
            let rows: Vec<&Row> = shelf.plugin_rows(&plugin.id).collect();
            let wanted = rows.iter().filter(|row| judge.stays(row)).count();
            if wanted > 0 {
                if wanted < rows.len() {
                    partly_wanted.push(plugin.name.clone());
                }
                continue;
            }
            let card = card_of.get(&Some(&plugin.id));
            // A plugin that is off has no card. If the earlier focus turned it off, that verdict stands.
            let is_off_by_focus = !shelf.setup().is_on(plugin);
            let is_free = shelf.setup().dependents(&plugin.id).is_empty();
            if (is_off_by_focus && is_free)
                || card.is_some_and(|card| could_suggest_off(shelf, card))
            {
                self.plugins.insert(&plugin.id);
            } else if let Some(CardReason::PluginProtected(protection)) =
                card.map(|card| &card.reason)
            {
                self.notes.push(ArrangeNote::PluginProtected {
                    name: plugin.name.clone(),
                    protection: protection.clone(),
                });
            } else if rows.iter().any(|row| row.outcome.status.in_listing()) {
                staying.push(plugin.name.clone());
            }
        }
        self.note(ArrangeNote::PluginsStay, staying);
        self.note(ArrangeNote::PluginsStayWhole, partly_wanted);
    }

    fn is_named_by_what_stays(&self, shelf: &SurveyedShelf, row: &Row) -> bool {
        let mut pointers = shelf.pointers(row).into_iter();
        pointers.any(|pointer| {
            let goes_with_plugin = pointer
                .plugin
                .is_some_and(|id| self.plugins.contains(id.as_str()));
            let stays = match &pointer.source {
                PointerSource::Skill(name) => !self.skills.contains(name.as_str()),
                PointerSource::Referrer(_) => true,
                PointerSource::Unread(_) => false,
            };
            pointer.binding && stays && !goes_with_plugin
        })
    }

    fn note(&mut self, note: fn(Vec<String>) -> ArrangeNote, names: Vec<String>) {
        if !names.is_empty() {
            self.notes.push(note(names));
        }
    }
}

impl Judge<'_, '_> {
    fn stays(&self, row: &Row) -> bool {
        row.kept || self.wanted.contains(&row.key)
    }

    fn hides(&self, row: &Row) -> bool {
        if row.candidate.scope != Scope::User || self.stays(row) || self.is_down(row) {
            return false;
        }
        if self.unfocused.managed(&[OVERRIDES, row.name()]).is_some() {
            return false;
        }
        // A state belongs to a name, so it would reach these copies too.
        let must_stay = |other: &Row| self.stays(other) || other.candidate.scope == Scope::Project;
        if self.shelf.namesakes(row).any(must_stay) {
            return false;
        }
        // It is listed, will be once it wakes, or would be without the earlier focus.
        row.outcome.status.is_live() && !row.candidate.hidden_from_model()
    }

    /// Whether the user's own settings keep it out of the listing.
    fn is_down(&self, row: &Row) -> bool {
        if row.is_from_plugin() {
            let plugin = row
                .candidate
                .plugin
                .as_ref()
                .and_then(|id| self.shelf.setup().plugin(id));
            return plugin.is_some_and(|plugin| !plugin.is_on(self.unfocused));
        }
        let state = self.unfocused.state(row.name());
        row.outcome.status != Status::Shadowed
            && state.is_some_and(|(state, _)| state >= State::UserInvocableOnly)
    }

    /// It lies in the project, or the project's shared settings turn it on, or it is on only here.
    fn is_projects_own(&self, plugin: &Plugin) -> bool {
        let is_on_at = |level| {
            let file = self.unfocused.file(level);
            file.and_then(|file| file.get(&[PLUGINS, &plugin.id])?.as_bool())
        };
        let is_on_elsewhere = is_on_at(SettingsLevel::User).unwrap_or(plugin.on_by_default);
        let own_folder = self.shelf.setup().project().join(".claude");
        plugin.root.starts_with(own_folder)
            || is_on_at(SettingsLevel::Project) == Some(true)
            || !is_on_elsewhere
    }
}

/// Whether the review has nothing against turning the plugin off. Where all that it lacks is a longer
/// history, the user's selection stands in for that.
fn could_suggest_off(shelf: &SurveyedShelf, card: &Card) -> bool {
    match card.reason {
        CardReason::PluginUnused | CardReason::ThinEvidence => {
            card.choices.contains(&Choice::PluginOff)
        }
        // The review would copy out the skills that are in use. Those that only other projects use
        // need no copy, since the plugin stays on there.
        CardReason::PluginPartlyUsed => card.wanted_rows(shelf).all(|row| {
            let pointers = review::outside_pointers(shelf, row);
            row.uses.here == 0 && !pointers.iter().any(|pointer| pointer.binding)
        }),
        _ => false,
    }
}

fn names<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<String> {
    rows.map(|row| row.name().to_owned()).collect()
}
