//! The box with a tab's list in it. What differs from tab to tab is in its `ListView`.

mod archive;
mod catalog;
mod history;
mod problems;
mod shelf;

use crate::tui::action::Tab;
use crate::tui::draw::table::{Cell, Column, Table};
use crate::tui::draw::text::{self, BOLD, DIM, KEY, Lines, PLAIN, Spans, clipped, prose, span};
use crate::tui::list::List;
use crate::tui::screen::Screen;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::widgets::Paragraph;

/// A header and two rows. Advice gives way to them.
const MIN_TABLE_HEIGHT: u16 = 3;

/// Around the advice, inside the border.
const ADVICE_MARGIN: Margin = Margin::new(2, 1);

/// How one tab looks.
struct ListView {
    columns: &'static [Column],
    /// One cell for each column, of the tab's item at an index.
    cells: fn(&Screen, usize) -> Vec<Cell>,
    /// The title of a column that would say nothing just now.
    idle_column: Option<&'static str>,
    /// The start of the title, such as "12 findings".
    heading: String,
    /// Further parts of the title.
    remarks: Spans,
    /// What goes on the lower border.
    caption: Spans,
    /// What to say above the list, where there is little or nothing in it.
    advice: Lines,
}

impl ListView {
    fn new(columns: &'static [Column], cells: fn(&Screen, usize) -> Vec<Cell>) -> ListView {
        ListView {
            columns,
            cells,
            idle_column: None,
            heading: String::new(),
            remarks: Spans::new(),
            caption: Spans::new(),
            advice: Lines::new(),
        }
    }
}

/// Draws the current tab's list, and returns where its rows went.
pub fn draw(screen: &Screen, frame: &mut Frame<'_>, area: Rect) -> Rect {
    let list = screen.tabs.list();
    let inner = area.inner(Margin::new(1, 1));
    let width = usize::from(inner.width.saturating_sub(2 * ADVICE_MARGIN.horizontal));
    let mut view = match screen.tabs.current {
        Tab::Shelf => shelf::view(screen, area, area.width < frame.area().width, width),
        Tab::Problems => problems::view(screen, width),
        Tab::Archive => archive::view(screen, width),
        Tab::Catalog => catalog::view(screen, width),
        Tab::History => history::view(screen, width),
    };
    if list.is_empty() && list.total() > 0 {
        let reason = list.filter().why_nothing_matches(list.shelf.as_deref());
        view.advice = prose(&reason, PLAIN, width);
    }

    let caption = clipped(view.caption, usize::from(area.width).saturating_sub(2));
    let block = text::block(title(view.heading, view.remarks, list), DIM, area);
    frame.render_widget(block.title_bottom(caption), area);
    let table_area = draw_advice(view.advice, list, frame, inner);
    if list.is_empty() {
        return Rect::default();
    }

    let [header_area, rows_area] =
        Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(table_area);
    let table = Table::new(view.columns, view.idle_column, inner.width.into());
    let mut rows = Lines::new();
    for line in list.cursor.window(rows_area.height.into(), list.len()) {
        let Some(entry) = list.get(line) else {
            break;
        };
        let is_selected = line == list.cursor.index;
        let mark = if screen.tabs.is_marked(entry) {
            "●"
        } else if is_selected {
            ">"
        } else {
            " "
        };
        let cells = (view.cells)(screen, entry.index);
        rows.push(table.row(mark, cells, is_selected && !screen.detail.has_focus));
    }
    frame.render_widget(table.header(), header_area);
    frame.render_widget(Paragraph::new(rows), rows_area);
    rows_area
}

fn title(mut heading: String, remarks: Spans, list: &List) -> Spans {
    let query = list.query.value();

    let mut parts = Spans::new();
    if !query.is_empty() {
        heading = format!("{} of {heading}", list.len());
        parts.push(span(format!("/{query}"), KEY));
    }
    if list.has_marks() {
        parts.push(span(format!("{} marked", list.marks.len()), KEY));
    }
    parts.extend(remarks);

    let mut title = vec![span(heading, BOLD)];
    for part in parts {
        title.push(span(" · ", DIM));
        title.push(part);
    }
    title
}

/// Draws the advice, if there is any, and returns the room that is left.
fn draw_advice(advice: Lines, list: &List, frame: &mut Frame<'_>, area: Rect) -> Rect {
    if advice.is_empty() {
        return area;
    }
    let height = advice.len() as u16 + 2 * ADVICE_MARGIN.vertical;
    if !list.is_empty() && area.height < height + MIN_TABLE_HEIGHT {
        return area;
    }
    let [advice_area, rest] =
        Layout::vertical([Constraint::Length(height), Constraint::Fill(1)]).areas(area);
    frame.render_widget(Paragraph::new(advice), advice_area.inner(ADVICE_MARGIN));
    rest
}
