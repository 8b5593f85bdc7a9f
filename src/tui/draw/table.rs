//! Columns that drop out as the room shrinks.

use super::text::{CURSOR, DIM, span};
use crate::words::cell;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

#[derive(Clone, Copy)]
pub struct Column {
    title: &'static str,
    width: usize,
    /// It takes the spare room up to this width.
    most: usize,
    right: bool,
    /// The spaces before it.
    gap: usize,
    /// The lowest goes first.
    worth: u8,
}

pub const fn column(title: &'static str, width: usize, worth: u8) -> Column {
    Column {
        title,
        width,
        most: width,
        right: false,
        gap: 1,
        worth,
    }
}

impl Column {
    pub const fn right(self) -> Column {
        Column {
            right: true,
            ..self
        }
    }

    pub const fn apart(self) -> Column {
        Column { gap: 2, ..self }
    }

    pub const fn up_to(self, most: usize) -> Column {
        Column { most, ..self }
    }
}

pub type Cell = (String, Style);

/// A table laid out for one width. A column that has dropped out is `None`.
pub struct Table {
    columns: Vec<Option<Column>>,
    width: usize,
}

impl Table {
    pub fn new(columns: &[Column], width: usize) -> Table {
        let mut columns: Vec<Option<Column>> = columns.iter().copied().map(Some).collect();
        // The mark takes one cell.
        let needed = |columns: &[Option<Column>]| {
            columns
                .iter()
                .flatten()
                .map(|column| column.width + column.gap)
                .sum::<usize>()
                + 1
        };
        while needed(&columns) > width && columns.iter().flatten().count() > 1 {
            columns
                .iter_mut()
                .filter(|column| column.is_some())
                .min_by_key(|column| column.map(|column| column.worth))
                .map(Option::take);
        }
        let mut spare = width as isize - needed(&columns) as isize;
        for column in columns.iter_mut().flatten() {
            let share = spare.min((column.most - column.width) as isize);
            (column.width, spare) = (column.width.saturating_add_signed(share), spare - share);
        }
        Table { columns, width }
    }

    pub fn header(&self) -> Line<'static> {
        self.row(
            " ",
            self.columns
                .iter()
                .map(|column| (column.map_or("", |column| column.title).to_owned(), DIM))
                .collect(),
            false,
        )
    }

    pub fn row(&self, mark: &str, cells: Vec<Cell>, selected: bool) -> Line<'static> {
        let one = |(column, (text, style)): (&Option<Column>, Cell)| {
            let column = column.as_ref()?;
            let text = if column.right {
                format!("{text:>0$}", column.width)
            } else {
                text
            };
            Some(span(
                " ".repeat(column.gap) + &cell(&text, column.width),
                style,
            ))
        };
        let mut line: Line<'static> = [span(mark, super::text::BOLD)]
            .into_iter()
            .chain(self.columns.iter().zip(cells).filter_map(one))
            .collect();
        if selected {
            line.push_span(Span::raw(
                " ".repeat(self.width.saturating_sub(line.width())),
            ));
            line.spans.iter_mut().for_each(|span| span.style = CURSOR);
        }
        line
    }
}
