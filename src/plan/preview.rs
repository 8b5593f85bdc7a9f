//! A plan together with what Claude Code would load after it.

use super::Plan;
use super::draft::{RELOAD_PLUGINS, RELOAD_SKILLS, TOKENS_LATER};
use super::effect::Effect;
use crate::agent::claude::listing::Listing;
use crate::agent::claude::precedence::Status;
use crate::agent::claude::setup::Setup;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::key::SkillKey;
use std::collections::BTreeSet;

#[derive(Clone, Debug)]
pub struct Preview {
    pub plan: Plan,
    pub effect: Effect,
    /// What discovery found on the disk as the change would leave it, and the listing of that.
    pub setup: Setup,
    pub listing: Listing,
}

impl Preview {
    /// Adds to the plan what shows only in its result, whatever kind of change it is.
    pub fn new(shelf: &SurveyedShelf, mut plan: Plan, after: Setup) -> Preview {
        let listing = Listing::of(&after, shelf.now());
        let effect = Effect::between(&shelf.listing, &listing);
        note_takeovers(shelf, &after, &listing, &mut plan);

        let mut advice = Vec::new();
        if has_new_skills_folder(shelf, &after) {
            advice.push(RELOAD_SKILLS);
        }
        if plugins_differ(shelf.setup(), &after) {
            advice.push(RELOAD_PLUGINS);
        } else if effect.is_gain() && !plan.advice.contains(&RELOAD_PLUGINS) {
            advice.push(TOKENS_LATER);
        }
        advice.retain(|advice| !plan.advice.contains(advice));
        plan.advice.extend(advice);

        Preview {
            plan,
            effect,
            setup: after,
            listing,
        }
    }
}

/// A copy that was shadowed runs once the winner is out of its way.
fn note_takeovers(shelf: &SurveyedShelf, after: &Setup, listing: &Listing, plan: &mut Plan) {
    for (candidate, outcome) in after.candidates.iter().zip(&listing.outcomes) {
        let was_shadowed = shelf
            .row(&SkillKey::of(candidate))
            .is_some_and(|row| row.outcome.status == Status::Shadowed);
        if was_shadowed && outcome.status.is_live() {
            plan.notes.push(format!(
                "{}/{} was shadowed, and now takes over.",
                candidate.scope.as_str(),
                outcome.name
            ));
        }
    }
}

/// A running Claude Code watches only the skills and commands folders that it found at its start.
fn has_new_skills_folder(shelf: &SurveyedShelf, after: &Setup) -> bool {
    after.candidates.iter().any(|candidate| {
        candidate.root.as_ref().is_some_and(|root| {
            let folder = root.dir.join(candidate.kind.folder());
            !shelf.survey.folders.contains(&folder)
        })
    })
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
