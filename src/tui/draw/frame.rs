//! What is always there: the tabs, the gauge, the alert, the message and the footer.

use super::text::{BOLD, CURSOR, DIM, Lines, PLAIN, ends, line, span, wrap};
use crate::agent::claude::settings;
use crate::check::Severity;
use crate::plan::default_level;
use crate::plan::effect::Totals;
use crate::skill::candidate::Scope;
use crate::tui::keys::{self, Action};
use crate::tui::overlay::Overlay;
use crate::tui::screen::{Screen, TABS, Tab, Tone};
use crate::words::count;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
use std::sync::atomic::Ordering::Relaxed;

pub fn header(screen: &mut Screen, frame: &mut Frame<'_>, area: Rect) {
    let width = usize::from(area.width);
    let lines = vec![
        tabs(screen, area),
        gauge(screen, width),
        alert(screen, width),
    ];
    frame.render_widget(Paragraph::new(lines), area);
}

fn tabs(screen: &mut Screen, area: Rect) -> Line<'static> {
    let problems = screen
        .findings
        .iter()
        .flatten()
        .filter(|finding| finding.level != Severity::Note)
        .count();
    let label = |(at, tab): (usize, &Tab)| {
        let number = [0, problems, screen.shelf.inputs.archive.len(), 0, 0][at];
        let name = if area.width >= 64 || *tab == screen.tab {
            format!(" {tab:?}")
        } else {
            String::new()
        };
        let number = if number > 0 && !name.is_empty() {
            format!(" ({number})")
        } else {
            String::new()
        };
        span(
            format!(" {}{name}{number} ", at + 1),
            if *tab == screen.tab {
                CURSOR.patch(BOLD)
            } else {
                PLAIN
            },
        )
    };
    let labels: Vec<Span<'static>> = TABS.iter().enumerate().map(label).collect();
    let room = usize::from(area.width).saturating_sub(labels.iter().map(Span::width).sum());
    let mut x = area.x + room as u16;
    for (at, label) in labels.iter().enumerate() {
        screen.areas.buttons.push((
            Rect::new(x, area.y, label.width() as u16, 1),
            Action::Tab(at),
        ));
        x += label.width() as u16;
    }
    let env = screen.shelf.env();
    let (name, place) = (
        if env.demo {
            " skillshelf demo"
        } else {
            " skillshelf"
        },
        env.show(&env.cwd),
    );
    let title = match name.len() + place.len() + 4 <= room {
        true => vec![
            span(name, screen.theme.key()),
            span(" · ", DIM),
            span(place, PLAIN),
        ],
        false => vec![
            span(" ", PLAIN),
            span(crate::env::leaf(&env.cwd), screen.theme.key()),
        ],
    };
    let title = line(title, room.saturating_sub(1));
    let gap = Span::raw(" ".repeat(room - title.width()));
    title.spans.into_iter().chain([gap]).chain(labels).collect()
}

/// The bundled share, the user's share, and either the free room or the overflow past the budget's mark.
fn gauge(screen: &Screen, width: usize) -> Line<'static> {
    let (shelf, theme) = (&screen.shelf, &screen.theme);
    let totals = Totals::of(&shelf.listing);
    let told = totals.sentence();
    let told = if width < 100 {
        told.replace(" descriptions", "")
            .replace(" description", "")
    } else {
        told
    };
    let cells = width.saturating_sub(told.chars().count() + 13).min(48);
    let scale =
        |columns: usize| (columns * cells).div_ceil(totals.wanted.max(totals.budget).max(1));
    let (bundled, wanted, budget) = (
        scale(bundled_width(screen)),
        scale(totals.wanted),
        scale(totals.budget).min(cells.saturating_sub(usize::from(totals.wanted > totals.budget))),
    );
    let cell = |at: usize| match () {
        _ if at >= budget => span("▓", theme.bad),
        _ if at < bundled => span("▒", theme.accent),
        _ if at < wanted => span("█", theme.accent),
        _ => span("·", DIM),
    };
    let bar = (0..budget)
        .map(cell)
        .chain([span("│", BOLD)])
        .chain((budget..cells).map(cell))
        .filter(|_| cells >= 6);
    line(
        [span(" Listing ", BOLD)]
            .into_iter()
            .chain(bar)
            .chain([span(format!(" {told}"), PLAIN)]),
        width,
    )
}

pub fn bundled_width(screen: &Screen) -> usize {
    let entries = screen
        .shelf
        .listing
        .entries
        .iter()
        .filter(|entry| screen.shelf.rows[entry.candidate].candidate.scope == Scope::Bundled);
    entries
        .map(|entry| entry.wanted.width + 1)
        .sum::<usize>()
        .saturating_sub(1)
}

