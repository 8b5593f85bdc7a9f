//! The top lines: the project and the tabs, the gauge, the alert, and the focus if there is one.
//!
//! ```text
//! ▒▒▒██████·····│      under budget: the bundled share, the user's share, and the free room
//! ▒▒███████│▓▓▓▓▓      over budget: what does not fit lies past the mark
//! ```

use super::text::{
    ACCENT, BAD, BOLD, CURSOR, DIM, KEY, PLAIN, Spans, WARN, clipped, left_and_right, span,
    width_of,
};
use crate::env::{Env, leaf};
use crate::features::overview::alert::{Alert, Arrivals};
use crate::features::plan::effect::Totals;
use crate::shelf::Shelf;
use crate::shelf::focus::FocusReport;
use crate::skill::candidate::Scope;
use crate::tui::action::{Action, Tab};
use crate::tui::screen::Screen;
use crate::tui::screen::state::{Areas, Loaded};
use crate::tui::tabs::Tabs;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

/// Below this width only the current tab is named, and the others have just their keys.
const ROOM_FOR_TAB_NAMES: u16 = 64;
const ALERT_MARK: &str = " ! ";

pub fn height(screen: &Screen) -> u16 {
    3 + u16::from(screen.loaded.focus.is_some()) + u16::from(shown_arrivals(screen).is_some())
}

/// Until the history is read, an old skill can look new.
fn shown_arrivals(screen: &Screen) -> Option<&Arrivals> {
    let is_shown = !screen.loaded.scanning;
    screen.loaded.arrivals.as_ref().filter(|_| is_shown)
}

pub fn draw(screen: &Screen, frame: &mut Frame<'_>, area: Rect, areas: &mut Areas) {
    let width = usize::from(area.width);
    let gauge = gauge_line(&screen.loaded.shelf, width);
    let mut lines = vec![
        tab_line(screen, area, areas),
        gauge,
        status_line(screen, width),
    ];
    if let Some(arrivals) = shown_arrivals(screen) {
        let hint = vec![span(" /is:new ", KEY)];
        let room = width.saturating_sub(width_of(&hint) + 1);
        let sentence = clipped([span(format!(" {}", arrivals.sentence()), PLAIN)], room);
        lines.push(left_and_right(sentence.spans, hint, width));
    }
    if let Some(focus) = screen.loaded.focus.as_ref() {
        lines.push(focus_line(focus, width));
    }
    frame.render_widget(Paragraph::new(lines), area);
}

/// The word on newer skills keeps its room, however long the rest is.
fn focus_line(focus: &FocusReport, width: usize) -> Line<'static> {
    let mut newer = Spans::new();
    if let Some(sentence) = focus.newer_sentence() {
        newer.push(span(format!(" · {sentence}"), WARN));
    }
    let room = width.saturating_sub(width_of(&newer));
    let mut line = clipped([span(format!(" {}", focus.sentence()), PLAIN)], room);
    line.spans.extend(newer);
    line
}

fn tab_line(screen: &Screen, area: Rect, areas: &mut Areas) -> Line<'static> {
    let mut labels = Spans::new();
    for (index, tab) in Tab::ALL.into_iter().enumerate() {
        labels.push(tab_label(&screen.tabs, tab, index + 1, area.width));
    }
    let room = usize::from(area.width).saturating_sub(width_of(&labels));
    let title = title(screen.loaded.shelf.env(), room);
    let mut line = clipped(title, room.saturating_sub(1));
    line.push_span(" ".repeat(room - line.width()));
    for (tab, label) in Tab::ALL.into_iter().zip(labels) {
        let x = area.x + line.width() as u16;
        let button = Rect::new(x, area.y, label.width() as u16, 1);
        areas.buttons.push((button, Action::ShowTab(tab)));
        line.push_span(label);
    }
    line
}

fn tab_label(tabs: &Tabs, tab: Tab, key: usize, width: u16) -> Span<'static> {
    let is_current = tab == tabs.current;
    if width < ROOM_FOR_TAB_NAMES && !is_current {
        return span(format!(" {key} "), PLAIN);
    }
    let count = match tab {
        Tab::Problems => tabs.problems.problem_count(),
        Tab::Archive => tabs.archive.items.len(),
        Tab::Shelf | Tab::Catalog | Tab::History => 0,
    };
    let text = match count {
        0 => format!(" {key} {tab} "),
        _ => format!(" {key} {tab} ({count}) "),
    };
    let style = if is_current {
        CURSOR.patch(BOLD)
    } else {
        PLAIN
    };
    span(text, style)
}

