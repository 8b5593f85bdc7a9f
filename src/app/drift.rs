//! Finds where the shelf has parted from its marketplaces, source folders and locks.

mod locks;
mod plugins;
mod sources;

use super::App;
use crate::shelf::survey::{Drift, Survey};
use crate::skill::candidate::Candidate;
use crate::skill::key::SkillKey;
use crate::source::bundle::Contents;

pub fn find(app: &App, survey: &Survey) -> Vec<Drift> {
    let mut drifts = plugins::behind_marketplace(app);
    for folder in app.inputs.config.check.sources.iter().chain(&app.sources) {
        drifts.extend(sources::compare(app, survey, folder));
    }
    for (root, folder) in app.roots_with_locks() {
        drifts.extend(locks::compare(app, survey, root, folder));
    }
    drifts
}

/// The files of a skill on the shelf, if they can all be read.
fn contents_of(skill: &Candidate, survey: &Survey) -> Option<Contents> {
    let analysis = survey.analyses.get(&SkillKey::of(skill))?;
    analysis.bundle.contents_without_dependencies()
}
