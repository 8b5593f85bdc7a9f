//! The first page of the pane: of a skill, a pack, a finding or a change.

use super::Pane;
use crate::change::archive::Archived;
use crate::change::journal::JournalEntry;
use crate::features::check::{Finding, Severity};
use crate::features::sources::package::Package;
use crate::shelf::pack::PackTotals;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::{Candidate, Scope};
use crate::tui::draw::text::{
    BOLD, DIM, Lines, PLAIN, diff_style, facts, prose, sections, severity_style, span, wrap,
};
use crate::words::{capital, count, tokens};

/// The frontmatter's fields that the pane shows in other ways.
const SHOWN_FIELDS: [&str; 3] = ["name:", "description:", "when_to_use:"];

pub fn skill(pane: &Pane<'_>, row: &Row) -> Lines {
    let surveyed = pane.screen.loaded.surveyed.as_ref();
    let problems = &pane.screen.tabs.problems;
    let findings = problems.findings().iter();
    let findings = findings.filter(|finding| finding.key.as_ref() == Some(&row.key));
    // Without this, a skill that nothing is known of yet would look as if it had nothing to show.
    let still_to_come = if surveyed.is_none() {
        "Still reading its files and what names it…"
    } else if !problems.is_loaded() {
        "Still checking it for problems…"
    } else {
        ""
    };
    sections([
        description(pane, &row.candidate),
        warnings(pane, findings),
        facts(pane.shelf.overview(row, surveyed), pane.width),
        prose(still_to_come, DIM, pane.width),
        entry(pane, row),
        frontmatter(pane, &row.candidate),
    ])
}

/// Each of the other agents words an entry in its own way.
fn entry(pane: &Pane<'_>, row: &Row) -> Lines {
    let skill = pane.shelf.agent_skill(row);
    let Some(text) = skill.and_then(|skill| skill.text.as_ref()) else {
        return Lines::new();
    };
    [
        prose("What the model is sent", BOLD, pane.width),
        prose(text, DIM, pane.width),
    ]
    .concat()
}

pub fn archived(pane: &Pane<'_>, item: &Archived) -> Lines {
    let mut about = vec![
        ("Status", item.reason()),
        ("Goes to", pane.shelf.env().show(&item.origin)),
    ];
    about.extend(pane.shelf.whereabouts(&item.candidate));
    sections([
        description(pane, &item.candidate),
        facts(about, pane.width),
        frontmatter(pane, &item.candidate),
    ])
}

pub fn package(pane: &Pane<'_>, package: &Package) -> Lines {
    let shelf = pane.shelf;
    let candidate = &package.candidate;
    let source = package.checkout.source.label();
    let mut about = vec![("Source", shelf.env().show(source.as_ref()))];
    if let Some(plugin) = &candidate.plugin {
        about.push(("Plugin", plugin.clone()));
    }
    let always = tokens(package.cost(shelf).tokens);
    about.push(("Always", format!("{always} tokens")));
    if let Some(body) = shelf.body_tokens(candidate) {
        about.push(("When run", format!("{} tokens", tokens(body))));
    }
    if let Some(effect) = pane.screen.tabs.catalog.effect_of_selected() {
        about.push(("Listing", effect.sentence()));
    }
    about.push(("Files", count(package.analysis.bundle.files.len(), "file")));
    about.extend(shelf.powers(candidate, Some(&package.analysis)));
    sections([
        description(pane, candidate),
        warnings(pane, package.findings.iter()),
        facts(about, pane.width),
        frontmatter(pane, candidate),
    ])
}

fn description(pane: &Pane<'_>, candidate: &Candidate) -> Lines {
    let Some(doc) = &candidate.doc else {
        if candidate.scope == Scope::Recorded {
            let text = "Your latest session here was sent it, but no file provides it. \
                        It may come from your account, a server or a flag.";
            return prose(text, PLAIN, pane.width);
        }
        if candidate.bundled.is_some() {
            return prose("Ships inside Claude Code.", PLAIN, pane.width);
        }
        return Lines::new();
    };
    let mut lines = prose(&doc.description, PLAIN, pane.width);
    lines.extend(prose(&doc.when_to_use, PLAIN, pane.width));
    // Beside the list a long description is cut, so that the figures stay in sight.
    let limit = (pane.height / 4).max(3);
    if !pane.has_focus() && lines.len() > limit + 1 {
        lines.truncate(limit);
        lines.push(span("… enter shows the rest", DIM).into());
    }
    lines
}

