//! The review deck and the fit proposal.

use super::dialogs::{before_and_after, yes_or_no};
use super::table::{Table, column};
use super::text::{
    BOLD, CURSOR, DIM, Lines, PLAIN, Theme, facts, line, panel, prose, scrolled, sections, span,
    wrap,
};
use crate::agent::claude::settings::FRACTION;
use crate::plan::review::{Card, Choice};
use crate::tui::deck::{Deck, Stage};
use crate::tui::fitting::Fitting;
use crate::tui::keys;
use crate::words::{capital, cell, count, thousands};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

const WIDTH: u16 = 96;
const HEIGHT: u16 = 26;
/// Below this height the choices can crowd out the heading, so the border names the skill.
const ROOMY: u16 = 14;

fn open(frame: &mut Frame<'_>, area: Rect, title: Vec<Span<'static>>, theme: &Theme) -> Rect {
    let area = area.centered_horizontally(Constraint::Max(WIDTH));
    let block = panel(title, theme.accent, area);
    let inner = block.inner(area);
    frame.render_widget(block, area);
    inner
}

pub fn deck(deck: &mut Deck, theme: &Theme, frame: &mut Frame<'_>, area: Rect) {
    let decided = deck.decisions().count();
    let (Some(card), Stage::Card | Stage::Removing) = (deck.card(), &deck.stage) else {
        let inner = open(
            frame,
            area,
            vec![
                span("Review", BOLD),
                span(format!(" · {}", count(decided, "decision")), PLAIN),
            ],
            theme,
        );
        let lines = summary(deck, theme, inner.width.into());
        if let Stage::Summary(scroll) = &mut deck.stage {
            scrolled(frame, inner, &lines, scroll);
        }
        return;
    };
    let area = area.centered_vertically(Constraint::Max(HEIGHT));
    let inner = open(
        frame,
        area,
        vec![
            span(
                if area.height < ROOMY {
                    &card.title
                } else {
                    "Review"
                },
                BOLD,
            ),
            span(
                format!(" · card {} of {}", deck.seen() + 1, deck.cards.len()),
                PLAIN,
            ),
        ],
        theme,
    );
    let width = usize::from(inner.width);
    let offer = match deck.stage {
        Stage::Removing => [
            prose(
                &format!(
                    "Move {} to the trash? It can be undone until you purge.",
                    card.title
                ),
                BOLD,
                width,
            ),
            vec![yes_or_no(theme)],
        ]
        .concat(),
        _ => offer(card, theme, width),
    };
    let total = match decided {
        0 => span("Nothing changes until the end.", DIM),
        _ => span(
            format!(
                "{} so far: {}",
                count(decided, "decision"),
                deck.total.sentence()
            ),
            theme.good,
        ),
    };
    // The choices keep their place from card to card, and the description takes what room is left.
    let bottom = sections([offer, wrap(Span::raw(""), &[total], width)]);
    let [top, foot] =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(bottom.len() as u16)])
            .areas(inner);
    let evidence = facts(card.evidence(&deck.shelf), width);
    let row = card
        .rows(&deck.shelf)
        .next()
        .filter(|_| card.plugin.is_none());
    let plugin = card
        .plugin
        .as_ref()
        .and_then(|id| deck.shelf.setup().plugin(id));
    let about = row
        .map(|row| {
            row.candidate
                .doc
                .as_ref()
                .map_or("Ships inside Claude Code.", |doc| &doc.description)
        })
        .or(plugin.and_then(|plugin| plugin.manifest["description"].as_str()));
    let mut about = prose(about.unwrap_or_default(), PLAIN, width);
    let room = usize::from(top.height).saturating_sub(evidence.len() + 3);
    if about.len() > room {
        about.truncate(room);
        about.last_mut().into_iter().for_each(|last| {
            *last = line(
                [span(format!("{} …", last.to_string().trim_end()), PLAIN)],
                width,
            )
        });
    }
    let heading = line(
        [
            span(&card.title, theme.key()),
            span(
                format!(
                    "  {}",
                    row.map_or("plugin", |row| row.candidate.scope.as_str())
                ),
                DIM,
            ),
        ],
        width,
    );
    frame.render_widget(
        Paragraph::new(sections([[vec![heading], about].concat(), evidence])),
        top,
    );
    frame.render_widget(Paragraph::new(bottom), foot);
}

