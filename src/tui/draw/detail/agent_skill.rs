//! The detail pane of a skill as another agent has it.

use super::pane::Pane;
use crate::shelf::agent::{AgentRow, AgentShelf};
use crate::tui::draw::text::{Lines, facts, prose, sections};
use crate::tui::draw::theme::{BOLD, DIM, PLAIN};

pub fn lines(pane: &Pane<'_>, shelf: &AgentShelf, row: &AgentRow) -> Lines {
    let description = prose(
        row.skill.description().unwrap_or_default(),
        PLAIN,
        pane.width,
    );
    let mut entry = Lines::new();
    if let Some(text) = &row.skill.text {
        entry = prose("What the model is sent", BOLD, pane.width);
        entry.extend(prose(text, DIM, pane.width));
    }
    sections([
        pane.shortened(description),
        facts(shelf.facts(row), pane.width),
        entry,
    ])
}
