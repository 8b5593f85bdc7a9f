//! Where things were last drawn. Drawing fills it in, and the mouse is matched against it.

use super::action::Action;
use ratatui::layout::{Position, Rect};

#[derive(Default)]
pub struct Areas {
    /// The list's rows, without its heading.
    pub rows: Rect,
    /// Empty while the terminal is too narrow to show the pane beside the list.
    pub detail: Rect,
    buttons: Vec<(Rect, Action)>,
}

impl Areas {
    pub fn add_button(&mut self, area: Rect, action: Action) {
        self.buttons.push((area, action));
    }

    pub fn button_at(&self, position: Position) -> Option<Action> {
        let (_, action) = self
            .buttons
            .iter()
            .find(|(area, _)| area.contains(position))?;
        Some(*action)
    }
}
