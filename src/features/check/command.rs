//! `check`: finds the problems of the shelf, or of packs.

use super::named::{self, CheckReport};
use super::{Finding, Rule, Severity, rules};
use crate::config::{self, Config};
use crate::disk;
use crate::env::Env;
use crate::features::check;
use crate::features::command::Session;
use crate::features::command::apply::ChangeJson;
use crate::features::command::args::{WriteOptions, example};
use crate::features::command::json::PathJson;
use crate::features::command::output::{Output, warn};
use crate::shelf::lookup::is_pattern;
use crate::words::{clip, count, some_of};
use anyhow::Result;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use serde::Serialize;
use std::path::{Path, PathBuf};

/// Find problems: skills that do not load, name clashes, broken links and missing files
#[derive(clap::Args)]
#[command(after_help = example!("check", "check ./my-pack --standard --strict"))]
pub struct Args {
    /// Skills of the shelf by name, glob, @pack or @group, or folders to check on their own
    #[arg(value_name = "SKILL|PATH")]
    paths: Vec<PathBuf>,
    /// Show the notes and the repeats too
    #[arg(long)]
    all: bool,
    /// Add the rules of the Agent Skills standard
    #[arg(long)]
    standard: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Another place in which a pack's routes may resolve
    #[arg(long, value_name = "DIR", requires = "paths")]
    external_root: Vec<PathBuf>,
    /// A source folder to compare the shelf with
    #[arg(long, value_name = "DIR", conflicts_with = "paths")]
    source: Vec<PathBuf>,
    /// Apply the fixes that are mechanical and sure, as one change
    #[arg(long)]
    fix: bool,
    /// List the rules
    #[arg(long, conflicts_with_all = NOT_WITH_RULES)]
    rules: bool,
    #[command(flatten)]
    write: WriteOptions,
}

/// clap's `exclusive` would refuse the global options too, such as `--json`.
const NOT_WITH_RULES: [&str; 9] = [
    "paths",
    "all",
    "standard",
    "strict",
    "external_root",
    "source",
    "fix",
    "dry_run",
    "yes",
];

pub fn run(session: &Session, args: Args) -> Result<Output> {
    let env = &session.env;
    let mut out = Output::default();
    if args.rules {
        out.block(&rules::rules(), "");
        let rules = Rule::ALL.iter().map(RuleJson::new).collect();
        return out.with_json(RulesJson { rules });
    }
    let config = Config::load(env)?.check;
    for name in check::unknown_rules(&config) {
        warn(format!("the config silences {name}, which is no rule"));
    }
    if args.paths.is_empty() {
        session.warn_without_claude("check");
    }
    let mut found = find(session, &args, &config)?;

    let mut change = None;
    if args.fix {
        let fixes = found.findings.into_iter().filter_map(|finding| finding.fix);
        let (app, shelf) = session.load_for_change(args.write)?;
        let preview = app.preview(&shelf, &check::fix_request(fixes.collect()))?;
        change = Some(session.carry_out(&preview, args.write, &mut out)?);
        out.line("");
        found = find(session, &args, &config)?;
    }

    // Who asks about one skill wants to hear all about it.
    let is_one_skill = !args.paths.is_empty() && found.checked == 1;
    if args.all || is_one_skill {
        show_all(&found, env, &mut out);
    } else {
        show_brief(&found, env, &mut out);
    }
    out.failed =
        found.count(Severity::Error) > 0 || (args.strict && found.count(Severity::Warning) > 0);
    out.with_json(CheckJson {
        change,
        findings: found.findings.iter().map(FindingJson::new).collect(),
        checked: found.checked,
    })
}

fn find(session: &Session, args: &Args, config: &config::Check) -> Result<CheckReport> {
    let env = &session.env;
    if args.paths.is_empty() {
        let mut app = session.scan_for(args.write)?;
        app.sources = locate(env, &args.source);
        let report = CheckReport::of_shelf(&app.shelf_with_mentions()?, args.standard);
        app.store_references();
        return Ok(report);
    }

    let (names, mut paths) = names_and_paths(env, args);
    let mut report = CheckReport::default();
    if !names.is_empty() {
        let shelf = session.scan_for(args.write)?.surveyed_shelf()?;
        for name in names {
            let query = name.to_string_lossy();
            match named::check(&shelf, &query, args.standard) {
                Ok(found) => report.add(found),
                Err(error) if is_pattern(&query) && !env.locate(&name).exists() => {
                    return Err(error);
                }
                // It was meant as a path, and the error is to be about that.
                Err(_) if !is_one_word(&name) || env.locate(&name).exists() => paths.push(name),
                Err(error) => return Err(error),
            }
        }
    }
    let external_roots = locate(env, &args.external_root);
    report.add(named::check_pack(
        env,
        &locate(env, &paths),
        &external_roots,
        args.standard,
        config,
    )?);
    Ok(report)
}

/// A path comes first, but a folder `deploy` with no skill in it does not hide the skill `deploy`.
fn names_and_paths(env: &Env, args: &Args) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let words: IndexSet<PathBuf> = args.paths.iter().cloned().collect();
    words.into_iter().partition(|word| {
        let path = env.locate(word);
        !disk::taken(&path) || (is_one_word(word) && !named::holds_skills(&path))
    })
}

fn is_one_word(path: &Path) -> bool {
    path.file_name() == Some(path.as_os_str())
}

fn locate(env: &Env, paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().map(|path| env.locate(path)).collect()
}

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
fn show_brief(report: &CheckReport, env: &Env, out: &mut Output) {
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
    let counts = findings.iter().counts_by(tag);
    let shown = |limit: usize| -> usize { counts.values().map(|count| limit.min(*count)).sum() };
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
    format!("{}[{}]", finding.level, finding.rule.name())
}

fn show_finding(finding: &Finding, env: &Env, out: &mut Output) {
    let message = &finding.message;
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
    out.line(format!("  hint: {}", finding.hint()));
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

#[derive(Serialize)]
pub struct CheckJson<'a> {
    /// What `--fix` changed.
    #[serde(flatten)]
    pub change: Option<ChangeJson>,
    pub findings: Vec<FindingJson<'a>>,
    pub checked: usize,
}

#[derive(Serialize)]
pub struct FindingJson<'a> {
    rule: &'static str,
    level: Severity,
    skill: Option<&'a str>,
    path: Option<PathJson<'a>>,
    line: Option<usize>,
    message: &'a str,
    hint: String,
    snippet: Option<&'a str>,
    diff: Option<&'a str>,
    fixable: bool,
}

impl<'a> FindingJson<'a> {
    pub fn new(finding: &'a Finding) -> FindingJson<'a> {
        FindingJson {
            rule: finding.rule.name(),
            level: finding.level,
            skill: finding.skill.as_deref(),
            path: finding.path.as_deref().map(PathJson),
            line: finding.line,
            message: &finding.message,
            hint: finding.hint(),
            snippet: finding.snippet.as_deref(),
            diff: finding.diff.as_deref(),
            fixable: finding.fix.is_some(),
        }
    }
}

#[derive(Serialize)]
pub struct RulesJson {
    rules: Vec<RuleJson>,
}

#[derive(Serialize)]
struct RuleJson {
    name: &'static str,
    level: Severity,
    group: &'static str,
    description: &'static str,
}

impl RuleJson {
    fn new(rule: &Rule) -> RuleJson {
        RuleJson {
            name: rule.name(),
            level: rule.level(),
            group: rule.group(),
            description: rule.about(),
        }
    }
}
