//! The pages of a skill's pane after the first: its body, files, usage and agents.

use super::Pane;
use crate::features::sources::package::Package;
use crate::shelf::Row;
use crate::shelf::credit::WEEKS;
use crate::skill::candidate::Candidate;
use crate::skill::document::Document;
use crate::skill::identity::SkillKey;
use crate::source::bundle::{Bundle, BundleFile};
use crate::tui::draw::markdown;
use crate::tui::draw::text::{
    ACCENT, CURSOR, DIM, Lines, PLAIN, clipped, facts, left_and_right, prose, sections, span, wrap,
};
use crate::words::{cell, count};
use ratatui::text::Line;
use std::sync::Arc;

/// The last body that was rendered, so that scrolling does not render it again.
#[derive(Default)]
pub struct BodyCache {
    document: Option<Arc<Document>>,
    width: usize,
    lines: Lines,
}

impl BodyCache {
    pub(super) fn lines(&mut self, pane: &Pane<'_>, candidate: &Candidate) -> &Lines {
        if !self.holds(candidate, pane.width) {
            self.document = candidate.doc.clone();
            self.width = pane.width;
            self.lines = body_lines(pane, candidate);
        }
        &self.lines
    }

    fn holds(&self, candidate: &Candidate, width: usize) -> bool {
        match (&self.document, &candidate.doc) {
            (Some(cached), Some(wanted)) => Arc::ptr_eq(cached, wanted) && self.width == width,
            _ => false,
        }
    }
}

fn body_lines(pane: &Pane<'_>, candidate: &Candidate) -> Lines {
    if let Some(document) = &candidate.doc {
        let tokenizer = pane.shelf.listing.budget.tokenizer;
        return markdown::render(document, tokenizer, pane.width);
    }
    let damage = candidate.damage();
    let reason = damage.as_deref().unwrap_or("Its text is inside the agent.");
    prose(reason, DIM, pane.width)
}

const MAX_LISTED: usize = 1_000;

/// The page of a skill on the shelf or in the archive, whose files are known from the survey.
pub fn own_files(pane: &Pane<'_>, candidate: &Candidate) -> Lines {
    let files = if candidate.path.is_none() {
        prose("It has no files on this machine.", DIM, pane.width)
    } else if let Some(surveyed) = &pane.screen.loaded.surveyed {
        match surveyed.analysis(&SkillKey::of(candidate)) {
            Some(analysis) => bundle_lines(&analysis.bundle, pane.width),
            None => Lines::new(),
        }
    } else {
        prose("Still reading its files…", DIM, pane.width)
    };
    with_whereabouts(pane, candidate, files)
}

pub fn package_files(pane: &Pane<'_>, package: &Package) -> Lines {
    let files = bundle_lines(&package.analysis.bundle, pane.width);
    with_whereabouts(pane, &package.candidate, files)
}

fn with_whereabouts(pane: &Pane<'_>, candidate: &Candidate, files: Lines) -> Lines {
    sections([files, facts(pane.shelf.whereabouts(candidate), pane.width)])
}

fn bundle_lines(bundle: &Bundle, width: usize) -> Lines {
    let listed = bundle.files.iter().take(MAX_LISTED);
    let listed = listed.map(|file| file_line(file, width)).collect();
    let note = if bundle.files.len() > MAX_LISTED {
        format!("{} in all.", count(bundle.files.len(), "file"))
    } else if let Some(flaw) = &bundle.flaw {
        flaw.to_string()
    } else {
        String::new()
    };
    sections([listed, prose(&note, DIM, width)])
}

fn file_line(file: &BundleFile, width: usize) -> Line<'static> {
    let kind = if file.is_script() { "script  " } else { "" };
    let size = indicatif::DecimalBytes(file.size);
    let about = span(format!("{kind}{size}"), DIM);
    let path = clipped(
        [span(&file.path, PLAIN)],
        width.saturating_sub(about.width() + 1),
    );
    left_and_right(path.spans, vec![about], width)
}

const DATE_WIDTH: usize = 10;
const COUNT_WIDTH: usize = 6;
const MAX_BAR_WIDTH: usize = 30;

pub fn usage_lines(pane: &Pane<'_>, row: &Row) -> Lines {
    sections([
        facts(pane.shelf.usage(row), pane.width),
        chart(pane, &row.uses.weeks),
    ])
}

/// One bar for each week, the latest first. `weeks` has the oldest first.
fn chart(pane: &Pane<'_>, weeks: &[usize; WEEKS]) -> Lines {
    let most = weeks.iter().copied().max().unwrap_or(0);
    if most == 0 {
        return Lines::new();
    }
    let longest_bar = pane
        .width
        .saturating_sub(DATE_WIDTH + COUNT_WIDTH)
        .min(MAX_BAR_WIDTH);
    let mut lines = vec![Line::from(span("By week, from", DIM))];
    let mut start = pane.shelf.now();
    for &uses in weeks.iter().rev() {
        start = start.plus_days(-7);
        let mut spans = vec![span(cell(&start.day_and_month(), DATE_WIDTH), DIM)];
        if uses > 0 {
            let bar = "▇".repeat((uses * longest_bar).div_ceil(most));
            spans.push(span(bar, ACCENT));
            spans.push(span(format!(" {uses}"), PLAIN));
        }
        lines.push(clipped(spans, pane.width));
    }
    lines
}

const NAME_WIDTH: usize = 9;

pub fn agent_lines(pane: &Pane<'_>) -> Lines {
    let mut lines = Lines::new();
    for (index, share) in pane.screen.agent_shares().iter().enumerate() {
        let agent = share.agent;
        let tick = if share.is_on() { "[x]" } else { "[ ]" };
        let is_selected = pane.has_focus() && index == pane.screen.detail.agent.index;
        let style = if is_selected { CURSOR } else { PLAIN };
        let name = span(format!("{tick} {}", cell(&agent.name, NAME_WIDTH)), style);

        let status = [span(format!(" {}", share.status()), DIM)];
        lines.extend(wrap(name, &status, pane.width));
    }
    if pane.has_focus() {
        return lines;
    }
    let hint = "Enter, then Space, turns it on or off in an agent.";
    sections([lines, prose(hint, DIM, pane.width)])
}
