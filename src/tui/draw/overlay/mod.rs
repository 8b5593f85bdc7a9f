//! What lies over the tabs: a dialog in the middle of the list, or a sheet in place of it.

mod boxes;
mod card;
mod cleanup;
mod help;
mod info;
mod menu;
mod projects;
mod question;
mod why;

use super::theme::Theme;
use crate::tui::overlay::Overlay;
use crate::tui::screen::Screen;
use ratatui::Frame;
use ratatui::layout::Rect;

pub fn hides_tabs(overlay: &Overlay) -> bool {
    matches!(overlay, Overlay::Cleanup(_))
}

pub fn draw(screen: &Screen, theme: &Theme, frame: &mut Frame<'_>, area: Rect) {
    let Some(overlay) = &screen.overlay else {
        return;
    };
    let loaded = &screen.loaded;
    match overlay {
        Overlay::Question(question) => question::draw(question, theme, frame, area),
        Overlay::Help(reader) => help::draw(reader, screen, theme, frame, area),
        Overlay::Why(why) => why::draw(why, &loaded.shelf, theme, frame, area),
        Overlay::Info(reader) => info::draw(reader, loaded, theme, frame, area),
        Overlay::Projects(picker) => projects::draw(picker, &loaded.shelf, theme, frame, area),
        Overlay::Cleanup(sheet) => cleanup::draw(sheet, theme, frame, area),
        Overlay::Menu(menu) => menu::draw(menu, theme, frame, area),
        // Its field is in the footer.
        Overlay::Prompt(_) => {}
    }
}
