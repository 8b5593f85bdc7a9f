//! The list of the Shelf tab.

use crate::agent::claude::plugins::Plugin;
use crate::agent::claude::precedence::Status;
use crate::shelf::compare::Comparison;
use crate::shelf::credit::WEEKS;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::{Kind, Scope};
use crate::tui::draw::list::ListView;
use crate::tui::draw::table::{Cell, Column};
use crate::tui::draw::text::{Lines, Spans, prose, sections, span};
use crate::tui::draw::theme::{BOLD, DIM, PLAIN, Theme};
use crate::tui::tabs::problems::ProblemsTab;
use crate::tui::tabs::shelf::{Grouping, ShelfItem, ShelfTab};
use crate::words::{count, some_of, sparkline, tokens};
use ratatui::style::Style;

const COLUMNS: &[Column] = &[
    Column::new("Name", 20).priority(9).up_to(44),
    Column::new("", 1).priority(5),
    Column::new("From", 7).priority(2),
    Column::new("State", 9).priority(8),
    Column::new("Tokens", 6).priority(7).right(),
    Column::new("Uses", 4).priority(3).right(),
    Column::new("Last use", 8).priority(6).apart(),
    Column::new("12 weeks", 12).priority(1).apart().up_to(16),
];

pub struct ShelfView<'a> {
    pub tab: &'a ShelfTab,
    pub problems: &'a ProblemsTab,
    pub comparison: Option<&'a Comparison>,
    pub shelf: &'a Shelf,
    pub theme: &'a Theme,
}

impl ListView for ShelfView<'_> {
    fn columns(&self) -> &'static [Column] {
        COLUMNS
    }

    fn cells(&self, index: usize) -> Vec<Cell> {
        match self.tab.item(index) {
            ShelfItem::Skill(row) => self.skill_cells(row),
            ShelfItem::Plugin(plugin) => self.plugin_cells(plugin),
        }
    }

    fn heading(&self) -> String {
        let total = self.tab.list.total();
        match self.tab.grouping() {
            Grouping::Flat => count(total, "skill"),
            Grouping::ByPlugin => format!("{total} rows, folded by plugin"),
        }
    }

    fn remarks(&self) -> Spans {
        let mut remarks = vec![span(format!("by {}", self.tab.sort().label()), PLAIN)];
        if let Some(since) = self.shelf.covered {
            let day = since.day(self.shelf.now());
            remarks.push(span(format!("history since {day}"), DIM));
        }
        remarks
    }

    /// What the prediction assumes, and how it compares with the last real session. `i` has it in full.
    fn caption(&self, width: usize) -> Spans {
        let mut assumption = self.shelf.assumption();
        let Some(comparison) = self.comparison else {
            return vec![span(format!(" {assumption} "), DIM)];
        };
        let verdict = comparison.sentence(self.shelf.now());
        if format!("{assumption} · {verdict}").chars().count() > width {
            let budget = &self.shelf.listing.budget;
            assumption = format!(
                "{} ({})",
                budget.model,
                budget.model_source.text(self.shelf.env())
            );
        }
        let style = if comparison.differences.is_empty() {
            DIM
        } else {
            BOLD
        };
        vec![
            span(format!(" {assumption} · "), DIM),
            span(format!("{verdict} "), style),
        ]
    }

    fn advice(&self, width: usize) -> Lines {
        let shelf = self.shelf;
        if shelf
            .rows
            .iter()
            .any(|row| row.candidate.scope != Scope::Bundled)
        {
            return Lines::new();
        }
        let own_roots = shelf
            .setup()
            .roots
            .iter()
            .filter(|root| root.scope.is_own());
        let folders = own_roots.map(|root| shelf.env().show(&root.dir.join(Kind::Skill.folder())));
        let looked = format!(
            "Looked in {}, the commands beside them, and your plugins.",
            some_of(folders)
        );
        let mut news = prose("You have no skills of your own yet.", BOLD, width);
        news.extend(prose(&looked, PLAIN, width));
        let next = "n starts a skill, 4 lists some to install, and skillshelf --demo shows a full \
                    shelf. The ones below ship with Claude Code.";
        sections([news, prose(next, PLAIN, width)])
    }
}

impl ShelfView<'_> {
    fn skill_cells(&self, row: &Row) -> Vec<Cell> {
        let style = if row.outcome.status.is_live() {
            PLAIN
        } else {
            DIM
        };
        let flag = match self.problems.gravest_of(&row.key) {
            Some(severity) => Cell::new("!", self.theme.severity(severity).patch(BOLD)),
            None => Cell::empty(),
        };
        vec![
            Cell::new(row.name(), style),
            flag,
            Cell::dim(row.candidate.scope.as_str()),
            self.state_cell(row, style),
            Cell::new(row.tokens(), style),
            Cell::new(row.uses.total().to_string(), style),
            Cell::new(row.ago(self.shelf.now()), style),
            self.trend_cell(row),
        ]
    }

    fn state_cell(&self, row: &Row, row_style: Style) -> Cell {
        if let Some(chosen) = self.tab.states.get(&row.key) {
            return Cell::new(chosen.label(), self.theme.key());
        }
        let style = match row.outcome.status {
            Status::Listed => self.theme.good,
            Status::Dropped | Status::Broken => self.theme.bad,
            _ => row_style,
        };
        Cell::new(row.standing(), style)
    }

    fn trend_cell(&self, row: &Row) -> Cell {
        let remark = row.short_remark();
        if remark.is_empty() {
            return Cell::new(sparkline(&row.uses.weeks), self.theme.accent);
        }
        // That a skill which costs nothing is unused is no news.
        let style = if row.is_waste() { PLAIN } else { DIM };
        Cell::new(remark, style)
    }

    fn plugin_cells(&self, plugin: &Plugin) -> Vec<Cell> {
        let rows: Vec<&Row> = self.shelf.plugin_rows(&plugin.id).collect();
        let mut cost = 0;
        let mut uses = 0;
        let mut weeks = [0; WEEKS];
        for row in &rows {
            cost += row.cost.tokens;
            uses += row.uses.total();
            for (sum, count) in weeks.iter_mut().zip(row.uses.weeks) {
                *sum += count;
            }
        }
        let last_use = match rows.iter().max_by_key(|row| row.last) {
            Some(row) => row.ago(self.shelf.now()),
            None => String::new(),
        };
        let is_on = self.shelf.setup().is_on(plugin);
        vec![
            Cell::new(
                format!("{} ({})", plugin.name, count(rows.len(), "skill")),
                BOLD,
            ),
            Cell::empty(),
            Cell::dim("plugin"),
            Cell::plain(if is_on { "on" } else { "off" }),
            Cell::plain(if is_on {
                tokens(cost)
            } else {
                "–".to_owned()
            }),
            Cell::plain(uses.to_string()),
            Cell::plain(last_use),
            Cell::new(sparkline(&weeks), self.theme.accent),
        ]
    }
}
