//! A recording of the screen, for the README: an SVG that shows one frame after another.

use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};
use std::fmt::Write;

const CELL_WIDTH: usize = 9;
const CELL_HEIGHT: usize = 19;
const BASELINE: usize = 14;
const INK: &str = "#d4d7dd";
const PAPER: &str = "#1b1d23";

pub struct Frame {
    pub screen: Buffer,
    /// Stands below the screen, and says which key led to it.
    pub caption: &'static str,
    pub seconds: usize,
}

/// A viewer that plays no animation shows the first frame.
pub fn render(frames: &[Frame]) -> String {
    let area = frames[0].screen.area;
    let width = usize::from(area.width) * CELL_WIDTH + 20;
    let caption_baseline = (usize::from(area.height) + 1) * CELL_HEIGHT + BASELINE;
    let height = caption_baseline + 30;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"-10 -10 {width} {height}\" font-size=\"15\" \
         font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\">\n\
         <rect x=\"-10\" y=\"-10\" width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"{PAPER}\"/>\n"
    );
    let total: usize = frames.iter().map(|frame| frame.seconds).sum();
    let mut start = 0;
    for frame in frames {
        let end = start + frame.seconds;
        let at_rest = if start == 0 { "visible" } else { "hidden" };
        let [from, to] = [start, end].map(|second| second as f64 / total as f64);
        writeln!(
            svg,
            "<g visibility=\"{at_rest}\">\n\
             <animate attributeName=\"visibility\" values=\"hidden;visible;hidden\" \
             keyTimes=\"0;{from:.3};{to:.3}\" dur=\"{total}s\" calcMode=\"discrete\" repeatCount=\"indefinite\"/>"
        )
        .unwrap();
        write_screen(&mut svg, &frame.screen);
        writeln!(
            svg,
            "<text x=\"{}\" y=\"{caption_baseline}\" text-anchor=\"middle\" font-size=\"17\" \
             font-weight=\"bold\" fill=\"{INK}\">{}</text>\n</g>",
            width / 2 - 10,
            frame.caption
        )
        .unwrap();
        start = end;
    }
    svg + "</svg>\n"
}

fn write_screen(svg: &mut String, screen: &Buffer) {
    let rows = screen.content.chunks(screen.area.width.into());
    for (row, cells) in rows.enumerate() {
        let mut x = 0;
        // Each word is placed by itself, so that no font can shift a column.
        for word in cells.chunk_by(is_same_word) {
            write_word(svg, word, x, row * CELL_HEIGHT);
            x += word.len() * CELL_WIDTH;
        }
    }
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
