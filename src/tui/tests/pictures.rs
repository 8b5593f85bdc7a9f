use super::*;
use ratatui::style::{Color, Modifier};
use std::fmt::Write;

fn demo(width: u16, height: u16) -> Journey {
    let mut journey = Journey::demo().sized(width, height);
    journey.checked();
    journey
}

#[test]
fn the_demo_looks_as_it_should() {
    for (width, height) in [(120, 34), (80, 24)] {
        let mut journey = demo(width, height);
        let mut pictures = journey.text();
        for (keys, awaited) in [
            ("enter", ""),
            ("esc r enter", ""),
            ("esc n f", ""),
            ("esc ?", ""),
            ("esc 2", ""),
            ("3", ""),
            ("4", "log-digest"),
            ("1 a 5", ""),
        ] {
            pictures += &format!(
                "\n>>> {keys}\n{}",
                journey.press(keys).sees(awaited).checked().text()
            );
        }
        insta::assert_snapshot!(format!("demo-{width}x{height}"), pictures);
    }
}

#[test]
fn the_picture_in_the_readme_is_of_the_real_screen() {
    super::manual::assert_current("docs/screen.svg", &svg(&demo(120, 34).buffer()));
}

fn svg(buffer: &Buffer) -> String {
    const CELL: (usize, usize) = (9, 19);
    const INK: &str = "#d4d7dd";
    const PAPER: &str = "#1b1d23";
    let (columns, rows) = (
        usize::from(buffer.area.width),
        usize::from(buffer.area.height),
    );
    let (width, height) = (columns * CELL.0 + 20, rows * CELL.1 + 20);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"-10 -10 {width} {height}\" font-size=\"15\" \
         font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\">\n\
         <rect x=\"-10\" y=\"-10\" width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"{PAPER}\"/>\n"
    );
    for (row, cells) in buffer.content.chunks(columns).enumerate() {
        let mut column = 0;
        // Each word is placed by itself, so that no font can shift a column.
        for run in cells
            .chunk_by(|a, b| a.style() == b.style() && (a.symbol() == " ") == (b.symbol() == " "))
        {
            let (x, y, length, style) = (
                column * CELL.0,
                row * CELL.1,
                run.len() * CELL.0,
                run[0].modifier,
            );
            column += run.len();
            let mut ink = match run[0].fg {
                Color::Cyan => "#5fc4d4",
                Color::Green => "#98c379",
                Color::Yellow => "#e5c07b",
                Color::Red => "#e7787f",
                _ if style.contains(Modifier::DIM) => "#7d8492",
                _ => INK,
            };
            if style.contains(Modifier::REVERSED) {
                writeln!(
                    svg,
                    "<rect x=\"{x}\" y=\"{y}\" width=\"{}\" height=\"{}\" fill=\"{INK}\"/>",
                    length + 1,
                    CELL.1
                )
                .unwrap();
                ink = PAPER;
            }
            let text = run
                .iter()
                .map(|cell| cell.symbol())
                .collect::<String>()
                .replace('&', "&amp;")
                .replace('<', "&lt;");
            if !text.trim().is_empty() {
                let weight = if style.contains(Modifier::BOLD) {
                    " font-weight=\"bold\""
                } else {
                    ""
                };
                writeln!(
                    svg,
                    "<text x=\"{x}\" y=\"{}\" textLength=\"{length}\" fill=\"{ink}\"{weight}>{text}</text>",
                    y + 14
                )
                .unwrap();
            }
        }
    }
    svg + "</svg>\n"
}
