//! What lies over the tabs: a dialog in the middle of the list, or a sheet in place of it.

mod card;
mod cleanup;
mod dialogs;

use super::text::{self, BOLD, Lines, PLAIN, facts, prose, sections, span};
use crate::features::plan::effect::Effect;
use crate::tui::draw::text::{ACCENT, KEY, diff_style};
use crate::tui::list::Scroll;
use crate::tui::overlay::Overlay;
use crate::tui::overlay::question::Question;
use crate::tui::screen::Screen;
use crate::words::capital;
use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::text::Line;
use ratatui::widgets::Clear;

pub fn draw(screen: &Screen, frame: &mut Frame<'_>, area: Rect) {
    let Some(overlay) = &screen.overlay else {
        return;
    };
    let loaded = &screen.loaded;
    match overlay {
        Overlay::Question(question) => draw_question(question, frame, area),
        Overlay::Help(scroll) => dialogs::draw_help(scroll, screen, frame, area),
        Overlay::Why(why) => dialogs::draw_why(why, &loaded.shelf, frame, area),
        Overlay::Info(scroll) => dialogs::draw_info(scroll, loaded, frame, area),
        Overlay::Projects(picker) => dialogs::draw_projects(picker, &loaded.shelf, frame, area),
        Overlay::Cleanup(sheet) => cleanup::draw(sheet, frame, area),
        Overlay::Menu(menu) => dialogs::draw_menu(menu, frame, area),
        // Its field is in the footer.
        Overlay::Prompt(_) => {}
    }
}

const DIALOG_WIDTH: u16 = 80;
/// More than any terminal has, and few enough for a `u16`.
const MAX_DIALOG_LINES: usize = 1_000;
const SHEET_WIDTH: u16 = 96;

/// The room for text in a dialog in `area`.
pub fn dialog_width(area: Rect) -> usize {
    usize::from(area.width.min(DIALOG_WIDTH)).saturating_sub(text::MARGINS)
}

/// Draws a box for this many lines in the middle of `area`, and returns its inside.
pub fn dialog(title: &str, lines: usize, frame: &mut Frame<'_>, area: Rect) -> Rect {
    let height = lines.min(MAX_DIALOG_LINES) as u16 + 2;
    let area = area.centered(Constraint::Max(DIALOG_WIDTH), Constraint::Max(height));
    frame.render_widget(Clear, area);
    text::draw_box(frame, area, vec![span(title, BOLD)], ACCENT)
}

fn draw_dialog(title: &str, lines: &Lines, scroll: &Scroll, frame: &mut Frame<'_>, area: Rect) {
    let inner = dialog(title, lines.len(), frame, area);
    text::draw_scrolled(frame, inner, lines, scroll);
}

/// Draws a box as high as `area`, and returns its inside.
pub fn sheet(title: &str, subtitle: &str, frame: &mut Frame<'_>, area: Rect) -> Rect {
    let area = area.centered_horizontally(Constraint::Max(SHEET_WIDTH));
    let title = vec![span(title, BOLD), span(format!(" · {subtitle}"), PLAIN)];
    text::draw_box(frame, area, title, ACCENT)
}

fn draw_question(question: &Question, frame: &mut Frame<'_>, area: Rect) {
    let width = dialog_width(area);
    let effect = match &question.effect {
        Some(effect) => before_and_after(effect, width),
        None => Lines::new(),
    };
    let mut notes = Lines::new();
    for line in &question.lines {
        notes.extend(prose(line, diff_style(line), width));
    }
    let text = prose(&question.text, BOLD, width);
    let answers = Line::from(vec![
        span("y", KEY),
        span(" yes   ", PLAIN),
        span("n", KEY),
        span(" no", PLAIN),
    ]);
    let lines = sections([text, effect, notes, vec![answers]]);
    draw_dialog("Confirm", &lines, &question.scroll, frame, area);
}

fn before_and_after(effect: &Effect, width: usize) -> Lines {
    let mut figures = Vec::new();
    if effect.before != effect.after {
        let drops_any = effect.before.dropped > 0 || effect.after.dropped > 0;
        for (label, totals) in [("Before", effect.before), ("After", effect.after)] {
            let mut text = totals.cost();
            if drops_any {
                text += &format!(" · {}", totals.fit());
            }
            figures.push((label, text));
        }
    }
    figures.push(("Effect", capital(&effect.sentence())));
    facts(figures, width)
}
