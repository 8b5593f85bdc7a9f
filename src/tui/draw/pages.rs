//! The detail pane's other pages: Body, Files, Usage and Agents.

use super::markdown;
use super::text::{
    CURSOR, DIM, Lines, PLAIN, Theme, ends, facts, line, prose, sections, span, wrap,
};
use crate::plan::Sharing;
use crate::shelf::Row;
use crate::shelf::credit::WEEKS;
use crate::shelf::survey::SkillAnalysis;
use crate::skill::candidate::Candidate;
use crate::skill::document::Document;
use crate::skill::tokens::Tokenizer;
use crate::tui::screen::Screen;
use crate::words::{cell, count};
use std::sync::Arc;

/// The last body that was rendered, so that scrolling does not render it again.
#[derive(Default)]
pub struct BodyCache {
    of: Option<(Arc<Document>, usize)>,
    lines: Lines,
}

impl BodyCache {
    pub fn lines(
        &mut self,
        candidate: &Candidate,
        tokenizer: Tokenizer,
        theme: &Theme,
        width: usize,
    ) -> &Lines {
        match &candidate.doc {
            Some(doc)
                if self
                    .of
                    .as_ref()
                    .is_some_and(|(was, at)| Arc::ptr_eq(was, doc) && *at == width) => {}
            Some(doc) => {
                (self.of, self.lines) = (
                    Some((doc.clone(), width)),
                    markdown::render(doc, tokenizer, theme, width),
                )
            }
            None => {
                (self.of, self.lines) = (
                    None,
                    prose(
                        &candidate
                            .damage()
                            .unwrap_or_else(|| "Its text is inside Claude Code.".to_owned()),
                        DIM,
                        width,
                    ),
                )
            }
        }
        &self.lines
    }
}

pub fn files(
    screen: &Screen,
    candidate: &Candidate,
    analysis: Option<&SkillAnalysis>,
    width: usize,
) -> Lines {
    let file = |file: &crate::source::bundle::File| {
        let about = span(
            format!(
                "{}{}",
                if file.is_script() { "script  " } else { "" },
                indicatif::DecimalBytes(file.size)
            ),
            DIM,
        );
        ends(
            line(
                [span(&file.path, PLAIN)],
                width.saturating_sub(about.width() + 1),
            )
            .spans,
            vec![about],
            width,
        )
    };
    let listed: Lines = analysis
        .iter()
        .flat_map(|analysis| &analysis.bundle.files)
        .take(1_000)
        .map(file)
        .collect();
    let note = match (analysis, candidate.path.is_some()) {
        (_, false) => Some("It has no files on this machine.".to_owned()),
        (Some(analysis), _) if analysis.bundle.files.len() > listed.len() => Some(format!(
            "{} in all.",
            count(analysis.bundle.files.len(), "file")
        )),
        (analysis, _) => {
            analysis.and_then(|analysis| analysis.bundle.flaw.as_ref().map(ToString::to_string))
        }
    };
    sections([
        listed,
        prose(&note.unwrap_or_default(), DIM, width),
        facts(screen.shelf.whereabouts(candidate), width),
    ])
}

pub fn usage(screen: &Screen, row: &Row, width: usize) -> Lines {
    let (weeks, now) = (&row.uses.weeks, screen.shelf.now());
    let (most, room) = (
        weeks.iter().copied().max().unwrap_or(0),
        width.saturating_sub(16).min(30),
    );
    let bar = |(week, uses): (usize, &usize)| {
        let start = now.plus_days(-7 * (WEEKS - week) as i64).day(now);
        let start = start.splitn(3, ' ').take(2).collect::<Vec<_>>().join(" ");
        line(
            [
                span(cell(&start, 10), DIM),
                span(
                    "▇".repeat((uses * room).div_ceil(most)),
                    screen.theme.accent,
                ),
                span(
                    if *uses > 0 {
                        format!(" {uses}")
                    } else {
                        String::new()
                    },
                    PLAIN,
                ),
            ],
            width,
        )
    };
    let chart = (most > 0).then(|| {
        [span("By week, from", DIM).into()]
            .into_iter()
            .chain(weeks.iter().enumerate().rev().map(bar))
            .collect()
    });
    sections([
        facts(screen.shelf.usage(row), width),
        chart.unwrap_or_default(),
    ])
}

pub fn agents(screen: &Screen, width: usize) -> Lines {
    let (theme, mut lines) = (&screen.theme, Lines::new());
    for (at, (agent, sharing)) in screen.agents().into_iter().enumerate() {
        let has_it = matches!(sharing, Sharing::Synced | Sharing::Through(_));
        let style = if screen.in_detail && at == screen.agent.at {
            CURSOR
        } else {
            PLAIN
        };
        let crowded = (agent.sees.len() > agent.budget).then(|| {
            span(
                format!(
                    "; {} are past its budget of {}",
                    count(agent.sees.len(), "skill"),
                    agent.budget
                ),
                theme.bad,
            )
        });
        let told: Vec<_> = [span(format!(" {}", sharing.tell(&screen.shelf)), DIM)]
            .into_iter()
            .chain(crowded)
            .collect();
        lines.extend(wrap(
            span(
                format!(
                    "[{}] {}",
                    if has_it { "x" } else { " " },
                    cell(&agent.name, 9)
                ),
                style,
            ),
            &told,
            width,
        ));
    }
    sections([
        lines,
        prose(
            if screen.in_detail {
                ""
            } else {
                "Enter, then Space, gives it to an agent or holds it back."
            },
            DIM,
            width,
        ),
    ])
}
