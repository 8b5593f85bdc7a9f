//! The dialogs to read or choose from: the help, what the numbers rest on, the menu, the projects,
//! and why a skill does not fire.

use crate::features::plan::effect::Totals;
use crate::features::why::Answer;
use crate::shelf::Shelf;
use crate::shelf::verdict::Fact;
use crate::tui::action::Action;
use crate::tui::draw::table::{Cell, Column, Table};
use crate::tui::draw::text::{
    BAD, BOLD, DIM, GOOD, KEY, Lines, PLAIN, facts, prose, sections, span, wrap,
};
use crate::tui::draw::{header, overlay};
use crate::tui::keys::{self, Context};
use crate::tui::list::Scroll;
use crate::tui::overlay::menu::{Menu, ProjectPicker, Why};
use crate::tui::screen::Screen;
use crate::tui::screen::state::Loaded;
use crate::words::{cell, count, thousands};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

const KEYS_WIDTH: usize = 15;
/// In line with the meanings of the states below.
const MAIN_KEY_WIDTH: usize = 11;
/// The help starts with these, in a few words each. The table of keys has the keys.
const MAIN_ACTIONS: [(Action, &str); 10] = [
    (Action::Open, "look at a skill, or into a pack"),
    (Action::Cycle, "turn it down: on, name-only, user-only, off"),
    (Action::Archive, "archive it"),
    (Action::Edit, "edit it"),
    (Action::Undo, "undo"),
    (Action::Review, "review: the whole clean-up as one plan"),
    (Action::Filter, "filter the list"),
    (Action::Mark, "mark several"),
    (Action::Menu, "search for any other action"),
    (Action::Quit, "quit"),
];
const STATES: [(&str, &str); 5] = [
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

/// After the main keys and the states, those of the open tab come first.
pub fn draw_help(scroll: &Scroll, screen: &Screen, frame: &mut Frame<'_>, area: Rect) {
    let width = overlay::dialog_width(area);
    let mut main = Lines::new();
    for (action, words) in MAIN_ACTIONS {
        let key = span(cell(keys::for_action(action), MAIN_KEY_WIDTH), KEY);
        main.extend(wrap(key, &[span(words, PLAIN)], width));
    }
    let meanings = STATES.map(|(state, meaning)| (state, meaning.to_owned()));
    let mut states = vec![Line::from(span("States", BOLD))];
    states.extend(facts(meanings, width));

    let mut parts = vec![main, states];
    let mut key_sections = keys::sections();
    key_sections.sort_by_key(|section| section.context != Context::of_tab(screen.tabs.current));
    for section in key_sections {
        let mut lines = vec![Line::from(span(section.title, BOLD))];
        for binding in section.bindings {
            if binding.action != Action::NextAgent || screen.has_other_agents() {
                let keys = span(cell(binding.keys_to_press(), KEYS_WIDTH), KEY);
                lines.extend(wrap(keys, &[span(binding.help, PLAIN)], width));
            }
        }
        parts.push(lines);
    }
    overlay::draw_dialog("Keys", &sections(parts), scroll, frame, area);
}

pub fn draw_info(scroll: &Scroll, loaded: &Loaded, frame: &mut Frame<'_>, area: Rect) {
    let width = overlay::dialog_width(area);
    let mut basis = budget_facts(&loaded.shelf);
    basis.extend(history_facts(loaded));
    let caveat = "Chars are exact. Tokens are an estimate, marked with ~.";
    let lines = sections([facts(basis, width), prose(caveat, DIM, width)]);
    overlay::draw_dialog("What the numbers rest on", &lines, scroll, frame, area);
}

/// The budget, and the key to the gauge.
fn budget_facts(shelf: &Shelf) -> Vec<Fact> {
    if !shelf.agent().is_main() {
        return vec![
            ("Agent", shelf.assumption()),
            ("Size", shelf.listing.size_sentence()),
        ];
    }
    let budget = &shelf.listing.budget;
    let totals = Totals::of(&shelf.listing);
    let bundled = header::bundled_width(shelf);
    let size = format!("{}, {}", chars(budget.columns), budget.source);
    let mut facts = vec![
        ("Model", header::model_and_source(shelf)),
        ("Budget", size),
        ("▒ Bundled", chars(bundled)),
        ("█ Yours", chars(totals.wanted - bundled)),
    ];
    if totals.over() > 0 {
        facts.push(("▓ Over", chars(totals.over())));
    }
    facts
}

fn chars(number: usize) -> String {
    format!("{} chars", thousands(number))
}

fn history_facts(loaded: &Loaded) -> Vec<Fact> {
    let shelf = &loaded.shelf;
    let listing = match &loaded.comparison {
        Some(comparison) => comparison.sentence(shelf.now()),
        None => "no session of this project has recorded one".to_owned(),
    };
    let sessions = count(shelf.inputs.history.sessions.len(), "session");
    let history = match shelf.covered {
        Some(since) => format!(
            "{sessions}, and none missed since {}",
            since.day(shelf.now())
        ),
        None => sessions,
    };
    let mut facts = vec![("Listing", listing), ("History", history)];
    if let Some(gaps) = shelf.gaps() {
        facts.push(("Not seen", gaps));
    }
    facts
}

const MENU_COLUMNS: &[Column] = &[
    Column::new("Action", 20).priority(9).up_to(80),
    Column::new("Key", 5).right(),
];

pub fn draw_menu(menu: &Menu, frame: &mut Frame<'_>, area: Rect) {
    let matches = menu.matches();
    let count = matches.len();
    let title = format!("Actions ({count})");
    let inner = overlay::dialog(&title, count.max(1), frame, area);
    if matches.is_empty() {
        let text = "No such action here. Another row or tab may have it.";
        frame.render_widget(span(text, DIM), inner);
        return;
    }
    let table = Table::new(MENU_COLUMNS, None, overlay::dialog_width(area));
    let mut lines = Vec::new();
    for index in menu.cursor.window(inner.height.into(), count) {
        let binding = matches[index];
        let cells = vec![
            Cell::plain(binding.help),
            Cell::new(binding.first_key(), KEY),
        ];
        lines.push(table.row(" ", cells, index == menu.cursor.index));
    }
    frame.render_widget(Paragraph::new(lines), inner);
}

const PROJECT_COLUMNS: &[Column] = &[
    Column::new("Project", 16).priority(9).up_to(80),
    Column::new("Sessions", 9).priority(2).right(),
    Column::new("Last", 9).priority(3).apart(),
];

pub fn draw_projects(picker: &ProjectPicker, shelf: &Shelf, frame: &mut Frame<'_>, area: Rect) {
    let count = picker.projects.len();
    let inner = overlay::dialog("Projects in the history", count + 1, frame, area);
    let table = Table::new(PROJECT_COLUMNS, None, overlay::dialog_width(area));
    let current = shelf.setup().main_checkout();
    let height = usize::from(inner.height).saturating_sub(1);
    let mut lines = vec![table.header()];
    for index in picker.cursor.window(height, count) {
        let (folder, sessions, last) = &picker.projects[index];
        let mark = if *folder == current { "●" } else { " " };
        let cells = vec![
            Cell::plain(shelf.env().show(folder)),
            Cell::plain(thousands(*sessions)),
            Cell::plain(last.ago(shelf.now())),
        ];
        lines.push(table.row(mark, cells, index == picker.cursor.index));
    }
    frame.render_widget(Paragraph::new(lines), inner);
}

pub fn draw_why(why: &Why, shelf: &Shelf, frame: &mut Frame<'_>, area: Rect) {
    let width = overlay::dialog_width(area);
    let checklist = &why.diagnosis.checklist;
    let mut steps = Lines::new();
    for answer in &checklist.answers {
        steps.extend(step(answer, width));
    }
    // The verdict and the fix come first, so that a low terminal shows them without scrolling.
    let mut summary = prose(&checklist.verdict(shelf), BOLD, width);
    if let Some(repair) = &why.diagnosis.repair {
        let program = format!("skillshelf{}", shelf.agent().flag());
        let mut fix = vec![("x runs", repair.command(&program))];
        fix.extend(repair.explanation.clone().map(|text| ("", text)));
        summary.extend(facts(fix, width));
    }
    let lines = sections([summary, steps]);
    let title = format!("Why {} may not fire", checklist.subject);
    overlay::draw_dialog(&title, &lines, &why.scroll, frame, area);
}

fn step(answer: &Answer, width: usize) -> Lines {
    let (label_style, text_style) = match answer.holds {
        Some(true) => (GOOD, PLAIN),
        Some(false) => (BAD, PLAIN),
        None => (DIM, DIM),
    };
    let label = span(answer.label(), label_style);
    wrap(label, &[span(answer.detail.clone(), text_style)], width)
}
