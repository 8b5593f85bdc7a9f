//! `catalog`, `install` and `update`.

use super::fetcher::fetching;
use super::package::Package;
use super::update::{Update, plugins_behind};
use super::{Catalog, choose};
use crate::app::App;
use crate::error::refuse;
use crate::features::check::command::FindingJson;
use crate::features::command::Session;
use crate::features::command::apply::ChangeJson;
use crate::features::command::args::{OwnScope, WriteOptions, example};
use crate::features::command::json::PathJson;
use crate::features::command::output::Column::{Left, Right};
use crate::features::command::output::{Output, to_stderr, warn, warn_all};
use crate::features::overview::filter::Filter;
use crate::features::plan::Request;
use crate::shelf::Shelf;
use crate::skill::candidate::Scope;
use crate::source::repository::skipped_notes;
use crate::words::{clip, inert, some_of, tokens};
use anyhow::Result;
use serde::Serialize;
use std::io::{self, IsTerminal};

const DESCRIPTION_WIDTH: usize = 60;

/// List skills that could be installed
#[derive(clap::Args)]
#[command(after_help = example!("catalog pdf --fetch"))]
pub struct CatalogArgs {
    /// Words to look for in names and descriptions
    query: Vec<String>,
    /// Fetch the git sources first
    #[arg(long)]
    fetch: bool,
    /// Only this source or plugin. One that the catalog lacks is fetched
    #[arg(long)]
    source: Option<String>,
}

pub fn catalog(session: &Session, args: CatalogArgs) -> Result<Output> {
    let filter = Filter::new(&args.query.join(" "));
    filter.require_known_tags()?;
    let app = session.open()?;
    let shelf = app.shelf();
    let mut catalog = if args.fetch {
        fetching(&app, |control| app.fetcher().catalog(Some(control)))?
    } else {
        app.fetcher().catalog(None)
    };
    warn_all(&catalog.warnings);
    if let Some(name) = &args.source {
        narrow(&app, &mut catalog, name)?;
    }
    let packages = catalog.search(&filter);

    let mut out = Output::default();
    if packages.is_empty() {
        out.line("No skill in the catalog fits.");
    } else {
        let columns = [Left("Name"), Left("Source"), Right("Tokens"), Left("")];
        let rows = packages.iter().map(|package| cells(&shelf, package));
        out.table(columns, rows);
    }
    if !catalog.unfetched.is_empty() {
        let sources = some_of(&catalog.unfetched);
        out.line(format!(
            "Not fetched: {sources}. --fetch gets them with git."
        ));
    }
    out.failed = args.fetch && !catalog.warnings.is_empty();
    let skills = packages
        .iter()
        .map(|package| PackageJson::new(&shelf, package));
    out.with_json(CatalogJson {
        skills: skills.collect(),
        unfetched: &catalog.unfetched,
    })
}

fn narrow(app: &App, catalog: &mut Catalog, name: &str) -> Result<()> {
    match catalog.source_named(name, &app.env) {
        Some(source) => catalog.packages.retain(|package| package.is_from(&source)),
        None => {
            let opened = fetching(app, |control| app.fetcher().open_source(name, control))??;
            catalog.packages = opened.packages;
        }
    }
    catalog.unfetched.clear();
    Ok(())
}

fn cells(shelf: &Shelf, package: &Package) -> [String; 4] {
    let description = inert(package.candidate.description());
    let mut about = clip(&description, DESCRIPTION_WIDTH).into_owned();
    if package.is_installed(shelf) {
        about = format!("(installed) {about}");
    }
    let source = package.checkout.source.label();
    [
        package.candidate.name.to_string(),
        shelf.env().show(source.as_ref()),
        tokens(package.cost(shelf).tokens),
        about,
    ]
}

/// Install skills from a repository or folder. With no source, restore those in skills-lock.json
#[derive(clap::Args)]
#[command(after_help = example!("install anthropics/skills --skill pdf --to project"))]
pub struct InstallArgs {
    /// owner/repo, owner/repo/path, …@skill, …#ref, github:…, gitlab:…, a git URL or a folder
    source: Option<String>,
    /// Only this skill. By default all, or those that you choose on a terminal
    #[arg(long, value_name = "NAME")]
    skill: Vec<String>,
    /// Whose skills they are. By default the user's
    #[arg(long)]
    to: Option<OwnScope>,
    #[command(flatten)]
    write: WriteOptions,
}

pub fn install(session: &Session, args: InstallArgs) -> Result<Output> {
    let scope = match (&args.source, args.to.map(Scope::from)) {
        (Some(_), scope) => scope.unwrap_or(Scope::User),
        (None, None | Some(Scope::Project)) => Scope::Project,
        (None, Some(_)) => {
            return Err(refuse(
                "with no source, install restores the project's skills-lock.json",
                "Name a source, or leave out --to.",
            ));
        }
    };
    let (app, shelf) = session.load_for_change(args.write)?;
    let mut picked = fetching(&app, |control| match &args.source {
        Some(source) => app.fetcher().pick(source, &args.skill, control),
        None => app.fetch_locked(&args.skill, control),
    })??;
    if may_choose(session, &args) && picked.packages.len() >= choose::MANY {
        let notes = skipped_notes(&picked.skipped);
        let names = choose::skills(&shelf, &picked.packages, scope, &notes)?;
        picked = app.fetcher().narrow(&picked, &names);
    }
    if args.source.is_none() && args.skill.is_empty() {
        for entry in app.passed_over()? {
            let name = entry.name();
            let kind = entry.foreign_type().unwrap_or_default();
            warn(format!(
                "{name} is passed over: only `skills` can fetch a source of type {kind}"
            ));
        }
    }

    let mut out = Output::default();
    let is_flawed = |package: &Package| package.defect().is_some();
    out.failed = !args.write.dry_run && picked.packages.iter().any(is_flawed);

    let request = app.install_request(picked.packages, scope)?;
    let mut preview = app.preview(&shelf, &request)?;
    preview.plan.notes.extend(skipped_notes(&picked.skipped));
    let change = session.carry_out(&preview, args.write, &mut out)?;
    out.with_json(change)
}

