//! `check`: finds the problems of the shelf, or of packs.

mod report;

use crate::app::named_check;
use crate::app::pack::{self, CheckReport};
use crate::check::{self, Severity};
use crate::cli::args::WriteOptions;
use crate::cli::manual;
use crate::cli::output::{Output, warn_all};
use crate::cli::session::Session;
use crate::config::{self, Config};
use crate::disk;
use crate::env::Env;
use crate::plan::Request;
use crate::present::findings::unknown_rule;
use crate::present::json::check::{CheckJson, FindingJson, RulesJson};
use crate::shelf::lookup::is_pattern;
use anyhow::Result;
use indexmap::IndexSet;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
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
        out.block(&manual::rules(), "");
        return out.with_json(RulesJson::all());
    }
    let config = Config::load(env)?.check;
    warn_all(check::unknown_rules(&config).map(unknown_rule));
    let mut found = find(session, &args, &config)?;

    let mut change = None;
    if args.fix {
        let fixes = found.findings.into_iter().filter_map(|finding| finding.fix);
        let (app, shelf) = session.load_for_change(args.write)?;
        let preview = app.preview(&shelf, &Request::Fix(fixes.collect()))?;
        change = Some(session.carry_out(&app, &preview, args.write, &mut out)?);
        out.line("");
        found = find(session, &args, &config)?;
    }

    // Who asks about one skill wants to hear all about it.
    let is_one_skill = !args.paths.is_empty() && found.checked == 1;
    if args.all || is_one_skill {
        report::show_all(&found, env, &mut out);
    } else {
        report::show_brief(&found, env, &mut out);
    }
    out.failed =
        found.count(Severity::Error) > 0 || (args.strict && found.count(Severity::Warning) > 0);
    out.with_json(CheckJson {
        change,
        findings: FindingJson::all(&found.findings, env),
        checked: found.checked,
    })
}

fn find(session: &Session, args: &Args, config: &config::Check) -> Result<CheckReport> {
    let env = &session.env;
    if args.paths.is_empty() {
        let mut app = session.scan_for(args.write)?;
        app.sources = locate(env, &args.source);
        return Ok(CheckReport::of_shelf(&app.surveyed_shelf()?, args.standard));
    }

    let (names, mut paths) = names_and_paths(env, args);
    let mut report = CheckReport::default();
    if !names.is_empty() {
        let shelf = session.scan_for(args.write)?.surveyed_shelf()?;
        for name in names {
            let query = name.to_string_lossy();
            match named_check::check(&shelf, &query, args.standard) {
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
    report.add(pack::check(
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
        !disk::taken(&path) || (is_one_word(word) && !pack::holds_skills(&path))
    })
}

fn is_one_word(path: &Path) -> bool {
    path.file_name() == Some(path.as_os_str())
}

fn locate(env: &Env, paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().map(|path| env.locate(path)).collect()
}
