//! The one page of a finding, and that of a change in the journal.

use super::pane::Pane;
use crate::change::journal::JournalEntry;
use crate::features::check::Finding;
use crate::tui::draw::text::{Lines, facts, prose, sections, span, wrap};
use crate::tui::draw::theme::{BOLD, DIM, PLAIN};
use crate::words::capital;

const MAX_DIFF_LINES: usize = 2_000;

pub fn finding(pane: &Pane<'_>, finding: &Finding) -> Lines {
    let width = pane.width;
    let mut source = Lines::new();
    if let Some(place) = finding.place(pane.shelf.env()) {
        source.extend(prose(&place, DIM, width));
    }
    if let Some(excerpt) = finding.excerpt() {
        let bar = span("│ ", pane.theme.severity(finding.level));
        source.extend(wrap(bar, &[span(excerpt, PLAIN)], width));
    }

    let mut remedy = vec![("Fix", finding.hint(pane.shelf.env()))];
    if finding.fix.is_some() {
        remedy.push(("", "x does it, and u undoes it.".to_owned()));
    } else if finding.rearrangement.is_some() {
        remedy.push(("", "x shows what that would change, and asks.".to_owned()));
    }

    let mut diff = Lines::new();
    if let Some(text) = &finding.diff {
        for line in text.lines().take(MAX_DIFF_LINES) {
            diff.extend(prose(line, pane.theme.diff(line), width));
        }
    }
    let message = prose(&capital(&finding.message(pane.shelf.env())), BOLD, width);
    sections([message, source, facts(remedy, width), diff])
}

pub fn change(pane: &Pane<'_>, change: &JournalEntry) -> Lines {
    let env = pane.shelf.env();
    let mut about = vec![
        ("When", change.at.minute()),
        ("State", change.state().to_owned()),
    ];
    if let Some(saving) = change.saving.and_then(|saving| saving.sentence()) {
        about.push(("Effect", capital(&saving)));
    }
    if let Some(project) = &change.project {
        about.push(("Project", env.show(project)));
    }
    let mut steps = Lines::new();
    for step in change.visible_steps(env) {
        steps.extend(wrap(span("· ", DIM), &[span(step.text, PLAIN)], pane.width));
    }
    let summary = prose(&capital(&change.summary), PLAIN, pane.width);
    sections([summary, facts(about, pane.width), steps])
}
