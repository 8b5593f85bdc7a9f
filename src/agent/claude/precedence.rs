//! What comes of each candidate: which copy of a name wins, its state, its alias, and who may call it.

use super::clashes;
use super::facts::FACTS;
use super::settings::{Layer, PLUGINS, SettingsLevel, State};
use super::setup::Setup;
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::skill::text::is_alias;
use serde::Serialize;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Listed,
    NameOnly,
    Dropped,
    Manual,
    Dormant,
    Shadowed,
    Off,
    Broken,
}

impl Status {
    pub fn as_str(self) -> &'static str {
        [
            "listed",
            "name-only",
            "dropped",
            "manual",
            "dormant",
            "shadowed",
            "off",
            "broken",
        ][self as usize]
    }

    pub fn in_listing(self) -> bool {
        matches!(self, Status::Listed | Status::NameOnly | Status::Dropped)
    }

    /// Whether anyone could run it, now or once it wakes.
    pub fn is_live(self) -> bool {
        !matches!(self, Status::Shadowed | Status::Off | Status::Broken)
    }
}

#[derive(Clone, Debug)]
pub struct Outcome {
    /// The name that it answers to: `web:deploy` where a clash qualifies it.
    pub name: String,
    /// The folder that qualifies the name.
    pub qualifier: Option<String>,
    pub alias: Option<String>,
    pub state: State,
    pub state_file: Option<PathBuf>,
    pub status: Status,
    pub reason: Option<String>,
    /// The candidate that `/name` runs in its place.
    pub typed_runs: Option<usize>,
}

impl Outcome {
    pub fn listed(candidate: &Candidate) -> Outcome {
        let name = candidate.name.to_string();
        Outcome {
            name,
            qualifier: None,
            alias: None,
            state: State::On,
            state_file: None,
            status: Status::Listed,
            reason: None,
            typed_runs: None,
        }
    }

    pub(super) fn settle(&mut self, status: Status, reason: String) {
        (self.status, self.reason) = (status, Some(reason));
    }
}

/// One outcome for each candidate, and the candidates in listing order. The budget is not applied yet.
pub fn resolve(setup: &Setup) -> (Vec<Outcome>, Vec<usize>) {
    let mut outcomes: Vec<Outcome> = setup
        .candidates
        .iter()
        .map(|candidate| alone(setup, candidate))
        .collect();
    let mut order = order(setup);
    load_each_file_once(setup, &order, &mut outcomes);
    clashes::qualify(setup, &mut order, &mut outcomes);
    let loaded: Vec<usize> = order
        .iter()
        .copied()
        .filter(|at| outcomes[*at].status == Status::Listed)
        .collect();
    grant_aliases(setup, &loaded, &mut outcomes);
    for (candidate, outcome) in setup.candidates.iter().zip(&mut outcomes) {
        apply_state(setup, candidate, outcome);
    }
    pick_winners(setup, &loaded, &mut outcomes);
    (outcomes, order)
}

/// Plugins follow the order of `enabledPlugins`, with all their commands before all their skills.
fn order(setup: &Setup) -> Vec<usize> {
    let switches = setup.settings.plugins();
    let mut order: Vec<usize> = (0..setup.candidates.len()).collect();
    order.sort_by_cached_key(|at| {
        let candidate = &setup.candidates[*at];
        let rank = || {
            candidate
                .plugin
                .as_deref()
                .filter(|id| !id.ends_with("@skills-dir"))
                .and_then(|id| switches.get_index_of(id))
                .unwrap_or(usize::MAX)
        };
        match (candidate.scope, candidate.kind) {
            (Scope::Plugin, Kind::Command) => (1, rank()),
            (Scope::Plugin, Kind::Skill) => (2, rank()),
            (Scope::Synced | Scope::Bundled, _) => (3, 0),
            _ => (0, 0),
        }
    });
    order
}

/// What can be said of a candidate without looking at the others.
fn alone(setup: &Setup, candidate: &Candidate) -> Outcome {
    let mut outcome = Outcome::listed(candidate);
    if let Some((status, reason)) = not_loaded(setup, candidate) {
        outcome.settle(status, reason);
    }
    outcome
}

