//! `catalog`, `install`, `update` and `sync`.

use super::args::WriteOptions;
use super::json;
use super::output::{Output, tell};
use super::session::{Session, warn};
use crate::app::App;
use crate::app::catalog::InstallOrder;
use crate::app::lookup::lookup;
use crate::plan::{Package, Request, Update};
use crate::platform::{self, Signal};
use crate::shelf::filter::{Filter, Rank};
use crate::shelf::lookup::Copies;
use crate::shelf::survey::Drift;
use crate::skill::candidate::Scope;
use crate::source::fetch::FetchControl;
use crate::words::{clip, count, inert, some_of, tokens};
use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use serde_json::json;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The exit code of a process that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

/// Runs `work` with git's progress on the terminal. Git is in a group of its own, so Ctrl-C has to be passed on to it.
fn fetching<T>(app: &App, work: impl FnOnce(&FetchControl<'_>) -> T) -> Result<T> {
    let cancelled = Arc::new(AtomicBool::new(false));
    let running = Arc::downgrade(&cancelled);
    platform::on_signal(move |signal| match signal {
        Signal::Stop => drop(platform::stop_self()),
        _ if running
            .upgrade()
            .is_some_and(|cancelled| !cancelled.swap(true, Relaxed)) => {}
        _ => std::process::exit(INTERRUPTED),
    })?;
    let spinner = ProgressBar::new_spinner();
    let progress = |line: String| spinner.set_message(clip(&inert(&line), 76).into_owned());
    let result = work(&FetchControl {
        limit: app.fetcher().limit(),
        cancelled: &cancelled,
        progress: &progress,
    });
    spinner.finish_and_clear();
    ensure!(
        !cancelled.load(Relaxed),
        "it was cancelled, and nothing was changed"
    );
    Ok(result)
}

pub fn catalog(session: &Session, query: &str, fetch: bool) -> Result<Output> {
    let app = App::open(session.env.clone())?;
    warn(&app);
    let (shelf, filter) = (app.shelf(), Filter::new(query));
    let catalog = fetching(&app, |watch| app.fetcher().catalog(fetch.then_some(watch)))?;
    catalog
        .warnings
        .iter()
        .for_each(|warning| tell("warning", warning));
    let mut found: Vec<(Rank, &Package)> = catalog
        .packages
        .iter()
        .filter_map(|package| Some((filter.rank_candidate(&package.candidate)?, package)))
        .collect();
    found.sort_by_key(|(rank, _)| *rank);
    let (mut lines, mut skills) = (Vec::new(), Vec::new());
    for (_, package) in found {
        let (candidate, source, cost) = (
            &package.candidate,
            package.checkout.source.label(),
            package.cost(&shelf),
        );
        let installed = package.is_installed(&shelf);
        let about = format!(
            "{}{}",
            if installed { "(installed) " } else { "" },
            clip(&inert(candidate.description()), 60)
        );
        lines.push([
            candidate.name.to_string(),
            session.env.show(source.as_ref()),
            tokens(cost.tokens),
            about,
        ]);
        skills.push(json!({
            "name": candidate.name, "description": candidate.description(), "source": source, "plugin": candidate.plugin, "installed": installed,
            "path": json::path(candidate.path.as_deref()), "listing_width": cost.width, "listing_tokens": cost.tokens, "body_tokens": shelf.body_tokens(candidate),
            "findings": package.findings.iter().map(json::finding).collect::<Vec<_>>(),
        }));
    }
    let mut out = Output::json(json!({ "skills": skills, "unfetched": catalog.unfetched }));
    match lines.is_empty() {
        true => out.line("No skill in the catalog fits."),
        false => out.table(["Name", "Source", ">Tokens", ""], lines),
    }
    if !catalog.unfetched.is_empty() {
        out.line(format!(
            "Not fetched: {}. --fetch gets them with git.",
            some_of(&catalog.unfetched)
        ));
    }
    out.failed = fetch && !catalog.warnings.is_empty();
    Ok(out)
}

pub fn install(
    session: &Session,
    source: Option<&str>,
    names: &[String],
    to: Option<Scope>,
    write_options: WriteOptions,
) -> Result<Output> {
    let order = InstallOrder::new(source, names, to)?;
    let (app, shelf) = session.for_change(write_options, &[])?;
    let packages = fetching(&app, |control| app.fetch_order(&order, control))??;
    for entry in app.passed_over(&order)? {
        let name = entry.name();
        let kind = entry.foreign_type().unwrap_or_default();
        tell(
            "warning",
            &format!("{name} is passed over: only `skills` can fetch a source of type {kind}"),
        );
    }
    let request = app.install_request(packages, order.scope)?;
    session.carry_out(
        &app,
        &app.preview(&shelf, &request)?,
        write_options,
        Output::default(),
    )
}

pub fn update(
    session: &Session,
    names: &[String],
    force: bool,
    write_options: WriteOptions,
) -> Result<Output> {
    let (app, shelf) = session.for_change(write_options, &[])?;
    let installed = app.installed(&shelf.survey, names)?;
    let (updates, failures) = fetching(&app, |watch| app.fetcher().updates(installed, watch))?;
    failures.iter().for_each(|failure| tell("error", failure));
    let mut out = Output::default();
    for update in &updates {
        out.line(format!(
            "{}: {} ({})",
            update.name,
            update.state(),
            update.package.checkout.source.label()
        ));
        out.block(&update.diff, "    ");
    }
    let mut plugins = Vec::new();
    for drift in shelf.survey.drifts.iter().filter(|_| names.is_empty()) {
        if let Drift::Behind { id, .. } = drift {
            plugins.push(id);
            out.line(format!(
                "The plugin {id} is behind. Claude Code updates it: claude plugin update {id}"
            ));
        }
    }
    if updates.is_empty() && failures.is_empty() {
        out.line("No skill here was installed by skillshelf or by `skills`.");
    }
    let one = |update: &Update| json!({ "name": update.name, "state": update.state(), "behind": update.behind, "source": update.package.checkout.source.label(), "diff": update.diff });
    let mut out = out.with(
        json!({ "skills": updates.iter().map(one).collect::<Vec<_>>(), "plugins": plugins, "failures": failures }),
    );
    out.failed = !failures.is_empty()
        || (!write_options.dry_run
            && updates
                .iter()
                .any(|update| update.behind && update.obstacle(force).is_some()));
    session.carry_out(
        &app,
        &app.preview(&shelf, &Request::Update { updates, force })?,
        write_options,
        out,
    )
}

pub fn sync(
    session: &Session,
    agents: Vec<String>,
    scope: Scope,
    hold: &[String],
    release: &[String],
    write_options: WriteOptions,
) -> Result<Output> {
    let (mut app, shelf) = session.for_change(write_options, &agents)?;
    let keys = |names: &[String]| {
        names
            .iter()
            .map(|name| {
                Ok(lookup(&shelf)
                    .find(&format!("{}/{name}", scope.as_str()), Copies::Winner)
                    .or_else(|_| lookup(&shelf).find(name, Copies::Winner))?
                    .key
                    .clone())
            })
            .collect::<Result<Vec<_>>>()
    };
    let request = Request::Sync {
        agents: agents.clone(),
        scope,
        hold: keys(hold)?,
        release: keys(release)?,
        only: None,
    };
    let mut out = session.carry_out(
        &app,
        &app.preview(&shelf, &request)?,
        write_options,
        Output::default(),
    )?;
    let survey = app.survey()?;
    let concerned = survey
        .agents
        .iter()
        .filter(|agent| agent.scope == scope && agent.is_selected(&agents));
    let mut listed = Vec::new();
    for agent in concerned {
        out.line(format!(
            "{} sees {}.",
            agent.name,
            count(agent.sees.len(), "skill")
        ));
        listed.push(json!({ "name": agent.name, "folder": json::path(Some(&agent.folder)), "skills": agent.sees.len(), "budget": agent.budget }));
    }
    Ok(out.with(json!({ "agents": listed })))
}
