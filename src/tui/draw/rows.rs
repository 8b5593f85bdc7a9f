//! The list of each tab.

use super::table::{Cell, Column, Table, column};
use super::text::{BOLD, DIM, Lines, PLAIN, line, panel, prose, sections, span};
use crate::agent::claude::precedence::Status;
use crate::check::Severity;
use crate::env::leaf;
use crate::shelf::Row;
use crate::shelf::credit::WEEKS;
use crate::skill::candidate::{Kind, Scope};
use crate::skill::identity::Identity;
use crate::tui::items::Item;
use crate::tui::screen::{Screen, Tab};
use crate::words::{count, some_of, sparkline, tokens};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::text::Span;
use ratatui::widgets::{Padding, Paragraph};

const SHELF: &[Column] = &[
    column("Name", 20, 9).up_to(44),
    column("", 1, 5),
    column("From", 7, 2),
    column("State", 9, 8),
    column("Tokens", 6, 7).right(),
    column("Uses", 4, 3).right(),
    column("Last use", 8, 6).apart(),
    column("12 weeks", 12, 1).apart().up_to(16),
];
const PROBLEMS: &[Column] = &[
    column("Level", 7, 7),
    column("Where", 20, 9).apart(),
    column("Rule", 21, 6).apart(),
    column("Problem", 36, 8).apart().up_to(200),
];
const ARCHIVE: &[Column] = &[
    column("Name", 20, 9).up_to(44),
    column("From", 7, 2),
    column("Archived", 10, 7).apart(),
    column("Uses", 5, 3).right(),
    column("", 9, 6).apart().up_to(20),
];
const CATALOG: &[Column] = &[
    column("Name", 20, 9).up_to(32),
    column("Tokens", 7, 7).right(),
    column("", 9, 6).apart(),
    column("Source", 16, 5).apart().up_to(60),
];
const HISTORY: &[Column] = &[
    column("Id", 4, 2).right(),
    column("When", 8, 5).apart(),
    column("Change", 20, 9).apart().up_to(200),
    column("", 11, 7),
];

pub fn list(screen: &mut Screen, frame: &mut Frame<'_>, area: Rect) {
    let basis = if screen.tab == Tab::Shelf {
        basis(screen, usize::from(area.width).saturating_sub(4))
    } else {
        Vec::new()
    };
    let block = panel(title(screen), DIM, area)
        .padding(Padding::ZERO)
        .title_bottom(line(basis, usize::from(area.width).saturating_sub(2)));
    let inner = block.inner(area);
    frame.render_widget(block, area);
    let advice = advice(screen, usize::from(inner.width).saturating_sub(4));
    let height = if advice.is_empty() {
        0
    } else {
        advice.len() as u16 + 2
    };
    let [words, head, rows] = Layout::vertical([
        Constraint::Length(height),
        Constraint::Length(1),
        Constraint::Fill(1),
    ])
    .areas(inner);
    frame.render_widget(Paragraph::new(advice), words.inner(Margin::new(2, 1)));
    let len = screen.list().items.len();
    if len == 0 {
        return;
    }
    let table = Table::new(
        [SHELF, PROBLEMS, ARCHIVE, CATALOG, HISTORY][screen.tab as usize],
        inner.width.into(),
    );
    let shown = screen.list_mut().cursor.window(rows.height.into(), len);
    screen.areas.rows = rows;
    let list = screen.list();
    let row = |at: usize| {
        let ((key, item), is_selected) = (&list.items[at], at == list.cursor.at);
        let mark = if list.marks.contains(key) {
            "●"
        } else if is_selected {
            "▸"
        } else {
            " "
        };
        table.row(mark, cells(screen, *item), is_selected && !screen.in_detail)
    };
    frame.render_widget(table.header(), head);
    frame.render_widget(Paragraph::new(shown.map(row).collect::<Lines>()), rows);
}

