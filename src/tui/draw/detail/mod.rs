//! The detail pane: its frame, the names of its pages, and the page that is open.

mod overview;
mod pages;

use super::text::{self, BOLD, DIM, Lines, PLAIN, Spans, UNDERLINED, clipped, span, width_of};
use crate::shelf::Shelf;
use crate::skill::candidate::Candidate;
use crate::tui::action::{Action, Page};
use crate::tui::draw::text::{ACCENT, KEY};
use crate::tui::screen::Screen;
use crate::tui::screen::state::Areas;
use crate::tui::tabs::Selected;
pub use overview::plugin_description;
pub use pages::BodyCache;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};

/// Draws the pane in `areas.detail`.
pub fn draw(screen: &Screen, body: &mut BodyCache, frame: &mut Frame<'_>, areas: &mut Areas) {
    let Some(selected) = screen.tabs.selected() else {
        return;
    };
    let area = areas.detail;
    let border = if screen.detail.has_focus { ACCENT } else { DIM };
    let inner = text::draw_box(frame, area, vec![span(title(selected), BOLD)], border);
    let content = draw_page_names(screen, frame, inner, areas);

    let pane = Pane {
        screen,
        shelf: &screen.loaded.shelf,
        width: inner.width.into(),
        height: area.height.into(),
    };
    let lines = match (screen.page(), candidate(selected)) {
        (Page::Body, Some(candidate)) => body.lines(&pane, candidate),
        (page, _) => &page_lines(&pane, page, selected),
    };
    text::draw_scrolled(frame, content, lines, &screen.detail.scroll);
}

fn title(selected: Selected<'_>) -> String {
    match selected {
        Selected::Skill(row) => row.name().to_owned(),

        Selected::Finding(finding) => finding.rule.name().to_owned(),
        Selected::Pack(totals) => totals.pack.name.clone(),
        Selected::Archived(item) => item.candidate.name.to_string(),
        Selected::Package(package) => package.candidate.name.to_string(),
        Selected::Change(change) => format!("change {}", change.id),
    }
}

fn candidate(selected: Selected<'_>) -> Option<&Candidate> {
    match selected {
        Selected::Skill(row) => Some(&row.candidate),
        Selected::Archived(item) => Some(&item.candidate),
        Selected::Package(package) => Some(&package.candidate),
        Selected::Pack(_) | Selected::Finding(_) | Selected::Change(_) => None,
    }
}

/// Draws the names of the pages, if there is more than one, and returns the room that is left.
fn draw_page_names(screen: &Screen, frame: &mut Frame<'_>, area: Rect, areas: &mut Areas) -> Rect {
    let pages = screen.pages();
    if pages.len() == 1 {
        return area;
    }
    let [names_area, rest] =
        Layout::vertical([Constraint::Length(2), Constraint::Fill(1)]).areas(area);
    let open_page = screen.page();
    let mut names = Spans::new();
    for &page in pages {
        if !names.is_empty() {
            names.push(span("  ", PLAIN));
        }
        let style = if page == open_page {
            KEY.patch(UNDERLINED)
        } else {
            DIM
        };
        let name = span(page.to_string(), style);
        let x = names_area.x + width_of(&names) as u16;
        let button = Rect::new(x, area.y, name.width() as u16, area.height.min(1));
        areas.buttons.push((button, Action::ShowPage(page)));
        names.push(name);
    }
    frame.render_widget(clipped(names, area.width.into()), names_area);
    rest
}

/// Every page but the body, which is too long to make anew for each frame.
fn page_lines(pane: &Pane<'_>, page: Page, selected: Selected<'_>) -> Lines {
    match (selected, page) {
        (Selected::Skill(row), Page::Files) => pages::own_files(pane, &row.candidate),
        (Selected::Skill(row), Page::Usage) => pages::usage_lines(pane, row),
        (Selected::Skill(_), Page::Agents) => pages::agent_lines(pane),
        (Selected::Skill(row), _) => overview::skill(pane, row),
        (Selected::Archived(item), Page::Files) => pages::own_files(pane, &item.candidate),
        (Selected::Archived(item), _) => overview::archived(pane, item),
        (Selected::Package(package), Page::Files) => pages::package_files(pane, package),
        (Selected::Package(package), _) => overview::package(pane, package),

        (Selected::Pack(totals), _) => overview::pack(pane, totals),
        (Selected::Finding(finding), _) => overview::finding(pane, finding),
        (Selected::Change(change), _) => overview::change(pane, change),
    }
}

pub struct Pane<'a> {
    pub screen: &'a Screen,
    pub shelf: &'a Shelf,
    /// The room for text.
    pub width: usize,
    /// Of the whole pane, with its border.
    pub height: usize,
}

impl Pane<'_> {
    /// Whether the user has entered the pane. Until then it is only glanced at, and says less.
    pub fn has_focus(&self) -> bool {
        self.screen.detail.has_focus
    }
}
