//! Paints the state. Nothing here reads the disk.

mod cards;
mod detail;
mod dialogs;
mod frame;
mod markdown;
mod pages;
mod rows;
mod table;
mod text;

pub use pages::BodyCache;
pub use text::Theme;

use super::keys::Action;
use super::overlay::Overlay;
use super::screen::Screen;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};

/// Below this width the detail pane gives way to the list.
const WIDE: u16 = 110;

/// Where things were last drawn, for the mouse.
#[derive(Default)]
pub struct Areas {
    pub rows: Rect,
    pub detail: Rect,
    pub buttons: Vec<(Rect, Action)>,
}

pub fn screen(screen: &mut Screen, frame: &mut Frame<'_>) {
    screen.areas = Areas::default();
    let area = frame.area();
    let message = frame::message(screen, area);
    let header = if area.height >= 12 { 3 } else { 1 };
    let heights = [
        Constraint::Length(header),
        Constraint::Fill(1),
        Constraint::Length(message.len() as u16),
        Constraint::Length(1),
    ];
    let [top, body, said, bottom] = Layout::vertical(heights).areas(area);
    frame::header(screen, frame, top);
    frame.render_widget(ratatui::widgets::Paragraph::new(message), said);
    frame::footer(screen, frame, bottom);
    match &mut screen.overlay {
        Some(Overlay::Deck(deck)) => return cards::deck(deck, &screen.theme, frame, body),
        Some(Overlay::Fit(fitting)) => return cards::fit(fitting, &screen.theme, frame, body),
        _ => {}
    }
    let pane = match (area.width >= WIDE, screen.in_detail) {
        _ if screen.list().items.is_empty() => 0,
        (true, true) => area.width * 3 / 5,
        (true, false) => (area.width / 3).max(area.width.saturating_sub(110)).min(80),
        (false, true) => area.width,
        (false, false) => 0,
    };
    let [list, pane] =
        Layout::horizontal([Constraint::Fill(1), Constraint::Length(pane)]).areas(body);
    rows::list(screen, frame, list);
    if !pane.is_empty() {
        detail::pane(screen, frame, pane);
    }
    dialogs::overlay(screen, frame, body);
}
