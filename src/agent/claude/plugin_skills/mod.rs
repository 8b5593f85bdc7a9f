//! The skills, commands and workflows of one plugin, in listing order.

mod commands;
mod skills;

use super::discovery::{Reader, is_skill_file};
use super::plugins::Plugin;
use super::workflows;
use crate::skill::candidate::{Candidate, Scope};
use crate::skill::document::Document;
use crate::skill::name::SkillName;
use std::collections::HashSet;
use std::sync::Arc;

pub fn all(plugin: &Plugin, reader: &Reader) -> Vec<Candidate> {
    let mut found = commands::all(plugin, reader);
    found.extend(skills::all(plugin, reader));
    found.extend(workflows::in_plugin(plugin, reader));
    // The manifest and the marketplace's entry may both name one file.
    let mut seen = HashSet::new();
    found.retain(|candidate| seen.insert((candidate.path.clone(), candidate.name.clone())));

    for candidate in &mut found {
        candidate.name = SkillName::prefixed(&plugin.name, &candidate.name);
        candidate.scope = Scope::Plugin;
        candidate.plugin = Some(plugin.id.clone());
        candidate.is_in_own_plugin = !plugin.is_cached;
        candidate.born = plugin.installed.or(candidate.born);
        retitle(candidate);
    }
    found
}

/// A file with no text gets a stand-in description, and a plugin's has a different one.
fn retitle(candidate: &mut Candidate) {
    let Some(doc) = &candidate.doc else {
        return;
    };
    if doc.has_description {
        return;
    }
    let untitled = if candidate.path.as_deref().is_some_and(is_skill_file) {
        "Plugin skill"
    } else {
        "Plugin command"
    };
    if let Ok(retitled) = Document::parse(doc.text.as_bytes(), untitled) {
        candidate.doc = Some(Arc::new(retitled));
    }
}