fn not_loaded(setup: &Setup, candidate: &Candidate) -> Option<(Status, String)> {
    let (env, settings) = (&setup.env, &setup.settings);
    let off = |what: &str, layer: &Layer| {
        Some((Status::Off, format!("{what} in {}", env.show(&layer.path))))
    };
    let off_by = |var: &str| {
        settings
            .var_is_on(env, var)
            .then(|| (Status::Off, format!("{var} is set")))
    };
    if let Some(fault) = &candidate.fault {
        return Some((Status::Broken, fault.reason()));
    }
    let plugin = candidate.plugin.as_deref().and_then(|id| setup.plugin(id));
    if let Some(plugin) = plugin.filter(|plugin| !setup.is_on(plugin)) {
        let unmentioned = || {
            Some((
                Status::Off,
                format!("no settings file turns the plugin {} on", plugin.id),
            ))
        };
        return settings
            .decide(&[PLUGINS, &plugin.id])
            .map_or_else(unmentioned, |(_, layer)| {
                off(&format!("the plugin {} is off", plugin.id), layer)
            });
    }
    let is_managed_skill = candidate.scope == Scope::Managed && candidate.kind == Kind::Skill;
    let is_personal = (candidate.root.is_some() && !is_managed_skill)
        || plugin.is_some_and(|plugin| plugin.on_by_default);
    if let Some(layer) = settings.plugins_only().filter(|_| is_personal) {
        return off("strictPluginOnlyCustomization is set", layer);
    }
    let waits = candidate
        .doc
        .as_ref()
        .filter(|doc| !doc.paths.is_empty() && candidate.kind == Kind::Skill);
    match (candidate.scope, &candidate.bundled) {
        (_, Some(bundled)) => match &bundled.plugin {
            Some(id) => off(
                &format!("the plugin {id} is off"),
                settings
                    .decide(&[PLUGINS, id])
                    .filter(|(value, _)| **value == false)?
                    .1,
            ),
            None => settings
                .flag("disableBundledSkills")
                .and_then(|layer| off("disableBundledSkills is set", layer))
                .or_else(|| off_by("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS"))
                .or_else(|| off_by(bundled.off_with.as_deref()?)),
        },
        (Scope::Plugin, _) => Some((
            Status::Broken,
            format!("the plugin does not load: {}", plugin?.fault.as_ref()?),
        )),
        (Scope::Synced, _) => Some((
            Status::Dormant,
            "synced from claude.ai; unverified, so it is left out of the cost".to_owned(),
        )),
        _ => (is_managed_skill
            .then(|| off_by("CLAUDE_CODE_DISABLE_POLICY_SKILLS"))
            .flatten())
        .or_else(|| {
            Some((
                Status::Dormant,
                format!(
                    "loads once Claude reads a file under {}/",
                    candidate.nested()?
                ),
            ))
        })
        .or_else(|| {
            Some((
                Status::Dormant,
                format!(
                    "loads once Claude reads a file matching {}",
                    waits?.paths.join(", ")
                ),
            ))
        }),
    }
}

/// Two links to one file load once, before any override: turning the first off does not bring the second back.
fn load_each_file_once(setup: &Setup, order: &[usize], outcomes: &mut [Outcome]) {
    let mut first: HashMap<&Path, usize> = HashMap::new();
    for &at in order {
        let candidate = &setup.candidates[at];
        let Some(real) = candidate
            .real
            .as_deref()
            .filter(|_| candidate.root.is_some() && outcomes[at].status.is_live())
        else {
            continue;
        };
        let winner = *first.entry(real).or_insert(at);
        if winner != at {
            outcomes[at].settle(
                Status::Shadowed,
                format!(
                    "it is the same file as {}, which loads first",
                    tell(setup, winner)
                ),
            );
            outcomes[at].typed_runs = Some(winner);
        }
    }
}

