//! `check`.

use super::args::Check;
use super::output::{Output, tell};
use super::session::Session;
use super::{json, manual};
use crate::app::{App, pack};
use crate::check::{self, Finding, MANY, Rule, Severity};
use crate::config::Config;
use crate::env::Env;
use crate::plan::Request;
use crate::words::{clip, count};
use anyhow::Result;
use indexmap::IndexMap;
use serde_json::json;
use std::path::PathBuf;

const DIFF_LINES: usize = 20;

pub fn check(session: &Session, options: &Check) -> Result<Output> {
    let (env, mut out) = (&session.env, Output::default());
    if options.rules {
        out.block(&manual::rules(), "");
        return Ok(out);
    }
    let config = Config::load(env)?.check;
    check::unknown_rules(&config).for_each(|warning| tell("warning", &warning));
    let locate = |paths: &[PathBuf]| {
        paths
            .iter()
            .map(|path| env.locate(path))
            .collect::<Vec<_>>()
    };
    let find = || -> Result<(Vec<Finding>, usize)> {
        if !options.paths.is_empty() {
            return pack::check(
                &locate(&options.paths),
                &locate(&options.external_root),
                options.standard,
                &config,
            )
            .map(|report| (report.findings, report.checked));
        }
        let mut app: App = session.scanned(options.write_options.dry_run)?;
        app.sources = locate(&options.source);
        let shelf = app.surveyed_shelf()?;
        Ok((
            check::shelf(&shelf, options.standard),
            shelf
                .rows
                .iter()
                .filter(|row| row.candidate.path.is_some())
                .count(),
        ))
    };
    let (mut findings, mut skills) = find()?;
    if options.fix {
        let ((app, shelf), fixes) = (
            session.for_change(options.write_options, &[])?,
            findings
                .iter()
                .filter_map(|finding| finding.fix.clone())
                .collect(),
        );
        out = session.carry_out(
            &app,
            &app.preview(&shelf, &Request::Fix(fixes))?,
            options.write_options,
            out,
        )?;
        out.line("");
        (findings, skills) = find()?;
    }
    report(env, &findings, &mut out);
    let [errors, warnings, notes] =
        [Severity::Error, Severity::Warning, Severity::Note].map(|level| {
            findings
                .iter()
                .filter(|finding| finding.level == level)
                .count()
        });
    let fixable = findings
        .iter()
        .filter(|finding| finding.fix.is_some())
        .count();
    let fixable = if fixable > 0 {
        format!(" `--fix` mends {fixable}.")
    } else {
        String::new()
    };
    out.line(format!(
        "{}: {}, {}, {}.{fixable}",
        count(skills, "skill"),
        count(errors, "error"),
        count(warnings, "warning"),
        count(notes, "note")
    ));
    out.failed = errors > 0 || (options.strict && warnings > 0);
    Ok(out.with(json!({ "findings": findings.iter().map(json::finding).collect::<Vec<_>>(), "checked": skills })))
}

/// The gravest come last, where a terminal leaves them in view.
fn report(env: &Env, findings: &[Finding], out: &mut Output) {
    for level in findings.chunk_by(|a, b| a.level == b.level).rev() {
        let mut alike: IndexMap<(&str, &str), Vec<&Finding>> = IndexMap::new();
        for finding in level {
            alike
                .entry((finding.rule.name(), &finding.message))
                .or_default()
                .push(finding);
        }
        for group in alike.values() {
            // These are about a skill as a whole, so its name is enough to find the place.
            match matches!(
                group[0].rule,
                Rule::DescriptionDropped | Rule::NoDescription | Rule::AgentsOnly
            ) {
                true if group.len() >= MANY => show_together(group, out),
                _ => group.iter().for_each(|finding| show(env, finding, out)),
            }
        }
    }
}

fn show_together(group: &[&Finding], out: &mut Output) {
    let (first, names) = (
        group[0],
        group
            .iter()
            .filter_map(|finding| finding.skill.as_deref())
            .collect::<Vec<_>>(),
    );
    let each = count(group.len(), "skill");
    out.line(format!(
        "{}[{}]: each of {each}: {}",
        first.level.as_str(),
        first.rule.name(),
        first.message
    ));
    let options = textwrap::Options::new(100)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    out.block(&textwrap::fill(&names.join(", "), options), "      ");
    out.line(format!("  hint: {}", first.hint));
    out.line("");
}

fn show(env: &Env, finding: &Finding, out: &mut Output) {
    let subject = finding
        .skill
        .as_ref()
        .filter(|_| finding.key.is_some())
        .map(|skill| format!("{skill}: "))
        .unwrap_or_default();
    out.line(format!(
        "{}[{}]: {subject}{}",
        finding.level.as_str(),
        finding.rule.name(),
        finding.message
    ));
    finding
        .place(env)
        .into_iter()
        .for_each(|place| out.line(format!("  --> {place}")));
    finding
        .excerpt()
        .into_iter()
        .for_each(|snippet| out.line(format!("   |  {}", clip(snippet, 110))));
    if let Some(diff) = &finding.diff {
        let mut lines = diff.lines();
        lines
            .by_ref()
            .take(DIFF_LINES)
            .for_each(|line| out.line(format!("      {}", clip(line, 160))));
        match lines.count() {
            0 => {}
            more => out.line(format!(
                "      … and {}, which --json has",
                count(more, "more line")
            )),
        }
    }
    out.line(format!("  hint: {}", finding.hint));
    out.line("");
}
