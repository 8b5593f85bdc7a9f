//! How one agent stands with one skill.

use super::folder::FolderContents;
use crate::agent::claude::settings::{OVERRIDES, SettingsLevel};
use crate::agent::inventory::AgentSkill;
use crate::agent::outcome::State;
use crate::env::{Env, leaf, parent};
use crate::shelf::Row;
use crate::shelf::lookup::Selector;
use crate::shelf::survey::{Placement, SurveyedShelf};
use crate::skill::candidate::{Kind, Scope};
use crate::skill::identity::SkillKey;
use crate::source::agents::{Holding, SyncChoice, SyncTarget, Target};
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sharing {
    /// The agent reads this folder, where the skill or one of its name is already.
    Through(PathBuf),
    Synced,
    Missing,
    /// The user has held it back from this agent.
    Held,
    /// The user has chosen other skills for this agent.
    NotChosen,
    Off,
    /// Only the user may call it, and the agent would let its model do so.
    UserOnly,
    /// skillshelf put a copy there, and someone has changed it.
    CopyChanged,
    /// The agent cannot be given it, for this reason.
    Barred(String),
}

impl Sharing {
    /// To follow the agent's name.
    pub fn text(&self, env: &Env) -> String {
        let text = match self {
            Sharing::Through(folder) => &format!("sees it in {}", env.show(folder)),
            Sharing::Synced => "has it",
            Sharing::Missing => "does not have it",
            Sharing::Held => "held back",
            Sharing::NotChosen => "not among the skills chosen for it",
            Sharing::Off => "not synced while it is off",
            Sharing::UserOnly => "not given, because this agent ignores disable-model-invocation",
            Sharing::CopyChanged => "its copy was changed there, and is left alone",
            Sharing::Barred(reason) => reason,
        };
        text.to_owned()
    }
}

/// `None` for a row that is not for this agent's folder.
pub fn sharing(shelf: &SurveyedShelf, row: &Row, agent: &SyncTarget) -> Option<Sharing> {
    let placing = Placing::new(shelf, agent, shelf.sync_choice(agent));
    let contents = FolderContents::default();
    let is_held = shelf
        .survey
        .holds
        .contains(&*placing.path(row).to_string_lossy());
    let sharing = placing.standing(row, is_held, &contents)?;
    if sharing == Sharing::Missing
        && let Some(duplicate) = placing.duplicate(row, &contents)
    {
        return Some(duplicate);
    }
    Some(sharing)
}

/// The row's file as the agent loads it, or else the copy that stands in for it there. `None` for
/// an agent whose rules are not known.
pub fn as_loaded_by<'a>(
    shelf: &'a SurveyedShelf,
    row: &Row,
    agent: &SyncTarget,
) -> Option<&'a AgentSkill> {
    let inventory = shelf.inputs.inventory(agent.rules?)?;
    let mut holding = agent.holdings.of_file(row.candidate.real.as_ref()?).next();
    if holding.is_none()
        && matches!(
            sharing(shelf, row, agent)?,
            Sharing::Synced | Sharing::Through(_) | Sharing::CopyChanged
        )
    {
        let placement = &shelf.survey.placements[&agent.folder.join(row.candidate.name.as_str())];
        let mut namesakes = agent.holdings.named(&placement.reception.name);
        holding = namesakes.find(|other| other.scope == agent.scope);
    }
    inventory.skills.get(holding?.position?)
}

/// Says which skills belong in one agent's folder.
pub(super) struct Placing<'a> {
    shelf: &'a SurveyedShelf,
    agent: &'a SyncTarget,
    choice: SyncChoice,
    /// What the choice stands for on this shelf.
    chosen: Option<FxHashSet<SkillKey>>,
}

