//! The detail pane: its frame, and the Overview page of each kind of item.

use super::pages;
use super::text::{
    BOLD, DIM, Lines, PLAIN, facts, line, panel, prose, scrolled, sections, span, wrap,
};
use crate::check::{Finding, Severity};
use crate::plan::Package;
use crate::present::facts::Fact;
use crate::shelf::Row;
use crate::shelf::survey::SkillAnalysis;
use crate::skill::candidate::Candidate;
use crate::skill::key::SkillKey;
use crate::tui::items::Item;
use crate::tui::keys::Action;
use crate::tui::screen::{Page, Screen};
use crate::words::{capital, count, tokens};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Modifier;
use std::sync::Arc;

pub fn pane(screen: &mut Screen, frame: &mut Frame<'_>, area: Rect) {
    let Some(item) = screen.list().selected() else {
        return;
    };
    let block = panel(
        vec![span(title(screen, item), BOLD)],
        if screen.in_detail {
            screen.theme.accent
        } else {
            DIM
        },
        area,
    );
    let (inner, all, page) = (block.inner(area), screen.pages(), screen.shown_page());
    frame.render_widget(block, area);
    screen.areas.detail = area;
    let [head, content] = Layout::vertical([
        Constraint::Length(if all.len() > 1 { 2 } else { 0 }),
        Constraint::Fill(1),
    ])
    .areas(inner);
    let (width, mut x, mut labels) = (usize::from(inner.width), head.x, Vec::new());
    for other in all {
        let label = span(
            format!("{other:?}"),
            if *other == page {
                screen.theme.key().add_modifier(Modifier::UNDERLINED)
            } else {
                DIM
            },
        );
        screen.areas.buttons.push((
            Rect::new(x, head.y, label.width() as u16, head.height.min(1)),
            Action::Page(*other),
        ));
        x += label.width() as u16 + 2;
        labels.extend([label, span("  ", PLAIN)]);
    }
    labels.pop();
    frame.render_widget(line(labels, width), head);
    let subject = subject(screen, item);
    let lines = match (page, subject, screen.selected_row()) {
        (Page::Body, Some((candidate, _)), _) => {
            let lines = screen.body.lines(
                &candidate,
                screen.shelf.listing.budget.tokenizer,
                &screen.theme,
                width,
            );
            return scrolled(frame, content, lines, &mut screen.scroll);
        }
        (Page::Files, Some((candidate, analysis)), _) => {
            pages::files(screen, &candidate, analysis.as_ref(), width)
        }
        (Page::Usage, _, Some(row)) => pages::usage(screen, row, width),
        (Page::Agents, ..) => pages::agents(screen, width),
        _ => overview(screen, item, width).unwrap_or_default(),
    };
    scrolled(frame, content, &lines, &mut screen.scroll);
}

fn subject(screen: &Screen, item: Item) -> Option<(Arc<Candidate>, Option<SkillAnalysis>)> {
    let shelf = &screen.shelf;
    let candidate = match item {
        Item::Skill(at) => &shelf.rows[at].candidate,
        Item::Archived(at) => &shelf.inputs.archive[at].candidate,
        Item::Package(at) => {
            return screen
                .catalog
                .as_ref()?
                .packages
                .get(at)
                .map(|package| (package.candidate.clone(), Some(package.analysis.clone())));
        }
        _ => return None,
    };
    Some((
        candidate.clone(),
        screen
            .surveyed
            .as_ref()
            .and_then(|shelf| shelf.analysis(&SkillKey::of(candidate)))
            .cloned(),
    ))
}

fn title(screen: &Screen, item: Item) -> String {
    match item {
        Item::Skill(at) => screen.shelf.rows[at].name().to_owned(),
        Item::Plugin(at) => screen.shelf.setup().plugins[at].id.clone(),
        Item::Finding(at) => screen
            .findings
            .iter()
            .flat_map(|findings| findings.get(at))
            .map(|finding| finding.rule.name())
            .collect(),
        Item::Change(at) => format!("change {}", screen.journal[at].id),
        _ => subject(screen, item)
            .map(|(candidate, _)| candidate.name.clone())
            .unwrap_or_default()
            .to_string(),
    }
}

