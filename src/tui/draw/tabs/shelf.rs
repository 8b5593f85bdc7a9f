//! The list of the Shelf tab.

use super::shelf_cells::LAYOUT;
use crate::agent::reason::Reason;
use crate::shelf::Shelf;
use crate::shelf::compare::Comparison;
use crate::shelf::pack::PackTotals;
use crate::skill::candidate::Kind;
use crate::tui::draw::list::ListView;
use crate::tui::draw::table::{Cell, Column};
use crate::tui::draw::text::{BOLD, DIM, Lines, PLAIN, Spans, prose, sections, span};
use crate::tui::list::{List, ListEntry};
use crate::tui::tabs::problems::ProblemsTab;
use crate::tui::tabs::shelf::{ShelfItem, ShelfTab};
use crate::words::{capital, count, some_of};

pub struct ShelfView<'a> {
    pub tab: &'a ShelfTab,
    pub problems: &'a ProblemsTab,
    pub comparison: Option<&'a Comparison>,
    pub shelf: &'a Shelf,
    /// Whether the detail pane is in sight. If not, the lower border says what it would of a pack.
    pub has_pane: bool,
    /// Until the transcripts are read, a skill with no uses may yet have some.
    pub is_scanning: bool,
}

impl ListView for ShelfView<'_> {
    fn columns(&self) -> &'static [Column] {
        &LAYOUT
    }

    fn idle_column(&self) -> Option<&'static str> {
        let mut rows = self.shelf.rows.iter();
        rows.all(|row| row.uses.here == row.uses.total())
            .then_some("Here")
    }

    fn cells(&self, index: usize) -> Vec<Cell> {
        match self.tab.item(index) {
            ShelfItem::Skill(row) => self.skill_cells(index, row),
            ShelfItem::Pack(totals) => self.pack_cells(index, totals),
        }
    }

    fn is_marked(&self, _: &List, entry: &ListEntry) -> bool {
        self.tab.is_marked(entry.index)
    }

    fn heading(&self) -> String {
        let skills = count(self.shelf.skills().len(), "skill");
        let agent = self.shelf.agent();
        if !agent.has_subagents() {
            return format!("{skills} in {}", agent.title());
        }
        format!(
            "{skills} · {}",
            count(self.shelf.subagents().len(), "subagent")
        )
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
        if !self.has_pane
            && !self.is_scanning
            && let Some(ShelfItem::Pack(totals)) = self.tab.selected()
        {
            return self.pack_caption(totals);
        }
        if !self.has_pane
            && let Some(ShelfItem::Skill(row)) = self.tab.selected()
            && let Some(reason @ Reason::OfAgent(_)) = &row.outcome.reason
        {
            return vec![span(
                format!(" {} ", capital(&reason.text(self.shelf.env()))),
                PLAIN,
            )];
        }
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
        if shelf.setup().has_users_skills() {
            return Lines::new();
        }
        let agent = shelf.agent();
        if !agent.is_main() {
            let news = format!("{} has no skills of yours yet.", agent.title());
            let next = format!(
                "It reads those in {}. + starts one, and `skillshelf sync {}` gives it Claude Code's.",
                shelf.env().show(&agent.user_skills(shelf.env())),
                agent.name()
            );
            return [prose(&news, BOLD, width), prose(&next, PLAIN, width)].concat();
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
        let next = "+ starts a skill, 4 lists some to install, and skillshelf --demo shows a full \
                    shelf. The ones below ship with Claude Code.";
        sections([news, prose(next, PLAIN, width)])
    }
}

impl ShelfView<'_> {
    fn pack_caption(&self, totals: &PackTotals) -> Spans {
        vec![
            span(format!(" {} ", totals.how_much_is_used()), PLAIN),
            span(format!("{} ", totals.advice(self.shelf)), BOLD),
        ]
    }
}
