//! The dialog that lists the projects in the history.

use super::boxes;
use crate::shelf::Shelf;
use crate::tui::draw::table::{Cell, Column, Table};
use crate::tui::draw::theme::Theme;
use crate::tui::overlay::projects::ProjectPicker;
use crate::words::thousands;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::widgets::Paragraph;

const COLUMNS: &[Column] = &[
    Column::new("Project", 16).priority(9).up_to(80),
    Column::new("Sessions", 9).priority(2).right(),
    Column::new("Last", 9).priority(3).apart(),
];

pub fn draw(
    picker: &ProjectPicker,
    shelf: &Shelf,
    theme: &Theme,
    frame: &mut Frame<'_>,
    area: Rect,
) {
    let count = picker.projects.len();
    let inner = boxes::dialog("Projects in the history", count + 1, theme, frame, area);
    let table = Table::new(COLUMNS, boxes::dialog_width(area));
    let current = shelf.setup().main_checkout();
    let height = usize::from(inner.height).saturating_sub(1);
    let mut lines = vec![table.header()];
    for index in picker.cursor.window(height, count) {
        let (folder, sessions, last) = &picker.projects[index];
        let mark = if *folder == current { "●" } else { " " };
        let cells = [
            Cell::plain(shelf.env().show(folder)),
            Cell::plain(thousands(*sessions)),
            Cell::plain(last.ago(shelf.now())),
        ];
        let mut row = table.row(mark, cells);
        if index == picker.cursor.index {
            table.highlight(&mut row);
        }
        lines.push(row);
    }
    frame.render_widget(Paragraph::new(lines), inner);
}
