//! What can be asked about a machine as a whole: to export its shelf, to import one, and `setup`.

pub mod commands;
mod export;
pub mod import;
pub mod setup;

use super::command::apply::ChangeJson;
use crate::env::Env;
use import::{Import, RestoreObstacle};
use serde::Serialize;
use std::collections::BTreeSet;

impl RestoreObstacle {
    pub fn text(&self, env: &Env) -> String {
        match self {
            RestoreObstacle::NoSource => {
                "no source is known, so copy the files yourself".to_owned()
            }
            RestoreObstacle::Archived => {
                "archived here; `skillshelf restore` undoes that".to_owned()
            }
            RestoreObstacle::PathTaken(path) => format!("{} is in the way", env.show(path)),
            RestoreObstacle::SourceFailed(cause) | RestoreObstacle::Defect(cause) => cause.clone(),
            RestoreObstacle::VersionGone(source) => format!(
                "{} does not have the exported version; `skillshelf install` takes its latest",
                env.show(source.as_ref())
            ),
        }
    }
}

#[derive(Serialize)]
pub struct ExportJson<'a> {
    /// The TOML.
    pub text: &'a str,
    pub no_source: &'a BTreeSet<String>,
}

#[derive(Serialize)]
pub struct ImportJson<'a> {
    #[serde(flatten)]
    change: ChangeJson,
    installed: Vec<&'a str>,
    present: &'a [String],
    not_restored: Vec<NotRestoredJson<'a>>,
}

#[derive(Serialize)]
struct NotRestoredJson<'a> {
    name: &'a str,
    cause: String,
}

impl<'a> ImportJson<'a> {
    pub fn new(change: ChangeJson, import: &'a Import, env: &Env) -> ImportJson<'a> {
        let packages = import.packages.iter();
        let not_restored = import.not_restored.iter().map(|skill| NotRestoredJson {
            name: &skill.name,
            cause: skill.obstacle.text(env),
        });
        ImportJson {
            change,
            installed: packages.map(|it| it.candidate.name.as_str()).collect(),
            present: &import.present,
            not_restored: not_restored.collect(),
        }
    }
}

#[derive(Serialize)]
pub struct ScanJson {
    /// How many sessions the ledger has. `None` with `--hook`, which does not wait to learn it.
    pub sessions: Option<usize>,
}
