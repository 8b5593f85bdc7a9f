//! The Shelf tab while it shows the skills as another agent has them.

use crate::agent::AgentId;
use crate::agent::inventory::AgentSkill;
use crate::app::jobs::{Confirmation, Job};
use crate::plan::targets::Operation;
use crate::plan::{Reach, Request, SwitchRequest};
use crate::shelf::agent::{AgentAlert, AgentRow, AgentShelf};
use crate::shelf::filter::Filter;
use crate::shelf::sort::Sort;
use crate::shelf::{Row, Shelf};
use crate::skill::key::SkillKey;
use crate::tui::action::Action;
use crate::tui::command::Command;
use crate::tui::edit::Edit;
use crate::tui::list::{List, ListEntry};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub struct AgentShelfTab {
    pub list: List,
    pub shelf: AgentShelf,
    pub alert: AgentAlert,
    pub sort: Sort,
    /// Each row keeps its place until the user sorts again. New ones come last.
    places: FxHashMap<SkillKey, usize>,
}

impl AgentShelfTab {
    /// `None` if the agent's skills have not been read.
    pub fn new(shelf: &Arc<Shelf>, agent: AgentId) -> Option<AgentShelfTab> {
        let shelf = AgentShelf::of(shelf, agent)?;
        let mut tab = AgentShelfTab {
            list: List::default(),
            alert: AgentAlert::of(&shelf),
            shelf,
            sort: Sort::default(),
            places: FxHashMap::default(),
        };
        tab.sort_again();
        Some(tab)
    }

    pub fn set_shelf(&mut self, shelf: &Arc<Shelf>) {
        let Some(newer) = AgentShelf::of(shelf, self.shelf.agent()) else {
            return;
        };
        let is_other_project = newer.env().cwd != self.shelf.env().cwd;
        self.alert = AgentAlert::of(&newer);
        self.shelf = newer;
        if is_other_project {
            self.sort_again();
        } else {
            self.refill();
        }
    }

    pub fn sort_again(&mut self) {
        let mut rows: Vec<&AgentRow> = self.shelf.rows.iter().collect();
        rows.sort_by_cached_key(|row| self.sort.agent_key(row));
        let keys = rows.iter().map(|row| row.key.clone());
        self.places = keys.zip(0..).collect();
        self.refill();
        self.list.cursor.index = 0;
    }

    pub(super) fn refill(&mut self) {
        let rows = &self.shelf.rows;
        let filter = Filter::new(self.list.query.value()).over_agent(&self.shelf);
        let mut entries = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            entries.push(ListEntry {
                key: row.key.as_str().into(),
                index,
                rank: filter.rank_agent_row(row),
            });
        }
        let place = |entry: &ListEntry| self.places.get(&rows[entry.index].key).copied();
        entries.sort_by_cached_key(|entry| place(entry).unwrap_or(usize::MAX));
        self.list.fill(entries);
    }

    pub fn selected(&self) -> Option<&AgentRow> {
        self.shelf.rows.get(self.list.selected()?)
    }

    fn target_rows(&self) -> Vec<&AgentRow> {
        let targets = self.list.targets().into_iter();
        targets.map(|index| &self.shelf.rows[index]).collect()
    }

    pub fn act(&mut self, action: Action) -> Option<Command> {
        match action {
            Action::Cycle | Action::Toggle => self.switch(),
            Action::Archive => self.archive(),
            Action::Edit => Some(Command::edit(Edit::of_agent_row(
                &self.shelf,
                self.selected()?,
            ))),
            Action::Sort => {
                self.sort = self.sort.next();
                self.sort_again();
                None
            }
            _ => None,
        }
    }

    fn switch(&self) -> Option<Command> {
        let skills: Vec<&AgentSkill> = self.target_rows().iter().map(|row| &row.skill).collect();
        if skills.is_empty() {
            return None;
        }
        let request = SwitchRequest::toggling(self.shelf.agent(), &skills, Reach::Everywhere);
        Some(Command::submit(self.list.job(Request::Switch(request))))
    }

    /// The archive is that of Claude Code's folders, and takes a skill from every agent.
    fn archive(&self) -> Option<Command> {
        let rows = self.target_rows();
        let in_claude: Vec<&Row> = rows
            .iter()
            .filter_map(|row| self.shelf.claude_row(row))
            .collect();
        let keys = Operation::Archive.partition(&in_claude).keys;
        if keys.len() < rows.len() {
            let agent = self.shelf.agent().title();
            return Some(Command::say(format!(
                "Only skills in Claude Code's folders can be archived. Space turns one off in {agent}."
            )));
        }
        if keys.is_empty() {
            return None;
        }
        Some(Command::Submit {
            job: Job::Make(Request::Archive(keys), Confirmation::Confirm),
            preface: vec!["Archiving takes a skill from Claude Code too.".to_owned()],
        })
    }
}
