//! The list of the Shelf tab, with the cells of a skill's line and of a pack's.

use super::ListView;
use crate::agent::outcome::{State, Status};
use crate::agent::reason::Reason;
use crate::features::check::Severity;
use crate::features::overview::order::ListedRow;
use crate::features::overview::{COLUMNS, ColumnKind, ShelfColumn};
use crate::features::plan::targets::Operation;
use crate::shelf::pack::PackTotals;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Kind;
use crate::tui::draw::header::model_and_source;
use crate::tui::draw::table::{Cell, Column};
use crate::tui::draw::text::{
    self, ACCENT, BAD, BOLD, DIM, GOOD, KEY, Lines, PLAIN, Spans, prose, sections, severity_style,
    span,
};
use crate::tui::screen::Screen;
use crate::tui::tabs::shelf::{ShelfItem, ShelfTab};
use crate::words::{capital, count, some_of};
use ratatui::layout::Rect;
use ratatui::style::Style;
use std::collections::BTreeSet;
use std::sync::LazyLock;

static LAYOUT: LazyLock<Vec<Column>> =
    LazyLock::new(|| COLUMNS.iter().filter_map(layout).collect());

fn layout(column: &ShelfColumn) -> Option<Column> {
    let place = column.on_screen?;
    let plain = Column::new(place.title, place.width).priority(place.priority);
    Some(match column.kind {
        ColumnKind::Name => plain.up_to(44),
        ColumnKind::Origin => plain.yields_to_name(),
        ColumnKind::Figure => plain.right(),
        ColumnKind::LastUse => plain.apart(),
        _ => plain,
    })
}

pub(super) fn view(screen: &Screen, area: Rect, has_pane: bool, width: usize) -> ListView {
    let shelf = &screen.loaded.shelf;
    let mut view = ListView::new(&LAYOUT, cells);
    if shelf
        .rows
        .iter()
        .all(|row| row.uses.here == row.uses.total())
    {
        view.idle_column = Some("Here");
    }
    let skills = count(shelf.skills().len(), "skill");
    view.heading = if shelf.agent().has_subagents() {
        format!("{skills} · {}", count(shelf.subagents().len(), "subagent"))
    } else {
        format!("{skills} in {}", shelf.agent().title())
    };
    let sort = screen.tabs.shelf.order.sort;
    view.remarks = vec![span(format!("by {}", sort.label()), PLAIN)];
    if let Some(since) = shelf.covered {
        let day = since.day(shelf.now());
        view.remarks.push(span(format!("history since {day}"), DIM));
    }
    view.caption = caption(screen, area, has_pane);
    if !shelf.setup().has_users_skills() {
        view.advice = first_steps(shelf, width);
    }
    view
}

/// What the prediction assumes, and how it compares with the last real session. `i` has it in full.
fn caption(screen: &Screen, area: Rect, has_pane: bool) -> Spans {
    let shelf = &screen.loaded.shelf;
    // Where the detail pane is out of sight, the border says the gist of it.
    if !has_pane {
        match screen.tabs.shelf.selected() {
            Some(ShelfItem::Pack(totals)) if !screen.loaded.scanning => {
                return vec![
                    span(format!(" {} ", totals.how_much_is_used()), PLAIN),
                    span(format!("{} ", totals.advice(shelf)), BOLD),
                ];
            }
            Some(ShelfItem::Skill(row))
                if let Some(reason @ Reason::OfAgent(_)) = &row.outcome.reason =>
            {
                let reason = capital(&reason.text(shelf.env()));
                return vec![span(format!(" {reason} "), PLAIN)];
            }
            _ => {}
        }
    }
    let mut assumption = shelf.assumption();
    let Some(comparison) = &screen.loaded.comparison else {
        return vec![span(format!(" {assumption} "), DIM)];
    };
    let verdict = comparison.sentence(shelf.now());
    let room = usize::from(area.width).saturating_sub(text::MARGINS);
    if format!("{assumption} · {verdict}").chars().count() > room {
        assumption = model_and_source(shelf);
    }
    let agrees = comparison.differences.is_empty();
    vec![
        span(format!(" {assumption} · "), DIM),
        span(format!("{verdict} "), if agrees { DIM } else { BOLD }),
    ]
}

/// For a user who has no skills yet.
fn first_steps(shelf: &Shelf, width: usize) -> Lines {
    let agent = shelf.agent();
    if !agent.is_main() {
        let news = format!("{} has no skills of yours yet.", agent.title());
        let next = format!(
            "It reads those in {}. + starts one, and `skillshelf sync {}` gives it Claude Code's.",
            shelf.env().show(&agent.user_skills(shelf.env())),
            agent.name()
        );
        return [prose(&news, BOLD, width), prose(&next, PLAIN, width)].concat();
    }
    let roots = shelf.setup().roots.iter();
    let own_roots = roots.filter(|root| root.scope.is_own());
    let folders = own_roots.map(|root| shelf.env().show(&root.dir.join(Kind::Skill.folder())));
    let looked = format!(
        "Looked in {}, the commands beside them, and your plugins.",
        some_of(folders)
    );
    let mut news = prose("You have no skills of your own yet.", BOLD, width);
    news.extend(prose(&looked, PLAIN, width));
    let next = "+ starts a skill, 4 lists some to install, and skillshelf --demo shows a full \
        shelf. The ones below ship with Claude Code.";
    sections([news, prose(next, PLAIN, width)])
}

