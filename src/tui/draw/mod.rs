//! Paints the screen's state. Nothing here reads the disk, and no state imports from here.

mod detail;
mod footer;
mod header;
mod markdown;
mod overlay;
mod table;
mod tabs;
pub mod text;

use super::screen::Screen;
use super::screen::state::Areas;
use crate::env::Env;
use crate::tui::overlay::Overlay;
use detail::BodyCache;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Color;
use ratatui::widgets::Paragraph;

/// Below this width the list and the detail pane are shown one at a time.
const WIDE: u16 = 110;
/// The most that the detail pane takes while the list has the keys.
const MAX_SIDE_PANE: u16 = 80;
/// Below this height the header is only the line of tabs.
const TALL: u16 = 12;

/// What drawing keeps from one frame to the next.
pub struct Painter {
    has_colours: bool,
    body: BodyCache,
}

impl Painter {
    pub fn new(env: &Env) -> Painter {
        Painter {
            has_colours: env.var("NO_COLOR").is_none(),
            body: BodyCache::default(),
        }
    }

    /// Draws a frame, and returns where the things that can be clicked went.
    pub fn draw(&mut self, screen: &Screen, frame: &mut Frame<'_>) -> Areas {
        let area = frame.area();
        let message = footer::message_lines(screen, area);
        let header_height = if area.height >= TALL {
            header::height(screen)
        } else {
            1
        };
        let [header_area, body, message_area, footer_area] = Layout::vertical([
            Constraint::Length(header_height),
            Constraint::Fill(1),
            Constraint::Length(message.len() as u16),
            Constraint::Length(1),
        ])
        .areas(area);

        let mut areas = Areas::default();
        header::draw(screen, frame, header_area, &mut areas);
        frame.render_widget(Paragraph::new(message), message_area);
        footer::draw(screen, frame, footer_area);
        if !matches!(screen.overlay, Some(Overlay::Cleanup(_))) {
            let pane = Constraint::Length(pane_width(screen, body));
            let [list_area, pane_area] =
                Layout::horizontal([Constraint::Fill(1), pane]).areas(body);
            areas.rows = tabs::draw(screen, frame, list_area);
            if !pane_area.is_empty() {
                areas.detail = pane_area;
                detail::draw(screen, &mut self.body, frame, &mut areas);
            }
        }
        overlay::draw(screen, frame, body);
        // Under `NO_COLOR`, crossterm would take bold and reverse from a coloured cell too.
        if !self.has_colours {
            frame.buffer_mut().set_style(area, Color::Reset);
        }
        areas
    }
}

fn pane_width(screen: &Screen, body: Rect) -> u16 {
    if screen.tabs.list().is_empty() {
        return 0;
    }
    let has_focus = screen.detail.has_focus;
    if body.width < WIDE {
        return if has_focus { body.width } else { 0 };
    }
    if has_focus {
        return body.width * 3 / 5;
    }
    // A third, or whatever the list does not need.
    (body.width / 3).max(body.width - WIDE).min(MAX_SIDE_PANE)
}
