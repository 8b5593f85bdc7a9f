//! The TOML file that `export` writes and `import` reads: the personal shelf, without its files.

use crate::agent::outcome::State;
use crate::config::explain;
use crate::disk;
use crate::env::Env;
use crate::error::refuse;
use crate::skill::candidate::{Kind, SKILL_FILE, Scope};
use anyhow::{Context, Result};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;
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

/// The most that a file's name may have.
const MAX_NAME_BYTES: usize = 255;
/// Of SHA-1 and of SHA-256, in hexadecimal.
const DIGEST_LENGTHS: [usize; 2] = [40, 64];

/// Declares a string that only passes `$is_valid`. `$expected` is the error otherwise.
macro_rules! checked_text {
    ($(#[$doc:meta])* $name:ident, $is_valid:ident, $expected:literal) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl $name {
            pub fn new(text: &str) -> Option<$name> {
                $is_valid(text).then(|| $name(text.to_owned()))
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl TryFrom<String> for $name {
            type Error = &'static str;

            fn try_from(text: String) -> Result<$name, &'static str> {
                $name::new(&text).ok_or($expected)
            }
        }
    };
}

checked_text!(
    /// The name of a skill's folder, or of a command. It cannot lead out of its root.
    EntryName,
    is_entry_name,
    "expected the name of a skill, which is not a path and does not start with a dot"
);

checked_text!(
    /// A `SKILL.md`, from the top of its source.
    SkillPath,
    is_skill_path,
    "expected a path within the source, such as skills/pdf/SKILL.md"
);

checked_text!(
    /// A commit, a git tree id or a hash of files.
    Digest,
    is_digest,
    "expected 40 or 64 hexadecimal digits, in lower case"
);

checked_text!(
    /// The identity of a skill that is not a project's: `user/skills/deploy`.
    KeptSkill,
    is_personal_identity,
    "expected a scope, a kind and a name, such as user/skills/deploy"
);

impl SkillPath {
    /// The skill's folder. That of a skill at the top of its source is empty.
    pub fn folder(&self) -> &str {
        self.0.rsplit_once('/').map_or("", |(folder, _)| folder)
    }
}

fn is_entry_name(name: &str) -> bool {
    // In a command's name a colon stands for a subfolder, and on Windows it ends a drive's letter.
    let is_drive = cfg!(windows) && name.chars().nth(1) == Some(':');
    let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.');
    name.len() <= MAX_NAME_BYTES
        && !name.contains(['/', '\\'])
        && !name.contains(char::is_control)
        && !is_drive
        && name.split(':').all(is_plain)
}

fn is_skill_path(path: &str) -> bool {
    let descends = |part: &str| !matches!(part, "" | "." | ".." | ".git");
    path.rsplit('/').next() == Some(SKILL_FILE)
        && !path.contains(['\\', ':'])
        && !path.contains(char::is_control)
        && path.split('/').all(descends)
}

fn is_digest(text: &str) -> bool {
    DIGEST_LENGTHS.contains(&text.len()) && text.chars().all(|c| matches!(c, '0'..='9' | 'a'..='f'))
}

fn is_personal_identity(identity: &str) -> bool {
    let parts: Vec<&str> = identity.splitn(3, '/').collect();
    let [scope, folder, name] = parts[..] else {
        return false;
    };
    let kinds = [Kind::Skill, Kind::Command, Kind::Workflow];
    Scope::from_str(scope, false).is_ok()
        && kinds.iter().any(|kind| kind.folder() == folder)
        && !name.is_empty()
}

/// A state, written as the user types it. Claude Code's own spelling is read too.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
pub struct NamedState(pub State);

impl TryFrom<String> for NamedState {
    type Error = &'static str;

    fn try_from(text: String) -> Result<NamedState, &'static str> {
        let is_named = |state: &State| text == state.label() || text == state.as_str();
        let state = State::ALL.into_iter().find(is_named);
        state
            .map(NamedState)
            .ok_or("expected on, name-only, user-only or off")
    }
}

impl From<NamedState> for &str {
    fn from(state: NamedState) -> &'static str {
        state.0.label()
    }
}