/// The program and the project's path, or only the project's name if those do not fit.
fn title(env: &Env, room: usize) -> Spans {
    let program = if env.demo {
        " skillshelf demo"
    } else {
        " skillshelf"
    };
    let full = vec![
        span(program, KEY),
        span(" · ", DIM),
        span(env.show(&env.cwd), PLAIN),
    ];
    if width_of(&full) < room {
        return full;
    }
    vec![span(" ", PLAIN), span(leaf(&env.cwd), KEY)]
}

fn status_line(screen: &Screen, width: usize) -> Line<'static> {
    if screen.pending.is_slow() {
        return clipped([span(" Working…", KEY)], width);
    }
    if let Some(percent) = screen.scan_percent() {
        let progress = format!(" Reading the transcripts… {percent}%");
        return clipped([span(progress, DIM)], width);
    }
    alert_line(screen, width)
}

fn alert_line(screen: &Screen, width: usize) -> Line<'static> {
    let Loaded { alert, shelf, .. } = &screen.loaded;
    let after_review = screen.loaded.after_review();
    let mut remedies = Spans::new();
    if screen.overlay.is_none() {
        if alert.regrets > 0 {
            remedies.extend([span(" b", KEY), span(" bring back ", PLAIN)]);
        }
        if alert.has_unused() || after_review.is_some() {
            remedies.extend([span(" r", KEY), span(" review ", PLAIN)]);
        }
        if alert.dropped > 0 && screen.tabs.shelf.is_for_this_agent(Action::Fit) {
            remedies.extend([span(" f", KEY), span(" fit ", PLAIN)]);
        }
    }
    let room = width.saturating_sub(width_of(&remedies) + 1);

    let mut sentence = match after_review {
        Some(after) if alert.regrets == 0 => alert.promise(after),
        _ => alert.message(shelf),
    };
    if ALERT_MARK.len() + sentence.chars().count() > room {
        sentence = shelf
            .regret_sentence()
            .or(after_review.map(Alert::promise_in_brief))
            .unwrap_or_else(|| alert.brief(shelf));
    }
    let marked = if alert.is_raised() {
        [span(ALERT_MARK, WARN.patch(BOLD)), span(sentence, PLAIN)]
    } else {
        [span(" ", PLAIN), span(sentence, DIM)]
    };
    left_and_right(clipped(marked, room).spans, remedies, width)
}

/// The columns for the budget's mark and the spaces.
const FIXED_WIDTH: usize = 7;
const MIN_CELLS: usize = 6;
const MAX_CELLS: usize = 40;

fn gauge_line(shelf: &Shelf, width: usize) -> Line<'static> {
    let totals = Totals::of(&shelf.listing);
    let fit_style = if totals.dropped > 0 { PLAIN } else { DIM };
    let fit = span(shelf.listing.fit(), fit_style);
    let mut cost = totals.cost();
    if cost.len() + fit.width() + FIXED_WIDTH > width {
        cost = totals.cost_in_brief();
    }
    let room = width.saturating_sub(cost.len() + fit.width() + FIXED_WIDTH);
    let mut spans = vec![span(format!(" {cost}  "), BOLD)];
    // An agent with no budget has no bar.
    if let Some(budget) = totals.budget
        && room >= MIN_CELLS
    {
        let cells = room.min(MAX_CELLS);
        spans.extend(bar(bundled_width(shelf), totals.wanted, budget, cells));
        spans.push(span("  ", PLAIN));
    }
    spans.push(fit);
    clipped(spans, width)
}

fn bar(bundled: usize, wanted: usize, budget: usize, cells: usize) -> Spans {
    let full_scale = wanted.max(budget).max(1);
    let to_cells = |chars: usize| (chars * cells).div_ceil(full_scale);
    let mut budget_end = to_cells(budget);
    if wanted > budget {
        // However small the overflow, it gets a cell.
        budget_end = budget_end.min(cells - 1);
    }
    let bundled_end = to_cells(bundled).min(budget_end);
    let wanted_end = to_cells(wanted).clamp(bundled_end, budget_end);
    vec![
        span("▒".repeat(bundled_end), ACCENT),
        span("█".repeat(wanted_end - bundled_end), ACCENT),
        span("·".repeat(budget_end - wanted_end), DIM),
        span("│", BOLD),
        span("▓".repeat(cells - budget_end), BAD),
    ]
}

/// The characters that the agent's own skills want in the listing, with the line ends between them.
pub fn bundled_width(shelf: &Shelf) -> usize {
    let mut width = 0;
    for entry in &shelf.listing.entries {
        if shelf.rows[entry.candidate].candidate.scope == Scope::Bundled {
            width += entry.wanted.width + 1;
        }
    }
    width.saturating_sub(1)
}

/// Such as `claude-opus-5 (the default)`.
pub fn model_and_source(shelf: &Shelf) -> String {
    let budget = &shelf.listing.budget;
    let source = budget.model_source.text(shelf.env());
    format!("{} ({source})", budget.model)
}
