//! The Agents page: which of the other agents on this machine have the skill.

use super::pane::Pane;
use crate::plan::Sharing;
use crate::tui::draw::text::{Lines, prose, sections, span, wrap};
use crate::tui::draw::theme::{CURSOR, DIM, PLAIN};
use crate::words::{cell, count};

const NAME_WIDTH: usize = 9;

pub fn lines(pane: &Pane<'_>) -> Lines {
    let mut lines = Lines::new();
    for (index, share) in pane.screen.agent_shares().iter().enumerate() {
        let agent = share.agent;
        let tick = match share.sharing {
            Sharing::Synced | Sharing::Through(_) => "[x]",
            _ => "[ ]",
        };
        let is_selected = pane.has_focus() && index == pane.screen.detail.agent.index;
        let style = if is_selected { CURSOR } else { PLAIN };
        let name = span(format!("{tick} {}", cell(&agent.name, NAME_WIDTH)), style);

        let mut status = vec![span(format!(" {}", share.status()), DIM)];
        if agent.sees.len() > agent.budget {
            let skills = count(agent.sees.len(), "skill");
            let warning = format!("; {skills} are past its budget of {}", agent.budget);
            status.push(span(warning, pane.theme.bad));
        }
        lines.extend(wrap(name, &status, pane.width));
    }
    if pane.has_focus() {
        return lines;
    }
    let hint = "Enter, then Space, gives it to an agent or holds it back.";
    sections([lines, prose(hint, DIM, pane.width)])
}
