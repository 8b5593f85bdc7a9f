//! The JSON of `catalog` and `update`.

use super::package::Package;
use super::update::Update;
use crate::features::check::command::FindingJson;
use crate::features::command::apply::ChangeJson;
use crate::features::command::json::PathJson;
use crate::shelf::Shelf;
use serde::Serialize;

#[derive(Serialize)]
pub struct CatalogJson<'a> {
    pub skills: Vec<PackageJson<'a>>,
    pub unfetched: &'a [String],
}

#[derive(Serialize)]
pub struct PackageJson<'a> {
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
    pub fn new(shelf: &Shelf, package: &'a Package) -> PackageJson<'a> {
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
            findings: FindingJson::all(&package.findings),
        }
    }
}

#[derive(Serialize)]
pub struct UpdateJson<'a> {
    pub skills: Vec<InstalledJson>,
    /// The ids of those that are behind.
    pub plugins: Vec<&'a str>,
    pub failures: Vec<String>,
    #[serde(flatten)]
    pub change: ChangeJson,
}

#[derive(Serialize)]
pub struct InstalledJson {
    name: String,
    state: &'static str,
    behind: bool,
    source: String,
    diff: String,
    /// The files and folders that the user added, which stay.
    added: Vec<String>,
}

impl InstalledJson {
    pub fn new(update: &Update) -> InstalledJson {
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
