//! One item of the plan as a card: the skill or plugin, the evidence, and the choices.

use crate::features::review::{Card, Choice, Item};
use crate::shelf::survey::SurveyedShelf;
use crate::tui::draw::detail::plugin_description;
use crate::tui::draw::overlay;
use crate::tui::draw::text::{
    BOLD, CURSOR, DIM, KEY, Lines, PLAIN, Spans, clipped, facts, prose, sections, span, width_of,
    wrap,
};
use crate::tui::keys;
use crate::tui::overlay::cleanup::CleanupSheet;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

const MAX_HEIGHT: u16 = 26;
/// Below this height the choices can crowd out the heading, so the border names the skill.
const ROOMY: u16 = 14;

/// `headline` is what the whole plan comes to.
pub fn draw(sheet: &CleanupSheet, item: &Item, headline: &str, frame: &mut Frame<'_>, area: Rect) {
    let card = &item.card;
    let shelf = &sheet.shelf;
    let area = area.centered_vertically(Constraint::Max(MAX_HEIGHT));
    let title = if area.height < ROOMY {
        &card.title
    } else {
        "Review"
    };
    let entries = sheet.entries();
    let seen = entries[..=sheet.cursor.index]
        .iter()
        .filter(|it| it.is_item());
    let position = format!("card {} of {}", seen.count(), sheet.cleanup.items().count());
    let inner = overlay::sheet(title, &position, frame, area);
    let width = usize::from(inner.width);

    let foot = sections([
        suggestion(shelf, card, width),
        buttons(card.choices.iter().copied(), item.choice, width),
        prose(headline, DIM, width),
    ]);
    // The choices keep their place from card to card, and the description takes what room is left.
    let foot_height = Constraint::Length(foot.len() as u16);
    let [top_area, foot_area] = Layout::vertical([Constraint::Fill(1), foot_height]).areas(inner);
    frame.render_widget(Paragraph::new(subject(shelf, card, top_area)), top_area);
    frame.render_widget(Paragraph::new(foot), foot_area);
}

/// The card's heading, as much of its description as fits in `area`, and the evidence.
fn subject(shelf: &SurveyedShelf, card: &Card, area: Rect) -> Lines {
    let width = usize::from(area.width);
    let (kind, description) = kind_and_description(card, shelf);
    let heading = [span(&card.title, KEY), span(format!("  {kind}"), DIM)];
    let evidence = facts(card.evidence(shelf), width);
    // The heading takes a line, and there is a blank one on each side of the evidence.
    let room = usize::from(area.height).saturating_sub(evidence.len() + 3);
    let mut lines = vec![clipped(heading, width)];
    lines.extend(shortened(description, width, room));
    sections([lines, evidence])
}

/// The kind is "plugin", or a skill's scope.
fn kind_and_description<'a>(card: &'a Card, shelf: &'a SurveyedShelf) -> (&'a str, &'a str) {
    if let Some(id) = &card.plugin {
        return ("plugin", plugin_description(shelf, id));
    }
    // The skill may have gone since the cards were dealt.
    let Some(row) = card.rows(shelf).next() else {
        return ("", "");
    };
    match &row.candidate.doc {
        Some(doc) => (row.origin(), &doc.description),
        None => (row.origin(), "Ships inside the agent."),
    }
}

/// `text` on at most `height` lines, ending in `…` if it was cut.
fn shortened(text: &str, width: usize, height: usize) -> Lines {
    let mut lines = prose(text, PLAIN, width);
    if lines.len() <= height {
        return lines;
    }
    lines.truncate(height);
    if let Some(last) = lines.last_mut() {
        let text = format!("{} …", last.to_string().trim_end());
        *last = clipped([span(text, PLAIN)], width);
    }
    lines
}

fn suggestion(shelf: &SurveyedShelf, card: &Card, width: usize) -> Lines {
    let mut spans = Spans::new();
    if let Some(choice) = card.suggestion {
        spans.push(span(format!("Suggested: {}. ", choice.label()), BOLD));
    }
    spans.push(span(card.why(shelf), PLAIN));
    wrap(Span::raw(""), &spans, width)
}

/// The choices, on as many lines as they need. None is split.
pub fn buttons(
    choices: impl Iterator<Item = Choice>,
    highlighted: Option<Choice>,
    width: usize,
) -> Lines {
    let mut lines = Lines::new();
    let mut line = Line::default();
    for choice in choices {
        let button = button(choice, highlighted);
        if line.width() + width_of(&button) > width {
            lines.push(std::mem::take(&mut line));
        }
        line.spans.extend(button);
        line.push_span(" ");
    }
    lines.push(line);
    lines
}

fn button(choice: Choice, highlighted: Option<Choice>) -> [Span<'static>; 2] {
    let key = format!(" {}", keys::for_choice(choice));
    let label = format!(" {} ", choice.label());
    if highlighted == Some(choice) {
        let style = CURSOR.patch(BOLD);
        [span(key, style), span(label, style)]
    } else {
        [span(key, KEY), span(label, PLAIN)]
    }
}