fn title(screen: &Screen) -> Vec<Span<'static>> {
    let (list, shelf) = (screen.list(), &screen.shelf);
    let total = count(
        list.total,
        [
            "skill",
            "finding",
            "archived skill",
            "installable skill",
            "change",
        ][screen.tab as usize],
    );
    let total = if screen.tab == Tab::Shelf && screen.order.folded {
        format!("{} rows, folded by plugin", list.total)
    } else {
        total
    };
    let query = list.query.value();
    let is_shelf = screen.tab == Tab::Shelf;
    let notes = screen
        .findings
        .iter()
        .flatten()
        .filter(|finding| finding.level == Severity::Note)
        .count();
    let parts = [
        (!query.is_empty()).then(|| span(format!("/{query}"), screen.theme.key())),
        (!list.marks.is_empty())
            .then(|| span(format!("{} marked", list.marks.len()), screen.theme.key())),
        is_shelf.then(|| span(format!("by {}", screen.order.sort.label()), PLAIN)),
        shelf
            .covered
            .filter(|_| is_shelf)
            .map(|since| span(format!("history since {}", since.day(shelf.now())), DIM)),
        (screen.tab == Tab::Problems && notes > 0)
            .then(|| span(format!("{notes} of them only notes"), DIM)),
        (screen.tab == Tab::History && !screen.trash.is_empty())
            .then(|| span(format!("{} in the trash", screen.trash.len()), PLAIN)),
    ];
    let lead = span(
        if query.is_empty() {
            total
        } else {
            format!("{} of {total}", list.items.len())
        },
        BOLD,
    );
    [lead]
        .into_iter()
        .chain(
            parts
                .into_iter()
                .flatten()
                .flat_map(|part| [span(" · ", DIM), part]),
        )
        .collect()
}

/// What the prediction assumes, and how it compares with the last real session. `i` has it in full.
fn basis(screen: &Screen, room: usize) -> Vec<Span<'static>> {
    let (shelf, budget) = (&screen.shelf, &screen.shelf.listing.budget);
    let Some(comparison) = &screen.comparison else {
        return vec![span(format!(" {} ", shelf.assumption()), DIM)];
    };
    let verdict = comparison.sentence(shelf.now());
    let forms = [
        shelf.assumption(),
        format!(
            "{} ({})",
            budget.model,
            budget.model_source.text(shelf.env())
        ),
    ];
    let assumed = forms
        .iter()
        .find(|form| form.chars().count() + verdict.len() + 3 <= room)
        .unwrap_or(&forms[1]);
    vec![
        span(format!(" {assumed} · "), DIM),
        span(
            format!("{verdict} "),
            if comparison.differences.is_empty() {
                DIM
            } else {
                BOLD
            },
        ),
    ]
}

/// What to say where there is little or nothing to list.
fn advice(screen: &Screen, width: usize) -> Lines {
    let (list, setup, env) = (screen.list(), screen.shelf.setup(), screen.shelf.env());
    let unfetched = screen
        .catalog
        .as_ref()
        .filter(|catalog| !catalog.unfetched.is_empty())
        .map(|catalog| format!("F fetches {} with git.", some_of(&catalog.unfetched)));
    let text = match screen.tab {
        _ if list.items.is_empty() && list.total > 0 => {
            "Nothing matches. Esc clears the filter.".to_owned()
        }
        Tab::Shelf
            if screen
                .shelf
                .rows
                .iter()
                .all(|row| row.candidate.scope == Scope::Bundled) =>
        {
            let folders = setup
                .roots
                .iter()
                .filter(|root| root.scope.is_own())
                .map(|root| env.show(&root.dir.join(Kind::Skill.folder())));
            let looked = format!(
                "Looked in {}, the commands beside them, and your plugins.",
                some_of(folders)
            );
            let next = "n starts a skill, 4 lists some to install, and skillshelf --demo shows a full shelf. The ones below ship with Claude Code.";
            return sections([
                [
                    prose("You have no skills of your own yet.", BOLD, width),
                    prose(&looked, PLAIN, width),
                ]
                .concat(),
                prose(next, PLAIN, width),
            ]);
        }
        Tab::Catalog if screen.catalog.is_none() => "Reading the marketplaces…".to_owned(),
        Tab::Catalog if list.total == 0 => format!(
            "No marketplace is on this machine. {}",
            unfetched
                .unwrap_or_else(|| format!("{} can name sources.", env.show(&env.config_file)))
        ),
        Tab::Catalog => unfetched.unwrap_or_default(),
        _ if list.total > 0 => String::new(),
        Tab::Problems if screen.findings.is_none() => "Checking…".to_owned(),
        Tab::Problems => "No problems found.".to_owned(),
        Tab::Archive => "The archive is empty. On the Shelf, a moves a skill here.".to_owned(),
        _ => "No change has been made yet. Each one is listed here, and can be undone.".to_owned(),
    };
    prose(&text, PLAIN, width)
}

