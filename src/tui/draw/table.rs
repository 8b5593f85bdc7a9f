//! Columns that drop out as the room shrinks.

use super::text::{BOLD, CURSOR, DIM, PLAIN, span};
use crate::words;
use ratatui::style::Style;
use ratatui::text::Line;
use unicode_width::UnicodeWidthStr;

/// The room for the mark at the start of each row.
const MARK_WIDTH: usize = 1;

#[derive(Clone, Copy)]
pub struct Column {
    title: &'static str,
    width: usize,
    /// It takes spare room up to this width.
    max_width: usize,
    is_right_aligned: bool,
    /// The spaces before it.
    gap: usize,
    /// When there is too little room, the column with the lowest goes first.
    priority: u8,
    /// Whether a row whose name is too long gives this column's room to the name.
    yields_to_name: bool,
}

impl Column {
    pub const fn new(title: &'static str, width: usize) -> Column {
        Column {
            title,
            width,
            max_width: width,
            is_right_aligned: false,
            gap: 1,
            priority: 0,
            yields_to_name: false,
        }
    }

    pub const fn priority(self, priority: u8) -> Column {
        Column { priority, ..self }
    }

    pub const fn right(self) -> Column {
        Column {
            is_right_aligned: true,
            ..self
        }
    }

    pub const fn apart(self) -> Column {
        Column { gap: 2, ..self }
    }

    pub const fn yields_to_name(self) -> Column {
        Column {
            yields_to_name: true,
            ..self
        }
    }

    pub const fn up_to(self, max_width: usize) -> Column {
        Column { max_width, ..self }
    }

    /// The cell's text cut or padded to the column, after its gap.
    fn format(&self, cell: Cell) -> String {
        let mut text = cell.text;
        if let Some((lead, end)) = cell.around_name {
            let room = self.width.saturating_sub(lead.width() + end.width());
            let name = words::cell(&words::clip_name(&words::inert(&text), room), room);
            text = format!("{lead}{name}{end}");
        }
        if self.is_right_aligned {
            text = format!("{text:>width$}", width = self.width);
        }
        " ".repeat(self.gap) + &words::cell(&text, self.width)
    }
}

#[derive(Clone)]
pub struct Cell {
    text: String,
    style: Style,
    /// Set for a name, which is cut as names are and not at its end. This is what stands before it
    /// and at the column's far end, and stays whole.
    around_name: Option<(&'static str, String)>,
}

impl Cell {
    pub fn new(text: impl Into<String>, style: Style) -> Cell {
        Cell {
            text: text.into(),
            style,
            around_name: None,
        }
    }

    pub fn name(lead: &'static str, name: &str, end: &str, style: Style) -> Cell {
        Cell {
            around_name: Some((lead, end.to_owned())),
            ..Cell::new(name, style)
        }
    }

    fn name_width(&self) -> usize {
        match &self.around_name {
            Some((lead, end)) => lead.width() + self.text.width() + end.width(),
            None => 0,
        }
    }

    pub fn plain(text: impl Into<String>) -> Cell {
        Cell::new(text, PLAIN)
    }

    pub fn dim(text: impl Into<String>) -> Cell {
        Cell::new(text, DIM)
    }

    pub fn empty() -> Cell {
        Cell::plain("")
    }
}

/// A table laid out for one width.
pub struct Table {
    /// A column that has dropped out is `None`, so that the others still line up with their cells.
    columns: Vec<Option<Column>>,
    width: usize,
}

impl Table {
    /// The column with the title `hidden` gets no room, and its cells are passed over.
    pub fn new(columns: &[Column], hidden: Option<&str>, width: usize) -> Table {
        let shown = |column: &Column| (Some(column.title) != hidden).then_some(*column);
        let mut table = Table {
            columns: columns.iter().map(shown).collect(),
            width,
        };
        while table.needed_width() > width && table.shown_columns().count() > 1 {
            table.drop_column();
        }
        // What is still too wide is the last column left, which is then cut.
        let excess = table.needed_width().saturating_sub(width);
        let mut spare = width.saturating_sub(table.needed_width());
        for column in table.columns.iter_mut().flatten() {
            let growth = spare.min(column.max_width - column.width);
            column.width = (column.width + growth).saturating_sub(excess);
            spare -= growth;
        }
        table
    }

    fn shown_columns(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().flatten()
    }

    fn needed_width(&self) -> usize {
        let columns: usize = self
            .shown_columns()
            .map(|column| column.gap + column.width)
            .sum();
        MARK_WIDTH + columns
    }

    fn drop_column(&mut self) {
        let shown = self.columns.iter_mut().filter(|slot| slot.is_some());
        if let Some(slot) = shown.min_by_key(|slot| slot.map(|column| column.priority)) {
            *slot = None;
        }
    }

    pub fn header(&self) -> Line<'static> {
        let titles = self.columns.iter().map(|slot| match slot {
            Some(column) => Cell::dim(column.title),
            None => Cell::empty(),
        });
        self.row(" ", titles.collect(), false)
    }

    /// Takes a cell for every column, those that have dropped out too. The cursor's row is one bar
    /// across the whole table.
    pub fn row(&self, mark: &str, cells: Vec<Cell>, has_cursor: bool) -> Line<'static> {
        let mut line = Line::from(span(mark, BOLD));
        for (slot, cell) in self.columns_for(&cells).into_iter().zip(cells) {
            if let Some(column) = slot {
                let style = cell.style;
                line.push_span(span(column.format(cell), style));
            }
        }
        if has_cursor {
            line.push_span(" ".repeat(self.width.saturating_sub(line.width())));
            for span in &mut line.spans {
                span.style = CURSOR;
            }
        }
        line
    }

    /// The columns of one row. A name, if there is one, is in the first.
    fn columns_for(&self, cells: &[Cell]) -> Vec<Option<Column>> {
        let mut columns = self.columns.clone();
        let [Some(name_column), others @ ..] = &mut columns[..] else {
            return columns;
        };
        let name_width = cells.first().map_or(0, Cell::name_width);
        for slot in others {
            if name_width > name_column.width
                && let Some(column) = slot.take_if(|column| column.yields_to_name)
            {
                name_column.width += column.gap + column.width;
            }
        }
        columns
    }
}