fn alert(screen: &Screen, width: usize) -> Line<'static> {
    let (alert, theme, meter) = (&screen.alert, &screen.theme, &screen.worker.meter);
    if screen.is_busy() {
        return line([span(" Working…", theme.key())], width);
    }
    if screen.scanning {
        let share = (meter.done.load(Relaxed) * 100)
            .checked_div(meter.total.load(Relaxed))
            .unwrap_or(0)
            .min(100);
        return line(
            [span(format!(" Reading the transcripts… {share}%"), DIM)],
            width,
        );
    }
    let offers = [
        ("r", " review ", alert.unused > 0),
        ("f", " fit ", alert.dropped > 0),
    ];
    let offers = offers
        .into_iter()
        .filter(|(.., worth)| *worth && screen.overlay.is_none())
        .flat_map(|(key, word, _)| [span(format!(" {key}"), theme.key()), span(word, PLAIN)]);
    let offers: Vec<Span<'static>> = offers.collect();
    let room = width.saturating_sub(offers.iter().map(Span::width).sum::<usize>() + 1);
    let (mark, style) = if alert.is_raised() {
        (" ! ", PLAIN)
    } else {
        (" ", DIM)
    };
    let fits = |sentence: &String| mark.len() + sentence.chars().count() <= room;
    let sentence = Some(alert.sentence(&screen.shelf))
        .filter(fits)
        .unwrap_or_else(|| alert.brief(&screen.shelf));
    ends(
        line(
            [span(mark, theme.warn.patch(BOLD)), span(sentence, style)],
            room,
        )
        .spans,
        offers,
        width,
    )
}

pub fn message(screen: &Screen, area: Rect) -> Lines {
    let (theme, width) = (&screen.theme, usize::from(area.width).saturating_sub(1));
    let Some(message) = &screen.message else {
        let fetching = |said: &String| {
            line(
                [
                    span(" Fetching… ", theme.accent),
                    span("esc cancels  ", PLAIN),
                    span(said, DIM),
                ],
                width,
            )
        };
        return screen.fetching.iter().map(fetching).collect();
    };
    let (mark, style) = match message.tone {
        Tone::Good => (" ✓ ", theme.good),
        Tone::Plain => (" · ", PLAIN),
        Tone::Bad => (" ✗ ", theme.bad),
    };
    let notes = message
        .notes
        .iter()
        .flat_map(|note| wrap(Span::raw("   "), &[span(note, DIM)], width));
    let mut lines: Lines = wrap(
        span(mark, style.patch(BOLD)),
        &[span(
            &message.text,
            if message.tone == Tone::Bad {
                style
            } else {
                PLAIN
            },
        )],
        width,
    )
    .into_iter()
    .chain(notes)
    .collect();
    let room = usize::from(area.height / 4).max(1);
    if lines.len() > room && room > 1 {
        let more = lines.split_off(room - 1).len();
        lines.push(Line::styled(
            format!("   and {} more", count(more, "line")),
            DIM,
        ));
    }
    lines.truncate(room);
    lines
}

pub fn footer(screen: &Screen, frame: &mut Frame<'_>, area: Rect) {
    let (theme, width) = (&screen.theme, usize::from(area.width));
    let field = match &screen.overlay {
        Some(Overlay::NewSkill(name, scope)) => {
            Some((format!(" New {} skill: ", scope.as_str()), name))
        }
        None if screen.filtering => Some((" /".to_owned(), &screen.list().query)),
        _ => None,
    };
    let hint = |binding: &keys::Binding| {
        vec![
            span(format!(" {}", binding.key()), theme.key()),
            span(format!(" {} ", binding.footer), PLAIN),
        ]
    };
    let contexts = screen.contexts();
    let mut hints: Vec<Vec<Span<'static>>> = keys::footer(&contexts).map(hint).collect();
    if let Some((prompt, input)) = field {
        let hidden = input.visual_scroll(width.saturating_sub(prompt.len() + 1));
        frame.set_cursor_position((
            area.x + (prompt.len() + input.visual_cursor() - hidden) as u16,
            area.y,
        ));
        let typed: String = input.value().chars().skip(hidden).collect();
        return frame.render_widget(
            ends(
                vec![span(prompt, theme.key()), span(typed, PLAIN)],
                hints.concat(),
                width,
            ),
            area,
        );
    }
    let level = screen.level().or(screen
        .target_rows()
        .first()
        .map(|row| default_level(&screen.shelf, row)));
    let reach = if level == Some(settings::SettingsLevel::Local) {
        "here only"
    } else {
        "everywhere"
    };
    let saves = if screen.tab == Tab::Shelf && screen.overlay.is_none() {
        vec![
            span("w", theme.key()),
            span(format!(" saves: {reach}"), DIM),
        ]
    } else {
        Vec::new()
    };
    // The last hint is the help, which leads to all the others.
    let needed = |hints: &[Vec<Span<'_>>], more: &[Span<'_>]| {
        hints
            .iter()
            .flatten()
            .chain(more)
            .map(Span::width)
            .sum::<usize>()
            + 1
    };
    while hints.len() > 2 && needed(&hints, if hints.len() > 5 { &saves } else { &[] }) > width {
        hints.remove(hints.len() - 2);
    }
    let margin = usize::from(needed(&hints, &saves) < width);
    frame.render_widget(ends(hints.concat(), saves, width - margin), area);
}
