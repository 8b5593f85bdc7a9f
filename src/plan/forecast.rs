//! What Claude Code would load after a change, and the remarks that show only in that result.

use super::effect::Effect;
use super::{Advice, Note, Remarks};
use crate::agent::claude::listing::Listing;
use crate::agent::claude::precedence::Status;
use crate::agent::claude::setup::Setup;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::key::SkillKey;
use std::collections::BTreeSet;

#[derive(Clone, Debug)]
pub struct Forecast {
    /// What discovery found on the disk as the change would leave it.
    pub setup: Setup,
    pub listing: Listing,
    pub effect: Effect,
}

impl Forecast {
    pub fn new(shelf: &SurveyedShelf, setup: Setup) -> Forecast {
        let listing = Listing::of(&setup, shelf.now());
        let effect = Effect::between(&shelf.listing, &listing);
        Forecast {
            setup,
            listing,
            effect,
        }
    }

    /// These hold for any kind of change, an undo too.
    pub fn add_remarks(&self, shelf: &SurveyedShelf, remarks: &mut Remarks) {
        self.note_takeovers(shelf, remarks);
        // The advice is about a running Claude Code.
        if shelf.inventory().is_some() {
            return;
        }
        if self.has_new_skills_folder(shelf) {
            remarks.advice.insert(Advice::ReloadSkills);
        }
        if plugins_differ(shelf.setup(), &self.setup) {
            remarks.advice.insert(Advice::ReloadPlugins);
        }
        if self.effect.is_gain() && !remarks.advice.contains(&Advice::ReloadPlugins) {
            remarks.advice.insert(Advice::TokensLater);
        }
    }

    /// A copy that was shadowed runs once the winner is out of its way.
    fn note_takeovers(&self, shelf: &SurveyedShelf, remarks: &mut Remarks) {
        for (candidate, outcome) in self.setup.candidates.iter().zip(&self.listing.outcomes) {
            let was_shadowed = shelf
                .row(&SkillKey::of(candidate))
                .is_some_and(|row| row.outcome.status == Status::Shadowed);
            if was_shadowed && outcome.status.is_live() {
                remarks.notes.push(Note::TakesOver {
                    scope: candidate.scope,
                    name: outcome.name.clone(),
                });
            }
        }
    }

    /// A running Claude Code watches only the skills and commands folders that it found at its start.
    fn has_new_skills_folder(&self, shelf: &SurveyedShelf) -> bool {
        self.setup.candidates.iter().any(|candidate| {
            candidate.root.as_ref().is_some_and(|root| {
                let folder = root.dir.join(candidate.kind.folder());
                !shelf.survey.folders.contains(&folder)
            })
        })
    }
}

fn plugins_differ(before: &Setup, after: &Setup) -> bool {
    // A built-in plugin has a switch, but is not among the installed ones.
    enabled_plugins(before) != enabled_plugins(after)
        || before.settings.plugins() != after.settings.plugins()
}

fn enabled_plugins(setup: &Setup) -> BTreeSet<&str> {
    let enabled = setup.plugins.iter().filter(|plugin| setup.is_on(plugin));
    enabled.map(|plugin| plugin.id.as_str()).collect()
}
