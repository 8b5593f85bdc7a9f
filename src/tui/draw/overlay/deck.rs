//! The review deck: the card that is up, or the summary of what was decided.

use super::question::before_and_after;
use super::{boxes, card};
use crate::tui::draw::panel;
use crate::tui::draw::text::{Lines, prose, sections, span, wrap};
use crate::tui::draw::theme::{BOLD, DIM, PLAIN, Theme};
use crate::tui::overlay::deck::{Deck, Stage};
use crate::words::{capital, cell, count};
use indexmap::IndexMap;
use ratatui::Frame;
use ratatui::layout::Rect;

/// As wide as the labels of the figures above it.
const MIN_LABEL_WIDTH: usize = 10;

pub fn draw(deck: &Deck, theme: &Theme, frame: &mut Frame<'_>, area: Rect) {
    if let Stage::Summary(scroll) = &deck.stage {
        let decided = count(deck.decisions().count(), "decision");
        let inner = boxes::sheet("Review", &decided, theme, frame, area);
        let lines = summary(deck, theme, inner.width.into());
        panel::draw_scrolled(frame, inner, &lines, scroll);
    } else if let Some(card) = deck.card() {
        card::draw(deck, card, theme, frame, area);
    }
}

fn summary(deck: &Deck, theme: &Theme, width: usize) -> Lines {
    if deck.cards.is_empty() {
        let text =
            "Nothing to review: every skill that costs something is in use, turned down or kept.";
        return prose(text, theme.good, width);
    }
    if !deck.has_decisions() {
        return prose("You decided nothing, so nothing changes.", PLAIN, width);
    }
    let question = match deck.card() {
        Some(_) => "Apply what you have decided so far? One u takes it all back.",
        None => "Apply these as one change? One u takes it all back.",
    };
    sections([
        prose(question, BOLD, width),
        before_and_after(&deck.total, width),
        decisions(deck, theme, width),
        prose(&deck.notes.join("\n"), DIM, width),
    ])
}

/// Each choice that was made, with the cards that it was made for.
fn decisions(deck: &Deck, theme: &Theme, width: usize) -> Lines {
    let mut titles_by_choice: IndexMap<&str, Vec<&str>> = IndexMap::new();
    let mut label_width = MIN_LABEL_WIDTH;
    for (card, choice) in deck.decisions() {
        let label = choice.label();
        titles_by_choice.entry(label).or_default().push(&card.title);
        label_width = label_width.max(label.len() + 1);
    }
    let mut lines = Lines::new();
    for (label, titles) in titles_by_choice {
        let label = span(cell(&capital(label), label_width), theme.accent);
        lines.extend(wrap(label, &[span(titles.join(", "), PLAIN)], width));
    }
    lines
}