fn overview(screen: &Screen, item: Item, width: usize) -> Option<Lines> {
    let (shelf, env) = (&screen.shelf, screen.shelf.env());
    let frontmatter = |candidate: &Candidate| frontmatter(screen, candidate, width);
    Some(match item {
        Item::Skill(at) => {
            let row = &shelf.rows[at];
            let findings = screen
                .findings
                .iter()
                .flatten()
                .filter(|finding| finding.key.as_ref() == Some(&row.key));
            sections([
                description(screen, &row.candidate, width),
                flags(screen, findings, width),
                facts(shelf.overview(row, screen.surveyed.as_ref()), width),
                frontmatter(&row.candidate),
            ])
        }
        Item::Plugin(at) => {
            let plugin = &shelf.setup().plugins[at];
            let rows: Vec<&Row> = shelf.plugin_rows(&plugin.id).collect();
            let told = [
                (
                    "Version",
                    plugin
                        .version
                        .clone()
                        .unwrap_or_else(|| "unknown".to_owned()),
                ),
                (
                    "Always",
                    format!(
                        "{} tokens",
                        tokens(rows.iter().map(|row| row.cost.tokens).sum())
                    ),
                ),
            ];
            let told = told
                .into_iter()
                .chain(plugin.extras().into_iter().map(|extra| ("Also has", extra)))
                .chain([("Path", env.show(&plugin.root))]);
            let skills = rows.iter().flat_map(|row| {
                prose(
                    &format!("{}: {}, {}", row.name(), row.tokens(), row.ago(shelf.now())),
                    PLAIN,
                    width,
                )
            });
            sections([
                prose(
                    plugin.manifest["description"].as_str().unwrap_or_default(),
                    PLAIN,
                    width,
                ),
                facts(told, width),
                skills.collect(),
            ])
        }
        Item::Finding(at) => finding(screen, screen.findings.as_ref()?.get(at)?, width),
        Item::Archived(at) => {
            let item = &shelf.inputs.archive[at];
            let told = [
                ("Status", item.reason()),
                ("Goes to", env.show(&item.origin)),
            ]
            .into_iter()
            .chain(shelf.whereabouts(&item.candidate));
            sections([
                description(screen, &item.candidate, width),
                facts(told, width),
                frontmatter(&item.candidate),
            ])
        }
        Item::Package(at) => {
            let package = screen.catalog.as_ref()?.packages.get(at)?;
            let told = facts(package_facts(screen, package), width);
            sections([
                description(screen, &package.candidate, width),
                flags(screen, package.findings.iter(), width),
                told,
                frontmatter(&package.candidate),
            ])
        }
        Item::Change(at) => {
            let entry = &screen.journal[at];
            let told = [
                Some(("When", entry.at.minute())),
                Some(("State", entry.state().to_owned())),
                entry
                    .project
                    .as_ref()
                    .map(|project| ("Project", env.show(project))),
            ];
            let steps = entry
                .steps(env)
                .into_iter()
                .flat_map(|step| wrap(span("· ", DIM), &[span(step, PLAIN)], width));
            sections([
                prose(&capital(&entry.summary), PLAIN, width),
                facts(told.into_iter().flatten(), width),
                steps.collect(),
            ])
        }
    })
}

/// Beside the list a long one is cut, so that the figures stay in sight.
fn description(screen: &Screen, candidate: &Candidate, width: usize) -> Lines {
    let glance = usize::from(screen.areas.detail.height / 4).max(3);
    let Some(doc) = &candidate.doc else {
        return prose(
            if candidate.bundled.is_some() {
                "Ships inside Claude Code."
            } else {
                ""
            },
            PLAIN,
            width,
        );
    };
    let mut lines = [
        prose(&doc.description, PLAIN, width),
        prose(&doc.when_to_use, PLAIN, width),
    ]
    .concat();
    if !screen.in_detail && lines.len() > glance + 1 {
        lines.truncate(glance);
        lines.push(span("… enter shows the rest", DIM).into());
    }
    lines
}

/// Beside the list, without the fields that the pane has shown already.
fn frontmatter(screen: &Screen, candidate: &Candidate, width: usize) -> Lines {
    let mut is_repeat = false;
    let is_wanted = |line: &&str| {
        if line.starts_with(|c: char| !c.is_whitespace()) {
            is_repeat = ["name:", "description:", "when_to_use:"]
                .iter()
                .any(|key| line.starts_with(key));
        }
        screen.in_detail || !is_repeat
    };
    let lines = candidate
        .doc
        .iter()
        .flat_map(|doc| doc.front_text().lines());
    lines
        .filter(is_wanted)
        .flat_map(|line| prose(line, DIM, width))
        .collect()
}

fn flags<'a>(screen: &Screen, findings: impl Iterator<Item = &'a Finding>, width: usize) -> Lines {
    let flag = |finding: &Finding| {
        wrap(
            span("! ", screen.theme.level(finding.level).patch(BOLD)),
            &[span(capital(&finding.message), PLAIN)],
            width,
        )
    };
    findings
        .filter(|finding| finding.level != Severity::Note)
        .flat_map(flag)
        .collect()
}

fn finding(screen: &Screen, finding: &Finding, width: usize) -> Lines {
    let theme = &screen.theme;
    let place = finding
        .place(screen.shelf.env())
        .map(|place| prose(&place, DIM, width))
        .unwrap_or_default();
    let snippet = finding
        .excerpt()
        .map(|snippet| {
            wrap(
                span("│ ", theme.level(finding.level)),
                &[span(snippet, PLAIN)],
                width,
            )
        })
        .unwrap_or_default();
    let remedy = [
        Some(("Fix", finding.hint.clone())),
        finding
            .fix
            .as_ref()
            .map(|_| ("", "x does it, and u undoes it.".to_owned())),
    ];
    let diff = finding
        .diff
        .iter()
        .flat_map(|diff| diff.lines())
        .take(2_000)
        .flat_map(|text| prose(text, theme.diff(text), width));
    sections([
        prose(&capital(&finding.message), BOLD, width),
        [place, snippet].concat(),
        facts(remedy.into_iter().flatten(), width),
        diff.collect(),
    ])
}

fn package_facts(screen: &Screen, package: &Package) -> Vec<Fact> {
    let (shelf, candidate) = (&screen.shelf, &package.candidate);
    let effect = screen.package_effect.as_ref();
    let told = [
        Some((
            "Source",
            shelf.env().show(package.checkout.source.label().as_ref()),
        )),
        candidate.plugin.clone().map(|id| ("Plugin", id)),
        Some((
            "Always",
            format!("{} tokens", tokens(package.cost(shelf).tokens)),
        )),
        shelf
            .body_tokens(candidate)
            .map(|body| ("When run", format!("{} tokens", tokens(body)))),
        effect.map(|effect| ("Listing", effect.sentence())),
        Some(("Files", count(package.analysis.bundle.files.len(), "file"))),
    ];
    told.into_iter()
        .flatten()
        .chain(shelf.powers(candidate, Some(&package.analysis)))
        .collect()
}
