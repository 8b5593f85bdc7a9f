//! The proposal of `fit`: its effect, and its lines with their ticks.

use super::boxes;
use super::question::before_and_after;
use crate::agent::claude::settings::FRACTION;
use crate::tui::draw::table::{Cell, Column, Table};
use crate::tui::draw::text::{Lines, prose, sections};
use crate::tui::draw::theme::{DIM, PLAIN, Theme};
use crate::tui::overlay::fit::FitProposal;
use crate::words::thousands;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

const COLUMNS: &[Column] = &[
    Column::new("", 3).priority(8),
    Column::new("Skill", 16).priority(9).up_to(44),
    Column::new("Becomes", 10).priority(7),
    Column::new("Chars freed", 12).priority(2).right(),
];

pub fn draw(proposal: &FitProposal, theme: &Theme, frame: &mut Frame<'_>, area: Rect) {
    let subtitle = "unused skills give way, and no file moves";
    let inner = boxes::sheet("Fit", subtitle, theme, frame, area);
    let width = usize::from(inner.width);
    let mut intro = sections([
        before_and_after(&proposal.effect, width),
        prose(&proposal.fit.remarks().join("\n"), PLAIN, width),
    ]);
    intro.push(Line::default());
    let intro_height = Constraint::Max(intro.len() as u16);
    let [intro_area, table_area] =
        Layout::vertical([intro_height, Constraint::Min(3)]).areas(inner);
    frame.render_widget(Paragraph::new(intro), intro_area);
    frame.render_widget(Paragraph::new(table(proposal, table_area)), table_area);
}

fn table(proposal: &FitProposal, area: Rect) -> Lines {
    if proposal.ticked.is_empty() {
        return Lines::new();
    }
    let table = Table::new(COLUMNS, area.width.into());
    let height = usize::from(area.height).saturating_sub(1);
    let mut lines = vec![table.header()];
    for index in proposal.cursor.window(height, proposal.ticked.len()) {
        let mut row = table.row(" ", cells(proposal, index));
        if index == proposal.cursor.index {
            table.highlight(&mut row);
        }
        lines.push(row);
    }
    lines
}

fn cells(proposal: &FitProposal, index: usize) -> Vec<Cell> {
    let (tick, style) = if proposal.ticked[index] {
        ("[x]", PLAIN)
    } else {
        ("[ ]", DIM)
    };
    let mut cells = vec![Cell::new(tick, style)];
    if let Some(line) = proposal.fit.lines.get(index) {
        cells.push(Cell::new(&line.card.title, style));
        cells.push(Cell::new(line.choice.label(), style));
        cells.push(Cell::new(thousands(line.frees), style));
    } else if let Some(raise) = &proposal.fit.raise {
        cells.push(Cell::new(FRACTION, style));
        cells.push(Cell::new(raise.fraction.to_string(), style));
    }
    cells
}
