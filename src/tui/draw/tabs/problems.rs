//! The list of the Problems tab.

use crate::env::leaf;
use crate::features::check::Finding;
use crate::tui::draw::list::ListView;
use crate::tui::draw::table::{Cell, Column};
use crate::tui::draw::text::{DIM, Lines, PLAIN, Spans, prose, severity_style, span};
use crate::tui::tabs::problems::ProblemsTab;
use crate::words::count;

const COLUMNS: &[Column] = &[
    Column::new("Level", 7).priority(7),
    Column::new("Where", 20).priority(9).apart(),
    Column::new("Problem", 44).priority(8).apart().up_to(200),
    Column::new("Rule", 21).priority(6).apart(),
];

pub struct ProblemsView<'a> {
    pub tab: &'a ProblemsTab,
}

impl ListView for ProblemsView<'_> {
    fn columns(&self) -> &'static [Column] {
        COLUMNS
    }

    fn cells(&self, index: usize) -> Vec<Cell> {
        let finding = &self.tab.findings()[index];
        // A skill is named once, above its other findings.
        let subject = if self.tab.continues_group(index) {
            Cell::dim("  ·")
        } else {
            Cell::plain(subject(finding))
        };
        vec![
            Cell::new(finding.level.as_str(), severity_style(finding.level)),
            subject,
            Cell::plain(&finding.message),
            Cell::dim(finding.rule.name()),
        ]
    }

    fn heading(&self) -> String {
        if !self.tab.is_loaded() {
            return "… findings".to_owned();
        }
        count(self.tab.list.total(), "finding")
    }

    fn remarks(&self) -> Spans {
        match self.tab.note_count() {
            0 => Spans::new(),
            notes => vec![span(format!("{notes} of them only notes"), DIM)],
        }
    }

    fn advice(&self, width: usize) -> Lines {
        if !self.tab.is_loaded() {
            prose("Checking…", PLAIN, width)
        } else if self.tab.list.is_empty() {
            prose("No problems found.", PLAIN, width)
        } else {
            Lines::new()
        }
    }
}

fn subject(finding: &Finding) -> String {
    if let Some(skill) = &finding.skill {
        return skill.clone();
    }
    match &finding.path {
        Some(path) => leaf(path),
        None => "the shelf".to_owned(),
    }
}
