//! The detail pane of a pack.

use super::pane::Pane;
use crate::shelf::pack_totals::PackTotals;
use crate::tui::draw::text::{Lines, facts, prose, sections};
use crate::tui::draw::theme::{BOLD, DIM, PLAIN};

pub fn lines(pane: &Pane<'_>, totals: &PackTotals) -> Lines {
    let shelf = pane.shelf;
    let mut summary = prose(&totals.what_it_is(shelf.env()), PLAIN, pane.width);
    let mut advice = Lines::new();
    // Half a history would make a pack look idle.
    if !pane.screen.loaded.scanning {
        summary.extend(prose(&totals.how_much_is_used(), PLAIN, pane.width));
        advice = prose(&totals.advice(shelf), BOLD, pane.width);
    }
    let plugin = totals
        .pack
        .plugin_id()
        .and_then(|id| shelf.setup().plugin(id));
    let description = plugin.and_then(|plugin| plugin.manifest["description"].as_str());
    sections([
        summary,
        advice,
        facts(totals.facts(shelf), pane.width),
        prose(description.unwrap_or_default(), DIM, pane.width),
    ])
}