impl<'a> Placing<'a> {
    pub fn new(shelf: &'a SurveyedShelf, agent: &'a SyncTarget, choice: SyncChoice) -> Placing<'a> {
        let chosen = choice.only.as_ref().map(|selectors| {
            let selectors = selectors.iter().map(String::as_str);
            shelf.select_keys(&Selector::any_of(selectors, &shelf.inputs.config.groups))
        });
        Placing {
            shelf,
            agent,
            choice,
            chosen,
        }
    }

    pub fn path(&self, row: &Row) -> PathBuf {
        self.agent.folder.join(row.candidate.name.as_str())
    }

    pub fn is_chosen(&self, row: &Row) -> bool {
        self.chosen
            .as_ref()
            .is_none_or(|keys| keys.contains(&row.key))
    }

    /// Only skills that load from the main folder of the agent's scope have one.
    pub fn placement(&self, row: &Row) -> Option<&'a Placement> {
        let candidate = &row.candidate;
        let is_shareable = candidate.kind == Kind::Skill
            && candidate.fault.is_none()
            && candidate.scope == self.agent.scope
            && candidate.root.as_ref() == self.shelf.setup().root_for(self.agent.scope);
        if !is_shareable {
            return None;
        }
        self.shelf.survey.placements.get(&self.path(row))
    }

    /// All but duplicates, which depend on what else the sync does in this folder.
    pub fn standing(&self, row: &Row, is_held: bool, contents: &FolderContents) -> Option<Sharing> {
        let placement = self.placement(row)?;
        let target = &placement.target;
        let reception = &placement.reception;
        let sharing = if *target == Target::Changed {
            Sharing::CopyChanged
        } else if *target == Target::Source && reception.refusal.is_none() {
            Sharing::Through(self.agent.folder.clone())
        } else if let Some(folder) = self.found_elsewhere(row, placement, contents) {
            Sharing::Through(folder)
        } else if is_held {
            Sharing::Held
        } else if !self.is_chosen(row) {
            Sharing::NotChosen
        } else if is_off_everywhere(self.shelf, row) {
            Sharing::Off
        } else if *target == Target::Foreign {
            Sharing::Barred("a conflict: it has another of that name, which is left alone".into())
        } else if let Some(refusal) = &reception.refusal {
            Sharing::Barred(format!("would refuse it: {refusal}"))
        } else if reception.opens_to_model
            && !self.choice.named.contains(row.candidate.name.as_str())
        {
            Sharing::UserOnly
        } else if let Some(copy) = &placement.copy
            && let Some(flaw) = &copy.bundle.flaw
        {
            Sharing::Barred(format!("would refuse it: {flaw}"))
        } else if *target == Target::Free {
            Sharing::Missing
        } else {
            Sharing::Synced
        };
        Some(sharing)
    }

    /// The folder in which the agent meets the skill's file without this sync's help, or else a
    /// skill of its name and scope, which is taken for a copy.
    fn found_elsewhere(
        &self,
        row: &Row,
        placement: &Placement,
        contents: &FolderContents,
    ) -> Option<PathBuf> {
        let holdings = &self.agent.holdings;
        let mut found: Vec<&Holding> = holdings.of_file(row.candidate.real.as_ref()?).collect();
        found.retain(|holding| contents.stays(holding));
        let namesakes = contents
            .named(self.agent, &placement.reception.name)
            .into_iter();
        found.extend(namesakes.filter(|holding| holding.scope == self.agent.scope));

        let own_place = self.place(row);
        // A user's skill that one project happens to link to is still wanted in all the others.
        let is_in_reach = |holding: &Holding| {
            holding.scope != Scope::Project || self.agent.scope == Scope::Project
        };
        let holding = found.into_iter().find(|holding| {
            holding.place != own_place && !self.is_synced_here(holding) && is_in_reach(holding)
        })?;
        holdings.folders.get(parent(&holding.place)).cloned()
    }

    /// A name that the agent would have twice if it were given this skill.
    ///
    /// What is synced already does not give way to a skill of another project or scope. Otherwise
    /// each sync would undo that of another project.
    pub fn duplicate(&self, row: &Row, contents: &FolderContents) -> Option<Sharing> {
        let is_new = self.placement(row)?.target == Target::Free;
        for arrival in self.arrivals(row) {
            let collides = |other: &Holding| {
                let is_lasting = other.scope == self.agent.scope || other.scope == Scope::Bundled;
                other.file != arrival.file
                    && other.place != arrival.place
                    && !other.is_off
                    && self.agent.collides_with(other.scope)
                    && (is_new || is_lasting)
            };
            let name = &arrival.name;
            if contents.named(self.agent, name).into_iter().any(collides) {
                let reason = format!("not given, because it has another skill named {name}");
                return Some(Sharing::Barred(reason));
            }
            let mut elsewhere = self.agent.holdings.named_elsewhere(name);
            if is_new && let Some(file) = elsewhere.find(|file| **file != arrival.file) {
                let file = self.shelf.env().show(file);
                let reason =
                    format!("not given, because in another project it has {file} under that name");
                return Some(Sharing::Barred(reason));
            }
        }
        None
    }

    /// What the agent would load from the skill's place in its folder.
    pub fn arrivals(&self, row: &Row) -> Vec<Holding> {
        let Some(placement) = self.placement(row) else {
            return Vec::new();
        };
        let reception = &placement.reception;
        let own = (
            reception.name.clone(),
            row.candidate.real.clone().unwrap_or_default(),
        );
        let skills = [own].into_iter().chain(reception.nested.iter().cloned());
        let arrival = |(name, file)| Holding {
            name,
            scope: self.agent.scope,
            file,
            place: self.place(row),
            is_off: false,
            position: None,
        };
        skills.map(arrival).collect()
    }

    fn place(&self, row: &Row) -> PathBuf {
        self.agent.real_folder.join(row.candidate.name.as_str())
    }

    fn is_synced_here(&self, holding: &Holding) -> bool {
        let is_ours =
            |path: &Path| matches!(self.shelf.survey.synced.get(path), Some(Target::Ours(_)));
        parent(&holding.place) == self.agent.real_folder
            && is_ours(&self.agent.folder.join(leaf(&holding.place)))
    }
}

/// A project's settings do not count: they are about Claude Code in that project, and say nothing
/// of other agents.
fn is_off_everywhere(shelf: &SurveyedShelf, row: &Row) -> bool {
    let layers = shelf.setup().settings.layers.iter().rev();
    layers
        .filter(|layer| matches!(layer.level, SettingsLevel::User | SettingsLevel::Managed))
        .find_map(|layer| layer.get(&[OVERRIDES, &row.candidate.name]))
        .is_some_and(|state| state == State::Off.as_str())
}