/// Beside the list, without the fields that the pane has shown already.
fn frontmatter(pane: &Pane<'_>, candidate: &Candidate) -> Lines {
    let Some(doc) = &candidate.doc else {
        return Lines::new();
    };
    let mut lines = Lines::new();
    let mut in_shown_field = false;
    for line in doc.front_text().lines() {
        // An indented line belongs to the field above it.
        if line.starts_with(|c: char| !c.is_whitespace()) {
            in_shown_field = SHOWN_FIELDS.iter().any(|field| line.starts_with(field));
        }
        if pane.has_focus() || !in_shown_field {
            lines.extend(prose(line, DIM, pane.width));
        }
    }
    lines
}

/// The errors and warnings among `findings`.
fn warnings<'a>(pane: &Pane<'_>, findings: impl Iterator<Item = &'a Finding>) -> Lines {
    let mut lines = Lines::new();
    for finding in findings {
        if finding.level == Severity::Note {
            continue;
        }
        let mark = span("! ", severity_style(finding.level).patch(BOLD));
        let message = span(capital(&finding.message), PLAIN);
        lines.extend(wrap(mark, &[message], pane.width));
    }
    lines
}

pub fn pack(pane: &Pane<'_>, totals: &PackTotals) -> Lines {
    let shelf = pane.shelf;
    let mut summary = prose(&totals.what_it_is(shelf.env()), PLAIN, pane.width);
    let mut advice = Lines::new();
    // Half a history would make a pack look idle.
    if !pane.screen.loaded.scanning {
        summary.extend(prose(&totals.how_much_is_used(), PLAIN, pane.width));
        advice = prose(&totals.advice(shelf), BOLD, pane.width);
    }
    let plugin = totals.pack.plugin_id();
    let description = plugin.map(|id| plugin_description(shelf, id));
    sections([
        summary,
        advice,
        facts(totals.facts(shelf), pane.width),
        prose(description.unwrap_or_default(), DIM, pane.width),
    ])
}

const MAX_DIFF_LINES: usize = 2_000;

pub fn finding(pane: &Pane<'_>, finding: &Finding) -> Lines {
    let width = pane.width;
    let mut source = Lines::new();
    if let Some(place) = finding.place(pane.shelf.env()) {
        source.extend(prose(&place, DIM, width));
    }
    if let Some(excerpt) = finding.excerpt() {
        let bar = span("│ ", severity_style(finding.level));
        source.extend(wrap(bar, &[span(excerpt, PLAIN)], width));
    }

    let mut remedy = vec![("Fix", finding.hint())];
    if finding.fix.is_some() {
        remedy.push(("", "x does it, and u undoes it.".to_owned()));
    } else if finding.rearrangement.is_some() {
        remedy.push(("", "x shows what that would change, and asks.".to_owned()));
    }

    let mut diff = Lines::new();
    if let Some(text) = &finding.diff {
        for line in text.lines().take(MAX_DIFF_LINES) {
            diff.extend(prose(line, diff_style(line), width));
        }
    }
    let message = prose(&capital(&finding.message), BOLD, width);
    sections([message, source, facts(remedy, width), diff])
}

pub fn change(pane: &Pane<'_>, change: &JournalEntry) -> Lines {
    let env = pane.shelf.env();
    let mut about = vec![
        ("When", change.at.minute()),
        ("State", change.state().to_owned()),
    ];
    if let Some(saving) = change.saving.and_then(|saving| saving.sentence()) {
        about.push(("Effect", capital(&saving)));
    }
    if let Some(project) = &change.project {
        about.push(("Project", env.show(project)));
    }
    let mut steps = Lines::new();
    for step in change.visible_steps(env) {
        steps.extend(wrap(span("· ", DIM), &[span(step.text, PLAIN)], pane.width));
    }
    let summary = prose(&capital(&change.summary), PLAIN, pane.width);
    sections([summary, facts(about, pane.width), steps])
}

/// Empty if it has none.
pub fn plugin_description<'a>(shelf: &'a Shelf, id: &str) -> &'a str {
    let plugin = shelf.setup().plugin(id);
    let description = plugin.and_then(|plugin| plugin.manifest["description"].as_str());
    description.unwrap_or_default()
}
