//! The clean-up plan: its effect in the title, its lines, and below them more on the selected one.

use super::card;
use crate::agent::claude::settings::FRACTION;
use crate::features::plan::Batch;
use crate::features::review::wording::NOTHING_TO_REVIEW;
use crate::tui::draw::overlay;
use crate::tui::draw::text::{BAD, BOLD, CURSOR, DIM, Lines, PLAIN, prose, sections};
use crate::tui::overlay::cleanup::{CleanupSheet, SheetRow};
use crate::words::{capital, cell, tokens};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
use std::ops::Range;
use unicode_width::UnicodeWidthStr;

/// The arrow that shows whether a line is open, the tick, and a space after each.
const LEAD_WIDTH: usize = 6;
const SIZE_WIDTH: usize = 7;
const MAX_TITLE_WIDTH: usize = 20;
/// The lines below the list keep their place as the cursor moves.
const FOOT_HEIGHT: usize = 5;

/// The cells of one row.
struct Cells {
    lead: String,
    title: String,
    text: String,
    size: String,
    is_ticked: bool,
}

pub fn draw(sheet: &CleanupSheet, frame: &mut Frame<'_>, area: Rect) {
    if sheet.shows_card
        && let Some(SheetRow::Item { line, item }) = sheet.selected()
    {
        return card::draw(sheet, sheet.item(line, item), &headline(sheet), frame, area);
    }
    let title = match sheet.cleanup.batch {
        Batch::Review => "Review",
        Batch::Fit => "Fit",
    };
    let inner = overlay::sheet(title, &headline(sheet), frame, area);
    let width = usize::from(inner.width);
    let Some(selected) = sheet.selected() else {
        let text = if sheet.remarks.is_empty() {
            NOTHING_TO_REVIEW.to_owned()
        } else {
            sheet.remarks.join("\n")
        };
        frame.render_widget(Paragraph::new(prose(&text, PLAIN, width)), inner);
        return;
    };

    let foot = foot(sheet, selected, width);
    // On a short screen, seeing every line counts for more.
    let spare = usize::from(inner.height).saturating_sub(sheet.entries().len() + 1);
    let foot_height = foot.len().max(FOOT_HEIGHT.min(spare)) as u16;
    let foot_height = foot_height.min(inner.height / 2);
    let [list_area, foot_area] =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(foot_height)])
            .spacing(1)
            .areas(inner);
    let entries = sheet.entries();
    let shown = sheet.cursor.window(list_area.height.into(), entries.len());
    let mut lines = rows(sheet, &entries, shown.clone(), width);
    if shown.end < entries.len() {
        let more = entries.len() - shown.end;
        lines.push(Line::styled(format!("↓ {more} more"), DIM));
    }
    // That last line takes the gap above the foot.
    let list_area = Rect {
        height: list_area.height + 1,
        ..list_area
    };
    frame.render_widget(Paragraph::new(lines), list_area.intersection(inner));
    frame.render_widget(Paragraph::new(foot), foot_area);
}

fn headline(sheet: &CleanupSheet) -> String {
    match &sheet.effect {
        Some(Ok(effect)) => sheet.cleanup.headline(effect),
        Some(Err(_)) => "this cannot be applied".to_owned(),
        None => format!("{} → …", tokens(sheet.shelf.listing.session_tokens())),
    }
}

fn rows(sheet: &CleanupSheet, entries: &[SheetRow], shown: Range<usize>, width: usize) -> Lines {
    let titles = sheet.cleanup.lines.iter().map(|line| line.title().width());
    let title_width = titles.max().unwrap_or(0).min(MAX_TITLE_WIDTH);
    let room = width.saturating_sub(LEAD_WIDTH + SIZE_WIDTH);

    let mut lines = Lines::new();
    for index in shown {
        let cells = cells(sheet, entries[index]);
        let (title_room, title_style) = match entries[index] {
            SheetRow::Line(_) => (title_width + 2, BOLD),
            SheetRow::Item { .. } | SheetRow::Raise => (room * 3 / 5, PLAIN),
        };
        let title_room = title_room.min(room);
        let style = if cells.is_ticked { PLAIN } else { DIM };
        let mut line = Line::from(vec![
            Span::styled(cell(&cells.lead, LEAD_WIDTH), style),
            Span::styled(
                cell(&cells.title, title_room.saturating_sub(1)) + " ",
                style.patch(title_style),
            ),
            Span::styled(cell(&cells.text, room - title_room), style),
            Span::styled(format!("{:>SIZE_WIDTH$}", cells.size), style),
        ]);
        if index == sheet.cursor.index {
            for span in &mut line.spans {
                span.style = CURSOR;
            }
        }
        lines.push(line);
    }
    lines
}

fn cells(sheet: &CleanupSheet, entry: SheetRow) -> Cells {
    match entry {
        SheetRow::Line(index) => {
            let line = &sheet.cleanup.lines[index];
            let arrow = if sheet.is_open(index) { "▾" } else { "▸" };
            Cells {
                lead: format!("{arrow} {}", line.tick()),
                title: line.title(),
                text: line.text(&sheet.shelf),
                size: line.size(&sheet.shelf),
                is_ticked: line.is_ticked(),
            }
        }
        SheetRow::Item { line, item } => {
            let item = sheet.item(line, item);
            Cells {
                lead: String::new(),
                title: format!("{} {}", item.tick(), item.card.title),
                text: item.label().to_owned(),
                size: item.size(&sheet.shelf),
                is_ticked: item.choice.is_some(),
            }
        }
        SheetRow::Raise => {
            let is_ticked = sheet.cleanup.raises_budget;
            let fraction = sheet.cleanup.raise.map(|raise| raise.fraction.to_string());
            Cells {
                lead: if is_ticked { "  [x]" } else { "  [ ]" }.to_owned(),
                title: format!("Raise {FRACTION}"),
                text: format!("to {}", fraction.unwrap_or_default()),
                size: String::new(),
                is_ticked,
            }
        }
    }
}

fn foot(sheet: &CleanupSheet, selected: SheetRow, width: usize) -> Lines {
    if let Some(Err(refusal)) = &sheet.effect {
        return prose(&capital(refusal), BAD, width);
    }
    let about = match selected {
        SheetRow::Item { line, item } => {
            let item = sheet.item(line, item);
            let why = prose(&item.card.why(&sheet.shelf), PLAIN, width);
            return sections([why, card::buttons(item.choices(), item.choice, width)]);
        }
        SheetRow::Line(index) => sheet.cleanup.lines[index].explanation(&sheet.shelf),
        SheetRow::Raise => Vec::new(),
    };
    let mut lines = prose(&about.join("\n"), PLAIN, width);
    if !sheet.remarks.is_empty() {
        lines.extend(prose(&sheet.remarks.join(" "), DIM, width));
    }
    lines
}
