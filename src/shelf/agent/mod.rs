//! The shelf as another agent has it: what that agent finds, with its own costs and uses.

mod alert;
mod finders;
mod opening;
mod row;
mod verdict;

pub use alert::AgentAlert;
pub(super) use finders::Finders;
pub use row::AgentRow;

use super::credit::others::Original;
use super::pack::{self, Pack, PackKind};
use super::{Row, Shelf};
use crate::agent::AgentId;
use crate::agent::inventory::{AgentSkill, Inventory};
use crate::env::Env;
use crate::skill::candidate::Scope;
use crate::skill::key::SkillKey;
use crate::skill::text::collation_key;
use rustc_hash::FxHashMap;
use std::path::Path;
use std::sync::Arc;

/// Every skill that one other agent finds from one folder, whether it loads or not.
#[derive(Debug)]
pub struct AgentShelf {
    /// Claude Code's, which has the history and the config.
    pub shelf: Arc<Shelf>,
    pub inventory: Arc<Inventory>,
    /// One for each skill of the inventory, in its order.
    pub rows: Vec<AgentRow>,
    by_key: FxHashMap<SkillKey, usize>,
}

impl AgentShelf {
    /// `None` if the agent's inventory has not been loaded.
    pub fn of(shelf: &Arc<Shelf>, agent: AgentId) -> Option<AgentShelf> {
        let inventory = shelf.inputs.inventory(agent)?.clone();
        let mut rows = Vec::new();
        let mut by_key = FxHashMap::default();
        let judge = verdict::Judge::new(shelf, agent);
        for (skill, pack) in inventory.skills.iter().zip(packs(shelf, &inventory)) {
            let claude_row = shelf.claude_row(skill);
            let uses = shelf.uses_in(agent, skill.real.as_deref(), &skill.name);
            let used_elsewhere = verdict::other_users(shelf, agent, skill);
            let key = skill.key();
            by_key.insert(key.clone(), rows.len());
            rows.push(AgentRow {
                key,
                verdict: judge.verdict(skill, &uses, &used_elsewhere),
                claude_key: claude_row.map(|row| row.key.clone()),
                kept: claude_row.is_some_and(|row| row.kept),
                collation: collation_key(&skill.name),
                skill: skill.clone(),
                pack,
                groups: Vec::new(),
                uses,
                used_elsewhere,
            });
        }
        let mut built = AgentShelf {
            shelf: shelf.clone(),
            inventory,
            rows,
            by_key,
        };
        built.join_groups();
        Some(built)
    }

    fn join_groups(&mut self) {
        for name in self.shelf.inputs.config.groups.keys() {
            let members = self.select(&self.shelf.selector(&format!("@{name}")));
            let positions: Vec<usize> = members.iter().map(|row| self.by_key[&row.key]).collect();
            for position in positions {
                self.rows[position].groups.push(name.clone());
            }
        }
    }

    pub fn agent(&self) -> AgentId {
        self.inventory.agent
    }

    pub fn env(&self) -> &Env {
        self.shelf.env()
    }

    /// Claude Code's row for the same skill.
    pub fn claude_row(&self, row: &AgentRow) -> Option<&Row> {
        self.shelf.row(row.claude_key.as_ref()?)
    }

    /// For a project's skill, the folder that holds its `.agents` or the like.
    pub fn project_of(&self, row: &AgentRow) -> Option<&Path> {
        if row.skill.scope != Scope::Project {
            return None;
        }
        let path = row.skill.path.as_ref()?;
        let holds_it = |folder: &&Path| {
            let rest = path.strip_prefix(folder);
            rest.is_ok_and(|rest| rest.to_string_lossy().starts_with('.'))
        };
        // Codex shows a skills folder that is a link by its target.
        let holder = self.env().cwd.ancestors().find(holds_it);
        Some(holder.unwrap_or(self.shelf.setup().project()))
    }

    /// The agents besides this one and Claude Code that find the skill.
    pub fn other_finders(&self, row: &AgentRow) -> Vec<(AgentId, &AgentSkill)> {
        let Some(real) = &row.skill.real else {
            return Vec::new();
        };
        let original = Original::at(&self.shelf.inputs, real);
        let mut finders = self.shelf.finders_of(&original);
        finders.retain(|(agent, _)| *agent != self.agent());
        finders
    }
}

/// The pack of each skill of the inventory, in its order.
fn packs(shelf: &Shelf, inventory: &Inventory) -> Vec<Option<Arc<Pack>>> {
    let pack_of = |skill: &AgentSkill| {
        if let Some(id) = &skill.plugin {
            let name = id.rsplit_once('@').map_or(id.as_str(), |(name, _)| name);
            return Some(pack::new_pack(name, PackKind::Plugin(id.clone())));
        }
        if skill.scope == Scope::Bundled {
            return Some(pack::new_pack(inventory.agent.title(), PackKind::Bundled));
        }
        let row = shelf.claude_row(skill)?;
        shelf.inputs.origins.get(&row.key).cloned()
    };
    let mut packs: Vec<_> = inventory.skills.iter().map(pack_of).collect();
    let skills = inventory.skills.iter();
    let names: Vec<&str> = skills.map(|skill| skill.name.as_str()).collect();
    pack::add_prefix_packs(&names, &mut packs);
    packs
}
