//! The Agents page: which of the other agents on this machine have the skill.

use super::pane::Pane;
use crate::tui::draw::text::{Lines, prose, sections, span, wrap};
use crate::tui::draw::theme::{CURSOR, DIM, PLAIN};
use crate::words::cell;

const NAME_WIDTH: usize = 9;

pub fn lines(pane: &Pane<'_>) -> Lines {
    let mut lines = Lines::new();
    for (index, share) in pane.screen.agent_shares().iter().enumerate() {
        let agent = share.agent;
        let tick = if share.is_on() { "[x]" } else { "[ ]" };
        let is_selected = pane.has_focus() && index == pane.screen.detail.agent.index;
        let style = if is_selected { CURSOR } else { PLAIN };
        let name = span(format!("{tick} {}", cell(&agent.name, NAME_WIDTH)), style);

        let status = [span(format!(" {}", share.status()), DIM)];
        lines.extend(wrap(name, &status, pane.width));
    }
    if pane.has_focus() {
        return lines;
    }
    let hint = "Enter, then Space, turns it on or off in an agent.";
    sections([lines, prose(hint, DIM, pane.width)])
}