/// The first to ask for an alias gets it, even if it is hidden or shadowed afterwards.
fn grant_aliases(setup: &Setup, loaded: &[usize], outcomes: &mut [Outcome]) {
    let kept = FACTS
        .bundled
        .iter()
        .filter(|bundled| bundled.keeps_name)
        .map(|bundled| &bundled.name);
    let mut taken: HashSet<String> = loaded
        .iter()
        .map(|at| &outcomes[*at].name)
        .chain(&FACTS.builtins)
        .chain(kept)
        .cloned()
        .collect();
    for &at in loaded {
        let wanted = setup.candidates[at]
            .wanted_alias()
            .filter(|alias| outcomes[at].qualifier.is_none() && is_alias(alias));
        outcomes[at].alias = wanted.filter(|alias| taken.insert(alias.clone()));
    }
}

fn apply_state(setup: &Setup, candidate: &Candidate, outcome: &mut Outcome) {
    let settings = &setup.settings;
    let by_alias = || {
        settings
            .state(candidate.bundled.as_ref()?.alias.as_ref()?)
            .filter(|(_, layer)| layer.level == SettingsLevel::Managed)
    };
    let decided = settings
        .state(&outcome.name)
        .or_else(|| settings.state(&candidate.name))
        .or_else(by_alias);
    if let Some((state, layer)) = decided.filter(|_| candidate.scope != Scope::Plugin) {
        (outcome.state, outcome.state_file) = (state, Some(layer.path.clone()));
    }
    let set = |outcome: &Outcome| {
        let file = outcome
            .state_file
            .as_ref()
            .map(|file| setup.env.show(file))
            .unwrap_or_default();
        format!("set to {} in {file}", outcome.state.as_str())
    };
    let undescribed = candidate.scope == Scope::Plugin
        && candidate
            .doc
            .as_ref()
            .is_some_and(|doc| !doc.has_description && doc.when_to_use.is_empty());
    match (outcome.status, outcome.state) {
        (Status::Listed | Status::Dormant, State::Off) => outcome.settle(Status::Off, set(outcome)),
        (Status::Listed, State::UserInvocableOnly) => outcome.settle(Status::Manual, set(outcome)),
        (Status::Listed, _) if candidate.hidden_from_model() => {
            let why = if candidate.bundled.is_some() {
                "Claude Code does not offer it to the model"
            } else {
                "its frontmatter has disable-model-invocation"
            };
            outcome.settle(Status::Manual, why.to_owned());
        }
        (Status::Listed, _) if undescribed => outcome.settle(
            Status::Manual,
            "a plugin's skill with no description is left out of the listing".to_owned(),
        ),
        (Status::Listed, State::NameOnly) => outcome.settle(Status::NameOnly, set(outcome)),
        _ => {}
    }
}

/// The user gets the first copy of a name. The model gets the first that is not hidden from it.
fn pick_winners(setup: &Setup, loaded: &[usize], outcomes: &mut [Outcome]) {
    let no_tool = setup
        .settings
        .denials()
        .into_iter()
        .find(|denial| denial.is_total());
    let (mut typed, mut offered): (HashMap<String, usize>, HashMap<String, usize>) =
        Default::default();
    for &at in loaded {
        let outcome = &mut outcomes[at];
        let for_user = *typed.entry(outcome.name.clone()).or_insert(at);
        let winner = if outcome.status.in_listing() {
            *offered.entry(outcome.name.clone()).or_insert(at)
        } else {
            for_user
        };
        outcome.typed_runs = Some(for_user).filter(|first| *first != at);
        if winner != at && outcome.status != Status::Off {
            outcome.settle(
                Status::Shadowed,
                format!("{} has the same name and comes first", tell(setup, winner)),
            );
        } else if let Some(denial) = no_tool.as_ref().filter(|_| outcome.status.in_listing()) {
            outcome.settle(
                Status::Manual,
                format!(
                    "the Skill tool is denied in {}",
                    setup.env.show(&denial.layer.path)
                ),
            );
        }
    }
}

pub(super) fn tell(setup: &Setup, at: usize) -> String {
    let candidate = &setup.candidates[at];
    let place = candidate
        .entry
        .as_ref()
        .map(|entry| format!(" ({})", setup.env.show(entry)))
        .unwrap_or_default();
    format!("{}/{}{place}", candidate.scope.as_str(), candidate.name)
}