/// Whether there is someone to ask, who has not said which skills or that nothing is to be asked.
fn may_choose(session: &Session, args: &InstallArgs) -> bool {
    let has_terminal = io::stdin().is_terminal() && io::stderr().is_terminal();
    let is_open = args.source.is_some() && args.skill.is_empty();
    has_terminal && is_open && !session.json && !args.write.yes && !args.write.dry_run
}

/// Update skills that skillshelf or the skills installer installed
#[derive(clap::Args)]
#[command(after_help = example!("update --dry-run", "update pdf --force"))]
pub struct UpdateArgs {
    /// By default all
    #[arg(value_name = "SKILL")]
    skills: Vec<String>,
    /// Replace skills that you have edited too
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    write: WriteOptions,
}

pub fn update(session: &Session, args: UpdateArgs) -> Result<Output> {
    let force = args.force;
    let (app, shelf) = session.load_for_change(args.write)?;
    let installed = app.installed(&shelf.survey, &args.skills)?;
    let (updates, failures) = fetching(&app, |control| app.fetcher().updates(installed, control))?;
    for failure in &failures {
        to_stderr("error", failure);
    }
    let plugins = if args.skills.is_empty() {
        plugins_behind(&shelf.survey)
    } else {
        Vec::new()
    };

    let mut out = Output::default();
    for update in &updates {
        show_update(update, &mut out);
    }
    for id in &plugins {
        out.line(format!(
            "The plugin {id} is behind. Claude Code updates it: claude plugin update {id}"
        ));
    }
    if updates.is_empty() && failures.is_empty() {
        out.line("No skill here was installed by skillshelf or by `skills`.");
    }
    let is_held_back = |update: &Update| update.behind && update.obstacle(force).is_some();
    let is_incomplete = !args.write.dry_run && updates.iter().any(is_held_back);
    out.failed = is_incomplete || !failures.is_empty();

    let skills = updates.iter().map(InstalledJson::new).collect();
    let request = Request::new(move |draft| draft.update(&updates, force));
    let preview = app.preview(&shelf, &request)?;
    let change = session.carry_out(&preview, args.write, &mut out)?;
    out.with_json(UpdateJson {
        skills,
        plugins,
        failures,
        change,
    })
}

fn show_update(update: &Update, out: &mut Output) {
    let source = update.package.source_label();
    out.line(format!("{}: {} ({source})", update.name, update.state()));
    let added = update.added();
    if !added.is_empty() {
        out.line(format!("    added by you, and kept: {}", some_of(added)));
    }
    out.block(&update.diff, "    ");
}

#[derive(Serialize)]
struct CatalogJson<'a> {
    skills: Vec<PackageJson<'a>>,
    unfetched: &'a [String],
}

#[derive(Serialize)]
struct PackageJson<'a> {
    name: &'a str,
    description: &'a str,
    source: String,
    plugin: Option<&'a str>,
    installed: bool,
    path: Option<PathJson<'a>>,
    listing_width: usize,
    listing_tokens: usize,
    body_tokens: Option<usize>,
    findings: Vec<FindingJson<'a>>,
}

impl<'a> PackageJson<'a> {
    fn new(shelf: &Shelf, package: &'a Package) -> PackageJson<'a> {
        let candidate = &package.candidate;
        let cost = package.cost(shelf);
        PackageJson {
            name: &candidate.name,
            description: candidate.description(),
            source: package.checkout.source.label(),
            plugin: candidate.plugin.as_deref(),
            installed: package.is_installed(shelf),
            path: candidate.path.as_deref().map(PathJson),
            listing_width: cost.width,
            listing_tokens: cost.tokens,
            body_tokens: shelf.body_tokens(candidate),
            findings: package.findings.iter().map(FindingJson::new).collect(),
        }
    }
}

#[derive(Serialize)]
struct UpdateJson<'a> {
    skills: Vec<InstalledJson>,
    /// The ids of those that are behind.
    plugins: Vec<&'a str>,
    failures: Vec<String>,
    #[serde(flatten)]
    change: ChangeJson,
}

#[derive(Serialize)]
struct InstalledJson {
    name: String,
    state: &'static str,
    behind: bool,
    source: String,
    diff: String,
    /// The files and folders that the user added, which stay.
    added: Vec<String>,
}

impl InstalledJson {
    fn new(update: &Update) -> InstalledJson {
        InstalledJson {
            name: update.name.clone(),
            state: update.state(),
            behind: update.behind,
            source: update.package.source_label(),
            added: update.added().into_iter().map(str::to_owned).collect(),
            diff: update.diff.clone(),
        }
    }
}
