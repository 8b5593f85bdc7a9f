//! The agents that have plain skill folders and an on/off switch. Each is a table of rules in its
//! own module. This folder has the result, an inventory, and the steps that they share.

pub mod listing;
mod reach;
pub mod search;
mod setup;
pub mod skill;
pub mod walk;

use super::listing::Mode;
use super::switch::{Configs, Switching};
use super::{AdminFolders, AgentId, Logs};
use crate::disk::configs::Dialect;
use crate::disk::{BlindSpot, View};
use crate::env::Env;
use crate::skill::candidate::Scope;
use crate::store::step::Step;
use anyhow::Result;
use indexmap::IndexSet;
pub use listing::AgentListing;
use search::{Search, Warning};
pub use skill::{
    AgentSkill, ConfigOrigin, NOTHING_FITS, ONLY_NAME_FITS, OffSwitch, Refusal, SwitchRule,
};
use std::path::PathBuf;

/// How one of them finds, lists and switches skills. `Agent` explains the first fields.
pub struct InventoryAgent {
    pub(super) name: &'static str,
    pub(super) title: &'static str,
    pub(super) folder: fn(&Env) -> PathBuf,
    pub(super) project_folder: &'static str,
    pub(super) admin_folders: AdminFolders,
    pub(super) call_sign: char,
    pub(super) honours_user_only: bool,
    pub(super) has_project_switch: bool,
    pub(super) logs: fn(&Env) -> Logs,
    /// The version that was run to learn these rules.
    pub version_run: fn() -> &'static str,
    /// Every skill that it finds, whether it loads or not, and what it sends of them.
    pub(super) find: fn(&mut Search<'_>) -> (Vec<AgentSkill>, AgentListing),
    /// The names of its memory files, in its own folder and at any depth of a project.
    pub(super) memory: &'static [&'static str],
    /// Other files and folders with text that can reach its model or run: in its folder for the
    /// user, and in that for a project.
    pub(super) in_own_folders: &'static [&'static str],
    /// The keys of its configs that name a skill only to switch it.
    pub(super) switch_keys: &'static [&'static str],
    /// The kind of file that its switch is in.
    pub dialect: Dialect,
    /// What to write so that the skills are off, or on again.
    pub(super) edits: fn(&Switching<'_>) -> Result<Vec<Step>>,
    /// The likely cause, when those edits leave a skill on.
    pub why_still_on: &'static str,
    /// Adds what `edits` needs besides the files' contents.
    pub(super) complete_configs: Option<fn(&mut Configs, &Env, &View)>,
    /// `None` for a plain list, in which no entry bears on another.
    pub(super) widened: Option<FindWidened>,
    /// Whether a skill of the second scope gets in the way of one of its name in the first. It does
    /// not where the agent has a fixed rule for which of them wins.
    pub collides: fn(Scope, Scope) -> bool,
    pub(super) runs_when_typed_though_off: bool,
    /// Whether the entries come in the same order in every run.
    pub has_fixed_order: bool,
    /// Whether, of several paths to one file, the first is always the one that is sent.
    pub sends_first_path: bool,
}

impl InventoryAgent {
    fn inventory(&self, mut search: Search<'_>) -> Inventory {
        let (skills, listing) = (self.find)(&mut search);
        Inventory {
            agent: search.agent,
            skills,
            listing,
            blind_spots: search.blind_spots,
            warnings: search.warnings,
            folders: search.folders,
            configs: search.configs,
            distrusts_project: search.distrusts_project,
        }
    }
}

/// Gives one of the first names, or a pattern, that the agent would permit more in the second view
/// than in the first. Only a deny of the second names may go.
type FindWidened = fn(&Env, [&View; 2], &[&str], &[&str]) -> Option<String>;

#[derive(Clone, Debug)]
pub struct Inventory {
    pub agent: AgentId,
    /// Each real file once, whether it loads or not.
    pub skills: Vec<AgentSkill>,
    pub listing: AgentListing,
    /// The folders that could not be read, and may hold skills.
    pub blind_spots: Vec<BlindSpot>,
    /// What may make any of this wrong, those folders included.
    pub warnings: IndexSet<Warning>,
    /// The folders that were searched for skills, whether they exist or not.
    pub folders: Vec<PathBuf>,
    /// The config files that were looked for.
    pub configs: Vec<PathBuf>,
    /// It ignores the project's settings, until the user trusts the project.
    pub distrusts_project: bool,
}

impl Inventory {
    /// Skills and configs are read through `view`, so that this is the preview of a change too.
    /// `None` for Claude Code.
    pub fn load(agent: AgentId, env: &Env, view: &View) -> Option<Inventory> {
        let rules = agent.inventory_rules()?;
        Some(rules.inventory(Search::new(agent, env, view)))
    }

    /// What the same agent finds in another view of the disk.
    pub fn load_again(&self, env: &Env, view: &View) -> Inventory {
        self.rules().inventory(Search::new(self.agent, env, view))
    }

    pub fn rules(&self) -> &'static InventoryAgent {
        self.agent
            .inventory_rules()
            .expect("it was found by these rules")
    }

    /// What the agent finds from the folder of `env`, but for the folders that this one covers.
    pub fn load_elsewhere(&self, env: &Env, view: &View) -> Inventory {
        let mut search = Search::new(self.agent, env, view);
        search.skipped = &self.folders;
        self.rules().inventory(search)
    }

    /// The skills that the model is told of, in the order in which they are sent.
    pub fn entries(&self) -> impl Iterator<Item = &AgentSkill> {
        let positions = self.listing.entries.iter();
        positions.map(|&position| &self.skills[position])
    }

    /// The skills that are cut, sent by name only or left out, for want of room.
    pub fn over_budget(&self) -> impl Iterator<Item = &AgentSkill> {
        let skills = self.skills.iter();
        skills.filter(|skill| skill.status.is_over_budget())
    }

    /// What the figures rest on.
    pub fn assumption(&self, env: &Env) -> String {
        let listing = &self.listing;
        let (title, version_run) = (self.agent.title(), (self.rules().version_run)());
        let mut text = match &listing.version {
            Some(version) => format!("assuming {title} {version}, as in its last session"),
            None => format!("assuming {title} {version_run}"),
        };
        if let Some(model) = &listing.model {
            text += &format!(", with {model}");
        }
        match listing.mode {
            Some(Mode::NamesOnly) => text += ", sending no descriptions",
            Some(Mode::Descriptions) => text += ", sending descriptions",
            None => {}
        }
        if !self.rules().has_fixed_order {
            text += "; the order within a folder changes from run to run";
        }
        if !self.agent.is_installed(env) {
            let folder = env.show(&self.agent.folder(env));
            text += &format!("; it has not run here, as there is no {folder}");
        }
        text
    }
}
