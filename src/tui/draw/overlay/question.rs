//! The dialog that asks yes or no, and the parts of it that other overlays use too.

use super::boxes;
use crate::features::plan::effect::Effect;
use crate::tui::draw::panel;
use crate::tui::draw::text::{Lines, facts, prose, sections, span};
use crate::tui::draw::theme::{BOLD, PLAIN, Theme};
use crate::tui::overlay::question::Question;
use crate::words::capital;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;

pub fn draw(question: &Question, theme: &Theme, frame: &mut Frame<'_>, area: Rect) {
    let width = boxes::dialog_width(area);
    let effect = match &question.effect {
        Some(effect) => before_and_after(effect, width),
        None => Lines::new(),
    };
    let mut notes = Lines::new();
    for line in &question.lines {
        notes.extend(prose(line, theme.diff(line), width));
    }
    let text = prose(&question.text, BOLD, width);
    let lines = sections([text, effect, notes, vec![yes_or_no(theme)]]);
    let inner = boxes::dialog("Confirm", lines.len(), theme, frame, area);
    panel::draw_scrolled(frame, inner, &lines, &question.scroll);
}

pub fn yes_or_no(theme: &Theme) -> Line<'static> {
    Line::from(vec![
        span("y", theme.key()),
        span(" yes   ", PLAIN),
        span("n", theme.key()),
        span(" no", PLAIN),
    ])
}

pub fn before_and_after(effect: &Effect, width: usize) -> Lines {
    let mut figures = Vec::new();
    if effect.before != effect.after {
        figures.push((
            "Before",
            format!("{} · {}", effect.before.cost(), effect.before.fit()),
        ));
        figures.push((
            "After",
            format!("{} · {}", effect.after.cost(), effect.after.fit()),
        ));
    }
    figures.push(("Effect", capital(&effect.sentence())));
    facts(figures, width)
}
