//! The list of the Shelf tab, as another agent has it.

use super::shelf_cells::COLUMNS;
use crate::agent::inventory::AgentStatus;
use crate::present::row::uses;
use crate::skill::candidate::Scope;
use crate::tui::draw::list::ListView;
use crate::tui::draw::table::{Cell, Column};
use crate::tui::draw::text::{Lines, Spans, prose, span};
use crate::tui::draw::theme::{BOLD, DIM, PLAIN, Theme};
use crate::tui::tabs::agent_shelf::AgentShelfTab;
use crate::words::{capital, count, sparkline};

pub struct AgentShelfView<'a> {
    pub tab: &'a AgentShelfTab,
    pub theme: &'a Theme,
    /// Whether the detail pane is in sight. If not, the lower border says why a skill is not listed.
    pub has_pane: bool,
}

impl ListView for AgentShelfView<'_> {
    fn columns(&self) -> &'static [Column] {
        COLUMNS
    }

    fn cells(&self, index: usize) -> Vec<Cell> {
        let row = &self.tab.shelf.rows[index];
        let skill = &row.skill;
        let style = if skill.status.is_live() { PLAIN } else { DIM };
        let state_style = match &skill.status {
            AgentStatus::Listed => self.theme.good,
            status if status.is_over_budget() || skill.is_refused() => self.theme.bad,
            _ => style,
        };
        let flag = match skill.shared_name {
            Some(_) => Cell::new("!", self.theme.warn.patch(BOLD)),
            None => Cell::empty(),
        };
        vec![
            Cell::name("", row.name(), style),
            flag,
            Cell::dim(skill.scope.as_str()),
            Cell::new(row.standing(), state_style),
            Cell::new(row.tokens(self.tab.sort), style),
            Cell::new(uses(row.uses.here), style),
            Cell::new(uses(row.uses.total()), style),
            Cell::new(self.tab.shelf.ago(row), style),
            Cell::new(sparkline(&row.uses.weeks), self.theme.accent),
        ]
    }

    fn heading(&self) -> String {
        let shelf = &self.tab.shelf;
        format!(
            "{} in {}",
            count(shelf.rows.len(), "skill"),
            shelf.agent().title()
        )
    }

    fn remarks(&self) -> Spans {
        vec![span(format!("by {}", self.tab.sort.label()), PLAIN)]
    }

    fn caption(&self, _width: usize) -> Spans {
        let shelf = &self.tab.shelf;
        if !self.has_pane
            && let Some(row) = self.tab.selected()
            && let Some(reason) = row.skill.reason(shelf.env())
        {
            return vec![span(format!(" {} ", capital(&reason)), PLAIN)];
        }
        vec![span(
            format!(" {} ", shelf.inventory.assumption(shelf.env())),
            DIM,
        )]
    }

    fn advice(&self, width: usize) -> Lines {
        let shelf = &self.tab.shelf;
        if shelf
            .rows
            .iter()
            .any(|row| row.skill.scope != Scope::Bundled)
        {
            return Lines::new();
        }
        let agent = shelf.agent();
        let news = format!("{} has no skills of yours yet.", agent.title());
        let next = format!(
            "It reads those in {}. `skillshelf sync {}` gives it Claude Code's.",
            shelf.env().show(&agent.user_skills(shelf.env())),
            agent.name()
        );
        [prose(&news, BOLD, width), prose(&next, PLAIN, width)].concat()
    }
}
