//! The box with a tab's list in it. What differs from tab to tab comes from its `ListView`.

use super::table::{Cell, Column, Table};
use super::text::{self, BOLD, DIM, KEY, Lines, PLAIN, Spans, clipped, prose, span};
use crate::tui::list::{List, ListEntry};
use crate::tui::screen::Screen;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::widgets::{Padding, Paragraph};

/// A header and two rows. Advice gives way to them.
const MIN_TABLE_HEIGHT: u16 = 3;

/// How one tab looks.
pub trait ListView {
    fn columns(&self) -> &'static [Column];

    /// The title of a column that would say nothing just now.
    fn idle_column(&self) -> Option<&'static str> {
        None
    }

    /// One cell for each column, of the tab's item at `index`.
    fn cells(&self, index: usize) -> Vec<Cell>;

    fn is_marked(&self, list: &List, entry: &ListEntry) -> bool {
        list.is_marked(&entry.key)
    }

    /// The start of the title, such as "12 findings".
    fn heading(&self) -> String;

    /// Further parts of the title.
    fn remarks(&self) -> Spans {
        Spans::new()
    }

    /// What goes on the lower border.
    fn caption(&self, _width: usize) -> Spans {
        Spans::new()
    }

    /// What to say above the list, where there is little or nothing in it.
    fn advice(&self, width: usize) -> Lines;
}

/// Draws the current tab's list, and returns where its rows went.
pub fn draw(view: &dyn ListView, screen: &Screen, frame: &mut Frame<'_>, area: Rect) -> Rect {
    let list = screen.tabs.list();
    let width = usize::from(area.width);
    let caption = view.caption(width.saturating_sub(text::MARGINS));
    let block = text::block(title(view, list), DIM, area)
        .padding(Padding::ZERO)
        .title_bottom(clipped(caption, width.saturating_sub(2)));
    let inner = block.inner(area);
    frame.render_widget(block, area);

    let table_area = draw_advice(view, list, frame, inner);
    if list.is_empty() {
        return Rect::default();
    }
    let [header_area, rows_area] =
        Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(table_area);
    let table = Table::without(view.idle_column(), view.columns(), inner.width.into());
    let mut rows = Lines::new();
    for line in list.cursor.window(rows_area.height.into(), list.len()) {
        let Some(entry) = list.get(line) else {
            break;
        };
        let is_selected = line == list.cursor.index;
        let mark = if view.is_marked(list, entry) {
            "●"
        } else if is_selected {
            ">"
        } else {
            " "
        };
        let mut row = table.row(mark, view.cells(entry.index));
        if is_selected && !screen.detail.has_focus {
            table.highlight(&mut row);
        }
        rows.push(row);
    }
    frame.render_widget(table.header(), header_area);
    frame.render_widget(Paragraph::new(rows), rows_area);
    rows_area
}

fn title(view: &dyn ListView, list: &List) -> Spans {
    let query = list.query.value();
    let mut heading = view.heading();
    let mut parts = Spans::new();
    if !query.is_empty() {
        heading = format!("{} of {heading}", list.len());
        parts.push(span(format!("/{query}"), KEY));
    }
    if list.has_marks() {
        parts.push(span(format!("{} marked", list.mark_count()), KEY));
    }
    parts.extend(view.remarks());

    let mut title = vec![span(heading, BOLD)];
    for part in parts {
        title.push(span(" · ", DIM));
        title.push(part);
    }
    title
}

/// Draws the advice, if there is any, and returns the room that is left.
fn draw_advice(view: &dyn ListView, list: &List, frame: &mut Frame<'_>, area: Rect) -> Rect {
    let margin = Margin::new(2, 1);
    let width = usize::from(area.width.saturating_sub(2 * margin.horizontal));
    let advice = if list.is_empty() && list.total() > 0 {
        let reason = list.filter().why_nothing_matches(list.shelf.as_deref());
        prose(&reason, PLAIN, width)
    } else {
        view.advice(width)
    };
    if advice.is_empty() {
        return area;
    }
    let height = advice.len() as u16 + 2 * margin.vertical;
    if !list.is_empty() && area.height < height + MIN_TABLE_HEIGHT {
        return area;
    }
    let [advice_area, rest] =
        Layout::vertical([Constraint::Length(height), Constraint::Fill(1)]).areas(area);
    frame.render_widget(Paragraph::new(advice), advice_area.inner(margin));
    rest
}