fn offer(card: &Card, theme: &Theme, width: usize) -> Lines {
    let verdict = card
        .suggestion
        .map(|choice| span(format!("Suggested: {}. ", choice.label()), BOLD));
    let button = |choice: &Choice| {
        let (key, label) = (keys::for_choice(*choice), choice.label());
        let styles = if card.suggestion == Some(*choice) {
            [CURSOR.patch(BOLD); 2]
        } else {
            [theme.key(), PLAIN]
        };
        [
            span(format!(" {key}"), styles[0]),
            span(format!(" {label} "), styles[1]),
            Span::raw(" "),
        ]
    };
    let reason = wrap(
        Span::raw(""),
        &verdict
            .into_iter()
            .chain([span(&card.reason, PLAIN)])
            .collect::<Vec<_>>(),
        width,
    );
    let mut buttons = vec![Line::default()];
    for spans in card.choices.iter().map(button) {
        if buttons.last().is_some_and(|last| {
            last.width() + spans.iter().map(Span::width).sum::<usize>() > width + 1
        }) {
            buttons.push(Line::default());
        }
        buttons
            .last_mut()
            .into_iter()
            .for_each(|last| last.spans.extend(spans.clone()));
    }
    sections([reason, buttons])
}

fn summary(deck: &Deck, theme: &Theme, width: usize) -> Lines {
    let notes = &deck.notes;
    if deck.cards.is_empty() {
        return prose(
            "Nothing to review: every skill that costs something is in use, turned down or kept.",
            theme.good,
            width,
        );
    }
    let mut groups: indexmap::IndexMap<&str, Vec<&str>> = Default::default();
    deck.decisions()
        .for_each(|(card, choice)| groups.entry(choice.label()).or_default().push(&card.title));
    let question = match (groups.is_empty(), deck.card()) {
        (true, _) => return prose("You decided nothing, so nothing changes.", PLAIN, width),
        (false, Some(_)) => "Apply what you have decided so far? One u takes it all back.",
        (false, None) => "Apply these as one change? One u takes it all back.",
    };
    let column = groups
        .keys()
        .map(|label| label.len() + 1)
        .max()
        .unwrap_or(0)
        .max(10);
    let decisions = groups.iter().flat_map(|(label, names)| {
        wrap(
            span(cell(&capital(label), column), theme.accent),
            &[span(names.join(", "), PLAIN)],
            width,
        )
    });
    sections([
        prose(question, BOLD, width),
        before_and_after(&deck.total, width),
        decisions.collect(),
        prose(&notes.join("\n"), DIM, width),
    ])
}

pub fn fit(fitting: &mut Fitting, theme: &Theme, frame: &mut Frame<'_>, area: Rect) {
    let inner = open(
        frame,
        area,
        vec![
            span("Fit", BOLD),
            span(" · unused skills give way, and no file moves", PLAIN),
        ],
        theme,
    );
    let (width, fit) = (usize::from(inner.width), &fitting.fit);
    let mut words = sections([
        before_and_after(&fitting.effect, width),
        prose(&fit.remarks().join("\n"), PLAIN, width),
    ]);
    words.push(Line::default());
    let [top, rows] =
        Layout::vertical([Constraint::Max(words.len() as u16), Constraint::Min(3)]).areas(inner);
    frame.render_widget(Paragraph::new(words), top);
    let table = Table::new(
        &[
            column("", 3, 8),
            column("Skill", 16, 9).up_to(44),
            column("Becomes", 10, 7),
            column("Chars freed", 12, 2).right(),
        ],
        width,
    );
    let shown = fitting.cursor.window(
        usize::from(rows.height).saturating_sub(1),
        fitting.stands.len(),
    );
    let row = |at: usize| {
        let (name, becomes, frees) = match fit.lines.get(at) {
            Some(line) => (
                line.card.title.clone(),
                line.choice.label().to_owned(),
                thousands(line.frees),
            ),
            None => (
                FRACTION.to_owned(),
                fit.raise
                    .map(|raise| raise.fraction.to_string())
                    .unwrap_or_default(),
                String::new(),
            ),
        };
        let (tick, style) = if fitting.stands[at] {
            ("[x]", PLAIN)
        } else {
            ("[ ]", DIM)
        };
        table.row(
            " ",
            [tick.to_owned(), name, becomes, frees]
                .map(|text| (text, style))
                .into(),
            at == fitting.cursor.at,
        )
    };
    let header = (!fitting.stands.is_empty()).then(|| table.header());
    frame.render_widget(
        Paragraph::new(header.into_iter().chain(shown.map(row)).collect::<Lines>()),
        rows,
    );
}
