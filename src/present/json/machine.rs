//! The JSON of `export`, `import` and `scan`.

use super::change::ChangeJson;
use crate::env::Env;
use crate::plan::Import;
use serde::Serialize;
use std::collections::BTreeSet;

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