fn cells(screen: &Screen, item: Item) -> Vec<Cell> {
    let (shelf, theme, now) = (&screen.shelf, &screen.theme, screen.shelf.now());
    let plain = |text: &str| (text.to_owned(), PLAIN);
    let dim = |text: &str| (text.to_owned(), DIM);
    match item {
        Item::Skill(at) => skill(screen, &shelf.rows[at]),
        Item::Plugin(at) => {
            let plugin = &shelf.setup().plugins[at];
            let rows: Vec<&Row> = shelf.plugin_rows(&plugin.id).collect();
            let sum = |of: &dyn Fn(&Row) -> usize| rows.iter().map(|row| of(row)).sum::<usize>();
            let weeks: [usize; WEEKS] =
                std::array::from_fn(|week| sum(&|row| row.uses.weeks[week]));
            let is_on = shelf.setup().is_on(plugin);
            let last = rows
                .iter()
                .max_by_key(|row| row.last)
                .map(|row| row.ago(now))
                .unwrap_or_default();
            let (name, cost) = (
                format!("{} ({})", plugin.name, count(rows.len(), "skill")),
                if is_on {
                    tokens(sum(&|row| row.cost.tokens))
                } else {
                    "–".to_owned()
                },
            );
            let uses = sum(&|row| row.uses.total()).to_string();
            vec![
                (name, BOLD),
                plain(""),
                dim("plugin"),
                plain(if is_on { "on" } else { "off" }),
                plain(&cost),
                plain(&uses),
                plain(&last),
                (sparkline(&weeks), theme.accent),
            ]
        }
        Item::Finding(at) => screen
            .findings
            .iter()
            .flat_map(|findings| findings.get(at))
            .flat_map(|finding| {
                let subject = finding
                    .skill
                    .clone()
                    .or(finding.path.as_deref().map(leaf))
                    .unwrap_or_else(|| "the shelf".to_owned());
                [
                    (
                        finding.level.as_str().to_owned(),
                        theme.level(finding.level),
                    ),
                    plain(&subject),
                    plain(finding.rule.name()),
                    dim(&finding.message),
                ]
            })
            .collect(),
        Item::Archived(at) => {
            let item = &shelf.inputs.archive[at];
            let uses = shelf
                .credits
                .tally(&Identity::of(&item.candidate))
                .total()
                .to_string();
            let remark = (if item.put_back { "put back" } else { "" }.to_owned(), BOLD);
            vec![
                plain(&item.candidate.name),
                dim(item.candidate.scope.as_str()),
                plain(item.date.as_deref().unwrap_or("by hand")),
                plain(&uses),
                remark,
            ]
        }
        Item::Package(at) => screen
            .catalog
            .iter()
            .flat_map(|catalog| catalog.packages.get(at))
            .flat_map(|package| {
                let source =
                    package.candidate.plugin.clone().unwrap_or_else(|| {
                        shelf.env().show(package.checkout.source.label().as_ref())
                    });
                let installed = (
                    if package.is_installed(shelf) {
                        "installed"
                    } else {
                        ""
                    }
                    .to_owned(),
                    theme.good,
                );
                [
                    plain(&package.candidate.name),
                    plain(&tokens(package.cost(shelf).tokens)),
                    installed,
                    dim(&source),
                ]
            })
            .collect(),
        Item::Change(at) => {
            let entry = &screen.journal[at];
            let (style, state) = if entry.stands() {
                (PLAIN, "")
            } else {
                (DIM, entry.state())
            };
            vec![
                dim(&entry.id.to_string()),
                dim(&entry.at.ago(now)),
                (entry.summary.clone(), style),
                dim(state),
            ]
        }
    }
}

fn skill(screen: &Screen, row: &Row) -> Vec<Cell> {
    let theme = &screen.theme;
    let base = if row.outcome.status.is_live() {
        PLAIN
    } else {
        DIM
    };
    let state = match (screen.ahead.get(&row.key), row.outcome.status) {
        (Some(state), _) => (state.label().to_owned(), theme.key()),
        (None, Status::Listed) => (row.standing(), theme.good),
        (None, Status::Dropped | Status::Broken) => (row.standing(), theme.bad),
        (None, _) => (row.standing(), base),
    };
    let flag = screen
        .flagged
        .get(&row.key)
        .map_or((String::new(), PLAIN), |level| {
            ("!".to_owned(), theme.level(*level).patch(BOLD))
        });
    // That a skill which costs nothing is unused is no news.
    let trend = match row.remark() {
        "" => (sparkline(&row.uses.weeks), theme.accent),
        remark if row.is_waste() => (remark.to_owned(), PLAIN),
        remark => (
            remark
                .replace("too few", "few")
                .replace("short history", "too early"),
            DIM,
        ),
    };
    let figures = [
        row.tokens(),
        row.uses.total().to_string(),
        row.ago(screen.shelf.now()),
    ]
    .map(|text| (text, base));
    [
        (row.name().to_owned(), base),
        flag,
        (row.candidate.scope.as_str().to_owned(), DIM),
        state,
    ]
    .into_iter()
    .chain(figures)
    .chain([trend])
    .collect()
}
