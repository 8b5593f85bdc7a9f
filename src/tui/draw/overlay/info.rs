//! The dialog that says what the numbers rest on: the model, the budget and the history's reach.

use super::boxes;
use crate::features::plan::effect::Totals;
use crate::shelf::Shelf;
use crate::shelf::verdict::Fact;
use crate::tui::draw::text::{facts, prose, sections};
use crate::tui::draw::theme::{DIM, Theme};
use crate::tui::draw::{gauge, panel};
use crate::tui::loaded::Loaded;
use crate::tui::overlay::reader::Reader;
use crate::words::{count, thousands};
use ratatui::Frame;
use ratatui::layout::Rect;

pub fn draw(reader: &Reader, loaded: &Loaded, theme: &Theme, frame: &mut Frame<'_>, area: Rect) {
    let width = boxes::dialog_width(area);
    let mut basis = budget_facts(&loaded.shelf);
    basis.extend(history_facts(loaded));
    let caveat = "Chars are exact. Tokens are an estimate, marked with ~.";
    let lines = sections([facts(basis, width), prose(caveat, DIM, width)]);
    let inner = boxes::dialog("What the numbers rest on", lines.len(), theme, frame, area);
    panel::draw_scrolled(frame, inner, &lines, &reader.scroll);
}

/// The budget, and the key to the gauge.
fn budget_facts(shelf: &Shelf) -> Vec<Fact> {
    if let Some(inventory) = shelf.inventory() {
        return vec![
            ("Agent", shelf.assumption()),
            ("Size", inventory.size_sentence()),
        ];
    }
    let budget = &shelf.listing.budget;
    let totals = Totals::of(&shelf.listing);
    let bundled = gauge::bundled_width(shelf);
    let mut facts = vec![
        (
            "Model",
            format!(
                "{} ({})",
                budget.model,
                budget.model_source.text(shelf.env())
            ),
        ),
        (
            "Budget",
            format!("{}, {}", chars(budget.columns), budget.source),
        ),
        ("▒ Bundled", chars(bundled)),
        ("█ Yours", chars(totals.wanted - bundled)),
    ];
    if totals.over() > 0 {
        facts.push(("▓ Over", chars(totals.over())));
    }
    facts
}

fn chars(number: usize) -> String {
    format!("{} chars", thousands(number))
}

fn history_facts(loaded: &Loaded) -> Vec<Fact> {
    let shelf = &loaded.shelf;
    let listing = match &loaded.comparison {
        Some(comparison) => comparison.sentence(shelf.now()),
        None => "no session of this project has recorded one".to_owned(),
    };
    let sessions = count(shelf.inputs.history.sessions.len(), "session");
    let history = match shelf.covered {
        Some(since) => format!(
            "{sessions}, and none missed since {}",
            since.day(shelf.now())
        ),
        None => sessions,
    };
    let mut facts = vec![("Listing", listing), ("History", history)];
    if let Some(gaps) = shelf.gaps() {
        facts.push(("Not seen", gaps));
    }
    facts
}
