//! `check`.

use super::args::Check;
use super::output::{Output, tell};
use super::session::Session;
use super::{json, manual};
use crate::app::{App, pack};
use crate::check::{self, Finding, Level};
use crate::config::Config;
use crate::env::Env;
use crate::plan::{self, Request};
use crate::words::{clip, count};
use anyhow::Result;
use serde_json::json;
use std::path::PathBuf;

pub fn check(session: &Session, options: &Check) -> Result<Output> {
    let (env, mut out) = (&session.env, Output::default());
    if options.rules {
        out.block(&manual::rules(), "");
        return Ok(out);
    }
    let config = Config::load(env)?.check;
    check::unknown_rules(&config).for_each(|warning| tell("warning", &warning));
    let locate = |paths: &[PathBuf]| paths.iter().map(|path| env.locate(path)).collect::<Vec<_>>();
    let find = || -> Result<(Vec<Finding>, usize)> {
        if !options.paths.is_empty() {
            return pack::check(&locate(&options.paths), &locate(&options.external_root), options.standard, &config);
        }
        let mut app: App = session.scanned(options.care.dry_run)?;
        app.sources = locate(&options.source);
        app.survey()?;
        let shelf = app.shelf();
        Ok((
            check::shelf(&shelf, options.standard),
            shelf.rows.iter().filter(|row| row.candidate.path.is_some()).count(),
        ))
    };
    let (mut findings, mut skills) = find()?;
    if options.fix {
        let (app, fixes) = (
            session.for_change(options.care, &[])?,
            findings.iter().filter_map(|finding| finding.fix.clone()).collect(),
        );
        out = session.carry_out(&app, &plan::make(&app.shelf(), &Request::Fix(fixes))?, options.care, out)?;
        out.line("");
        (findings, skills) = find()?;
    }
    findings.iter().rev().for_each(|finding| show(env, finding, &mut out));
    let [errors, warnings, notes] = [Level::Error, Level::Warning, Level::Note]
        .map(|level| findings.iter().filter(|finding| finding.level == level).count());
    let fixable = findings.iter().filter(|finding| finding.fix.is_some()).count();
    let fixable = if fixable > 0 { format!(" --fix mends {fixable}.") } else { String::new() };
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

fn show(env: &Env, finding: &Finding, out: &mut Output) {
    let subject =
        finding.skill.as_ref().filter(|_| finding.key.is_some()).map(|skill| format!("{skill}: ")).unwrap_or_default();
    out.line(format!("{}[{}]: {subject}{}", finding.level.as_str(), finding.rule.name(), finding.message));
    finding.place(env).into_iter().for_each(|place| out.line(format!("  --> {place}")));
    finding.excerpt().into_iter().for_each(|snippet| out.line(format!("   |  {}", clip(snippet, 110))));
    finding.diff.iter().for_each(|diff| out.block(diff, "      "));
    out.line(format!("  hint: {}", finding.hint));
    out.line("");
}
