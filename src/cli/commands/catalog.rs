//! `catalog`: the skills that could be installed.

use crate::app::App;
use crate::app::catalog::Catalog;
use crate::cli::output::Column::{Left, Right};
use crate::cli::output::{Output, warn_all};
use crate::cli::progress::fetching;
use crate::cli::session::Session;
use crate::plan::Package;
use crate::present::json::sources::{CatalogJson, PackageJson};
use crate::shelf::Shelf;
use crate::shelf::filter::Filter;
use crate::words::{clip, inert, some_of, tokens};
use anyhow::Result;

const DESCRIPTION_WIDTH: usize = 60;

#[derive(clap::Args)]
pub struct Args {
    /// Words to look for in names and descriptions
    query: Vec<String>,
    /// Fetch the git sources first
    #[arg(long)]
    fetch: bool,
    /// Only this source or plugin. One that the catalog lacks is fetched
    #[arg(long)]
    source: Option<String>,
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    let filter = Filter::new(&args.query.join(" "));
    if let Some(unknown) = &filter.unknown {
        return Err(unknown.into());
    }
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
        out.table(
            columns,
            packages.iter().map(|package| cells(&shelf, package)),
        );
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
