//! The boxes that lie over the list: a question, the help, the basis of the numbers, and the projects.

use super::frame::bundled_width;
use super::table::{Table, column};
use super::text::{
    BOLD, DIM, Lines, PLAIN, Theme, facts, panel, prose, scrolled, sections, span, wrap,
};
use crate::plan::effect::{Effect, Totals};
use crate::tui::keys;
use crate::tui::list::Cursor;
use crate::tui::overlay::Overlay;
use crate::tui::screen::Screen;
use crate::words::{capital, cell, count, thousands};
use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::text::Line;
use ratatui::widgets::{Clear, Paragraph};

const WIDTH: u16 = 80;

pub fn overlay(screen: &mut Screen, frame: &mut Frame<'_>, area: Rect) {
    let Some(mut overlay) = screen.overlay.take() else {
        return;
    };
    let (theme, width) = (
        screen.theme,
        usize::from(area.width.min(WIDTH)).saturating_sub(4),
    );
    let mut show = |title: &str, lines: Lines, scroll: &mut Cursor| {
        let inner = open(frame, area, title, lines.len(), &theme);
        scrolled(frame, inner, &lines, scroll);
    };
    match &mut overlay {
        Overlay::Question(question) => {
            let notes = question
                .lines
                .iter()
                .flat_map(|text| prose(text, theme.diff(text), width))
                .collect();
            let effect = question
                .effect
                .as_ref()
                .map(|effect| before_and_after(effect, width))
                .unwrap_or_default();
            show(
                "Confirm",
                sections([
                    prose(&question.text, BOLD, width),
                    effect,
                    notes,
                    vec![yes_or_no(&theme)],
                ]),
                &mut question.scroll,
            );
        }
        Overlay::Help(scroll) => show("Keys", help(screen, width), scroll),
        Overlay::Info(scroll) => show("What the numbers rest on", info(screen, width), scroll),
        Overlay::Projects(projects, cursor) => {
            let inner = open(
                frame,
                area,
                "Projects in the history",
                projects.len() + 1,
                &theme,
            );
            let table = Table::new(
                &[
                    column("Project", 16, 9).up_to(80),
                    column("Sessions", 9, 2).right(),
                    column("Last", 9, 3).apart(),
                ],
                width,
            );
            let (shelf, shown) = (
                &screen.shelf,
                cursor.window(usize::from(inner.height).saturating_sub(1), projects.len()),
            );
            let row = |at: usize| {
                let (project, sessions, last) = &projects[at];
                let cells = [
                    shelf.env().show(project),
                    thousands(*sessions),
                    last.ago(shelf.now()),
                ]
                .map(|text| (text, PLAIN));
                table.row(
                    if *project == shelf.setup().main_checkout() {
                        "●"
                    } else {
                        " "
                    },
                    cells.into(),
                    at == cursor.at,
                )
            };
            frame.render_widget(
                Paragraph::new(
                    [table.header()]
                        .into_iter()
                        .chain(shown.map(row))
                        .collect::<Lines>(),
                ),
                inner,
            );
        }
        _ => {}
    }
    screen.overlay = Some(overlay);
}

/// Draws a box for this many lines, and returns its inside.
fn open(frame: &mut Frame<'_>, area: Rect, title: &str, lines: usize, theme: &Theme) -> Rect {
    let area = area.centered(
        Constraint::Max(WIDTH),
        Constraint::Max(lines.min(1_000) as u16 + 2),
    );
    let block = panel(vec![span(title, BOLD)], theme.accent, area);
    let inner = block.inner(area);
    frame.render_widget(Clear, area);
    frame.render_widget(block, area);
    inner
}

pub fn yes_or_no(theme: &Theme) -> Line<'static> {
    vec![
        span("y", theme.key()),
        span(" yes   ", PLAIN),
        span("n", theme.key()),
        span(" no", PLAIN),
    ]
    .into()
}

pub fn before_and_after(effect: &Effect, width: usize) -> Lines {
    let totals = [
        ("Before", effect.before.sentence()),
        ("After", effect.after.sentence()),
    ]
    .into_iter()
    .filter(|_| effect.before != effect.after);
    facts(
        totals.chain([("Effect", capital(&effect.sentence()))]),
        width,
    )
}

/// This tab's keys come first.
fn help(screen: &Screen, width: usize) -> Lines {
    let mut all: Vec<_> = keys::sections().collect();
    all.sort_by_key(|(title, _)| *title != format!("{:?}", screen.tab));
    let section = |(title, bindings): (&str, Vec<&keys::Binding>)| {
        let keys = bindings.into_iter().flat_map(|binding| {
            wrap(
                span(cell(binding.keys, 15), screen.theme.key()),
                &[span(binding.help, PLAIN)],
                width,
            )
        });
        [span(title, BOLD).into()]
            .into_iter()
            .chain(keys)
            .collect::<Lines>()
    };
    let states = [
        ("on", "the model sees its name and description"),
        (
            "name-only",
            "the model sees only its name, and can still call it",
        ),
        ("user-only", "only you can call it, and it costs nothing"),
        ("off", "nobody can call it"),
        (
            "dropped",
            "it is on, but its description did not fit the budget",
        ),
    ];
    let states = [
        vec![span("States", BOLD).into()],
        facts(
            states.map(|(state, meaning)| (state, meaning.to_owned())),
            width,
        ),
    ]
    .concat();
    let mut parts: Vec<Lines> = all.into_iter().map(section).collect();
    parts.insert(2, states);
    sections(parts)
}

fn info(screen: &Screen, width: usize) -> Lines {
    let (shelf, budget) = (&screen.shelf, &screen.shelf.listing.budget);
    let (totals, bundled, now) = (
        Totals::of(&shelf.listing),
        bundled_width(screen),
        shelf.now(),
    );
    let sessions = count(shelf.inputs.history.sessions.len(), "session");
    let told = [
        Some((
            "Model",
            format!(
                "{} ({})",
                budget.model,
                budget.model_source.text(shelf.env())
            ),
        )),
        Some((
            "Budget",
            format!("{} chars, {}", thousands(budget.columns), budget.source),
        )),
        Some(("▒ Bundled", format!("{} chars", thousands(bundled)))),
        Some((
            "█ Yours",
            format!("{} chars", thousands(totals.wanted - bundled)),
        )),
        (totals.wanted > totals.budget).then(|| {
            (
                "▓ Over",
                format!("{} chars", thousands(totals.wanted - totals.budget)),
            )
        }),
        Some((
            "Listing",
            screen.comparison.as_ref().map_or_else(
                || "no session of this project has recorded one".to_owned(),
                |comparison| comparison.sentence(now),
            ),
        )),
        Some((
            "History",
            shelf.covered.map_or(sessions.clone(), |since| {
                format!("{sessions}, and none missed since {}", since.day(now))
            }),
        )),
        shelf.gaps().map(|gaps| ("Not seen", gaps)),
    ];
    sections([
        facts(told.into_iter().flatten(), width),
        prose(
            "Chars are exact. Tokens are an estimate, marked with ~.",
            DIM,
            width,
        ),
    ])
}