fn cells(screen: &Screen, index: usize) -> Vec<Cell> {
    let shown = COLUMNS.iter().filter(|column| column.on_screen.is_some());
    let cell = |column| match screen.tabs.shelf.item(index) {
        ShelfItem::Skill(row) => skill_cell(screen, index, row, column),
        ShelfItem::Pack(totals) => pack_cell(screen, index, totals, column),
    };
    shown.map(cell).collect()
}

fn skill_cell(screen: &Screen, index: usize, row: &Row, column: &ShelfColumn) -> Cell {
    let tab = &screen.tabs.shelf;
    let shelf = &screen.loaded.shelf;
    let is_live = row.outcome.status.is_live();
    let style = if is_live { PLAIN } else { DIM };
    let listed = ListedRow {
        shelf,
        row,
        other_project: None,
    };
    let text = || (column.of_row)(shelf, &listed);
    match column.kind {
        ColumnKind::Text | ColumnKind::Figure => Cell::new(text(), style),
        ColumnKind::Name if tab.is_inside_pack(index) => {
            Cell::name("    ", row.name_in_pack(), "", style)
        }
        ColumnKind::Name if tab.is_folded() => Cell::name("  ", &text(), "", style),
        ColumnKind::Name => Cell::name("", &text(), "", style),
        ColumnKind::Problem => flag_cell(screen.tabs.problems.gravest_of(&row.key)),
        ColumnKind::Origin => Cell::dim(row.origin()),
        ColumnKind::State => state_cell(tab, row, style),
        ColumnKind::LastUse => last_use_cell(screen, row, style),
        ColumnKind::Trend => Cell::new(text(), ACCENT),
    }
}

fn pack_cell(screen: &Screen, index: usize, totals: &PackTotals, column: &ShelfColumn) -> Cell {
    let tab = &screen.tabs.shelf;
    let text = (column.of_pack)(totals);
    match column.kind {
        ColumnKind::Text | ColumnKind::Figure => Cell::plain(text),
        ColumnKind::Name => {
            let arrow = if tab.is_open(index) { "▾ " } else { "▸ " };
            Cell::name(arrow, &text, &format!(" {}", totals.size()), BOLD)
        }
        ColumnKind::Problem => {
            // A warning somewhere in a large pack is the rule, so only an error shows on its line.
            let rows = totals.rows(tab.shelf());
            let mut problems = rows.filter_map(|row| screen.tabs.problems.gravest_of(&row.key));
            flag_cell(problems.find(|severity| *severity == Severity::Error))
        }
        ColumnKind::Origin => Cell::dim(text),
        ColumnKind::State => pack_state_cell(tab, totals),
        ColumnKind::LastUse => pack_last_use_cell(screen, totals),
        ColumnKind::Trend => Cell::new(text, ACCENT),
    }
}

fn pack_last_use_cell(screen: &Screen, totals: &PackTotals) -> Cell {
    let shelf = &screen.loaded.shelf;
    // If none was ever used, a skill that is known to be unused speaks for the pack.
    let latest = totals.rows(shelf).max_by_key(|row| {
        let is_live = row.outcome.status.is_live();
        (row.is_in_use(), row.last, row.is_waste(), is_live)
    });
    match latest {
        Some(row) if row.last.is_some() && !row.is_used_only_by_others() => {
            Cell::plain(row.ago(shelf.now()))
        }
        Some(row) => last_use_cell(screen, row, PLAIN),
        None => Cell::empty(),
    }
}

fn last_use_cell(screen: &Screen, row: &Row, style: Style) -> Cell {
    // Until the transcripts are read, a skill with no uses may yet have some.
    if screen.loaded.scanning && row.last.is_none() && !row.is_in_use() {
        return Cell::dim("…");
    }
    Cell::new(row.last_use_or_remark(screen.loaded.shelf.now()), style)
}

fn flag_cell(gravest: Option<Severity>) -> Cell {
    match gravest {
        Some(severity) => Cell::new("!", severity_style(severity).patch(BOLD)),
        None => Cell::empty(),
    }
}

fn state_cell(tab: &ShelfTab, row: &Row, row_style: Style) -> Cell {
    if let Some(chosen) = tab.states.shown.get(&row.key) {
        return Cell::new(chosen.label(), KEY);
    }
    let style = match row.outcome.status {
        Status::Listed => GOOD,
        status if status.is_over_budget() || status.is_broken() => BAD,
        _ => row_style,
    };
    Cell::new(row.standing(), style)
}

/// The state that all of the pack's skills have, of those that can be given one.
fn pack_state_cell(tab: &ShelfTab, totals: &PackTotals) -> Cell {
    if totals.plugin_state(tab.shelf()) == Some(State::Off) {
        return Cell::plain(State::Off.label());
    }
    let mut states = BTreeSet::new();
    let mut is_unsaved = false;
    for row in totals.rows(tab.shelf()) {
        if Operation::SetState.check(row).is_ok() {
            states.insert(tab.shown_state(row));
            is_unsaved |= tab.states.shown.contains_key(&row.key);
        }
    }
    match Vec::from_iter(states)[..] {
        [] => Cell::empty(),
        [state] if is_unsaved => Cell::new(state.label(), KEY),
        [State::On] => Cell::new(State::On.label(), GOOD),
        [state] => Cell::plain(state.label()),
        _ => Cell::plain("mixed"),
    }
}
