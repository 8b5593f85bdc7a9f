//! The TOML file that `export` writes and `import` reads: the personal shelf, without its files.

mod fields;

pub use fields::{Digest, EntryName, KeptSkill, NamedState, SkillPath};

use crate::config::explain;
use crate::disk;
use crate::env::Env;
use crate::error::refuse;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const FORMAT: u32 = 1;
const HEADING: &str = "# A skillshelf export. `skillshelf import FILE` restores it.\n";
const FILE_SCHEME: &str = "file://";

/// Its maps and sets are sorted, so the same shelf always gives the same text.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ExportFile {
    format: u32,
    /// The user's skills and commands that no source is known of, and that cannot be restored.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub no_source: BTreeSet<String>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub keep: BTreeSet<KeptSkill>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub states: BTreeMap<String, NamedState>,
    /// Whether each is on, by its id.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub plugins: BTreeMap<String, bool>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub groups: BTreeMap<String, Vec<String>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub skills: BTreeMap<EntryName, Pin>,
    /// Only one that was copied out of a plugin has a source.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub commands: BTreeMap<EntryName, Pin>,
}

/// Where one skill came from, and which version of it was installed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pin {
    /// A repository or a folder, as `install` takes it, or else the id of a plugin.
    pub source: String,
    /// Its name in the plugin that it was copied out of.
    pub in_plugin: Option<String>,
    /// The branch or tag that updates follow.
    #[serde(rename = "ref")]
    pub reference: Option<String>,
    pub path: Option<SkillPath>,
    pub commit: Option<Digest>,
    /// Of its files. The `skills` installer records no commit, so this is what finds the version.
    pub hash: Option<Digest>,
    /// What its source calls it, if it was renamed.
    pub renamed_from: Option<String>,
    /// The copy no longer had that hash.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub edited: bool,
}

/// All that must be understood of a file before the rest is read.
#[derive(Deserialize)]
struct Preamble {
    format: toml::Spanned<u32>,
}

impl ExportFile {
    pub fn new() -> ExportFile {
        ExportFile {
            format: FORMAT,
            ..ExportFile::default()
        }
    }

    pub fn text(&self) -> String {
        let body = toml::to_string_pretty(self).expect("TOML can hold strings, lists and tables");
        format!("{HEADING}{body}")
    }

    pub fn read(env: &Env, file: &Path) -> Result<ExportFile> {
        let cannot_read = format!("cannot read {}", env.show(file));
        let text = disk::text(file, disk::JSON_LIMIT)
            .with_context(|| cannot_read.clone())?
            .with_context(|| format!("{cannot_read}: there is no such file"))?;
        let malformed = |error: toml::de::Error| {
            refuse(
                format!("{cannot_read}: {}", explain(&error, &text)),
                "It must be a file that `skillshelf export` wrote. Nothing was changed.",
            )
        };

        let Preamble { format } = toml::from_str(&text).map_err(malformed)?;
        if *format.get_ref() != FORMAT {
            let line = text[..format.span().start].matches('\n').count() + 1;
            return Err(refuse(
                format!("{cannot_read}: line {line}: it is in format {format}"),
                format!("This skillshelf reads format {FORMAT}. A later one may read the file."),
            ));
        }
        toml::from_str(&text).map_err(malformed)
    }
}

/// A path or a `file://` URL with `~` for the home folder, so that it holds on another machine.
/// Any other text stays as it is.
pub fn without_home(env: &Env, text: &str) -> String {
    let (scheme, path) = match text.strip_prefix(FILE_SCHEME) {
        Some(path) => (FILE_SCHEME, path),
        None => ("", text),
    };
    format!("{scheme}{}", env.show(Path::new(path)))
}

/// A source as the file has it, with this home in a `file://~/` URL. `install` knows a bare `~`.
pub fn with_home(env: &Env, source: &str) -> String {
    match source.strip_prefix(FILE_SCHEME) {
        Some(path) if path.starts_with('~') => {
            format!("{FILE_SCHEME}{}", env.locate(path).display())
        }
        _ => source.to_owned(),
    }
}
