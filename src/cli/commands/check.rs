//! `check`: finds the problems of the shelf, or of packs.

mod report;

use crate::app::pack::{self, CheckReport};
use crate::check::{self, Severity};
use crate::cli::args::WriteOptions;
use crate::cli::manual;
use crate::cli::output::{Output, warn_all};
use crate::cli::session::Session;
use crate::config::{self, Config};
use crate::env::Env;
use crate::plan::Request;
use crate::present::findings::unknown_rule;
use crate::present::json::check::{CheckJson, FindingJson, RulesJson};
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Packs or skills to check on their own, in place of the shelf
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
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
const NOT_WITH_RULES: [&str; 8] = [
    "paths",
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

    report::show(&found, env, &mut out);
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
    if !args.paths.is_empty() {
        let paths = locate(env, &args.paths);
        let external_roots = locate(env, &args.external_root);
        return pack::check(&paths, &external_roots, args.standard, config);
    }
    let mut app = session.scan_for(args.write)?;
    app.sources = locate(env, &args.source);
    Ok(CheckReport::of_shelf(&app.surveyed_shelf()?, args.standard))
}

fn locate(env: &Env, paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().map(|path| env.locate(path)).collect()
}
