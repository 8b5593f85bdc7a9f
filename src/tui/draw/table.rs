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

    /// `content` cut or padded to the column, after its gap.
    fn format(&self, content: Content) -> String {
        let mut text = match content {
            Content::Text(text) => text,
            Content::Name { lead, name, end } => {
                let room = self.width.saturating_sub(lead.width() + end.width());
                let name = words::inert(&name);
                let name = words::cell(&words::clip_name(&name, room), room);
                format!("{lead}{name}{end}")
            }
        };
        if self.is_right_aligned {
            text = format!("{text:>width$}", width = self.width);
        }
        " ".repeat(self.gap) + &words::cell(&text, self.width)
    }
}

pub struct Cell {
    content: Content,
    style: Style,
}

enum Content {
    /// Its end is cut if it is too long.
    Text(String),
    /// The name is cut as names are. What stands before it and at the column's end stays whole.
    Name {
        lead: &'static str,
        name: String,
        end: String,
    },
}

impl Cell {
    pub fn new(text: impl Into<String>, style: Style) -> Cell {
        Cell {
            content: Content::Text(text.into()),
            style,
        }
    }

    pub fn name(lead: &'static str, name: &str, style: Style) -> Cell {
        let content = Content::Name {
            lead,
            name: name.to_owned(),
            end: String::new(),
        };
        Cell { content, style }
    }

    /// Puts `text` at the far end of a name's column.
    pub fn ending_in(mut self, text: String) -> Cell {
        if let Content::Name { end, .. } = &mut self.content {
            *end = format!(" {text}");
        }
        self
    }

    fn name_width(&self) -> usize {
        match &self.content {
            Content::Text(_) => 0,
            Content::Name { lead, name, end } => lead.width() + name.width() + end.width(),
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
    pub fn new(columns: &[Column], width: usize) -> Table {
        Table::without(None, columns, width)
    }

    /// The column with the title `hidden` gets no room, and its cells are passed over.
    pub fn without(hidden: Option<&str>, columns: &[Column], width: usize) -> Table {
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
        self.row(" ", titles)
    }

    /// Takes a cell for every column, those that have dropped out too.
    pub fn row(&self, mark: &str, cells: impl IntoIterator<Item = Cell>) -> Line<'static> {
        let cells = Vec::from_iter(cells);
        let mut line = Line::from(span(mark, BOLD));
        for (slot, cell) in self.columns_for(&cells).into_iter().zip(cells) {
            if let Some(column) = slot {
                line.push_span(span(column.format(cell.content), cell.style));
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

    /// Makes a row the cursor's: one bar across the whole table.
    pub fn highlight(&self, row: &mut Line<'static>) {
        row.push_span(" ".repeat(self.width.saturating_sub(row.width())));
        for span in &mut row.spans {
            span.style = CURSOR;
        }
    }
}
