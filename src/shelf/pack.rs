//! Packs: skills that came together.

use super::inputs::Inputs;
use crate::skill::candidate::{Candidate, Scope};
use crate::skill::key::SkillKey;
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::PathBuf;
use std::sync::Arc;

/// Fewer names than this may start alike by chance.
const MIN_NAMES_FOR_PREFIX: usize = 3;

/// Two packs can have one name, so compare whole packs, not names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pack {
    pub name: String,
    pub kind: PackKind,
}

/// What holds a pack together. A skill belongs to the first of these that fits it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PackKind {
    /// The plugin with this id.
    Plugin(String),
    /// The agent's own skills.
    Bundled,
    /// They were installed from this source: `owner/repo`, or a folder.
    Source(String),
    /// Their real folders are in this git repository, which is not the project.
    Repository(PathBuf),
    /// Their names start with the pack's name.
    Prefix,
    /// They are subagents from no plugin.
    Subagents,
}

/// The packs that only the disk can tell of: install sources and git repositories.
pub type Origins = FxHashMap<SkillKey, Arc<Pack>>;

impl Pack {
    pub fn plugin_id(&self) -> Option<&str> {
        match &self.kind {
            PackKind::Plugin(id) => Some(id),
            _ => None,
        }
    }
}

/// The pack of each candidate of the setup, in its order, and then that of each subagent.
pub(super) fn of_candidates(inputs: &Inputs) -> Vec<Option<Arc<Pack>>> {
    let candidates = &inputs.setup.candidates;
    let mut packs = packs_by_origin(inputs);
    let names: Vec<&str> = candidates.iter().map(|skill| skill.name.as_str()).collect();
    let (of_skills, of_subagents) = packs.split_at_mut(candidates.len());
    add_prefix_packs(&names, of_skills);

    let loose: Vec<_> = of_subagents
        .iter_mut()
        .filter(|pack| pack.is_none())
        .collect();
    if loose.len() >= MIN_NAMES_FOR_PREFIX {
        let subagents = new_pack("subagents", PackKind::Subagents);
        for pack in loose {
            *pack = Some(subagents.clone());
        }
    }
    packs
}

/// Joins the skills that are in no pack yet by the starts of their names.
fn add_prefix_packs(names: &[&str], packs: &mut [Option<Arc<Pack>>]) {
    let mut loose_by_prefix: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (position, name) in names.iter().enumerate() {
        if packs[position].is_none() {
            let prefix = name_prefix(name);
            loose_by_prefix.entry(prefix).or_default().push(position);
        }
    }
    for (prefix, positions) in loose_by_prefix {
        let distinct_names: FxHashSet<_> =
            positions.iter().map(|&position| names[position]).collect();
        if prefix.is_empty() || distinct_names.len() < MIN_NAMES_FOR_PREFIX {
            continue;
        }
        let pack = new_pack(prefix, PackKind::Prefix);
        for position in positions {
            packs[position] = Some(pack.clone());
        }
    }
}

fn packs_by_origin(inputs: &Inputs) -> Vec<Option<Arc<Pack>>> {
    let bundled = new_pack(inputs.setup.agent().title(), PackKind::Bundled);
    let mut by_plugin = FxHashMap::default();
    for plugin in inputs.setup.plugins.iter() {
        let pack = new_pack(&plugin.name, PackKind::Plugin(plugin.id.clone()));
        by_plugin.insert(plugin.id.as_str(), pack);
    }
    // Another agent's plugins are known only by their skills.
    if inputs.setup.inventory.is_some() {
        for id in inputs
            .setup
            .candidates
            .iter()
            .filter_map(|skill| skill.plugin.as_deref())
        {
            let name = id.rsplit_once('@').map_or(id, |(name, _)| name);
            by_plugin
                .entry(id)
                .or_insert_with(|| new_pack(name, PackKind::Plugin(id.to_owned())));
        }
    }
    let pack_of = |candidate: &Arc<Candidate>| match candidate.scope {
        Scope::Plugin => by_plugin.get(candidate.plugin.as_deref()?).cloned(),
        Scope::Bundled => Some(bundled.clone()),
        _ => match inputs.claude_row(candidate) {
            Some(row) => inputs.origins.get(&row.key).cloned(),
            None => inputs.origins.get(&SkillKey::of(candidate)).cloned(),
        },
    };
    let all = inputs
        .setup
        .candidates
        .iter()
        .chain(&inputs.setup.subagents);
    all.map(pack_of).collect()
}

fn new_pack(name: &str, kind: PackKind) -> Arc<Pack> {
    let name = name.to_owned();
    Arc::new(Pack { name, kind })
}

/// `seo`, for `seo-audit`, `seo:audit`, `seo_audit` and `seo` itself.
pub(super) fn name_prefix(name: &str) -> &str {
    match name.split_once(['-', ':', '_']) {
        Some((prefix, _)) => prefix,
        None => name,
    }
}
