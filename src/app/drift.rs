//! Finds where the shelf has parted from its marketplaces, source folders and locks.

mod locks;
mod plugins;
mod sources;

use super::App;
use crate::shelf::survey::{Analyses, Drift};
use crate::skill::candidate::Candidate;
use crate::skill::key::SkillKey;
use crate::source::bundle::Contents;

pub fn find(app: &App, analyses: &Analyses) -> Vec<Drift> {
    let mut drifts = plugins::behind_marketplace(app);
    for folder in app.inputs.config.check.sources.iter().chain(&app.sources) {
        drifts.extend(sources::compare(app, analyses, folder));
    }
    for (root, folder) in app.roots_with_locks() {
        drifts.extend(locks::compare(app, analyses, root, folder));
    }
    drifts
}

/// The files of a skill on the shelf, if they can all be read.
fn contents_of(skill: &Candidate, analyses: &Analyses) -> Option<Contents> {
    let analysis = analyses.get(&SkillKey::of(skill))?;
    analysis.bundle.contents_without_dependencies()
}
