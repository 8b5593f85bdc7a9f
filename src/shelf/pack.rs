//! Packs: skills that came together.

use super::credit::WEEKS;
use super::{Inputs, Row, Shelf};
use crate::agent::claude::plugins::Plugin;
use crate::agent::claude::transcript::opening;
use crate::agent::outcome::State;
use crate::skill::candidate::{Candidate, Scope};
use crate::skill::identity::SkillKey;
use crate::skill::text::collation_key;
use crate::time::Time;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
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
    let bundled = new_pack(inputs.setup.agent.title(), PackKind::Bundled);
    let mut by_plugin = FxHashMap::default();
    for plugin in inputs.setup.plugins.iter() {
        let pack = new_pack(&plugin.name, PackKind::Plugin(plugin.id.clone()));
        by_plugin.insert(plugin.id.as_str(), pack);
    }
    // Some agents' plugins are known only by their skills.
    if !inputs.setup.agent.is_main() {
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

#[derive(Debug)]
pub struct PackTotals {
    pub pack: Arc<Pack>,
    /// Where its skills stand in `Shelf::rows`.
    pub positions: Vec<usize>,
    /// `None` if its skills are of several scopes.
    pub scope: Option<Scope>,
    /// What its entries cost now.
    pub tokens: usize,
    /// What they would cost if no description were dropped.
    pub wanted_tokens: usize,
    pub uses: usize,
    pub uses_here: usize,
    pub last: Option<Time>,
    /// When the latest of its rows came.
    pub arrived: Option<Time>,
    pub weeks: [usize; WEEKS],
    // These four count rows.
    pub subagents: usize,
    pub in_use: usize,

    pub waste: usize,
    pub dropped: usize,
    pub collation: Vec<u8>,
}

impl PackTotals {
    fn new(pack: &Arc<Pack>, scope: Scope) -> PackTotals {
        PackTotals {
            pack: pack.clone(),
            positions: Vec::new(),
            scope: Some(scope),
            tokens: 0,
            wanted_tokens: 0,
            uses: 0,
            uses_here: 0,
            last: None,
            arrived: None,
            weeks: [0; WEEKS],
            subagents: 0,
            in_use: 0,

            waste: 0,
            dropped: 0,
            collation: collation_key(&pack.name),
        }
    }

    fn add(&mut self, position: usize, row: &Row) {
        self.positions.push(position);
        if self.scope != Some(row.candidate.scope) {
            self.scope = None;
        }
        self.tokens += row.cost.tokens;
        self.wanted_tokens += row.wanted_tokens();
        self.uses += row.uses.total();
        self.uses_here += row.uses.here;
        self.last = self.last.max(row.last);
        self.arrived = self.arrived.max(Some(row.evidence.since));
        for (sum, uses) in self.weeks.iter_mut().zip(row.uses.weeks) {
            *sum += uses;
        }
        self.subagents += usize::from(row.is_subagent());
        self.in_use += usize::from(row.is_in_use());

        self.waste += usize::from(row.is_waste());
        self.dropped += usize::from(row.outcome.status.is_over_budget());
    }

    /// How many skills and subagents it has.
    pub fn size(&self) -> usize {
        self.positions.len()
    }

    /// `shelf` must be the one that these totals were made from.
    pub fn rows<'a>(&'a self, shelf: &'a Shelf) -> impl Iterator<Item = &'a Row> {
        self.positions.iter().map(|&position| &shelf.rows[position])
    }

    /// On or off, if it is a plugin. Any other pack has only the states of its skills.
    pub fn plugin_state(&self, shelf: &Shelf) -> Option<State> {
        let plugin = shelf.setup().plugin(self.pack.plugin_id()?)?;
        if shelf.setup().is_on(plugin) {
            Some(State::On)
        } else {
            Some(State::Off)
        }
    }
}

impl Shelf {
    /// Whether one of the plugin's MCP servers was called within the window.
    pub fn is_server_in_use(&self, plugin: &Plugin) -> bool {
        let mut calls = self.inputs.history.plugin_calls.iter();
        calls.any(|call| {
            call.at >= self.inputs.window() && opening::is_to_server_of(call, &plugin.name)
        })
    }

    /// Every pack, in the order of its first row.
    pub fn pack_totals(&self) -> Vec<PackTotals> {
        let mut by_pack: IndexMap<&Pack, PackTotals, FxBuildHasher> = IndexMap::default();
        for (position, row) in self.rows.iter().enumerate() {
            let Some(pack) = &row.pack else {
                continue;
            };
            let totals = by_pack
                .entry(pack)
                .or_insert_with(|| PackTotals::new(pack, row.candidate.scope));
            totals.add(position, row);
        }
        by_pack.into_values().collect()
    }
}
