//! A picture of the screen, for the README.

use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};
use std::fmt::Write;

const CELL_WIDTH: usize = 9;
const CELL_HEIGHT: usize = 19;
const BASELINE: usize = 14;
const INK: &str = "#d4d7dd";
const PAPER: &str = "#1b1d23";

pub fn render(buffer: &Buffer) -> String {
    let columns = usize::from(buffer.area.width);
    let width = columns * CELL_WIDTH + 20;
    let height = usize::from(buffer.area.height) * CELL_HEIGHT + 20;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"-10 -10 {width} {height}\" font-size=\"15\" \
         font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\">\n\
         <rect x=\"-10\" y=\"-10\" width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"{PAPER}\"/>\n"
    );
    for (row, cells) in buffer.content.chunks(columns).enumerate() {
        let mut x = 0;
        // Each word is placed by itself, so that no font can shift a column.
        for word in cells.chunk_by(is_same_word) {
            write_word(&mut svg, word, x, row * CELL_HEIGHT);
            x += word.len() * CELL_WIDTH;
        }
    }
    svg + "</svg>\n"
}

fn is_same_word(a: &Cell, b: &Cell) -> bool {
    a.style() == b.style() && (a.symbol() == " ") == (b.symbol() == " ")
}

fn write_word(svg: &mut String, word: &[Cell], x: usize, y: usize) {
    let length = word.len() * CELL_WIDTH;
    let modifier = word[0].modifier;
    let mut ink = colour(&word[0]);
    if modifier.contains(Modifier::REVERSED) {
        let width = length + 1;
        writeln!(
            svg,
            "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{CELL_HEIGHT}\" fill=\"{INK}\"/>"
        )
        .unwrap();
        ink = PAPER;
    }
    let text: String = word.iter().map(Cell::symbol).collect();
    if text.trim().is_empty() {
        return;
    }
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    let weight = if modifier.contains(Modifier::BOLD) {
        " font-weight=\"bold\""
    } else {
        ""
    };
    let y = y + BASELINE;
    writeln!(
        svg,
        "<text x=\"{x}\" y=\"{y}\" textLength=\"{length}\" fill=\"{ink}\"{weight}>{text}</text>"
    )
    .unwrap();
}

fn colour(cell: &Cell) -> &'static str {
    match cell.fg {
        Color::Cyan => "#5fc4d4",
        Color::Green => "#98c379",
        Color::Yellow => "#e5c07b",
        Color::Red => "#e7787f",
        _ if cell.modifier.contains(Modifier::DIM) => "#7d8492",
        _ => INK,
    }
}
