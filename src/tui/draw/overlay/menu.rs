//! The dialog that lists the actions, each with its key. What is typed shows in the footer.

use super::boxes;
use crate::tui::draw::table::{Cell, Column, Table};
use crate::tui::draw::text::span;
use crate::tui::draw::theme::{DIM, Theme};
use crate::tui::overlay::menu::Menu;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::widgets::Paragraph;

const COLUMNS: &[Column] = &[
    Column::new("Action", 20).priority(9).up_to(80),
    Column::new("Key", 5).right(),
];

pub fn draw(menu: &Menu, theme: &Theme, frame: &mut Frame<'_>, area: Rect) {
    let matches = menu.matches();
    let count = matches.len();
    let title = format!("Actions ({count})");
    let inner = boxes::dialog(&title, count.max(1), theme, frame, area);
    if matches.is_empty() {
        let text = "No such action here. Another row or tab may have it.";
        frame.render_widget(span(text, DIM), inner);
        return;
    }
    let table = Table::new(COLUMNS, boxes::dialog_width(area));
    let mut lines = Vec::new();
    for index in menu.cursor.window(inner.height.into(), count) {
        let binding = matches[index];
        let cells = [
            Cell::plain(binding.help),
            Cell::new(binding.first_key(), theme.key()),
        ];
        let mut row = table.row(" ", cells);
        if index == menu.cursor.index {
            table.highlight(&mut row);
        }
        lines.push(row);
    }
    frame.render_widget(Paragraph::new(lines), inner);
}
