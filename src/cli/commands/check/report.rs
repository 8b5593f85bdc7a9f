//! Lays findings out as a compiler does: the message, the place, the line and a hint.

use crate::app::pack::CheckReport;
use crate::check::{Finding, MANY, Rule, Severity};
use crate::cli::output::Output;
use crate::env::Env;
use crate::words::{clip, count};
use indexmap::IndexMap;
use textwrap::{WordSeparator, WordSplitter};

const INDENT: &str = "      ";
const NAMES_WIDTH: usize = 100;
const SNIPPET_WIDTH: usize = 110;
const DIFF_WIDTH: usize = 160;
const DIFF_LINES: usize = 20;

/// The gravest come last, where a terminal leaves them in view.
pub fn show(report: &CheckReport, env: &Env, out: &mut Output) {
    for same_level in report.findings.chunk_by(|a, b| a.level == b.level).rev() {
        for group in group_alike(same_level, env) {
            if group.len() >= MANY && is_about_whole_skill(group[0].rule()) {
                show_group(&group, env, out);
                continue;
            }
            for finding in group {
                show_finding(finding, env, out);
            }
        }
    }
    out.line(totals(report));
}

/// Groups the findings that would read the same.
fn group_alike<'a>(findings: &'a [Finding], env: &Env) -> Vec<Vec<&'a Finding>> {
    let mut groups: IndexMap<_, Vec<&Finding>> = IndexMap::new();
    for finding in findings {
        let key = (finding.rule().name(), finding.message(env));
        groups.entry(key).or_default().push(finding);
    }
    groups.into_values().collect()
}

/// For these the skill's name is enough to find the place.
fn is_about_whole_skill(rule: Rule) -> bool {
    matches!(
        rule,
        Rule::DescriptionDropped | Rule::NoDescription | Rule::AgentsOnly
    )
}

/// Such as `error[wrong-case]`.
fn tag(finding: &Finding) -> String {
    format!("{}[{}]", finding.level.as_str(), finding.rule().name())
}

fn show_group(group: &[&Finding], env: &Env, out: &mut Output) {
    let first = group[0];
    let skills = count(group.len(), "skill");
    out.line(format!(
        "{}: each of {skills}: {}",
        tag(first),
        first.message(env)
    ));

    let names: Vec<&str> = group
        .iter()
        .filter_map(|finding| finding.skill.as_deref())
        .collect();
    // A name is never broken at its hyphens.
    let wrapping = textwrap::Options::new(NAMES_WIDTH)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation);
    out.block(&textwrap::fill(&names.join(", "), wrapping), INDENT);
    out.line(format!("  hint: {}", first.hint(env)));
    out.line("");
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
    let mut line = format!(
        "{}: {}, {}, {}.",
        count(report.checked, "skill"),
        count(report.count(Severity::Error), "error"),
        count(report.count(Severity::Warning), "warning"),
        count(report.count(Severity::Note), "note")
    );
    let findings = report.findings.iter();
    let fixable = findings.filter(|finding| finding.fix.is_some()).count();
    if fixable > 0 {
        line += &format!(" `--fix` mends {fixable}.");
    }
    line
}
