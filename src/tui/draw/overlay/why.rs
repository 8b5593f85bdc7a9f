//! The dialog with the checklist of why a skill does not fire.

use super::boxes;
use crate::features::why::Answer;
use crate::shelf::Shelf;
use crate::tui::draw::panel;
use crate::tui::draw::text::{Lines, facts, prose, sections, span, wrap};
use crate::tui::draw::theme::{BOLD, DIM, PLAIN, Theme};
use crate::tui::overlay::why::Why;
use ratatui::Frame;
use ratatui::layout::Rect;

pub fn draw(why: &Why, shelf: &Shelf, theme: &Theme, frame: &mut Frame<'_>, area: Rect) {
    let width = boxes::dialog_width(area);
    let checklist = &why.diagnosis.checklist;
    let mut steps = Lines::new();
    for answer in &checklist.answers {
        steps.extend(step(answer, shelf, theme, width));
    }
    // The verdict and the fix come first, so that a low terminal shows them without scrolling.
    let mut summary = prose(&why.diagnosis.verdict(), BOLD, width);
    if let Some(mend) = &why.diagnosis.mend {
        let mut fix = vec![("x runs", mend.command("skillshelf"))];
        fix.extend(mend.explanation(checklist).map(|text| ("", text)));
        summary.extend(facts(fix, width));
    }
    let lines = sections([summary, steps]);
    let title = format!("Why {} may not fire", checklist.subject);
    let inner = boxes::dialog(&title, lines.len(), theme, frame, area);
    panel::draw_scrolled(frame, inner, &lines, &why.reader.scroll);
}

fn step(answer: &Answer, shelf: &Shelf, theme: &Theme, width: usize) -> Lines {
    let (label_style, text_style) = match answer.holds() {
        Some(true) => (theme.good, PLAIN),
        Some(false) => (theme.bad, PLAIN),
        None => (DIM, DIM),
    };
    let label = span(answer.label(), label_style);
    wrap(label, &[span(answer.detail(shelf), text_style)], width)
}
