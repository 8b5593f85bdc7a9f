//! Lays findings out as a compiler does: the message, the place, the line and a hint.

use crate::app::pack::CheckReport;
use crate::check::{self, Finding, Severity};
use crate::cli::output::Output;
use crate::env::Env;
use crate::words::{clip, count, some_of};
use indexmap::{IndexMap, IndexSet};

const INDENT: &str = "      ";
const SNIPPET_WIDTH: usize = 110;
const DIFF_WIDTH: usize = 160;
const DIFF_LINES: usize = 20;
/// Up to this many findings fill no more than a screen or two, and are all shown.
const FEW: usize = 12;

pub fn show_all(report: &CheckReport, env: &Env, out: &mut Output) {
    for finding in &check::arranged(report.findings.clone()) {
        show_finding(finding, env, out);
    }
    out.line(totals(report));
}

/// Leaves out the notes. Of many findings, it shows the first of each rule and counts the rest.
pub fn show_brief(report: &CheckReport, env: &Env, out: &mut Output) {
    let mut findings = check::arranged(report.findings.clone());
    findings.retain(|finding| finding.level != Severity::Note);
    let limit = limit_for_each_rule(&findings);

    let mut by_tag: IndexMap<String, Vec<&Finding>> = IndexMap::new();
    for finding in &findings {
        let alike = by_tag.entry(tag(finding)).or_default();
        alike.push(finding);
        if alike.len() <= limit {
            show_finding(finding, env, out);
        }
    }
    by_tag.retain(|_, alike| alike.len() > limit);
    for (tag, alike) in &by_tag {
        out.line(format!("{tag}: {}", repeats(&alike[limit..], env)));
    }
    if !by_tag.is_empty() {
        out.line("");
    }

    let mut last_line = totals(report);
    if !by_tag.is_empty() || report.count(Severity::Note) > 0 {
        last_line += " `--all` shows every one.";
    }
    out.line(last_line);
}

/// The most findings of one rule that can be shown without showing more than a few in all.
fn limit_for_each_rule(findings: &[Finding]) -> usize {
    let mut counts: IndexMap<String, usize> = IndexMap::new();
    for finding in findings {
        *counts.entry(tag(finding)).or_default() += 1;
    }
    let shown = |limit: usize| {
        counts
            .values()
            .map(|count| limit.min(*count))
            .sum::<usize>()
    };
    (1..=FEW).rfind(|limit| shown(*limit) <= FEW).unwrap_or(1)
}

/// `79 more, in a, b and 40 more`.
fn repeats(findings: &[&Finding], env: &Env) -> String {
    let subjects: IndexSet<String> = findings
        .iter()
        .filter_map(|finding| finding.skill.clone().or_else(|| finding.place(env)))
        .collect();
    format!("{} more, in {}", findings.len(), some_of(subjects))
}

/// Such as `error[wrong-case]`.
fn tag(finding: &Finding) -> String {
    format!("{}[{}]", finding.level.as_str(), finding.rule().name())
}

fn show_finding(finding: &Finding, env: &Env, out: &mut Output) {
    let message = finding.message(env);
    if let Some(skill) = &finding.skill
        && finding.key.is_some()
    {
        out.line(format!("{}: {skill}: {message}", tag(finding)));
    } else {
        out.line(format!("{}: {message}", tag(finding)));
    }
    if let Some(place) = finding.place(env) {
        out.line(format!("  --> {place}"));
    }
    if let Some(snippet) = finding.excerpt() {
        out.line(format!("   |  {}", clip(snippet, SNIPPET_WIDTH)));
    }
    if let Some(diff) = &finding.diff {
        show_diff(diff, out);
    }
    out.line(format!("  hint: {}", finding.hint(env)));
    out.line("");
}

fn show_diff(diff: &str, out: &mut Output) {
    for line in diff.lines().take(DIFF_LINES) {
        out.line(format!("{INDENT}{}", clip(line, DIFF_WIDTH)));
    }
    let left_out = diff.lines().skip(DIFF_LINES).count();
    if left_out > 0 {
        let more = count(left_out, "more line");
        out.line(format!("{INDENT}… and {more}, which --json has"));
    }
}

fn totals(report: &CheckReport) -> String {
    // The Problems tab counts them in the same way.
    let shown = check::arranged(report.findings.clone());
    let of_level = |level: Severity| shown.iter().filter(|it| it.level == level).count();
    let mut line = format!(
        "{} on disk: {}, {}, {}.",
        count(report.checked, "skill"),
        count(of_level(Severity::Error), "error"),
        count(of_level(Severity::Warning), "warning"),
        count(of_level(Severity::Note), "note")
    );
    let findings = report.findings.iter();
    let fixable = findings.filter(|finding| finding.fix.is_some()).count();
    if fixable > 0 {
        line += &format!(" `--fix` fixes {fixable}.");
    }
    line
}
